"""What all declared things share: the table of their fields, and reading values by it."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic.fields import FieldInfo

from record.model.traits import PROSE, REQUIRED, Declaration, Link, Trait


@dataclass(frozen=True)
class FieldSpec:
    # As a file spells it.
    name: str
    attribute: str
    description: str
    traits: Trait
    link: Link | None
    choices: tuple[str, ...]
    # The choices with which an entry is no evidence.
    retired: tuple[str, ...]
    is_list: bool
    is_flag: bool
    is_mapping: bool
    # For a list of mappings, their model.
    element: "type[Model] | None"

    def has(self, traits: Trait) -> bool:
        """Whether it has any of these."""
        return bool(self.traits._value_ & traits._value_)


class Model(BaseModel):
    """Nearly every field has a default, since a draft may lack any."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    # Keys for which an empty value is a fault, and not an absence.
    NEVER_EMPTY: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _empty_is_absent(cls, data: Any) -> Any:
        if isinstance(data, dict) and "" in data.values():
            known = cls.fields().keys() - cls.NEVER_EMPTY
            return {key: value for key, value in data.items() if value != "" or key not in known}
        return data

    @classmethod
    @functools.cache
    def fields(cls) -> dict[str, FieldSpec]:
        specs = (_spec(attribute, info) for attribute, info in cls.model_fields.items())
        return {spec.name: spec for spec in specs}

    @classmethod
    @functools.cache
    def fields_with(cls, traits: Trait) -> tuple[FieldSpec, ...]:
        return tuple(spec for spec in cls.fields().values() if spec.has(traits))

    @classmethod
    @functools.cache
    def link_fields(cls) -> dict[str, Link]:
        return {name: spec.link for name, spec in cls.fields().items() if spec.link}

    @classmethod
    def link_field_of(cls, name: str) -> str:
        """The reference field that this field is, or narrows. Nothing for any other."""
        return next(
            (
                key
                for key, link in cls.link_fields().items()
                if name and name in (key, link.narrowed_by)
            ),
            "",
        )

    @classmethod
    @functools.cache
    def required(cls) -> tuple[str, ...]:
        return tuple(spec.name for spec in cls.fields_with(REQUIRED))

    @classmethod
    @functools.cache
    def nested(cls) -> dict[str, type["Model"]]:
        """The model of each list of mappings, by its key."""
        return {name: spec.element for name, spec in cls.fields().items() if spec.element}

    @classmethod
    def inner_model(cls, name: str) -> "type[Model] | None":
        """Of the mappings that a field holds, in whatever container."""
        pending = (
            [cls.model_fields[cls.fields()[name].attribute].annotation]
            if name in cls.fields()
            else []
        )
        while pending:
            if isinstance(shape := pending.pop(), type) and issubclass(shape, Model):
                return shape
            pending += get_args(shape)
        return None

    @classmethod
    def typed_value(cls, name: str, raw: Any, prefixes: tuple[str, ...]) -> Any:
        """A value as read from YAML, typed as its field. Raises pydantic's ValidationError."""
        given = {"id": cls.any_id()} | ({} if raw is None else {name: raw})
        return cls.model_validate(given, context=prefixes).value(name)

    @classmethod
    def any_id(cls) -> str:
        raise NotImplementedError

    def value(self, name: str) -> Any:
        # Nearly every field is held under its own name, and this is the hottest call of a build.
        held = self.__dict__
        return held[name] if name in held else getattr(self, self.fields()[name].attribute)

    def replacing(self, values: Mapping[str, Any]) -> Self:
        """A copy with these values, which are already typed."""
        return self.model_copy(
            update={self.fields()[name].attribute: value for name, value in values.items()}
        )

    def references(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each field that names something, with its references as written."""
        for name, link in self.link_fields().items():
            if value := self.value(name):
                inner = self.value(link.narrowed_by) if link.narrowed_by else ""
                yield (
                    name,
                    value
                    if isinstance(value, tuple)
                    else (f"{value}.{inner}" if inner else value,),
                )

    def prose(self) -> Iterator[tuple[str, str]]:
        """Each field that holds Markdown, with its text."""
        for spec in self.fields_with(PROSE):
            value = getattr(self, spec.attribute)
            if isinstance(value, str):
                yield spec.name, value
            elif isinstance(value, tuple):
                yield from ((spec.name, text) for text in value)


def _spec(attribute: str, info: FieldInfo) -> FieldSpec:
    declared = next(one for one in info.metadata if isinstance(one, Declaration))
    is_list = get_origin(info.annotation) is tuple
    inner = get_args(info.annotation)[0] if is_list else None
    return FieldSpec(
        name=info.alias or attribute,
        attribute=attribute,
        description=info.description or "",
        traits=declared.traits,
        link=declared.link,
        choices=declared.choices,
        retired=declared.retired,
        is_list=is_list,
        is_flag=info.annotation is bool,
        is_mapping=get_origin(info.annotation) is dict,
        element=inner if isinstance(inner, type) and issubclass(inner, Model) else None,
    )
