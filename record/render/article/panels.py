"""Cutting a table into panels that each fit a page, with their captions and legends."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from record.text.plain import listing
from record.views.article.doubts import Sign, signs_used
from record.views.article.references import letter
from record.views.article.runs import (
    Kind,
    Line,
    Run,
    line_of,
    width_of,
    with_full_stop,
    without_full_stop,
)
from record.views.article.table import MEANINGS, NOT_COMPARED, Column, Table, WorkLine

_Member = TypeVar("_Member")

_MOST_COLUMNS = 8
_MOST_WORKS = 20
# Panels shrink by this many works at a time, so that a small edit seldom moves their borders.
_FEWEST_WORKS = 5
# Statements head their own columns only if they are this few, and this short.
_MOST_WORDED_COLUMNS = 4
_LONGEST_HEADING = 80
_LONGEST_WORD_IN_A_NARROW_COLUMN = 15
_MOST_COLUMNS_OF_A_SMALL_PANEL = 2
# The measures of a small page: LaTeX's article class at 12 points, with the table in small type.
_LINES_ON_A_PAGE = 42
_LETTERS_IN_A_LINE = 72
_LETTERS_IN_A_CAPTION_LINE = 50
# The lines that the rules and the legend take up.
_LINES_OF_FURNITURE = 7
# Without these two in the legend, a reader could take the one for the other.
_ALWAYS_EXPLAINED = ("owns", "absent", NOT_COMPARED)


class Panel(NamedTuple):
    label: str
    caption: Line
    headings: list[Line]
    # Whether the headings are the statements themselves, and not letters.
    is_worded: bool
    lines: list[WorkLine]
    # What each letter stands for, and the notes on the columns.
    key: list[Line]
    # The meaning of each symbol that the legend explains.
    symbols: dict[str, str]
    signs: list[Sign]
    # Whether it can stand within one column of a page that has two.
    is_small: bool = False

    @property
    def name_share(self) -> float:
        """The share of the width that the works' names take."""
        return 0.34 if self.is_worded else 0.44


def panels_of(table: Table, as_of: str | None, citations: dict[str, str] | None) -> list[Panel]:
    """Given the words that cite each work, each panel is also short enough for a float.

    The other formats carry a long table over the page by themselves.
    """
    most_columns = _MOST_COLUMNS
    most_works = _MOST_WORKS if citations is not None else max(len(table.lines), 1)
    while True:
        panels = _cut(table, as_of, most_columns, most_works)
        if citations is None:
            return panels
        if fit_their_pages(panels, citations):
            return [panel._replace(is_small=_is_small(panel, citations)) for panel in panels]
        has_a_long_key = max(map(_height_of_key, panels)) > _LINES_ON_A_PAGE / 3
        if most_works > _FEWEST_WORKS and not (has_a_long_key and most_columns > 1):
            most_works -= _FEWEST_WORKS
        elif most_columns > 1:
            most_columns //= 2
        else:
            return panels


def fit_their_pages(panels: list[Panel], citations: dict[str, str]) -> bool:
    return all(_height(panel, citations) <= _LINES_ON_A_PAGE for panel in panels)


def _is_small(panel: Panel, citations: dict[str, str]) -> bool:
    if len(panel.headings) > _MOST_COLUMNS_OF_A_SMALL_PANEL:
        return False
    for line in panel.lines:
        if max(map(len, citations[line.work].split())) > _LONGEST_WORD_IN_A_NARROW_COLUMN:
            return False
    # In half the width, its text may take twice the lines.
    return _height(panel, citations) <= _LINES_ON_A_PAGE / 2


def _cut(table: Table, as_of: str | None, most_columns: int, most_works: int) -> list[Panel]:
    is_worded = _can_head_their_columns(table.columns)
    column_groups = _evenly(range(len(table.columns)), most_columns)
    line_groups = _evenly(table.lines, most_works)
    total = len(column_groups) * len(line_groups)
    panels: list[Panel] = []
    for indexes in column_groups:
        headings, key = _headings_and_key(table, indexes, is_worded=is_worded)
        for whole_lines in line_groups:
            number = len(panels) + 1
            lines = [_keeping_cells(line, indexes) for line in whole_lines]
            caption = _caption(table, as_of, number, total)
            panel = Panel(
                label=_label(table, number),
                caption=caption,
                headings=headings,
                is_worded=is_worded,
                lines=lines,
                key=key,
                symbols=_symbols_in(lines),
                signs=signs_used([caption, *headings, *key, *_marked_in(lines)]),
            )
            panels.append(panel)
    return panels


def _evenly(members: Sequence[_Member], most: int) -> list[Sequence[_Member]]:
    """As few groups as can be, of much the same size. No members make one empty group."""
    if not members:
        return [members]
    size = math.ceil(len(members) / math.ceil(len(members) / most))
    return [members[start : start + size] for start in range(0, len(members), size)]


def _keeping_cells(line: WorkLine, indexes: Sequence[int]) -> WorkLine:
    return line._replace(cells=[line.cells[index] for index in indexes])


def _can_head_their_columns(columns: list[Column]) -> bool:
    if len(columns) > _MOST_WORDED_COLUMNS:
        return False
    for column in columns:
        if any(run.kind in (Kind.FORMULA, Kind.CODE) or run.works for run in column.statement):
            return False
        text = "".join(run.text for run in column.statement)
        longest_word = max(map(len, text.split()), default=0)
        if len(text) > _LONGEST_HEADING or longest_word > _LONGEST_WORD_IN_A_NARROW_COLUMN:
            return False
    return True


def _headings_and_key(
    table: Table, indexes: Sequence[int], *, is_worded: bool
) -> tuple[list[Line], list[Line]]:
    headings = []
    key = []
    # Columns with the same note share one line.
    tags_by_note: dict[tuple[Run, ...], list[str]] = {}
    for index in indexes:
        column = table.columns[index]
        tag = f"({letter(index)})"
        if is_worded:
            headings.append(line_of(f"{tag} ", without_full_stop(column.statement), column.signs))
        else:
            headings.append(line_of(tag))
            key.append(line_of(f"{tag} ", with_full_stop(column.statement), column.signs))
        for note in column.notes:
            tags_by_note.setdefault(tuple(note), []).append(tag)
    for shared_note, tags in tags_by_note.items():
        key.append(line_of(f"On {listing(tags)}: ", list(shared_note)))
    return headings, key


def _label(table: Table, number: int) -> str:
    """It outlasts a change of title, and the first panel keeps its label as the table grows."""
    label = f"tab:comparison-{table.row.partition('-')[2]}"
    if number > 1:
        return f"{label}-{number}"
    return label


def _caption(table: Table, as_of: str | None, number: int, total: int) -> Line:
    description = " Related work, in order of first appearance"
    if not table.lines:
        description = " No work has been compared"
    if as_of:
        description += f", as of {as_of}"
    if total > 1:
        description += f" ({number} of {total})"
    return line_of(with_full_stop(table.title), table.signs, f"{description}.")


def _symbols_in(lines: list[WorkLine]) -> dict[str, str]:
    used = set(_ALWAYS_EXPLAINED)
    for line in lines:
        for cell in line.cells:
            used.update(cell.symbols)
    return {symbol: meaning for symbol, meaning in MEANINGS.items() if symbol in used}


def _marked_in(lines: list[WorkLine]) -> list[Line]:
    marked = []
    for line in lines:
        marked.append(line.name)
        marked += [cell.signs for cell in line.cells]
    return marked


def _height(panel: Panel, citations: dict[str, str]) -> int:
    """In lines of small type, and rather too many than too few."""
    height = _LINES_OF_FURNITURE + _height_of_key(panel)
    height += math.ceil(width_of(panel.caption) / _LETTERS_IN_A_CAPTION_LINE)
    letters_in_a_name = _LETTERS_IN_A_LINE * panel.name_share
    letters_in_a_heading = (_LETTERS_IN_A_LINE - letters_in_a_name) / len(panel.headings)
    # A narrow heading is ragged, and fills about three quarters of each line.
    height += math.ceil(max(map(width_of, panel.headings)) / letters_in_a_heading / 0.75)
    for line in panel.lines:
        width = len(citations[line.work]) + width_of(line.name[1:])
        height += math.ceil(width / letters_in_a_name)
    return height


def _height_of_key(panel: Panel) -> int:
    return sum(math.ceil(width_of(line) / _LETTERS_IN_A_LINE) for line in panel.key)
