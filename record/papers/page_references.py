"""The pages that a claim's `support` names, as in "Table 2, p. 7"."""

import re

from record.papers.quotation import Found, Paper

# Such as "p. 7", "pp. 7-9" or "page 7".
_PAGES_NAMED = re.compile(r"(?i)\b(?:pp?\.?|pages?)\s*(\d{1,6})(?:\s*[-–]+\s*(\d{1,6}))?\b")
# Such as "p. iv" or "page S2".
_LABEL_NAMED = re.compile(r"(?i)\b(?:pp?\.|pages?\s)\s*(\w+)")
# A page's printed number is sought in this many characters at each end of its text.
_HEAD_OR_FOOT = 120


def find_where_supported(paper: Paper, quote: str, support: str) -> Found | None:
    """If the words stand in several places, the first page that is named decides between them."""
    return paper.find(quote, likely_page=_first_page_named(support, paper.labels))


def names_another_page(support: str, found: Found, paper: Paper) -> bool:
    """A page may be named by its place in the file, its label, or the number printed on it."""
    numbers = set()
    for span in found.spans:
        text = paper.pages[span.page - 1]
        ends = f"{paper.labels[span.page - 1]} {text[:_HEAD_OR_FOOT]} {text[-_HEAD_OR_FOOT:]}"
        numbers.add(span.page)
        numbers.update(map(int, re.findall(r"\b\d{1,6}\b", ends)))
    named = _pages_named(support)
    return bool(named) and not any(number in pages for pages in named for number in numbers)


def _pages_named(support: str) -> list[range]:
    named = []
    for first, last in _PAGES_NAMED.findall(support):
        named.append(range(int(first), max(int(last or first), int(first)) + 1))
    return named


def _first_page_named(support: str, labels: list[str]) -> int | None:
    """Its place in the file, counted from 1."""
    numbers = [pages.start for pages in _pages_named(support)]
    names = [*map(str, numbers), *_LABEL_NAMED.findall(support)]
    if names and names[0] in labels:
        return labels.index(names[0]) + 1
    return numbers[0] if numbers else None
