"""The commands import, export, add and refresh."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from record.frontends.cli import FAILED, INTERRUPTED
from record.frontends.cli.app import By, DryRun, Format, Output, app, open_service, word_option
from record.frontends.cli.output import (
    deliver,
    fail_if_unsound,
    print_change,
    remark,
    remark_on_copies,
)
from record.service.formats import EXPORT_FORMATS
from record.text.plain import count, listing

if TYPE_CHECKING:
    from record.service.intake import Intake
    from record.service.transactions import Written


@app.command("import")
def import_files(
    paths: Annotated[
        list[Path],
        typer.Argument(help="Bibliographies, notes, a map, PDFs, folders, or Zotero's folder."),
    ],
    work: Annotated[
        str | None,
        typer.Option("--work", metavar="ID", help="The work that a note or PDF is a reading of."),
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Take what changed in notes or Zotero since.")
    ] = False,
    collection: Annotated[
        str | None,
        typer.Option("--collection", metavar="NAME", help="Only this collection of Zotero's."),
    ] = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Bring in bibliographies, notes, a map, PDFs with their highlights, or a Zotero library."""
    from record.service import intake, transactions

    request = intake.ImportFiles(paths=paths, work=work, update=update, collection=collection)
    options = transactions.WriteOptions(by=by, dry_run=dry_run)
    _print_intake(form, intake.import_files(open_service(), request, options))


@app.command("export")
def export(
    form: Annotated[str | None, word_option("--format", EXPORT_FORMATS, "The output")] = None,
    rows: Annotated[
        list[str] | None, typer.Option("--row", metavar="N", help="Only this row's works.")
    ] = None,
    output: Output = None,
) -> None:
    """Write a bibliography, or as markdown the whole record, to a folder that Obsidian opens."""
    from record.service import documents

    request = documents.Export(format=form, rows=rows or (), output=output)
    exported = documents.export(open_service(), request)
    if isinstance(exported, documents.Vault):
        remark_on_copies(exported.copies)
        if exported.strays:
            strays = listing([str(path) for path in exported.strays])
            remark(f"Left alone, though this record has no such pages: {strays}.")
        remark(f"{count(exported.entries, 'entry')} written to {exported.folder}.")
    else:
        deliver(exported, output)
    fail_if_unsound(exported.unsound_because())


@app.command("add")
def add(
    identifiers: Annotated[
        list[str], typer.Argument(metavar="DOI|ARXIV|URL…", help="The works to file.")
    ],
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """File works from their DOIs or arXiv ids."""
    from record.service import intake, transactions

    options = transactions.WriteOptions(by=by, dry_run=dry_run)
    _print_intake(form, intake.add_works(open_service(), intake.AddWorks(identifiers), options))


@app.command("refresh")
def refresh(
    works: Annotated[
        list[str] | None, typer.Argument(metavar="[ID…]", help="Only these works.")
    ] = None,
    retractions: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Work offline, from Retraction Watch.")
    ] = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Fetch notices, citation links and missing fields."""
    from record.service import intake, transactions

    request = intake.Refresh(works=works or (), retractions=retractions)
    options = transactions.WriteOptions(by=by, dry_run=dry_run)
    _print_intake(form, intake.refresh(open_service(), request, options))


def _print_intake(form: str, written: "Written[Intake]") -> None:
    intake = written.outcome
    print_change(form, written, intake.lines)
    for problem in intake.problems:
        remark(f"record: {problem}")
    if intake.interrupted:
        remark("record: interrupted; what was finished is kept")
        raise typer.Exit(INTERRUPTED)
    if not intake.is_complete:
        raise typer.Exit(FAILED)
