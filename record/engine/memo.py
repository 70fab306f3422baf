"""Remembering what is worked out from a snapshot, and forgetting only what a change touches."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from record.engine.index import Difference
from record.engine.readlog import ReadLog
from record.engine.reads import CELL, EVERYTHING
from record.store.cache import Cache, CacheUnavailableError

T = TypeVar("T")

# The quickest function that ignores its argument.
_IGNORE: Callable[[str], None] = deque[str](maxlen=0).append


class Cells:
    """What a memo holds of one table."""

    def __init__(self, due: set[str], encoded: bytes = b"", *, has_readers: bool = False) -> None:
        # The subjects whose cells must be worked out again.
        self.due = due
        # The cells as the cache holds them. Empty once they have changed.
        self.encoded = encoded
        # None until they are decoded.
        self.by_subject: dict[str, Any] | None = None
        self.by_key: dict[str, dict[str, Any]] = {}
        self.is_current = False
        # False for a new table, of which nothing can have been read.
        self.has_readers = has_readers


class Memo:
    """The values and tables of a snapshot.

    With a log of what each of them read, the next snapshot or the next run can keep all that a
    change leaves true. Without one, a memo serves its own snapshot alone.
    """

    def __init__(self, log: ReadLog | None = None) -> None:
        self.log = log
        self.values: dict[str, Any] = {}
        self.tables: dict[str, Cells] = {}
        # The version of each paper that anything here has read, by its work's `file`.
        self.papers: dict[str, str] = {}
        # Notes that the value being worked out depends on a key. No call is more frequent, so it
        # is a set's own `add` and not a method.
        self.read = _IGNORE
        # The key of the value being worked out.
        self.working_on = ""
        # How many files have been parsed, and cells worked out, that the cache does not hold.
        self.unsaved = 0
        # It stays true if the log is abandoned, so that the next snapshot starts a new one.
        self._wants_a_log = log is not None

    @classmethod
    def tracking(cls) -> "Memo":
        return cls(ReadLog())

    def run_recording_reads(self, key: str, make: Callable[..., T], *arguments: Any) -> T:
        """Calls `make`, and logs under the key what it read."""
        if self.log is None:
            return make(*arguments)
        outer_read = self.read
        outer_key = self.working_on
        keys_read: set[str] = set()
        self.read = keys_read.add
        self.working_on = key
        try:
            return make(*arguments)
        finally:
            self.read = outer_read
            self.working_on = outer_key
            self.log.note(key, keys_read)

    def forget(self, changed: Iterable[str]) -> None:
        """Drops the values that depend on these keys at any depth, and marks such cells due."""
        if self.log is None:
            self._forget_outdated_tables()
            return
        saved = self.log.saved
        keys = set(changed)
        try:
            with saved.cache.held_open() if saved else contextlib.nullcontext():
                while keys:
                    keys = self.log.take_readers(keys)
                    for key in keys:
                        self._forget_value(key)
        except CacheUnavailableError:
            self.abandon_log()
            self._forget_outdated_tables()

    def abandon_log(self) -> None:
        """For a log with a gap. What is current stays true, but nothing can be passed on."""
        self.log = None

    def save_log(self, cache: Cache, owner: str, *, is_last: bool) -> bool:
        """Moves the log into the cache. False if the cache does not hold all of it."""
        if self.log is None:
            return False
        try:
            self.log.save(cache, owner, is_last=is_last)
        except CacheUnavailableError:
            return False
        return True

    def successor(self, difference: Difference) -> "Memo":
        """The next snapshot's memo. What is still true moves there, and this one is emptied."""
        if not self._wants_a_log:
            return Memo()
        if self.log is None:
            return Memo.tracking()
        heir = self._move_out()
        for cells in heir.tables.values():
            cells.due |= difference.entries
            cells.is_current = False
        heir.forget([EVERYTHING, *difference.keys])
        if heir.log is None:
            return Memo.tracking()
        return heir

    def evict(self) -> None:
        """Drops all values but the smallest, which are also the most used.

        The log is not touched, so it is still known what depends on them.
        """
        self.values = {key: value for key, value in self.values.items() if _is_cheap_to_keep(value)}

    def _move_out(self) -> "Memo":
        heir = Memo(self.log)
        heir.values = self.values
        heir.tables = self.tables
        heir.papers = self.papers
        heir.unsaved = self.unsaved
        self.log = ReadLog()
        self.values = {}
        self.tables = {}
        self.papers = {}
        self.unsaved = 0
        return heir

    def _forget_value(self, key: str) -> None:
        self.values.pop(key, None)
        if key.startswith(CELL):
            table, _, subject = key.removeprefix(CELL).partition(" ")
            if table in self.tables:
                self.tables[table].due.add(subject)

    def _forget_outdated_tables(self) -> None:
        """Without a log it cannot be told which of their cells are due."""
        self.tables = {name: cells for name, cells in self.tables.items() if cells.is_current}


def _is_cheap_to_keep(value: object) -> bool:
    """Whether it only says yes, no or nothing."""
    return value is True or not value
