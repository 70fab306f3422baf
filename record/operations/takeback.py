"""Taking back what was written, by putting the earlier bytes back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from record.model.errors import RecordError
from record.operations.guarding import refused_edits
from record.operations.transaction import Transaction
from record.store.files import SETTINGS, digest_of
from record.store.git import Git


@dataclass
class Act:
    """The files that one or more transactions changed, by path. None stands for no file."""

    label: str
    # The entry or item to which the person is led back if it is undone.
    subject: str = ""
    # The day on which it was done.
    day: str = ""
    before: dict[str, bytes | None] = field(default_factory=dict)
    digests_after: dict[str, str | None] = field(default_factory=dict)
    # Files that another writer changed between two of its transactions.
    changed_meanwhile: set[str] = field(default_factory=set)

    def include(self, finished: Transaction) -> None:
        self.day = finished.today
        written = finished.files()
        for old_path, new_path in finished.moves.items():
            if old_path in written and not (finished.record.root / old_path).exists():
                written[new_path] = written.pop(old_path)
        for path, data in finished.files_before().items():
            digest_before = None if data is None else digest_of(data)
            if path in self.digests_after and self.digests_after[path] != digest_before:
                self.changed_meanwhile.add(path)
            self.before.setdefault(path, data)
            self.digests_after[path] = digest_of(written[path]) if path in written else None


@dataclass(frozen=True)
class TakeBack:
    """Undo an act, unless one of its files has changed since or the guard would refuse."""

    CHANGES_NO_MEANING: ClassVar[bool] = True

    act: Act

    def apply(self, transaction: Transaction) -> None:
        for path, digest in self.act.digests_after.items():
            is_as_written = _digest_on_disk(transaction.record.root / path) == digest
            if not is_as_written or path in self.act.changed_meanwhile:
                raise RecordError(f"{path} has changed since, so this cannot be undone")
        earlier_settings = self.act.before.get(SETTINGS)
        if earlier_settings is not None:
            transaction.declare(earlier_settings)

        entries = self._entries_to_guard(transaction)
        refused_already = {entry: set(refused_edits(transaction, entry)) for entry in entries}
        for path, data in self.act.before.items():
            if path != SETTINGS:
                _put_back(transaction, path, data)
        for entry in entries:
            if not refused_already[entry].issuperset(refused_edits(transaction, entry)):
                raise RecordError(
                    "that has become part of the record's history, so it cannot be undone; "
                    "change it instead, and say why"
                )

    def _entries_to_guard(self, transaction: Transaction) -> list[str]:
        """Outside git, the guard takes what is on disk for the past, though today's act is none."""
        record = transaction.record
        if self.act.day == transaction.today and not Git(record.root).exists:
            return []
        return [record.files[path].id for path in self.act.before if path in record.files]


def _digest_on_disk(path: Path) -> str | None:
    if not path.exists():
        return None
    return digest_of(path.read_bytes())


def _put_back(transaction: Transaction, path: str, data: bytes | None) -> None:
    source = transaction.record.files.get(path)
    if source and data is not None:
        transaction.replace(source, data)
    elif source:
        transaction.delete(source)
    elif data is not None:
        transaction.create("", data, path)
