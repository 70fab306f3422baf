"""How the record's files came to be as they are: which commit changed which, and when."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from record.store.files import is_record_file
from record.store.git import ANY_PATH, Git, day_written
from record.store.gitprocess import OBJECT_NAME, unexpected

# As revisions, these give every commit that git still knows, even one that was rebased away.
EVERY_COMMIT = ("--all", "--reflog")

# With more paths than this the command line could be too long, so all of notes/ is asked for.
_MOST_PATHS = 100
_FACTS = re.compile(rf":\d{{6}} \d{{6}} ({OBJECT_NAME}) ({OBJECT_NAME}) [AMDT]")
_TIMES = re.compile(rb"^author .*> +(\d+) \S+\ncommitter .*> +(\d+) ", re.MULTILINE)
_PARENT = re.compile(rb"^parent (\w+)$", re.MULTILINE)


class LoggedCommit(NamedTuple):
    name: str
    parents: tuple[str, ...]
    # The day on the author's own clock.
    day: str
    # In seconds. A rebase or cherry-pick keeps the first of these, and renews the second.
    written_at: int
    committed_at: int

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def was_rewritten(self) -> bool:
        return self.committed_at > self.written_at


class FileChange(NamedTuple):
    """How a file differs between a commit and one of its parents. An absent file has no blob."""

    commit: LoggedCommit
    path: str
    old_blob: str
    new_blob: str


class GitLog(Git):
    def changes(
        self, revisions: Sequence[str], paths: Iterable[str] = (), *, most: int | None = None
    ) -> list[FileChange]:
        """The changes to these files, or to all entries, in at most so many commits.

        They come newest first, and a commit always comes before its parents.
        """
        wanted = set(paths)
        pathspecs = ["notes"]
        if 0 < len(wanted) <= _MOST_PATHS:
            pathspecs = [f":(literal){path}" for path in sorted(wanted)]
        options = ["--full-history", "--date-order"]
        if most:
            options.append(f"-n{most}")
        names = self._names("rev-list", *options, *revisions, "--", *pathspecs)
        changes = self._changes_in(names, pathspecs)
        return [change for change in changes if not wanted or change.path in wanted]

    def holds(self, tip: str, commit: str) -> bool:
        """Whether a commit is the tip, or one of its ancestors."""
        return self.merge_base(tip, commit) == commit

    def _changes_in(self, names: list[str], pathspecs: list[str]) -> list[FileChange]:
        if not names:
            return []
        commits = {
            name: _logged(name, text) for name, text in self._objects(names, "commit").items()
        }
        options = ("--stdin", "-r", "-m", "--root", "--raw", "--no-renames", "--no-abbrev")
        given = "".join(f"{name}\n" for name in names).encode()
        answer = self._fields(
            ANY_PATH, "diff-tree", *options, "--relative", "--", *pathspecs, given=given
        )
        # A commit's name is followed by its changes, each of which is its facts and then its path.
        fields = iter(answer)
        commit = None
        changes = []
        for field in fields:
            if field in commits:
                commit = commits[field]
                continue
            facts = _FACTS.fullmatch(field)
            path = next(fields, "")
            if not commit or not facts or not path:
                raise unexpected("diff-tree", field)
            if is_record_file(path):
                old_blob, new_blob = map(_blob_or_nothing, facts.groups())
                changes.append(FileChange(commit, path, old_blob, new_blob))
        return changes


def _logged(name: str, text: bytes) -> LoggedCommit:
    header, _, _ = text.partition(b"\n\n")
    times = _TIMES.search(header)
    if not times:
        raise unexpected("cat-file", header.decode(errors="replace"))
    parents = tuple(parent.decode() for parent in _PARENT.findall(header))
    return LoggedCommit(name, parents, day_written(text), int(times[1]), int(times[2]))


def _blob_or_nothing(blob: str) -> str:
    """Git writes zeros for the side of a change on which there is no file."""
    return blob if blob.strip("0") else ""
