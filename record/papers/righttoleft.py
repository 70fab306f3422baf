"""Putting a line of Hebrew or Arabic in the order of reading.

A PDF may draw such a line from either end, and PDFium's order is right for only one of them. The
places of the characters are right for both.
"""

import re
import unicodedata
from itertools import groupby, pairwise
from typing import NamedTuple

from record.papers.glyphs import Glyphs, Indexes

RIGHT_TO_LEFT_LETTER = re.compile(
    "[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]"
)
# A gap of this share of the type's size is a space. Some PDFs give only the box of a character's
# ink, so it takes a wider gap beside a bracket, and between letters that PDFium has as one word.
_NARROWEST_SPACE = 0.15
_NARROWEST_SPACE_AT_A_BRACKET = 0.2
_NARROWEST_SPACE_IN_A_WORD = 0.3
_OPENING = "([{"
_CLOSING = ")]}"
# PDFium may give a ligature's letters backwards. No ligature is really spelt as these are: lam
# with alef, and the word Allah.
_LIGATURE_BACKWARDS = re.compile("[\u0622\u0623\u0625\u0627]\u0644|\u0647\u0644\u0644\u0627?")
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
    if not inked:
        return line
    size = glyphs.pen(inked[0]).size
    clusters = _clusters(glyphs, inked)
    from_the_left = [clusters[0].indexes]
    for left, right in pairwise(clusters):
        narrowest_space = size * _narrowest_space(glyphs, left.indexes[0], right.indexes[0])
        if spaces and right.start - left.end > narrowest_space:
            from_the_left.append([spaces[0]])
        from_the_left.append(right.indexes)

    directions = "".join(_direction(letters[indexes[0]][0]) for indexes in from_the_left)
    if directions.count("R") >= directions.count("L"):
        order = _from_the_right(directions, 0, len(directions))
    else:
        order = []
        for run in _RUN_FROM_THE_RIGHT.finditer(directions):
            order += _from_the_right(directions, *run.span())
    ordered = [index for position in order for index in from_the_left[position]]
    _turn_brackets(letters, ordered)
    return ordered


def _narrowest_space(glyphs: Glyphs, one: int, other: int) -> float:
    pair = glyphs.text[one] + glyphs.text[other]
    if any(character in _OPENING + _CLOSING for character in pair):
        return _NARROWEST_SPACE_AT_A_BRACKET
    between = glyphs.text[min(one, other) : max(one, other)]
    if pair.isalpha() and not re.search(r"\s", between):
        return _NARROWEST_SPACE_IN_A_WORD
    return _NARROWEST_SPACE


def _turn_brackets(letters: list[str], line: list[int]) -> None:
    """In these scripts a bracket is drawn as its mirror image, and a PDF may name either of them.

    So one that stands before a word opens, and one that stands after a word closes.
    """
    texts = [" ", *(letters[index] for index in line), " "]
    for index, before, after in zip(line, texts, texts[2:], strict=False):
        bracket = letters[index]
        if len(bracket) != 1:
            continue
        if bracket in _CLOSING and before == " " and after.isalnum():
            letters[index] = _OPENING[_CLOSING.index(bracket)]
        elif bracket in _OPENING and before != " " and after in " .,:;،؛؟":
            letters[index] = _CLOSING[_OPENING.index(bracket)]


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
    for (start, end), group in groupby(bases, lambda index: glyphs.extent(index, pen)):
        indexes = list(group)
        if _LIGATURE_BACKWARDS.fullmatch("".join(glyphs.text[index] for index in indexes)):
            indexes.reverse()
        clusters.append(_Cluster(start, end, indexes))
    for mark in marks:
        _attach(mark, glyphs.extent(mark, pen), clusters)
    return sorted(clusters, key=lambda cluster: cluster.start + cluster.end)


def _attach(mark: int, extent: tuple[float, float], clusters: list[_Cluster]) -> None:
    """Adds a mark to the letter that it stands over or under, or else to the nearest."""
    start, end = extent
    middle = (start + end) / 2
    if not any(cluster.start <= middle <= cluster.end for cluster in clusters):
        # Where a PDF spells out a letter and its marks together, PDFium shares out their one box.
        for position, cluster in enumerate(clusters):
            if cluster.indexes[-1] == mark - 1 and middle < cluster.start:
                clusters[position] = _Cluster(start, cluster.end, [*cluster.indexes, mark])
                return
    nearest = min(clusters, key=lambda cluster: abs((cluster.start + cluster.end) / 2 - middle))
    nearest.indexes.append(mark)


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
