"""Reading a line from a table of papers as a citation."""

from record.formats.citation import Citation, Fields, split_keywords
from record.formats.names import person_or_organisation, several_names
from record.importing.maps.lines import AUTHOR_HEADINGS, YEAR_HEADINGS, MapLine, normal_heading

# The headings that are a work's fields of the same name.
_SAME_NAMED_HEADINGS = ("doi", "arxiv", "url", "abstract", "volume", "pages", "publisher")
_VENUE_HEADINGS = ("venue", "journal", "publication", "publication title")
_KEY_HEADINGS = ("citekey", "citation key")


def paper_citation(line: MapLine) -> Citation:
    """Each cell is taken out as it is used, and the rest are kept under `extra`."""
    cells = dict(line.cells)
    others = {normal_heading(heading): cell for heading, cell in line.other_cells.items()}

    fields: Fields = {name: _take(others, name) for name in _SAME_NAMED_HEADINGS}
    fields["title"] = _take(cells, "title")
    names = several_names(_take(others, *AUTHOR_HEADINGS))
    fields["authors"] = [person_or_organisation(name) for name in names if name.strip()]
    fields["venue"] = _take(others, *_VENUE_HEADINGS)
    fields["key"] = _take(others, *_KEY_HEADINGS)
    fields["tags"] = split_keywords(_take(cells, "tags"))

    citation = Citation(line.path, line.line, fields)
    # A year that has been through a spreadsheet may read 2019.0.
    year = _take(others, *YEAR_HEADINGS).removesuffix(".0")
    citation.set_date(year or _take(cells, "date"))

    for name, cell in cells.items():
        # A paper has no verdict. The column that was taken for one is headed "status".
        if name == "verdict":
            name = "status"
        others[name] = cell
    for name, cell in others.items():
        citation.add_extra(name, cell)
    return citation.tidy()


def _take(cells: dict[str, str], *headings: str) -> str:
    """Takes out the cell under the first of these headings that is there."""
    for heading in headings:
        if heading in cells:
            return cells.pop(heading)
    return ""
