"""A record that stays as it was when it was loaded, whatever happens on disk."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Self

from record.analysis.citation_graph import citation_graph
from record.engine import loader
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import dates
from record.model.findings import Finding
from record.model.kinds import ROW
from record.rules.run import findings
from record.service.core import on_day
from record.service.live import Clock
from record.store.files import find_root
from record.views.contract import RowView
from record.views.row import row_view

if TYPE_CHECKING:
    import networkx


class FixedRecord:
    """It holds every file's bytes, and can stand in for a `LiveRecord` in any query."""

    def __init__(self, snapshot: Snapshot, clock: Clock, lock: "threading.RLock") -> None:
        self._snapshot = snapshot
        self.root = snapshot.root
        self.today = clock
        # A past day reads through the record that it came from, so the two share one lock.
        self.lock = lock

    @classmethod
    def open(cls, folder: Path, *, clock: Clock = dates.today) -> Self:
        """The record in this folder, or in one above it."""
        snapshot = loader.load(find_root(folder), in_memory=True)
        return cls(snapshot, clock, threading.RLock())

    def follow_disk(self, *, for_a_check: bool = False) -> Snapshot:
        """There is nothing to follow, so this is always the same snapshot."""
        return self._snapshot

    def as_of(self, day: str) -> "FixedRecord":
        with self.lock:
            return FixedRecord(on_day(self._snapshot, day), self.today, self.lock)

    def findings(self) -> list[Finding]:
        with self.lock:
            return list(findings(self._snapshot))

    def graph(self) -> "networkx.MultiDiGraph[str]":
        with self.lock:
            return citation_graph(self._snapshot)

    def row(self, row: str) -> RowView:
        with self.lock:
            return row_view(self._snapshot, find(self._snapshot, row, ROW, field="row"))
