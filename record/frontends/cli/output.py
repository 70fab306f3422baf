"""Results to standard output or a file; remarks and progress to standard error."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from record.model.dates import today
from record.model.errors import UsageError
from record.text.plain import count, printable

if TYPE_CHECKING:
    from record.engine.snapshot import Snapshot
    from record.operations.transaction import Transaction


def say(text: str) -> None:
    sys.stdout.write(printable(text) + "\n")


def remark(text: str) -> None:
    sys.stderr.write(("\r\x1b[K" if sys.stderr.isatty() else "") + printable(text) + "\n")


def show(form: str, data: Any, text: Callable[[], str]) -> None:
    if form == "json":
        sys.stdout.write(json.dumps(data, indent=2) + "\n")
    elif written := text().rstrip("\n"):
        say(written)


def deliver(text: str, path: Path | None, record: "Snapshot") -> None:
    if path is None or str(path) == "-":
        sys.stdout.write(text)
        return
    from record.store.atomic import write_all

    if path.resolve() in {
        (record.root / one).resolve() for one in ("record.yaml", *_same_name(record, path))
    }:
        raise UsageError(f"{path} is part of the record; write to another file")
    if path.exists() and not path.is_file():
        path.write_bytes(text.encode())
    else:
        write_all({path: text.encode()})


def _same_name(record: "Snapshot", path: Path) -> list[str]:
    return [
        source.path for source in record.files.values() if source.path.endswith(path.resolve().name)
    ]


def show_change(
    work: "Transaction", form: str, dry_run: bool, data: dict[str, Any], lines: list[str]
) -> None:
    """What a command wrote, or with a dry run the diff of what it would write."""
    diff = work.diff() if dry_run else ""
    files = work.changed_paths()
    show(
        form,
        {**data, "files": files, **({"diff": diff} if dry_run else {})},
        lambda: diff + "\n".join(lines),
    )
    if work.date > today():
        remark(
            f"record: {work.date} is in the future. If that is a slip, mend it with `record set ID.date DATE`."
        )
    if dry_run:
        remark("Dry run: nothing was written.")


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def progress(what: str) -> Callable[[int, int], None]:
    """A counter on a terminal; elsewhere a line every few seconds."""
    shown = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal shown
        on_terminal = sys.stderr.isatty()
        if on_terminal and done >= total:
            sys.stderr.write("\r\x1b[K")
        elif time.monotonic() - shown > (0.1 if on_terminal else 3):
            shown = time.monotonic()
            sys.stderr.write(
                f"\r\x1b[K{what} {done:,}/{total:,}"
                if on_terminal
                else f"{what} {done:,}/{total:,}\n"
            )
        sys.stderr.flush()

    return report


def fail_if_unsound(record: "Snapshot") -> None:
    """A result from a record with errors may be missing something, and must not pass for a whole one."""
    from record.rules.soundness import errors_for_next_time

    if found := errors_for_next_time(record):
        first = found[0]
        remark(f"{first.path}:{first.line}:{first.column}: error[{first.rule}]: {first.message}")
        remark(
            f"record: the record has {count(len(found), 'error')}, so this may be incomplete; run `record validate`"
        )
        raise typer.Exit(1)
