"""Leaving out the numbers that a preprint has in its margin, beside its lines."""

import re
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
    for pattern in (_FIRST_NUMBER, _LAST_NUMBER):
        numbers = _counting_up(_numbers(glyphs.text, stretches, pattern))
        if len(numbers) < _LEAST_NUMBERS:
            continue
        numbers = _counting_up(_in_the_margin(glyphs, numbers, stretches))
        if len(numbers) >= _LEAST_NUMBERS and not _label_items(glyphs, numbers):
            stretches = _without(numbers, stretches)
    return stretches


def _numbers(text: str, stretches: list[range], pattern: re.Pattern[str]) -> list[_Number]:
    numbers = []
    for stretch in stretches:
        if pattern is _FIRST_NUMBER:
            match = pattern.match(text, stretch.start, stretch.stop)
            rest = range(match.end(), stretch.stop) if match else stretch
        else:
            match = pattern.search(text, max(stretch.start, stretch.stop - 6), stretch.stop)
            rest = range(stretch.start, match.start()) if match else stretch
        if match:
            numbers.append(_Number(int(match[1]), range(*match.span(1)), stretch, rest))
    return numbers


def _counting_up(numbers: list[_Number]) -> list[_Number]:
    """Those that are one step from the number before them or after them."""
    counting = {}
    for number, following in pairwise(numbers):
        if following.value - number.value in _STEPS:
            counting.update({number: None, following: None})
    return list(counting)


def _without(numbers: list[_Number], stretches: list[range]) -> list[range]:
    rests = {number.stretch: number.rest for number in numbers}
    remains = [rests.get(stretch, stretch) for stretch in stretches]
    return [stretch for stretch in remains if stretch]


def _in_the_margin(glyphs: Glyphs, numbers: list[_Number], stretches: list[range]) -> list[_Number]:
    long_lines = [line for line in _without(numbers, stretches) if len(line) > _LONG_LINE]
    if len(long_lines) < _LEAST_NUMBERS:
        return []
    pen = glyphs.pen(long_lines[len(long_lines) // 2].start)
    starts = sorted(glyphs.extent(line[0], pen)[0] for line in long_lines)
    ends = sorted(glyphs.extent(line[-1], pen)[1] for line in long_lines)
    # A running head or a stamp may stand in the margin too.
    strays = len(long_lines) // 10
    left = starts[strays] - pen.size / 2
    right = ends[-strays - 1] + pen.size / 2

    def is_outside(number: _Number) -> bool:
        start, _ = glyphs.extent(number.digits[0], pen)
        _, end = glyphs.extent(number.digits[-1], pen)
        return end < left or start > right

    return [number for number in numbers if is_outside(number)]


def _label_items(glyphs: Glyphs, numbers: list[_Number]) -> bool:
    """Whether the numbers are those of a list, a table or references that fill the page."""
    beside_text = [number for number in numbers if number.rest]
    if not beside_text:
        return False
    sample = beside_text[len(beside_text) // 2]
    if glyphs.pen(sample.digits[0]).size < _SMALLER * glyphs.pen(sample.rest[0]).size:
        return False
    running_on = [number for number in beside_text if _runs_on(glyphs.text, number.rest)]
    return len(running_on) < _SHARE_THAT_RUNS_ON * len(beside_text)


def _runs_on(text: str, line: range) -> bool:
    words = text[line.start : line.stop].split()
    return text[line.start].islower() and sum(map(str.isalpha, words)) > max(len(words) / 2, 3)
