"""A page's characters as PDFium numbers them, and where each one stands.

Asking PDFium about every character costs several times as much as the text itself. So a place is
fetched only when it is wanted.
"""

import ctypes
import math
import re
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

from pypdfium2 import raw as pdfium

from record.papers.geometry import Box, Point

# Stands for a hyphen that ends a line.
LINE_END_HYPHEN = "\ufffe"
# PDFium gives one of these for such a hyphen, but also for some other characters.
_MAY_BE_A_HYPHEN = re.compile("[\x02\ufffe]")
# The way that a page's text runs is judged from this many of its characters.
_SAMPLES_OF_A_PAGE = 9
# A font of bitmaps, as in old papers from TeX, gives the size of one pixel for its own. Below this
# many points, a size is judged from the letters.
_SMALLEST_TYPE = 1.5
_SAMPLES_OF_A_FONT = 40
_HEIGHT_OF_A_CAPITAL = 0.7
_USUAL_TYPE = 10.0
# These are shares of the size of the type.
_HIGHEST_BOX = 1.5
_ASCENT = 0.8
_DESCENT = 0.25

# Some characters of a page, by PDFium's indexes.
Indexes = Sequence[int]


class Pen(NamedTuple):
    """Where a character's baseline starts, which way it runs, and the size of the type."""

    x: float
    y: float
    cosine: float
    sine: float
    size: float

    def advance_to(self, x: float, y: float) -> float:
        """How far a point is along the baseline."""
        return (x - self.x) * self.cosine + (y - self.y) * self.sine

    def rise_to(self, x: float, y: float) -> float:
        """How far a point is above the baseline."""
        return (y - self.y) * self.cosine - (x - self.x) * self.sine


class Glyphs:
    def __init__(self, page: Any) -> None:
        self._x = ctypes.c_double()
        self._y = ctypes.c_double()
        self._matrix = pdfium.FS_MATRIX()
        self._box = pdfium.FS_RECTF()
        self._sizes: dict[int | None, float] = {}
        self._load(page)
        # PDFium finds the lines of a page as it is shown, and muddles those that do not lie level.
        shown = page.get_rotation()
        level = self._rotation_that_levels_the_text()
        if level not in (None, shown):
            page.set_rotation(level)
            self._load(page)
            page.set_rotation(shown)
        # One character for each of PDFium's indexes.
        self.text = _MAY_BE_A_HYPHEN.sub(self._hyphen_or_code, self._characters())

    def origin(self, index: int) -> Point:
        """The start of its baseline, in points from the page's lower left corner."""
        pdfium.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return self._x.value, self._y.value

    def pen(self, index: int) -> Pen:
        if index not in self._pens:
            self._pens[index] = self._pen(index)
        return self._pens[index]

    def box(self, index: int) -> Box:
        """As high as the font, whatever the character."""
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, box)
        return Box(box.left, box.bottom, box.right, box.top)

    def gaps(self, indexes: range) -> list[float]:
        """How far to the right of each character the next one starts."""
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._handle, indexes[0], box)
        gaps = []
        for index in indexes[1:]:
            end = box.right
            pdfium.FPDFText_GetLooseCharBox(self._handle, index, box)
            gaps.append(box.left - end)
        return gaps

    def box_on_its_line(self, index: int) -> Box:
        """Some fonts claim to be several lines high. This cuts such a box down to its own line."""
        box = self.box(index)
        pen = self.pen(index)
        above = _ASCENT * pen.size
        below = _DESCENT * pen.size
        if abs(pen.cosine) < abs(pen.sine) or box.top - box.bottom <= _HIGHEST_BOX * pen.size:
            return box
        is_upside_down = pen.cosine < 0
        if is_upside_down:
            return box._replace(bottom=pen.y - above, top=pen.y + below)
        return box._replace(bottom=pen.y - below, top=pen.y + above)

    def extent(self, index: int, pen: Pen) -> tuple[float, float]:
        """Where a character starts and ends along the pen's baseline."""
        box = self.box(index)
        one_corner = pen.advance_to(box.left, box.bottom)
        other_corner = pen.advance_to(box.right, box.top)
        return min(one_corner, other_corner), max(one_corner, other_corner)

    def are_drawn_at_once(self, first: int, last: int) -> bool:
        """If so, these characters and all between share one font, size and baseline."""
        return bool(pdfium.FPDFText_CountRects(self._handle, first, last - first + 1) <= 1)

    def is_unmapped(self, index: int) -> bool:
        """Whether its font does not say what it is, so that the text has only the font's code."""
        return bool(pdfium.FPDFText_HasUnicodeMapError(self._handle, index) == 1)

    def ink(self, index: int) -> Box:
        """The least box around what is drawn."""
        return Box(*self._text_page.get_charbox(index))

    def as_copied(self) -> str:
        """The text that a viewer which is built on PDFium puts on the clipboard."""
        return str(self._text_page.get_text_range())

    def _pen(self, index: int) -> Pen:
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        font_size = pdfium.FPDFText_GetFontSize(self._handle, index)
        size = abs(font_size) * math.hypot(matrix.c, matrix.d)
        if size < _SMALLEST_TYPE:
            size = self._size_by_height(index) or size
        angle = math.atan2(matrix.b * font_size, matrix.a * font_size)
        x, y = self.origin(index)
        return Pen(x, y, math.cos(angle), math.sin(angle), size)

    def _size_by_height(self, index: int) -> float:
        """The size of a character's font, from the tallest of its letters nearby."""
        font = self._font_of(index)
        if font not in self._sizes:
            heights = [0.0]
            for near in range(index, min(index + _SAMPLES_OF_A_FONT, self._count)):
                code = pdfium.FPDFText_GetUnicode(self._handle, near)
                if code < 128 and chr(code).isalnum() and self._font_of(near) == font:
                    ink = self.ink(near)
                    heights.append(ink.top - ink.bottom)
            if len(heights) == 1:
                return _USUAL_TYPE
            self._sizes[font] = max(heights) / _HEIGHT_OF_A_CAPITAL
        return self._sizes[font]

    def _font_of(self, index: int) -> int | None:
        text_object = pdfium.FPDFText_GetTextObject(self._handle, index)
        font = pdfium.FPDFTextObj_GetFont(text_object)
        return ctypes.cast(font, ctypes.c_void_p).value

    def _load(self, page: Any) -> None:
        self._text_page = page.get_textpage()
        self._pens: dict[int, Pen] = {}
        self._handle = self._text_page.raw
        self._count: int = self._text_page.count_chars()

    def _rotation_that_levels_the_text(self) -> int | None:
        votes = Counter[int]()
        for index in range(0, self._count, self._count // _SAMPLES_OF_A_PAGE + 1):
            pen = self.pen(index)
            degrees = math.degrees(math.atan2(pen.sine, pen.cosine))
            if math.isfinite(degrees) and not pdfium.FPDFText_IsGenerated(self._handle, index):
                votes[round(degrees / 90) % 4 * 90] += 1
        return max(votes, key=votes.__getitem__, default=None)

    def _characters(self) -> str:
        text = self.as_copied()
        if len(text) == self._count:
            return text
        # That text leaves out some characters, so its offsets are not the indexes.
        codes = list(map(pdfium.FPDFText_GetUnicode, repeat(self._handle), range(self._count)))
        # A damaged font can give a code that is beyond Unicode.
        if max(codes, default=0) > sys.maxunicode:
            codes = [code if code <= sys.maxunicode else 0 for code in codes]
        return "".join(map(chr, codes))

    def _hyphen_or_code(self, match: re.Match[str]) -> str:
        if pdfium.FPDFText_IsHyphen(self._handle, match.start()):
            return LINE_END_HYPHEN
        return match[0].replace(LINE_END_HYPHEN, "\0")
