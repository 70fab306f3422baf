"""What git holds of a record: its index and its commits."""

import contextlib
import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from record.model.errors import RecordError, UsageError
from record.store.files import SETTINGS, is_entry_path

Tree = dict[str, str]
_SYMLINK = "120000"
# By SHA-1 and by SHA-256.
_EMPTY_BLOBS = ("e69de29bb2d1", "473a0f4c3be8")
_UNUSUAL = (_SYMLINK, *(f"{mode} {blob}" for mode in ("100644", "100755") for blob in _EMPTY_BLOBS))
_VERSIONS_TRIED = 20


class Git:
    """Trees map a path, relative to the record's root, to a blob's name."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.symlinks: set[str] = set()
        self._index: Tree | None = None
        self._environment = dict(os.environ)
        if "GIT_DIR" in os.environ and "GIT_WORK_TREE" not in os.environ:
            # Hooks in a linked worktree get GIT_DIR alone, which would make the record's folder the top.
            del self._environment["GIT_DIR"]
        place = self._run(
            "rev-parse", "--absolute-git-dir", "--show-prefix", "--show-toplevel", check=False
        ).split(b"\n")
        self._folder = Path(os.fsdecode(place[0])) if place[0] else None
        # From the top of the repository to the record's root.
        self.prefix = os.fsdecode(place[1]) if place[0] else ""
        self.top = Path(os.fsdecode(place[2])) if len(place) > 2 else root

    @property
    def has_read_its_index(self) -> bool:
        return self._index is not None

    @property
    def exists(self) -> bool:
        return self._folder is not None

    def require(self, purpose: str) -> "Git":
        if not self.exists:
            with contextlib.suppress(FileNotFoundError):
                if b"safe.directory" in (reason := self._finished("rev-parse").stderr):
                    raise RecordError(
                        f"{purpose} compares with git, which says: {reason.decode(errors='replace').strip()}"
                    )
            raise RecordError(
                f"{purpose} compares with git, but {self.root} is not in a git repository"
            )
        return self

    def commit(self, revision: str) -> str | None:
        found = self._run(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}", check=False
        )
        return found.decode().strip() or None

    def existing_commit(self, revision: str) -> str:
        if commit := self.commit(revision):
            return commit
        raise UsageError(f"git knows no commit called “{revision}”")

    def merge_heads(self) -> list[str]:
        """The pre-merge-commit hook runs before MERGE_HEAD is written, when only the environment names them."""
        marker = self._folder / "MERGE_HEAD" if self._folder else None
        if marker and marker.exists():
            return marker.read_text().split()
        named = (
            name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")
        )
        return [
            commit
            for commit in named
            if self.commit(commit) and self.merge_base(commit, "HEAD") != commit
        ]

    def merges(self, base: str, commit: str) -> list[list[str]]:
        """Each merge that the commit has and the base lacks, newest first, followed by its parents."""
        listed = self._run(
            "rev-list", "--merges", "--parents", commit, *[f"^{base}"] * bool(base), check=False
        )
        return [line.split() for line in listed.decode().splitlines()]

    def merge_bases(self, first: str, *others: str) -> list[str]:
        """Oldest first."""
        return self._run("merge-base", "--all", first, *others, check=False).decode().split()[::-1]

    def other_worktrees(self) -> list["Git"]:
        """This record in each of them."""
        lines = os.fsdecode(self._run("worktree", "list", "--porcelain", check=False)).splitlines()
        tops = (
            Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")
        )
        return [
            Git(top / self.prefix)
            for top in tops
            if top != self.top and (top / self.prefix).is_dir()
        ]

    def uncommitted_entries(self) -> list[str]:
        new = self._run("ls-files", "-z", "--others", "--modified", "notes", check=False)
        staged = self._run("diff", "-z", "--cached", "--name-only", "--relative", check=False)
        return [path for path in os.fsdecode(new + staged).split("\0") if is_entry_path(path)]

    def merge_base(self, first: str, *others: str) -> str | None:
        return self._run("merge-base", first, *others, check=False).decode().strip() or None

    def first_day_after(self, commit: str) -> str:
        """The earliest day of the commits that HEAD has and this one lacks, or nothing."""
        return min(
            self._run("log", "--format=%as", f"{commit}..HEAD", check=False).decode().split(),
            default="",
        )

    def branches(self, *under: str) -> set[str]:
        names = under or ("refs/heads", "refs/remotes")
        return set(self._run("for-each-ref", "--format=%(objectname)", *names).decode().split())

    def own_emails(self) -> list[str]:
        """As a commit would have it, and as configured."""
        configured = self._run("config", "user.email", check=False).decode(errors="replace").strip()
        return [os.environ.get("GIT_AUTHOR_EMAIL", ""), configured]

    def ignores(self, path: str) -> bool:
        return bool(self._run("check-ignore", "--no-index", f"{path}/any.yaml", check=False))

    def all_paths(self, commit: str) -> list[str]:
        """From the top of the repository."""
        return os.fsdecode(self._run("ls-tree", "-rz", "--full-tree", "--name-only", commit)).split(
            "\0"
        )

    def earlier_versions(self, commit: str, path: str) -> Iterator[bytes]:
        """Newest first."""
        commits = self._run(
            "rev-list", f"-n{_VERSIONS_TRIED}", commit, "--", f":(literal){path}", check=False
        )
        return (
            self._run("cat-file", "blob", f"{one}:./{path}", check=False)
            for one in commits.decode().split()[1:]
        )

    def index(self) -> Tree:
        """It is read for every commit, so the rows are cut by their fixed widths and not split by `_rows`."""
        listing = self._listing("ls-files", "--stage")
        rows, tab = listing.split("\0")[:-1], listing.find("\t")
        tree = {row[tab + 1 :]: row[len(_SYMLINK) + 1 : tab - 2] for row in rows}
        for path in [one for one in tree if one[-5:] != ".yaml" or "/." in one or "/_" in one]:
            if not is_entry_path(path):
                del tree[path]
        unusual = [
            row
            for row in rows
            if (row[tab - 1] != "0" or row.startswith(_UNUSUAL)) and row[tab + 1 :] in tree
        ]
        if conflict := next((row[tab + 1 :] for row in unusual if row[tab - 1] != "0"), None):
            raise RecordError(
                f"{conflict} has an unresolved merge conflict; resolve it and `git add` it"
            )
        if unusual:
            # What `git add -N` has only announced is in no commit.
            announced = self._run(
                "diff", "-z", "--name-only", "--relative", "--no-renames", "--diff-filter=A"
            )
            for path in os.fsdecode(announced).split("\0"):
                tree.pop(path, None)
        self.symlinks, self._index = (
            {row[tab + 1 :] for row in unusual if row.startswith(_SYMLINK)} & tree.keys(),
            tree,
        )
        return tree

    def _from_the_index(self, commit: str) -> Tree | None:
        """A commit's files, from how git says that they differ from the index. None if there are links to follow."""
        if self._index is None or self.symlinks:
            return None
        tree = dict(self._index)
        fields = self._listing(
            "diff-index", "--cached", "--raw", "--no-renames", "--relative", "--no-abbrev", commit
        ).split("\0")
        for facts, path in zip(fields[::2], fields[1::2], strict=False):
            mode, _, blob, _, change = facts.removeprefix(":").split()
            if mode == _SYMLINK:
                return None
            if change == "A":
                tree.pop(path, None)
            elif is_entry_path(path) or path == SETTINGS:
                tree[path] = blob
        return tree

    def tree(self, commit: str | None, folder: str | None = None) -> Tree:
        """`folder` leads from the top of the repository to where the record then was, if that is elsewhere."""
        if not commit:
            return {}
        if folder is None and (known := self._from_the_index(commit)) is not None:
            return known
        where = ("--full-tree", f"{commit}:{folder}") if folder is not None else (commit,)
        rows = self._rows("ls-tree", "-r", *where)
        links = [path for (mode, _, _), path in rows if mode == _SYMLINK]
        files = {path: blob for (mode, _, blob), path in rows if mode != _SYMLINK}
        return files | self._followed(commit, self.prefix if folder is None else folder, links)

    def _followed(self, commit: str, folder: str, links: list[str]) -> Tree:
        """The files that links point at, where the commit holds those too."""
        found = {}
        for link in links:
            name = os.fsencode(f"{commit}:{folder}{link}")
            answer = (
                self._run("cat-file", "--batch-check", "--follow-symlinks", given=name)
                .decode()
                .split()
            )
            if answer[1:2] == ["blob"]:
                found[link] = answer[0]
        return found

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        wanted = list(dict.fromkeys(names))
        output = (
            self._run("cat-file", "--batch", given="\n".join(wanted).encode()) if wanted else b""
        )
        found, at = {}, 0
        for name in wanted:
            start = output.index(b"\n", at) + 1
            size = output[at:start].split()[-1]
            if not size.isdigit():
                raise RecordError(f"git has lost the object {name}; run `git fsck`")
            found[name] = output[start : start + int(size)]
            at = start + int(size) + 1
        return found

    def _rows(self, *command: str) -> list[tuple[list[str], str]]:
        rows = (row.partition("\t") for row in self._listing(*command).split("\0"))
        return [
            (facts.split(), path)
            for facts, _, path in rows
            if is_entry_path(path) or path == SETTINGS
        ]

    def _listing(self, command: str, *arguments: str) -> str:
        return os.fsdecode(self._run(command, "-z", *arguments, "--", "notes", SETTINGS))

    def _run(self, *arguments: str, given: bytes = b"", check: bool = True) -> bytes:
        try:
            done = self._finished(*arguments, given=given)
        except FileNotFoundError:
            return b""
        if check and done.returncode:
            raise RecordError(
                f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}"
            )
        return done.stdout

    def _finished(
        self, *arguments: str, given: bytes = b""
    ) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(
            ["git", *arguments],
            cwd=self.root,
            env=self._environment,
            input=given,
            capture_output=True,
        )
