"""The command itself, and the options that several commands share."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from record import __version__
from record.model.dates import full_date, today
from record.model.errors import UsageError
from record.model.kinds import EntryKind
from record.text.plain import did_you_mean

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from record.engine.snapshot import Snapshot
    from record.operations.transaction import Transaction

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

# The folder given with -C, if any.
_called_in: list[str] = []


def word_option(flag: str, choices: tuple[str, ...], purpose: str) -> Any:
    return typer.Option(
        flag, parser=one_of(choices), metavar="WORD", help=f"{purpose}: {', '.join(choices)}."
    )


def one_of(choices: tuple[str, ...]) -> Callable[[str], str]:
    def word(text: str) -> str:
        if text.lower() not in choices:
            raise typer.BadParameter(f"“{text}” is not known; {did_you_mean(text, choices)}")
        return text.lower()

    return word


def date_option(flag: str, purpose: str) -> Any:
    def date(text: str) -> str:
        try:
            return full_date(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(flag, parser=date, metavar="DATE", help=purpose)


Format = Annotated[str, word_option("--format", ("text", "json"), "The output")]
FindingsFormat = Annotated[
    str, word_option("--format", ("text", "json", "github", "sarif"), "The output")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff and write nothing.")]
Strict = Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")]
AsOf = Annotated[
    str | None, date_option("--as-of", "Show the record as it stood at the end of that day.")
]
Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write to this file.")
]
Row = Annotated[str | None, typer.Option("--row", metavar="N", help="Only this row.")]
Date = Annotated[str | None, date_option("--date", "The day to record. Today by default.")]
By = Annotated[str, typer.Option("--by", metavar="NAME", help="The contributor who is writing.")]
Wording = Annotated[bool, typer.Option("--wording", help="Also show corrections of kind wording.")]


def _show_version(asked: bool) -> None:
    if asked:
        print(f"record {__version__}")
        raise typer.Exit


@app.callback()
def record(
    folder: Annotated[
        Path | None, typer.Option("-C", metavar="DIR", help="Run in this folder.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Keep readings of papers as YAML, and see who had each of your ideas first."""
    _called_in[:] = [str(folder)] if folder else []
    if folder:
        if not folder.is_dir():
            raise UsageError(f"there is no folder {folder}")
        os.chdir(folder)


def program_as_called() -> str:
    return shlex.join(["record", *(word for folder in _called_in for word in ("-C", folder))])


def root(inside: Path | None = None) -> Path:
    from record.store.files import find_root

    return find_root(
        Path(os.path.abspath(inside.parent if inside and not inside.is_dir() else inside or "."))
    )


def opened(day: str | None = None) -> tuple["Snapshot", "Snapshot"]:
    """The record today, and as of that day."""
    from record.engine.loader import load
    from record.history.past import as_of

    present = load(root())
    return present, as_of(present, day) if day else present


def named(record: "Snapshot", text: str, kind: EntryKind | None = None) -> str:
    from record.engine.arguments import find

    return find(record, text, kind)


def changing(
    date: str | None, dry_run: bool, by: str = ""
) -> "AbstractContextManager[Transaction]":
    from record.operations.transaction import transaction

    return transaction(root(), date or today(), by, dry_run=dry_run)


def within(
    paths: list[Path] | None, top: Path, *, known: Callable[[str], bool]
) -> Callable[[str], bool]:
    """A test of whether a record's file is one of these paths, or under one."""
    names = []
    for path in paths or ():
        names.append(relative(path, top))
        if not os.path.lexists(path) and not known(names[-1]):
            raise UsageError(f"there is no file or folder {path}")
        if names[-1].startswith("../"):
            raise UsageError(f"{path} is outside the record in {top}")
    return lambda file: (
        not names or any(name in (".", file) or file.startswith(f"{name}/") for name in names)
    )


def relative(path: Path, top: Path) -> str:
    """Links within the record are not followed, since its files are known by the link's name."""
    plain = Path(os.path.abspath(path))
    return Path(
        os.path.relpath(plain if plain.is_relative_to(top) else plain.resolve(), top)
    ).as_posix()
