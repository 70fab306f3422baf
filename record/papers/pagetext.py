"""A page's characters as lines, in the order of reading.

The result is a draft. `spelling` finishes it, once the whole paper is known.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from record.papers.accents import STRAY_ACCENT, with_accents_placed
from record.papers.exponents import raise_exponents
from record.papers.glyphs import LINE_END_HYPHEN, Glyphs, Indexes, Pen
from record.papers.linenumbers import without_line_numbers
from record.papers.righttoleft import RIGHT_TO_LEFT_LETTER, in_reading_order
from record.papers.spaces import restore_spaces
from record.papers.texsigns import restore_signs
from record.papers.tokens import is_gibberish

# What PDFium takes for one line, without the spaces around it. A lone CR or LF is a font's code.
_STRETCH = re.compile(r"(?!(?<=\r)\n)(?:[^ \r\ufffe]|\r(?!\n))(?:[^\r\ufffe]+|\r(?!\n))*\ufffe?")
# These are shares of the size of the type. A stretch stays on the line if its baseline is no
# further off than the first, and it is a new word after a gap as wide as the second.
_FURTHEST_SCRIPT = 0.6
_NARROWEST_SPACE = 0.15
# A stretch that starts further back than this is stacked on the last, as in a fraction.
_DEEPEST_KERN = 0.2
# A word goes on in the next line only if the sizes of their type differ by less than this share.
_SIZE_TOLERANCE = 0.1
# Sizes in a scan are rough, and a footnote seldom starts with a small letter.
_TOLERANCE_FOR_A_SMALL_LETTER = 0.3


class Draft(NamedTuple):
    # By PDFium's index, what stands for each character. It may be several letters, or none.
    letters: list[str]
    # The indexes of each line's characters.
    lines: list[Indexes]

    def text_of(self, line: Indexes) -> str:
        if isinstance(line, range):
            return "".join(self.letters[line.start : line.stop])
        return "".join([self.letters[index] for index in line])

    def text(self) -> str:
        return "\n".join(map(self.text_of, self.lines))

    def sources(self) -> list[int]:
        """PDFium's index for each character of the text."""
        sources = []
        for line in self.lines:
            for index in line:
                sources += [index] * len(self.letters[index])
            sources.append(line[-1])
        return sources[:-1]


def draft_of(glyphs: Glyphs) -> Draft:
    # The line feed is kept for the ends of lines.
    letters = list(glyphs.text.replace("\n", "\0"))
    if is_gibberish(glyphs.text):
        return Draft(letters, list(_stretches(glyphs.text)))
    restore_signs(glyphs, letters)
    lines = _lines(glyphs, letters, without_line_numbers(glyphs, _stretches(glyphs.text)))
    for line in lines:
        raise_exponents(glyphs, letters, line)
        _keep_numbers_apart(glyphs, letters, line)
    for line, following in pairwise([*lines, []]):
        if letters[line[-1]] == LINE_END_HYPHEN and not _word_goes_on(glyphs, line, following):
            letters[line[-1]] = "-"
    if STRAY_ACCENT.search(glyphs.text):
        lines = [with_accents_placed(glyphs, letters, line) for line in lines]
    restore_spaces(glyphs, letters)
    if RIGHT_TO_LEFT_LETTER.search(glyphs.text):
        lines = [in_reading_order(glyphs, letters, line) for line in lines]
    return Draft(letters, lines)


def _stretches(text: str) -> list[range]:
    stretches = []
    for match in _STRETCH.finditer(text):
        length = len(match[0].rstrip(" "))
        stretches.append(range(match.start(), match.start() + length))
    return stretches


def _lines(glyphs: Glyphs, letters: list[str], stretches: list[range]) -> list[Indexes]:
    """PDFium often ends a line at an exponent or an index. This joins such lines again."""
    lines: list[Indexes] = []
    # The pen of the largest type so far on the last line.
    largest = None
    for stretch in stretches:
        pen = glyphs.pen(stretch.start)
        joint = _joint(glyphs, largest, lines[-1][-1], pen) if largest else None
        if not largest or joint is None:
            lines.append(stretch)
            largest = pen
            continue
        # The break that PDFium made up now stands for the joint.
        letters[stretch.start - 1] = joint
        lines[-1] = [*lines[-1], stretch.start - 1, *stretch]
        if pen.size > largest.size:
            largest = pen
    return lines


def _joint(glyphs: Glyphs, line: Pen, last: int, following: Pen) -> str | None:
    """What stands between a line's last character and the next stretch. None for a new line."""
    size = max(line.size, following.size)
    is_level = abs(line.rise_to(following.x, following.y)) < _FURTHEST_SCRIPT * size
    if not is_level or glyphs.text[last] == LINE_END_HYPHEN:
        return None
    _, end = glyphs.extent(last, line)
    gap = line.advance_to(following.x, following.y) - end
    if -_DEEPEST_KERN * size < gap < _NARROWEST_SPACE * size:
        return ""
    return " "


def _keep_numbers_apart(glyphs: Glyphs, letters: list[str], line: Indexes) -> None:
    """Digits at different heights, as in a mixed fraction, must not read as one number."""
    if glyphs.text.find("\r\n", line[0], line[-1]) < 0:
        return
    for before, joint, after in zip(line, line[1:], line[2:], strict=False):
        if not letters[joint] and letters[before].isdecimal() and letters[after].isdecimal():
            letters[joint] = " "


def _word_goes_on(glyphs: Glyphs, line: Indexes, following: Indexes) -> bool:
    """After the last line of a column may come a footnote, a caption or the page's number."""
    if not following or not glyphs.text[following[0]].strip("0123456789"):
        return False
    size = glyphs.pen(line[-1]).size
    is_small_letter = glyphs.text[following[0]].islower()
    tolerance = _TOLERANCE_FOR_A_SMALL_LETTER if is_small_letter else _SIZE_TOLERANCE
    return abs(glyphs.pen(following[0]).size - size) <= tolerance * size
