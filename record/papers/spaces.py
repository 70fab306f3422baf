"""Putting back the spaces that PDFium misses.

Some PDFs make the gap between two words by spacing out their letters, and PDFium then gives
"networkbandwidth". Measuring every letter is slow, so a page's longest words are measured first.
"""

import re
from heapq import nlargest

from record.papers.glyphs import Glyphs

_LETTERS = re.compile(r"[A-Za-z][A-Za-z,.;:]+[A-Za-z]")
_LONG_WORD = re.compile(r"[a-z]{9,}")
_SAMPLES_OF_A_PAGE = 8
# A gap of this share of the type's size is a space.
_NARROWEST_SPACE = 0.22
# No space is narrower than this, in type of any size.
_LEAST_POINTS = 1.0


def restore_spaces(glyphs: Glyphs, letters: list[str]) -> None:
    """Adds a space to each letter that ends a word and has none after it."""
    longest = nlargest(_SAMPLES_OF_A_PAGE, _LONG_WORD.finditer(glyphs.text), key=_length)
    if not any(_word_ends_in(glyphs, word) for word in longest):
        return
    for word in _LETTERS.finditer(glyphs.text):
        for index in _word_ends_in(glyphs, word):
            letters[index] += " "


def _length(word: re.Match[str]) -> int:
    return word.end() - word.start()


def _word_ends_in(glyphs: Glyphs, word: re.Match[str]) -> list[int]:
    """The index of each letter that a gap follows."""
    indexes = range(*word.span())
    gaps = glyphs.gaps(indexes)
    if max(gaps) < _LEAST_POINTS:
        return []
    narrowest = _NARROWEST_SPACE * glyphs.pen(indexes[0]).size
    ends = []
    for index, gap in zip(indexes, gaps, strict=False):
        if gap > narrowest and glyphs.are_drawn_at_once(index, index + 1):
            ends.append(index)
    # A word may be spaced out for emphasis.
    if 2 * len(ends) > len(indexes):
        return []
    return ends
