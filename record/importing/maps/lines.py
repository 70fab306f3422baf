"""Finding a table's headings, and reading the lines under them by what each column holds."""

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
AUTHOR_HEADINGS = ("authors", "author")
YEAR_HEADINGS = ("year", "publication year", "published")
# A table with one of these headings is a map, even if it also has authors and years.
_HEADINGS_OF_A_MAP = ("idea", "verdict", "novelty", "claim")
# A line with more cells than there are headings has this key among its cells.
SURPLUS = "surplus"

# No more of a line than this is examined for headings, however wide the table is.
_MOST_COLUMNS = 200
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
    # Whether the table lists papers, and not ideas.
    is_paper: bool = False


def read_lines(path: str, raw_lines: Iterable[RawLine]) -> list[MapLine]:
    """The lines under the table's headings. There are none if no headings are found."""
    lines: list[MapLine] = []
    headings: list[str] = []
    columns: dict[int, str] = {}
    lists_papers = False
    for raw_line in raw_lines:
        cells = [cell.strip() for cell in raw_line.cells]
        # A title above the headings may look a little like them, so a better line soon after wins.
        if not columns or (len(lines) < 2 and len(find_columns(cells)) > len(columns)):
            lines = []
            headings = cells
            columns = find_columns(headings)
            lists_papers = _lists_papers(headings)
        elif _holds_data(cells, headings):
            known, others = _sort_cells(cells, headings, columns)
            lines.append(MapLine(path, raw_line.number, known, others, is_paper=lists_papers))
    return lines


def find_columns(cells: list[str]) -> dict[int, str]:
    """What each column holds, by its index. It is empty unless the cells are a table's headings."""
    headings = [_heading_words(cell) for cell in cells[:_MOST_COLUMNS]]
    columns: dict[int, str] = {}
    # A heading that is just the word is surer than one that only contains it.
    for exactly in (True, False):
        for name in _HEADING_WORDS:
            if name in columns.values():
                continue
            index = _find_column(name, headings, columns, exactly=exactly)
            if index is not None:
                columns[index] = name

    names = set(columns.values())
    if "title" not in names and "statement" not in names:
        return {}
    if "verdict" in names or "cites" in names or _lists_papers(cells):
        return columns
    return {}


def normal_heading(heading: str) -> str:
    """The heading's words in lower case, without its punctuation."""
    return " ".join(words(heading))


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


def _lists_papers(cells: list[str]) -> bool:
    """A table whose headings have authors, and a year or a DOI, lists papers."""
    headings = {normal_heading(cell[:_LONGEST_HEADING]) for cell in cells[:_MOST_COLUMNS]}
    if headings.intersection(_HEADINGS_OF_A_MAP) or not headings.intersection(AUTHOR_HEADINGS):
        return False
    return "doi" in headings or not headings.isdisjoint(YEAR_HEADINGS)


def _holds_data(cells: list[str], headings: list[str]) -> bool:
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
            others[_heading_at(index, headings)] = cell
    if any(cells[len(headings) :]):
        known[SURPLUS] = "yes"
    return known, others


def _heading_at(index: int, headings: list[str]) -> str:
    if index < len(headings) and headings[index]:
        return headings[index]
    return f"column {index + 1}"
