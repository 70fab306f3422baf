"""Telling whether a table is a grid, a list of papers or a map, and reading it as that."""

import re
import unicodedata
from dataclasses import dataclass, field

from record.formats.citation import Citation
from record.importing.maps.grids import Grid, compares_papers_with_ideas, find_grid
from record.importing.maps.lines import HEADINGS_WITHIN, MapLine, RawLine, find_columns, read_lines
from record.importing.maps.papers import read_papers
from record.model.vocabulary import VERDICTS
from record.syntax.decoding import UnreadableError
from record.text.plain import words

# With none of these words in its headings, a table of titles may as well be a reading list.
_WORDS_OF_A_MAP = frozenset(
    "idea ideas claim concept contribution statement verdict novelty judgement judgment".split()
)
# An export writes ="0042" to keep a spreadsheet from making a number or a date of the text.
_TEXT_AS_A_FORMULA = re.compile(r'="(?P<text>[^"]*)"')


@dataclass
class Tables:
    """What the tables of one file hold."""

    citations: list[Citation] = field(default_factory=list)
    map_lines: list[MapLine] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.citations or self.map_lines or self.grids)

    def read(self, path: str, raw_lines: list[RawLine]) -> None:
        """Adds what one table holds. Raises UnreadableError if it could be papers or ideas."""
        lines = []
        for number, cells in raw_lines:
            stripped = [_plain_cell(cell) for cell in cells]
            if any(stripped):
                lines.append(RawLine(number, stripped))
        grid = find_grid(path, lines)
        if grid and compares_papers_with_ideas(grid):
            self.grids.append(grid)
        elif citations := read_papers(path, lines):
            if grid:
                citations[0].guesses.append(
                    f"the ticks under “{grid.headings_of_ticks[0]}” are kept under `extra`; "
                    "in a list of papers, one such column alone is not taken for an idea"
                )
            self.citations += citations
        elif map_lines := read_lines(path, lines):
            _refuse_if_it_may_list_papers(lines, map_lines)
            self.map_lines += map_lines


def _plain_cell(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell).strip()
    if formula := _TEXT_AS_A_FORMULA.fullmatch(cell):
        return formula["text"]
    return cell


def _refuse_if_it_may_list_papers(lines: list[RawLine], map_lines: list[MapLine]) -> None:
    for line in map_lines:
        has_a_verdict = not set(VERDICTS).isdisjoint(words(line.cells.get("verdict", "")))
        # A list of papers has a count in its column of citations.
        if has_a_verdict or re.search(r"[^\d\s.,]", line.cells.get("cites", "")):
            return
    header = max(lines[:HEADINGS_WITHIN], key=lambda line: len(find_columns(line.cells)))
    if _WORDS_OF_A_MAP.isdisjoint(words(" ".join(header.cells))):
        raise UnreadableError(
            "its lines could be papers or ideas; head their column “Paper” or “Idea”",
            header.number,
        )
