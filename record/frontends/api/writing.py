"""Changing a record from a program."""

import contextlib
import datetime
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from record.model.dates import full_date, today
from record.model.errors import RecordError, UsageError
from record.operations import transaction as transactions
from record.operations.correct import Correct
from record.operations.new import New
from record.operations.review import AddReview
from record.operations.set import Set
from record.store.files import find_root
from record.syntax.emit import flow
from record.text.plain import as_list, as_text

T = TypeVar("T")
Day = datetime.date | str | None


class Edit:
    """Each method is a command, and takes its flags as keywords. A call that fails leaves the others standing."""

    def __init__(self, work: transactions.Transaction) -> None:
        self._work: transactions.Transaction | None = work

    def new(
        self,
        kind: str,
        target: str | int = "",
        *,
        id: str | int = "",
        ready: bool = False,
        cite: bool = False,
        date: Day = None,
        by: str | None = None,
        **fields: Any,
    ) -> str:
        """Returns the whole id of the new entry or item."""
        return self._run(New(kind, str(target), fields, str(id), ready, cite), date, by).id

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
        """Returns the id of the entry or item. `add` and `remove` take values, or True to take `value`."""
        if add is True or remove is True:
            value, add, remove = (
                None,
                value if add is True else add,
                value if remove is True else remove,
            )
        return self._run(Set(target, value, as_list(add or ()), as_list(remove or ())), date, by).id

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
        was, now = (None if one is None else _as_typed(one) for one in (was, now))
        operation = Correct(
            target,
            kind.lower(),
            why,
            was,
            now,
            source or "",
            as_list(add or ()),
            as_list(remove or ()),
        )
        return self._run(operation, date, by).corrections[0]

    def review(
        self, target: str, *, of: str, why: str, date: Day = None, by: str | None = None
    ) -> str:
        """A review has no id, so this returns that of what was reviewed."""
        return self._run(AddReview(target, of, why), date, by).id

    def _run(self, operation: transactions.Operation[T], date: Day, by: str | None) -> T:
        work = self._work
        if not work:
            raise RecordError("this transaction has ended; make the change inside its `with` block")
        usual = work.date, work.given_by
        work.date, work.given_by = _day(date) if date else work.date, by or work.given_by
        try:
            return work.run(operation)
        finally:
            work.date, work.given_by = usual


@contextlib.contextmanager
def transaction(
    path: str | os.PathLike[str] = ".", by: str | None = None, date: Day = None
) -> Iterator[Edit]:
    """All is written when the block ends, or nothing. Other writers wait until then."""
    with transactions.transaction(
        find_root(Path(path)), _day(date) if date else today(), by or ""
    ) as work:
        edit = Edit(work)
        try:
            yield edit
        finally:
            edit._work = None


def _day(date: Day) -> str:
    try:
        return full_date(str(date))
    except ValueError as error:
        raise UsageError(str(error)) from None


def _as_typed(value: Any) -> str:
    return flow(value) if isinstance(value, list | tuple | dict) else as_text(value)
