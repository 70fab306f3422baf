"""The entries that decide how a row stands."""

from collections.abc import Iterable, Iterator
from itertools import islice

from record.analysis.dependencies import contents
from record.analysis.evidence import bearings_on, readings_of
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import ROW, WORK
from record.model.terms import (
    contested_works,
    formerly_linked_entries,
    linked_entries,
    challenged_entries,
)

# A row with more rows than this beneath it is deep.
_FEW_ROWS = 8


@derived
def is_deep(record: Snapshot, row: str) -> bool:
    rows = (name for name in _beneath(record, [row]) if ROW.names(name))
    return any(islice(rows, _FEW_ROWS + 1, None))


def row_context(record: Snapshot, rows: list[str]) -> set[str]:
    """Entries enough to show the rows, today or on any past date, as the whole record would."""
    found = _with_opponents(record, set(_beneath(record, rows)))
    # A review is shown only while what it reviews exists.
    reviewed = record.resolve_all(
        review.of for name in found for review in record.outlines[name].reviews
    )
    return found.union(map(ids.entry_of, reviewed))


def _beneath(record: Snapshot, rows: list[str]) -> Iterator[str]:
    """Each entry once, as it is met."""
    found, given, followed, pending = set(rows), set[str](), set[str](), list(rows)

    def add(refs: Iterable[str], *, follow: bool = True) -> None:
        resolved = record.resolve_all(refs)
        found.update(map(ids.entry_of, resolved))
        pending.extend(resolved if follow else ())

    while pending:
        yield from found - given
        given |= found
        found.clear()
        ref = pending.pop()
        if ref in followed:
            continue
        followed.add(ref)
        entry, name = ids.entry_of(ref), ids.name_of(ref)
        add([record.work_of(entry) or "", *_former_links(record, entry)])
        if record.item(ref) or not name:
            links = record.registry.links_of(entry, name)
            for field, refs in record.holder(ref).references.items():
                if name or links[field].depends or ROW.names(entry):
                    add(refs, follow=not links[field].opposes)
            add(contents(record, ref))
        if ROW.names(entry):
            add([entry, *(bearing.id for bearing in bearings_on(record, entry))])
        if WORK.names(entry):
            add((note.id for note in readings_of(record, entry)), follow=False)
            add((one.id for one in record.naming(contested_works, entry)), follow=False)
    yield from found - given


def _with_opponents(record: Snapshot, entries: set[str]) -> set[str]:
    """What disputes or supersedes an entry changes its standing, and may itself have been superseded."""
    found, pending = set(entries), list(entries)
    while pending:
        name = pending.pop()
        sources = record.resolve_all(
            correction.source for _, correction in record.outlines[name].corrections()
        )
        opponents = (
            one.id for one in record.naming(challenged_entries, name) if not WORK.names(name)
        )
        near = {*opponents, *map(ids.entry_of, sources), record.work_of(name) or name}
        pending += near - found
        found |= near
    return found


def _former_links(record: Snapshot, entry: str) -> list[str]:
    """Entries that a corrected link used to join to this one, in either direction, and notes that were evidence."""
    naming_it = record.naming(formerly_linked_entries, entry)
    shelved = (
        one for one in record.naming(linked_entries, entry) if one.draft and one.has_been_ready
    )
    return [
        *formerly_linked_entries(record.outlines[entry]),
        *(one.id for one in (*naming_it, *shelved)),
    ]
