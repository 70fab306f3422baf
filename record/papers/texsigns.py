"""The signs of TeX's font of symbols that would be misread as numbers.

A PDF that does not say what that font's characters are gives their codes. Then x′ is x⁰, and
"a ≠ b" is "a 6= b".
"""

import re

from record.papers.glyphs import Glyphs

# A prime is a zero that is no part of a number. The stroke through an equals sign is a six.
_MAY_BE_A_SIGN = re.compile(r"0(?<![1-9.]0)(?![1-9])|6(?<!\d6)=")
# This is a share of the size of the type. The ink of a zero reaches down to its baseline.
_LEAST_RISE_OF_A_PRIME = 0.025


def restore_signs(glyphs: Glyphs, letters: list[str]) -> None:
    """Rewrites the letters of each such sign. Its ink or its width tells it from a real digit."""
    for match in _MAY_BE_A_SIGN.finditer(glyphs.text):
        index = match.start()
        if not glyphs.is_unmapped(index):
            continue
        if match[0] == "0" and _floats(glyphs, index):
            letters[index] = "′"
        elif match[0] == "6=" and _is_overprinted(glyphs, index):
            letters[index] = ""
            letters[index + 1] = "≠"


def _floats(glyphs: Glyphs, index: int) -> bool:
    pen = glyphs.pen(index)
    ink = glyphs.ink(index)
    rise = min(pen.rise_to(ink.left, ink.bottom), pen.rise_to(ink.right, ink.top))
    return rise > _LEAST_RISE_OF_A_PRIME * pen.size


def _is_overprinted(glyphs: Glyphs, index: int) -> bool:
    """Whether the next character starts where this one does."""
    pen = glyphs.pen(index)
    return abs(pen.advance_to(*glyphs.origin(index + 1))) < pen.size / 10
