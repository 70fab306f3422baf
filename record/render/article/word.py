"""The table and the prose as a Word file, with its list of references."""

import contextlib
import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import docx
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Emu, Inches, Pt, RGBColor
from docx.table import Table
from docx.text.paragraph import Paragraph

from record.render.article.omml import as_omml
from record.render.article.panels import Panel
from record.render.article.setters import Setter
from record.views.article import prose
from record.views.article.doubts import Sign, raised
from record.views.article.runs import Kind, Line, Run, line_of
from record.views.work import citation_key

_WORD = nsdecls("w")
_TEXT_WIDTH = Inches(6)
# A zip file dates each member, and a fixed date gives the same bytes for the same content.
_FIXED_DATE = (1980, 1, 1, 0, 0, 0)
# What XML cannot hold, and `printable` lets through.
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_SMALL_STYLE = "Table Text"
_REFERENCE_STYLE = "Bibliography"
# The codes of our own fields, by which `record manuscript` can check what is pasted from this file.
# Word shows the text of an ADDIN field and never changes it.
_CITATION_CODE = "ADDIN RECORD_CITE"
_REFERENCE_CODE = "ADDIN RECORD_BIBL"


class WordFile:
    def __init__(self, setter: Setter) -> None:
        self._setter = setter
        self._document = docx.Document()
        self._table_count = 0
        # The library's own template names its author.
        self._document.core_properties.author = ""
        self._document.core_properties.comments = ""
        self._set_styles()

    def add_paragraphs(self, paragraphs: list[prose.Paragraph], signs: list[Sign]) -> None:
        for paragraph in paragraphs:
            written = self._document.add_paragraph()
            self._write(written, paragraph.title)
            for run in written.runs:
                run.bold = True
            for line in paragraph.lines:
                gap = " " if written.runs else ""
                self._write(written, line_of(gap, line))
        if signs:
            self._add_legend({}, signs)

    def add_panel(self, panel: Panel) -> None:
        self._add_caption(panel)
        grid = [[line_of("Work"), *panel.headings]]
        for line in panel.lines:
            cells = [line.name]
            for cell in line.cells:
                cells.append(line_of(self._setter.symbol(*cell.symbols), cell.signs))
            grid.append(cells)
        table = self._document.add_table(rows=len(grid), cols=len(grid[0]))
        self._fill(table, grid, panel.name_share)
        _draw_rules(table)
        self._add_legend(panel.symbols, panel.signs)
        for explanation in panel.key:
            self._write(self._document.add_paragraph(style=_SMALL_STYLE), explanation)

    def add_note(self, text: str) -> None:
        self._document.add_paragraph(text, style=_SMALL_STYLE)

    def add_references(self) -> None:
        if self._setter.references:
            self._document.add_heading("References", level=1)
        for reference in self._setter.references.values():
            paragraph = self._document.add_paragraph(style=_REFERENCE_STYLE)
            with _field(paragraph, _REFERENCE_CODE):
                self._write(paragraph, reference.entry)

    def as_bytes(self) -> bytes:
        saved = io.BytesIO()
        self._document.save(saved)
        undated = io.BytesIO()
        with zipfile.ZipFile(saved) as source, zipfile.ZipFile(undated, "w") as target:
            for name in source.namelist():
                member = zipfile.ZipInfo(name, _FIXED_DATE)
                target.writestr(member, source.read(name), zipfile.ZIP_DEFLATED)
        return undated.getvalue()

    def _set_styles(self) -> None:
        styles = self._document.styles
        for name in ("Caption", "Heading 1"):
            styles[name].font.color.rgb = RGBColor(0, 0, 0)
        caption = styles["Caption"]
        caption.font.bold = False
        caption.font.size = Pt(10)
        caption.paragraph_format.space_before = Pt(18)
        caption.paragraph_format.space_after = Pt(6)
        caption.paragraph_format.keep_with_next = True

        small = styles.add_style(_SMALL_STYLE, styles["Normal"].type)
        small.base_style = styles["Normal"]
        small.font.size = Pt(9)
        small.paragraph_format.space_before = Pt(1.5)
        small.paragraph_format.space_after = Pt(1.5)
        small.paragraph_format.line_spacing = 1

        reference = styles.add_style(_REFERENCE_STYLE, styles["Normal"].type)
        reference.base_style = styles["Normal"]
        reference.paragraph_format.left_indent = Inches(0.4)
        reference.paragraph_format.first_line_indent = Inches(-0.4)
        reference.paragraph_format.space_after = Pt(4)

    def _add_caption(self, panel: Panel) -> None:
        """Its number is a field within a bookmark, so Word can renumber it and refer to it."""
        self._table_count += 1
        number = self._table_count
        name = re.sub(r"\W", "_", panel.label)
        caption = self._document.add_paragraph(style="Caption")
        for markup in (
            f'<w:bookmarkStart {_WORD} w:id="{number}" w:name="{name}"/>',
            f'<w:r {_WORD}><w:t xml:space="preserve">Table </w:t></w:r>',
            f'<w:fldSimple {_WORD} w:instr=" SEQ Table \\* ARABIC ">'
            f"<w:r><w:t>{number}</w:t></w:r></w:fldSimple>",
            f'<w:bookmarkEnd {_WORD} w:id="{number}"/>',
        ):
            caption._p.append(parse_xml(markup))
        self._write(caption, line_of(". ", panel.caption))

    def _fill(self, table: Table, grid: list[list[Line]], name_share: float) -> None:
        part_count = len(grid[0]) - 1
        name_width = Emu(int(_TEXT_WIDTH * name_share))
        part_width = Emu((_TEXT_WIDTH - name_width) // part_count)
        widths = [name_width, *[part_width] * part_count]
        table.autofit = False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        for row, lines in zip(table.rows, grid, strict=True):
            row._tr.get_or_add_trPr().append(parse_xml(f"<w:cantSplit {_WORD}/>"))
            for index, cell in enumerate(row.cells):
                cell.width = widths[index]
                paragraph = cell.paragraphs[0]
                # By its id, since finding a style by its name is slow for thousands of cells.
                paragraph._p.style = _SMALL_STYLE.replace(" ", "")
                if index > 0:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
                self._write(paragraph, lines[index])

    def _add_legend(self, symbols: dict[str, str], signs: list[Sign]) -> None:
        legend = self._document.add_paragraph(style=_SMALL_STYLE)
        for symbol, meaning in symbols.items():
            self._write(legend, line_of(f"{self._setter.symbol(symbol)}\xa0{meaning}\u2003"))
        for sign, meaning in signs:
            self._write(legend, line_of(raised(sign), f"\xa0{meaning}\u2003"))

    def _write(self, paragraph: Paragraph, line: Line) -> None:
        for run in line:
            if run.kind is Kind.FORMULA:
                self._write_formula(paragraph, run)
            elif run.works:
                self._write_citation(paragraph, run)
            else:
                _write_text(paragraph, run)

    def _write_citation(self, paragraph: Paragraph, run: Run) -> None:
        keys = [citation_key(self._setter.writer.record, work) for work in run.works]
        with _field(paragraph, " ".join([_CITATION_CODE, *keys])):
            _write_text(paragraph, run._replace(text=self._setter.run(run)))

    def _write_formula(self, paragraph: Paragraph, run: Run) -> None:
        as_source = [Run(Kind.CODE, f"${run.text}$")]
        formula = self._setter.writer.formula(run.text, False, run.owner)
        if not formula:
            self._write(paragraph, as_source)
            return
        try:
            paragraph._p.append(parse_xml(as_omml(formula.mathml)))
        except ElementTree.ParseError:
            self._write(paragraph, as_source)


def _write_text(paragraph: Paragraph, run: Run) -> None:
    font = paragraph.add_run(_NOT_XML.sub("\ufffd", run.text)).font
    if run.is_italic:
        font.italic = True
    if run.kind is Kind.LOWERED:
        font.subscript = True
    if run.kind in (Kind.RAISED, Kind.SIGNS):
        font.superscript = True
    if run.kind is Kind.CODE:
        font.name = "Courier New"


@contextlib.contextmanager
def _field(paragraph: Paragraph, code: str) -> Iterator[None]:
    """What is written meanwhile becomes the text that the field shows."""

    def append(markup: str) -> None:
        paragraph._p.append(parse_xml(f"<w:r {_WORD}>{markup}</w:r>"))

    append('<w:fldChar w:fldCharType="begin"/>')
    append(f'<w:instrText xml:space="preserve"> {escape(code)} </w:instrText>')
    append('<w:fldChar w:fldCharType="separate"/>')
    yield
    append('<w:fldChar w:fldCharType="end"/>')


def _draw_rules(table: Table) -> None:
    """A rule above and below the headings, which repeat on each page, and one at the foot."""
    headings = table.rows[0]
    headings._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {_WORD}/>"))
    top = '<w:top w:val="single" w:sz="8"/>'
    bottom = '<w:bottom w:val="single" w:sz="8"/>'
    for cell in headings.cells:
        borders = parse_xml(f"<w:tcBorders {_WORD}>{top}{bottom}</w:tcBorders>")
        cell._tc.get_or_add_tcPr().append(borders)
        cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
        cell.paragraphs[0].paragraph_format.keep_with_next = True
    if len(table.rows) == 1:
        return
    for cell in table.rows[-1].cells:
        borders = parse_xml(f"<w:tcBorders {_WORD}>{bottom}</w:tcBorders>")
        cell._tc.get_or_add_tcPr().append(borders)
        # The legend stays with the table.
        cell.paragraphs[0].paragraph_format.keep_with_next = True
