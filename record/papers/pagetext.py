"""A page's characters, as lines in the order of reading."""

import re
from typing import NamedTuple

from record.papers.glyphs import Glyphs


class Draft(NamedTuple):
    letters: list[str]
    lines: list[range]

    def text(self) -> str:
        return "".join(self.letters)

    def sources(self) -> list[int]:
        return [index for index, letters in enumerate(self.letters) for _ in letters]


def draft_of(glyphs: Glyphs) -> Draft:
    letters = ["" if letter == "\r" else letter for letter in glyphs.text]
    lines = [range(*line.span()) for line in re.finditer(r"[^\r\n\ufffe]+", glyphs.text)]
    return Draft(letters, lines)
