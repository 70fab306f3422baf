"""Changing git's index and working tree during a merge, so that `git merge --abort` works at every moment."""

import os
import shutil
import tempfile
from pathlib import Path

from record.model.errors import RecordError
from record.store.files import SETTINGS, is_entry_path
from record.store.git import Git, Tree

_FILE = "100644"
_OURS, _THEIRS = 2, 3


class MergingGit(Git):
    def name_of(self, commit: str) -> str:
        return (
            self._run("name-rev", "--name-only", "--always", commit)
            .decode(errors="replace")
            .strip()
        )

    def uncommitted(self) -> list[str]:
        """Changes to tracked files anywhere, and entry files that git does not track."""
        changed = self._paths("diff", "--name-only", "HEAD") + self._paths(
            "diff", "--name-only", "--cached"
        )
        return sorted({*changed, *self._untracked()})

    def start(self, branch: str) -> None:
        self._index = None
        done = self._finished(
            "merge", "--no-commit", "--no-ff", "--no-rerere-autoupdate", "--end-of-options", branch
        )
        if not self.merge_heads():
            raise RecordError(
                f"git could not start the merge: {(done.stderr or done.stdout).decode(errors='replace').strip()}"
            )

    def staged(self) -> Tree:
        """With no blob for a file that is unmerged."""
        return {
            path: blob if stage == "0" else ""
            for (_, blob, stage), path in self._rows("ls-files", "--stage")
        }

    def unmerged(self) -> list[str]:
        """Anywhere in the repository, from the record's root."""
        return list(
            dict.fromkeys(
                row.partition("\t")[2] for row in self._paths("ls-files", "--unmerged", ":/")
            )
        )

    def edited_since_the_merge_began(self) -> list[str]:
        """Where git kept no note of its own result, every file that differs from HEAD may have been."""
        result = (
            "AUTO_MERGE"
            if self._run("rev-parse", "-q", "--verify", "AUTO_MERGE", check=False)
            else "HEAD"
        )
        changed = self._paths("diff", "--name-only", "--no-renames", "--relative", result)
        return sorted(
            {
                path
                for path in (*changed, *self._untracked())
                if is_entry_path(path) or path == SETTINGS
            }
        )

    def save_aside(self, path: str) -> str:
        assert self._folder
        kept = self._folder / "record-merge"
        kept.mkdir(exist_ok=True)
        return os.path.relpath(shutil.copy(self.root / path, tempfile.mkdtemp(dir=kept)))

    def replace(
        self, contents: dict[str, bytes | None], unresolved: list[str], parents: tuple[str, str]
    ) -> None:
        """Git discards whatever it finds at an unmerged path, so each is marked so while it is being written."""
        if not contents:
            return
        blobs = self._store({path: data or b"" for path, data in contents.items()})
        self._stage([(path, {_OURS: blob}) for path, blob in blobs.items()])
        written = [path for path, data in contents.items() if data is not None]
        self._run(
            "checkout-index", "--force", f"--stage={_OURS}", "-z", "--stdin", given=_joined(written)
        )
        for path in contents.keys() - set(written):
            (self.root / path).unlink(missing_ok=True)
        self.add([path for path in contents if path not in unresolved])
        ours, theirs = map(self.tree, parents) if unresolved else ({}, {})
        self._stage(
            [
                (one, {_OURS: ours.get(one, blobs[one]), _THEIRS: theirs.get(one, blobs[one])})
                for one in unresolved
            ]
        )

    def add(self, paths: list[str]) -> None:
        if paths:
            self._run("update-index", "--add", "--remove", "-z", "--stdin", given=_joined(paths))

    def _stage(self, versions: list[tuple[str, dict[int, str]]]) -> None:
        rows = []
        for path, stages in versions:
            whole = self.prefix + path
            rows += [
                f"0 {'0' * len(stages[_OURS])}\t{whole}",
                *(f"{_FILE} {blob} {stage}\t{whole}" for stage, blob in stages.items()),
            ]
        if rows:
            self._run("update-index", "-z", "--index-info", given=_joined(rows))

    def _store(self, contents: dict[str, bytes]) -> Tree:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, str(number)) for number in range(len(contents))]
            for file, data in zip(files, contents.values(), strict=True):
                file.write_bytes(data)
            listed = os.fsencode("".join(f"{file}\n" for file in files))
            names = (
                self._run("hash-object", "-w", "--no-filters", "--stdin-paths", given=listed)
                .decode()
                .split()
            )
        return dict(zip(contents, names, strict=True))

    def _untracked(self) -> list[str]:
        return list(
            filter(
                is_entry_path, self._paths("ls-files", "--others", "--exclude-standard", "notes")
            )
        )

    def _paths(self, command: str, *arguments: str) -> list[str]:
        return [one for one in os.fsdecode(self._run(command, "-z", *arguments)).split("\0") if one]


def _joined(rows: list[str]) -> bytes:
    return os.fsencode("".join(f"{row}\0" for row in rows))
