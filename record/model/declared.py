"""Making models, and a registry of them, from the kinds that record.yaml declares."""

import functools
import math
from typing import Annotated, Any

from pydantic import AfterValidator, create_model

from record.model import ids
from record.model.declarations import (
    READINGS,
    FieldDeclaration,
    KindDeclaration,
    Kinds,
    LinkDeclaration,
    base_model,
    extends_the_status,
    name_of_kind,
)
from record.model.entries import Entry
from record.model.fields import Many, PartialDate, Reference, one_of
from record.model.kinds import EntryKind
from record.model.registry import BUILT_IN, Registry
from record.model.traits import (
    ATOMIC,
    GUARDED,
    JUDGEMENT,
    PROSE,
    PUBLIC,
    REQUIRED,
    YIELDS,
    Link,
    Trait,
    field,
)
from record.model.vocabulary import STATUSES

# A type and a field, as `create_model` takes them.
_Definition = tuple[Any, Any]

# `Many`, for an element type that is known only when the program runs.
_LIST_OF: Any = Many
# The traits of every declared field and link.
_DECLARED = PUBLIC | GUARDED | Trait.DECLARED


def _number(text: str) -> str:
    """A number stays the text that was typed. Python's `float` alone would accept too much."""
    try:
        is_number = math.isfinite(float(text))
    except ValueError:
        is_number = False
    if not is_number or not text.isascii() or "_" in text:
        raise ValueError(
            f"“{text[:60]}” is not a number; write one such as 12 or 0.5, with a point and no unit"
        )
    return text.strip()


# For each `type` that a field may be declared with, its annotation and the traits that it brings.
_TYPES: dict[str, tuple[Any, Trait]] = {
    "text": (str, Trait.NONE),
    "prose": (str, PROSE),
    "date": (PartialDate, ATOMIC),
    "number": (Annotated[str, AfterValidator(_number)], ATOMIC | Trait.NUMBER),
    "flag": (bool, ATOMIC | JUDGEMENT),
}


def registry_of(kinds: Kinds) -> Registry:
    """The registry for these declarations, in which `faults_in` must have found nothing."""
    if not kinds:
        return BUILT_IN
    # Models are slow to make, so they are cached. As JSON, the declarations can be the key.
    as_json = [(prefix, kind.model_dump_json(by_alias=True)) for prefix, kind in kinds.items()]
    return _registry_from_json(tuple(as_json))


@functools.lru_cache(maxsize=8)
def _registry_from_json(as_json: tuple[tuple[str, str], ...]) -> Registry:
    kinds = dict.fromkeys(ids.BUILT_IN, KindDeclaration())
    for prefix, text in as_json:
        kinds[prefix] = KindDeclaration.model_validate_json(text)
    kind_names = {prefix: name_of_kind(prefix, kind) for prefix, kind in kinds.items()}
    models = [_make_model(prefix, kind, kind_names) for prefix, kind in kinds.items()]
    return Registry(models, declarations=repr(as_json))


def _make_model(prefix: str, kind: KindDeclaration, kind_names: dict[str, str]) -> type[Entry]:
    # The attributes start with `own_`, so that a field such as `items` cannot hide a method.
    definitions: dict[str, Any] = {}
    for name, declaration in kind.own_fields.items():
        if extends_the_status(prefix, name):
            definitions[name] = _define_status(declaration)
        else:
            definitions[f"own_{name}"] = _define_field(name, declaration)
    for name, link in kind.links.items():
        definitions[f"own_{name}"] = _define_link(name, link, kind_names)

    base = base_model(prefix)
    kind_name = kind_names[prefix]
    model: type[Entry] = create_model(
        kind_name.capitalize(), __base__=base, __doc__=base.__doc__, **definitions
    )
    model.PREFIXES = tuple(kind_names)
    if prefix not in ids.BUILT_IN:
        model.KIND = EntryKind(kind_name, prefix, folder=f"notes/{kind_name}")
    return model


def _define_status(declaration: FieldDeclaration) -> _Definition:
    """A work's `status`, with more values. It has a default, and so is never required."""
    values = tuple(dict.fromkeys([*STATUSES, *declaration.values]))
    traits = _DECLARED | JUDGEMENT
    if declaration.challenges:
        traits |= Trait.CHALLENGES
    info = field(
        _describe(declaration),
        traits,
        default=STATUSES[0],
        choices=values,
        retired=declaration.retired,
        key="status",
    )
    return Annotated[str, one_of(values)], info


def _define_field(name: str, declaration: FieldDeclaration) -> _Definition:
    annotation, traits = _TYPES[declaration.type]
    traits |= _DECLARED | YIELDS
    values = tuple(dict.fromkeys(declaration.values))
    if values:
        annotation = Annotated[str, one_of(values)]
        traits |= JUDGEMENT
    if declaration.is_required:
        traits |= REQUIRED
    if declaration.challenges:
        traits |= Trait.CHALLENGES

    default: Any = ""
    if declaration.many:
        default = ()
    elif annotation is bool:
        default = False
    info = field(
        _describe(declaration),
        traits,
        default=default,
        choices=values,
        retired=declaration.retired,
        key=name,
    )
    if declaration.many:
        return _LIST_OF[annotation], info
    return annotation, info


def _describe(declaration: FieldDeclaration) -> str:
    if declaration.many:
        return f"Your own {declaration.type}, as a list, declared in record.yaml."
    return f"Your own {declaration.type}, declared in record.yaml."


def _define_link(
    name: str, declaration: LinkDeclaration, kind_names: dict[str, str]
) -> _Definition:
    link = Link(
        to=tuple(kind_names[prefix] for prefix in declaration.to),
        or_within=True,
        depends=bool(declaration.depends),
        through_readings=declaration.depends == READINGS,
        converse=declaration.converse,
    )
    traits = _DECLARED | YIELDS
    if declaration.is_required:
        traits |= REQUIRED
    if declaration.depends:
        traits |= Trait.CHALLENGES
    targets = " or ".join(declaration.to) or "any"
    description = f"References to {targets} entries, declared in record.yaml."
    return Many[Reference], field(description, traits, default=(), link=link, key=name)
