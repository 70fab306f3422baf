"""Changes to a committed entry that no correction records."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from record.model import ids, mentions
from record.model.entries import Entry, Note, Row
from record.model.items import Correction, Item
from record.model.places import Place, Places
from record.model.text import as_list, collapse
from record.model.traits import GUARDED, Link
from record.model.undo import Step, trace, undo
from record.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Edit:
    kind: Literal["changed", "removed", "redated", "rewritten", "undated"]
    place: Place


class Comparison:
    """Compares values as their meaning goes: wrapping, order and renamed ids make no difference."""

    def __init__(self, record: Snapshot) -> None:
        self.record = record
        # Entries that gave up a duplicate id, and so left no alias.
        self.renamed: dict[str, str] = {}

    def same(self, link: Link | None, old: Any, new: Any, owner: str) -> bool:
        if link:
            before, after = (
                {self._current(ids.whole(ref, owner)) for ref in as_list(value) if ref} for value in (old, new)
            )
            return before <= after if link.may_grow else before == after
        if isinstance(old, str) and isinstance(new, str) and old != new:
            return self._prose(old) == self._prose(new)
        return bool(old == new)

    def edits(self, old: Entry, new: Entry | None, *, merging: bool = False) -> list[Edit]:
        if old.draft:
            return []
        if new is None:
            protected = (
                isinstance(old, Row) or old.corrections or (isinstance(old, Note) and (old.claims or old.bearings))
            )
            return [Edit("removed", Place())] if protected else []
        return list(self._edits(old, new, merging))

    def new_steps(self, old: Entry, new: Entry, merging: bool = False) -> list[Step]:
        """The corrections that were not committed, undone newest first."""
        committed = {correction.id for correction in old.corrections}
        if merging:
            committed = {one.id for one in new.corrections if any(self._is_kept(k, one, new) for k in old.corrections)}
        return trace(new, lambda correction: correction.id not in committed)

    def _edits(self, old: Entry, new: Entry, merging: bool) -> Iterator[Edit]:
        undone = undo(new, self.new_steps(old, new, merging))
        items, committed = {item.id: item for item in undone.items()}, {item.id for item in old.items()}
        if old.date != new.date:
            yield Edit("redated", Place("", "date"))
        yield from self._changed("", old, undone, new.id)
        for item in old.items():
            found = list(self._item_edits(item, items.get(item.id), old, undone))
            # Both branches may have used one number, and one of the two items has then taken another.
            others = (other for name, other in items.items() if other.KIND is item.KIND and name not in committed)
            if not (found and merging and any(not any(self._item_edits(item, one, old, undone)) for one in others)):
                yield from found
        for name, item in items.items():
            if name not in committed and not item.date:
                yield Edit("undated", Place(name))
        for review in old.reviews:
            twins = [
                one
                for one in new.reviews
                if one.target == review.target and self.same(Link(), review.of, one.of, new.id)
            ]
            if twins and all(twin.date != review.date for twin in twins):
                yield Edit("redated", Place(str(new.reviews.index(twins[0])), "reviews"))

    def _item_edits(self, item: Item, now: Item | None, old: Entry, new: Entry) -> Iterator[Edit]:
        if now is None:
            if item.PERMANENT:
                yield Edit("removed", Place(item.id))
        elif isinstance(item, Correction) and isinstance(now, Correction):
            if not self._is_kept(item, now, new):
                yield Edit("rewritten", Place(item.id))
        else:
            if item.date != now.date and (item.date or old.date) != (now.date or new.date):
                yield Edit("redated", Place(item.id, "date"))
            yield from self._changed(item.id, item, now, new.id)

    def _changed(self, name: str, old: Entry | Item, new: Entry | Item, owner: str) -> Iterator[Edit]:
        for spec in old.fields_with(GUARDED):
            if not self.same(spec.link, old.value(spec.name), new.value(spec.name), owner):
                yield Edit("changed", Place(name, spec.name))

    def _is_kept(self, old: Correction, new: Correction, entry: Entry) -> bool:
        if (old.date, old.kind, old.has_was) != (new.date, new.kind, new.has_was):
            return False
        if old == new:
            return True
        places = Places(entry)
        before, after = places.found(old.target), places.found(new.target)
        follows_heading = before is None and after is not None and after.is_section and "." not in old.target
        was, now = old.was, new.was
        if after and after.holds_value and not old.has_now and was != now:
            try:
                was, now = places.typed(after, was), places.typed(after, now)
            except ValueError:
                return False
        link = Link() if after and after.holds_value and places.spec(after).link else None
        return (
            (before == after or follows_heading)
            and (was == now or self.same(None if old.has_now else link, was, now, entry.id))
            and self.same(None, old.now, new.now, entry.id)
            and self.same(Link(), old.source, new.source, entry.id)
        )

    def _current(self, ref: str) -> str:
        entry, dot, name = ref.partition(".")
        outline = self.record.names.get(entry)
        entry = outline.id if outline else entry
        return self.renamed.get(entry, entry) + dot + name

    def _prose(self, text: str) -> str:
        text = collapse(text)
        for start, end in reversed(mentions.spans_in_text(text, self.record.registry.prefixes)):
            if resolved := self.record.resolve_mention(text[start:end]):
                text = text[:start] + self._current(resolved[0]) + text[start + resolved[1] :]
        return text
