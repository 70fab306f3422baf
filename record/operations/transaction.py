"""A set of changes to a record, checked as a whole before any is written."""

import contextlib
import copy
import difflib
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from record.engine.entryfile import EntryFile, as_entry
from record.engine.index import Source
from record.engine.loader import load, with_files, with_settings
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.findings import Finding
from record.model.fixes import NEW_ID, Fix
from record.operations.contributor import who_is_writing
from record.rules.run import errors
from record.rules.soundness import errors_and_save
from record.store.atomic import write_all
from record.store.files import SETTINGS
from record.store.lock import lock_on
from record.store.portable import move_over
from record.syntax.decoding import decode
from record.syntax.editor import Editor

if TYPE_CHECKING:
    from record.operations.agents import AgentLimits

Result = TypeVar("Result", covariant=True)
T = TypeVar("T")

# A refusal lists no more than this many of the errors that the change would add.
_MOST_ERRORS_LISTED = 10


class Operation(Protocol[Result]):
    """A request for one change, as plain data. Nothing else writes entries."""

    def apply(self, transaction: "Transaction", /) -> Result: ...


def changes_meaning(operation: Operation[object]) -> bool:
    """Whether it can alter what the record says. One that cannot needs no contributor."""
    return not getattr(operation, "CHANGES_NO_MEANING", False)


def shows_its_changes(operation: Operation[object]) -> bool:
    """Whether its writer chose each word that it changes, and so has seen the result."""
    return bool(getattr(operation, "SHOWS_ITS_CHANGES", False))


@dataclass
class _Pending:
    """All that a transaction has changed in memory. Files are known by their paths."""

    # The record with the changes that have been settled.
    record: Snapshot
    editors: dict[str, Editor] = field(default_factory=dict)
    created: dict[str, bytes] = field(default_factory=dict)
    deleted: list[str] = field(default_factory=list)
    # The new path of each file that moves.
    moves: dict[str, str] = field(default_factory=dict)
    # What each file held before the transaction touched it.
    originals: dict[str, bytes] = field(default_factory=dict)
    # What `record` has for each changed file. None means that it is deleted.
    settled: dict[str, bytes | None] = field(default_factory=dict)

    def copy(self) -> "_Pending":
        return replace(
            self,
            editors={path: copy.copy(editor) for path, editor in self.editors.items()},
            created=dict(self.created),
            deleted=list(self.deleted),
            moves=dict(self.moves),
            originals=dict(self.originals),
            settled=dict(self.settled),
        )

    def contents(self) -> dict[str, bytes]:
        """The present bytes of each file that was created or opened for editing."""
        edited = {path: bytes(editor) for path, editor in self.editors.items()}
        return self.created | edited


class Transaction:
    """Operations edit files in memory through this, and `commit` writes them."""

    def __init__(self, record: Snapshot, date: str, by: str = "", *, today: str) -> None:
        # The record before any change.
        self.base = record
        # The day that the changes are recorded under, which the writer may choose.
        self.date = date
        # The real day, which decides what already has a past.
        self.today = today
        # The contributor as the caller named them, if the caller knows.
        self.given_by = by
        # When an agent is writing: the limits on its present operation.
        self.limits: AgentLimits | None = None
        # False for an agent without a shell, which could otherwise read any file as a work's paper.
        self.may_choose_papers = True
        self._original_settings = record.settings_text
        self._contributors: dict[str, str] = {}
        # Ask at once, because the first change takes over what this snapshot remembers.
        self._errors_before = errors_and_save(record)
        self._pending = _Pending(record)

    @property
    def record(self) -> Snapshot:
        """The record as it was when the changes were last settled."""
        return self._pending.record

    @property
    def moves(self) -> dict[str, str]:
        """The new path of each file that is to move, by its present path."""
        return self._pending.moves

    @property
    def by(self) -> str:
        """The contributor who is writing. Only operations that need one ask, since it can fail."""
        if self.given_by not in self._contributors:
            self._contributors[self.given_by] = who_is_writing(self.base, self.given_by)
        return self._contributors[self.given_by]

    @property
    def signature(self) -> dict[str, str]:
        """The `by` field for something new. It is empty in a record with no contributors."""
        if not self.by:
            return {}
        return {"by": self.by}

    @property
    def is_by_an_agent(self) -> bool:
        settings = self.base.settings
        return settings.has_agents and settings.is_agent(self.by)

    def reset(self) -> None:
        """Drop every change to entries. Settings given to `declare` stay."""
        self._pending = _Pending(self.base)

    def run(self, operation: Operation[T]) -> T:
        """Apply an operation. If it fails, the transaction is as it was before."""
        # These write through a transaction themselves, and so import this module.
        from record.operations.agents import AgentLimits
        from record.operations.signing import sign_again

        savepoint = self._pending.copy()
        before = self.record
        try:
            self.limits = None
            if changes_meaning(operation) and self.is_by_an_agent:
                self.limits = AgentLimits(self)
            result = operation.apply(self)
            self.settle()
            if self.limits:
                self.limits.enforce()
            elif shows_its_changes(operation):
                sign_again(self, before)
            self.settle()
        except BaseException:
            self._pending = savepoint
            raise
        return result

    def settle(self) -> Snapshot:
        """Bring `record` up to date with the changes so far, and return it."""
        pending = self._pending
        contents = pending.contents() | dict.fromkeys(pending.deleted)
        unsettled = {
            path: data for path, data in contents.items() if pending.settled.get(path, b"") != data
        }
        if unsettled:
            pending.record = with_files(pending.record, unsettled)
            pending.settled = contents
        return pending.record

    def declare(self, settings_file: bytes) -> None:
        """Replace record.yaml. Call this before making any other change."""
        self._pending.record = with_settings(self.settle(), settings_file)
        for finding in self.record.settings_findings:
            if finding.rule == "schema":
                raise RecordError(
                    f"nothing was written, since {SETTINGS} would have an error: {finding.message}"
                )
        self.base = with_settings(self.base, settings_file)
        self._errors_before = errors(self.base)

    def edit(self, entry: str) -> Editor:
        """The editor of an entry's file, which must be sound and the only one with that id."""
        source = self.record.by_id[entry]
        for twin in self.record.shadowed():
            if twin.id == entry:
                raise RecordError(
                    f"{entry} is the id of both {source.path} and {twin.path}; "
                    "mend that with `record rename`",
                    fix=Fix("Rename", f"Rename {twin.path}", {"old": twin.path}, {"new": NEW_ID}),
                )
        if source.outline.damaged:
            raise RecordError(
                f"{source.path} has errors, so it is left alone; run `record validate`"
            )
        return self.edit_file(source)

    def edit_file(self, source: Source) -> Editor:
        """The editor of a file, without the checks of `edit`."""
        pending = self._pending
        if source.path not in pending.editors:
            data = pending.created.get(source.path) or self._remember_original(source)
            pending.editors[source.path] = Editor(source.path, data)
        return pending.editors[source.path]

    def reread(self, editor: Editor) -> EntryFile:
        """Parse what an editor holds at present."""
        return as_entry(editor.document(), self.record.registry)

    def create(self, entry: str, data: bytes, path: str = "") -> str:
        """Add a file and return its path, which is numbered if the usual one is taken."""
        usual_path = path or self.record.registry.default_path(entry)
        stem = usual_path.rpartition(".")[0]
        path = usual_path
        number = 1
        if path in self._pending.deleted:
            # The new file takes the place of one that this transaction removed.
            self._pending.deleted.remove(path)
            self._pending.created[path] = data
            return path
        while path in self._pending.created or os.path.lexists(self.record.root / path):
            number += 1
            path = f"{stem}_{number}.yaml"
        self._pending.created[path] = data
        return path

    def replace(self, source: Source, data: bytes) -> str:
        """Overwrite a whole file, such as a placeholder. Return its path."""
        self._pending.originals[source.path] = self.record.read(source)
        self._pending.created[source.path] = data
        return source.path

    def delete(self, source: Source) -> None:
        """Remove an entry's file, which may be one that this transaction created."""
        if self._pending.created.pop(source.path, None) is None:
            self._remember_original(source)
        self._pending.editors.pop(source.path, None)
        self._pending.deleted.append(source.path)

    def changed_paths(self) -> list[str]:
        written = [self.moves.get(path, path) for path in self.files()]
        return written + self._deleted_from_disk()

    def files(self) -> dict[str, bytes]:
        """The new bytes of each changed file, in the order in which they are written."""
        contents = {SETTINGS: self.record.settings_text, **self._pending.contents()}
        return {path: data for path, data in contents.items() if data != self._original(path)}

    def files_before(self) -> dict[str, bytes | None]:
        """What each changed path held before the transaction. None means that there was no file."""
        before = {path: self._original(path) for path in self.files()}
        for path in self._deleted_from_disk():
            before[path] = self._original(path)
        for new_path in self.moves.values():
            before.setdefault(new_path, None)
        return before

    def gained_errors(self) -> list[Finding]:
        """The errors that the changes add. Those that the record had already do not count."""
        errors_after = errors(self.settle())
        if not errors_after:
            return []
        gained = _count_by_rule_and_path(errors_after)
        gained -= _count_by_rule_and_path(self._errors_before)
        suspects = [error for error in errors_after if (error.rule, error.path) in gained]
        # Where a file breaks one rule several times, the message tells which error is new.
        known = {(error.path, error.message) for error in self._errors_before}
        unknown = [error for error in suspects if (error.path, error.message) not in known]
        return unknown or suspects

    def commit(self, *, dry_run: bool = False) -> None:
        """Write the changes, unless they would add an error."""
        gained = self.gained_errors()
        if gained:
            raise _refusal_to_add(gained, self.record.root)
        if dry_run:
            return
        root = self.record.root
        contents = self.files()
        names = {root / name: name for name in contents}
        write_all(
            {path: contents[name] for path, name in names.items()},
            lambda path: self._refuse_if_changed_on_disk(names[path]),
        )
        for old_path, new_path in self.moves.items():
            # A file's name is only a convenience, so it stays if the new one has been taken.
            if not os.path.lexists(root / new_path):
                move_over(root / old_path, root / new_path)
        # Delete last, so that an interruption cannot lose words that were moving to another file.
        for name in self._deleted_from_disk():
            self._refuse_if_changed_on_disk(name)
            os.unlink(root / name)

    def diff(self) -> str:
        """The changes as a unified diff."""
        contents = self.files() | dict.fromkeys(self._deleted_from_disk(), b"")
        lines: list[str] = []
        for path, data in contents.items():
            original = self._original(path) or b""
            lines += difflib.unified_diff(
                decode(original).splitlines(),
                decode(data).splitlines(),
                fromfile=f"a/{path}" if original else "/dev/null",
                tofile=f"b/{self.moves.get(path, path)}",
                lineterm="",
            )
        return "".join(f"{line}\n" for line in lines)

    def _deleted_from_disk(self) -> list[str]:
        return [path for path in self._pending.deleted if path in self._pending.originals]

    def _remember_original(self, source: Source) -> bytes:
        return self._pending.originals.setdefault(source.path, self.record.read(source))

    def _original(self, path: str) -> bytes | None:
        if path == SETTINGS:
            return self._original_settings
        return self._pending.originals.get(path)

    def _refuse_if_changed_on_disk(self, name: str) -> None:
        """The lock holds back other commands, but not a person's text editor."""
        path = self.record.root / name
        on_disk = path.read_bytes() if os.path.exists(path) else b""
        if on_disk != (self._original(name) or b""):
            raise RecordError(
                f"{name} changed on disk while the command ran, and is left as it is; run it again"
            )


def _count_by_rule_and_path(findings: list[Finding]) -> Counter[tuple[str, str]]:
    return Counter((finding.rule, finding.path) for finding in findings)


def _refusal_to_add(gained: list[Finding], root: Path) -> RecordError:
    """The refusal names the field of the first error that has one."""
    message = "nothing was written, since the change would add an error:"
    for error in gained[:_MOST_ERRORS_LISTED]:
        # No command can cure a file that was never written.
        is_written = os.path.exists(root / error.path)
        text = error.message if is_written else error.problem
        message += f"\n  {error.path}:{error.line}: {error.rule}: {text}"
    fields = (error.field for error in gained if error.field)
    return RecordError(message, field=next(fields, ""))


@contextlib.contextmanager
def transaction(
    root: Path,
    date: str,
    by: str = "",
    *,
    today: str,
    dry_run: bool = False,
    snapshot: Callable[[], Snapshot] | None = None,
    after_writing: Callable[[Transaction], None] | None = None,
) -> Iterator[Transaction]:
    """Wait for any other writer, and open a transaction. All is written at the end, or nothing.

    `snapshot` is called once the lock is held, and must give the record as its files then stand.
    Without it, the record is loaded afresh.
    """
    with lock_on(root):
        record = snapshot() if snapshot else load(root)
        opened = Transaction(record, date, by, today=today)
        yield opened
        opened.commit(dry_run=dry_run)
        if after_writing and not dry_run:
            after_writing(opened)
