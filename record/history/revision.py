"""A committed entry, what it became, and the edits between them that no correction records."""

from dataclasses import dataclass
from typing import NamedTuple

from record.engine.entryfile import EntryFile
from record.engine.index import Source
from record.history.combined import combination_edits, is_combination
from record.history.guard import Comparison, Edit, removal
from record.history.sameness import Sameness
from record.model.entries import Entry


class Committed(NamedTuple):
    path: str
    data: bytes
    file: EntryFile
    entry: Entry


class Pair(NamedTuple):
    committed: Committed
    source: Source | None


@dataclass
class Revision:
    committed: Committed
    # What of the committed entry has a past.
    old: Entry
    source: Source | None
    edits: list[Edit]
    same: Sameness
    # The entry is as a merge should have left it.
    in_a_merge: bool = False


def compared(
    pair: Pair, old: Entry, same: Sameness, today: str, *, merging: bool = False
) -> Revision:
    new = same.record.file(pair.source).entry if pair.source else None
    if not new:
        edits = removal(old, same)
    elif is_combination(old, new):
        edits = combination_edits(old, new, same)
    else:
        edits = Comparison(old, new, same, today, merging=merging).edits()
    return Revision(pair.committed, old, pair.source, edits, same)


def follow_what_moved(pairs: list[Pair], same: Sameness) -> None:
    """Tells `same` of renamed sections, and of the items that went from one work into another."""
    for (_, _, _, old), source in pairs:
        could_have_moved = source and (old.sections or source.id != old.id)
        if could_have_moved and source and (new := same.record.file(source).entry):
            if is_combination(old, new):
                combination_edits(old, new, same)
            else:
                same.follow_headings(old, new)
