"""The command remove."""

from typing import Annotated

import typer

from record.frontends.cli.app import By, DryRun, Format, app, complete_id, open_service
from record.frontends.cli.output import print_change, stale_lines
from record.service.transactions import WriteOptions


@app.command("remove")
def remove(
    target: Annotated[
        str, typer.Argument(metavar="ID", help="An entry or item.", autocompletion=complete_id)
    ],
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Remove what was filed by a slip, if nothing names it. It prints what it removed."""
    from record.service import editing

    options = WriteOptions(by=by, dry_run=dry_run)
    written = editing.remove(open_service(), editing.Remove(target), options)
    removed = written.outcome.removed
    verb = "Would remove" if dry_run else "Removed"
    lines = [f"{verb} {removed.id}:", *removed.text.splitlines()]
    lines += [f"{verb} {companion}" for companion in removed.also]
    print_change(form, written, lines + stale_lines(written.outcome.gone_stale))
