"""Enough of the record to show a row on its past days."""

import functools
from collections.abc import Callable, Iterable
from typing import NamedTuple

from record.analysis.evidence import bearings_on, works_named_by
from record.analysis.rowcontext import is_deep, row_context
from record.analysis.rowhistory import row_changes
from record.engine.snapshot import Snapshot
from record.history.past import as_of
from record.model import ids
from record.model.kinds import ROW
from record.model.terms import answered_entries

# How many past days of the shared part are held in memory.
_MOST_SHARED_DAYS = 64


class RowPast(NamedTuple):
    # The days on which the row's page may have changed.
    days: set[str]
    # Gives a snapshot of one day.
    on: Callable[[str], Snapshot]


class Pasts:
    """Most rows get a small part of the record to themselves.

    Rows that rest on a long chain share one part, or the chain would take quadratic time.
    """

    def __init__(self, record: Snapshot) -> None:
        self._record = record
        self._shared_on = functools.lru_cache(_MOST_SHARED_DAYS)(self._rewind_shared_part)

    def of(self, row: str) -> RowPast:
        if not is_deep(self._record, row):
            own_part = self._part_around([row])
            days = _days_in(own_part, own_part.outlines)
            return RowPast(days, functools.partial(as_of, own_part))
        # What an earlier row read of the shared part is not read again for this one, so it cannot
        # be told which files matter.
        self._record.depend_on_everything()
        # To try each day of a long chain for each of its rows would take quadratic time too.
        return RowPast(_days_in(self._record, self._nearest_entries(row)), self._shared_on)

    def _nearest_entries(self, row: str) -> set[str]:
        """The row, its evidence and works, and whatever holds or answers a line of its history."""
        record = self._record
        entries = {row, *works_named_by(record, row)}
        entries.update(ids.entry_of(bearing.id) for bearing in bearings_on(record, row))
        for changed in {ids.entry_of(change) for change in row_changes(record, row)}:
            entries.add(changed)
            entries.update(outline.id for outline in record.naming(answered_entries, changed))
        return entries

    def _rewind_shared_part(self, day: str) -> Snapshot:
        return as_of(self._shared_part, day)

    @functools.cached_property
    def _shared_part(self) -> Snapshot:
        deep_rows = [row for row in self._record.ids_of(ROW) if is_deep(self._record, row)]
        return self._part_around(deep_rows)

    def _part_around(self, rows: list[str]) -> Snapshot:
        return self._record.only(sorted(row_context(self._record, rows)))


def _days_in(record: Snapshot, entries: Iterable[str]) -> set[str]:
    days = set()
    for name in entries:
        outline = record.outlines[name]
        days.add(outline.date)
        # Most entries were written in a day, and need not be read in full.
        if outline.latest != outline.date:
            days.update(record.entry(name).dates())
    return days
