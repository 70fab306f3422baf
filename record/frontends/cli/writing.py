"""new, set and signoff."""

import os
from typing import Annotated

import typer

from record.frontends.cli.app import By, Date, DryRun, Format, app, changing
from record.frontends.cli.completion import complete_id
from record.frontends.cli.fieldflags import FIELDS, WithAnyValue, WithFieldFlags
from record.frontends.cli.output import remark, show_change
from record.model import ids
from record.text.plain import listing


@app.command(cls=WithFieldFlags)
def new(
    context: typer.Context,
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND", help="work, note, row, claim, bearing, part, erratum, or your own."
        ),
    ],
    target: Annotated[
        str,
        typer.Argument(
            metavar="[ENTRY]", help="The entry that an item goes into.", autocompletion=complete_id
        ),
    ] = "",
    wanted: Annotated[
        str, typer.Option("--id", metavar="SLUG", help="For an entry: instead of the next number.")
    ] = "",
    ready: Annotated[
        bool, typer.Option("--ready", help="For an entry: it is complete, and no draft.")
    ] = False,
    cite: Annotated[
        bool, typer.Option("--cite", help="For a bearing: the part cites the work from now on.")
    ] = False,
    date: Date = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Add an entry, or an item to one. Each plain field has a flag."""
    from record.analysis.staleness import stale_since
    from record.operations.new import New

    values = {
        name: given if given[1:] else given[0] for name, given in context.meta[FIELDS].items()
    }
    with changing(date, dry_run, by) as work:
        name, path = work.run(New(kind, target, values, wanted, ready, cite))
    shown = name if ids.name_of(name) else os.path.relpath(work.record.root / path)
    show_change(work, form, dry_run, {"id": name, "path": path}, [shown])
    if causes := stale_since(work.record, name):
        remark(f"{name} is stale since {listing(causes)}.")


@app.command("set", cls=WithAnyValue)
def set_field(
    target: Annotated[str, typer.Argument(metavar="ID.FIELD", autocompletion=complete_id)],
    value: Annotated[str | None, typer.Argument(help="An empty value takes the field out.")] = None,
    add: Annotated[
        list[str] | None, typer.Option(metavar="VALUE", help="Add this to a list.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="VALUE", help="Take this out of a list.")
    ] = None,
    date: Date = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Change a field that needs no correction."""
    from record.operations.set import Set

    with changing(date, dry_run, by) as work:
        done = work.run(Set(target, value, add or (), remove or ()))
    line = f"{ids.within(done.id, done.field)} {'is set' if work.files() else 'already has that value'}."
    show_change(work, form, dry_run, done._asdict(), [line])


@app.command()
def signoff(
    targets: Annotated[
        list[str],
        typer.Argument(
            metavar="ID…", help="Items, or entries with all in them.", autocompletion=complete_id
        ),
    ],
    date: Date = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Record that you have checked what an agent wrote, and accept what it proposed there."""
    from record.analysis.authorship import unsigned_corrections
    from record.operations.signoff import SignOff

    with changing(date, dry_run, by) as work:
        done = work.run(SignOff(targets))
    lines = [f"{work.by} has signed off {listing(done.signed)}."] * bool(done.signed)
    lines += [
        f"Accepted the review of {one['target']} against {one['of']}." for one in done.accepted
    ]
    for ref in done.unchecked:
        lines.append(
            f"{ref} stays unchecked until {listing(unsigned_corrections(work.record, ref))} is signed off."
        )
    show_change(
        work, form, dry_run, done._asdict(), lines or [f"{work.by} had already signed that off."]
    )
