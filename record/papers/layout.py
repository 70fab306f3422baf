"""A PDF's running text: what is left without heads, page numbers, footnotes, floats and margins.

Those interrupt a sentence in the text that PDFium gives. They are told by their size and place.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from record.papers.lines import (
    Character,
    Line,
    as_line,
    split_into_lines,
    split_into_words,
)

_CAPTION = re.compile(
    r"(?i)\s*(?:fig(?:ure|\.)?|tab(?:le|\.)?|algorithm|listing|scheme|box|exhibit)"
    r"\s*[\dIVX][\d.IVX]*\s*(?:[.:|—–]|(?-i:[A-Z])|$)"
)
# A line is in the body's type if its size differs by no more than this share.
_SIZE_TOLERANCE = 0.04
# Lines belong together if they are no further apart than this, as a share of the usual gap.
_WIDEST_GAP = 1.25
# A line fills the column if its width is between these shares of the usual width.
_NARROWEST_FULL_LINE = 0.72
_WIDEST_FULL_LINE = 1.15
# The margins are judged from lines of more than this many characters, if there are this many.
_LONG_LINE = 35
_ENOUGH_LONG_LINES = 10

_Page = list[Character]
# Lines in the body's type, each close below the last.
_Stack = list[Line]


class _Signature(NamedTuple):
    """What a running head has in common from page to page."""

    height: int
    letters: str


def running_lines(pages: list[_Page]) -> list[list[Line]]:
    """The running text of each page. A heading or a displayed formula within a column stays."""
    # Left and right pages may have their margins on different sides.
    pages[0::2] = _without_margins(pages[0::2])
    pages[1::2] = _without_margins(pages[1::2])
    lines = []
    for number, page in enumerate(pages):
        lines += [as_line(characters, number) for characters in split_into_lines(page)]
    running: list[list[Line]] = [[] for _ in pages]
    for line in _without_interruptions(lines):
        running[line.page].append(line)
    return running


def _without_margins(pages: list[_Page]) -> list[_Page]:
    """Drops words, such as line numbers, that start outside the span of nine in ten long lines."""
    long_lines = []
    for page in pages:
        for characters in split_into_lines(page):
            if len(characters) > _LONG_LINE:
                long_lines.append(as_line(characters))
    if len(long_lines) < _ENOUGH_LONG_LINES:
        return pages
    size = _commonest((line.size, 1) for line in long_lines)
    tenth = len(long_lines) // 10
    left = sorted(line.left for line in long_lines)[tenth] - size
    right = sorted(line.right for line in long_lines)[-tenth - 1] + size
    return [_words_between(left, right, page) for page in pages]


def _words_between(left: float, right: float, page: _Page) -> _Page:
    characters = []
    for word in split_into_words(page):
        if left <= word[0].x <= right:
            characters += word
    return characters


def _without_interruptions(lines: list[Line]) -> list[Line]:
    """The lines of paragraphs, and whatever belongs between two paragraphs of one column."""
    if not lines:
        return []
    in_paragraphs = _lines_in_paragraphs(lines)
    runs = [list(run) for _, run in groupby(lines, lambda line: line in in_paragraphs)]
    running = []
    for index, run in enumerate(runs):
        if run[0] in in_paragraphs:
            running += run
        elif 0 < index < len(runs) - 1:
            running += _displayed_lines(run, above=runs[index - 1][-1], below=runs[index + 1][0])
    return running


def _displayed_lines(run: list[Line], above: Line, below: Line) -> list[Line]:
    """Of the lines between two paragraphs, those of a heading or a formula, but not of a float."""
    is_within_a_column = above.page == below.page and below.y < above.y
    if not is_within_a_column or any(_CAPTION.match(line.text) for line in run):
        return []
    return [line for line in run if _share_a_column(line, above)]


def _lines_in_paragraphs(lines: list[Line]) -> set[Line]:
    size = _commonest((line.size, len(line.text)) for line in lines)
    body = [line for line in lines if abs(line.size - size) <= _SIZE_TOLERANCE * size]
    width = _column_width(body)
    heads = _running_heads(lines)
    stacks = _stacks(body)

    in_paragraphs: set[Line] = set()
    for stack in stacks:
        if _is_a_paragraph(stack, width, heads):
            in_paragraphs.update(stack)
    # A paragraph's last line, which is short, may stand alone at the top of the next column.
    for stack, following in pairwise(stacks):
        if stack[-1] in in_paragraphs and _continues_a_sentence(stack[-1], following[0], heads):
            in_paragraphs.update(following)
    return in_paragraphs


def _column_width(body: list[Line]) -> float:
    """The width that two thirds of the text does not exceed. A long line counts for more."""
    widths = []
    for line in body:
        weight = len(line.text) // 10 + 1
        widths += [line.width] * weight
    return sorted(widths)[len(widths) * 2 // 3]


def _stacks(body: list[Line]) -> list[_Stack]:
    # For each line that has the next right below it, the distance between the two.
    gaps = {}
    for line, below in pairwise(body):
        if line.page == below.page and below.y < line.y and _share_a_column(line, below):
            gaps[line] = round(line.y - below.y, 1)
    usual_gap = 0.0
    if gaps:
        usual_gap = _commonest((gap, len(line.text)) for line, gap in gaps.items())

    stacks = []
    stack = []
    for line in body:
        stack.append(line)
        if line not in gaps or gaps[line] > _WIDEST_GAP * usual_gap:
            stacks.append(stack)
            stack = []
    return stacks


def _is_a_paragraph(stack: _Stack, width: float, heads: set[_Signature]) -> bool:
    """A paragraph is neither a caption nor a running head, and has a line that fills the column."""
    if _CAPTION.match(stack[0].text):
        return False
    if len(stack) == 1 and _signature(stack[0]) in heads:
        return False
    narrowest = _NARROWEST_FULL_LINE * width
    widest = _WIDEST_FULL_LINE * width
    return any(narrowest <= line.width <= widest for line in stack)


def _continues_a_sentence(line: Line, following: Line, heads: set[_Signature]) -> bool:
    if not line.text or line.text[-1] in ".!?:":
        return False
    return following.text[:1].islower() and _signature(following) not in heads


def _running_heads(lines: list[Line]) -> set[_Signature]:
    """A running head has the same words, but for numbers, at the same height on several pages."""
    occurrences = {(_signature(line), line.page) for line in lines}
    page_counts = Counter(signature for signature, _ in occurrences)
    return {signature for signature, count in page_counts.items() if count > 1}


def _signature(line: Line) -> _Signature:
    return _Signature(height=round(line.y), letters=re.sub(r"[\d\s]+", "", line.text))


def _share_a_column(line: Line, other: Line) -> bool:
    """Whether two lines overlap from left to right, allowing for an indent."""
    return line.left <= other.right + other.size and other.left <= line.right + 3 * line.size


def _commonest(weighted: Iterable[tuple[float, int]]) -> float:
    """The value with the greatest total weight."""
    totals = Counter[float]()
    for value, weight in weighted:
        totals[value] += weight
    [(commonest, _)] = totals.most_common(1)
    return commonest
