"""A model's fields as a reader gets them."""

import functools
from typing import Any

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.items import Item
from record.model.traits import PRIVATE, PUBLIC, Trait


def shown_fields(record: Snapshot, holder: Model, owner: str) -> dict[str, Any]:
    held, specs = holder.__dict__, _shown(type(holder))
    return {
        spec.name: held[spec.attribute]
        if is_text
        else shown_value(record, spec, held[spec.attribute], owner)
        for spec, is_text in specs
    }


@functools.cache
def _shown(model: type[Model]) -> list[tuple[FieldSpec, bool]]:
    """Each field, and whether it is shown as it is held."""
    specs = model.fields_with(PUBLIC | PRIVATE)
    return [
        (one, not (one.link or one.element or one.is_list or one.has(Trait.NUMBER)))
        for one in specs
    ]


def item_fields(record: Snapshot, item: Item, owner: str) -> dict[str, Any]:
    ref = f"{owner}.{item.id}"
    return shown_fields(record, item, owner) | {"id": ref, "date": record.date_of(ref)}


def shown_value(record: Snapshot, spec: FieldSpec, value: Any, owner: str) -> Any:
    if spec.link and value:
        return (
            [present_id(record, one, owner) for one in value]
            if spec.is_list
            else present_id(record, value, owner)
        )
    if spec.element:
        return [one.model_dump(mode="json", exclude_defaults=True) for one in value]
    if spec.has(Trait.NUMBER):
        return list(map(_number, value)) if spec.is_list else _number(value) if value else None
    return list(value) if spec.is_list else value


def present_id(record: Snapshot, ref: str, owner: str) -> str:
    """A reference as written in `owner`'s file, as the present whole id."""
    whole = ids.whole(ref, owner)
    return record.resolve(whole) or whole


def _number(text: str) -> float:
    return int(text) if text.lstrip("+-").isdigit() else float(text)
