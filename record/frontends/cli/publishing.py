"""The commands render, graph, site and serve."""

import gc
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from record.frontends.cli.app import Format, Output, app, date_option, open_service, word_option
from record.frontends.cli.output import deliver, fail_if_unsound, print_result, remark
from record.model.errors import UsageError
from record.render.formats import FORMATS, PAPER_FORMATS, VIEWS
from record.service import documents
from record.service.formats import GRAPH_FORMATS
from record.text.plain import count

AsOf = Annotated[
    str | None, date_option("--as-of", "Show the record as it stood at the end of that day.")
]
Drafts = Annotated[bool, typer.Option("--drafts", help="Include drafts.")]
_FORMAT_NAMES = tuple(FORMATS | PAPER_FORMATS)


@app.command("render")
def render(
    rows: Annotated[
        list[str] | None, typer.Option("--row", metavar="N", help="A row. May be repeated.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="ID", help="A note.")] = None,
    view: Annotated[str | None, word_option("--view", tuple(VIEWS), "For a paper")] = None,
    as_of: AsOf = None,
    form: Annotated[str | None, word_option("--format", _FORMAT_NAMES, "The output")] = None,
    output: Output = None,
    standalone: Annotated[
        bool, typer.Option("--standalone", help="A whole LaTeX document.")
    ] = False,
    bibliography: Annotated[
        str | None, typer.Option(metavar="NAME", help="The .bib file that it names.")
    ] = None,
    wording: Annotated[
        bool, typer.Option("--wording", help="Also show corrections of kind wording.")
    ] = False,
    brief: Annotated[
        bool, typer.Option("--brief", help="Only the answer and the latest changes, as text.")
    ] = False,
) -> None:
    """Show one row, several, a note, or the whole map; or write a table or prose for a paper."""
    is_for_a_terminal = sys.stdout.isatty() and not output
    request = documents.Render(
        rows=rows or (),
        note=note,
        view=view,
        as_of=as_of,
        format=form,
        output=output,
        default_format="text" if is_for_a_terminal else "markdown",
        standalone=standalone,
        bibliography=bibliography,
        wording=wording,
        brief=brief,
    )
    if request.chosen_format == "docx" and (not output or str(output) == "-"):
        raise UsageError(f"a Word file needs a name; add `-o {view}.docx`")
    document = documents.render(open_service(), request)
    deliver(document, output)
    if document.doubts:
        remark("Look at these before you publish:")
    for doubt in document.doubts:
        remark(f"  {doubt.id}: {doubt.message}")
    for line in document.remarks:
        remark(line)
    if document.cited_bibliography:
        file = f"{document.cited_bibliography}.bib"
        command = f"record export --format bibtex -o {file}"
        remark(f"The document cites {file}; write that with `{command}`.")
    fail_if_unsound(document.unsound_because())


@app.command("graph")
def graph(
    row: Annotated[str | None, typer.Option("--row", metavar="N", help="Only this row.")] = None,
    work: Annotated[
        str | None, typer.Option("--work", metavar="ID", help="With svg: around this work.")
    ] = None,
    as_of: AsOf = None,
    form: Annotated[str | None, word_option("--format", GRAPH_FORMATS, "The output")] = None,
    output: Output = None,
) -> None:
    """Write the citation graph."""
    request = documents.Graph(row=row, work=work, as_of=as_of, format=form, output=output)
    document = documents.graph(open_service(), request)
    deliver(document, output)
    if document.left_out:
        remark(
            f"{count(document.left_out, 'entry')} left out, to keep it readable; "
            "see others with --row or --work."
        )
    fail_if_unsound(document.unsound_because())


@app.command("site")
def site(
    folder: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="By default, _site.")
    ] = None,
    as_of: AsOf = None,
    drafts: Drafts = False,
    form: Format = "text",
) -> None:
    """Build the static site."""
    request = documents.BuildSite(folder=folder, as_of=as_of, drafts=drafts)
    result = documents.build_site(open_service(), request)
    built = result.built
    for line in built.remarks:
        remark(line)
    summary = (
        f"{result.folder / 'index.html'}: {count(built.files, 'file')}, "
        f"{built.written:,} written, {built.removed:,} removed"
    )
    print_result(form, {"folder": str(result.folder), **built._asdict()}, [summary])


@app.command("serve")
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    drafts: Drafts = False,
) -> None:
    """Serve the site on this machine only, rebuilding on each save."""
    # The collector is off for the sake of short commands, but a server needs it.
    gc.enable()
    # Stop as for Ctrl-C, so that the site's temporary folder is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    documents.serve_site(open_service(), port, drafts=drafts)
