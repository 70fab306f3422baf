"""Leaving out what interrupts a sentence that turns the page, judged by the pages' text alone.

This works for a paper in plain text too. `layout` does more, from the positions in a PDF.
"""

import re
from collections import Counter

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
    split_pages = [_NUMBER_AFTER_A_HYPHEN.sub("-", page).strip().splitlines() for page in pages]
    if len(pages) > 1:
        heads = _running_heads(split_pages)
        for lines in split_pages:
            if len(lines) > 1 and _is_head_or_number(lines[-1], heads):
                del lines[-1]
            if lines and _is_head_or_number(lines[0], heads):
                del lines[0]
    return ["\n".join(lines) for lines in split_pages]


def without_heads_and_footnotes(pages: list[str]) -> list[str]:
    return [_above_footnotes(page) for page in without_heads(pages)]


def _running_heads(split_pages: list[list[str]]) -> set[str]:
    counts = Counter[str]()
    for lines in split_pages:
        if lines:
            counts.update({_without_digits(lines[0]), _without_digits(lines[-1])})
    return {line for line, count in counts.items() if count >= _PAGES_OF_A_RUNNING_HEAD}


def _is_head_or_number(line: str, heads: set[str]) -> bool:
    return line.strip().isdigit() or _without_digits(line) in heads


def _without_digits(line: str) -> str:
    return re.sub(r"\d+", "", line)


def _above_footnotes(page: str) -> str:
    lines = page.splitlines()
    first_candidate = max(len(lines) - _MOST_FOOTNOTE_LINES, 1)
    for index in range(first_candidate, len(lines)):
        if _FOOTNOTE_START.match(lines[index]):
            return "\n".join(lines[:index])
    return "\n".join(lines)
