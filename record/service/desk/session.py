"""One run of the desk: the live record, the person who writes, and the acts so far."""

import contextlib
import sys
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.progress import Progress
from record.operations.takeback import Act, TakeBack
from record.operations.transaction import Operation, Transaction
from record.service.core import Job, Service
from record.service.desk.folders import AllowedFolders
from record.service.desk.keeping import Keeping
from record.service.desk.uploads import Uploads
from record.service.desk.watched import WatchedRecord
from record.service.indexing import BackgroundIndexer
from record.service.transactions import WriteOptions, write
from record.store.files import SETTINGS

T = TypeVar("T")
# By id, the version of each thing that the person saw. `changing.versions` gives them.
Versions = Mapping[str, str]


class ProgressKeeper:
    """Remembers how far the present job has got, for a page that asks."""

    def __init__(self) -> None:
        self.done = 0
        self.total = 0

    def notice(self, text: str) -> None:
        print(text, file=sys.stderr)

    def progress(self, job: Job) -> Progress:
        def keep(done: int, total: int) -> None:
            self.done = done
            self.total = total

        keep(0, 0)
        return keep


class Desk:
    def __init__(self, root: Path, by: str = "") -> None:
        self.root = root
        self.record = WatchedRecord(root)
        self.listener = ProgressKeeper()
        self.indexer = BackgroundIndexer()
        self.service = Service(self.record, self.listener, paper_indexer=self.indexer)
        # The person who writes. If it is empty, the environment or git may still know.
        self.by = by
        # What can be taken back, oldest first.
        self.acts: list[Act] = []
        self.undone: list[Act] = []
        self.keeping = Keeping(root)
        self.folders = AllowedFolders(root, self.keeping)
        self.uploads = Uploads()
        # Imports take turns, since each removes the copies of papers that it did not use.
        self.importing = threading.Lock()
        # It grows whenever the record may look different, so that each open page can follow.
        self.changes = 0
        # The record as it was when `changes` last grew.
        self._announced: Snapshot | None = None
        self.port = 0

    @property
    def has_record(self) -> bool:
        return holds_a_record(self.root)

    def current(self) -> Snapshot:
        """The record as it stands. The caller holds `service.lock` while reading it."""
        return self.service.current()

    @contextlib.contextmanager
    def act(
        self, label: str, based_on: Versions | None = None, *, subject: str = ""
    ) -> Iterator[WriteOptions]:
        """Gives the options for the service's writes. All that they write is undone as one.

        The label says what the person did, as in "Add the idea “Moss as a roof sponge”".
        """
        act = Act(label, subject)
        try:
            yield self._options_that_fill(act, based_on or {})
        finally:
            if act.before:
                self.acts.append(act)
                self.undone.clear()
                self.announce_change()

    def run(
        self,
        label: str,
        operation: Operation[T],
        based_on: Versions | None = None,
        *,
        subject: str = "",
    ) -> T:
        """An act that is one operation."""
        with self.act(label, based_on, subject=subject) as options:
            written, _ = write(self.service, operation, options)
        return written.outcome

    def undo(self) -> str:
        """Takes back the last act, and gives its label."""
        if not self.acts:
            raise RecordError("there is nothing to undo")
        return self._take_back(self.acts, onto=self.undone)

    def redo(self) -> str:
        """Takes back the last undoing, so that a stray key costs no words."""
        if not self.undone:
            raise RecordError("there is nothing to redo")
        return self._take_back(self.undone, onto=self.acts)

    def _take_back(self, acts: list[Act], *, onto: list[Act]) -> str:
        reversal = Act(acts[-1].label, acts[-1].subject)
        write(self.service, TakeBack(acts[-1]), self._options_that_fill(reversal, {}))
        acts.pop()
        onto.append(reversal)
        self.announce_change()
        return reversal.label

    def _options_that_fill(self, act: Act, based_on: Versions) -> WriteOptions:
        def remember(finished: Transaction) -> None:
            act.include(finished)
            self.record.note_own_write(finished.moves)

        return WriteOptions(by=self.by, based_on=based_on, after_writing=remember)

    def announce_change(self) -> None:
        self.changes += 1
        self._announced = self.current()

    def follow_edits_made_elsewhere(self) -> None:
        """Starts to watch the files, for as long as the program runs."""
        threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self) -> None:
        try:
            for _ in self.record.changes_on_disk():
                with self.service.lock:
                    self._announce_any_change()
        except OSError as error:
            self.listener.notice(
                f"The files cannot be watched ({error}), so reload to see edits made elsewhere."
            )

    def _announce_any_change(self) -> None:
        try:
            # The desk's own writes come back here too, and are no news.
            if not self.has_record or self.current() is self._announced:
                return
            if not self._announced:
                self.indexer.start(self.service)
            self.announce_change()
        except (RecordError, OSError):
            # The record can no longer be opened. Each page asks, and is told why.
            self._announced = None
            self.changes += 1


def holds_a_record(folder: Path) -> bool:
    """A folder called notes is common, and makes no record unless it holds an entry's file."""
    return (folder / SETTINGS).is_file() or any((folder / "notes").rglob("*.y*ml"))
