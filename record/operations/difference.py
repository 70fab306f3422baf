"""How a record differs after an operation, thing by thing."""

from functools import cached_property

from record.analysis.authorship import name_the_same
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.fingerprints import fingerprint_of
from record.model.places import Places


class Difference:
    """A thing is an entry's own fields and sections, or one item. Damaged files are left out."""

    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        self.before = before
        self.after = after

    @cached_property
    def entries(self) -> list[str]:
        """The entries that are new, or whose files have changed."""
        return _entries_that_differ(self.after, self.before)

    @cached_property
    def removed(self) -> list[str]:
        """The entries and items that are gone, or have become part of another entry."""
        removed = []
        for entry in _entries_that_differ(self.before, self.after):
            successor = self.after.names.get(entry)
            was_combined = successor and successor.id != entry and successor.id in self.before.by_id
            if not successor or was_combined:
                removed += things_in(self.before, entry)
            elif not successor.damaged:
                names = self.before.outlines[entry].items
                removed += [f"{entry}.{name}" for name in names if name not in successor.items]
        return removed

    def old(self, ref: str) -> str | None:
        """What a thing was called before. None if it is new, or was only a placeholder."""
        old = self.before.resolve(ref)
        if not old:
            return None
        outline = self.before.outlines[ids.entry_of(old)]
        if outline.damaged or (outline.draft and self.before.entry(outline.id).is_placeholder):
            return None
        return old

    def sources_of(self, ref: str) -> list[str]:
        """The things before whose words it holds: itself, and any entry that it has taken in."""
        if ids.name_of(ref):
            return self.before.resolve_all([ref])
        return self.before.resolve_all([ref, *self.after.outlines[ref].aliases])

    def added_in(self, entry: str) -> list[str]:
        return [ref for ref in things_in(self.after, entry) if not self.old(ref)]

    def reworded_in(self, entry: str) -> list[str]:
        """The things that were there before, and say something else now."""
        old_entry = self.old(entry)
        if not old_entry:
            return []
        old_places = Places(self.before.entry(old_entry))
        new_places = Places(self.after.entry(entry))
        reworded = []
        for name in ["", *new_places.items]:
            if name and name not in old_places.items:
                continue
            old = fingerprint_of(old_places, name)
            new = fingerprint_of(new_places, name)
            if old.checksum != new.checksum or not name_the_same(self.after, old.named, new.named):
                reworded.append(ids.within(entry, name))
        return reworded


def things_in(record: Snapshot, entry: str) -> list[str]:
    items = [f"{entry}.{name}" for name in record.outlines[entry].items]
    return [entry, *items]


def _entries_that_differ(record: Snapshot, other: Snapshot) -> list[str]:
    """The sound entries of `record` that `other` does not hold byte for byte."""
    # Most files are the very same objects in both, which sets tell quickly.
    candidates = set(record.files.values()).difference(other.files.values())
    entries = []
    for source in sorted(candidates, key=lambda source: source.path):
        namesake = other.files.get(source.path)
        if namesake and namesake.digest == source.digest:
            continue
        if record.by_id.get(source.id) is source and not source.outline.damaged:
            entries.append(source.id)
    return entries
