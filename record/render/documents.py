"""Rows, the map or one note as a document in one of the declared formats."""

import pkgutil
from typing import Any

from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.places import Place
from record.render.formats import FORMATS
from record.render.templates import Templates
from record.render.writer import Writer
from record.text.plain import shorten
from record.views.entry import note_view
from record.views.row import row_summary, row_view


def render_rows(
    record: Snapshot, rows: list[str] | None, form: str, *, wording: bool, standalone: str
) -> tuple[str, list[str]]:
    """The text of these rows, or with None of the whole map, and any remarks for the user.

    For a whole LaTeX document, `standalone` is the name of its .bib file.
    """
    names = chosen_rows(record, rows)
    views = [row_view(record, name, wording=wording) for name in names]
    anchors = set(names)
    for view in views:
        anchors.update(part["id"] for part in view["parts"])
        anchors.update(bearing["id"] for bearing in view["bearings"])
    overview = None
    if rows is None:
        overview = [row_summary(record, name) for name in names]
    content = {"rows": views, "overview": overview}
    return _document(record, "map", content, form=form, anchors=anchors, bibliography=standalone)


def render_note(
    record: Snapshot, note: str, form: str, *, wording: bool, standalone: str
) -> tuple[str, list[str]]:
    """The text of a note, and any remarks for the user. `standalone` is as for `render_rows`."""
    view = note_view(record, note, wording=wording)
    places = [*view["sections"], *view["claims"], *view["bearings"], *view["errata"]]
    anchors = {place["id"] for place in places}
    content = {"note": view}
    return _document(record, "note", content, form=form, anchors=anchors, bibliography=standalone)


def render_brief(record: Snapshot, rows: list[str] | None) -> str:
    """Each row's answer and latest changes, for a terminal."""
    views = [row_view(record, name) for name in chosen_rows(record, rows)]
    return as_terminal_text(record, "brief", rows=views)


def as_terminal_text(record: Snapshot, template: str, **values: Any) -> str:
    templates = Templates(Writer(record))
    return templates.render(f"{template}.txt", **values)


def formula_remarks(writer: Writer) -> list[str]:
    """`path:line: cause` for each formula that the writer had to show as source."""
    record = writer.record
    remarks = []
    for failure in dict.fromkeys(writer.failed_formulas):
        source_file = record.by_id.get(failure.entry)
        if not source_file:
            continue
        line = record.file(source_file).span(Place(), failure.source).line
        formula = shorten(failure.source, 60)
        problem = f"the formula ${formula}$ is shown as source: {failure.cause}"
        remarks.append(f"{source_file.path}:{line}: {problem}")
    return remarks


def standing_alone(
    writer: Writer, template: str, body: str, bibliography: str, content: dict[str, Any]
) -> str:
    """The whole document around a fragment, which cites the .bib file of that name."""
    title = writer.record.settings.title
    return Templates(writer).render(
        template,
        body=body,
        bibliography=bibliography,
        stand_ins=writer.stand_ins(body + writer.plain(title)),
        as_of=writer.record.as_of,
        title=title,
        **content,
    )


def chosen_rows(record: Snapshot, rows: list[str] | None) -> list[str]:
    if rows is None:
        return [row.id for row in record.rows() if not row.draft]
    return rows


def _document(
    record: Snapshot,
    subject: str,
    content: dict[str, Any],
    *,
    form: str,
    anchors: set[str],
    bibliography: str,
) -> tuple[str, list[str]]:
    """Fills the format's template for `subject`. `anchors` are the ids that the document holds."""
    if form not in FORMATS:
        raise RecordError(f"{form} is not a format; use one of {', '.join(FORMATS)}")
    output_format = FORMATS[form]
    writer_class: type[Writer] = pkgutil.resolve_name(output_format.writer)
    writer = writer_class.for_document(record, anchors)
    templates = Templates(writer)

    template = subject + output_format.ending
    if not templates.find(f"{template}.j2"):
        raise RecordError(f"the format {form} has no template; write templates/{template}.j2")
    filled = [template]
    if subject == "map":
        filled.append("row" + output_format.ending)
    writer.has_own_template = any(map(templates.is_overridden, filled))
    data = {"as_of": record.as_of, "title": record.settings.title, **content}
    text = writer.finish(templates.render(template, data=data, **data))

    if bibliography and output_format.standalone_template:
        text = standing_alone(
            writer, output_format.standalone_template, text, bibliography, content
        )
    return text, formula_remarks(writer) + templates.remarks()
