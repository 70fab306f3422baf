"""The earlier versions of entries, read from git's history a file at a time."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import PurePosixPath

from record.engine.entryfile import read_entry
from record.engine.snapshot import Snapshot
from record.model.entries import Entry
from record.store.gitlog import FileChange, GitLog


class Versions:
    """Each blob and each tree is fetched once."""

    def __init__(self, record: Snapshot) -> None:
        self.record = record
        self.git = GitLog(record.root)
        self._blobs_by_name = cache(self._find_blobs_by_name)
        self._contents: dict[str, bytes] = {}
        self._entries: dict[str, Entry | None] = {}

    def changes(
        self, revisions: Sequence[str], paths: Iterable[str], *, most: int
    ) -> list[FileChange]:
        """As `GitLog.changes`. Their blobs are fetched in one call."""
        changes = self.git.changes(revisions, paths, most=most)
        blobs = {change.old_blob for change in changes} | {change.new_blob for change in changes}
        self._contents |= self.git.blobs(blobs - {"", *self._contents})
        return changes

    def entry(self, blob: str) -> Entry | None:
        """None if there is no such file, or it is damaged."""
        if not blob:
            return None
        if blob not in self._entries:
            data = self._contents.get(blob) or self.git.blobs([blob])[blob]
            file = read_entry(data, self.record.registry)
            self._entries[blob] = None if file.is_damaged else file.entry
        return self._entries[blob]

    def blobs_in(self, commit: str, paths: set[str]) -> list[str]:
        """A commit's files that have the name of one of these, in whichever folder."""
        blobs_by_name = self._blobs_by_name(commit)
        blobs: list[str] = []
        for path in paths:
            blobs += blobs_by_name.get(_file_name(path), ())
        return blobs

    def _find_blobs_by_name(self, commit: str) -> dict[str, list[str]]:
        blobs: dict[str, list[str]] = {}
        for path, blob in self.git.tree(commit).items():
            blobs.setdefault(_file_name(path), []).append(blob)
        return blobs


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def paths_of(entry: Entry, path: str) -> set[str]:
    """Where an entry's file is, and where it was before each rename."""
    former = {str(PurePosixPath(path).with_stem(alias)) for alias in entry.aliases}
    return {path, *former}
