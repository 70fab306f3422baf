"""The paragraphs of a Word file's XML, as they are with all tracked changes accepted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from record.manuscript.marks import OPAQUE, SILENT, Mark
from record.manuscript.wordfields import is_bibliography, marks_of_field

# Deleted text, the old place of moved text, a text box's copy for old programs, and formatting.
_PASSED_OVER = ("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr")
_PRINTED = {
    "tab": " ",
    "br": " ",
    "cr": " ",
    "noBreakHyphen": "-",
    "sym": OPAQUE,
    "oMath": OPAQUE,
}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}


@dataclass
class Paragraph:
    style: str = ""
    is_in_a_table: bool = False
    # What a person sees, and the prose of the same length.
    shown: str = ""
    prose: str = ""
    marks: list[Mark] = field(default_factory=list)
    # The offset, kind and id of each reference to a footnote or an endnote.
    notes: list[tuple[int, str, str]] = field(default_factory=list)


@dataclass
class _Field:
    """A field, bookmark or content control that is open. Any of them may be a citation."""

    paragraph: Paragraph
    offset: int
    code: str = ""


def name_of(element: Element) -> str:
    """Without its namespace, which differs between the strict and the usual format."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    if element is None:
        return ""
    for key, value in element.attrib.items():
        if key.rpartition("}")[2] == name:
            return value
    return ""


def paragraphs_in(part: Element, bookmark_codes: Mapping[str, str]) -> list[Paragraph]:
    reader = _Reader(bookmark_codes)
    reader.read(part)
    reader.close_all()
    return reader.paragraphs


class _Reader:
    def __init__(self, bookmark_codes: Mapping[str, str]) -> None:
        self.paragraphs: list[Paragraph] = []
        self._paragraph = Paragraph()
        self._bookmark_codes = bookmark_codes
        # Fields nest, and may run over many paragraphs.
        self._fields: list[_Field] = []
        # By their ids.
        self._bookmarks: dict[str, _Field] = {}
        self._open_tables = 0
        self._is_in_a_paragraph = False

    def read(self, element: Element) -> None:
        name = name_of(element)
        if name in _PASSED_OVER:
            return
        if name == "p":
            self._read_paragraph(element)
        elif name == "r":
            self._read_run(element)
        elif name == "tbl":
            self._open_tables += 1
            self._read_children(element)
            self._open_tables -= 1
        elif name == "fldSimple":
            self._read_as_field(element, attribute(element, "instr"))
        elif name == "sdt":
            self._read_as_field(element, attribute(element.find("{*}sdtPr/{*}tag"), "val"))
        elif name in ("bookmarkStart", "bookmarkEnd"):
            self._read_bookmark(element)
        elif name in _PRINTED:
            self._print(_PRINTED[name])
        else:
            self._read_children(element)

    def close_all(self) -> None:
        for unclosed in [*self._fields, *self._bookmarks.values()]:
            self._close(unclosed)

    def _read_children(self, element: Element) -> None:
        for child in element:
            self.read(child)

    def _read_paragraph(self, element: Element) -> None:
        outer = self._paragraph
        is_in_a_text_box = self._is_in_a_paragraph
        self._paragraph = Paragraph(is_in_a_table=self._open_tables > 0)
        self._paragraph.style = attribute(element.find("{*}pPr/{*}pStyle"), "val")
        self.paragraphs.append(self._paragraph)
        # A bookmark or a content control may have opened between two paragraphs.
        for opened in [*self._fields, *self._bookmarks.values()]:
            if opened.offset < 0:
                opened.paragraph = self._paragraph
                opened.offset = 0
        self._is_in_a_paragraph = True
        self._read_children(element)
        self._is_in_a_paragraph = is_in_a_text_box
        if is_in_a_text_box:
            self._paragraph = outer

    def _read_run(self, run: Element) -> None:
        is_raised = attribute(run.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
        for child in run:
            name = name_of(child)
            if name == "t":
                self._print(child.text or "", is_opaque=is_raised)
            elif name == "instrText" and self._fields:
                self._fields[-1].code += child.text or ""
            elif name == "fldChar":
                self._read_field_character(attribute(child, "fldCharType"))
            elif name in _NOTES:
                reference = (len(self._paragraph.shown), _NOTES[name], attribute(child, "id"))
                self._paragraph.notes.append(reference)
                self._print(OPAQUE)
            else:
                self.read(child)

    def _read_field_character(self, kind: str) -> None:
        if kind == "begin":
            self._fields.append(self._open(""))
        elif kind == "end" and self._fields:
            self._close(self._fields.pop())

    def _read_as_field(self, element: Element, code: str) -> None:
        opened = self._open(code)
        self._fields.append(opened)
        self._read_children(element)
        if any(other is opened for other in self._fields):
            self._fields = [other for other in self._fields if other is not opened]
            self._close(opened)

    def _read_bookmark(self, element: Element) -> None:
        bookmark_id = attribute(element, "id")
        name = attribute(element, "name")
        if name in self._bookmark_codes or name.startswith("ZOTERO_BREF"):
            self._bookmarks[bookmark_id] = self._open(self._code_of_bookmark(name))
        elif not name and bookmark_id in self._bookmarks:
            self._close(self._bookmarks.pop(bookmark_id))

    def _code_of_bookmark(self, name: str) -> str:
        """LibreOffice adds up to three characters to the name of a bookmark that is copied."""
        for spelling in (name, name[:-1], name[:-2], name[:-3]):
            if spelling in self._bookmark_codes:
                return self._bookmark_codes[spelling]
        return name

    def _open(self, code: str) -> _Field:
        """Between paragraphs its offset is -1, until the next one starts."""
        offset = len(self._paragraph.shown) if self._is_in_a_paragraph else -1
        return _Field(self._paragraph, offset, code)

    def _close(self, closed: _Field) -> None:
        paragraph = closed.paragraph
        start = max(closed.offset, 0)
        shown = paragraph.shown[start:]
        marks = marks_of_field(closed.code, shown, start)
        if not marks:
            return
        # EndNote nests one field in another, and Citavi a field in a content control.
        inner = [mark for mark in paragraph.marks if mark.offset >= start and not mark.item]
        paragraph.marks = [mark for mark in paragraph.marks if mark not in inner] + marks
        paragraph.shown = paragraph.shown[:start] + (shown or OPAQUE)
        paragraph.prose = paragraph.prose[:start].ljust(len(paragraph.shown), OPAQUE)

    def _print(self, text: str, *, is_opaque: bool = False) -> None:
        opened = [*self._fields, *self._bookmarks.values()]
        self._paragraph.shown += text
        if any(is_bibliography(outer.code) for outer in opened):
            text = SILENT * len(text)
        elif is_opaque:
            text = OPAQUE * len(text)
        self._paragraph.prose += text
