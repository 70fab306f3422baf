"""Leaving out the numbers that a preprint has in its margin, beside its lines."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from record.papers.glyphs import Glyphs

_FIRST_NUMBER = re.compile(r"([0-9]{1,4})(?: +|$)")
_LAST_NUMBER = re.compile(r" +([0-9]{1,4})$")
# Lines are numbered one by one, or at every fifth.
_STEPS = (1, 5)
_LEAST_NUMBERS = 4
# The edges of the text are judged from lines of more than this many characters.
_LONG_LINE = 25
# The numbers count at least this share of the page's lines, and this share of theirs are prose.
_SHARE_NUMBERED = 0.3
_SHARE_OF_PROSE = 0.45
# In prose, at least this share of the lines start in the middle of a sentence.
_SHARE_THAT_RUNS_ON = 0.3
# A number is in smaller type than its line if it has less than this share of the size.
_SMALLER = 0.9


class _Number(NamedTuple):
    value: int
    digits: range
    # The stretch that it starts or ends, and what is left of that without it.
    stretch: range
    rest: range


def without_line_numbers(glyphs: Glyphs, stretches: list[range]) -> list[range]:
    """Line numbers count up, and stand beside all the text. A list's or a table's do not."""
    for numbers_in in (_first_numbers, _last_numbers):
        numbers = _counting_up(list(numbers_in(glyphs.text, stretches)))
        if len(numbers) < _LEAST_NUMBERS:
            continue
        numbers = _counting_up(_in_the_margin(glyphs, numbers, stretches))
        if len(numbers) >= _LEAST_NUMBERS and not _label_items(glyphs, numbers):
            stretches = _without(numbers, stretches)
    return stretches


def _first_numbers(text: str, stretches: list[range]) -> Iterator[_Number]:
    for stretch in stretches:
        if match := _FIRST_NUMBER.match(text, stretch.start, stretch.stop):
            rest = range(match.end(), stretch.stop)
            yield _Number(int(match[1]), range(*match.span(1)), stretch, rest)


def _last_numbers(text: str, stretches: list[range]) -> Iterator[_Number]:
    for stretch in stretches:
        last_characters = stretch[-6:]
        if match := _LAST_NUMBER.search(text, last_characters.start, last_characters.stop):
            rest = range(stretch.start, match.start())
            yield _Number(int(match[1]), range(*match.span(1)), stretch, rest)


def _counting_up(numbers: list[_Number]) -> list[_Number]:
    """Those that are one step from the number before them or after them."""
    counting: dict[_Number, None] = {}
    for number, following in pairwise(numbers):
        if following.value - number.value in _STEPS:
            counting.update({number: None, following: None})
    return list(counting)


def _without(numbers: list[_Number], stretches: list[range]) -> list[range]:
    rests = {number.stretch: number.rest for number in numbers}
    remains = [rests.get(stretch, stretch) for stretch in stretches]
    return [stretch for stretch in remains if stretch]


def _in_the_margin(glyphs: Glyphs, numbers: list[_Number], stretches: list[range]) -> list[_Number]:
    """Those that have no text above or below them. Between two columns is a margin too."""
    long_lines = [line for line in _without(numbers, stretches) if len(line) > _LONG_LINE]
    if len(long_lines) < _LEAST_NUMBERS:
        return []
    pen = glyphs.pen(long_lines[len(long_lines) // 2].start)

    def extent(characters: range) -> tuple[float, float]:
        return glyphs.extent(characters[0], pen)[0], glyphs.extent(characters[-1], pen)[1]

    line_extents = [extent(line) for line in long_lines]
    clearance = pen.size / 4
    outside = []
    for number in numbers:
        start, end = extent(number.digits)
        crossing = sum(
            left - clearance < end and start < right + clearance for left, right in line_extents
        )
        # A running head or a stamp may stand in the margin too.
        if crossing <= len(long_lines) // 10:
            outside.append(number)
    # The numbers on a chart's axis are beside only a little of the page.
    step = 5 if all(number.value % 5 == 0 for number in outside) else 1
    if step * len(outside) < _SHARE_NUMBERED * len(long_lines):
        return []
    return outside


def _label_items(glyphs: Glyphs, numbers: list[_Number]) -> bool:
    """Whether the numbers are those of a list, a table, a program or references."""
    beside_text = [number for number in numbers if number.rest]
    if not beside_text:
        return False
    lines = [glyphs.text[number.rest.start : number.rest.stop] for number in beside_text]
    prose = [line for line in lines if _is_prose(line)]
    if len(prose) < _SHARE_OF_PROSE * len(lines):
        return True
    sample = beside_text[len(beside_text) // 2]
    if glyphs.pen(sample.digits[0]).size < _SMALLER * glyphs.pen(sample.rest[0]).size:
        return False
    return sum(line[0].islower() for line in prose) < _SHARE_THAT_RUNS_ON * len(prose)


def _is_prose(line: str) -> bool:
    words = line.split()
    return sum(map(str.isalpha, words)) > max(len(words) / 2, 3)
