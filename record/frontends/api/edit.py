"""Changing a record from a program."""

import contextlib
import datetime
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from record.service import editing
from record.service.arguments import read_day
from record.service.core import Service
from record.service.live import LiveRecord
from record.service.transactions import Batch, WriteOptions, open_batch

Day = datetime.date | str | None


class Edit:
    """Each method is a command, and takes its flags as keywords.

    A call that fails leaves the others standing.
    """

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def new(
        self,
        kind: str | None = None,
        target: str | int | None = None,
        /,
        *,
        id: str | int = "",
        ready: bool = False,
        cite: bool = False,
        date: Day = None,
        by: str | None = None,
        **fields: Any,
    ) -> str:
        """Returns the whole id of the new entry or item.

        `kind` and `target` may be given as keywords too. After one that is given by position, a
        keyword of its name is a field, as in `new("notice", "LIT-7", kind="retraction")`.
        """
        if kind is None:
            kind = str(fields.pop("kind", ""))
        if target is None:
            target = fields.pop("target", "")
        request = editing.New(kind, str(target), fields, id=str(id), ready=ready, cite=cite)
        return self._batch.run(request, date=_day_given(date), by=by).id

    def set(
        self,
        target: str,
        value: Any = None,
        *,
        add: Any = (),
        remove: Any = (),
        date: Day = None,
        by: str | None = None,
    ) -> str:
        """Returns the id of the entry or item.

        `add` and `remove` take values, or True to take `value`.
        """
        request = editing.set_request(target, value, add=add, remove=remove)
        return self._batch.run(request, date=_day_given(date), by=by).id

    def correct(
        self,
        target: str,
        *,
        kind: str = "",
        why: str = "",
        was: Any = None,
        now: Any = None,
        add: Any = (),
        remove: Any = (),
        source: str = "",
        date: Day = None,
        by: str | None = None,
    ) -> str:
        """Returns the correction's id."""
        request = editing.correct_request(
            target, kind=kind, why=why, was=was, now=now, add=add, remove=remove, source=source
        )
        return self._batch.run(request, date=_day_given(date), by=by).corrections[0]

    def review(
        self, target: str, *, of: str, why: str, date: Day = None, by: str | None = None
    ) -> str:
        """A review has no id, so this returns that of what was reviewed."""
        request = editing.AddReview(target, of, why)
        return self._batch.run(request, date=_day_given(date), by=by).id

    def remove(self, id: str, *, by: str | None = None) -> str:
        """Returns the whole id of the entry or item that is gone."""
        return self._batch.run(editing.Remove(id), by=by).id


@contextlib.contextmanager
def transaction(
    path: str | os.PathLike[str] = ".", by: str | None = None, date: Day = None
) -> Iterator[Edit]:
    """All is written when the block ends, or nothing. Other writers wait until then."""
    service = Service(LiveRecord.open(Path(path)))
    with open_batch(service, WriteOptions(date=_day_given(date), by=by or "")) as batch:
        yield Edit(batch)


def _day_given(date: Day) -> str | None:
    return read_day(date, "date") if date else None
