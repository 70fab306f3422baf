"""Enough of the record to show a row on its past days."""

import functools
from collections.abc import Iterator

from record.analysis.rowcontext import is_deep, row_context
from record.engine.snapshot import Snapshot
from record.history.past import as_of
from record.model.kinds import ROW

# How many past days of the shared part are held in memory.
_MOST_SHARED_DAYS = 64


class Pasts:
    """Most rows get a small part of the record to themselves.

    Rows that rest on a long chain share one part, or the chain would take quadratic time.
    """

    def __init__(self, record: Snapshot) -> None:
        self._record = record
        self._shared_on = functools.lru_cache(_MOST_SHARED_DAYS)(self._rewind_shared_part)

    def of(self, row: str, days: list[str]) -> Iterator[Snapshot]:
        """A snapshot for each of the days."""
        if not days:
            return
        if is_deep(self._record, row):
            # What an earlier row read of the shared part is not read again for this one, so it
            # cannot be told which files matter.
            self._record.depend_on_everything()
            for day in days:
                yield self._shared_on(day)
        else:
            own_part = self._part_around([row])
            for day in days:
                yield as_of(own_part, day)

    def _rewind_shared_part(self, day: str) -> Snapshot:
        return as_of(self._shared_part, day)

    @functools.cached_property
    def _shared_part(self) -> Snapshot:
        deep_rows = [row for row in self._record.ids_of(ROW) if is_deep(self._record, row)]
        return self._part_around(deep_rows)

    def _part_around(self, rows: list[str]) -> Snapshot:
        return self._record.only(sorted(row_context(self._record, rows)))
