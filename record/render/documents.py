"""Rows, the map or one entry as a document."""

from typing import Any

from record.engine.snapshot import Snapshot
from record.model.places import Place
from record.render.templates import Templates
from record.render.writer import Writer
from record.text.plain import shorten
from record.views.entry import note_view
from record.views.row import row_summary, row_view


def render_rows(
    record: Snapshot, rows: list[str] | None, form: str, *, wording: bool, standalone: str
) -> tuple[str, list[str]]:
    """These rows, or with None the whole map; and remarks on formulas that failed.

    For a whole LaTeX document, `standalone` is the name of its .bib file.
    """
    names = [row.id for row in record.rows() if not row.draft] if rows is None else rows
    views = [row_view(record, row, wording=wording) for row in names]
    anchors = {one["id"] for row in views for one in (row, *row["parts"], *row["bearings"])}
    overview = [row_summary(record, row) for row in names] if rows is None else None
    return _document(
        record, "map", form, anchors, standalone, {"rows": views, "overview": overview}
    )


def render_brief(record: Snapshot, rows: list[str] | None) -> str:
    """Each row's answer and latest changes, for a terminal."""
    names = [row.id for row in record.rows() if not row.draft] if rows is None else rows
    return as_terminal_text(record, "brief", rows=[row_view(record, row) for row in names])


def render_note(
    record: Snapshot, note: str, form: str, *, wording: bool, standalone: str
) -> tuple[str, list[str]]:
    view = note_view(record, note, wording=wording)
    anchors = {
        one["id"]
        for one in (*view["sections"], *view["claims"], *view["bearings"], *view["errata"])
    }
    return _document(record, "note", form, anchors, standalone, {"note": view})


def as_terminal_text(record: Snapshot, template: str, **values: Any) -> str:
    return Templates(Writer(record)).render(f"{template}.txt", **values)


def formula_remarks(writer: Writer) -> list[str]:
    """`path:line: cause` for each formula that is shown as source."""
    record, remarks = writer.record, []
    for entry, source, cause in dict.fromkeys(writer.failed_formulas):
        if held := record.by_id.get(entry):
            line = record.file(held).span(Place(), source).line
            remarks.append(
                f"{held.path}:{line}: the formula ${shorten(source, 60)}$ is shown as source: {cause}"
            )
    return remarks


def _document(
    record: Snapshot, name: str, form: str, anchors: set[str], standalone: str, data: dict[str, Any]
) -> tuple[str, list[str]]:
    writer = _writer(record, form, anchors)
    templates = Templates(writer)
    data = {"as_of": record.as_of, "title": record.settings.title, **data}
    text = templates.render(
        f"{name}.{form if form in ('csv', 'json') else writer.extension}", data=data, **data
    )
    text = text.replace("<!--more-->", "") if form == "html" else text
    if form == "latex" and standalone:
        from record.render.latex import stand_ins

        text = templates.render(
            "standalone.tex",
            body=text,
            bibliography=standalone,
            stand_ins=stand_ins(text + writer.plain(data["title"])),
            **data,
        )
    return text, [*formula_remarks(writer), *templates.remarks()]


def _writer(record: Snapshot, form: str, anchors: set[str]) -> Writer:
    if form == "html":
        from record.render.html import HtmlWriter

        return HtmlWriter(record, lambda ref: f"#{ref}" if ref in anchors else "")
    if form == "latex":
        from record.render.latex import LatexWriter

        return LatexWriter(record)
    if form in ("markdown", "pandoc"):
        from record.render.markdown import MarkdownWriter, PandocWriter

        return (PandocWriter if form == "pandoc" else MarkdownWriter)(record)
    return Writer(record)
