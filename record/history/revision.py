"""A committed entry, what it became, and the edits between them that no correction records."""

from dataclasses import dataclass
from typing import NamedTuple

from record.engine.entryfile import EntryFile
from record.engine.index import Source
from record.history.combined import combination_edits, is_combination
from record.history.guard import Breach, Comparison, Edit, removal
from record.history.sameness import Sameness
from record.model.entries import Entry


class Committed(NamedTuple):
    """An entry's file as a commit has it."""

    path: str
    data: bytes
    file: EntryFile
    entry: Entry


class Pair(NamedTuple):
    committed: Committed
    # The file that the entry has become, or None if it is gone.
    source: Source | None


@dataclass
class Revision:
    """A pair, with the unrecorded edits that lead from the one to the other."""

    committed: Committed
    # As much of the committed entry as has a past.
    old: Entry
    source: Source | None
    edits: list[Edit]
    same: Sameness
    # `committed` is no real commit, but the entry as a merge should have left it.
    in_a_merge: bool = False
    # That merge is committed, or was a rebase or a squash, so `record merge` cannot make it again.
    merge_is_over: bool = False

    @property
    def path(self) -> str:
        """Where the file is, or where it was if it is gone."""
        if self.source:
            return self.source.path
        return self.committed.path

    def edits_of(self, *breaches: Breach) -> list[Edit]:
        return [edit for edit in self.edits if edit.breach in breaches]


def compared(
    pair: Pair, old: Entry, same: Sameness, today: str, *, merging: bool = False
) -> Revision:
    """Compare `old`, which is all or part of the committed entry, with what it became."""
    new = _present_entry(pair, same)
    if not new:
        edits = removal(old, same)
    elif is_combination(old, new):
        edits = combination_edits(old, new, same)
    else:
        edits = Comparison(old, new, same, today, merging=merging).edits()
    return Revision(pair.committed, old, pair.source, edits, same)


def follow_what_moved(pairs: list[Pair], same: Sameness) -> None:
    """Tell `same` of renamed sections, and of the items that went from one work into another."""
    for pair in pairs:
        old = pair.committed.entry
        kept_its_id = pair.source and pair.source.id == old.id
        if kept_its_id and not old.sections:
            continue
        new = _present_entry(pair, same)
        if not new:
            continue
        if is_combination(old, new):
            combination_edits(old, new, same)
        else:
            same.follow_headings(old, new)


def _present_entry(pair: Pair, same: Sameness) -> Entry | None:
    if not pair.source:
        return None
    return same.record.file(pair.source).entry
