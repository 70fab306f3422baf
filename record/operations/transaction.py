"""A set of changes to a record, checked as a whole before any is written."""

import contextlib
import copy
import difflib
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, TypeVar

from record.engine.entryfile import EntryFile, as_entry
from record.engine.index import Source
from record.engine.loader import load, with_files, with_settings
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.findings import Finding
from record.operations.agents import Doubts, doubts_in, refuse_lifting
from record.operations.contributor import who_is_writing
from record.rules.soundness import errors, errors_for_next_time
from record.store.atomic import write_all
from record.store.files import SETTINGS
from record.store.lock import lock_on
from record.syntax.decoding import decode
from record.syntax.editor import Editor

Result = TypeVar("Result", covariant=True)
T = TypeVar("T")


class Operation(Protocol[Result]):
    """A request for one change. Every front end makes these, and nothing else writes entries."""

    def apply(self, work: "Transaction") -> Result: ...


class Transaction:
    def __init__(self, record: Snapshot, date: str, by: str = "") -> None:
        """`date` is the day that the changes are recorded under, and `by` the contributor, if the caller knows."""
        self.base, self.date, self.given_by = record, date, by
        self._first_settings = record.settings_text
        self._writers: dict[str, str] = {}
        # For an agent: what stood challenged before its present operation.
        self.doubts: Doubts | None = None
        # Asked now, since the first change takes away what the snapshot remembers.
        self._errors_before = errors_for_next_time(record)
        self.reset()

    @property
    def by(self) -> str:
        """Asked for only by operations that write something new."""
        if self.given_by not in self._writers:
            self._writers[self.given_by] = who_is_writing(self.base, self.given_by)
        return self._writers[self.given_by]

    @property
    def signature(self) -> dict[str, str]:
        return {"by": self.by} if self.by else {}

    @property
    def is_by_an_agent(self) -> bool:
        return self.base.settings.has_agents and self.base.settings.is_agent(self.by)

    def reset(self) -> None:
        # As it was when the changes were last settled.
        self.record = self.base
        self.moves: dict[str, str] = {}
        self._editors: dict[str, Editor] = {}
        self._created: dict[str, bytes] = {}
        self._settled: dict[str, bytes | None] = {}
        self._deleted: tuple[str, ...] = ()
        self._before: dict[str, bytes] = {}

    def run(self, operation: Operation[T]) -> T:
        """If it fails, the transaction is as it was before."""
        held = (
            self.record,
            dict(self.moves),
            dict(self._created),
            dict(self._settled),
            dict(self._before),
            self._deleted,
        )
        editors = {path: copy.copy(editor) for path, editor in self._editors.items()}
        try:
            is_watched = not getattr(operation, "CHANGES_NO_MEANING", False) and self.is_by_an_agent
            self.doubts = doubts_in(self.record) if is_watched else None
            result = operation.apply(self)
            self.settle()
            if self.doubts:
                refuse_lifting(self.doubts, self.record)
        except BaseException:
            (
                (
                    self.record,
                    self.moves,
                    self._created,
                    self._settled,
                    self._before,
                    self._deleted,
                ),
                self._editors,
            ) = (
                held,
                editors,
            )
            raise
        return result

    def settle(self) -> Snapshot:
        """Brings `record` up to date with the changes so far."""
        texts = self._texts() | dict.fromkeys(self._deleted)
        if unsettled := {
            path: data for path, data in texts.items() if self._settled.get(path, b"") != data
        }:
            self.record, self._settled = with_files(self.record, unsettled), texts
        return self.record

    def declare(self, settings_file: bytes) -> None:
        """Replaces record.yaml. It comes before any other change, and outlasts `reset`."""
        self.record = with_settings(self.settle(), settings_file)
        if problem := next(
            (one for one in self.record.settings_findings if one.rule == "schema"), None
        ):
            raise RecordError(
                f"nothing was written, since {SETTINGS} would have an error: {problem.message}"
            )
        self.base = with_settings(self.base, settings_file)
        self._errors_before = errors(self.base)

    def edit(self, entry: str) -> Editor:
        source = self.record.by_id[entry]
        if twin := next((one for one in self.record.shadowed() if one.id == entry), None):
            raise RecordError(
                f"{entry} is the id of both {source.path} and {twin.path}; mend that with `record rename`"
            )
        if source.outline.damaged:
            raise RecordError(
                f"{source.path} has errors, so it is left alone; run `record validate`"
            )
        return self.edit_file(source)

    def edit_file(self, source: Source) -> Editor:
        if source.path not in self._editors:
            data = self._created.get(source.path) or self._before.setdefault(
                source.path, self.record.read(source)
            )
            self._editors[source.path] = Editor(source.path, data)
        return self._editors[source.path]

    def reread(self, editor: Editor) -> EntryFile:
        return as_entry(editor.document(), self.record.registry)

    def create(self, entry: str, data: bytes, path: str = "") -> str:
        """Returns the path, which is numbered if another file has the usual name."""
        usual = path = path or self.record.registry.default_path(entry)
        number = 1
        while path in self._created or os.path.lexists(self.record.root / path):
            number += 1
            path = f"{usual.rpartition('.')[0]}_{number}.yaml"
        self._created[path] = data
        return path

    def replace(self, source: Source, data: bytes) -> str:
        """For a placeholder, which holds nothing to keep."""
        self._before[source.path], self._created[source.path] = self.record.read(source), data
        return source.path

    def delete(self, source: Source) -> None:
        """For an entry whose words have all gone into another. Its file goes last."""
        self._before.setdefault(source.path, self.record.read(source))
        self._editors.pop(source.path, None)
        self._deleted += (source.path,)

    def changed_paths(self) -> list[str]:
        return [*(self.moves.get(path, path) for path in self.files()), *self._deleted]

    def files(self) -> dict[str, bytes]:
        """In the order in which they are written."""
        texts = {SETTINGS: self.record.settings_text, **self._texts()}
        return {path: data for path, data in texts.items() if data != self._held_before(path)}

    def _held_before(self, path: str) -> bytes | None:
        return self._first_settings if path == SETTINGS else self._before.get(path)

    def gained_errors(self) -> list[Finding]:
        after = errors(self.settle())
        if not after:
            return []
        before = self._errors_before
        gained = Counter((one.rule, one.path) for one in after) - Counter(
            (one.rule, one.path) for one in before
        )
        known = {(one.path, one.message) for one in before}
        suspects = [one for one in after if (one.rule, one.path) in gained]
        return [one for one in suspects if (one.path, one.message) not in known] or suspects

    def commit(self, *, dry_run: bool = False) -> None:
        if gained := self.gained_errors():
            reasons = "".join(
                f"\n  {one.path}:{one.line}: {one.rule}: {one.message}" for one in gained[:10]
            )
            raise RecordError(f"nothing was written, since the change would add an error:{reasons}")
        if not dry_run:
            root, files = self.record.root, self.files()
            names = {root / name: name for name in files}
            write_all(
                {path: files[name] for path, name in names.items()},
                lambda one: self._check_untouched(names[one]),
            )
            for old, new in self.moves.items():
                os.rename(root / old, root / new)
            for path in self._deleted:
                self._check_untouched(path)
                os.unlink(root / path)

    def diff(self) -> str:
        lines: list[str] = []
        for path, data in (self.files() | dict.fromkeys(self._deleted, b"")).items():
            old, new = (
                decode(side).splitlines() for side in (self._held_before(path) or b"", data)
            )
            names = (
                f"a/{path}" if self._held_before(path) else "/dev/null",
                f"b/{self.moves.get(path, path)}",
            )
            lines += difflib.unified_diff(old, new, *names, lineterm="")
        return "".join(f"{line}\n" for line in lines)

    def _texts(self) -> dict[str, bytes]:
        return self._created | {path: bytes(editor) for path, editor in self._editors.items()}

    def _check_untouched(self, name: str) -> None:
        path = f"{self.record.root}/{name}"
        if (Path(path).read_bytes() if os.path.exists(path) else b"") != (
            self._held_before(name) or b""
        ):
            raise RecordError(
                f"{name} changed on disk while the command ran, and is left as it is; run it again"
            )


@contextlib.contextmanager
def transaction(
    root: Path, date: str, by: str = "", *, dry_run: bool = False
) -> Iterator[Transaction]:
    """Waits for any other writer, and then loads the record afresh. All is written at the end, or nothing."""
    with lock_on(root):
        work = Transaction(load(root), date, by)
        yield work
        work.commit(dry_run=dry_run)
