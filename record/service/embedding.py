"""Embedding a record in the background, for a server that must go on answering meanwhile."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from record.engine.snapshot import Snapshot
from record.model.progress import Progress
from record.search.meaning import load_vectors, model_name
from record.service.live import LiveRecord

if TYPE_CHECKING:
    from record.search.vectors import Vectors

# The seconds for which a query waits, before it is answered by words alone.
PATIENCE = 5.0
# The seconds between two reports to a caller who waits.
_REPORT_EVERY = 0.2

# All that a record's vectors depend on: its settings, and each entry's digest.
_Version = tuple[bytes, dict[str, str]]


class NotEmbeddedError(Exception):
    """The vectors are not ready. Give up the record's lock, call `wait`, and ask again."""

    def __init__(self, version: _Version) -> None:
        super().__init__()
        self.version = version


class _Embedded(NamedTuple):
    version: _Version
    # None if there is no model, for the reason that the notices give.
    vectors: "Vectors | None"
    notices: list[str]


class BackgroundEmbedder:
    """It reads a record of its own, so it holds up no other request. It downloads nothing."""

    def __init__(self, root: Path) -> None:
        self._record = LiveRecord(root)
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None
        self._last: _Embedded | None = None
        # How many entries the thread has embedded, and how many it has to.
        self._counts = (0, 0)

    def ready_vectors(self, record: Snapshot, notify: Callable[[str], None]) -> "Vectors | None":
        """Raises `NotEmbeddedError` unless they are there, or no model is wanted."""
        if not model_name():
            return None
        version = _version_of(record)
        embedded = self._embedded(version)
        # A model that was missing is looked for again, since a command may have fetched it.
        if not embedded or not embedded.vectors:
            raise NotEmbeddedError(version)
        return embedded.vectors

    def vectors_if_any(self, record: Snapshot, notify: Callable[[str], None]) -> "Vectors | None":
        """For a query that has waited already. With no vectors, the user is told why."""
        embedded = self._embedded(_version_of(record))
        if not embedded:
            done, total = self._counts
            counts = f" ({done:,} of {total:,} entries)" if done < total else ""
            notify(
                f"Ranked by words alone: the record is still being indexed by meaning{counts}. "
                "Ask again later, to find other wordings too."
            )
            return None
        for notice in embedded.notices:
            notify(notice)
        return embedded.vectors

    def wait(self, wanted: NotEmbeddedError, report: Progress) -> None:
        """Returns within `PATIENCE`, and the embedding goes on. `report` is told the counts."""
        deadline = time.monotonic() + PATIENCE
        # A thread that was already running may be at work on an older version.
        for _ in range(2):
            thread = self._running_thread()
            while thread.is_alive() and time.monotonic() < deadline:
                report(*self._counts)
                thread.join(_REPORT_EVERY)
            if thread.is_alive() or self._embedded(wanted.version):
                return

    def _embedded(self, version: _Version) -> _Embedded | None:
        last = self._last
        if last and last.version == version:
            return last
        return None

    def _running_thread(self) -> threading.Thread:
        with self._starting:
            if not self._thread or not self._thread.is_alive():
                self._counts = (0, 0)
                self._thread = threading.Thread(target=self._embed, daemon=True)
                self._thread.start()
            return self._thread

    def _embed(self) -> None:
        notices: list[str] = []
        version = None
        vectors = None
        try:
            record = self._record.follow_disk()
            version = _version_of(record)
            vectors = load_vectors(record, notices.append, self._count, may_download=False)
        # No caller could catch it, and the model's runtime raises errors of no narrower base.
        except Exception as error:
            notices.append(f"Ranked by words alone, since indexing by meaning stopped: {error}")
        if version:
            self._last = _Embedded(version, vectors, notices)

    def _count(self, done: int, total: int) -> None:
        # The model has loaded, so a notice that it was missing no longer holds.
        self._last = None
        self._counts = (done, total)


def _version_of(record: Snapshot) -> _Version:
    digests = {name: source.digest for name, source in record.by_id.items()}
    return record.settings_text, digests
