"""Reading a table from CSV, Markdown or a spreadsheet. Each reader raises UnreadableError."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence

from record.importing.blocks import split_blocks, table_rows
from record.importing.maps.lines import HEADINGS_WITHIN, RawLine, find_columns
from record.importing.maps.papers import meanings_among
from record.importing.maps.tables import Tables
from record.model.limits import IMPORT_BYTES, SHEET_CELLS, too_large
from record.syntax.decoding import UnreadableError

_SEPARATORS = (",", ";", "\t", "|")
_QUOTED_CELL = re.compile(r'"([^"]*)"')
# A cell with more separators than this may really be several lines of the table.
_MOST_SEPARATORS_IN_A_CELL = 3
# A cell with content in an XLSX sheet. Either pair of groups has its column and its row.
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?r="([A-Z]+)(\d+)"[^<>]*[^/]>|<c r="([A-Z]+)(\d+)">')


def read_csv(path: str, text: str) -> Tables:
    separator = max(_SEPARATORS, key=lambda separator: _fitness(text, separator))
    tables = Tables()
    tables.read(path, list(_csv_lines(text, separator)))
    return tables


def read_markdown_tables(path: str, text: str, *, may_be_a_note: bool) -> Tables:
    """A note may hold tables of its own, so one that may be a note gives only its maps."""
    blocks = split_blocks(text)
    has_prose = any(block.tag != "table" and not block.tag.startswith("h") for block in blocks)
    tables = Tables()
    for block in blocks:
        if block.tag != "table":
            continue
        headings, *rows = table_rows(block.source)
        is_a_map = "verdict" in find_columns(headings).values()
        if not is_a_map and (may_be_a_note or has_prose):
            continue
        raw_lines = [RawLine(block.line, headings)]
        # The line after the headings is the rule.
        for number, row in enumerate(rows, start=block.line + 2):
            raw_lines.append(RawLine(number, row))
        tables.read(path, raw_lines)
    return tables


def read_workbook(path: str, data: bytes) -> Tables:
    tables = Tables()
    for sheet in _read_sheets(data):
        raw_lines = []
        for number, row in enumerate(sheet, start=1):
            raw_lines.append(RawLine(number, [_cell_text(cell) for cell in row]))
        tables.read(path, raw_lines)
    return tables


def _fitness(text: str, separator: str) -> tuple[int, int, int]:
    """The best separator gives the most headings, or else the most lines of one width."""
    most_headings = 0
    widths: Counter[int] = Counter()
    for line in text.lstrip().split("\n", HEADINGS_WITHIN)[:HEADINGS_WITHIN]:
        cells = _QUOTED_CELL.sub(lambda cell: cell[1].replace(separator, " "), line).split(
            separator
        )
        if len(cells) > 1:
            widths[len(cells)] += 1
            found = max(len(find_columns(cells)), len(meanings_among(cells)))
            # One known word may be chance.
            most_headings = max(most_headings, found if found > 1 else 0)
    width, lines = max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))
    return most_headings, lines, width


def _csv_lines(text: str, separator: str) -> Iterator[RawLine]:
    # A paper's references, or its thousands of authors, may all be in one cell.
    csv.field_size_limit(IMPORT_BYTES)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        skipinitialspace=separator != "\t",
        # Web of Science quotes no cell, so a quotation mark there is part of the text.
        quoting=csv.QUOTE_NONE if text.startswith("PT\t") else csv.QUOTE_MINIMAL,
    )
    number = 1
    try:
        for cells in reader:
            spans_lines = reader.line_num > number
            if spans_lines and any(_has_swallowed_lines(cell, separator) for cell in cells):
                raise UnreadableError(
                    "a quotation mark opened on this line is not closed; close it", number
                )
            yield RawLine(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableError(f"the CSV cannot be read: {error}", number) from None


def _has_swallowed_lines(cell: str, separator: str) -> bool:
    """A quotation mark that is never closed takes the numbered lines after it into its cell."""
    if cell.count(separator) <= _MOST_SEPARATORS_IN_A_CELL:
        return False
    return bool(re.search(rf"\n\d+{re.escape(separator)}", cell))


def _read_sheets(data: bytes) -> list[Sequence[Sequence[object]]]:
    # Few imports have a spreadsheet, so the library is loaded only for those.
    import python_calamine

    try:
        _refuse_if_too_large(data)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [book.get_sheet_by_name(name) for name in book.sheet_names]
        return [sheet.to_python(skip_empty_area=False) for sheet in sheets]
    except (UnreadableError, KeyboardInterrupt):
        raise
    # The library is written in Rust, and its panics are not instances of Exception.
    except BaseException:
        raise UnreadableError(
            "the spreadsheet is damaged or locked; save it again, or as CSV"
        ) from None


def _cell_text(cell: object) -> str:
    """A spreadsheet holds every number as a float, but row 12 must not become row 12.0."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell)


def _refuse_if_too_large(data: bytes) -> None:
    """A small file can unpack to a vast one, or span a vast sheet with only two cells."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked_size = sum(member.file_size for member in archive.infolist())
        if unpacked_size > IMPORT_BYTES:
            raise UnreadableError(f"unpacked, {too_large(IMPORT_BYTES)}")
        for name in archive.namelist():
            if "worksheets/" in name and _cells_spanned(archive.read(name)) > SHEET_CELLS:
                raise UnreadableError(
                    f"a sheet spans more than the limit of {SHEET_CELLS:,} cells; "
                    "clear its far cells"
                )


def _cells_spanned(sheet_xml: bytes) -> int:
    """An estimate of the sheet's area. Its width is judged by the length of its column names."""
    width = 0
    height = 0
    for cell in _XLSX_CELL.finditer(sheet_xml):
        column = cell[1] or cell[3]
        row = cell[2] or cell[4]
        width = max(width, 26 ** len(column))
        height = max(height, int(row))
    return width * height
