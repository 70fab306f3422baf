"""Answers that are gathered from the whole record, and brought up to date one entry at a time.

Each subject, an entry, has a cell, in which it files values under keys. After a change only the cells that read
something different are worked out again, and only what read a key whose values differ is forgotten.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from record.engine.memo import CELL, Cells
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.terms import Terms

T = TypeVar("T")
Cell = Callable[[Snapshot, str], dict[str, T]]
# The entries that are listed under a term; or each entry; or the record as one subject, whose name is empty.
Subjects = tuple[Terms, str] | str
EACH_ENTRY, THE_RECORD = "each entry", "the record"
_NOTHING: Mapping[str, Any] = {}


class Table(Generic[T]):
    def __init__(
        self, cell: Cell[T], shape: type[T], among: Subjects, after: Sequence["Table[Any]"] = ()
    ) -> None:
        """`after` names the tables that a cell reads. No `derived` value may read one."""
        self.name = f"{cell.__module__.rpartition('.')[2]}.{cell.__name__}"
        self._cell, self._shape, self._among, self._after = cell, shape, among, after

    def at(self, record: Snapshot, key: str = "") -> Mapping[str, T]:
        """What is filed under a key, by subject and in order of id."""
        record.memo.read(f"#{self.name} {key}")
        return self.up_to_date(record).by_key.get(key, _NOTHING)

    def whole(self, record: Snapshot) -> Mapping[str, Mapping[str, T]]:
        """By key, in no order."""
        record.memo.read(f"#{self.name}")
        return self.up_to_date(record).by_key

    def up_to_date(self, record: Snapshot) -> Cells:
        memo = record.memo
        cells = memo.tables.get(self.name)
        assert memo.working_on[:1] in ("", CELL), f"{memo.working_on} may not read a table"
        if cells and cells.is_current:
            return cells
        assert not memo.working_on, f"{memo.working_on} must name {self.name} in `after`"
        for table in self._after:
            table.up_to_date(record)
        cells = cells or memo.tables.setdefault(self.name, Cells(self._all_subjects(record)))
        self._work_out_what_is_due(record, cells)
        cells.is_current = True
        return cells

    def _work_out_what_is_due(self, record: Snapshot, cells: Cells) -> None:
        memo, by_subject = record.memo, self._unpacked(cells)
        fresh = {
            subject: memo.watch(f"{CELL}{self.name} {subject}", self._cell, record, subject)
            if self._is_a_subject(record, subject)
            else {}
            for subject in cells.due
        }
        changed = {
            key
            for subject, cell in fresh.items()
            for key in _refile(cells, by_subject, subject, cell)
        }
        for key in changed:
            if filed := cells.by_key.pop(key):
                cells.by_key[key] = _in_order(filed)
        cells.due = set()
        if changed:
            cells.packed = b""
        if changed and cells.may_have_been_read:
            memo.forget([f"#{self.name}", *(f"#{self.name} {key}" for key in changed)])
        cells.may_have_been_read = True

    def _unpacked(self, cells: Cells) -> dict[str, Any]:
        if cells.by_subject is None:
            shape = dict[str, dict[str, self._shape]]  # type: ignore[name-defined]
            cells.by_subject = (
                _in_order(msgspec.msgpack.decode(cells.packed, type=shape)) if cells.packed else {}
            )
            for subject, cell in cells.by_subject.items():
                for key, value in cell.items():
                    cells.by_key.setdefault(key, {})[subject] = value
        return cells.by_subject

    def _all_subjects(self, record: Snapshot) -> set[str]:
        if isinstance(self._among, tuple):
            return set(record.ids_having(*self._among))
        return set(record.index.by_id) if self._among == EACH_ENTRY else {""}

    def _is_a_subject(self, record: Snapshot, subject: str) -> bool:
        source = record.index.by_id.get(subject)
        if isinstance(self._among, tuple):
            terms, term = self._among
            return source is not None and term in terms(source.outline)
        return source is not None if self._among == EACH_ENTRY else not subject


def table(
    shape: type[T], among: Subjects, after: Sequence[Table[Any]] = ()
) -> Callable[[Cell[T]], Table[T]]:
    return lambda cell: Table(cell, shape, among, after)


def _refile(
    cells: Cells, by_subject: dict[str, Any], subject: str, cell: dict[str, Any]
) -> Iterator[str]:
    """Gives the keys under which something is now different."""
    before = by_subject.pop(subject, _NOTHING)
    if cell:
        by_subject[subject] = cell
    for key in before.keys() - cell.keys():
        del cells.by_key[key][subject]
        yield key
    for key in (one for one in cell if one not in before or before[one] != cell[one]):
        cells.by_key.setdefault(key, {})[subject] = cell[key]
        yield key


def _in_order(by_subject: dict[str, T]) -> dict[str, T]:
    return {subject: by_subject[subject] for subject in sorted(by_subject, key=ids.sort_key)}
