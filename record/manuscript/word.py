"""A Word file: its body, footnotes and endnotes, with each place given in words."""

import posixpath
import re
from collections import Counter, defaultdict
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from record.manuscript.archive import Archive
from record.manuscript.marks import OPAQUE, Contents, Mark, Occurrence
from record.manuscript.sentences import contents_of
from record.manuscript.wordtext import Paragraph, attribute, name_of, paragraphs_in
from record.model.errors import RecordError
from record.text.plain import collapse, join_filled

# Enough to find a paragraph with Word's search.
_OPENING_WORDS = 6
_LONGEST_OPENING = 60
# A property holds 255 characters, so the code of a bookmark NAME is in NAME_1, NAME_2 and so on.
_PIECE_OF_A_CODE = re.compile(r"((?:ZOTERO_BREF|Mendeley_Bookmark)_.+)_(\d{1,6})")


def contents_of_word_file(archive: Archive) -> Contents:
    try:
        return _WordFile(archive).read()
    except (ElementTree.ParseError, RecursionError, LookupError, ValueError):
        raise archive.damaged() from None


class _WordFile:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._contents = Contents([], [])
        package = self._parts_related_to("")
        self._main = package.get("officeDocument", "word/document.xml")
        self._parts = self._parts_related_to(self._main)
        self._bookmark_codes = _bookmark_codes(self._xml(package.get("custom-properties", "")))
        self._notes: dict[tuple[str, str], Element] = {}
        for kind in ("footnote", "endnote"):
            for note in self._xml(self._parts.get(f"{kind}s", f"word/{kind}s.xml")):
                self._notes[kind, attribute(note, "id")] = note
        self._note_counts: Counter[str] = Counter()

    def read(self) -> Contents:
        document = self._xml(self._main)
        if name_of(document) != "document":
            raise RecordError(f"{self._archive.path}: this is not a Word document")
        heading_styles = _heading_styles(self._xml(self._parts.get("styles", "word/styles.xml")))
        under = ""
        number = 0
        for paragraph in paragraphs_in(document, self._bookmark_codes):
            opening = _opening(paragraph)
            if not paragraph.shown.strip():
                continue
            number += 1
            table = "in a table" if paragraph.is_in_a_table else ""
            where = join_filled(", ", under, table, f"in the paragraph that starts “{opening}”")
            self._read_paragraph(paragraph, number, where)
            if paragraph.style in heading_styles:
                under = f"under “{opening}”"
        return self._contents

    def _read_paragraph(self, paragraph: Paragraph, number: int, where: str) -> None:
        """What a note cites, the sentence that refers to the note cites too."""

        def place(mark: Mark) -> Occurrence:
            return Occurrence(mark, self._archive.path, number, mark.offset + 1, where)

        self._contents.occurrences.extend(map(place, paragraph.marks))
        marks = list(paragraph.marks)
        for offset, kind, note_id in paragraph.notes:
            # Each is read once, even if a damaged note refers to itself.
            note = self._notes.pop((kind, note_id), None)
            if note is None:
                continue
            self._note_counts[kind] += 1
            in_note = f"in {kind} {self._note_counts[kind]}, {where}"
            for part in paragraphs_in(note, self._bookmark_codes):
                self._read_paragraph(part, number, in_note)
                marks += [mark._replace(offset=offset) for mark in part.marks]
        added = contents_of(paragraph.prose, marks, place)
        self._contents.occurrences.extend(added.occurrences)
        self._contents.sentences.extend(added.sentences)

    def _xml(self, name: str) -> Element:
        """An empty element, if there is no such part."""
        if name not in self._archive.members:
            return Element("missing")
        return ElementTree.fromstring(self._archive.read(name))

    def _parts_related_to(self, part: str) -> dict[str, str]:
        """The name of each, by the last word of its relationship's type."""
        folder, name = posixpath.split(part)
        parts = {}
        for relationship in self._xml(posixpath.join(folder, "_rels", f"{name}.rels")):
            kind = attribute(relationship, "Type").rpartition("/")[2]
            target = posixpath.join(folder, attribute(relationship, "Target"))
            parts[kind] = posixpath.normpath(target).lstrip("/")
        return parts


def _bookmark_codes(properties: Element) -> dict[str, str]:
    pieces: dict[str, dict[int, str]] = defaultdict(dict)
    for custom in properties:
        if piece := _PIECE_OF_A_CODE.fullmatch(attribute(custom, "name")):
            pieces[piece[1]][int(piece[2])] = custom.findtext("*", "")
    codes = {}
    for name, by_number in pieces.items():
        codes[name] = "".join(by_number[number] for number in sorted(by_number))
    return codes


def _heading_styles(styles: Element) -> set[str]:
    """Their ids are in the language of the user's Word, and their names are always English."""
    headings = set()
    for style in styles:
        if attribute(style.find("{*}name"), "val").lower().startswith("heading "):
            headings.add(attribute(style, "styleId"))
    return headings


def _opening(paragraph: Paragraph) -> str:
    words = collapse(paragraph.shown.replace(OPAQUE, "")).split(" ")
    return " ".join(words[:_OPENING_WORDS])[:_LONGEST_OPENING]
