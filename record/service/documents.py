"""Documents made from the record: rows and notes, the graph, a bibliography, a vault, the site.

Each of these needs libraries that are slow to load, so each imports its own.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.errors import UsageError, argument
from record.model.findings import Finding
from record.model.kinds import NOTE, ROW, WORK
from record.render.formats import FORMATS, VIEWS, formats_by_ending
from record.service.core import Service, on_day, unsound_because
from record.service.endings import (
    EXPORT_ADVICE,
    GRAPH_ADVICE,
    RENDER_ADVICE,
    refuse_false_ending,
    refuse_file_for_folder,
)
from record.service.formats import BIBLIOGRAPHY_SUFFIXES, GRAPH_SUFFIXES, format_for
from record.store.outputs import Copy as Copy
from record.store.outputs import Destination
from record.text.plain import did_you_mean, listing

if TYPE_CHECKING:
    from record.site.build import Built
    from record.views.article.doubts import Doubt


class Document(msgspec.Struct, frozen=True, kw_only=True):
    # It is empty for a Word file.
    text: str
    word_file: bytes = b""
    # The record today, even if the document shows a past day.
    record: Snapshot
    # Such as a formula that could not be typeset.
    remarks: Sequence[str] = ()
    # What a table or prose for a paper marks or leaves out, for its author to look at.
    doubts: "Sequence[Doubt]" = ()
    # The .bib file that a whole LaTeX document cites, without its suffix.
    cited_bibliography: str = ""
    # How many entries a picture leaves out, to stay readable.
    left_out: int = 0

    @property
    def data(self) -> bytes:
        """The bytes of its file."""
        return self.word_file or self.text.encode()

    def save(self, path: Path) -> list[Copy]:
        """Writes the document. If that replaces a file of the user's, a copy of it is kept."""
        _refuse_protected(self.record, path)
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced, only written to.
            path.write_bytes(self.data)
            return []
        return Destination(self.record.root, path).write({path: self.data})

    def unsound_because(self) -> list[Finding]:
        return unsound_because(self.record)


class Render(msgspec.Struct, frozen=True, kw_only=True):
    """With neither rows nor a note, the whole map."""

    # Each is a row's number or id, or several with commas between.
    rows: Sequence[str] = ()
    note: str | None = None
    # `table` or `prose`, for a paper.
    view: str | None = None
    as_of: str | None = None
    format: str | None = None
    # Where no format is given, the name of the file that the document is for chooses one.
    output: Path | None = None
    default_format: str = "markdown"
    # A whole LaTeX document, which cites `bibliography`.
    standalone: bool = False
    bibliography: str | None = None
    wording: bool = False
    # Only each row's answer and latest changes.
    brief: bool = False

    def __post_init__(self) -> None:
        self._check_view()
        if self.brief and (self.note or self.format not in (None, "text")):
            raise UsageError(
                f"{argument('brief')} shows rows, as text; "
                f"leave out {argument('note')} and {argument('format')}",
                field="brief",
            )
        if self.rows and self.note:
            raise UsageError(
                f"give {argument('row')} or {argument('note')}, not both", field="note"
            )
        # A page of HTML always stands alone, so asking for that does no harm.
        if self.standalone and not self._is_a_fragment and self.chosen_format != "html":
            raise UsageError(
                f"{argument('standalone')} goes with {argument('format')} latex", field="standalone"
            )

    def _check_view(self) -> None:
        view = argument("view")
        if self.view is None:
            if self.format == "docx":
                raise UsageError(f"docx goes with {view} table or {view} prose", field="format")
            return
        if self.view not in VIEWS:
            advice = did_you_mean(self.view, VIEWS)
            raise UsageError(f"“{self.view}” is not a view; {advice}", field="view")
        if self.format and self.format not in VIEWS[self.view]:
            formats = listing(VIEWS[self.view], last="or")
            message = f"the {self.view} is not written as {self.format}; write {formats}"
            raise UsageError(message, field="format")
        for name in ("note", "brief", "wording"):
            if getattr(self, name):
                raise UsageError(f"{argument(name)} does not go with {view}", field=name)

    @property
    def chosen_format(self) -> str:
        default = VIEWS[self.view][0] if self.view else self.default_format
        return self.format or format_for(self.output, formats_by_ending(self.view), default)

    def refuse_false_ending(self) -> None:
        """A Word file goes only under its own ending, and nothing else does."""
        if self.chosen_format == "docx":
            if self.output and self.output.suffix.lower() not in (".docx", ""):
                raise UsageError("the name of a Word file ends in .docx", field="output")
            return
        endings = [ending for ending in formats_by_ending(self.view) if ending != ".docx"]
        advice = dict(RENDER_ADVICE)
        if self.view and self.format:
            advice[".docx"] = f"leave out {argument('format')}"
        if self.view and not self.format:
            endings.append(".docx")
        if self.brief:
            endings = [".txt", ".md"]
        refuse_false_ending(self.output, endings, advice, has_format=bool(self.format))

    @property
    def _is_a_fragment(self) -> bool:
        """Whether the format gives only part of a document, unless it is asked to stand alone."""
        declared = FORMATS.get(self.chosen_format)
        return bool(declared and declared.standalone_template)

    @property
    def bibliography_name(self) -> str:
        """It is empty unless the document stands alone."""
        if not self.standalone:
            return ""
        return (self.bibliography or "references").removesuffix(".bib")

    @property
    def cited_bibliography(self) -> str:
        """The same name, but only if the document will refer to that file."""
        return self.bibliography_name if self._is_a_fragment else ""


def render(service: Service, request: Render) -> Document:
    present = service.current()
    _refuse_protected(present, request.output)
    request.refuse_false_ending()
    if request.view:
        return _render_for_a_paper(present, request.view, request)
    text, remarks = render_document(on_day(present, request.as_of), request)
    cited = request.cited_bibliography
    return Document(text=text, record=present, remarks=remarks, cited_bibliography=cited)


def _refuse_protected(record: Snapshot, output: Path | None) -> None:
    """That a name is one of the record's own files matters more than how it ends."""
    if output:
        from record.operations.protected import refuse_protected

        refuse_protected(record, [output])


def _render_for_a_paper(present: Snapshot, view: str, request: Render) -> Document:
    from record.render.article.documents import render_article

    record = on_day(present, request.as_of)
    rows = _rows_named(record, request.rows) or None
    form = request.chosen_format
    article = render_article(record, view, rows, form, standalone=request.bibliography_name)
    document = Document(
        text="",
        record=present,
        remarks=article.remarks,
        doubts=article.doubts,
        cited_bibliography=request.cited_bibliography,
    )
    if isinstance(article.content, bytes):
        return msgspec.structs.replace(document, word_file=article.content)
    return msgspec.structs.replace(document, text=article.content)


def render_document(record: Snapshot, request: Render) -> tuple[str, list[str]]:
    """The document's text, and any remarks on it."""
    from record.render.documents import render_brief, render_note, render_rows

    form = request.chosen_format
    bibliography = request.bibliography_name
    if request.note:
        typed = f"NOTE-{request.note}" if request.note.isdigit() else request.note
        note = find(record, typed, NOTE, field="note")
        return render_note(record, note, form, wording=request.wording, standalone=bibliography)
    rows = _rows_named(record, request.rows) or None
    if request.brief:
        return render_brief(record, rows), []
    return render_rows(record, rows, form, wording=request.wording, standalone=bibliography)


def _rows_named(record: Snapshot, typed: Sequence[str]) -> list[str]:
    rows = []
    for group in typed:
        rows += [find(record, name, ROW, field="rows") for name in group.split(",")]
    return list(dict.fromkeys(rows))


class Graph(msgspec.Struct, frozen=True, kw_only=True):
    row: str | None = None
    # Draw only what is around this work.
    work: str | None = None
    as_of: str | None = None
    format: str | None = None
    # Where no format is given, the name of the file that the graph is for chooses one.
    output: Path | None = None

    def __post_init__(self) -> None:
        if self.work and (self.row or self.chosen_format != "svg"):
            raise UsageError(
                f"{argument('work')} goes with {argument('format')} svg, "
                f"and without {argument('row')}",
                field="work",
            )

    @property
    def chosen_format(self) -> str:
        return self.format or format_for(self.output, GRAPH_SUFFIXES, "dot")


def graph(service: Service, request: Graph) -> Document:
    present = service.current()
    _refuse_protected(present, request.output)
    refuse_false_ending(
        request.output, GRAPH_SUFFIXES, GRAPH_ADVICE, has_format=bool(request.format)
    )
    record = on_day(present, request.as_of)
    row = find(record, request.row, ROW, field="row") if request.row else ""
    if request.chosen_format != "svg":
        return Document(text=_graph_file(record, row, request.chosen_format), record=present)
    if row:
        return Document(text=_story_of_row(record, row), record=present)
    work = find(record, request.work, WORK, field="work") if request.work else ""
    text, left_out = _picture_around(record, work)
    return Document(text=text, record=present, left_out=left_out)


def _graph_file(record: Snapshot, row: str, form: str) -> str:
    from record.analysis.citation_graph import citation_graph
    from record.render.graphs import WRITERS

    return WRITERS[form](citation_graph(record, row))


def _story_of_row(record: Snapshot, row: str) -> str:
    from record.render.story import draw_story
    from record.views.row import row_view

    return draw_story(row_view(record, row), record.label)


def _picture_around(record: Snapshot, work: str) -> tuple[str, int]:
    """The picture, and how many entries it leaves out. Drafts are drawn only around a draft."""
    from record.render.svg import draw
    from record.views.picture import picture

    is_around_a_draft = bool(work) and record.outlines[work].draft
    if not is_around_a_draft:
        record = record.without_drafts()
    shown = picture(record, work)
    return draw(shown), shown.left_out


class Export(msgspec.Struct, frozen=True, kw_only=True):
    """A bibliography, or in the format `markdown` a vault of the whole record."""

    format: str | None = None
    # Only the works of these rows.
    rows: Sequence[str] = ()
    # The file that a bibliography is for, or the folder of a vault.
    output: Path | None = None


class Vault(msgspec.Struct, frozen=True, kw_only=True):
    """A vault that has been written."""

    folder: Path
    entries: int
    copies: list[Copy]
    # Pages that were left alone, though the record has no such entries.
    strays: list[Path]
    record: Snapshot

    def unsound_because(self) -> list[Finding]:
        return unsound_because(self.record)


def export(service: Service, request: Export) -> Document | Vault:
    from record.formats.export import write_bibliography
    from record.views.bibliography import under_every_key, works_to_export

    record = service.current()
    if request.format == "markdown":
        return _export_vault(service, record, request)
    _refuse_protected(record, request.output)
    has_format = bool(request.format)
    refuse_false_ending(request.output, BIBLIOGRAPHY_SUFFIXES, EXPORT_ADVICE, has_format=has_format)
    form = request.format or format_for(request.output, BIBLIOGRAPHY_SUFFIXES, "bibtex")
    rows = [find(record, row, ROW, field="rows") for row in request.rows]
    works = works_to_export(record, rows)
    # A manuscript may cite a work by a key that it once had. Nothing cites by the keys of RIS.
    if form != "ris":
        works = under_every_key(works)
    return Document(text=write_bibliography(works, form), record=record)


def _export_vault(service: Service, record: Snapshot, request: Export) -> Vault:
    from record.importing.vaultexport import export_vault

    if request.rows or not request.output:
        raise UsageError(
            "a vault holds the whole record; write `record export --format markdown -o FOLDER`",
            field="rows" if request.rows else "output",
        )
    refuse_file_for_folder(request.output)
    exported = export_vault(record, request.output, service.listener.progress("export"))
    return Vault(
        folder=request.output,
        entries=len(record.by_id),
        copies=exported.copies,
        strays=exported.strays,
        record=record,
    )


class BuildSite(msgspec.Struct, frozen=True, kw_only=True):
    # By default, _site in the record.
    folder: Path | None = None
    as_of: str | None = None
    drafts: bool = False


class Site(msgspec.Struct, frozen=True):
    folder: Path
    built: "Built"


def build_site(service: Service, request: BuildSite) -> Site:
    from record.site.build import build

    refuse_file_for_folder(request.folder)
    folder = request.folder or service.root / "_site"
    progress = service.listener.progress("build")
    built = build(service.root, folder, day=request.as_of, drafts=request.drafts, progress=progress)
    return Site(folder, built)


def serve_site(service: Service, port: int, *, drafts: bool) -> None:
    """Serves the site on this machine until it is interrupted."""
    from record.site.serve import serve

    serve(service.root, port, drafts=drafts, report=service.listener.notice)
