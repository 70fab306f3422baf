"""The `record` command itself, and the options that several of its commands share."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from record import __version__
from record.frontends.cli.output import TerminalListener
from record.frontends.cli.tasks import GroupedByTask
from record.model.dates import full_date
from record.model.errors import RecordError, UsageError
from record.text.plain import did_you_mean, printable

if TYPE_CHECKING:
    from record.service.core import Service

app = typer.Typer(
    cls=GroupedByTask,
    epilog="New here? Run `record desk`. For one command's flags: record COMMAND --help",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def word_option(flag: str, choices: tuple[str, ...], purpose: str) -> Any:
    """An option that takes one of a few words, in any case."""

    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise typer.BadParameter(f"“{text}” is not known; {did_you_mean(text, choices)}")
        return text.lower()

    help_text = f"{purpose}: {', '.join(choices)}."
    return typer.Option(flag, parser=parse, metavar="WORD", help=help_text)


def date_option(flag: str, purpose: str) -> Any:
    def parse(text: str) -> str:
        try:
            return full_date(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(flag, parser=parse, metavar="DATE", help=purpose)


OUTPUTS = ("text", "json")
Format = Annotated[str, word_option("--format", OUTPUTS, "The output")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff and write nothing.")]
Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write to this file.")
]
Date = Annotated[str | None, date_option("--date", "The day to record. Today by default.")]
By = Annotated[str, typer.Option("--by", metavar="NAME", help="The contributor who is writing.")]
AddToList = Annotated[list[str] | None, typer.Option(metavar="VALUE", help="Add this to a list.")]
RemoveFromList = Annotated[
    list[str] | None, typer.Option(metavar="VALUE", help="Take this out of a list.")
]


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
    """Keep a record of the papers that you read, and see who had each of your ideas first."""
    if folder is None:
        return
    if not folder.is_dir():
        where = "" if folder.is_absolute() else f" in {Path.cwd()}"
        raise UsageError(f"there is no folder {folder}{where}", field="folder")
    os.chdir(folder)


def folder_given(context: typer.Context) -> Path | None:
    """The folder that followed -C."""
    folder = context.find_root().params.get("folder")
    return None if folder is None else Path(folder)


def program_as_called(context: typer.Context) -> str:
    """How a command that is advised must start, to act on the same record."""
    folder = folder_given(context)
    if folder is None:
        return "record"
    return shlex.join(["record", "-C", str(folder)])


def open_service(folder: Path = Path()) -> "Service":
    """The service of the record around a folder, which reports to the terminal."""
    from record.service.core import Service
    from record.service.live import LiveRecord

    return Service(LiveRecord.open(folder), TerminalListener())


def complete_id(ctx: typer.Context, incomplete: str) -> list[tuple[str, str]]:
    """The ids that a shell offers, each with a few words on it."""
    from record.service import describing

    try:
        service = open_service(folder_given(ctx) or Path())
        labels = describing.complete_id(service, incomplete)
    except (RecordError, OSError):
        return []
    return [(ref, printable(label)) for ref, label in labels.items()]
