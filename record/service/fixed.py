"""A record that stays as it was when it was loaded, whatever happens on disk."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Self

from record.analysis.citation_graph import citation_graph
from record.engine import loader
from record.engine.snapshot import Snapshot
from record.model import dates
from record.service.core import on_day
from record.service.live import Clock
from record.store.files import find_root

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

    def for_writing(self) -> Snapshot:
        """A write starts from the files as they are now, which this record does not follow."""
        return loader.load(self.root)

    def note_write(self, changed: Snapshot) -> None:
        """No write changes this record."""

    def as_of(self, day: str) -> "FixedRecord":
        with self.lock:
            return FixedRecord(on_day(self._snapshot, day), self.today, self.lock)

    def graph(self) -> "networkx.MultiDiGraph[str]":
        with self.lock:
            return citation_graph(self._snapshot)
