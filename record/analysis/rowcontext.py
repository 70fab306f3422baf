"""The entries that decide how a row stands, so that its past can be shown from those alone."""

from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.edges import contents
from record.analysis.evidence import bearings_on, readings_of
from record.analysis.rowhistory import row_changes
from record.analysis.walker import reachable, walk
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import ROW, WORK
from record.model.outline import CorrectionOutline
from record.model.terms import (
    challenged_entries,
    contested_works,
    formerly_linked_entries,
    linked_entries,
)

# A row is deep if it has more than this many other rows in its context.
_FEW_ROWS = 8


class _Needed(NamedTuple):
    """Something whose entry is needed to show a row."""

    ref: str
    # False if it is only named on the page, so that what it links to is not needed in turn.
    is_followed: bool


@derived
def is_deep(record: Snapshot, row: str) -> bool:
    """Whether many rows lie beneath this one. It walks only far enough to tell."""
    others = set()
    for entry in _entries_needed(record, [row]):
        if ROW.names(entry) and entry != row:
            others.add(entry)
            if len(others) > _FEW_ROWS:
                return True
    return False


def row_context(record: Snapshot, rows: list[str]) -> set[str]:
    """Enough entries to show the rows, today or on any past day, as the whole record would."""
    needed = _entries_needed(record, [*rows, *_places_in_their_histories(record, rows)])
    entries = reachable(needed, lambda entry: _deciding_its_standing(record, entry))

    # A review is shown only while the challenge that it reviews exists.
    reviewed = []
    for entry in entries:
        reviewed += [review.of for review in record.outlines[entry].reviews]
    return entries.union(map(ids.entry_of, record.resolve_all(reviewed)))


def _places_in_their_histories(record: Snapshot, rows: list[str]) -> list[str]:
    """A line of a history gives the caveats of what it quotes, which the row need not depend on."""
    changes: set[str] = set()
    for row in rows:
        changes.update(row_changes(record, row))
    places = []
    for change in sorted(changes):
        entry = ids.entry_of(change)
        item = record.item(change)
        if isinstance(item, CorrectionOutline):
            places.append(ids.within(entry, item.place.name if item.place else ""))
        else:
            places.append(change)
    return record.resolve_all(places)


def _entries_needed(record: Snapshot, refs: list[str]) -> Iterator[str]:
    """The entry of each of these, and of each thing that the walk meets, perhaps repeatedly."""
    yield from map(ids.entry_of, refs)
    starts = [_Needed(ref, is_followed=True) for ref in refs]
    for needed, _ in walk(starts, lambda node: _needed_in_turn(record, node)):
        yield ids.entry_of(needed.ref)


def _needed_in_turn(record: Snapshot, needed: _Needed) -> Iterator[_Needed]:
    """This is wider than the dependency graph, since a page also names what is merely linked."""
    if not needed.is_followed:
        return
    entry = ids.entry_of(needed.ref)
    followed = _linked_in_the_past(record, entry) + contents(record, needed.ref)
    only_named = []

    for refs, is_challenging in _links_shown(record, needed.ref):
        if is_challenging:
            only_named += refs
        else:
            followed += refs
    work = record.work_of(entry)
    if work:
        followed.append(work)
    if ROW.names(entry):
        followed.append(entry)
        followed += [bearing.id for bearing in bearings_on(record, entry)]
    if WORK.names(entry):
        only_named += [note.id for note in readings_of(record, entry)]
        only_named += [other.id for other in record.naming(contested_works, entry)]

    for ref in record.resolve_all(followed):
        yield _Needed(ref, is_followed=True)
    for ref in record.resolve_all(only_named):
        yield _Needed(ref, is_followed=False)


def _links_shown(record: Snapshot, ref: str) -> Iterator[tuple[list[str], bool]]:
    """What each link names, and whether it challenges that.

    Every link of an item or a row counts. Of another entry's own links, only dependencies do.
    """
    entry, _, name = ref.partition(".")
    is_a_section = name and not record.item(ref)
    if is_a_section:
        return
    links = record.registry.links_of(entry, name)
    for field, refs in record.holder(ref).references.items():
        link = links[field]
        if name or ROW.names(entry) or link.depends:
            yield list(refs), link.challenge is not None and not link.depends


def _linked_in_the_past(record: Snapshot, entry: str) -> list[str]:
    """The entries that a link once joined to this one, in either direction.

    The link may have ended by a correction, or because its entry became a draft again.
    """
    entries = formerly_linked_entries(record.outlines[entry])
    entries += [other.id for other in record.naming(formerly_linked_entries, entry)]
    for other in record.naming(linked_entries, entry):
        if other.draft and other.has_been_ready:
            entries.append(other.id)
    return entries


def _deciding_its_standing(record: Snapshot, entry: str) -> list[str]:
    """The entries that challenge this one by a link or prompted its corrections, and its work."""
    entries = [other.id for other in record.naming(challenged_entries, entry)]
    sources = [correction.source for _, correction in record.outlines[entry].corrections()]
    entries += map(ids.entry_of, record.resolve_all(sources))
    work = record.work_of(entry)
    if work:
        entries.append(work)
    return entries
