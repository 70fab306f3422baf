"""The results of jobs that their caller runs when it chooses, such as making the site's pages.

Each is a cell like those of a table: it is saved with its snapshot, and falls due when anything
that the job read has changed.
"""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

import msgspec

from record.engine import reads
from record.engine.memo import Cells
from record.engine.snapshot import Snapshot

T = TypeVar("T")
R = TypeVar("R")


class JobResults(Generic[T]):
    def __init__(self, record: Snapshot, name: str, shape: type[T]) -> None:
        """Every table that the jobs read must be up to date, or it is not known which are due."""
        self._record = record
        self._memo = record._memo
        self._name = name
        self._cells = self._memo.tables.setdefault(name, Cells(due=set()))
        if self._cells.by_subject is None:
            self._cells.by_subject = {}
            if self._cells.encoded:
                by_job = dict[str, shape]  # type: ignore[valid-type]
                self._cells.by_subject = msgspec.msgpack.decode(self._cells.encoded, type=by_job)
        self._cells.encoded = b""
        self._results: dict[str, T] = self._cells.by_subject

    def __getitem__(self, job: str) -> T:
        return self._results[job]

    def current(self, job: str) -> T | None:
        """Its last result, unless it has none or has read something that changed since."""
        if job in self._cells.due:
            return None
        return self._results.get(job)

    def run(self, job: str, make: Callable[[], R]) -> R:
        """Calls `make`, and logs what it reads as the job's reads."""
        # Its earlier reads are replaced even if it fails, so its last result cannot be trusted.
        self._cells.due.add(job)
        return self._memo.run_recording_reads(reads.cell(self._name, job), make)

    def update(self, results: Mapping[str, T]) -> None:
        self._results.update(results)
        self._cells.due.difference_update(results)
        self._memo.unsaved += len(results)

    def keep_only(self, jobs: set[str]) -> list[T]:
        """Drops the results of all other jobs, and returns what is left."""
        for job in self._results.keys() - jobs:
            del self._results[job]
        self._cells.due &= jobs
        return list(self._results.values())

    def save_reads(self, cache_name: str) -> bool:
        """Moves the reads so far into the cache, which is how a helper process hands them over.

        `cache_name` is that under which the snapshot will be saved. False if the move failed.
        """
        return self._memo.save_log(self._record.cache, cache_name, is_last=False)

    def stop_tracking(self) -> None:
        """For when reads have been lost, or will not be needed. No result is then saved."""
        self._memo.abandon_log()
