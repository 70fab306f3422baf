"""The record at the end of a past day."""

from typing import Any, TypeVar

from record.analysis.links import written_links
from record.engine.index import Index, Source
from record.engine.memo import Memo
from record.engine.resolver import Resolver
from record.engine.snapshot import Snapshot, derived
from record.engine.watched import Outlines
from record.model import ids
from record.model.base import Model
from record.model.entries import Entry
from record.model.items import Correction, Item, Review
from record.model.outlining import outline_of
from record.model.undo import trace, undo

AnyModel = TypeVar("AnyModel", bound=Model)


def as_of(record: Snapshot, day: str) -> Snapshot:
    sources: dict[str, Source] = {}
    rewound: dict[str, Entry] = {}

    def keep(name: str, named_items: set[str]) -> None:
        source = record.by_id[name]
        if source.latest > day:
            last_day = max((one for one in record.entry(name).dates() if one <= day), default="")
            source, rewound[name] = _as_it_was(
                record, name, last_day, " ".join(sorted(named_items))
            )
        sources[name] = source

    for name, outline in record.outlines.items():
        if outline.date <= day:
            keep(name, set())
    for name, items in _named_though_later(record, list(sources.values()), day).items():
        keep(name, items)
    index = Index.of(sources.values())
    return Snapshot(record.setting, index, as_of=day, entries=_PastEntries(record, rewound, index))


@derived
def _as_it_was(record: Snapshot, name: str, day: str, named_items: str) -> tuple[Source, Entry]:
    source, entry = record.by_id[name], _rewound(record.entry(name), day, set(named_items.split()))
    spans = {name: item.span for name, item in source.outline.items.items()} | {
        "": source.outline.span
    }
    return Source.of(
        source.path, source.digest, outline_of(entry, trace(entry), spans), source.data
    ), entry


def _named_though_later(record: Snapshot, remaining: list[Source], day: str) -> dict[str, set[str]]:
    """A work, row or part that a remaining note names is kept, so that the note is about something.

    Not for a draft, which may be edited freely and so must not decide what a past day holds.
    """
    named: dict[str, set[str]] = {}
    for source in (one for one in remaining if not one.outline.draft):
        for written in written_links(record, source.outline):
            if (
                written.link.keeps_target
                and (ref := record.resolve(written.ref))
                and record.date_of(ref) > day
            ):
                named.setdefault(ids.entry_of(ref), set()).add(ids.name_of(ref))
    return named


def _rewound(entry: Entry, day: str, named_items: set[str]) -> Entry:
    entry = undo(entry, trace(entry, lambda correction: correction.date > day))
    update: dict[str, Any] = {
        "reviews": tuple(_as_then(review, day) for review in entry.reviews if review.date <= day),
        "signoffs": tuple(signoff for signoff in entry.signoffs if signoff.date <= day),
    }

    def is_there(item: Item) -> bool:
        came_with_its_entry = item.date == entry.date and not isinstance(item, Correction)
        return item.date <= day or item.id in named_items or came_with_its_entry

    for key in entry.item_models():
        update[key] = tuple(item for item in entry.value(key) if is_there(item))
    return entry.replacing(update)


def _as_then(review: Review, day: str) -> Review:
    return (
        review.replacing({"accepted": None})
        if review.accepted and review.accepted.date > day
        else review
    )


class _PastEntries:
    """Each entry as it was, without its references to what did not yet exist."""

    def __init__(self, present: Snapshot, rewound: dict[str, Entry], index: Index) -> None:
        self._present, self._rewound = present, rewound
        self._resolver = Resolver(Outlines(index.names, Memo()), present.settings, present.registry)
        self._last: Entry | None = None
        self._items: dict[str, dict[str, Item]] = {}

    def entry(self, source: Source) -> Entry:
        name = source.id
        if not self._last or self._last.id != name:
            self._last = self._without_absent(
                self._rewound.get(name) or self._present.entry(name), name
            )
        return self._last

    def items(self, source: Source) -> dict[str, Item]:
        if source.id not in self._items:
            self._items[source.id] = {item.id: item for item in self.entry(source).items()}
        return self._items[source.id]

    def _exists(self, ref: str, owner: str) -> bool:
        whole = ids.whole(ref, owner)
        return ids.is_remote(whole) or self._resolver.resolve(whole) is not None

    def _without_absent(self, holder: AnyModel, owner: str) -> AnyModel:
        update: dict[str, Any] = {}
        for field, refs in holder.references():
            present = tuple(ref for ref in refs if self._exists(ref, owner))
            if present != refs and not holder.link_fields()[field].keeps_target:
                update[field] = present if holder.fields()[field].is_list else ""
        if isinstance(holder, Entry):
            update["reviews"] = tuple(
                review for review in holder.reviews if self._exists(review.of, owner)
            )
            for key in holder.item_models():
                update[key] = tuple(self._without_absent(item, owner) for item in holder.value(key))
        return holder.replacing(update) if update else holder
