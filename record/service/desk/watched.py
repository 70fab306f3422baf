"""A live record that is told of changes, and so need not look at every file for each request."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from record.engine import loader
from record.engine.snapshot import Snapshot
from record.service.live import LiveRecord
from record.site.watching import saves
from record.store.files import digest_of, is_entry_path

# Up to this many files, looking at them all takes only a few milliseconds.
_MOST_FILES_ALWAYS_SCANNED = 500


class WatchedRecord(LiveRecord):
    """There are two signs of a change.

    The operating system reports each saved file, but a moment late. Every command replaces files
    by renaming, which changes their folder's time at once, so no write misses another's. An edit in
    place that has not been reported yet is still safe: a file is compared before it is replaced.
    """

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._is_watching = False
        # The files that may differ from the snapshot. None means any.
        self._suspects: set[str] | None = None
        self._folder_times: dict[str, int] = {}

    def changes_on_disk(self) -> Iterator[None]:
        """Yields whenever files may have changed. It never ends."""
        try:
            for paths in saves(self.root, also_read=set):
                if paths == []:
                    continue
                with self.lock:
                    self._is_watching = True
                    self._suspect(paths)
                yield
        finally:
            self._is_watching = False

    def look_at_every_file_again(self) -> None:
        """Some drives report no changes."""
        with self.lock:
            self._suspect(None)

    def note_write(self, changed: Snapshot) -> None:
        """Its files are suspects, since the write may yet be refused."""
        with self.lock:
            before = self.snapshot.files
            after = changed.files
            self._suspect([path for path in after if before.get(path) is not after[path]])
            self._suspect([path for path in before if path not in after])
            super().note_write(changed)

    def note_own_write(self, moves: Mapping[str, str]) -> None:
        """Call this while the folder is still locked, so that its times tell of no other write."""
        self._suspect([*moves, *moves.values()])
        self._folder_times = self._times_of(list(self._folder_times))

    def _suspect(self, paths: list[str] | None) -> None:
        if paths is None:
            self._suspects = None
        elif self._suspects is not None:
            self._suspects.update(paths)

    def _caught_up(self, record: Snapshot) -> Snapshot:
        caught_up = self._with_suspects_read_again(record)
        if caught_up is None:
            self._suspects = None
            # The times are taken first, so that a write during the scan is seen next time.
            self._folder_times = self._times_of(_folders_of(record))
            caught_up = super()._caught_up(record)
        self._suspects = set()
        return caught_up

    def _with_suspects_read_again(self, record: Snapshot) -> Snapshot | None:
        """None if only a look at every file can tell."""
        is_small = len(record.files) <= _MOST_FILES_ALWAYS_SCANNED
        if is_small or not self._is_watching or self._suspects is None or self._unreadable:
            return None
        if self._times_of(list(self._folder_times)) != self._folder_times:
            return None
        if self._settings_bytes() != record.settings_text:
            return None
        changed = [path for path in self._suspects if not self._is_as_seen(record, path)]
        return loader.with_paths_read_again(record, changed)

    def _is_as_seen(self, record: Snapshot, path: str) -> bool:
        source = record.files.get(path)
        if not source:
            return is_entry_path(path) and not os.path.lexists(self.root / path)
        try:
            return digest_of((self.root / path).read_bytes()) == source.digest
        except OSError:
            return False

    def _times_of(self, folders: list[str]) -> dict[str, int]:
        times = {}
        for folder in folders:
            try:
                times[folder] = (self.root / folder).stat().st_mtime_ns
            except OSError:
                times[folder] = 0
        return times


def _folders_of(record: Snapshot) -> list[str]:
    """Those that hold entries, and those into which a new entry would go."""
    folders = {path.rpartition("/")[0] for path in record.files}
    folders.update(kind.folder for kind in record.registry.kinds)
    return ["notes", *folders]
