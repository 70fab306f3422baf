"""A PDF's running text, told by its layout from heads, page numbers, footnotes, floats and notes in the margin."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

_CAPTION = re.compile(
    r"(?i)\s*(?:fig(?:ure|\.)?|tab(?:le|\.)?|algorithm|listing|scheme|box|exhibit)\s*[\dIVX][\d.IVX]*\s*"
    r"(?:[.:|—–]|(?-i:[A-Z])|$)"
)
# A raised number after a word or a sentence marks a note. After a digit or a short symbol, it is a power.
_BEFORE_A_MARK = re.compile(r"(?:[^\W\d_]{4}|[^\W\d_][.,;:!?”’]+|\)[.,;:])\Z")
_MARK = re.compile(r"[\d,–*∗†‡§ -]+")
# Each of these is a share of the size of the type, or of the width of a column.
_SAME_SIZE, _SMALLER, _NEXT_LINE, _WIDEST_GAP = 0.04, 0.85, 0.6, 1.25
_NARROWEST, _WIDEST = 0.72, 1.15
# In signs, and in lines.
_LONG_LINE, _ENOUGH_LINES = 35, 10
# All the signs of a book would take hundreds of megabytes.
_PAGES_AT_ONCE = 60


class _Sign(NamedTuple):
    text: str
    x: float
    # Of the baseline, from the foot of the page.
    y: float
    size: float


@dataclass
class _Line:
    page: int
    text: str
    left: float
    right: float
    y: float
    size: float
    # The gap to the next line, if that stands right below it.
    leading: float = math.inf


def running_text(data: bytes) -> list[str]:
    """Page by page. A heading or a displayed formula within a column stays."""
    found: list[str] = []
    with pypdfium2.PdfDocument(data) as document:
        for start in range(0, len(document), _PAGES_AT_ONCE):
            numbers = range(start, min(start + _PAGES_AT_ONCE, len(document)))
            found += _of_pages(
                [list(_signs(document[number].get_textpage())) for number in numbers]
            )
    return found


def _of_pages(pages: list[list[_Sign]]) -> list[str]:
    # Left and right pages may have their margins on different sides.
    for side in (0, 1):
        pages[side::2] = _without_margins(pages[side::2])
    lines = [_line(number, signs) for number, page in enumerate(pages) for signs in _by_line(page)]
    kept = _without_interruptions(lines) if lines else []
    by_page = {
        page: "\n".join(line.text for line in held)
        for page, held in groupby(kept, lambda line: line.page)
    }
    return [by_page.get(number, "") for number in range(len(pages))]


def _signs(page: Any) -> Iterator[_Sign]:
    x, y, matrix, last = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX(), None
    for at in range(page.count_chars()):
        text = chr(min(pdfium.FPDFText_GetUnicode(page.raw, at), 0x10FFFF))
        if not text.isspace():
            pdfium.FPDFText_GetCharOrigin(page.raw, at, x, y)
            pdfium.FPDFText_GetMatrix(page.raw, at, matrix)
            size = pdfium.FPDFText_GetFontSize(page.raw, at) * math.hypot(matrix.c, matrix.d)
            last = _Sign(
                text if not "\ud800" <= text <= "\udfff" else "\ufffd",
                x.value,
                y.value,
                round(size, 1),
            )
        if last and math.isfinite(last.x + last.y + last.size):
            yield last._replace(text=" ") if text.isspace() else last


def _by_line(signs: list[_Sign]) -> Iterator[list[_Sign]]:
    line: list[_Sign] = []
    largest = signs[0] if signs else _Sign("", 0, 0, 0)
    for sign in signs:
        if line and abs(sign.y - largest.y) > _NEXT_LINE * max(sign.size, largest.size):
            yield line
            line, largest = [], sign
        largest = sign if sign.size > largest.size else largest
        line.append(sign)
    yield from [line] if line else ()


def _without_margins(pages: list[list[_Sign]]) -> list[list[_Sign]]:
    """Without the words that start beyond where nine in ten long lines start or end, such as line numbers."""
    lines = [
        _line(0, signs) for page in pages for signs in _by_line(page) if len(signs) > _LONG_LINE
    ]
    if len(lines) < _ENOUGH_LINES:
        return pages
    size, tenth = _commonest((line.size, 1) for line in lines), len(lines) // 10
    left = sorted(line.left for line in lines)[tenth] - size
    right = sorted(line.right for line in lines)[-tenth - 1] + size
    return [
        [sign for word in _words(page) if left <= word[0].x <= right for sign in word]
        for page in pages
    ]


def _words(signs: list[_Sign]) -> Iterator[list[_Sign]]:
    word: list[_Sign] = []
    for sign, following in pairwise([*signs, *signs[-1:]]):
        word.append(sign)
        if sign.text == " " or abs(following.x - sign.x) > 3 * sign.size:
            yield word
            word = []
    yield from [word] if word else ()


def _line(page: int, signs: list[_Sign]) -> _Line:
    """Without marks of notes and citations."""
    size = Counter(sign.size for sign in signs).most_common(1)[0][0]
    usual = [sign for sign in signs if sign.size == size]
    y, text = usual[len(usual) // 2].y, ""
    for is_small, held in groupby(signs, lambda sign: sign.size < _SMALLER * size):
        run = list(held)
        piece, is_raised = "".join(sign.text for sign in run), run[0].y > y + size / 5
        is_a_mark = is_raised and _BEFORE_A_MARK.search(text[-12:].rstrip())
        text += " " if is_small and _MARK.fullmatch(piece) and is_a_mark else piece
    return _Line(
        page, text.strip(), min(sign.x for sign in usual), max(sign.x for sign in usual), y, size
    )


def _without_interruptions(lines: list[_Line]) -> list[_Line]:
    size = _commonest((line.size, len(line.text)) for line in lines)
    in_body = [abs(line.size - size) <= _SAME_SIZE * size for line in lines]
    running = _in_paragraphs(lines, in_body)
    kept, at = list[_Line](), 0
    for is_running, held in groupby(running):
        end = at + len(list(held))
        between, before, after = (
            lines[at:end],
            lines[at - 1] if at else None,
            lines[end] if lines[end:] else None,
        )
        within_a_column = before and after and before.page == after.page and after.y < before.y
        if is_running:
            kept += between
        elif within_a_column and before and not any(_CAPTION.match(line.text) for line in between):
            kept += (line for line in between if _overlap(line, before))
        at = end
    return kept


def _in_paragraphs(lines: list[_Line], in_body: list[bool]) -> list[bool]:
    """A paragraph is a stack of lines in the usual type, some of which fill the column."""
    body = [line for line, is_body in zip(lines, in_body, strict=True) if is_body]
    for line, below in pairwise(body):
        if line.page == below.page and below.y < line.y and _overlap(line, below):
            line.leading = round(line.y - below.y, 1)
    leading = _commonest(
        [(line.leading, len(line.text)) for line in body if line.leading < math.inf] or [(0, 1)]
    )
    widths = sorted(
        line.right - line.left for line in body for _ in range(len(line.text) // 10 + 1)
    )
    width, stacks = widths[len(widths) * 2 // 3], [list[_Line]()]
    for line in body:
        stacks[-1].append(line)
        stacks += [[]] * (line.leading > _WIDEST_GAP * leading)
    heads = _running_heads(lines)

    def is_a_paragraph(stack: list[_Line]) -> bool:
        if (
            not stack
            or _CAPTION.match(stack[0].text)
            or (len(stack) == 1 and _place_of(stack[0]) in heads)
        ):
            return False
        return any(
            _NARROWEST * width <= line.right - line.left <= _WIDEST * width for line in stack
        )

    chosen = {id(line) for stack in stacks if is_a_paragraph(stack) for line in stack}
    # A paragraph's last line may stand alone at the top of a column.
    for stack, following in pairwise(stacks):
        ends_mid_sentence = stack and id(stack[-1]) in chosen and stack[-1].text[-1:] not in ".!?:"
        if (
            ends_mid_sentence
            and following
            and following[0].text[:1].islower()
            and _place_of(following[0]) not in heads
        ):
            chosen.update(map(id, following))
    return [id(line) in chosen for line in lines]


def _running_heads(lines: list[_Line]) -> set[tuple[int, str]]:
    """The same words, but for numbers, at the same height on several pages."""
    pages = Counter(place for place, _ in {(_place_of(line), line.page) for line in lines})
    return {place for place, count in pages.items() if count > 1}


def _place_of(line: _Line) -> tuple[int, str]:
    return round(line.y), re.sub(r"[\d\s]+", "", line.text)


def _overlap(line: _Line, other: _Line) -> bool:
    return line.left <= other.right + other.size and other.left <= line.right + 3 * line.size


def _commonest(weighted: Iterable[tuple[float, int]]) -> float:
    totals = Counter[float]()
    for value, weight in weighted:
        totals[value] += weight
    return totals.most_common(1)[0][0]
