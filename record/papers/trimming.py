"""Leaving out what interrupts a sentence that turns the page, judged by the pages' text alone.

This works for a paper in plain text too. `layout` does more, from the positions in a PDF.
What is left out becomes spaces, so that the rest keeps its offsets.
"""

import re
from collections import Counter

_LINE = re.compile(r"\S[^\r\n]*")
# The first line of a footnote: a number or a sign, and then a word with a capital.
_FOOTNOTE_START = re.compile(r"\s*(?:\d{1,2}|[*∗†‡§]) ?[A-Z]\w*\W")
# Footnotes are sought in this many of a page's last lines.
_MOST_FOOTNOTE_LINES = 12
# PDFium runs the page number on to a word that is broken at the foot of the page.
_NUMBER_AFTER_A_HYPHEN = re.compile(r"(?<=[^\W\d_])[\ufffe\x02]\s*\d{1,4}\s*\Z")
# A line that starts or ends this many pages, apart from its numbers, is a running head.
_PAGES_OF_A_RUNNING_HEAD = 3


def without_heads(pages: list[str]) -> list[str]:
    """The pages without the page numbers and running heads on their first and last lines."""
    pages = [_NUMBER_AFTER_A_HYPHEN.sub(_hyphen_alone, page) for page in pages]
    if len(pages) == 1:
        return pages
    split_pages = [list(_LINE.finditer(page)) for page in pages]
    heads = _running_heads(split_pages)
    trimmed = []
    for page, lines in zip(pages, split_pages, strict=True):
        for line in lines[:1] + lines[-1:]:
            if _is_head_or_number(line[0], heads):
                page = _blanked(page, *line.span())
        trimmed.append(page)
    return trimmed


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def _hyphen_alone(match: re.Match[str]) -> str:
    return "-".ljust(len(match[0]))


def without_heads_and_footnotes(pages: list[str]) -> list[str]:
    return [_above_footnotes(page) for page in without_heads(pages)]


def _running_heads(split_pages: list[list[re.Match[str]]]) -> set[str]:
    counts = Counter[str]()
    for lines in split_pages:
        if lines:
            counts.update({_without_digits(lines[0][0]), _without_digits(lines[-1][0])})
    return {line for line, count in counts.items() if count >= _PAGES_OF_A_RUNNING_HEAD}


def _is_head_or_number(line: str, heads: set[str]) -> bool:
    return line.strip().isdigit() or _without_digits(line) in heads


def _without_digits(line: str) -> str:
    return re.sub(r"\d+", "", line).strip()


def _above_footnotes(page: str) -> str:
    lines = list(_LINE.finditer(page))
    for line in lines[1:][-_MOST_FOOTNOTE_LINES:]:
        if _FOOTNOTE_START.match(line[0]):
            return _blanked(page, line.start(), len(page))
    return page
