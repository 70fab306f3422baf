"""Commands that answer a question about the record."""

from typing import Annotated

import typer

from record.frontends.cli.app import AsOf, Format, Row, Wording, app, date_option, named, opened
from record.frontends.cli.completion import complete_id
from record.frontends.cli.output import fail_if_unsound, remark, show
from record.model.errors import UsageError
from record.model.kinds import ROW
from record.text.plain import bracketed, did_you_mean, listing, shorten

Id = Annotated[
    str,
    typer.Argument(
        metavar="ID",
        help="An entry, item or section, such as NOTE-4.C1.",
        autocompletion=complete_id,
    ),
]


@app.command("show")
def show_one(name: Id, as_of: AsOf = None, wording: Wording = False, form: Format = "text") -> None:
    """Print one entry or item, with what points at it."""
    from record.render.documents import as_terminal_text
    from record.views.show import show_view

    present, record = opened(as_of)
    ref = named(record, name)
    kind, view = record.kind_name(ref), show_view(record, ref, wording=wording)
    show(form, view, lambda: as_terminal_text(record, "show", kind=kind, it=view))
    fail_if_unsound(present)


@app.command()
def log(
    row: Row = None,
    since: Annotated[str | None, date_option("--since", "Only changes from this day on.")] = None,
    wording: Wording = False,
    new: Annotated[bool, typer.Option("--new", help="Also list new entries and items.")] = False,
    by: Annotated[str, typer.Option("--by", metavar="NAME", help="Only this contributor's.")] = "",
    form: Format = "text",
) -> None:
    """List corrections, notices, disputes, supersessions and sign-offs by date."""
    from record.render.documents import as_terminal_text
    from record.views.log import log as log_lines

    record, _ = opened()
    if by and record.settings.contributors and not record.settings.contributor_named(by):
        raise UsageError(
            f"“{by}” is not a contributor; {did_you_mean(by, list(record.settings.contributors))}"
        )
    chosen = named(record, row, ROW) if row else None
    changes = log_lines(record, chosen, wording=wording, since=since or "", new=new, by=by)
    show(form, {"changes": changes}, lambda: as_terminal_text(record, "log", changes=changes))
    fail_if_unsound(record)


@app.command()
def impact(name: Id, form: Format = "text") -> None:
    """Show all that rests on something, and by which path."""
    from record.analysis.dependencies import impact as dependents_of
    from record.analysis.links import links_to
    from record.analysis.marks import marks

    record, _ = opened()
    ref = named(record, name)
    via = dependents_of(record, ref)
    mentions = list(
        dict.fromkeys(link.source for link in links_to(record, ref) if link.relation == "mentions")
    )

    def text() -> str:
        children: dict[str, list[str]] = {}
        for dependent, step in via.items():
            children.setdefault(step, []).append(dependent)
        lines, pending = [], [(start, 0) for start in reversed(children) if start not in via]
        while pending:
            one, depth = pending.pop()
            flags = bracketed(marks(record, one))
            # Past some depth, indentation would no longer show the path.
            lead = "  " * min(depth, 12) + (f"{via[one]} → " if depth > 12 else "→ " * bool(depth))
            lines.append(f"{lead}{one}{flags}  {record.label(one)}".rstrip())
            pending += [(child, depth + 1) for child in reversed(children.get(one, ()))]
        mentioned = [f"Mentioned in {listing(mentions, most=100)}."] if mentions else []
        return "\n".join([*(lines or [f"Nothing rests on {ref}."]), *mentioned])

    show(
        form,
        {
            "id": ref,
            "dependents": [{"id": one, "via": step} for one, step in via.items()],
            "mentions": mentions,
        },
        text,
    )
    fail_if_unsound(record)


@app.command("next")
def next_to_read(
    limit: Annotated[
        int | None, typer.Option(min=1, help="The most works to show. Text shows 20 unless told.")
    ] = None,
    unchecked: Annotated[
        bool, typer.Option("--unchecked", help="List what agents wrote, to check.")
    ] = False,
    form: Format = "text",
) -> None:
    """List what to read or check next, and why."""
    from record.analysis.queue import reading_queue
    from record.analysis.tocheck import checking_queue
    from record.views.log import gist

    record, _ = opened()
    queue = checking_queue(record) if unchecked else reading_queue(record)
    shown = queue[: limit or (20 if form == "text" else None)]
    found = [one._asdict() | {"title": gist(record, one.id)} for one in shown]
    lines = (
        f"{rank}. {one['id']}  {shorten(one['title'], 90)}\n    {one['reason']}"
        for rank, one in enumerate(found, 1)
    )
    nothing = "Nothing is unchecked." if unchecked else "Every work has been read."
    show(form, {"queue": found}, lambda: "\n".join(lines) or nothing)
    if len(shown) < len(queue):
        remark(f"{len(queue) - len(shown):,} more; see them with --limit.")
    fail_if_unsound(record)
