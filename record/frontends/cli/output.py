"""Results go to standard output or a file. Remarks and progress go to standard error."""

import json
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from record.frontends.cli import FAILED
from record.text.plain import count, printable

if TYPE_CHECKING:
    from record.model.findings import Finding
    from record.model.progress import Progress
    from record.service.core import Job
    from record.service.documents import Copy, Document
    from record.service.gonestale import GoneStale
    from record.service.transactions import Written

DRY_RUN_REMARK = "Dry run: nothing was written."
# Moves a terminal's cursor to the start of its line, and clears the line.
_CLEAR_LINE = "\r\x1b[K"
# The seconds between two reports of progress: on a terminal, and in a log.
_PAUSE_ON_TERMINAL = 0.1
_PAUSE_IN_LOG = 3
_JOB_LABELS: "dict[Job, str]" = {
    "embed": "Indexing entries by meaning (Ctrl-C keeps what is done)",
    "index papers": "Indexing papers (Ctrl-C keeps what is done)",
    "neighbours": "Asking OpenAlex",
    "build": "Building",
    "import": "Importing",
    "export": "Exporting",
    "look up": "Looking up",
    "refresh": "Asking",
}


def remark(text: str) -> None:
    # A counter may be showing on the line.
    lead = _CLEAR_LINE if sys.stderr.isatty() else ""
    sys.stderr.write(f"{lead}{printable(text)}\n")


def print_json(data: Any) -> None:
    sys.stdout.write(json.dumps(data, indent=2) + "\n")


def print_text(text: str) -> None:
    """Prints it with one newline at the end, unless it is empty."""
    text = text.rstrip("\n")
    if text:
        sys.stdout.write(printable(text) + "\n")


def print_result(form: str, data: Any, lines: Sequence[str]) -> None:
    if form == "json":
        print_json(data)
    else:
        print_text("\n".join(lines))


def print_change(form: str, written: "Written[Any]", lines: list[str]) -> None:
    """Prints what a command wrote, or for a dry run the diff of what it would write."""
    receipt = written.receipt
    if form == "json":
        print_json(written.json())
    else:
        print_text((receipt.diff or "") + "\n".join(lines))
    if receipt.is_dated_in_future:
        remark(
            f"record: {receipt.date} is in the future. "
            "If that is a slip, mend it with `record set ID.date DATE`."
        )
    if receipt.diff is not None:
        remark(DRY_RUN_REMARK)


def stale_lines(gone_stale: "list[GoneStale]") -> list[str]:
    lines = []
    for group in gone_stale:
        lines += [f"  stale: {dependent.path}" for dependent in group.dependents]
        lines.append(f"  {group.advice}")
    return lines


def deliver(document: "Document", path: Path | None) -> None:
    if path is None or str(path) == "-":
        sys.stdout.write(document.text)
    else:
        remark_on_copies(document.save(path))


def remark_on_copies(copies: "list[Copy]") -> None:
    for copy in copies:
        remark(f"Replaced {copy.replaced}, and kept what it held as {copy.kept_as}.")


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def fail_if_unsound(errors: "list[Finding]") -> None:
    """Follows a result from a record with errors, which may be missing something."""
    if not errors:
        return
    first = errors[0]
    remark(f"{first.path}:{first.line}:{first.column}: error[{first.rule}]: {first.message}")
    remark(
        f"record: the record has {count(len(errors), 'error')}, "
        "so this may be incomplete; run `record validate`"
    )
    raise typer.Exit(FAILED)


class TerminalListener:
    """Tells the user what happens while the service is busy."""

    def notice(self, text: str) -> None:
        remark(text)

    def progress(self, job: "Job") -> "Progress":
        return _Counter(_JOB_LABELS[job]).report


class _Counter:
    """On a terminal it counts in place. Elsewhere it writes a line every few seconds."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._last_shown = time.monotonic()

    def report(self, done: int, total: int) -> None:
        on_terminal = sys.stderr.isatty()
        pause = _PAUSE_ON_TERMINAL if on_terminal else _PAUSE_IN_LOG
        if on_terminal and done >= total:
            sys.stderr.write(_CLEAR_LINE)
        elif time.monotonic() - self._last_shown > pause:
            self._last_shown = time.monotonic()
            counter = f"{self._label} {done:,}/{total:,}"
            sys.stderr.write(_CLEAR_LINE + counter if on_terminal else counter + "\n")
        sys.stderr.flush()
