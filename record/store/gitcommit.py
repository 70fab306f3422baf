"""Committing some of a repository's files, as the user would, with their hooks."""

import os

from record.model.errors import RecordError
from record.store.git import Git
from record.store.gitprocess import NoGitError, as_text


class CommitRefusedError(RecordError):
    """`output` is what git and its hooks printed."""

    def __init__(self, output: str) -> None:
        super().__init__("git, or one of its hooks, refused the commit")
        self.output = output


class Committer(Git):
    def own_name(self) -> str:
        """The name that git is set to commit under, if any."""
        try:
            return as_text(self._process("config", "user.name").stdout)
        except NoGitError:
            return ""

    def uncommitted(self, paths: list[str]) -> dict[str, str]:
        """For each file under these paths that differs from the last commit: how it differs."""
        # Without optional locks, looking never gets in the way of the user's own git.
        output = self._run(
            "--no-optional-locks",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--",
            *paths,
        )
        changes = {}
        for line in filter(None, os.fsdecode(output).split("\0")):
            letters = line[:2]
            path = line[3:].removeprefix(self.prefix)
            changes[path] = _how_it_differs(letters)
        return changes

    def commit_only(self, paths: list[str], message: str) -> None:
        """Whatever else is staged stays staged, and out of the commit."""
        given = os.fsencode("\0".join(f":(literal){path}" for path in paths))
        from_input = ("--pathspec-from-file=-", "--pathspec-file-nul")
        # Unlike `add`, this does not fail for a file whose removal is staged already.
        self._run("update-index", "--add", "--remove", "-z", "--stdin", given=_ended(paths))
        process = self._process(
            "commit", "--only", f"--message={message}", *from_input, given=given
        )
        if process.returncode:
            raise CommitRefusedError(as_text(process.stdout + process.stderr))


def _ended(paths: list[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


def _how_it_differs(letters: str) -> str:
    if "D" in letters:
        return "removed"
    if "?" in letters or "A" in letters:
        return "new"
    return "changed"
