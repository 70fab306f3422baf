"""The record as it stood at the end of a past day."""

from collections.abc import Callable
from typing import Any, TypeVar

from record.analysis.links import written_links
from record.engine.index import Source
from record.engine.snapshot import Snapshot, derived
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

    def include(name: str, named_items: set[str]) -> None:
        source = record.by_id[name]
        if source.latest > day:
            # Days on which an entry did not change share one remembered value.
            earlier_days = [date for date in record.entry(name).dates() if date <= day]
            last_day = max(earlier_days, default="")
            item_names = " ".join(sorted(named_items))
            source, rewound[name] = _as_it_was(record, name, last_day, item_names)
        sources[name] = source

    for name, outline in record.outlines.items():
        if outline.date <= day:
            include(name, named_items=set())
    for name, items in _named_though_later(record, list(sources.values()), day).items():
        include(name, named_items=items)
    entries = _PastEntries(record, rewound)
    past = record.made_from(sources.values(), entries, as_of=day)
    entries.resolve = past.resolve
    return past


@derived
def _as_it_was(record: Snapshot, name: str, day: str, named_items: str) -> tuple[Source, Entry]:
    source = record.by_id[name]
    entry = _rewind(record.entry(name), day, set(named_items.split()))
    # Findings still point into the file as it is today.
    spans = record.spans_in(source)
    outline = outline_of(entry, trace(entry), spans)
    return Source.of(source.path, source.digest, outline, source.data), entry


def _named_though_later(record: Snapshot, remaining: list[Source], day: str) -> dict[str, set[str]]:
    """The later works, rows and parts that a remaining note names, as item names by entry.

    They stay, so that the note is about something. A draft may be edited freely, and so has no say
    in what a past day holds.
    """
    named: dict[str, set[str]] = {}
    for source in remaining:
        if source.outline.draft:
            continue
        for written in written_links(record, source.outline):
            if not written.link.keeps_target:
                continue
            ref = record.resolve(written.ref)
            if ref and record.date_of(ref) > day:
                named.setdefault(ids.entry_of(ref), set()).add(ids.name_of(ref))
    return named


def _rewind(entry: Entry, day: str, named_items: set[str]) -> Entry:
    """The entry with later corrections undone, and without what was added later."""
    entry = undo(entry, trace(entry, lambda correction: correction.date > day))

    def was_there(item: Item) -> bool:
        came_with_its_entry = item.date == entry.date and not isinstance(item, Correction)
        return item.date <= day or item.id in named_items or came_with_its_entry

    reviews = [review for review in entry.reviews if review.date <= day]
    update: dict[str, Any] = {
        "reviews": tuple(_without_later_acceptance(review, day) for review in reviews),
        "signoffs": tuple(signoff for signoff in entry.signoffs if signoff.date <= day),
    }
    for key in entry.item_models():
        update[key] = tuple(filter(was_there, entry.value(key)))
    return entry.replacing(update)


def _without_later_acceptance(review: Review, day: str) -> Review:
    if review.accepted and review.accepted.date > day:
        return review.replacing({"accepted": None})
    return review


class _PastEntries:
    """Each entry as it was, without its references to what did not yet exist."""

    # Resolves a reference on the past day. It is set once that day's snapshot has been made.
    resolve: Callable[[str], str | None]

    def __init__(self, present: Snapshot, rewound: dict[str, Entry]) -> None:
        self._present = present
        self._rewound = rewound
        self._last_entry: Entry | None = None
        self._items: dict[str, dict[str, Item]] = {}

    def entry(self, source: Source) -> Entry:
        if not self._last_entry or self._last_entry.id != source.id:
            entry = self._rewound.get(source.id) or self._present.entry(source.id)
            self._last_entry = self._without_absent_targets(entry, source.id)
        return self._last_entry

    def items(self, source: Source) -> dict[str, Item]:
        if source.id not in self._items:
            self._items[source.id] = {item.id: item for item in self.entry(source).items()}
        return self._items[source.id]

    def _existed(self, ref: str, owner: str) -> bool:
        whole = ids.whole(ref, owner)
        return ids.is_remote(whole) or self.resolve(whole) is not None

    def _without_absent_targets(self, holder: AnyModel, owner: str) -> AnyModel:
        update: dict[str, Any] = {}
        for field, refs in holder.references():
            existing = tuple(ref for ref in refs if self._existed(ref, owner))
            if existing != refs and not holder.link_fields()[field].keeps_target:
                update[field] = existing if holder.fields()[field].is_list else ""
        if isinstance(holder, Entry):
            reviews = [review for review in holder.reviews if self._existed(review.of, owner)]
            update["reviews"] = tuple(reviews)
            for key in holder.item_models():
                items = [self._without_absent_targets(item, owner) for item in holder.value(key)]
                update[key] = tuple(items)
        if not update:
            return holder
        return holder.replacing(update)
