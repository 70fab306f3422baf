"""A set of changes to a record, checked as a whole before any is written."""

import contextlib
import difflib
import hashlib
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from record.checks.run import errors
from record.edit.editor import Editor
from record.edit.files import write_all
from record.loading.decoding import decode
from record.loading.loader import load, with_files
from record.loading.record import Record, Source
from record.model import ids
from record.model.errors import RecordError
from record.model.findings import Finding


class Transaction:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.reset()

    def reset(self) -> None:
        # Written in this order.
        self.editors: dict[str, Editor] = {}
        self.created: dict[str, bytes] = {}
        self.moves: dict[str, str] = {}
        self._before: dict[str, bytes] = {}

    def edit(self, entry: str) -> Editor:
        source = self.record.by_id[entry]
        if twin := next((one for one in self.record.sources if one.outline.id == entry and one is not source), None):
            raise RecordError(
                f"{entry} is the id of both {source.path} and {twin.path}; mend that with `record rename`"
            )
        if source.outline.damaged:
            raise RecordError(f"{source.path} has errors, so it is left alone; run `record validate`")
        return self.edit_file(source)

    def edit_file(self, source: Source) -> Editor:
        if source.path not in self.editors:
            self._before[source.path] = self.record.read(source)
            self.editors[source.path] = Editor(source.path, self._before[source.path])
        return self.editors[source.path]

    def create(self, entry: str, data: bytes, path: str = "") -> str:
        """Returns the path, which is numbered if another file has the usual name."""
        usual = path = path or ids.default_path(entry)
        number = 1
        while path in self.created or os.path.lexists(self.record.root / path):
            number += 1
            path = f"{usual.rpartition('.')[0]}_{number}.yaml"
        self.created[path] = data
        return path

    def replace(self, source: Source, data: bytes) -> str:
        """For a placeholder, which holds nothing to keep."""
        self._before[source.path], self.created[source.path] = self.record.read(source), data
        return source.path

    def files(self) -> dict[str, bytes]:
        edited = {path: bytes(editor) for path, editor in self.editors.items()}
        return self.created | {path: data for path, data in edited.items() if data != self._before[path]}

    def preview(self) -> tuple[Record, list[Finding]]:
        """The record as it would be, and the errors that it would gain."""
        after = with_files(self.record, self.files())
        if not errors(after):
            return after, []
        gained = Counter((one.rule, one.path) for one in errors(after))
        gained -= Counter((one.rule, one.path) for one in errors(self.record))
        old = {(one.path, one.message) for one in errors(self.record)}
        suspects = [one for one in errors(after) if (one.rule, one.path) in gained]
        return after, [one for one in suspects if (one.path, one.message) not in old] or suspects

    def commit(self, *, dry_run: bool = False, previewed: Record | None = None) -> Record:
        after, gained = (previewed, []) if previewed else self.preview()
        if gained:
            reasons = "".join(f"\n  {one.path}:{one.line}: {one.rule}: {one.message}" for one in gained[:10])
            raise RecordError(f"nothing was written, since the change would add an error:{reasons}")
        if not dry_run:
            root = self.record.root
            write_all({root / path: data for path, data in self.files().items()}, self._check_untouched)
            for old, new in self.moves.items():
                os.rename(root / old, root / new)
        return after

    def diff(self) -> str:
        lines: list[str] = []
        for path, data in self.files().items():
            old, new = (decode(side).splitlines() for side in (self._before.get(path, b""), data))
            names = f"a/{path}" if path in self._before else "/dev/null", f"b/{self.moves.get(path, path)}"
            lines += difflib.unified_diff(old, new, *names, lineterm="")
        return "".join(f"{line}\n" for line in lines)

    def _check_untouched(self, path: Path) -> None:
        name = path.relative_to(self.record.root).as_posix()
        if (path.read_bytes() if path.exists() else None) != self._before.get(name):
            raise RecordError(f"{name} changed on disk while the command ran, and is left as it is; run it again")


def lock_on(folder: Path) -> FileLock:
    """Kept outside the folder, which may be read-only or published."""
    name = hashlib.sha256(os.fsencode(f"{folder} {os.getuid() if hasattr(os, 'getuid') else ''}")).hexdigest()[:24]
    return FileLock(Path(tempfile.gettempdir()) / f"record-{name}.lock")


@contextlib.contextmanager
def transaction(root: Path) -> Iterator[Transaction]:
    """Waits for any other writer, and then loads the record afresh."""
    with lock_on(root):
        yield Transaction(load(root))
