"""Telling exponents and other superscripts by their place, and writing them as such."""

import re
from collections.abc import Iterator

from record.papers.glyphs import Glyphs, Indexes, Pen
from record.papers.tokens import SUPERSCRIPTS

# These are shares of the size of the type that a superscript follows.
_SMALLEST = 0.45
_LARGEST = 0.9
_LEVEL = 0.05
_LEAST_RISE = 0.2
_MOST_RISE = 0.85
_WIDEST_GAP = 0.3
# A word of three letters or more, in lower case after its first, has no exponent. Passing over
# those saves most of the time.
_PLAIN_WORD = r"\(?[A-Za-z][a-z-]{2,}[.,;:)\ufffe]?(?: |$)"
_OTHER_WORDS = re.compile(rf"(?<![^ ])(?:(?!{_PLAIN_WORD})[^ ]+ *)+")
# These are raised only for their looks: the ends of ordinals, and the A of LaTeX's logo.
_ORNAMENT = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|(?<=L)A(?= ?T)")


def raise_exponents(glyphs: Glyphs, letters: list[str], line: Indexes) -> None:
    """Rewrites the letters of each superscript on a line, so that 10 and a raised 8 are 10⁸."""
    if glyphs.are_drawn_at_once(line[0], line[-1]):
        return
    if isinstance(line, range):
        text = glyphs.text[line.start : line.stop]
    else:
        text = "".join([letters[index] or " " for index in line])
    for words in _OTHER_WORDS.finditer(text):
        # The end of the word before gives the baseline.
        start = max(words.start() - 2, 0)
        end = words.start() + len(words[0].rstrip(" "))
        if glyphs.are_drawn_at_once(line[start], line[end - 1]):
            continue
        inked = [line[at] for at in range(start, end) if text[at] != " "]
        for base, run in _raised_runs(glyphs, inked):
            if _is_a_numerator(glyphs, base, run, inked):
                # Without the space, one and a half would start with eleven.
                if base + 1 == run[0] and glyphs.text[base].isdigit():
                    letters[base] += " "
            elif not _ORNAMENT.match(glyphs.text, run[0]):
                _write_raised(letters, base, run)


def _raised_runs(glyphs: Glyphs, inked: list[int]) -> Iterator[tuple[int, list[int]]]:
    """Each run of raised characters, with the character that it follows."""
    origins = [glyphs.origin(index) for index in inked]
    if len({y for _, y in origins}) == 1:
        return
    # The position of the last character that is no script.
    base = 0
    pen = glyphs.pen(inked[0])
    position = 1
    while position < len(inked):
        if abs(pen.rise_to(*origins[position])) < _LEVEL * pen.size:
            base = position
            position += 1
            continue
        pen = glyphs.pen(inked[base])
        end = position
        while end < len(inked) and _is_raised(glyphs.pen(inked[end]), above=pen):
            end += 1
        if end > position:
            if _touches(glyphs, pen, inked[position - 1], inked[position]):
                yield inked[position - 1], inked[position:end]
            position = end
            continue
        following = glyphs.pen(inked[position])
        if not _is_smaller(following, than=pen):
            base = position
            pen = following
        position += 1


def _is_a_numerator(glyphs: Glyphs, base: int, run: list[int], inked: list[int]) -> bool:
    """It has something right below it. After a letter or a bracket, that is an index instead."""
    if run[-1] == inked[-1] or glyphs.text[base].isalpha() or glyphs.text[base] in ")]|":
        return False
    pen = glyphs.pen(run[-1])
    following = glyphs.origin(inked[inked.index(run[-1]) + 1])
    return pen.advance_to(*following) < _WIDEST_GAP * pen.size and pen.rise_to(*following) < 0


def _is_smaller(pen: Pen, than: Pen) -> bool:
    return _SMALLEST * than.size < pen.size < _LARGEST * than.size


def _is_raised(pen: Pen, above: Pen) -> bool:
    rise = above.rise_to(pen.x, pen.y)
    return _is_smaller(pen, than=above) and _LEAST_RISE < rise / above.size < _MOST_RISE


def _touches(glyphs: Glyphs, pen: Pen, before: int, after: int) -> bool:
    _, end = glyphs.extent(before, pen)
    start, _ = glyphs.extent(after, pen)
    return start - end < _WIDEST_GAP * pen.size


def _write_raised(letters: list[str], base: int, run: list[int]) -> None:
    """Unicode lacks some raised letters. An exponent that has one is written with a caret."""
    characters = [letters[index] for index in run]
    if not any(character.isalnum() for character in characters) and characters[0] not in "+−":
        return
    for index in range(base + 1, run[-1]):
        if letters[index] == " ":
            letters[index] = ""
    if all(character in SUPERSCRIPTS or not character.isalnum() for character in characters):
        for index in run:
            letters[index] = SUPERSCRIPTS.get(letters[index], letters[index])
    elif len(run) == 1:
        letters[run[0]] = "^" + letters[run[0]]
    else:
        letters[run[0]] = "^(" + letters[run[0]]
        letters[run[-1]] += ")"
