"""Reading a record from a program."""

import datetime
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from record.analysis.graph import citation_graph
from record.engine import loader
from record.engine.arguments import find
from record.engine.snapshot import Snapshot
from record.history.past import as_of
from record.model.dates import full_date
from record.model.errors import RecordError
from record.model.findings import Finding
from record.model.kinds import ROW
from record.rules.run import findings
from record.store.files import find_root
from record.views.row import row_view

if TYPE_CHECKING:
    import networkx


class Record:
    """A record as it was when it was loaded. Get one from `load`."""

    def __init__(self, loaded: Snapshot) -> None:
        self._loaded = loaded

    def findings(self) -> list[Finding]:
        """What `record validate` reports, in the same order."""
        with self._loaded.lock:
            return list(findings(self._loaded))

    def graph(self) -> "networkx.MultiDiGraph[str]":
        """The citation graph. Nodes are whole ids, and each edge has a `relation`."""
        with self._loaded.lock:
            return citation_graph(self._loaded)

    def row(self, row: int | str) -> dict[str, Any]:
        """One row, as in `record render --format json`."""
        with self._loaded.lock:
            return dict(row_view(self._loaded, find(self._loaded, str(row), ROW)))

    def as_of(self, date: datetime.date | str) -> "Record":
        """The record at the end of that day."""
        try:
            day = full_date(str(date))
        except ValueError as error:
            raise RecordError(str(error)) from None
        with self._loaded.lock:
            return Record(as_of(self._loaded, min(day, self._loaded.as_of or day)))


def load(path: str | os.PathLike[str] = ".") -> Record:
    """The record in this folder, or in one above it. Broken files give findings, not exceptions."""
    return Record(loader.load(find_root(Path(path)), in_memory=True))
