"""A fix: an operation that would cure a finding or an error, as plain data.

The model lies below the operations, so a fix only names one. Its arguments have the names that the
operation's request class gives them, which lets any front end fill in what is missing and run it.
"""

import shlex
from collections.abc import Callable
from typing import Any, Literal

import msgspec

# The name of a request class in `record.operations`. "Merge" stands for merging a branch.
OperationName = Literal[
    "New",
    "Set",
    "Correct",
    "AddReview",
    "RecordEdits",
    "Rename",
    "Combine",
    "SignOff",
    "Merge",
]

# The placeholders below stand in a command for a value that only the person can supply.
# The reason for a correction, a review or an allowance.
REASON = "…"
# A day, or for a publication also a month or a year.
DATE = "DATE"
# A citation key.
KEY = "KEY"
# The new words of a field.
TEXT = "TEXT"
# One of the verdicts.
VERDICT = "VERDICT"
# The path of a file.
PATH = "PATH"
# An id that nothing has yet.
NEW_ID = "NEW"


class Fix(msgspec.Struct, frozen=True, omit_defaults=True):
    """An operation, with as many of its arguments as are known."""

    operation: OperationName
    # What a menu or a button calls it.
    title: str
    # Only text, flags, lists and dicts, so that a fix comes back from the cache unchanged.
    arguments: dict[str, Any] = {}
    # The arguments that the person must still supply, each with its placeholder.
    needs: dict[str, str] = {}

    def __hash__(self) -> int:
        # Findings are hashable and hold fixes, but a dict has no hash.
        return hash((self.operation, self.title))


def shell_command(fix: Fix, program: str = "record") -> str:
    """The command that runs a fix, with a placeholder for each argument that is still needed."""
    arguments = {**fix.arguments, **fix.needs}
    words = _SPELLERS[fix.operation](arguments)
    return " ".join([program, *words])


def with_fix(message: str, fix: Fix) -> str:
    """The message, followed by the command that runs the fix."""
    return f"{message}; run: {shell_command(fix)}"


def without_commands(message: str, advice: str, fixes: tuple[Fix, ...]) -> str:
    """A message for a reader who cannot change the record, such as a referee.

    This undoes `with_fix`. A message that ends in commands of its own wording gives that `advice`.
    """
    if advice:
        return message.removesuffix(advice)
    for fix in fixes:
        message = message.removesuffix(with_fix("", fix))
    return message


def _spell_new(arguments: dict[str, Any]) -> list[str]:
    words = ["new", arguments["kind"]]
    if arguments.get("target"):
        words.append(arguments["target"])
    for name, value in arguments.get("values", {}).items():
        words += [f"--{name.replace('_', '-')}", _quoted(value)]
    words += _options(arguments, "id")
    for flag in ("ready", "cite"):
        if arguments.get(flag):
            words.append(f"--{flag}")
    return words


def _spell_set(arguments: dict[str, Any]) -> list[str]:
    target = arguments["target"]
    value = arguments.get("value")
    if value == "":
        # What is taken out is a key of a mapping, which is the user's own text.
        return ["set", f"'{target}'", "''"]
    words = ["set", _quoted(target)]
    if value is not None:
        words.append(_quoted(value))
    return words + _list_changes(arguments)


def _spell_correct(arguments: dict[str, Any]) -> list[str]:
    words = ["correct", _quoted(arguments["target"])]
    for name in ("was", "now"):
        # An empty text is a value here: there was nothing, or there is nothing now.
        if arguments.get(name) is not None:
            words += [f"--{name}", _quoted(arguments[name])]
    words += _list_changes(arguments)
    words += _options(arguments, "kind", "source")
    return words + _reason(arguments)


def _spell_review(arguments: dict[str, Any]) -> list[str]:
    return ["review", arguments["target"], *_options(arguments, "of"), *_reason(arguments)]


def _spell_record_edits(arguments: dict[str, Any]) -> list[str]:
    return [
        "correct",
        "--from-diff",
        *map(_quoted, arguments.get("paths", ())),
        *_options(arguments, "since", "kind", "source"),
        *_reason(arguments),
    ]


def _spell_rename(arguments: dict[str, Any]) -> list[str]:
    return ["rename", arguments["old"], arguments["new"]]


def _spell_combine(arguments: dict[str, Any]) -> list[str]:
    return ["combine", arguments["old"], arguments["new"]]


def _spell_signoff(arguments: dict[str, Any]) -> list[str]:
    return ["signoff", *arguments["targets"]]


def _spell_merge(arguments: dict[str, Any]) -> list[str]:
    if arguments.get("branch"):
        return ["merge", _quoted(arguments["branch"])]
    return ["merge"]


def _options(arguments: dict[str, Any], *names: str) -> list[str]:
    """`--name value`, for each of the named arguments that has a value."""
    words = []
    for name in names:
        if arguments.get(name):
            words += [f"--{name}", _quoted(arguments[name])]
    return words


def _list_changes(arguments: dict[str, Any]) -> list[str]:
    words = []
    for name in ("add", "remove"):
        for member in arguments.get(name, ()):
            words += [f"--{name}", _quoted(member)]
    return words


def _reason(arguments: dict[str, Any]) -> list[str]:
    """A reason is always in double quotes, since the person will write a sentence there."""
    if not arguments.get("why"):
        return []
    return ["--why", f'"{arguments["why"]}"']


def _quoted(value: str) -> str:
    if value == REASON:
        return f'"{REASON}"'
    return shlex.quote(value)


_SPELLERS: dict[OperationName, Callable[[dict[str, Any]], list[str]]] = {
    "New": _spell_new,
    "Set": _spell_set,
    "Correct": _spell_correct,
    "AddReview": _spell_review,
    "RecordEdits": _spell_record_edits,
    "Rename": _spell_rename,
    "Combine": _spell_combine,
    "SignOff": _spell_signoff,
    "Merge": _spell_merge,
}
