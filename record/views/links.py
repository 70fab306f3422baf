"""The links that no template names, so that a new link field is shown from its declaration alone.

The templates give a few links wording and a place of their own. Every other public link field
is an *other link*, which each format shows as the field's label and then what it points at.
"""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.entries import Entry, Note, OwnEntry, Row, Work
from record.model.items import Bearing, Claim, Correction, Erratum, Item, Part
from record.model.kinds import item_kind
from record.model.registry import Registry
from record.model.traits import PUBLIC, Trait
from record.text.plain import as_list

# The links that the templates place themselves, or leave out on purpose. A new link needs no line.
_PLACED_BY_TEMPLATES: dict[type[Model], tuple[str, ...]] = {
    Entry: ("unaware_of",),
    Note: ("work", "supersedes"),
    Row: ("cites", "rests_on"),
    OwnEntry: ("rests_on",),
    Item: ("unaware_of",),
    Claim: ("rests_on", "disputes"),
    Bearing: ("row", "rests_on"),
    Erratum: ("rests_on",),
    Part: ("cites", "rests_on"),
    Correction: ("source",),
}


class ShownLink(NamedTuple):
    label: str
    refs: list[str]


def other_links(registry: Registry, view: Mapping[str, Any]) -> list[ShownLink]:
    """The other links of an entry's or item's view, leaving out those that are empty."""
    links = []
    for name, label in other_link_labels(registry, view["id"]).items():
        if view.get(name):
            links.append(ShownLink(label, as_list(view[name])))
    return links


def other_link_labels(registry: Registry, ref: str) -> dict[str, str]:
    """By field, the label of each other link that a thing with this id can have."""
    model = _model_of(registry, ref)
    if not model:
        return {}
    return {spec.name: spec.label for spec in other_link_fields(model)}


def _model_of(registry: Registry, ref: str) -> type[Model] | None:
    """The model of an entry or item. A section has none."""
    entry_model = registry.model_of(ref)
    name = ids.name_of(ref)
    if not name:
        return entry_model
    kind = item_kind(name)
    if not kind:
        return None
    return entry_model.item_models().get(kind.key)


@functools.cache
def other_link_fields(model: type[Model]) -> tuple[FieldSpec, ...]:
    """A model's other links.

    Those that record.yaml declares, and a work's relations, are not among them, since a view
    lists those under `declared` and `relations`.
    """
    shown_elsewhere: set[str] = set()
    for base, names in _PLACED_BY_TEMPLATES.items():
        if issubclass(model, base):
            shown_elsewhere.update(names)
    if issubclass(model, Work):
        shown_elsewhere.update(model.relations())

    others = []
    for spec in model.fields_with(PUBLIC):
        if spec.link and not spec.has(Trait.DECLARED) and spec.name not in shown_elsewhere:
            others.append(spec)
    return tuple(others)
