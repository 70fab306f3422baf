"""Comparing values by their meaning. Wrapping, order and renamed ids make no difference."""

from typing import Any

from record.engine.snapshot import Snapshot
from record.model import ids, mentions
from record.model.base import FieldSpec
from record.model.entries import Entry
from record.model.items import Correction, Review, Signoff
from record.model.places import Places
from record.text.plain import as_list, collapse


class Sameness:
    """Each `of_…` method tells whether an old and a new thing of that sort mean the same."""

    def __init__(self, record: Snapshot) -> None:
        self.record = record
        # The new id of what was renamed and has no alias: an entry that gave up a duplicate id, a
        # section, or an item of a work that was combined into another.
        self.renamed: dict[str, str] = {}

    def of_values(self, spec: FieldSpec, old: Any, new: Any, owner: str) -> bool:
        if spec.link:
            return self.named(old, owner) == self.named(new, owner)
        return self.of_text(old, new)

    def of_text(self, old: Any, new: Any) -> bool:
        if old == new:
            return True
        if not isinstance(old, str) or not isinstance(new, str):
            return False
        return self._normalised(old) == self._normalised(new)

    def of_corrections(
        self, old: Correction, new: Correction, places: Places, *, with_passages: bool = True
    ) -> bool:
        """Compare all but `why`. `places` are those of the entry that holds the new one."""
        if old == new:
            return True
        if old.date != new.date or old.kind != new.kind:
            return False
        if not _have_one_target(old, new, places):
            return False
        if with_passages and not self._of_passages(old, new, places):
            return False
        owner = places.entry.id
        return self.named(old.source, owner) == self.named(new.source, owner)

    def of_signoffs(self, old: Signoff, new: Signoff, names: set[str]) -> bool:
        """`names` are those of the old one's things that are still there."""
        if old.date != new.date or old.by != new.by or set(new.names()) != names:
            return False
        old_seen = old.seen_by_name()
        new_seen = new.seen_by_name()
        for name in names:
            if not self.of_text(
                ", ".join(old_seen.get(name, ())), ", ".join(new_seen.get(name, ()))
            ):
                return False
        return bool(old_seen) == bool(new_seen)

    def subject_of(self, review: Review, owner: str) -> tuple[str, str]:
        """The item that a review is of, and the present id of its challenge."""
        return review.target, self.current(ids.whole(review.of, owner))

    def named(self, value: Any, owner: str) -> set[str]:
        """The present ids of what a link field names."""
        return {self.current(ids.whole(ref, owner)) for ref in as_list(value) if ref}

    def current(self, ref: str) -> str:
        """The present id, after following aliases and `renamed`."""
        name = ids.name_of(ref)
        if name and ref in self.renamed:
            return self.renamed[ref]
        entry = ids.entry_of(ref)
        if outline := self.record.names.get(entry):
            entry = outline.id
        entry = self.renamed.get(entry, entry)
        if not name:
            return entry
        whole = ids.within(entry, name)
        return self.renamed.get(whole, whole)

    def follow_headings(self, old: Entry, new: Entry) -> None:
        """Take a section whose text stands under another heading to be the same section."""
        old_headings = old.headings()
        new_headings = new.headings()
        new_sections_by_text = {}
        for name, heading in new_headings.items():
            if name not in old_headings:
                new_sections_by_text[collapse(new.sections[heading])] = name
        for name in old_headings.keys() - new_headings.keys():
            text = collapse(old.sections[old_headings[name]])
            if successor := new_sections_by_text.get(text):
                self.renamed[f"{new.id}.{name}"] = f"{new.id}.{successor}"

    def _of_passages(self, old: Correction, new: Correction, places: Places) -> bool:
        if old.has_was != new.has_was or not self.of_text(old.now, new.now):
            return False
        place = places.find_or_none(new.target)
        if old.was == new.was or old.has_now or not place or not place.holds_value:
            return self.of_text(old.was, new.was)
        # Alone, `was` is the field's whole earlier value, and is compared as such.
        try:
            old_value = places.typed_as_it_was(place, old.was)
            new_value = places.typed_as_it_was(place, new.was)
        except ValueError:
            return False
        return self.of_values(places.spec(place), old_value, new_value, places.entry.id)

    def _normalised(self, text: str) -> str:
        """The text on one line, with the present id for each mention."""
        text = collapse(text)
        spans = mentions.spans_in_text(text, self.record.registry.prefixes)
        # Work from the end, so that the earlier positions stay right.
        for start, longest_end in reversed(spans):
            resolved = self.record.resolve_mention(text[start:longest_end])
            if resolved:
                ref, length = resolved
                end = start + length
                text = text[:start] + self._current_mention(text[start:end], ref) + text[end:]
        return text

    def _current_mention(self, mention: str, resolved: str) -> str:
        """An item of a work that was combined into another is known by its old entry's id."""
        typed = ids.reference(mention, self.record.registry.prefixes) or ""
        if ids.name_of(typed) and typed in self.renamed:
            return self.current(typed)
        return self.current(resolved)


def _have_one_target(old: Correction, new: Correction, places: Places) -> bool:
    old_place = places.find_or_none(old.target)
    new_place = places.find_or_none(new.target)
    if old_place == new_place:
        return True
    # When a heading is changed, a correction's target may follow it.
    named_a_lost_section = old_place is None and "." not in old.target
    return named_a_lost_section and new_place is not None and new_place.is_section
