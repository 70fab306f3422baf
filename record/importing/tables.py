"""A map's lines, from CSV, a spreadsheet or a Markdown table."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from record.formats.citation import (
    Citation,
    Fields,
    person_or_organisation,
    several_names,
    split_keywords,
)
from record.importing.blocks import blocks_of, table_rows
from record.model.limits import IMPORT_BYTES, SHEET_CELLS, too_large
from record.syntax.decoding import UnreadableError
from record.text.plain import words

# Words of a heading that say what its column holds. Earlier columns here are looked for first.
_HEADINGS = {
    "verdict": "verdict novelty judgement judgment assessment status",
    "cites": "citations citation cites cite cited references reference refs sources source prior works papers",
    "title": "idea title ideas name label claim concept contribution topic",
    "statement": "statement description",
    "number": "number no nr num row id n",
    "location": "location section where",
    "tags": "tags tag keywords",
    "date": "date filed",
}
_AUTHORS, _YEARS = ("authors", "author"), ("year", "publication year", "published")

Lines = Iterable[tuple[int, list[str]]]


class MapLine(NamedTuple):
    path: str
    line: int
    cells: dict[str, str]
    others: dict[str, str]
    is_of_papers: bool = False


def read_csv(path: str, text: str) -> list[MapLine]:
    """The separator is the one that yields the most headings."""

    def lines(separator: str) -> Iterator[tuple[int, list[str]]]:
        reader, line = (
            csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t"),
            1,
        )
        try:
            for cells in reader:
                # A quotation mark that is never closed swallows the lines after it.
                if reader.line_num > line and any(
                    cell.count(separator) > 3 and re.search(rf"\n\d+{re.escape(separator)}", cell)
                    for cell in cells
                ):
                    raise UnreadableError(
                        "a quotation mark opened on this line is not closed; close it", line
                    )
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise UnreadableError(f"the CSV cannot be read: {error}", line) from None

    def headings(separator: str) -> int:
        return max(
            (
                len(_columns(line.replace('"', "").split(separator)))
                for line in text.split("\n", 50)[:50]
            ),
            default=0,
        )

    return _map_lines(path, lines(max(",;\t|", key=headings)))


def read_markdown_map(path: str, text: str) -> list[MapLine]:
    tables = [
        (start, table_rows(source)) for tag, start, source in blocks_of(text) if tag == "table"
    ]
    numbered = (
        [(start + index + bool(index), row) for index, row in enumerate(rows)]
        for start, rows in tables
    )
    return [
        line
        for rows in numbered
        if "verdict" in _columns(rows[0][1]).values()
        for line in _map_lines(path, rows)
    ]


def read_workbook(path: str, data: bytes) -> list[MapLine]:
    import python_calamine

    def text(cell: object) -> str:
        return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)

    try:
        _check_size(data)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    except UnreadableError:
        raise
    # The reader's panics are not Exceptions.
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt):
            raise
        raise UnreadableError(
            "the spreadsheet is damaged or locked; save it again, or as CSV"
        ) from None
    rows = (
        [(number, list(map(text, row))) for number, row in enumerate(sheet, 1)] for sheet in sheets
    )
    return [line for sheet in rows for line in _map_lines(path, sheet)]


def _check_size(data: bytes) -> None:
    """A small file can unpack to a vast one, or span a vast sheet with two cells."""
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > IMPORT_BYTES:
                raise UnreadableError(f"unpacked, {too_large(IMPORT_BYTES)}")
            for name in (name for name in archive.namelist() if "worksheets/" in name):
                cells = re.findall(
                    rb'<(?:\w+:)?c [^<>]*?r="([A-Z]+)(\d+)"[^<>]*[^/]>|<c r="([A-Z]+)(\d+)">',
                    archive.read(name),
                )
                width = max((26 ** len(one[0] or one[2]) for one in cells), default=0)
                if width * max((int(one[1] or one[3]) for one in cells), default=0) > SHEET_CELLS:
                    raise UnreadableError(
                        f"a sheet spans more than the limit of {SHEET_CELLS:,} cells; clear its far cells"
                    )


def as_paper(line: MapLine) -> Citation:
    """A table with authors, and a year or a DOI, lists papers."""
    others = {" ".join(words(name)): cell for name, cell in line.others.items()}

    def take(*names: str) -> str:
        return others.pop(next((name for name in names if name in others), ""), "")

    cells = dict(line.cells)
    fields: Fields = {
        name: take(name)
        for name in ("doi", "arxiv", "url", "abstract", "volume", "pages", "publisher")
    }
    fields |= {
        "title": cells.pop("title", ""),
        "authors": [
            person_or_organisation(name) for name in several_names(take(*_AUTHORS)) if name.strip()
        ],
        "venue": take("venue", "journal", "publication", "publication title"),
        "key": take("citekey", "citation key"),
        "tags": split_keywords(cells.pop("tags", "")),
    }
    citation = Citation(line.path, line.line, fields)
    citation.set_date(take(*_YEARS).removesuffix(".0") or cells.pop("date", ""))
    for name, cell in (
        others | {"status" if name == "verdict" else name: cell for name, cell in cells.items()}
    ).items():
        citation.keep(name, cell)
    return citation.tidy()


def _lists_papers(head: list[str]) -> bool:
    said = {" ".join(words(cell[:100])) for cell in head[:200]}
    return bool(
        said & {*_AUTHORS}
        and said & {*_YEARS, "doi"}
        and not said & {"idea", "verdict", "novelty", "claim"}
    )


def _columns(cells: list[str]) -> dict[int, str]:
    """Nothing, unless these are a map's headings."""
    said = [["number"] if cell.strip() in ("#", "№") else words(cell[:100]) for cell in cells[:200]]
    found: dict[int, str] = {}
    for exact in (True, False):
        for name, signs in _HEADINGS.items():
            fitting = (
                index
                for sign in signs.split()
                for index, one in enumerate(said)
                if index not in found
                and (
                    one == [sign]
                    if exact
                    else sign in one and len(one) < 5 and (name != "number" or len(one) < 3)
                )
            )
            if name not in found.values() and (index := next(fitting, None)) is not None:
                found[index] = name
    names = set(found.values())
    return (
        found
        if names & {"title", "statement"} and (names & {"verdict", "cites"} or _lists_papers(cells))
        else {}
    )


def _map_lines(path: str, lines: Lines) -> list[MapLine]:
    found, columns, head = list[MapLine](), dict[int, str](), list[str]()
    is_of_papers = False
    for line, cells in lines:
        cells = [cell.strip() for cell in cells]
        # A title above the headings may itself look a little like them.
        if not columns or (len(found) < 2 and len(_columns(cells)) > len(columns)):
            found, columns, head = [], _columns(cells), cells
            is_of_papers = _lists_papers(head)
        elif any(cells) and cells != head and "".join(cells) != "```":
            known = {columns[index]: cell for index, cell in enumerate(cells) if index in columns}
            names = (
                (head[index] if index < len(head) else "") or f"column {index + 1}"
                for index in range(len(cells))
            )
            others = {
                name: cell
                for index, (name, cell) in enumerate(zip(names, cells, strict=True))
                if cell and index not in columns
            }
            if any(cells[len(head) :]):
                known["surplus"] = "yes"
            found.append(MapLine(path, line, known, others, is_of_papers))
    return found
