"""The base of every model: the table of its declared fields, and access to values by that table."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self, get_args, get_origin

import msgspec
from pydantic import BaseModel, ConfigDict, model_validator
from pydantic.fields import FieldInfo

from record.model.traits import PROSE, REQUIRED, ChallengeKind, Declaration, Link, Trait


class FieldSpec(msgspec.Struct, frozen=True):
    """All that is known of one field, from its declaration and its type."""

    # The key in a file.
    name: str
    # The attribute of the model, which for most fields is the same.
    attribute: str
    description: str
    traits: Trait
    link: Link | None
    choices: tuple[str, ...]
    # The choices that make an entry retired, and so no evidence.
    retired: tuple[str, ...]
    is_list: bool
    is_flag: bool
    is_mapping: bool
    # For a list of mappings, the model of each.
    element: "type[Model] | None"

    @property
    def label(self) -> str:
        """What readers see before the field's value, such as “rests on”."""
        if self.link and self.link.label:
            return self.link.label
        return self.name.replace("_", " ")

    def has(self, traits: Trait) -> bool:
        """Whether the field has at least one of these traits."""
        # The plain integers are several times faster than Flag's own `&`.
        return bool(self.traits._value_ & traits._value_)


class Model(BaseModel):
    """Nearly every field has a default, since a draft may lack any."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    # The keys for which an empty value is a fault. For any other key it means "absent".
    NEVER_EMPTY: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_values(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "" not in data.values():
            return data
        # An unknown key stays even when it is empty, so that it is still reported.
        droppable = cls.fields().keys() - cls.NEVER_EMPTY
        return {key: value for key, value in data.items() if value != "" or key not in droppable}

    @classmethod
    @functools.cache
    def fields(cls) -> dict[str, FieldSpec]:
        """Every field, by its key in a file."""
        specs = [_field_spec(attribute, info) for attribute, info in cls.model_fields.items()]
        return {spec.name: spec for spec in specs}

    @classmethod
    @functools.cache
    def fields_with(cls, traits: Trait) -> tuple[FieldSpec, ...]:
        """The fields that have at least one of these traits."""
        return tuple(spec for spec in cls.fields().values() if spec.has(traits))

    @classmethod
    @functools.cache
    def link_fields(cls) -> dict[str, Link]:
        return {name: spec.link for name, spec in cls.fields().items() if spec.link}

    @classmethod
    @functools.cache
    def challenging_links(cls) -> dict[str, ChallengeKind]:
        """The link fields that challenge what they name, each with the kind that it raises."""
        return {name: link.challenge for name, link in cls.link_fields().items() if link.challenge}

    @classmethod
    def link_field_of(cls, name: str) -> str:
        """The link field that this field is, or that it narrows. Empty for any other field."""
        if not name:
            return ""
        for key, link in cls.link_fields().items():
            if name in (key, link.narrowed_by):
                return key
        return ""

    @classmethod
    @functools.cache
    def required(cls) -> tuple[str, ...]:
        """The keys that only a draft may lack."""
        return tuple(spec.name for spec in cls.fields_with(REQUIRED))

    @classmethod
    @functools.cache
    def nested(cls) -> dict[str, type["Model"]]:
        """The model of each list of mappings, by its key."""
        return {name: spec.element for name, spec in cls.fields().items() if spec.element}

    @classmethod
    def inner_model(cls, name: str) -> "type[Model] | None":
        """The model of the mappings that a field holds, whether in a list, in a dict or alone."""
        spec = cls.fields().get(name)
        if spec is None:
            return None
        annotations: list[Any] = [cls.model_fields[spec.attribute].annotation]
        while annotations:
            annotation = annotations.pop()
            if isinstance(annotation, type) and issubclass(annotation, Model):
                return annotation
            annotations += get_args(annotation)
        return None

    @classmethod
    def typed_value(cls, name: str, raw: Any, prefixes: tuple[str, ...]) -> Any:
        """Convert a value read from YAML to its field's type. Raises pydantic's ValidationError."""
        data = {"id": cls.any_id()}
        if raw is not None:
            data[name] = raw
        return cls.model_validate(data, context=prefixes).value(name)

    @classmethod
    def any_id(cls) -> str:
        """A valid id for a model of this kind, so that one field can be validated on its own."""
        raise NotImplementedError

    def value(self, name: str) -> Any:
        """The value of a field, by its key in a file."""
        # This is the hottest call in building a site, and nearly every key is an attribute's name.
        attributes = self.__dict__
        if name in attributes:
            return attributes[name]
        return getattr(self, self.fields()[name].attribute)

    def replacing(self, values: Mapping[str, Any]) -> Self:
        """A copy with these values, which are given by key and are not validated."""
        fields = self.fields()
        update = {fields[name].attribute: value for name, value in values.items()}
        return self.model_copy(update=update)

    def references(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each link field that is filled in, with its references as they are written."""
        for name, link in self.link_fields().items():
            value = self.value(name)
            if not value:
                continue
            if isinstance(value, tuple):
                yield name, value
            elif link.narrowed_by and self.value(link.narrowed_by):
                yield name, (f"{value}.{self.value(link.narrowed_by)}",)
            else:
                yield name, (value,)

    def raises_a_challenge(self) -> bool:
        """Whether one of its own challenging links is filled in."""
        return any(self.value(name) for name in self.challenging_links())

    def prose(self) -> Iterator[tuple[str, str]]:
        """Each field that holds Markdown, with its text. A list gives one pair for each element."""
        for spec in self.fields_with(PROSE):
            value = getattr(self, spec.attribute)
            if isinstance(value, str):
                yield spec.name, value
            elif isinstance(value, tuple):
                for text in value:
                    yield spec.name, text


def _field_spec(attribute: str, info: FieldInfo) -> FieldSpec:
    declaration = next(extra for extra in info.metadata if isinstance(extra, Declaration))
    container = get_origin(info.annotation)
    return FieldSpec(
        name=info.alias or attribute,
        attribute=attribute,
        description=info.description or "",
        traits=declaration.traits,
        link=declaration.link,
        choices=declaration.choices,
        retired=declaration.retired,
        is_list=container is tuple,
        is_flag=info.annotation is bool,
        is_mapping=container is dict,
        element=_element_model(info.annotation),
    )


def _element_model(annotation: Any) -> type[Model] | None:
    if get_origin(annotation) is not tuple:
        return None
    element = get_args(annotation)[0]
    if isinstance(element, type) and issubclass(element, Model):
        return element
    return None
