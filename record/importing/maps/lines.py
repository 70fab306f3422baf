"""Finding a map's headings, and reading the lines under them by what each column holds."""

from collections.abc import Iterable
from typing import NamedTuple

from record.text.plain import words

# The words of a heading that say what its column holds. The columns are looked for in this
# order, and so are the words of each.
_HEADING_WORDS = {
    "verdict": "verdict novelty judgement judgment assessment status",
    "cites": (
        "citations citation cites cite cited references reference refs "
        "sources source prior works papers"
    ),
    "title": "idea title ideas name label claim concept contribution topic",
    "statement": "statement description",
    "number": "number no nr num row id n",
    "location": "location section where",
    "tags": "tags tag keywords",
    "date": "date filed",
}
# A line with more cells than there are headings has this key among its cells.
SURPLUS = "surplus"
TOO_MANY_CELLS = "it has more cells than there are headings; quote a cell that holds the separator"
# A table's headings are looked for within this many lines of its top.
HEADINGS_WITHIN = 50

# No more of a line than this is examined for headings, however wide the table is.
MOST_COLUMNS = 200
_LONGEST_HEADING = 100
# A longer cell is a sentence, and no heading, whatever word it contains.
_MOST_WORDS_IN_A_HEADING = 4
# Words such as "no" and "row" are common in other headings, so this one must be shorter.
_MOST_WORDS_IN_A_NUMBER_HEADING = 2


class RawLine(NamedTuple):
    """A line of a table, as its file gives it."""

    number: int
    cells: list[str]


class MapLine(NamedTuple):
    """A line under a table's headings."""

    path: str
    line: int
    # The cells of the columns that were recognised, by the keys of `_HEADING_WORDS`.
    cells: dict[str, str]
    # The other cells that are not empty, by their headings.
    other_cells: dict[str, str]


def read_lines(path: str, raw_lines: Iterable[RawLine]) -> list[MapLine]:
    """The lines under the table's headings. There are none if no headings are found."""
    lines: list[MapLine] = []
    headings: list[str] = []
    columns: dict[int, str] = {}
    for raw_line in raw_lines:
        cells = raw_line.cells
        # A title above the headings may look a little like them, so a better line soon after wins.
        if not columns or (len(lines) < 2 and len(find_columns(cells)) > len(columns)):
            lines = []
            headings = cells
            columns = find_columns(headings)
        elif holds_data(cells, headings):
            known, others = _sort_cells(cells, headings, columns)
            lines.append(MapLine(path, raw_line.number, known, others))
    return lines


def idea_line(path: str, headings: list[str], line: RawLine, title_column: int) -> MapLine:
    """A line whose idea is known to be in this column, whatever its heading."""
    columns = _known_columns(headings, {title_column: "title"})
    return MapLine(path, line.number, *_sort_cells(line.cells, headings, columns))


def find_columns(cells: list[str]) -> dict[int, str]:
    """What each column holds, by its index. It is empty unless the cells are a map's headings."""
    columns = _known_columns(cells, {})
    names = set(columns.values())
    if names & {"title", "statement"} and names & {"verdict", "cites"}:
        return columns
    return {}


def _known_columns(cells: list[str], given: dict[int, str]) -> dict[int, str]:
    headings = [_heading_words(cell) for cell in cells[:MOST_COLUMNS]]
    columns = dict(given)
    # A heading that is just the word is surer than one that only contains it.
    for exactly in (True, False):
        for name in _HEADING_WORDS:
            if name in columns.values():
                continue
            index = _find_column(name, headings, columns, exactly=exactly)
            if index is not None:
                columns[index] = name
    return columns


def _heading_words(cell: str) -> list[str]:
    if cell.strip() in ("#", "№"):
        return ["number"]
    return words(cell[:_LONGEST_HEADING])


def _find_column(
    name: str, headings: list[list[str]], taken: dict[int, str], *, exactly: bool
) -> int | None:
    """The index of the first free column whose heading has one of the words for this name."""
    if exactly:
        most_words = 1
    elif name == "number":
        most_words = _MOST_WORDS_IN_A_NUMBER_HEADING
    else:
        most_words = _MOST_WORDS_IN_A_HEADING
    for word in _HEADING_WORDS[name].split():
        for index, heading in enumerate(headings):
            if word in heading and len(heading) <= most_words and index not in taken:
                return index
    return None


def holds_data(cells: list[str], headings: list[str]) -> bool:
    """An empty line does not. Nor do repeated headings, or the fence around a pasted table."""
    return any(cells) and cells != headings and "".join(cells) != "```"


def _sort_cells(
    cells: list[str], headings: list[str], columns: dict[int, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The cells of the recognised columns, and the other cells."""
    known = {}
    others = {}
    for index, cell in enumerate(cells):
        if index in columns:
            known[columns[index]] = cell
        elif cell:
            others[heading_at(index, headings)] = cell
    if any(cells[len(headings) :]):
        known[SURPLUS] = "yes"
    return known, others


def heading_at(index: int, headings: list[str]) -> str:
    if index < len(headings) and headings[index]:
        return headings[index]
    return f"column {index + 1}"
