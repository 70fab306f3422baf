"""Putting a line of Hebrew or Arabic in the order of reading.

A PDF may draw such a line from either end, and PDFium's order is right for only one of them. The
places of the characters are right for both.
"""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from record.papers.glyphs import Glyphs, Indexes

RIGHT_TO_LEFT_LETTER = re.compile(
    "[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]"
)
# A gap of this share of the type's size is a space.
_NARROWEST_SPACE = 0.15
# In a line's directions, R runs from the right, L from the left, D is a digit and a dot is neither.
_RUN_FROM_THE_LEFT = re.compile(r"L(?:[LD., ]*[LD])?|D(?:,?D)*|.")
_RUN_FROM_THE_RIGHT = re.compile(r"R(?:[RD., ]*R)?|.")


class _Cluster(NamedTuple):
    """A letter with its marks, or the letters of one ligature."""

    start: float
    end: float
    indexes: list[int]


def in_reading_order(glyphs: Glyphs, letters: list[str], line: Indexes) -> Indexes:
    """The line's indexes in their new order. Its spaces are put where the gaps are."""
    if not RIGHT_TO_LEFT_LETTER.search(glyphs.text, line[0], line[-1] + 1):
        return line
    inked = [index for index in line if letters[index].strip()]
    spaces = [index for index in line if letters[index] == " "]
    narrowest_space = _NARROWEST_SPACE * glyphs.pen(inked[0]).size
    from_the_left: list[list[int]] = []
    end = None
    for cluster in _clusters(glyphs, inked):
        if spaces and end is not None and cluster.start - end > narrowest_space:
            from_the_left.append([spaces[0]])
        from_the_left.append(cluster.indexes)
        end = cluster.end

    directions = "".join(_direction(letters[indexes[0]][0]) for indexes in from_the_left)
    if directions.count("R") >= directions.count("L"):
        order = _from_the_right(directions, 0, len(directions))
    else:
        order = []
        for run in _RUN_FROM_THE_RIGHT.finditer(directions):
            order += _from_the_right(directions, *run.span())
    return [index for position in order for index in from_the_left[position]]


def _from_the_right(directions: str, start: int, end: int) -> list[int]:
    """The positions from the last to the first, though numbers and Latin words keep their order."""
    runs = list(_RUN_FROM_THE_LEFT.finditer(directions, start, end))
    return [position for run in reversed(runs) for position in range(*run.span())]


def _clusters(glyphs: Glyphs, inked: list[int]) -> list[_Cluster]:
    """In order from the left."""
    pen = glyphs.pen(inked[0])
    marks = [index for index in inked if unicodedata.combining(glyphs.text[index])]
    bases = [index for index in inked if index not in marks]
    if not bases:
        return [_Cluster(0, 0, inked)]
    clusters = []
    for (start, end), indexes in groupby(bases, lambda index: glyphs.extent(index, pen)):
        clusters.append(_Cluster(start, end, list(indexes)))
    for mark in marks:
        middle = sum(glyphs.extent(mark, pen)) / 2
        distances = [abs((start + end) / 2 - middle) for start, end, _ in clusters]
        clusters[distances.index(min(distances))].indexes.append(mark)
    return sorted(clusters, key=lambda cluster: cluster.start + cluster.end)


def _direction(character: str) -> str:
    kind = unicodedata.bidirectional(character)
    if kind in ("R", "AL"):
        return "R"
    if kind == "L":
        return "L"
    if kind in ("EN", "AN", "ET"):
        return "D"
    # These may stand within a number.
    if kind in ("CS", "ES"):
        return ","
    return "."
