"""The record at the end of a past day."""

from typing import Any, TypeVar

from record.loading.record import Record, Source
from record.model import ids
from record.model.entries import Entry
from record.model.fields import Model
from record.model.outline import outline_of
from record.model.undo import trace, undo

AnyModel = TypeVar("AnyModel", bound=Model)


def as_of(record: Record, day: str) -> Record:
    sources: dict[str, Source] = {}
    rewound: dict[str, Entry] = {}

    def keep(name: str, named_parts: set[str]) -> None:
        source = record.by_id[name]
        if source.outline.latest > day:
            rewound[name] = entry = _rewind(record.entry(name), day, named_parts)
            positions = {name: (item.line, item.column) for name, item in source.outline.items.items()}
            outline = outline_of(entry, trace(entry), positions | {"": (source.outline.line, 1)})
            source = Source(source.path, source.digest, outline)
        sources[name] = source

    for name, outline in record.outlines.items():
        if outline.date <= day:
            keep(name, set())
    named: dict[str, set[str]] = {}
    for name, source in sources.items():
        if name.startswith("NOTE-"):
            rows = [ref for _, bearing in source.outline.lettered("B") for ref in bearing.links]
            for ref in record.resolve_all([*source.outline.links.get("work", ()), *rows]):
                if record.date_of(ref) > day:
                    named.setdefault(ids.entry_of(ref), set()).add(ids.name_of(ref))
    for name, parts in named.items():
        keep(name, parts)

    def provide(name: str) -> Entry:
        return _without_absent(rewound.get(name) or record.entry(name), name, past)

    ordered = sorted(sources.values(), key=lambda source: source.path)
    past = Record(record.root, record.settings, ordered, record.read, record.cache, [], day, provide)
    return past


def _rewind(entry: Entry, day: str, named_parts: set[str]) -> Entry:
    entry = undo(entry, trace(entry, lambda correction: correction.date > day))
    update: dict[str, Any] = {"reviews": tuple(review for review in entry.reviews if review.date <= day)}
    for name in entry.item_lists:
        update[name] = tuple(item for item in getattr(entry, name) if item.date <= day or item.id in named_parts)
    return entry.model_copy(update=update)


def _without_absent(holder: AnyModel, owner: str, past: Record) -> AnyModel:
    def exists(ref: str) -> bool:
        whole = ids.whole(ref, owner)
        return ids.is_remote(whole) or past.resolve(whole) is not None

    update: dict[str, Any] = {}
    for field in holder.link_fields if isinstance(holder, Entry) else ("rests_on", "disputes", "cites", "source"):
        value = getattr(holder, field, None)
        if isinstance(value, tuple):
            update[field] = tuple(filter(exists, value))
        elif value and field == "source" and not exists(value):
            update[field] = ""
    if isinstance(holder, Entry):
        update["reviews"] = tuple(review for review in holder.reviews if exists(review.of))
        for name in holder.item_lists:
            update[name] = tuple(_without_absent(item, owner, past) for item in getattr(holder, name))
    return holder.model_copy(update=update)
