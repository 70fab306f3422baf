"""What git holds of a record: its index and its commits."""

import contextlib
import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from record.model.errors import RecordError, UsageError
from record.store.files import SETTINGS, is_entry_path, is_record_file

# The name of each file's blob, by its path from the record's root.
Tree = dict[str, str]

_SYMLINK_MODE = "120000"
# How the name of the empty blob starts, by SHA-1 and by SHA-256. `git add -N` stages that blob.
_EMPTY_BLOBS = ("e69de29bb2d1", "473a0f4c3be8")
# How many commits back an earlier version of a file is looked for.
_VERSIONS_TRIED = 20


class Git:
    def __init__(self, root: Path) -> None:
        self.root = root
        # The entry files that git's index holds as links. It is filled by `index`.
        self.symlinks: set[str] = set()
        # The top of the repository, and the path from there to the record's root.
        self.top = root
        self.prefix = ""
        self._git_folder: Path | None = None
        self._index: Tree | None = None
        self._environment = dict(os.environ)
        if "GIT_WORK_TREE" not in os.environ:
            # A hook in a linked worktree gets GIT_DIR alone, and git would then take the record's
            # folder for the top.
            self._environment.pop("GIT_DIR", None)
        self._locate()

    def _locate(self) -> None:
        questions = ("--absolute-git-dir", "--show-prefix", "--show-toplevel")
        answers = os.fsdecode(self._run("rev-parse", *questions, check=False)).split("\n")
        if answers[0]:
            self._git_folder = Path(answers[0])
            self.prefix = answers[1]
        if len(answers) > 2:
            self.top = Path(answers[2])

    @property
    def has_read_its_index(self) -> bool:
        return self._index is not None

    @property
    def exists(self) -> bool:
        """Whether the record is in a repository."""
        return self._git_folder is not None

    def require(self, purpose: str) -> "Git":
        """Raises unless the record is in a repository that git will use."""
        if self.exists:
            return self
        with contextlib.suppress(FileNotFoundError):
            reason = as_text(self._process("rev-parse").stderr)
            if "safe.directory" in reason:
                raise RecordError(f"{purpose} compares with git, which says: {reason}")
        raise RecordError(
            f"{purpose} compares with git, but {self.root} is not in a git repository"
        )

    # Commits and branches.

    def commit(self, revision: str) -> str | None:
        commit = f"{revision}^{{commit}}"
        return self._ask("rev-parse", "-q", "--verify", "--end-of-options", commit) or None

    def existing_commit(self, revision: str) -> str:
        commit = self.commit(revision)
        if not commit:
            raise UsageError(f"git knows no commit called “{revision}”")
        return commit

    def merge_heads(self) -> list[str]:
        """The commits that are being merged into HEAD."""
        if self._git_folder and (self._git_folder / "MERGE_HEAD").exists():
            return (self._git_folder / "MERGE_HEAD").read_text().split()
        # The pre-merge-commit hook runs before that file is written, so its environment tells.
        heads = []
        for variable in os.environ:
            if not variable.startswith("GITHEAD_"):
                continue
            commit = variable.removeprefix("GITHEAD_")
            if self.commit(commit) and self.merge_base(commit, "HEAD") != commit:
                heads.append(commit)
        return heads

    def merges(self, base: str, commit: str) -> list[list[str]]:
        """Each merge that the commit has and the base lacks, with its parents. Newest first."""
        revisions = [commit]
        if base:
            revisions.append(f"^{base}")
        lines = self._ask("rev-list", "--merges", "--parents", *revisions).splitlines()
        return [line.split() for line in lines]

    def merge_base(self, first: str, *others: str) -> str | None:
        return self._ask("merge-base", first, *others) or None

    def merge_bases(self, first: str, *others: str) -> list[str]:
        """Oldest first."""
        newest_first = self._ask("merge-base", "--all", first, *others).split()
        return list(reversed(newest_first))

    def first_day_after(self, commit: str) -> str:
        """The earliest day of the commits that HEAD has and this one lacks, or nothing."""
        days = self._ask("log", "--format=%as", f"{commit}..HEAD").split()
        return min(days, default="")

    def branches(self, *under: str) -> set[str]:
        """The last commit of each branch under these refs, or of every local and remote one."""
        refs = under or ("refs/heads", "refs/remotes")
        return set(self._run("for-each-ref", "--format=%(objectname)", *refs).decode().split())

    # Working trees.

    def other_worktrees(self) -> list["Git"]:
        """This record, in each other worktree that has it."""
        listing = os.fsdecode(self._run("worktree", "list", "--porcelain", check=False))
        others = []
        for line in listing.splitlines():
            if not line.startswith("worktree "):
                continue
            top = Path(line.removeprefix("worktree "))
            if top != self.top and (top / self.prefix).is_dir():
                others.append(Git(top / self.prefix))
        return others

    def uncommitted_entries(self) -> list[str]:
        unstaged = self._run("ls-files", "-z", "--others", "--modified", "notes", check=False)
        staged = self._run("diff", "-z", "--cached", "--name-only", "--relative", check=False)
        paths = os.fsdecode(unstaged + staged).split("\0")
        return list(filter(is_entry_path, paths))

    def own_emails(self) -> list[str]:
        """The address that a commit would have, and the one that is configured."""
        return [os.environ.get("GIT_AUTHOR_EMAIL", ""), self._ask("config", "user.email")]

    def ignores(self, path: str) -> bool:
        """Whether git would ignore an entry file in this folder."""
        return bool(self._ask("check-ignore", "--no-index", f"{path}/any.yaml"))

    # Trees and blobs.

    def all_paths(self, commit: str) -> list[str]:
        """Every file of a commit, from the top of the repository."""
        listing = self._run("ls-tree", "-rz", "--full-tree", "--name-only", commit)
        return os.fsdecode(listing).split("\0")

    def earlier_versions(self, commit: str, path: str) -> Iterator[bytes]:
        """What a file held before its last change up to a commit, newest first."""
        limit = f"-n{_VERSIONS_TRIED}"
        changes = self._ask("rev-list", limit, commit, "--", f":(literal){path}").split()
        for earlier in changes[1:]:
            yield self._run("cat-file", "blob", f"{earlier}:./{path}", check=False)

    def index(self) -> Tree:
        """The record's files as they would be committed. Raises if any has a conflict."""
        listing = self._listing("ls-files", "--stage")
        # Each row is "MODE BLOB STAGE\tPATH". This runs at every commit, so rows are cut at their
        # fixed widths, which is much quicker than splitting them.
        tab = listing.find("\t")
        blob_column = slice(len(_SYMLINK_MODE) + 1, tab - 2)
        tree = {}
        symlinks = set()
        has_empty_files = False
        for row in listing.split("\0"):
            path = row[tab + 1 :]
            is_plainly_an_entry = path[-5:] == ".yaml" and "/." not in path and "/_" not in path
            if not is_plainly_an_entry and not is_record_file(path):
                continue
            if row[tab - 1] != "0":
                raise RecordError(
                    f"{path} has an unresolved merge conflict; resolve it and `git add` it"
                )
            blob = row[blob_column]
            tree[path] = blob
            if row.startswith(_SYMLINK_MODE):
                symlinks.add(path)
            elif blob.startswith(_EMPTY_BLOBS):
                has_empty_files = True
        if symlinks or has_empty_files:
            for path in self._only_announced():
                tree.pop(path, None)
        self.symlinks = symlinks & tree.keys()
        self._index = tree
        return tree

    def tree(self, commit: str | None, folder: str | None = None) -> Tree:
        """The record's files in a commit.

        If the record was then somewhere else, `folder` leads there from the top of the repository.
        """
        if not commit:
            return {}
        if folder is None:
            tree = self._tree_from_the_index(commit)
            if tree is not None:
                return tree
            folder = self.prefix
            rows = self._rows("ls-tree", "-r", commit)
        else:
            rows = self._rows("ls-tree", "-r", "--full-tree", f"{commit}:{folder}")
        files = {}
        linked_files = {}
        for (mode, _, blob), path in rows:
            if mode != _SYMLINK_MODE:
                files[path] = blob
                continue
            target = self._blob_behind_link(f"{commit}:{folder}{path}")
            if target:
                linked_files[path] = target
        return files | linked_files

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        wanted = list(dict.fromkeys(names))
        if not wanted:
            return {}
        # For each, git gives a line that ends in the size, then the bytes, then a line end.
        output = self._run("cat-file", "--batch", given="\n".join(wanted).encode())
        contents = {}
        position = 0
        for name in wanted:
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            if not size.isdigit():
                raise RecordError(f"git has lost the object {name}; run `git fsck`")
            end = start + int(size)
            contents[name] = output[start:end]
            position = end + 1
        return contents

    def _only_announced(self) -> list[str]:
        """The files that `git add -N` has put in the index, and that no commit would hold."""
        options = ("-z", "--name-only", "--relative", "--no-renames", "--diff-filter=A")
        return os.fsdecode(self._run("diff", *options)).split("\0")

    def _tree_from_the_index(self, commit: str) -> Tree | None:
        """A short cut, by how a commit differs from the index. None if links must be followed."""
        if self._index is None or self.symlinks:
            return None
        tree = dict(self._index)
        options = ("--cached", "--raw", "--no-renames", "--relative", "--no-abbrev")
        # The facts of each change alternate with its path.
        fields = self._listing("diff-index", *options, commit).split("\0")
        for facts, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, _, old_blob, _, change = facts.removeprefix(":").split()
            if old_mode == _SYMLINK_MODE:
                return None
            if change == "A":
                tree.pop(path, None)
            elif is_record_file(path):
                tree[path] = old_blob
        return tree

    def _blob_behind_link(self, link: str) -> str | None:
        """None unless the commit also holds the file that the link points at."""
        output = self._run(
            "cat-file", "--batch-check", "--follow-symlinks", given=os.fsencode(link)
        )
        answer = output.decode().split()
        if len(answer) > 1 and answer[1] == "blob":
            return answer[0]
        return None

    # Running git.

    def _rows(self, *command: str) -> list[tuple[list[str], str]]:
        """The facts and the path that a listing gives for each of the record's files."""
        rows = []
        for row in self._listing(*command).split("\0"):
            facts, _, path = row.partition("\t")
            if is_record_file(path):
                rows.append((facts.split(), path))
        return rows

    def _listing(self, command: str, *arguments: str) -> str:
        return os.fsdecode(self._run(command, "-z", *arguments, "--", "notes", SETTINGS))

    def _ask(self, *arguments: str) -> str:
        """The output of a command whose failure is an answer too."""
        return as_text(self._run(*arguments, check=False))

    def _run(self, *arguments: str, given: bytes = b"", check: bool = True) -> bytes:
        """The output. Where git is not installed, that is nothing."""
        try:
            process = self._process(*arguments, given=given)
        except FileNotFoundError:
            return b""
        if check and process.returncode:
            raise RecordError(f"git {arguments[0]} failed: {as_text(process.stderr)}")
        return process.stdout

    def _process(self, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            ["git", *arguments],
            cwd=self.root,
            env=self._environment,
            input=given,
            capture_output=True,
        )


def as_text(output: bytes) -> str:
    return output.decode(errors="replace").strip()
