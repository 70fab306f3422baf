"""Enough of the record to show a row on its past days."""

import functools
from collections.abc import Iterator

from record.analysis.rowcontext import is_deep, row_context
from record.engine.reads import EVERYTHING
from record.engine.snapshot import Snapshot
from record.history.past import as_of
from record.model.kinds import ROW

_DAYS_AT_HAND = 64


class Pasts:
    """Most rows have a small part of the record to themselves. Deep rows share one, or a chain of them is quadratic."""

    def __init__(self, record: Snapshot) -> None:
        self._record = record
        self._shared_on = functools.lru_cache(_DAYS_AT_HAND)(lambda day: as_of(self._shared, day))

    def of(self, row: str, days: list[str]) -> Iterator[Snapshot]:
        record = self._record
        if days and is_deep(record, row):
            # What an earlier row read of the shared part is not read again, so it cannot be told which files matter.
            record.memo.read(EVERYTHING)
            yield from map(self._shared_on, days)
        elif days:
            around = record.only(sorted(row_context(record, [row])))
            yield from (as_of(around, day) for day in days)

    @functools.cached_property
    def _shared(self) -> Snapshot:
        deep = [row for row in self._record.ids_of(ROW) if is_deep(self._record, row)]
        return self._record.only(sorted(row_context(self._record, deep)))
