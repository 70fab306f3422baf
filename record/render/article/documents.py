"""Rows as a table or as prose for an article, in one of the formats for those."""

from typing import Any, NamedTuple

from record.analysis.novelty import in_order_of_time
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.render.article.panels import Panel, fit_their_pages, panels_of
from record.render.article.setters import HtmlSetter, LatexSetter, PandocSetter, Setter
from record.render.article.spreadsheet import as_csv
from record.render.documents import chosen_rows, formula_remarks, standing_alone
from record.render.formats import PAPER_FORMATS
from record.render.latex import with_its_needs
from record.render.templates import Templates
from record.views.article.doubts import Doubt, Doubts, raised, signs_used
from record.views.article.prose import paragraphs_of
from record.views.article.references import references_to
from record.views.article.runs import Line, works_cited_in
from record.views.article.table import Table, table_of
from record.views.part_answer import how_it_ended

_SETTERS: dict[str, type[Setter]] = {
    "latex": LatexSetter,
    "pandoc": PandocSetter,
    "html": HtmlSetter,
    "docx": Setter,
    "csv": Setter,
}


class Article(NamedTuple):
    # Bytes for a Word file, and otherwise text.
    content: str | bytes
    doubts: list[Doubt]
    remarks: list[str]


def render_article(
    record: Snapshot, view: str, rows: list[str] | None, form: str, *, standalone: str
) -> Article:
    """`view` is `table` or `prose`. `rows` and `standalone` are as for `render_rows`."""
    doubts = Doubts(record)
    live_rows = []
    for row in chosen_rows(record, rows):
        if is_live(record, row):
            live_rows.append(row)
        elif rows:
            doubts.about_idea(row, f"{how_it_ended(record, row)}, and so left out")

    render = _tables if view == "table" else _prose
    content, setter = render(record, live_rows, form, doubts)
    if form == "latex" and isinstance(content, str):
        content = with_its_needs(setter.writer.finish(content))
        if standalone:
            content = standing_alone(setter.writer, "standalone.tex", content, standalone, {})
    remarks = formula_remarks(setter.writer)
    if not live_rows:
        remarks.append("There is no row to show, so the document is empty.")
    return Article(content, doubts.all(), remarks)


def _tables(
    record: Snapshot, rows: list[str], form: str, doubts: Doubts
) -> tuple[str | bytes, Setter]:
    tables = [table_of(record, row, doubts) for row in rows]
    lines = [line for table in tables for line in table.every_line()]
    setter = _setter_for(record, form, lines)
    if form == "csv":
        works = [line.work for table in tables for line in table.lines]
        return as_csv(tables, in_order_of_time(record, works), setter), setter

    panels = _panels(record, tables, setter, doubts)
    if form != "docx":
        return _filled("table", form, setter, panels=panels), setter
    from record.render.article.word import WordFile

    file = WordFile(setter)
    for panel in panels:
        file.add_panel(panel)
    file.add_references()
    return file.as_bytes(), setter


def _panels(record: Snapshot, tables: list[Table], setter: Setter, doubts: Doubts) -> list[Panel]:
    citations = None
    if isinstance(setter, LatexSetter):
        cited = setter.references.items()
        citations = {work: f"{names} ({year})" for work, (names, year, _) in cited}
    panels = []
    for table in tables:
        of_the_table = panels_of(table, record.as_of, citations)
        if citations is not None and not fit_their_pages(of_the_table, citations):
            doubts.about_idea(table.row, "a statement is so long that the table may not fit a page")
        panels += of_the_table
    return panels


def _prose(
    record: Snapshot, rows: list[str], form: str, doubts: Doubts
) -> tuple[str | bytes, Setter]:
    paragraphs = []
    for row in rows:
        paragraphs += paragraphs_of(record, row, doubts)
    lines = []
    for paragraph in paragraphs:
        lines += [paragraph.title, *paragraph.lines]
    setter = _setter_for(record, form, lines)
    signs = signs_used(lines)
    if form != "docx":
        return _filled("prose", form, setter, paragraphs=paragraphs, signs=signs), setter
    from record.render.article.word import WordFile

    file = WordFile(setter)
    file.add_paragraphs(paragraphs, signs)
    if record.as_of:
        file.add_note(f"As of {record.as_of}.")
    file.add_references()
    return file.as_bytes(), setter


def _setter_for(record: Snapshot, form: str, lines: list[Line]) -> Setter:
    return _SETTERS[form](record, references_to(record, works_cited_in(lines)))


def _filled(view: str, form: str, setter: Setter, **content: Any) -> str:
    record = setter.writer.record
    return Templates(setter.writer).render(
        f"article/{view}{PAPER_FORMATS[form].ending}",
        title=record.settings.title,
        as_of=record.as_of,
        references=[reference.entry for reference in setter.references.values()],
        text=setter.line,
        symbol=setter.symbol,
        raised=raised,
        spelled_out=Setter(record, setter.references).spelled_out,
        **content,
    )
