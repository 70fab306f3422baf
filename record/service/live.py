"""A record that stays open while its files change, on disk or in an editor."""

import os
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from record.engine import loader
from record.engine.snapshot import Snapshot
from record.model import dates
from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.store.files import SETTINGS, find_root, is_entry_path, scan
from record.store.portable import posix_path_from
from record.syntax.decoding import decode, read_bytes

# Gives today's date, as YYYY-MM-DD. It is called for each request, so a server sees the day change.
Clock = Callable[[], str]


class LiveRecord:
    """The files on disk, under the unsaved text of any that an editor has open.

    Nothing is read until the first snapshot is asked for. Paths are relative to `root`.
    """

    def __init__(self, root: Path, *, clock: Clock = dates.today) -> None:
        self.root = root
        self.today = clock
        # Snapshots, the PDF reader and the cache serve one thread at a time.
        self.lock = threading.RLock()
        self._snapshot: Snapshot | None = None
        # What the last write made of the snapshot, whether or not that reached the disk.
        self._after_a_write: Snapshot | None = None
        self._unsaved: dict[str, str] = {}
        self._unreadable: set[str] = set()

    @classmethod
    def open(cls, folder: Path, *, clock: Clock = dates.today) -> Self:
        """The record in this folder, or in one above it."""
        return cls(find_root(folder), clock=clock)

    @property
    def snapshot(self) -> Snapshot:
        """The record as it was last seen. This does not look for changes on disk."""
        with self.lock:
            if self._snapshot is None:
                self._snapshot = self._load()
            return self._snapshot

    def follow_disk(self, *, for_a_check: bool = False) -> Snapshot:
        """The record as it is now. Only the files that have changed are read again.

        `for_a_check` says that no edit will follow, which makes a first load cheaper.
        """
        with self.lock:
            if self._snapshot is None:
                self._snapshot = self._load(for_a_check=for_a_check)
            else:
                start = self._after_a_write or self._snapshot
                self._after_a_write = None
                self._snapshot = self._caught_up(start).with_papers_as_they_are()
            return self._snapshot

    def for_writing(self) -> Snapshot:
        """The files as they are on disk, with no editor's text. The folder must be locked."""
        with self.lock:
            if self._unsaved:
                return loader.load(self.root)
            return self.follow_disk()

    def note_write(self, changed: Snapshot) -> None:
        """Has the next look at the disk start from a snapshot that came of `for_writing`.

        It took over all that had been worked out. Any of its files that was not written after all
        differs from the disk, and so is read again.
        """
        with self.lock:
            if not self._unsaved and changed.settings_text == self.snapshot.settings_text:
                self._after_a_write = changed

    @property
    def unsaved(self) -> Mapping[str, str]:
        """The text of each file that an editor has open, whether or not it is an entry."""
        return self._unsaved

    def set_unsaved(self, path: str, text: str) -> None:
        """Lays an editor's text over the file, until `drop_unsaved`."""
        with self.lock:
            self._after_a_write = None
            self._unsaved[path] = text
            if path == SETTINGS:
                self._snapshot = self._load()
            elif is_entry_path(path):
                self._snapshot = loader.with_files(self.snapshot, {path: _encoded(text)})

    def drop_unsaved(self, path: str) -> None:
        """Goes back to what the file holds on disk."""
        with self.lock:
            self._unsaved.pop(path, None)
            if path in self._unreadable:
                # There is no digest to compare with, and only a whole load reports the reason.
                self._snapshot = self._load()
            else:
                self.follow_disk()

    def keep_analyses_of(self, changed: Snapshot) -> None:
        """Recovers what had been worked out, after a change that was tried and not written.

        A changed snapshot takes over all that its parent remembers. The files stay as they were.
        """
        with self.lock:
            self._snapshot = changed.caught_up_with(self.snapshot, {})

    def text(self, path: str) -> str:
        """What the file holds, saved or not. A missing or unreadable file holds nothing."""
        if path in self._unsaved:
            return self._unsaved[path]
        try:
            return decode(self._bytes_on_disk(path) or b"")
        except RecordError:
            return ""

    def path_of(self, file: str) -> str:
        """The path by which the record knows a file.

        Links among its folders are resolved, but not the file itself: an entry may be a link to
        somewhere else, and is known by the link's name.
        """
        as_given = posix_path_from(self.root, file)
        if is_entry_path(as_given):
            return as_given
        folder, name = os.path.split(file)
        resolved = os.path.join(os.path.realpath(folder), name)
        return posix_path_from(self.root, resolved)

    def _load(self, *, for_a_check: bool = False) -> Snapshot:
        record = loader.load(self.root, saving="for a check" if for_a_check else "now")
        self._unreadable = {path for path, source in record.files.items() if not source.digest}
        if SETTINGS in self._unsaved:
            record = loader.with_settings(record, self._settings_bytes())
        unsaved_entries = {
            path: _encoded(text) for path, text in self._unsaved.items() if is_entry_path(path)
        }
        if not unsaved_entries:
            return record
        return loader.with_files(record, unsaved_entries)

    def _caught_up(self, record: Snapshot) -> Snapshot:
        on_disk, unreadable = scan(self.root, record.cache)
        # Only a whole load takes in other settings, or reports why a file cannot be read.
        if set(unreadable) != self._unreadable or self._settings_bytes() != record.settings_text:
            return self._load()
        last_seen = {path: source.digest for path, source in record.files.items()}
        saved = (last_seen.keys() | on_disk.keys()) - self._unsaved.keys() - self._unreadable
        changed = [path for path in saved if last_seen.get(path) != on_disk.get(path)]
        if not changed:
            return record
        return loader.with_files(record, {path: self._bytes_on_disk(path) for path in changed})

    def _settings_bytes(self) -> bytes:
        if SETTINGS in self._unsaved:
            return _encoded(self._unsaved[SETTINGS])
        return self._bytes_on_disk(SETTINGS) or b""

    def _bytes_on_disk(self, path: str) -> bytes | None:
        file = self.root / path
        if not file.is_file():
            return None
        return read_bytes(file, ENTRY_BYTES)


def _encoded(text: str) -> bytes:
    """An editor may send half of a surrogate pair, which UTF-8 cannot hold."""
    return text.encode(errors="replace")
