"""What every request is served from: an open record, a clock, and a way to report to the caller."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from record.engine.snapshot import Snapshot
from record.model.findings import Finding
from record.model.progress import Progress, ignore_progress
from record.rules.soundness import errors_and_save
from record.service.live import Clock

if TYPE_CHECKING:
    from record.search.vectors import Vectors
    from record.service.indexing import BackgroundIndexer

# The jobs that can take long enough to report their progress.
Job = Literal[
    "embed", "index papers", "neighbours", "build", "import", "export", "look up", "refresh"
]
# Gives a snapshot's vectors. If there are none, it may say why, through its second argument.
VectorSource = Callable[[Snapshot, Callable[[str], None]], "Vectors | None"]


class OpenRecord(Protocol):
    """A `LiveRecord` or a `FixedRecord`."""

    root: Path
    today: Clock
    lock: "threading.RLock"

    def follow_disk(self, *, for_a_check: bool = False) -> Snapshot: ...

    def for_writing(self) -> Snapshot: ...

    def note_write(self, changed: Snapshot) -> None: ...


class Listener(Protocol):
    """Hears what happens while a request is served."""

    def notice(self, text: str) -> None:
        """Something that the user should know at once, such as that a download has begun."""

    def progress(self, job: Job) -> Progress: ...


class _NoListener:
    def notice(self, text: str) -> None:
        pass

    def progress(self, job: Job) -> Progress:
        return ignore_progress


class Service:
    """The first argument of every function that serves a request.

    A front end with several threads holds `lock` from each request until it has presented the
    result, since presenting may read the record too.
    """

    def __init__(
        self,
        record: OpenRecord,
        listener: Listener | None = None,
        *,
        vector_source: VectorSource | None = None,
        paper_indexer: "BackgroundIndexer | None" = None,
    ) -> None:
        self.record = record
        self.root = record.root
        self.today = record.today
        self.lock = record.lock
        self.listener = listener or _NoListener()
        # Without one, a search by meaning embeds the record itself, however long that takes.
        self.vector_source = vector_source
        # Without one, a search of papers indexes them itself, however long that takes.
        self.paper_indexer = paper_indexer

    def current(self, *, for_a_check: bool = False) -> Snapshot:
        """The record as it stands. See `LiveRecord.follow_disk`."""
        return self.record.follow_disk(for_a_check=for_a_check)


def on_day(record: Snapshot, day: str | None) -> Snapshot:
    """The record at the end of that day, if one is given. A past record never moves forward."""
    if not day:
        return record
    # The hook has no use for this module, and loading modules is most of its time.
    from record.history.past import as_of

    return as_of(record, min(day, record.as_of or day))


def unsound_because(record: Snapshot) -> list[Finding]:
    """The record's errors.

    A result from a record with errors may be missing something, so it must not pass for a whole
    one: every front end tells its user when this list is not empty.
    """
    return errors_and_save(record)
