"""Running git so that no setting changes its answers, and stopping at any that is malformed.

Ask through plumbing, or through a format that git promises to keep. `log`, `diff` and `show` obey
the user's settings.
"""

import os
import re
import subprocess
from collections.abc import Collection
from pathlib import Path

from record.model.errors import RecordError

LEAST_VERSION = (2, 25)
# By SHA-256 or by SHA-1.
OBJECT_NAME = "(?:[0-9a-f]{64}|[0-9a-f]{40})"

# These change what a path matches, which settings are read, or what is printed.
_UNWANTED_VARIABLES = re.compile(r"GIT_(\w+_PATHSPECS|TRACE.*|REDIRECT_\w+|CONFIG)")
_FIXED_VARIABLES = {
    # Replacements and grafts make a commit seem to have other files or parents than it has.
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": "",
    # A setting may send these traces to standard output.
    "GIT_TRACE2": "0",
    "GIT_TRACE2_EVENT": "0",
    "GIT_TRACE2_PERF": "0",
}
_FIXED_SETTINGS = (
    # In some versions this setting overrides the variable above.
    "'core.useReplaceRefs=false'",
    # Staging a merged file must not fail halfway because of its line ends.
    "'core.safecrlf=false'",
)
# Where the repository is. The last question also tells the version, at no cost: git learnt it in
# `LEAST_VERSION`, and repeats any option that it does not know.
_LOCATION = ("--absolute-git-dir", "--show-prefix", "--show-toplevel", "--show-object-format")
_LOCATION_ANSWER = re.compile(r"(.+)\n(.*)\n(.+)\nsha(?:1|256)\n")
_MOST_CHARACTERS_QUOTED = 80


class NoGitError(RecordError):
    """The program could not be started."""


class GitProcess:
    """Git, as it runs in a record's folder."""

    def __init__(self, root: Path) -> None:
        self.root = root
        # The top of the repository, and the path from there to the record's root.
        self.top = root
        self.prefix = ""
        self._git_folder: Path | None = None
        self._environment = _environment()
        self._locate()

    @property
    def exists(self) -> bool:
        """Whether the record is in a repository that git can use."""
        return self._git_folder is not None

    @property
    def seems_to_exist(self) -> bool:
        """Whether there is a repository, even one that git cannot use."""
        folders = (self.root, *self.root.absolute().parents)
        return self.exists or any(os.path.lexists(folder / ".git") for folder in folders)

    def shared_folder(self) -> Path:
        """The folder in which git keeps what all worktrees share, such as the branches."""
        answer = self._run("rev-parse", "--git-common-dir")
        return (self.root / os.fsdecode(answer).removesuffix("\n")).resolve()

    def _locate(self) -> None:
        try:
            process = self._process("rev-parse", *_LOCATION)
        except NoGitError:
            return
        answer = _LOCATION_ANSWER.fullmatch(os.fsdecode(process.stdout))
        if answer and not process.returncode:
            self._git_folder = Path(answer[1])
            self.prefix = answer[2]
            self.top = Path(answer[3])

    def _why_unusable(self) -> str:
        """The end of a sentence such as "a merge compares with git, …"."""
        try:
            greeting = as_text(self._process("version").stdout)
        except NoGitError as error:
            return f"but {error}"
        version = re.match(r"git version (\d+)\.(\d+)", greeting)
        if version and (int(version[1]), int(version[2])) < LEAST_VERSION:
            least = "{}.{}".format(*LEAST_VERSION)
            return f"and needs version {least} or later, but this is {greeting}"
        process = self._process("rev-parse", *_LOCATION)
        if not process.returncode:
            return f"but {unexpected('rev-parse', os.fsdecode(process.stdout))}"
        if self.seems_to_exist:
            return f"which says: {as_text(process.stderr)}"
        return f"but {self.root} is not in a git repository"

    def _names(self, *arguments: str, given: bytes = b"", no: Collection[int] = ()) -> list[str]:
        """An answer that is the name of an object on each line."""
        return self._lines(OBJECT_NAME, *arguments, given=given, no=no)

    def _lines(
        self, shape: str, *arguments: str, given: bytes = b"", no: Collection[int] = ()
    ) -> list[str]:
        """An answer of which each line must match a regular expression."""
        output = self._run(*arguments, given=given, no=no)
        return _split(arguments[0], output, "\n", shape)

    def _fields(self, shape: str, command: str, *arguments: str, given: bytes = b"") -> list[str]:
        """Likewise for fields that end in NUL, in which git never quotes a path."""
        output = self._run(command, "-z", *arguments, given=given)
        return _split(command, output, "\0", shape)

    def _ask(self, *arguments: str) -> str:
        """The output of a command that says no by exiting with 1."""
        return as_text(self._run(*arguments, no=[1]))

    def _run(self, *arguments: str, given: bytes = b"", no: Collection[int] = ()) -> bytes:
        """The output. It is empty for an exit status in `no`, and any other failure raises."""
        process = self._process(*arguments, given=given)
        if process.returncode in no:
            return b""
        if process.returncode:
            reason = as_text(process.stderr) or f"exit status {process.returncode}"
            raise RecordError(f"git {arguments[0]} failed: {reason}")
        return process.stdout

    def _process(self, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run(
                ["git", *arguments],
                cwd=self.root,
                env=self._environment,
                input=given,
                capture_output=True,
            )
        except FileNotFoundError:
            raise NoGitError("git is not installed, or is not on the PATH") from None
        except OSError as error:
            raise NoGitError(f"git cannot be started: {error.strerror}") from None


def as_text(output: bytes) -> str:
    return output.decode(errors="replace").strip()


def unexpected(command: str, answer: str) -> RecordError:
    quoted = ascii(answer[:_MOST_CHARACTERS_QUOTED])
    return RecordError(
        f"git {command} answered in an unexpected form, so nothing was checked: {quoted}"
    )


def _split(command: str, output: bytes, ending: str, shape: str) -> list[str]:
    *pieces, unended = os.fsdecode(output).split(ending)
    if unended:
        raise unexpected(command, unended)
    pattern = re.compile(shape, re.DOTALL)
    for piece in pieces:
        if not pattern.fullmatch(piece):
            raise unexpected(command, piece)
    return pieces


def _environment() -> dict[str, str]:
    environment = {}
    for name, value in os.environ.items():
        if not _UNWANTED_VARIABLES.fullmatch(name):
            environment[name] = value
    if "GIT_WORK_TREE" not in environment:
        # A hook in a linked worktree gets GIT_DIR alone, and git would then take the record's
        # folder for the top.
        environment.pop("GIT_DIR", None)
    # This is where `git -c` puts its settings. The last value of each is the one that counts.
    inherited = environment.get("GIT_CONFIG_PARAMETERS", "")
    environment["GIT_CONFIG_PARAMETERS"] = " ".join([inherited, *_FIXED_SETTINGS]).strip()
    return environment | _FIXED_VARIABLES
