"""One run of the desk: the live record, the person who writes, and the acts so far."""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from record.engine.snapshot import Snapshot
from record.operations.takeback import Act, TakeBack
from record.operations.transaction import Operation, Transaction
from record.service.core import Service
from record.service.desk.folders import AllowedFolders
from record.service.desk.keeping import Keeping
from record.service.desk.watched import WatchedRecord
from record.service.transactions import WriteOptions, write

T = TypeVar("T")
# By id, the version of each thing that the person saw. `changing.versions` gives them.
Versions = Mapping[str, str]


class Desk:
    def __init__(self, root: Path, by: str = "") -> None:
        self.root = root
        self.record = WatchedRecord(root)
        self.service = Service(self.record)
        # The person who writes. If it is empty, the environment or git may still know.
        self.by = by
        # What can be taken back, oldest first.
        self.acts: list[Act] = []
        self.keeping = Keeping(root)
        self.folders = AllowedFolders(root, self.keeping)
        # It grows whenever the record may look different, so that each open page can follow.
        self.changes = 0

    def current(self) -> Snapshot:
        """The record as it stands. The caller holds `service.lock`, as every call does."""
        return self.service.current()

    @contextlib.contextmanager
    def act(self, label: str, based_on: Versions | None = None) -> Iterator[WriteOptions]:
        """Gives the options for the service's writes. All that they write is undone as one.

        The label says what the person did, as in "Add the idea “Moss as a roof sponge”".
        """
        act = Act(label)

        def remember(finished: Transaction) -> None:
            act.include(finished)
            self.record.note_saved(list(act.before))

        try:
            yield WriteOptions(by=self.by, based_on=based_on or {}, after_writing=remember)
        finally:
            if act.before:
                self.acts.append(act)
                self.changes += 1

    def run(self, label: str, operation: Operation[T], based_on: Versions | None = None) -> T:
        """An act that is one operation."""
        with self.act(label, based_on) as options:
            written, _ = write(self.service, operation, options)
        return written.outcome

    def undo(self) -> str:
        """Takes back the last act, and gives its label."""
        act = self.acts[-1]
        write(self.service, TakeBack(act), WriteOptions(by=self.by))
        self.record.note_saved(list(act.before))
        self.acts.pop()
        self.changes += 1
        return act.label

    def follow_edits_made_elsewhere(self) -> None:
        """Starts to watch the files, for as long as the program runs."""

        def follow() -> None:
            for _ in self.record.changes_on_disk():
                self.changes += 1

        threading.Thread(target=follow, daemon=True).start()
