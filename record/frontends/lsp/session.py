"""The record as an editor has it: the files on disk, under the text of those that are open."""

import os
import re
from pathlib import Path

from record.engine.loader import load, with_files, with_settings
from record.engine.snapshot import Snapshot
from record.manuscript.citations import MANUSCRIPTS
from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.store.files import SETTINGS, is_entry_path, scan
from record.syntax.decoding import decode, read_bytes


def lines_of(text: str) -> list[str]:
    """As the protocol counts them."""
    return re.split(r"\r\n|\r|\n", text)


class Session:
    """Paths are from the record's root."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.open: dict[str, str] = {}
        self.record: Snapshot = load(root)
        self._unreadable = {path for path, source in self.record.files.items() if not source.digest}

    def path_of(self, file: str) -> str:
        """The file's own name is kept, since it may be a link to elsewhere."""
        plain = Path(os.path.relpath(file, self.root)).as_posix()
        real = os.path.join(os.path.realpath(os.path.dirname(file)), os.path.basename(file))
        return plain if is_entry_path(plain) else Path(os.path.relpath(real, self.root)).as_posix()

    def typed(self, path: str, text: str) -> None:
        self.open[path] = text
        if path == SETTINGS:
            self._reload()
        elif is_entry_path(path):
            self.record = with_files(self.record, {path: _encoded(text)})

    def closed(self, path: str) -> None:
        self.open.pop(path, None)
        self.follow_disk()

    def follow_disk(self) -> None:
        digests, unreadable = scan(self.root, self.record.cache)
        if set(unreadable) != self._unreadable or self._settings() != self.record.settings_text:
            self._unreadable = set(unreadable)
            self._reload()
            return
        held = {path: source.digest for path, source in self.record.files.items()}
        closed = (held.keys() | digests.keys()) - self.open.keys() - self._unreadable
        changed = [path for path in closed if held.get(path) != digests.get(path)]
        if changed:
            self.record = with_files(self.record, {path: self._on_disk(path) for path in changed})

    def text(self, path: str) -> str:
        try:
            return self.open[path] if path in self.open else decode(self._on_disk(path) or b"")
        except RecordError:
            return ""

    def manuscripts(self) -> list[str]:
        return [path for path in self.open if path.lower().endswith(MANUSCRIPTS)]

    def _settings(self) -> bytes:
        return (
            _encoded(self.open[SETTINGS])
            if SETTINGS in self.open
            else self._on_disk(SETTINGS) or b""
        )

    def _reload(self) -> None:
        record = with_settings(load(self.root), self._settings())
        unsaved = {path: _encoded(text) for path, text in self.open.items() if is_entry_path(path)}
        self.record = with_files(record, unsaved)

    def _on_disk(self, path: str) -> bytes | None:
        return read_bytes(self.root / path, ENTRY_BYTES) if (self.root / path).is_file() else None


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
