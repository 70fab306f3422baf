"""render, graph, site and serve."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from record.frontends.cli.app import (
    AsOf,
    Format,
    Output,
    Row,
    Wording,
    app,
    named,
    opened,
    root,
    word_option,
)
from record.frontends.cli.output import deliver, fail_if_unsound, progress, remark, show
from record.model.errors import UsageError
from record.model.kinds import NOTE, ROW, WORK
from record.text.plain import count

_DOCUMENTS = {
    ".txt": "text",
    ".md": "markdown",
    ".html": "html",
    ".tex": "latex",
    ".csv": "csv",
    ".json": "json",
}
_GRAPHS = {".dot": "dot", ".graphml": "graphml", ".mmd": "mermaid", ".json": "json", ".svg": "svg"}
Drafts = Annotated[bool, typer.Option("--drafts", help="Include drafts.")]


@app.command()
def render(
    rows: Annotated[
        list[str] | None, typer.Option("--row", metavar="N", help="A row. May be repeated.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="ID", help="A note.")] = None,
    as_of: AsOf = None,
    form: Annotated[
        str | None, word_option("--format", (*_DOCUMENTS.values(), "pandoc"), "The output")
    ] = None,
    output: Output = None,
    standalone: Annotated[
        bool, typer.Option("--standalone", help="A whole LaTeX document.")
    ] = False,
    bibliography: Annotated[
        str | None, typer.Option(metavar="NAME", help="The .bib file that it names.")
    ] = None,
    wording: Wording = False,
    brief: Annotated[
        bool, typer.Option("--brief", help="Only the answer and the latest changes, as text.")
    ] = False,
) -> None:
    """Show one row, several, a note, or the whole map."""
    from record.render.documents import render_brief, render_note, render_rows

    if brief and (note or form not in (None, "text")):
        raise UsageError("--brief shows rows, as text; leave out --note and --format")
    usual = "text" if sys.stdout.isatty() and not output else "markdown"
    form = form or _DOCUMENTS.get(output.suffix.lower() if output else "", usual)
    if rows and note:
        raise UsageError("give --row or --note, not both")
    if standalone and form not in ("latex", "html"):
        raise UsageError("--standalone goes with --format latex")
    present, record = opened(as_of)
    bib = (bibliography or "references").removesuffix(".bib") if standalone else ""
    if note:
        name = named(record, f"NOTE-{note}" if note.isdigit() else note, NOTE)
        text, remarks = render_note(record, name, form, wording=wording, standalone=bib)
    else:
        names = (
            list(dict.fromkeys(named(record, one, ROW) for row in rows for one in row.split(",")))
            if rows
            else None
        )
        text, remarks = (
            (render_brief(record, names), [])
            if brief
            else render_rows(record, names, form, wording=wording, standalone=bib)
        )
    deliver(text, output, record)
    for line in remarks:
        remark(line)
    if bib and form == "latex":
        remark(
            f"The document cites {bib}.bib; write that with `record export --format bibtex -o {bib}.bib`."
        )
    fail_if_unsound(present)


@app.command()
def graph(
    row: Row = None,
    around: Annotated[
        str | None, typer.Option("--work", metavar="ID", help="With svg: around this work.")
    ] = None,
    as_of: AsOf = None,
    form: Annotated[
        str | None, word_option("--format", tuple(_GRAPHS.values()), "The output")
    ] = None,
    output: Output = None,
) -> None:
    """Write the citation graph."""
    form = form or _GRAPHS.get(output.suffix.lower() if output else "", "dot")
    if around and (row or form != "svg"):
        raise UsageError("--work goes with --format svg, and without --row")
    present, record = opened(as_of)
    focus = named(record, row, ROW) if row else named(record, around, WORK) if around else ""
    if form == "svg" and row:
        from record.render.story import draw_story
        from record.views.row import row_view

        deliver(draw_story(row_view(record, focus), record.label), output, record)
    elif form == "svg":
        from record.render.svg import draw
        from record.views.picture import picture

        shown = picture(
            record if focus and record.outlines[focus].draft else record.without_drafts(), focus
        )
        deliver(draw(shown), output, record)
        if shown.left_out:
            remark(
                f"{count(shown.left_out, 'entry')} left out, to keep it readable; see others with --row or --work."
            )
    else:
        from record.analysis.graph import citation_graph
        from record.render.graphs import WRITERS

        deliver(WRITERS[form](citation_graph(record, focus)), output, record)
    fail_if_unsound(present)


@app.command()
def site(
    folder: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="By default, _site.")
    ] = None,
    as_of: AsOf = None,
    drafts: Drafts = False,
    form: Format = "text",
) -> None:
    """Build the static site."""
    from record.site.build import build

    top = root()
    target = folder or top / "_site"
    built = build(top, target, day=as_of, drafts=drafts, progress=progress("Building"))
    for line in built.remarks:
        remark(line)
    summary = f"{target / 'index.html'}: {count(built.files, 'file')}, {built.written:,} written, {built.removed:,} removed"
    show(form, {"folder": str(target), **built._asdict()}, lambda: summary)


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    drafts: Drafts = False,
) -> None:
    """Serve the site on this machine only, rebuilding on each save."""
    import gc
    import signal

    from record.site.serve import serve as run

    gc.enable()
    # So that its temporary folder is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run(root(), port, drafts=drafts, report=remark)
