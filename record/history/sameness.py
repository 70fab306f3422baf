"""Comparing values as their meaning goes: wrapping, order and renamed ids make no difference."""

from typing import Any

from record.engine.snapshot import Snapshot
from record.model import ids, mentions
from record.model.base import FieldSpec
from record.model.entries import Entry
from record.model.items import Correction, Review
from record.model.places import Places
from record.text.plain import as_list, collapse


class Sameness:
    def __init__(self, record: Snapshot) -> None:
        self.record = record
        # What was renamed with no alias: entries that gave up a duplicate id, sections, and items of combined works.
        self.renamed: dict[str, str] = {}

    def of_values(self, spec: FieldSpec, old: Any, new: Any, owner: str) -> bool:
        return (
            self.named(old, owner) == self.named(new, owner)
            if spec.link
            else self.of_text(old, new)
        )

    def of_text(self, old: Any, new: Any) -> bool:
        if isinstance(old, str) and isinstance(new, str) and old != new:
            return self._prose(old) == self._prose(new)
        return bool(old == new)

    def of_corrections(
        self, old: Correction, new: Correction, places: Places, *, with_passages: bool = True
    ) -> bool:
        """All but `why`. `places` are those of the entry that holds the new one."""
        if old == new:
            return True
        owner, before, after = places.entry.id, places.found(old.target), places.found(new.target)
        follows_heading = (
            before is None and after is not None and after.is_section and "." not in old.target
        )
        return (
            (old.date, old.kind) == (new.date, new.kind)
            and (before == after or follows_heading)
            and (not with_passages or self._of_passages(old, new, places))
            and self.named(old.source, owner) == self.named(new.source, owner)
        )

    def subject_of(self, review: Review, owner: str) -> tuple[str, str]:
        return review.target, self.current(ids.whole(review.of, owner))

    def named(self, value: Any, owner: str) -> set[str]:
        """The present ids of what a reference field names."""
        return {self.current(ids.whole(ref, owner)) for ref in as_list(value) if ref}

    def current(self, ref: str) -> str:
        entry, name = ids.entry_of(ref), ids.name_of(ref)
        if name and ref in self.renamed:
            return self.renamed[ref]
        outline = self.record.names.get(entry)
        entry = outline.id if outline else entry
        whole = ids.within(self.renamed.get(entry, entry), name)
        return self.renamed.get(whole, whole) if name else whole

    def follow_headings(self, old: Entry, new: Entry) -> None:
        """A section whose text now stands under another heading is the same section."""
        before, after = old.headings(), new.headings()
        by_text = {
            collapse(new.sections[heading]): name
            for name, heading in after.items()
            if name not in before
        }
        for name in before.keys() - after.keys():
            if successor := by_text.get(collapse(old.sections[before[name]])):
                self.renamed[f"{new.id}.{name}"] = f"{new.id}.{successor}"

    def _of_passages(self, old: Correction, new: Correction, places: Places) -> bool:
        return (
            old.has_was == new.has_was
            and self.of_text(old.now, new.now)
            and self._of_former_values(old, new, places)
        )

    def _of_former_values(self, old: Correction, new: Correction, places: Places) -> bool:
        place = places.found(new.target)
        if old.was == new.was or old.has_now or not place or not place.holds_value:
            return self.of_text(old.was, new.was)
        try:
            typed = places.typed_as_it_was(place, old.was), places.typed_as_it_was(place, new.was)
        except ValueError:
            return False
        return self.of_values(places.spec(place), *typed, places.entry.id)

    def _prose(self, text: str) -> str:
        text = collapse(text)
        for start, end in reversed(mentions.spans_in_text(text, self.record.registry.prefixes)):
            if resolved := self.record.resolve_mention(text[start:end]):
                text = (
                    text[:start]
                    + self.current(self._as_typed(text[start : start + resolved[1]], resolved[0]))
                    + text[start + resolved[1] :]
                )
        return text

    def _as_typed(self, mention: str, present: str) -> str:
        """An item of a work that was combined with another is known by its old entry's id."""
        typed = ids.reference(mention, self.record.registry.prefixes) or ""
        return typed if ids.name_of(typed) and typed in self.renamed else present
