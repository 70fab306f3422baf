"""A page's characters as PDFium numbers them, and where each one stands.

Asking PDFium about every character costs several times as much as the text itself. So a place is
fetched only when it is wanted.
"""

import ctypes
import math
import sys
from typing import Any

from pypdfium2 import raw as pdfium

from record.papers.annotations import Box


class Glyphs:
    def __init__(self, page: Any) -> None:
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._x = ctypes.c_double()
        self._y = ctypes.c_double()
        self._matrix = pdfium.FS_MATRIX()
        self._box = pdfium.FS_RECTF()
        # One character for each of PDFium's indexes.
        self.text = self._read_text()

    def _read_text(self) -> str:
        count = self._text_page.count_chars()
        text: str = self._text_page.get_text_range()
        if len(text) == count:
            return text
        # PDFium's own text leaves out some characters, so its offsets are not the indexes.
        codes = [pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count)]
        # A damaged font can give a code that is beyond Unicode.
        return "".join([chr(min(code, sys.maxunicode)) for code in codes])

    def origin(self, index: int) -> tuple[float, float]:
        """The start of its baseline, in points from the page's lower left corner."""
        pdfium.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return self._x.value, self._y.value

    def size(self, index: int) -> float:
        pdfium.FPDFText_GetMatrix(self._handle, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(float(pdfium.FPDFText_GetFontSize(self._handle, index))) * scale

    def direction(self, index: int) -> tuple[float, float]:
        """A step of one point along its baseline."""
        pdfium.FPDFText_GetMatrix(self._handle, index, self._matrix)
        length = math.hypot(self._matrix.a, self._matrix.b)
        if not 0 < length < math.inf:
            return 1, 0
        return self._matrix.a / length, self._matrix.b / length

    def box(self, index: int) -> Box:
        """As high as the font, whatever the character."""
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, box)
        return Box(box.left, box.bottom, box.right, box.top)
