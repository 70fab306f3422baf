"""Putting an accent back on its letter, where TeX drew the two apart."""

import re
import unicodedata

from record.papers.glyphs import Glyphs, Indexes
from record.papers.tokens import COMBINING_ACCENTS

# PDFium often moves such an accent to the end of its line.
STRAY_ACCENT = re.compile(rf"[{''.join(COMBINING_ACCENTS)}](?<= .)(?![^ \r])")


def with_accents_placed(glyphs: Glyphs, letters: list[str], line: Indexes) -> Indexes:
    """Rewrites each letter that is under a stray accent, and gives the line without the accent."""
    pen = glyphs.pen(line[0])
    placed: set[int] = set()
    for accent in STRAY_ACCENT.finditer(glyphs.text, line[0], line[-1] + 1):
        middle = sum(glyphs.extent(accent.start(), pen)) / 2
        for index in line:
            start, end = glyphs.extent(index, pen)
            accented = letters[index].replace("ı", "i") + COMBINING_ACCENTS[accent[0]]
            letter = unicodedata.normalize("NFC", accented)
            if start < middle < end and len(letter) == 1 and letter.isalpha():
                letters[index] = letter
                # The space before it goes too.
                placed.update((accent.start() - 1, accent.start()))
                break
    return [index for index in line if index not in placed] if placed else line
