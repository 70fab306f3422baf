"""Free numbers for new entries."""

import functools
from pathlib import Path

from record.engine.entryfile import id_from_name, outline_without_parsing
from record.engine.snapshot import Snapshot
from record.model.kinds import EntryKind
from record.store.git import Git


class Numbers:
    """Hands out ids that are free here, in other worktrees, and on every branch that git knows."""

    def __init__(self, record: Snapshot) -> None:
        registry = record.registry
        self.taken = set(record.names)
        for path, source in record.files.items():
            # Most files are named for their id, which is taken already. To read a name is slow.
            if not path.endswith(f"/{source.id}.yaml"):
                self.taken.add(id_from_name(path, registry))
        for path, data in _files_elsewhere(record):
            # Ids are ASCII. Dropping all else, and the zeros of UTF-16, reads any encoding.
            text = data.decode("ascii", "ignore").replace("\0", "")
            outline = outline_without_parsing(text, registry)
            self.taken.add(outline.id)
            self.taken.update(outline.aliases)
            self.taken.add(id_from_name(path, registry))
        self._last: dict[EntryKind, int] = {}

    def next(self, kind: EntryKind) -> str:
        if kind not in self._last:
            self._last[kind] = self._highest_taken(kind)
        number = self._last[kind] + 1
        while f"{kind.prefix}-{number}" in self.taken:
            number += 1
        self._last[kind] = number
        return f"{kind.prefix}-{number}"

    def _highest_taken(self, kind: EntryKind) -> int:
        highest = 0
        for name in self.taken:
            prefix, _, tail = name.partition("-")
            if prefix == kind.prefix and tail.isdigit():
                highest = max(highest, int(tail))
        return highest


def _files_elsewhere(record: Snapshot) -> list[tuple[str, bytes]]:
    """The path and bytes of the files that other branches and worktrees have, and this lacks."""
    git = Git(record.root)
    if not git.exists:
        return []
    worktrees = git.other_worktrees()
    commits = set(git.branches())
    for worktree in worktrees:
        if head := worktree.commit("HEAD"):
            commits.add(head)

    present = {source.digest for source in record.files.values()}
    path_of_blob = {}
    for path, blobs in _versions_in(record.root, frozenset(commits)).items():
        for blob in blobs - present:
            path_of_blob[blob] = path
    files = [(path_of_blob[blob], data) for blob, data in git.blobs(path_of_blob).items()]

    for worktree in worktrees:
        for path in worktree.uncommitted_entries():
            file = worktree.root / path
            if file.is_file():
                files.append((file.name, file.read_bytes()))
    return files


# A server asks about the same commits for each new entry, and a commit never changes.
@functools.lru_cache(maxsize=1)
def _versions_in(root: Path, commits: frozenset[str]) -> dict[str, set[str]]:
    return Git(root).versions(commits)
