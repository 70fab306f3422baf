"""What git holds of a record: its index and its commits."""

import datetime
import itertools
import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from record.model.errors import RecordError, UsageError
from record.store.files import SETTINGS, is_entry_path, is_record_file
from record.store.gitprocess import OBJECT_NAME, GitProcess, NoGitError, unexpected

# The name of each file's blob, by its path from the record's root.
Tree = dict[str, str]

_SYMLINK_MODE = "120000"
# How the name of the empty blob starts, by SHA-1 and by SHA-256. `git add -N` stages that blob.
_EMPTY_BLOBS = ("e69de29bb2d1", "473a0f4c3be8")
# How many commits back an earlier version of a file is looked for.
_VERSIONS_TRIED = 20
# The exit status with which git gives up, as it does at a revision or path that names nothing.
_FATAL = 128
_RECORD_PATHS = ("--", "notes", SETTINGS)

# The shapes of git's answers.
ANY_PATH = ".+"
INDEX_ROW = rf"\d{{6}} {OBJECT_NAME} [0-3]\t.+"
_TREE_ROW = rf"\d{{6}} (?:blob|commit) {OBJECT_NAME}\t.+"
_CHANGE = re.compile(rf":(\d{{6}}) (\d{{6}}) ({OBJECT_NAME}) ({OBJECT_NAME}) ([AMDTU])")
_OBJECT_HEADER = re.compile(rb"(\w+) (\w+) (\d+)\n")
_AUTHOR_TIME = re.compile(rb"^author .*> +(\d+) ([-+])(\d+)(\d\d)$", re.MULTILINE)


class _Change(NamedTuple):
    old_mode: str
    new_mode: str
    old_blob: str
    new_blob: str
    # Such as A for added, or D for deleted.
    status: str
    path: str


class Git(GitProcess):
    def __init__(self, root: Path) -> None:
        super().__init__(root)
        # The entry files that git's index holds as links. It is filled by `index`.
        self.symlinks: set[str] = set()
        self._index: Tree | None = None

    @property
    def has_read_its_index(self) -> bool:
        return self._index is not None

    def require(self, purpose: str) -> Self:
        """Raises unless the record is in a repository that git will use."""
        if not self.exists:
            raise RecordError(f"{purpose} compares with git, {self._why_unusable()}")
        return self

    # Commits and branches.

    def commit(self, revision: str) -> str | None:
        """None if there is no such commit, as there is no HEAD before the first."""
        # Git would take the one for an option, and the other for the end of a range.
        if not self.exists or revision.startswith(("-", "^")):
            return None
        names = self._names("rev-parse", "-q", "--verify", f"{revision}^{{commit}}", no=[1, _FATAL])
        if names:
            return names[0]
        if revision == "HEAD":
            self._refuse_a_broken_head()
        return None

    def _refuse_a_broken_head(self) -> None:
        """A last commit that cannot be read must not be taken for none, which guards nothing."""
        names_an_object = self._ask("rev-parse", "-q", "--verify", "HEAD")
        names_a_branch = self._run("symbolic-ref", "-q", "HEAD", no=[1, _FATAL])
        if names_an_object or not names_a_branch:
            raise RecordError("git cannot read the last commit; run `git fsck`")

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
        shape = f"{OBJECT_NAME}(?: {OBJECT_NAME})+"
        lines = self._lines(shape, "rev-list", "--merges", "--parents", *self._range(base, commit))
        return [line.split() for line in lines]

    def merge_base(self, first: str, *others: str) -> str | None:
        bases = self._names("merge-base", first, *others, no=[1])
        return bases[0] if bases else None

    def merge_bases(self, first: str, *others: str) -> list[str]:
        """Oldest first."""
        newest_first = self._names("merge-base", "--all", first, *others, no=[1])
        return list(reversed(newest_first))

    def first_day_after(self, commit: str) -> str:
        """The earliest day of the commits that HEAD has and this one lacks, or nothing."""
        later = self._names("rev-list", *self._range(commit, "HEAD"))
        return min(map(day_written, self._objects(later, "commit").values()), default="")

    def branches(self, *under: str) -> set[str]:
        """The last commit of each branch under these refs, or of every local and remote one."""
        refs = under or ("refs/heads", "refs/remotes")
        return set(self._names("for-each-ref", "--format=%(objectname)", *refs))

    def _range(self, base: str, commit: str) -> list[str]:
        """The arguments of `rev-list` for the commits that the one has and the base lacks."""
        if commit == "HEAD" and not self.commit("HEAD"):
            return [base, f"^{base}", "--"]
        # Without the dashes, git refuses a revision that is also the name of a file.
        if base:
            return [commit, f"^{base}", "--"]
        return [commit, "--"]

    # Working trees.

    def other_worktrees(self) -> list["Git"]:
        """This record, in each other worktree that has it."""
        listing = os.fsdecode(self._run("worktree", "list", "--porcelain"))
        others = []
        for line in listing.split("\n"):
            if not line.startswith("worktree "):
                continue
            top = Path(line.removeprefix("worktree "))
            if top != self.top and (top / self.prefix).is_dir():
                others.append(Git(top / self.prefix))
        return [other for other in others if other.exists]

    def uncommitted_entries(self) -> list[str]:
        paths = self._fields(ANY_PATH, "ls-files", "--others", "--modified", "--", "notes")
        if head := self.commit("HEAD"):
            paths += [change.path for change in self._changes("diff-index", "--cached", head)]
        else:
            paths += self._fields(ANY_PATH, "ls-files", "--", "notes")
        return list(filter(is_entry_path, paths))

    def left_out_of_the_checkout(self) -> list[str]:
        """The record's files that a sparse checkout keeps off the disk."""
        absent = []
        for row in self._fields("[A-Z] .+", "ls-files", "-t", *_RECORD_PATHS):
            tag, _, path = row.partition(" ")
            if tag == "S" and is_record_file(path) and not os.path.lexists(self.root / path):
                absent.append(path)
        return absent

    def refuse_filtered(self, unreadable: Tree) -> None:
        """Raises if these blobs are unreadable because a filter, such as a cipher, made them."""
        if not unreadable:
            return
        given = os.fsencode("".join(f"{path}\0" for path in unreadable))
        # For each file, git gives its path, the attribute's name, and its value.
        fields = self._fields(".*", "check-attr", "--stdin", "filter", given=given)
        for path, filter_name in zip(fields[::3], fields[2::3], strict=False):
            if filter_name in ("unspecified", "unset"):
                continue
            blob = unreadable[path]
            stored = self.blobs([blob])[blob]
            restored = self._run("cat-file", "--filters", f"--path={self.prefix}{path}", blob)
            if restored.replace(b"\r", b"") != stored.replace(b"\r", b""):
                raise RecordError(
                    f"git stores {path} through the filter “{filter_name}”, so what it holds "
                    "cannot be read or checked; take notes/ out of that filter in .gitattributes"
                )

    def own_emails(self) -> list[str]:
        """The address that a commit would have, and the one that is configured."""
        try:
            configured = self._run("config", "user.email", no=[1, _FATAL])
        except NoGitError:
            configured = b""
        return [os.environ.get("GIT_AUTHOR_EMAIL", ""), os.fsdecode(configured).strip()]

    def ignores(self, path: str) -> bool:
        """Whether git would ignore an entry file in this folder."""
        return bool(self._ask("check-ignore", "--no-index", f"{path}/any.yaml"))

    # Trees and blobs.

    def all_paths(self, commit: str) -> list[str]:
        """Every file of a commit, from the top of the repository."""
        return self._fields(ANY_PATH, "ls-tree", "-r", "--full-tree", "--name-only", commit)

    def earlier_versions(self, commit: str, path: str) -> Iterator[bytes]:
        """What a file held before its last change up to a commit, newest first."""
        limit = f"-n{_VERSIONS_TRIED}"
        changes = self._names("rev-list", limit, commit, "--", f":(literal){path}")
        for earlier in changes[1:]:
            yield self._run("cat-file", "blob", f"{earlier}:./{path}", no=[_FATAL])

    def index(self) -> Tree:
        """The record's files as they would be committed. Raises if any has a conflict."""
        listing = os.fsdecode(self._run("ls-files", "-z", "--stage", *_RECORD_PATHS))
        # Each row is "MODE BLOB STAGE\tPATH". This runs at every commit, so rows are cut at their
        # fixed widths, which is much quicker than splitting them, and only the ends are checked.
        if listing and not (re.match(INDEX_ROW, listing) and listing.endswith("\0")):
            raise unexpected("ls-files", listing)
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

    def staged_files(self, paths: Collection[str]) -> dict[str, bytes]:
        """The bytes that would be committed, of those of these files that git's index holds."""
        # There may be more paths than a command can take, so git is asked for their top folders.
        tops = sorted({f":(literal){path.partition('/')[0]}" for path in paths})
        if not tops:
            return {}
        tree = {}
        for row in self._fields(INDEX_ROW, "ls-files", "--stage", "--", *tops):
            facts, _, path = row.partition("\t")
            if path in paths:
                tree[path] = facts.split()[1]
        contents = self.blobs(tree.values())
        return {path: contents[blob] for path, blob in tree.items()}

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
            rows = self._rows(_TREE_ROW, "ls-tree", "-r", commit)
        else:
            rows = self._rows(_TREE_ROW, "ls-tree", "-r", "--full-tree", f"{commit}:{folder}")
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

    def versions(self, commits: Iterable[str]) -> dict[str, set[str]]:
        """Every blob that any of the commits has, by path. Git is run twice, however many."""
        ordered = sorted(commits)
        if not ordered:
            return {}
        first, *others = ordered
        files = list(self.tree(first).items())
        # Given two commits on a line, git shows how the one differs from the other.
        pairs = "".join(f"{other} {first}\n" for other in others)
        changes = self._changes("diff-tree", "-r", "--stdin", "--no-commit-id", given=pairs)
        if any(change.new_mode == _SYMLINK_MODE for change in changes):
            # A link can be followed only within its own commit.
            files += itertools.chain.from_iterable(self.tree(other).items() for other in others)
        else:
            files += [(change.path, change.new_blob) for change in changes if change.status != "D"]
        blobs: dict[str, set[str]] = {}
        for path, blob in files:
            blobs.setdefault(path, set()).add(blob)
        return blobs

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        return self._objects(names, "blob")

    def _objects(self, names: Iterable[str], kind: str) -> dict[str, bytes]:
        wanted = list(dict.fromkeys(names))
        if not wanted:
            return {}
        # For each, git gives a line with its name, kind and size, then the bytes, then a line end.
        output = self._run("cat-file", "--batch", given="\n".join(wanted).encode())
        contents = {}
        position = 0
        for name in wanted:
            if output.startswith(f"{name} missing\n".encode(), position):
                raise RecordError(f"git has lost the object {name}; run `git fsck`")
            header = _OBJECT_HEADER.match(output, position)
            if not header or header.group(1, 2) != (name.encode(), kind.encode()):
                raise unexpected("cat-file", os.fsdecode(output[position:]))
            end = header.end() + int(header[3])
            if not output.startswith(b"\n", end):
                raise unexpected("cat-file", os.fsdecode(output[position:]))
            contents[name] = output[header.end() : end]
            position = end + 1
        return contents

    def _only_announced(self) -> list[str]:
        """The files that `git add -N` has put in the index, and that no commit would hold."""
        changes = self._changes("diff-files", "--ita-invisible-in-index")
        return [change.path for change in changes if change.status == "A"]

    def _tree_from_the_index(self, commit: str) -> Tree | None:
        """A short cut, by how a commit differs from the index. None if links must be followed."""
        if self._index is None or self.symlinks:
            return None
        tree = dict(self._index)
        for change in self._changes("diff-index", "--cached", commit):
            if change.old_mode == _SYMLINK_MODE:
                return None
            if change.status == "A":
                tree.pop(change.path, None)
            else:
                tree[change.path] = change.old_blob
        return tree

    def _blob_behind_link(self, link: str) -> str | None:
        """None unless the commit also holds the file that the link points at."""
        output = self._run(
            "cat-file", "--batch-check", "--follow-symlinks", given=os.fsencode(link)
        )
        header = _OBJECT_HEADER.fullmatch(output)
        if header and header[2] == b"blob":
            return header[1].decode()
        return None

    # Reading git's listings of the record's files.

    def _rows(self, shape: str, command: str, *arguments: str) -> list[tuple[list[str], str]]:
        """The facts and the path that a listing gives for each."""
        rows = []
        for row in self._fields(shape, command, *arguments, *_RECORD_PATHS):
            facts, _, path = row.partition("\t")
            if is_record_file(path):
                rows.append((facts.split(), path))
        return rows

    def _changes(self, command: str, *arguments: str, given: str = "") -> list[_Change]:
        """What `diff-index`, `diff-files` or `diff-tree` finds."""
        options = ("--raw", "--no-renames", "--relative", "--no-abbrev", *arguments)
        fields = self._fields(ANY_PATH, command, *options, *_RECORD_PATHS, given=given.encode())
        changes = []
        # The facts of each change alternate with its path.
        for facts, path in itertools.zip_longest(fields[::2], fields[1::2], fillvalue=""):
            parsed = _CHANGE.fullmatch(facts)
            if not parsed or not path:
                raise unexpected(command, facts)
            if is_record_file(path):
                changes.append(_Change._make([*parsed.groups(), path]))
        return changes


def day_written(commit: bytes) -> str:
    """The day on the author's own clock."""
    header, _, _ = commit.partition(b"\n\n")
    time = _AUTHOR_TIME.search(header)
    if not time:
        raise unexpected("cat-file", os.fsdecode(header))
    seconds, sign, hours, minutes = time.groups()
    offset = datetime.timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
    moment = datetime.datetime.fromtimestamp(int(seconds), datetime.UTC)
    return (moment + offset).date().isoformat()
