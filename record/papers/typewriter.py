"""Placing the words of a plain-text paper on a page, as a typewriter would."""

import re
import unicodedata

from record.papers.values import PageWords, Rectangle, Word

# Lengths are in widths of one letter. The desk's style sheet sizes its type to this page.
_PAGE_WIDTH = 96
_MARGIN = 6
_LINE_HEIGHT = 2.4
_LINE_LENGTH = _PAGE_WIDTH - 2 * _MARGIN
# Text with no spaces, such as Chinese, is cut into pieces that fit a line even at double width.
_WORD = re.compile(rf"\S{{1,{_LINE_LENGTH // 2}}}")


def typewritten(text: str) -> PageWords:
    """The text keeps its own lines, and any that is too long is wrapped."""
    positions = []
    line = 0
    column = 0
    end_of_last = 0
    for match in _WORD.finditer(text):
        gap = text[end_of_last : match.start()]
        if "\n" in gap:
            line += gap.count("\n")
            column = 0
        else:
            column += len(gap)
        if column + _width_of(match[0]) > _LINE_LENGTH:
            line += 1
            column = 0
        positions.append((match, line, column))
        column += _width_of(match[0])
        end_of_last = match.end()

    height = 2 * _MARGIN + (line + 1) * _LINE_HEIGHT
    words = []
    for match, line, column in positions:
        left = _MARGIN + column
        right = left + _width_of(match[0])
        top = _MARGIN + line * _LINE_HEIGHT
        bottom = top + _LINE_HEIGHT
        box = Rectangle(left / _PAGE_WIDTH, top / height, right / _PAGE_WIDTH, bottom / height)
        words.append(Word(match[0], match.start(), match.end(), box))
    return PageWords(text, _PAGE_WIDTH, height, words)


def _width_of(word: str) -> int:
    wide_letters = [letter for letter in word if unicodedata.east_asian_width(letter) in "WF"]
    return len(word) + len(wide_letters)
