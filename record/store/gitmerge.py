"""Changing git's index and working tree during a merge, so that it can be aborted at any moment."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from record.model.errors import RecordError
from record.store.files import digest_of, is_entry_path
from record.store.git import ANY_PATH, INDEX_ROW, Git, Tree
from record.store.gitprocess import as_text
from record.store.portable import relative_path

_FILE_MODE = "100644"
# The stages of git's index that hold each side of a conflict.
_OURS = 2
_THEIRS = 3
# Windows allows a command line of about 32,000 characters.
_MOST_PATHS_A_CALL = 100


class MergingGit(Git):
    def name_of(self, commit: str) -> str:
        """A name that a person would know it by, such as its branch's."""
        return as_text(self._run("name-rev", "--name-only", "--always", commit))

    def uncommitted(self) -> list[str]:
        """Changes to tracked files anywhere, and entry files that git does not track."""
        # Otherwise a file that was only touched would count as changed.
        self._run("update-index", "-q", "--unmerged", "--refresh", no=[1])
        options = ("--name-only", "--ignore-submodules=untracked", "HEAD", "--")
        paths = set(self._fields(ANY_PATH, "diff-index", *options))
        paths.update(self._fields(ANY_PATH, "diff-index", "--cached", *options))
        # Git does not look at files that it was told to assume unchanged.
        own = [*self._differing_on_disk(self.tree("HEAD")), *self._untracked_entries()]
        paths.update(self.prefix + path for path in own)
        return sorted(paths)

    def in_the_way(self, theirs: str, merged: Iterable[str]) -> list[str]:
        """The untracked files that a merge would replace. Git spares none that it ignores."""
        arriving = set(self.all_paths(theirs))
        if base := self.merge_base("HEAD", theirs):
            arriving.difference_update(self.all_paths(base))
        arriving.update(self.prefix + path for path in merged)
        tracked = {path.casefold() for path in self.all_paths("HEAD")}
        untracked = [path for path in sorted(arriving) if path.casefold() not in tracked]
        return [path for path in untracked if os.path.isfile(self.top / path)]

    def start(self, branch: str) -> None:
        self._index = None
        # These override whatever `merge.ff` and the branch's `mergeOptions` ask for.
        options = ("--no-commit", "--no-ff", "--no-squash", "--no-rerere-autoupdate")
        process = self._process("merge", *options, "--end-of-options", branch)
        # Git also fails at a conflict, when the merge has started all the same.
        if not self.merge_heads():
            reason = as_text(process.stderr or process.stdout)
            raise RecordError(f"git could not start the merge: {reason}")

    def staged(self) -> Tree:
        """The index, with an empty name for the blob of a file that is unmerged."""
        tree = {}
        for (_, blob, stage), path in self._rows(INDEX_ROW, "ls-files", "--stage"):
            tree[path] = blob if stage == "0" else ""
        return tree

    def unmerged(self) -> list[str]:
        """The unmerged files anywhere in the repository, as paths from the record's root."""
        rows = self._fields(INDEX_ROW, "ls-files", "--unmerged", "--", ":/")
        paths = [row.partition("\t")[2] for row in rows]
        return list(dict.fromkeys(paths))

    def edited_since_the_merge_began(self) -> list[str]:
        # Where git kept no note of its own result, any file that differs from HEAD may have been.
        own_result = self._names("rev-parse", "-q", "--verify", "AUTO_MERGE", no=[1])
        start = self.tree(own_result[0] if own_result else "HEAD")
        added = [path for path in self.staged() if path not in start]
        return sorted({*self._differing_on_disk(start), *added, *self._untracked_entries()})

    def save_aside(self, path: str) -> str:
        """Copies a file into git's own folder, and returns the way to the copy."""
        assert self._git_folder
        folder = self._git_folder / "record-merge"
        folder.mkdir(exist_ok=True)
        copy = shutil.copy(self.root / path, tempfile.mkdtemp(dir=folder))
        return relative_path(copy)

    def replace(
        self, contents: dict[str, bytes | None], unresolved: list[str], parents: tuple[str, str]
    ) -> None:
        """Writes and stages files, or for None deletes them. The `unresolved` are left unmerged.

        An abort discards whatever it finds at an unmerged path, so each file is marked unmerged
        while it is being written.
        """
        if not contents:
            return
        blobs = self._store_blobs({path: data or b"" for path, data in contents.items()})
        self._mark_unmerged({path: {_OURS: blob} for path, blob in blobs.items()})
        written = [path for path, data in contents.items() if data is not None]
        self._run_on(written, "checkout-index", "--force", f"--stage={_OURS}", "-z", "--stdin")
        for path in contents.keys() - set(written):
            (self.root / path).unlink(missing_ok=True)
        self.add([path for path in contents if path not in unresolved])
        if unresolved:
            self._mark_conflicts({path: blobs[path] for path in unresolved}, parents)

    def add(self, paths: list[str]) -> None:
        if paths:
            self._run_on(paths, "update-index", "--add", "--remove", "-z", "--stdin")

    def _mark_conflicts(self, merged: Tree, parents: tuple[str, str]) -> None:
        """The merged file stands in for a side that has none at its path."""
        ours = merged | self.tree(parents[0])
        theirs = merged | self.tree(parents[1])
        self._mark_unmerged({path: {_OURS: ours[path], _THEIRS: theirs[path]} for path in merged})

    def _mark_unmerged(self, stages_by_path: dict[str, dict[int, str]]) -> None:
        rows = []
        for path, stages in stages_by_path.items():
            whole_path = self.prefix + path
            # Mode 0 with the null blob removes whatever the index holds at the path.
            null_blob = "0" * len(stages[_OURS])
            rows.append(f"0 {null_blob}\t{whole_path}")
            for stage, blob in stages.items():
                rows.append(f"{_FILE_MODE} {blob} {stage}\t{whole_path}")
        self._run_on(rows, "update-index", "-z", "--index-info")

    def _store_blobs(self, contents: dict[str, bytes]) -> Tree:
        """Git takes many blobs in one call only as files."""
        with tempfile.TemporaryDirectory() as folder:
            listing = ""
            for number, data in enumerate(contents.values()):
                file = Path(folder, str(number))
                file.write_bytes(data)
                listing += f"{file}\n"
            options = ("-w", "--no-filters", "--stdin-paths")
            blobs = self._names("hash-object", *options, given=os.fsencode(listing))
        return dict(zip(contents, blobs, strict=True))

    def _differing_on_disk(self, tree: Tree) -> list[str]:
        """The files that git would not store as these blobs, whatever its index says of them."""
        differing = []
        unsure = []
        for path, blob in tree.items():
            file = self.root / path
            if not file.is_file():
                differing.append(path)
            elif digest_of(file.read_bytes()) != blob:
                unsure.append(path)
        # Git may convert a file as it stores it, or name it by another hash.
        for start in range(0, len(unsure), _MOST_PATHS_A_CALL):
            paths = unsure[start : start + _MOST_PATHS_A_CALL]
            blobs = self._names("hash-object", "--", *paths)
            differing += [
                path for path, blob in zip(paths, blobs, strict=True) if blob != tree[path]
            ]
        return differing

    def _untracked_entries(self) -> list[str]:
        options = ("--others", "--exclude-standard", "--", "notes")
        return list(filter(is_entry_path, self._fields(ANY_PATH, "ls-files", *options)))

    def _run_on(self, rows: list[str], *arguments: str) -> None:
        """Runs a command that reads rows which each end in NUL."""
        given = "".join(f"{row}\0" for row in rows)
        self._run(*arguments, given=os.fsencode(given))
