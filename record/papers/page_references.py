"""The pages that a claim's `support` names, as in "Table 2, p. 7"."""

import re

from record.papers.quotation import Found, Paper

# A lone p needs its stop, since "p53" is a gene and "p 0.03" a probability.
_WORD_FOR_PAGE = r"\b(?:p\.|pp\b\.?|pages?\b)\s*"
_RUN = r"(\d{1,6})(?:\s*[-–]+\s*(\d{1,6}))?\b"
# Such as "p. 7", "pp. 7-9" or "pages 7, 9 and 12".
_PAGES_NAMED = re.compile(rf"(?i){_WORD_FOR_PAGE}{_RUN}(?:(?:\s*,|\s+and)\s*{_RUN})*")
# The first page of those, or one such as "p. iv" or "page S2".
_PAGE_NAMED = re.compile(rf"(?i){_WORD_FOR_PAGE}(\w+)")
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
    for reference in _PAGES_NAMED.finditer(support):
        for first, last in re.findall(_RUN, reference[0]):
            named.append(_run_of_pages(first, last or first))
    return named


def _run_of_pages(first: str, last: str) -> range:
    """The last may be cut short, as in "pp. 123-5"."""
    shared_digits = first[: -len(last)]
    whole_last = int(shared_digits + last)
    return range(int(first), max(whole_last, int(first)) + 1)


def _first_page_named(support: str, labels: list[str]) -> int | None:
    """Its place in the file, counted from 1."""
    for name in _PAGE_NAMED.findall(support):
        if name in labels:
            return labels.index(name) + 1
        if re.fullmatch(r"\d{1,6}", name):
            return int(name)
    return None
