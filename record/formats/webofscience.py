"""Reading Web of Science's plain text. Its tags are also the headings of its tables."""

import re
from collections.abc import Iterator

from record.formats.citation import Citation
from record.formats.columns import citation_from_columns

WEB_OF_SCIENCE_START = re.compile(r"(?m)^\ufeff?PT [A-Z] *\n\s*[A-Z][A-Z\d] \S")
_TAGGED_LINE = re.compile(r"\ufeff?(?P<tag>[A-Z][A-Z\d])(?: (?P<value>.*))?")
_FIRST_TAG = "PT"
_END_TAG = "ER"
# Under these tags each line is a value of its own: names, addresses and cited references.
_ONE_VALUE_A_LINE = frozenset(("AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"))


def read_web_of_science(path: str, text: str) -> Iterator[Citation]:
    for line, lines_by_tag in _items(text):
        cells = {}
        for tag, lines in lines_by_tag.items():
            separator = "; " if tag in _ONE_VALUE_A_LINE else " "
            cells[tag] = separator.join(filter(None, lines))
        yield citation_from_columns(path, line, cells)


def _items(text: str) -> list[tuple[int, dict[str, list[str]]]]:
    """Each item's first line, and the lines under each of its tags."""
    items = []
    # What stands between items, such as the file's own heading, is gathered here and let go.
    lines_by_tag: dict[str, list[str]] = {}
    tag = ""
    for number, line in enumerate(text.split("\n"), start=1):
        value = line
        if match := _TAGGED_LINE.fullmatch(line.rstrip()):
            tag = match["tag"]
            value = match["value"] or ""
            if tag in (_FIRST_TAG, _END_TAG):
                lines_by_tag = {}
            if tag == _FIRST_TAG:
                items.append((number, lines_by_tag))
        lines_by_tag.setdefault(tag, []).append(value.strip())
    return items
