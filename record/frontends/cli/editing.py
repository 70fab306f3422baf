"""The commands init, schema, rename, correct and review."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from record.frontends.cli import FAILED
from record.frontends.cli.app import (
    AddToList,
    By,
    Date,
    DryRun,
    Format,
    RemoveFromList,
    app,
    complete_id,
    open_service,
    word_option,
)
from record.frontends.cli.output import (
    print_change,
    print_result,
    remark,
    remark_on_copies,
    stale_lines,
)
from record.model.vocabulary import CORRECTION_KINDS
from record.service.paths import shown_path
from record.service.transactions import WriteOptions
from record.text.plain import as_text, count, listing, shorten

if TYPE_CHECKING:
    from record.service.editing import Correction, Corrections


@app.command("init")
def init(
    folder: Annotated[Path, typer.Argument(help="Where to start it.")] = Path(),
    title: Annotated[str | None, typer.Option(help="The record's name.")] = None,
    hook: Annotated[bool, typer.Option("--hook", help="Add a pre-commit configuration.")] = False,
    pages: Annotated[
        bool, typer.Option("--pages", help="Add a workflow for pull requests and GitHub Pages.")
    ] = False,
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Start a record. Files that are already there are left alone."""
    from record.service import setup

    request = setup.Init(folder=folder, title=title, hook=hook, pages=pages, dry_run=dry_run)
    started = setup.init(request)
    verb = "would create" if dry_run else "created"
    lines = [f"{verb} {path}" for path in started.created]
    lines += [f"kept {path}" for path in started.kept]
    print_result(form, started.json(), lines)
    remark("Next: `record desk`, or `record import library.bib` and `record new row --help`.")


@app.command("schema")
def schema(
    folder: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="By default, schemas/.")
    ] = None,
    form: Format = "text",
) -> None:
    """Write the JSON Schemas, which give editors completion."""
    from record.service import setup

    schemas = setup.write_schemas(Path(), folder)
    remark_on_copies(schemas.copies)
    paths = [shown_path(path) for path in schemas.files]
    print_result(form, {"files": paths}, paths)


@app.command("rename")
def rename(
    old: Annotated[
        str, typer.Argument(help="An entry's id, or its file.", autocompletion=complete_id)
    ],
    new: Annotated[str, typer.Argument(help="The new id.")],
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Change an id everywhere, leaving an alias."""
    from record.service import restructuring

    request = restructuring.Rename(old, new)
    written = restructuring.rename(open_service(), request, WriteOptions(dry_run=dry_run))
    renamed = written.outcome
    files = count(len(written.receipt.files), "file")
    lines = [f"{renamed.old} is now {renamed.new}, in {renamed.path}; {files} changed."]
    if renamed.unattributed:
        lines.append(
            f"These references to {renamed.old} could not be attributed, and are left as they were:"
        )
        lines += [f"  {place}" for place in renamed.unattributed]
    print_change(form, written, lines)


@app.command("correct")
def correct(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ID.PLACE | PATH…", help="What to correct.", autocompletion=complete_id
        ),
    ] = None,
    was: Annotated[str | None, typer.Option(help="The passage to replace.")] = None,
    now: Annotated[
        str | None, typer.Option(help="Its replacement; alone, the whole new value.")
    ] = None,
    kind: Annotated[
        str | None, word_option("--kind", CORRECTION_KINDS, "The kind of change")
    ] = None,
    why: Annotated[str, typer.Option(help="The reason.")] = "",
    source: Annotated[
        str | None, typer.Option(metavar="ID", help="What prompted it.", autocompletion=complete_id)
    ] = None,
    add: AddToList = None,
    remove: RemoveFromList = None,
    date: Date = None,
    by: By = "",
    from_diff: Annotated[
        bool, typer.Option("--from-diff", help="Record the edits already made by hand.")
    ] = False,
    since: Annotated[
        str | None, typer.Option(metavar="REV", help="With --from-diff: compare with this commit.")
    ] = None,
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Change a text and record the correction, then show what has gone stale."""
    from record.service import editing

    request = editing.MakeCorrections(
        targets=targets or (),
        kind=kind or "",
        why=why,
        source=source or "",
        was=was,
        now=now,
        add=add or (),
        remove=remove or (),
        from_diff=from_diff,
        since=since,
    )
    options = WriteOptions(date=date, by=by, dry_run=dry_run)
    written = editing.correct(open_service(), request, options)
    corrections = written.outcome
    print_change(form, written, _corrections_lines(corrections))
    if corrections.unread:
        remark(
            f"record: edits in {listing(corrections.unread)} were not looked at, "
            "because of errors; run `record validate`"
        )
        raise typer.Exit(FAILED)


def _corrections_lines(corrections: "Corrections") -> list[str]:
    lines = list(corrections.mended)
    for correction in corrections.made:
        lines += _correction_lines(correction)
    lines += stale_lines(corrections.gone_stale)
    if corrections.made and not corrections.gone_stale:
        lines.append("Nothing has gone stale.")
    return lines or ["No edit needs a correction."]


def _correction_lines(correction: "Correction") -> list[str]:
    change = correction.change
    heading = f"Recorded {correction.id} ({change['kind']}) on {change['target']}"
    if change["form"] != "remark":
        was = shorten(as_text(change["was"]), 50)
        now = shorten(as_text(change["now"]), 50)
        heading += f": “{was}” → “{now}”"
    lines = [heading]
    if "proposed" in change["marks"]:
        lines.append(f"  It is only proposed, until a person runs: record signoff {correction.id}")
    return lines


@app.command("review")
def review(
    target: Annotated[
        str,
        typer.Argument(metavar="ID", help="The stale entry or item.", autocompletion=complete_id),
    ],
    of: Annotated[
        str,
        typer.Option(
            metavar="CHALLENGE",
            help="The challenge, such as NOTE-4.K1.",
            autocompletion=complete_id,
        ),
    ],
    why: Annotated[str, typer.Option(help="Why it still holds.")],
    date: Date = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Record that something stale still holds."""
    from record.service import editing

    options = WriteOptions(date=date, by=by, dry_run=dry_run)
    written = editing.review(open_service(), editing.AddReview(target, of, why), options)
    reviewed = written.outcome
    if reviewed.is_proposed:
        outcome = (
            f"A review of {reviewed.id} against {reviewed.of} is proposed. "
            f"A person accepts it with: record signoff {reviewed.id}"
        )
    elif reviewed.is_new:
        outcome = f"{reviewed.id} is now reviewed against {reviewed.of}."
    else:
        outcome = f"{reviewed.id} was already reviewed against {reviewed.of}."
    if reviewed.stale:
        remainder = f"Still stale from it: {listing(reviewed.stale)}."
    else:
        remainder = "Nothing else is stale from it."
    print_change(form, written, [outcome, remainder])
