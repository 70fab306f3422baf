"""Telling a table of papers by its headings, and reading its lines as citations."""

from record.formats.citation import Citation
from record.formats.columns import citation_from_columns, meaning_of, normal_heading
from record.importing.maps.lines import (
    HEADINGS_WITHIN,
    MOST_COLUMNS,
    TOO_MANY_CELLS,
    RawLine,
    heading_at,
    holds_data,
)

# A map has no such column, unless to say where an idea came from.
_SURE_SIGNS = frozenset(("authors", "doi", "pmid", "arxiv"))
# A map may have one of these, and then has a column of ideas or verdicts too.
_WEAK_SIGNS = frozenset(("year", "venue", "abstract", "key", "publisher", "isbn"))
_IDEA_HEADINGS = frozenset(("idea", "ideas", "claim"))
_VERDICT_HEADINGS = frozenset(("verdict", "novelty"))
_PAPER_HEADINGS = frozenset(("paper", "paper title", "article", "article title", "study"))
# Embase can also write each field on a line of its own, which starts with its heading.
_FIRST_FIELD = "TITLE"
_AUTHORS_FIELD = "AUTHOR NAMES"


def lists_papers(cells: list[str]) -> bool:
    """Whether these are the headings of a table that has a paper on each line."""
    headings = {normal_heading(cell) for cell in cells[:MOST_COLUMNS]}
    meanings = meanings_among(cells)
    has_ideas = bool(headings & _IDEA_HEADINGS)
    has_verdicts = bool(headings & _VERDICT_HEADINGS)
    if has_ideas and has_verdicts:
        return False
    if "title" in meanings and headings & _PAPER_HEADINGS:
        return not has_ideas and len(headings - {""}) > 1
    if "title" in meanings and meanings & _SURE_SIGNS:
        return not has_verdicts or len(meanings & (_SURE_SIGNS | _WEAK_SIGNS)) > 1
    if has_ideas or has_verdicts:
        return False
    if "title" in meanings:
        return bool(meanings & _WEAK_SIGNS)
    return "doi" in meanings or {"authors", "year"} <= meanings


def meanings_among(cells: list[str]) -> set[str]:
    return {meaning_of(cell) for cell in cells[:MOST_COLUMNS]} - {""}


def read_papers(path: str, lines: list[RawLine]) -> list[Citation] | None:
    """Returns None if this is not a table of papers."""
    if {_FIRST_FIELD, _AUTHORS_FIELD} <= {line.cells[0] for line in lines[:HEADINGS_WITHIN]}:
        return _read_field_lines(path, lines)
    candidates = [line for line in lines[:HEADINGS_WITHIN] if lists_papers(line.cells)]
    if not candidates:
        return None
    header = max(candidates, key=lambda line: len(meanings_among(line.cells)))
    citations = []
    for line in lines:
        if line.number > header.number and holds_data(line.cells, header.cells):
            citations.append(_citation(path, header.cells, line))
    return citations


def _citation(path: str, headings: list[str], line: RawLine) -> Citation:
    if any(line.cells[len(headings) :]):
        return Citation(path, line.number, problem=TOO_MANY_CELLS)
    return citation_from_columns(path, line.number, cells_by_heading(headings, line.cells))


def cells_by_heading(headings: list[str], cells: list[str]) -> dict[str, str]:
    """The cells that are filled. A heading that comes twice gains its column's number."""
    by_heading: dict[str, str] = {}
    for index, cell in enumerate(cells):
        heading = heading_at(index, headings)
        if heading in by_heading:
            heading = f"{heading} {index + 1}"
        if cell:
            by_heading[heading] = cell
    return by_heading


def _read_field_lines(path: str, lines: list[RawLine]) -> list[Citation]:
    papers: list[tuple[int, dict[str, str]]] = []
    for line in lines:
        heading, *values = line.cells
        if heading == _FIRST_FIELD:
            papers.append((line.number, {}))
        if papers:
            _, cells = papers[-1]
            cells[heading] = "; ".join(filter(None, values))
    return [citation_from_columns(path, number, cells) for number, cells in papers]
