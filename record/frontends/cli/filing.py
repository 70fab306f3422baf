"""The commands new, set and signoff."""

from typing import Annotated

import typer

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
)
from record.frontends.cli.fieldflags import WithAnyValue, WithFieldFlags, field_values, format_given
from record.frontends.cli.output import print_change, remark, stale_lines
from record.model import ids
from record.service import editing
from record.service.paths import shown_path
from record.service.transactions import WriteOptions
from record.text.plain import listing


@app.command("new", cls=WithFieldFlags)
def new(
    context: typer.Context,
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND",
            help="work, note, row, claim, bearing, part, erratum, notice, or your own.",
        ),
    ],
    target: Annotated[
        str,
        typer.Argument(
            metavar="[ENTRY]", help="The entry that an item goes into.", autocompletion=complete_id
        ),
    ] = "",
    slug: Annotated[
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
    service = open_service()
    values = field_values(context)
    request = editing.New(
        kind, target, values, id=slug, ready=ready, cite=cite, as_given=format_given(context)
    )
    written = editing.add_new(service, request, WriteOptions(date=date, by=by, dry_run=dry_run))
    added = written.outcome
    # A new entry is shown as its file, which the user will want to open.
    is_an_item = bool(ids.name_of(added.id))
    shown = added.id if is_an_item else shown_path(service.root / added.path)
    print_change(form, written, [shown])
    # These are remarks, since a script reads the new id from standard output.
    for line in stale_lines(added.gone_stale):
        remark(line)
    if added.is_a_draft:
        remark(
            "It is a draft, left out of the map. Fill in any empty fields of that file, "
            f"and then run: record set {added.id}.draft false"
        )
    if added.is_proposed:
        remark(f"It is only proposed, until a person runs: record signoff {added.id}")
    if added.stale_since:
        remark(f"{added.id} is stale since {listing(added.stale_since)}. {added.advice}")


@app.command("set", cls=WithAnyValue)
def set_field(
    target: Annotated[str, typer.Argument(metavar="ID.FIELD", autocompletion=complete_id)],
    value: Annotated[str | None, typer.Argument(help="An empty value takes the field out.")] = None,
    add: AddToList = None,
    remove: RemoveFromList = None,
    date: Date = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Change a field that needs no correction."""
    request = editing.Set(target, value, add=add or (), remove=remove or ())
    options = WriteOptions(date=date, by=by, dry_run=dry_run)
    written = editing.set_field(open_service(), request, options)
    outcome = written.outcome
    state = "is set" if outcome.has_changed else "already has that value"
    line = f"{ids.within(outcome.id, outcome.field)} {state}."
    print_change(form, written, [line])


@app.command("signoff")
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
    options = WriteOptions(date=date, by=by, dry_run=dry_run)
    written = editing.sign_off(open_service(), editing.SignOff(targets), options)
    print_change(form, written, _signoff_lines(written.outcome))


def _signoff_lines(outcome: editing.SignedOff) -> list[str]:
    lines = []
    if outcome.signed.signed:
        lines.append(f"{outcome.by} has signed off {listing(outcome.signed.signed)}.")
    for review in outcome.signed.accepted:
        lines.append(f"Accepted the review of {review['target']} against {review['of']}.")
    for ref, corrections in outcome.waiting_on.items():
        lines.append(f"{ref} stays unchecked until {listing(corrections)} is signed off.")
    for claim in outcome.signed.passed_over:
        lines.append(
            f"Passed over {claim}, whose quotation was not found in the paper. "
            f"To sign it all the same, run: record signoff {claim}"
        )
    return lines or [f"{outcome.by} had already signed that off."]
