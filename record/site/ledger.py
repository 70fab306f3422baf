"""What each unit of the site last made. It lives in the snapshot's memo, which knows when a unit's reads change."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import msgspec

from record.engine.memo import CELL, Cells
from record.engine.sets import Pile
from record.engine.snapshot import Snapshot

T = TypeVar("T")
_NAME = "pages"


class Made(msgspec.Struct, array_like=True, gc=False):
    # A digest of what the unit was given, and of the code.
    given: str
    # Its files, each with what shows that it has not been touched since.
    marks: dict[str, str]
    remarks: list[str]
    # A digest of what other units take from its files.
    seal: str


class Ledger:
    def __init__(self, record: Snapshot) -> None:
        self._memo = record.memo
        self._cells = cells = record.memo.tables.setdefault(_NAME, Cells(set()))
        if cells.by_subject is None:
            cells.by_subject = (
                msgspec.msgpack.decode(cells.packed, type=dict[str, Made]) if cells.packed else {}
            )
        cells.packed = b""
        self.made: dict[str, Made] = cells.by_subject
        self._unmarked: list[Made] = []

    def still_true(self, unit: str) -> Made | None:
        return None if unit in self._cells.due else self.made.get(unit)

    def seal_of(self, unit: str) -> str:
        return self.made[unit].seal

    def watch(self, unit: str, make: Callable[[], T]) -> T:
        return self._memo.watch(f"{CELL}{_NAME} {unit}", make)

    def enter(self, made: dict[str, Made], reads: list[Pile]) -> None:
        self.made.update(made)
        self._unmarked += made.values()
        self._cells.due.difference_update(made)
        self._memo.take_over(reads)
        # A page counts as this many values.
        self._memo.effort += 100 * len(made)

    def note_marks(self, marks: Mapping[str, str]) -> None:
        """Once the files are in place."""
        for made in self._unmarked:
            made.marks = {name: marks[name] for name in made.marks}
        self._unmarked = []

    def keep_only(self, units: set[str]) -> list[Made]:
        for name in self.made.keys() - units:
            del self.made[name]
        self._cells.due &= units
        return list(self.made.values())
