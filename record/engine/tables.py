"""Answers that are gathered from the whole record, and brought up to date one entry at a time.

Each subject of a table, usually an entry, has a cell, in which it files values under keys. After a
change, only the cells that read something different are worked out again, and only what read a key
whose values differ is forgotten.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from record.engine import reads
from record.engine.memo import Cells
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.terms import Terms

T = TypeVar("T")
Cell = Callable[[Snapshot, str], dict[str, T]]
# The entries that are listed under a term, or one of the two constants below.
Subjects = tuple[Terms, str] | str

EACH_ENTRY = "each entry"
# The record as a single subject, whose name is empty.
THE_RECORD = "the record"
_NOTHING: Mapping[str, Any] = {}


class Table(Generic[T]):
    def __init__(
        self,
        cell: Cell[T],
        shape: type[T],
        among: Subjects,
        after: Sequence["Table[Any]"] = (),
        *,
        name: str = "",
    ) -> None:
        """`after` names the tables that a cell reads. No `derived` value may read a table.

        A table is known by its function, unless that serves several. Each then has a `name`.
        """
        module = cell.__module__.removeprefix("record.")
        self.name = name or f"{module}.{cell.__name__}"
        self._cell = cell
        self._shape = shape
        self._among = among
        self._after = after

    def at(self, record: Snapshot, key: str = "") -> Mapping[str, T]:
        """What is filed under a key, by subject and in order of id."""
        record._memo.read(reads.filed_under(self.name, key))
        return self._current_cells(record).by_key.get(key, _NOTHING)

    def whole(self, record: Snapshot) -> Mapping[str, Mapping[str, T]]:
        """All that is filed, by key and then by subject. The keys are in no order."""
        record._memo.read(reads.whole_table(self.name))
        return self._current_cells(record).by_key

    def up_to_date(self, record: Snapshot) -> None:
        """Works out the cells that are due, without reading any."""
        self._current_cells(record)

    def make_due(self, record: Snapshot, subjects: Iterable[str]) -> None:
        """Has these cells worked out again, though nothing that they read has changed."""
        cells = self._current_cells(record)
        cells.due.update(subjects)
        cells.is_current = False

    def _current_cells(self, record: Snapshot) -> Cells:
        memo = record._memo
        reader = memo.working_on
        assert not reader or reader.startswith(reads.CELL), f"{reader} may not read a table"
        cells = memo.tables.get(self.name)
        if cells and cells.is_current:
            return cells
        assert not reader, f"{reader} must name {self.name} in `after`"
        for earlier in self._after:
            earlier.up_to_date(record)
        if self.name not in memo.tables:
            memo.tables[self.name] = Cells(due=self._all_subjects(record))
        cells = memo.tables[self.name]
        changed_keys = self._work_out_due_cells(record, cells)
        cells.is_current = True
        if changed_keys and cells.has_readers:
            filed = [reads.filed_under(self.name, key) for key in changed_keys]
            memo.forget([reads.whole_table(self.name), *filed])
        cells.has_readers = True
        return cells

    def _work_out_due_cells(self, record: Snapshot, cells: Cells) -> set[str]:
        """Returns the keys under which something is different."""
        memo = record._memo
        by_subject = self._decoded(cells)
        # All are worked out before any is filed, so that a failure leaves the table as it was.
        new_cells: dict[str, dict[str, T]] = {}
        for subject in cells.due:
            new_cells[subject] = {}
            if self._is_a_subject(record, subject):
                cell_key = reads.cell(self.name, subject)
                new_cells[subject] = memo.run_recording_reads(cell_key, self._cell, record, subject)
                memo.unsaved += 1
        changed_keys = set()
        for subject, cell in new_cells.items():
            old_cell = by_subject.pop(subject, _NOTHING)
            if cell:
                by_subject[subject] = cell
            changed_keys.update(_refile(cells.by_key, subject, old_cell, cell))
        for key in changed_keys:
            filed = cells.by_key.pop(key)
            if filed:
                cells.by_key[key] = _in_id_order(filed)
        cells.due = set()
        if changed_keys:
            cells.encoded = b""
        return changed_keys

    def _decoded(self, cells: Cells) -> dict[str, Any]:
        """The cells by subject."""
        if cells.by_subject is not None:
            return cells.by_subject
        cells.by_subject = {}
        if cells.encoded:
            shape = dict[str, dict[str, self._shape]]  # type: ignore[name-defined]
            cells.by_subject = _in_id_order(msgspec.msgpack.decode(cells.encoded, type=shape))
        for subject, cell in cells.by_subject.items():
            for key, value in cell.items():
                cells.by_key.setdefault(key, {})[subject] = value
        return cells.by_subject

    def _all_subjects(self, record: Snapshot) -> set[str]:
        if isinstance(self._among, tuple):
            return set(record.ids_having(*self._among))
        if self._among == EACH_ENTRY:
            return set(record._index.by_id)
        return {""}

    def _is_a_subject(self, record: Snapshot, subject: str) -> bool:
        if self._among == THE_RECORD:
            return subject == ""
        source = record._index.by_id.get(subject)
        if source is None:
            return False
        if isinstance(self._among, tuple):
            terms, term = self._among
            return term in terms(source.outline)
        return True


def table(
    shape: type[T], among: Subjects, after: Sequence[Table[Any]] = ()
) -> Callable[[Cell[T]], Table[T]]:
    """Makes a table of the function that gives one subject's cell. `shape` is its values' type."""
    return lambda cell: Table(cell, shape, among, after)


def _refile(
    by_key: dict[str, dict[str, T]], subject: str, old: Mapping[str, T], new: Mapping[str, T]
) -> list[str]:
    """Replaces what a subject has filed, and returns the keys under which that differs."""
    changed_keys = []
    for key in old.keys() - new.keys():
        del by_key[key][subject]
        changed_keys.append(key)
    for key, value in new.items():
        if key not in old or old[key] != value:
            by_key.setdefault(key, {})[subject] = value
            changed_keys.append(key)
    return changed_keys


def _in_id_order(by_subject: dict[str, T]) -> dict[str, T]:
    return {subject: by_subject[subject] for subject in sorted(by_subject, key=ids.sort_key)}
