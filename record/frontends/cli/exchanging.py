"""import, export, add and refresh."""

from pathlib import Path
from typing import Annotated

import typer

from record.frontends.cli.app import (
    By,
    DryRun,
    Format,
    Output,
    app,
    changing,
    named,
    opened,
    word_option,
)
from record.frontends.cli.output import deliver, fail_if_unsound, progress, remark, show_change
from record.model.errors import UsageError
from record.model.kinds import ROW, WORK
from record.text.plain import count

_BIBLIOGRAPHIES = {".bib": "bibtex", ".ris": "ris", ".json": "csl-json"}


@app.command("import")
def import_files(
    paths: Annotated[
        list[Path],
        typer.Argument(help="Bibliographies, notes, folders of notes, a map, or highlighted PDFs."),
    ],
    read: Annotated[
        str | None,
        typer.Option("--work", metavar="ID", help="The work that a note or PDF is a reading of."),
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Take what changed in notes imported before.")
    ] = False,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Bring in bibliographies, Markdown or text notes, a map from a spreadsheet, or a PDF's highlights."""
    from record.importing.importer import Import

    if missing := next((path for path in paths if not path.exists()), None):
        raise UsageError(f"there is no file or folder {missing}")
    with changing(None, dry_run, by) as work:
        report = work.run(Import(paths, read, progress("Importing"), update))
    show_change(work, form, dry_run, report.as_json(), report.lines())
    if report.skipped or report.left:
        raise typer.Exit(1)


@app.command()
def export(
    form: Annotated[
        str | None,
        word_option(
            "--format", ("bibtex", "biblatex", "ris", "csl-json", "json", "markdown"), "The output"
        ),
    ] = None,
    rows: Annotated[
        list[str] | None, typer.Option("--row", metavar="N", help="Only this row's works.")
    ] = None,
    output: Output = None,
) -> None:
    """Write a bibliography, or as markdown the whole record, to a folder that Obsidian opens."""
    from record.formats.export import write_bibliography
    from record.views.bibliography import under_every_key, works_to_export

    record, _ = opened()
    if form == "markdown":
        from record.importing.vault import export_vault

        if rows or not output:
            raise UsageError(
                "a vault holds the whole record; write `record export --format markdown -o FOLDER`"
            )
        remark(
            f"{count(export_vault(record, output, progress('Exporting')), 'entry')} written to {output}."
        )
        return fail_if_unsound(record)
    form = form or _BIBLIOGRAPHIES.get(output.suffix.lower() if output else "", "bibtex")
    works = works_to_export(record, [named(record, row, ROW) for row in rows or ()])
    deliver(
        write_bibliography(works if form == "ris" else under_every_key(works), form), output, record
    )
    fail_if_unsound(record)


@app.command()
def add(
    identifiers: Annotated[
        list[str], typer.Argument(metavar="DOI|ARXIV|URL…", help="The works to file.")
    ],
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """File works from their DOIs or arXiv ids."""
    from record.lookup.add import FileWorks, fetch_works

    record, _ = opened()
    fetched = fetch_works(record, identifiers, progress("Looking up"))
    with changing(None, dry_run, by) as work:
        report = work.run(FileWorks(fetched))
    show_change(work, form, dry_run, report.as_json(), report.lines())
    _finish(report.problems, fetched.interrupted)


@app.command()
def refresh(
    names: Annotated[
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
    from record.lookup.news import fetch_news
    from record.lookup.refresh import ApplyNews
    from record.lookup.retractions import read_retractions

    record, _ = opened()
    works = [named(record, name, WORK) for name in names or ()] or [
        work.id for work in record.works()
    ]
    if retractions and not retractions.exists():
        raise UsageError(f"there is no file {retractions}")
    news = (
        read_retractions(record, works, retractions)
        if retractions
        else fetch_news(record, works, progress("Asking"))
    )
    with changing(None, dry_run, by) as work:
        report = work.run(ApplyNews(news))
    show_change(work, form, dry_run, report.as_json(), report.lines(work.record))
    _finish(news.problems, news.interrupted)


def _finish(problems: list[str], interrupted: bool) -> None:
    for problem in problems:
        remark(f"record: {problem}")
    if interrupted:
        remark("record: interrupted; what was finished is kept")
    if problems or interrupted:
        raise typer.Exit(130 if interrupted else 1)
