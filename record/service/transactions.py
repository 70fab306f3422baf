"""What every write has in common: its options, its transaction and its receipt."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, TypeVar

import msgspec

from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.operations.transaction import Operation, Transaction, transaction
from record.service.core import Service
from record.store.lock import lock_on

T = TypeVar("T")


class WriteOptions(msgspec.Struct, frozen=True, kw_only=True):
    # The day to record. By default, today.
    date: str | None = None
    # The contributor. By default RECORD_BY names them, or else git's email.
    by: str = ""
    dry_run: bool = False
    # By id, the version that `Answer.version_of` gave for each thing that the writer saw. If any
    # has changed since, the write raises `VersionConflict`, and nothing is written.
    based_on: Mapping[str, str] = {}
    # Is called just before the files are replaced. If it raises, nothing is written.
    before_writing: Callable[[], None] | None = None
    # Is given the finished transaction, once its files are replaced and before any other writer.
    after_writing: Callable[[Transaction], None] | None = None


class Receipt(msgspec.Struct, frozen=True, kw_only=True):
    """What a write changed on disk, or in a dry run would change."""

    files: list[str]
    # Only a dry run has one.
    diff: str | None
    date: str
    # That is allowed, but it is usually a slip.
    is_dated_in_future: bool


class Written(msgspec.Struct, Generic[T], frozen=True):
    """The result of a write."""

    outcome: T
    receipt: Receipt
    # What a program is told of the outcome.
    data: Mapping[str, Any] = {}

    def json(self) -> dict[str, Any]:
        """The result for a program, the same through every front end."""
        result = {**self.data, "files": self.receipt.files}
        if self.receipt.diff is not None:
            result["diff"] = self.receipt.diff
        return result


@contextlib.contextmanager
def open_transaction(service: Service, options: WriteOptions) -> Iterator[Transaction]:
    """All is written when the block ends, or nothing. Other writers wait until then.

    It starts from the files on disk, and never from an editor's unsaved text.
    """
    today = service.today()
    date = options.date or today
    with transaction(
        service.root,
        date,
        options.by,
        today=today,
        dry_run=options.dry_run,
        snapshot=service.record.for_writing,
        after_writing=options.after_writing,
    ) as opened:
        if options.based_on:
            # Most writes state no version, and need not load the code that compares them.
            from record.operations.versions import refuse_older_versions

            refuse_older_versions(opened, options.based_on)
        try:
            yield opened
            if options.before_writing:
                # The rules are most of a commit's time, and what they find now is remembered.
                opened.gained_errors()
                options.before_writing()
        finally:
            service.record.note_write(opened.record)


def wait_for_other_writers(service: Service) -> None:
    """A server calls this before it takes `service.lock`, so that queries go on while it waits."""
    with lock_on(service.root):
        pass


def receipt_of(finished: Transaction, options: WriteOptions) -> Receipt:
    return Receipt(
        files=finished.changed_paths(),
        diff=finished.diff() if options.dry_run else None,
        date=finished.date,
        is_dated_in_future=finished.date > finished.today,
    )


def write(
    service: Service, operation: Operation[T], options: WriteOptions
) -> tuple[Written[T], Snapshot]:
    """Runs one operation in a transaction of its own. Also gives the record as that left it."""
    with open_transaction(service, options) as opened:
        outcome = opened.run(operation)
    return Written(outcome, receipt_of(opened, options)), opened.record


class Batch:
    """Several operations that are written together. One that fails leaves the others standing."""

    def __init__(self, opened: Transaction) -> None:
        self._transaction = opened
        self._has_ended = False

    def run(self, operation: Operation[T], *, date: str | None = None, by: str | None = None) -> T:
        """A date or a contributor that is given here holds for this operation alone."""
        if self._has_ended:
            raise RecordError("this transaction has ended; make the change inside its `with` block")
        opened = self._transaction
        usual_date = opened.date
        usual_by = opened.given_by
        opened.date = date or usual_date
        opened.given_by = by or usual_by
        try:
            return opened.run(operation)
        finally:
            opened.date = usual_date
            opened.given_by = usual_by

    def end(self) -> None:
        self._has_ended = True


@contextlib.contextmanager
def open_batch(service: Service, options: WriteOptions) -> Iterator[Batch]:
    with open_transaction(service, options) as opened:
        batch = Batch(opened)
        try:
            yield batch
        finally:
            batch.end()
