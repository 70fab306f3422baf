"""The models of a record's declared kinds."""

import functools
import math
from typing import Annotated, Any

from pydantic import AfterValidator, create_model

from record.model import ids
from record.model.declarations import (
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
from record.model.kinds import ENTRY_KINDS, EntryKind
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

_OWN = PUBLIC | GUARDED | YIELDS | Trait.DECLARED


def registry_of(kinds: Kinds) -> Registry:
    """The declarations are sound."""
    spelled = tuple((prefix, kind.model_dump_json(by_alias=True)) for prefix, kind in kinds.items())
    return _registry(spelled) if spelled else BUILT_IN


@functools.lru_cache(maxsize=8)
def _registry(spelled: tuple[tuple[str, str], ...]) -> Registry:
    kinds = dict.fromkeys(ids.BUILT_IN, KindDeclaration())
    kinds |= {prefix: KindDeclaration.model_validate_json(text) for prefix, text in spelled}
    names = {prefix: name_of_kind(prefix, kind) for prefix, kind in kinds.items()}
    return Registry((_model(prefix, kind, names) for prefix, kind in kinds.items()), repr(spelled))


def _model(prefix: str, kind: KindDeclaration, names: dict[str, str]) -> type[Entry]:
    # An attribute of its own keeps a field from hiding a method.
    own = {f"own_{name}": _link(name, link, names) for name, link in kind.links.items()}
    for name, declared in reversed(kind.own_fields.items()):
        is_status = extends_the_status(prefix, name)
        own = {name if is_status else f"own_{name}": _field(name, declared, is_status)} | own
    base = base_model(prefix)
    model: type[Entry] = create_model(
        names[prefix].capitalize(), __base__=base, __doc__=base.__doc__, **own
    )
    usual = next((one for one in ENTRY_KINDS if one.prefix == prefix), None)
    model.KIND, model.PREFIXES = (
        usual or EntryKind(names[prefix], prefix, f"notes/{names[prefix]}"),
        tuple(names),
    )
    return model


def _field(name: str, declared: FieldDeclaration, is_status: bool) -> Any:
    values = tuple(dict.fromkeys((*STATUSES, *declared.values) if is_status else declared.values))
    shapes: dict[str, Any] = {
        "date": PartialDate,
        "number": Annotated[str, AfterValidator(_number)],
        "flag": bool,
    }
    shape: Any = Annotated[str, one_of(values)] if values else shapes.get(declared.type, str)
    holding = {
        REQUIRED: declared.is_required and not is_status,
        Trait.CHALLENGES: declared.challenges,
        PROSE: declared.type == "prose",
        ATOMIC: declared.type in shapes,
        Trait.NUMBER: declared.type == "number",
        JUDGEMENT: values or declared.type == "flag",
    }
    traits = functools.reduce(
        Trait.__or__, (trait for trait, holds in holding.items() if holds), _OWN
    )
    default = () if declared.many else False if shape is bool else STATUSES[0] * is_status
    description = (
        f"Your own {declared.type}{', as a list' * declared.many}, declared in record.yaml."
    )
    info = field(
        description,
        traits & ~YIELDS if is_status else traits,
        default=default,
        choices=values,
        retired=declared.retired,
        key=name,
    )
    return Many[shape] if declared.many else shape, info


def _link(name: str, declared: LinkDeclaration, names: dict[str, str]) -> Any:
    to = tuple(names[prefix] for prefix in declared.to)
    link = Link(to=to, depends=declared.depends, or_within=True, converse=declared.converse)
    traits = (
        _OWN
        | (REQUIRED if declared.is_required else Trait.NONE)
        | (Trait.CHALLENGES if declared.depends else Trait.NONE)
    )
    description = (
        f"References to {' or '.join(declared.to) or 'any'} entries, declared in record.yaml."
    )
    return Many[Reference], field(description, traits, default=(), link=link, key=name)


def _number(text: str) -> str:
    try:
        if math.isfinite(float(text)) and text.isascii() and "_" not in text:
            return text.strip()
    except ValueError:
        pass
    raise ValueError(
        f"“{text[:60]}” is not a number; write one such as 12 or 0.5, with a point and no unit"
    )
