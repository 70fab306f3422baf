"""A model's fields as a reader gets them."""

import functools
from typing import Any

from record.analysis.links import ResolvedLink, links_to
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.entries import Entry
from record.model.items import Item
from record.model.traits import MAIN, PRIVATE, PROSE, PUBLIC, Trait
from record.views.contract import DeclaredView, EntryView


def shown_fields(record: Snapshot, holder: Model, entry: str) -> dict[str, Any]:
    """The public and private fields of an entry or item that is written in `entry`'s file."""
    attributes = holder.__dict__
    fields = {}
    for spec, needs_converting in _shown_specs(type(holder)):
        value = attributes[spec.attribute]
        if needs_converting:
            value = shown_value(record, spec, value, entry)
        fields[spec.name] = value
    return fields


@functools.cache
def _shown_specs(model: type[Model]) -> list[tuple[FieldSpec, bool]]:
    """Each field that is shown, and whether `shown_value` would change it. Most are plain text."""
    specs = []
    for spec in model.fields_with(PUBLIC | PRIVATE):
        needs_converting = spec.link or spec.element or spec.is_list or spec.has(Trait.NUMBER)
        specs.append((spec, bool(needs_converting)))
    return specs


def item_fields(record: Snapshot, item: Item, entry: str) -> dict[str, Any]:
    """An item's fields, with its whole id, and with its entry's date if it has none."""
    ref = f"{entry}.{item.id}"
    return shown_fields(record, item, entry) | {"id": ref, "date": record.date_of(ref)}


def shown_value(record: Snapshot, spec: FieldSpec, value: Any, entry: str) -> Any:
    """A field's value as JSON holds it, with each reference as a present, whole id."""
    if spec.link and spec.is_list:
        return [present_id(record, ref, entry) for ref in value]
    if spec.link and value:
        return present_id(record, value, entry)
    if spec.element:
        return [element.model_dump(mode="json", exclude_defaults=True) for element in value]
    if spec.has(Trait.NUMBER) and spec.is_list:
        return [_number(text) for text in value]
    if spec.has(Trait.NUMBER):
        return _number(value) if value else None
    if spec.is_list:
        return list(value)
    return value


def _number(text: str) -> float:
    if text.lstrip("+-").isdigit():
        return int(text)
    return float(text)


def present_id(record: Snapshot, ref: str, entry: str) -> str:
    """The whole id, after any renaming, of a reference that is written in `entry`'s file."""
    whole = ids.whole(ref, entry)
    return record.resolve(whole) or whole


def main_text(item: Item) -> str:
    """An item's chief text, such as a claim's statement. A correction has none."""
    main_fields = item.fields_with(MAIN)
    if not main_fields:
        return ""
    return str(item.value(main_fields[0].name))


def declared_views(record: Snapshot, entry: Entry) -> list[DeclaredView]:
    """The filled fields that record.yaml declares, and then the backlinks that it names."""
    views = {}
    for spec in entry.fields_with(Trait.DECLARED):
        value = shown_value(record, spec, entry.value(spec.name), entry.id)
        views[spec.name] = DeclaredView(name=spec.name, form=_form(spec), value=value)

    if record.registry.declarations:
        for edge in links_to(record, entry.id):
            name = converse_of(record, edge)
            if not name:
                continue
            view = views.setdefault(name, DeclaredView(name=name, form="links", value=[]))
            if view["form"] == "links":
                view["value"] = list(dict.fromkeys([*view["value"], edge.source]))
    return [view for view in views.values() if _is_filled(view["value"])]


def declared_fields(entry: EntryView) -> list[DeclaredView]:
    """Those worth showing. “Active” means only that the owner has not set a work aside."""
    if "retracted" not in entry["marks"]:
        return entry["declared"]
    misleading = DeclaredView(name="status", form="text", value="active")
    return [field for field in entry["declared"] if field != misleading]


def converse_of(record: Snapshot, edge: ResolvedLink) -> str:
    """The name that an entry's link declares for its backlink, if any."""
    if ids.name_of(edge.source):
        return ""
    link = record.registry.links_of(edge.source, "").get(edge.relation)
    return link.converse if link else ""


def _form(spec: FieldSpec) -> str:
    if spec.link:
        return "links"
    if spec.has(PROSE):
        return "prose"
    return "text"


def _is_filled(value: Any) -> bool:
    """The number 0 is worth showing, and a flag that is off is not."""
    return value is not False and value not in ("", [], None)
