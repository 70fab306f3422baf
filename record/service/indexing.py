"""Bringing the index of papers in step: at once for a command, in the background for a server."""

import sqlite3
import threading
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from record.engine.snapshot import Snapshot
from record.model.progress import Progress
from record.search.library import Library
from record.search.paper_index import (
    Wanted,
    due_files,
    indexed_papers,
    update,
    wanted_papers,
    with_paper_index,
)
from record.service.core import Service

T = TypeVar("T")

# The seconds for which a server's query waits, before it is answered from what is indexed so far.
_PATIENCE = 2.0
# The same, for a query that can wait before it takes the record's lock.
_PATIENCE_WITHOUT_THE_LOCK = 15.0
# The seconds between two reports to a caller who waits.
_REPORT_EVERY = 0.2


class IndexingState(NamedTuple):
    is_running: bool
    # How many papers the last run has indexed, and how many it has to.
    done: int
    total: int
    # Why the last run stopped short, if it did.
    failure: str = ""


class BackgroundIndexer:
    """Indexes papers in a thread that holds no lock of the record's, so it holds up no request."""

    def __init__(self) -> None:
        self.state = IndexingState(is_running=False, done=0, total=0)
        self._changing = threading.Condition()
        # What is to be indexed once the run that is under way has ended.
        self._next: Wanted | None = None

    def start(self, service: Service) -> None:
        """Returns at once. It may be called at any time, and redoes only what has changed."""
        with service.lock:
            self.ask_for(wanted_papers(service.current()))

    def ask_for(self, wanted: Wanted) -> None:
        with self._changing:
            self._next = wanted
            if not self.state.is_running:
                self.state = IndexingState(is_running=True, done=0, total=0)
                threading.Thread(target=self._run, daemon=True).start()

    def wait(self, seconds: float) -> None:
        """Returns when all is indexed, or after so long."""
        with self._changing:
            self._changing.wait_for(lambda: not self.state.is_running, seconds)

    def catch_up(self, service: Service, report: Progress) -> None:
        """Starts, and waits a good while for the end. Call it without the record's lock."""
        self.start(service)
        deadline = time.monotonic() + _PATIENCE_WITHOUT_THE_LOCK
        while self.state.is_running and time.monotonic() < deadline:
            report(self.state.done, self.state.total)
            self.wait(_REPORT_EVERY)

    def _run(self) -> None:
        while wanted := self._take_next():
            try:
                self._index(wanted)
            # No caller could catch it, and the indexer must not be left looking busy.
            except Exception as error:
                self.state = self.state._replace(failure=str(error) or type(error).__name__)

    def _take_next(self) -> Wanted | None:
        with self._changing:
            wanted = self._next
            self._next = None
            if not wanted:
                self.state = self.state._replace(is_running=False)
                self._changing.notify_all()
            return wanted

    def _index(self, wanted: Wanted) -> None:
        # Without a cache, whatever was indexed here would be lost.
        if wanted.cache.prepare():
            with_paper_index(wanted.cache, lambda database: update(database, wanted, self._count))

    def _count(self, done: int, total: int) -> None:
        self.state = IndexingState(is_running=True, done=done, total=total)


def with_library(
    service: Service,
    record: Snapshot,
    use: Callable[[Library], T],
    *,
    work: str | None = None,
    waits: bool = True,
) -> T:
    """What `use` makes of the papers of all the works. With `work`, no other paper is read."""
    wanted = wanted_papers(record, work)
    indexer = service.paper_indexer

    def update_and_use(database: sqlite3.Connection) -> T:
        if not indexer or work or _is_in_memory(database):
            update(database, wanted, service.listener.progress("index papers"))
        elif due_files(indexed_papers(database), wanted):
            indexer.ask_for(wanted)
            if waits:
                indexer.wait(_PATIENCE)
            if indexer.state.failure:
                service.listener.notice(f"Indexing the papers stopped: {indexer.state.failure}")
        return use(Library(database, record, wanted, work))

    return with_paper_index(record.cache, update_and_use)


def _is_in_memory(database: sqlite3.Connection) -> bool:
    """Such a one stands in where there is no cache, and no other thread can fill it."""
    _, _, file = database.execute("pragma database_list").fetchone()
    return not file
