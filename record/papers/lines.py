"""A PDF's characters with their places on the page, and the words and lines that they form."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from record.papers.glyphs import Glyphs

# These are shares of the size of the type. A character starts a new line if its baseline is this
# far from the line's, and a new word if it is this far from the last.
_NEW_LINE_DISTANCE = 0.6
_NEW_WORD_DISTANCE = 3
# A superscript is smaller than this, and raised by more than this.
_SUPERSCRIPT_SIZE = 0.85
_SUPERSCRIPT_RISE = 0.2
# What a superscript holds if it points to a note or a reference.
_NOTE_MARK = re.compile(r"[\d,–*∗†‡§ -]+")
# Such a superscript follows a word or a sentence. After a digit or a short symbol, it is a power.
_END_BEFORE_A_NOTE_MARK = re.compile(r"(?:[^\W\d_]{4}|[^\W\d_][.,;:!?”’]+|\)[.,;:])\Z")


class Character(NamedTuple):
    """`x` and `y` give the start of its baseline, in points from the page's lower left corner."""

    text: str
    x: float
    y: float
    size: float
    # PDFium's index for it.
    source: int


@dataclass(eq=False)
class Line:
    """Its edges, baseline and size are those of the characters in its commonest size."""

    page: int
    text: str
    left: float
    right: float
    y: float
    size: float
    # PDFium's indexes for the characters of its text.
    sources: list[int]

    @property
    def width(self) -> float:
        return self.right - self.left


def characters_on(glyphs: Glyphs) -> Iterator[Character]:
    """PDFium makes up many spaces, so each is given the place of the character before it."""
    previous = None
    for index, text in enumerate(glyphs.text):
        if text.isspace():
            if previous:
                yield previous._replace(text=" ", source=index)
            continue
        if "\ud800" <= text <= "\udfff":
            text = "\N{REPLACEMENT CHARACTER}"
        pen = glyphs.pen(index)
        if math.isfinite(pen.x + pen.y + pen.size):
            previous = Character(text, pen.x, pen.y, round(pen.size, 1), index)
            yield previous
        else:
            previous = None


def split_into_lines(characters: list[Character]) -> Iterator[list[Character]]:
    """A line's baseline is that of its largest character so far, so that scripts stay on it."""
    if not characters:
        return
    largest = characters[0]
    line = [largest]
    for character in characters[1:]:
        size = max(character.size, largest.size)
        if abs(character.y - largest.y) > _NEW_LINE_DISTANCE * size:
            yield line
            line = []
            largest = character
        elif character.size > largest.size:
            largest = character
        line.append(character)
    yield line


def split_into_words(characters: list[Character]) -> Iterator[list[Character]]:
    word: list[Character] = []
    for character in characters:
        if word and _ends_a_word(word[-1], following=character):
            yield word
            word = []
        word.append(character)
    if word:
        yield word


def _ends_a_word(character: Character, following: Character) -> bool:
    if character.text == " ":
        return True
    return abs(following.x - character.x) > _NEW_WORD_DISTANCE * character.size


def as_line(characters: list[Character], page: int = 0) -> Line:
    [(size, _)] = Counter(character.size for character in characters).most_common(1)
    usual = [character for character in characters if character.size == size]
    baseline = usual[len(usual) // 2].y
    positions = [character.x for character in usual]
    text, sources = _without_note_marks(characters, size, baseline)
    return Line(page, text, min(positions), max(positions), baseline, size, sources)


def _without_note_marks(
    characters: list[Character], size: float, baseline: float
) -> tuple[str, list[int]]:
    def is_small(character: Character) -> bool:
        return character.size < _SUPERSCRIPT_SIZE * size

    text = ""
    sources = []
    for small, group in groupby(characters, is_small):
        run = list(group)
        piece = "".join(character.text for character in run)
        is_superscript = small and run[0].y > baseline + _SUPERSCRIPT_RISE * size
        if is_superscript and _is_note_mark(piece, text_before=text):
            text += " "
        else:
            text += piece
            sources += [character.source for character in run]
    return text.strip(), sources


def _is_note_mark(superscript: str, text_before: str) -> bool:
    if not _NOTE_MARK.fullmatch(superscript):
        return False
    last_characters = text_before[-12:].rstrip()
    return _END_BEFORE_A_NOTE_MARK.search(last_characters) is not None
