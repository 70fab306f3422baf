"""Finding a grid: a table of papers against ideas, either way round, with ticks in its cells."""

import re
from typing import NamedTuple

from record.formats.columns import meaning_of, normal_heading
from record.formats.columns_vocabulary import SIGNS_OF_A_DATABASE
from record.importing.maps.citations import looks_like_a_citation
from record.importing.maps.lines import HEADINGS_WITHIN, RawLine, find_columns, holds_data
from record.importing.maps.papers import lists_papers
from record.importing.maps.ticks import NOT_COMPARED, read_cell
from record.text.plain import words

PAPER_WORDS = frozenset(
    "paper papers study studies reference references ref refs work works article articles source "
    "sources citation citations author authors citekey publication publications literature".split()
)
IDEA_WORDS = frozenset(
    "idea ideas feature features claim claims concept concepts contribution contributions theme "
    "themes criterion criteria property properties aspect aspects topic topics capability".split()
)
# A column whose heading has only these words keeps track of the reading, whatever its cells hold.
_BOOKKEEPING_WORDS = frozenset(
    "read reading unread done finished skimmed include included exclude excluded label labels "
    "relevant relevance screened screening checked reviewed peer cited cite citations citing times "
    "count by pdf downloaded download printed have has is to open access oa retracted status "
    "starred favourite favorite important priority rating score note notes comment comments remark "
    "remarks summary total sum number no nr num n id row verdict novelty novel new in zotero full "
    "text available my i it yet y yes keep duplicate highly hot paper statement description "
    "location section category group eligible selected".split()
)
# A line under the table that adds up its ticks, or explains them.
_FOOTER = re.compile(r"(?i)(?:totals?|sum|count|legend|key|notes?)\s*(?::|$)|\S{1,12}\s*=\s*\w")
# These headings would pass for ticks.
_HEADING_OF_A_COUNT = re.compile(r"(?i)no?\.?")
# A table with no tick in this many lines is no grid.
_FIRST_TICK_WITHIN = 1000
_TICK_OF_A_DATABASE = re.compile(r"(?i)true|false|[yn\d.-]*")
# A database names its own columns like `locations.is_oa`. A person who adds an idea does not.
_HEADING_OF_A_DATABASE = re.compile(r"[a-z\d]+(?:[._][a-z\d]+)+")


class Grid(NamedTuple):
    path: str
    # The number of the line that has the headings.
    line: int
    headings: list[str]
    # Each has at least as many cells as there are headings.
    lines: list[RawLine]
    # The index of the column that names each line's paper or idea.
    label_column: int
    tick_columns: list[int]

    @property
    def other_headings(self) -> list[str]:
        return self.without_ticks(self.headings)

    @property
    def headings_of_ticks(self) -> list[str]:
        """Those of the columns that are not wholly blank."""
        filled = [at for at in self.tick_columns if any(line.cells[at] for line in self.lines)]
        return [self.headings[index] for index in filled]

    def without_ticks(self, cells: list[str]) -> list[str]:
        return [cell for index, cell in enumerate(cells) if index not in self.tick_columns]


def find_grid(path: str, lines: list[RawLine]) -> Grid | None:
    """Returns None if the table has no ticks that could compare papers with ideas."""
    header = _header(lines)
    if not header:
        return None
    headings = header.cells
    body = []
    for line in lines:
        if line.number > header.number and holds_data(line.cells, headings):
            padding = [""] * (len(headings) - len(line.cells))
            body.append(RawLine(line.number, line.cells + padding))
    while body and _FOOTER.match(next(filter(None, body[-1].cells))):
        body.pop()

    columns = [[line.cells[index] for line in body] for index in range(len(headings))]
    ticked = [index for index, cells in enumerate(columns) if _has_ticks(headings, index, cells)]
    label_column = _label_column(headings, columns, ticked)
    if not ticked or label_column is None:
        return None
    tick_columns = _with_unticked_columns(headings, columns, ticked, label_column)
    return Grid(path, header.number, headings, body, label_column, tick_columns)


def _header(lines: list[RawLine]) -> RawLine | None:
    """The fullest line above the first tick. A title or a legend has fewer cells."""
    above: list[RawLine] = []
    widest = 0
    for line in lines:
        first, *later = filter(None, line.cells)
        ticks = [cell for cell in later if read_cell(cell).tick]
        if read_cell(first).tick and not first.isdigit():
            ticks.append(first)
        has_a_count = len(ticks) == 1 and _HEADING_OF_A_COUNT.fullmatch(ticks[0])
        if not ticks or (has_a_count and _width(line) > widest):
            above.append(line)
            widest = max(widest, _width(line))
        elif widest:
            return max(above[:HEADINGS_WITHIN], key=_width)
        if len(above) > _FIRST_TICK_WITHIN:
            break
    return None


def _width(line: RawLine) -> int:
    """The corner of a grid is often empty, so the first cell does not count."""
    return sum(1 for cell in line.cells[1:] if cell)


def _has_ticks(headings: list[str], index: int, cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if not _may_be_compared(headings[index]) and (headings[index] or index == 0):
        return False
    if _is_from_a_database(headings) and _is_filled_by_a_database(headings[index], filled):
        return False
    ticks = [read_cell(cell).tick for cell in filled]
    has_other_numbers = any(cell.isdigit() and cell not in ("0", "1") for cell in filled)
    if has_other_numbers or set(ticks) <= {"", NOT_COMPARED}:
        return False
    return ticks.count("") <= len(ticks) / 2


def _may_be_compared(heading: str) -> bool:
    """Whether the heading could name an idea or a paper."""
    # Two letters, such as CT, are a tag only in Web of Science's own table.
    is_a_detail = len(heading) > 2 and meaning_of(heading)
    return not is_a_detail and not _BOOKKEEPING_WORDS.issuperset(words(heading))


def _is_from_a_database(headings: list[str]) -> bool:
    return not SIGNS_OF_A_DATABASE.isdisjoint(map(normal_heading, headings))


def _is_filled_by_a_database(heading: str, cells: list[str]) -> bool:
    if _HEADING_OF_A_DATABASE.fullmatch(heading):
        return True
    # OpenAlex gives a value for each author or copy of a paper, with bars between them.
    values = "|".join(cells).split("|")
    return all(map(_TICK_OF_A_DATABASE.fullmatch, values))


def _label_column(headings: list[str], columns: list[list[str]], ticked: list[int]) -> int | None:
    """The column of names comes before the ticks, has a fitting heading, and repeats least."""
    variety = {}
    for index, cells in enumerate(columns):
        names = {cell for cell in cells if re.search(r"[^\W\d]|/", cell)}
        if names and index not in ticked:
            variety[index] = len(names)

    def fitness(index: int) -> tuple[bool, bool, bool, int]:
        heading = headings[index]
        is_before_the_ticks = index < min(ticked, default=0)
        is_a_title = meaning_of(heading) == "title"
        is_named = is_a_title or not (PAPER_WORDS | IDEA_WORDS).isdisjoint(words(heading))
        may_name = is_named or not heading or _may_be_compared(heading)
        return is_before_the_ticks and may_name, is_named, is_before_the_ticks, variety[index]

    return max(variety, key=fitness, default=None)


def _with_unticked_columns(
    headings: list[str], columns: list[list[str]], ticked: list[int], label_column: int
) -> list[int]:
    """An idea that no paper has been compared with is still an idea. So is one among the ticks."""
    if _is_from_a_database(headings):
        return ticked
    chosen = []
    for index, heading in enumerate(headings):
        is_among_ticks = ticked[0] < index < ticked[-1]
        is_blank = all(not cell or read_cell(cell).tick for cell in columns[index])
        fits = is_among_ticks or is_blank or looks_like_a_citation(heading)
        is_on_their_side = index != label_column and (index > label_column) == (
            ticked[-1] > label_column
        )
        if index in ticked or (is_on_their_side and fits and _may_be_compared(heading)):
            chosen.append(index)
    return chosen


def compares_papers_with_ideas(grid: Grid) -> bool:
    """A map or a list of papers may have a column of ticks for some other purpose."""
    others = grid.other_headings
    if any(looks_like_a_citation(grid.headings[index]) for index in grid.tick_columns):
        return True
    if lists_papers(others):
        labels = [line.cells[grid.label_column] for line in grid.lines]
        return len(grid.headings_of_ticks) > 1 or all(map(looks_like_a_citation, labels))
    names_papers = not PAPER_WORDS.isdisjoint(words(grid.headings[grid.label_column]))
    return names_papers or not find_columns(grid.headings)
