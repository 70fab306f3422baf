"""Finding the passage that a user means by some words."""

import re

from record.model import ids, mentions
from record.model.undo import occurrences
from record.text.plain import shorten

# The start and end of a stretch of text.
Span = tuple[int, int]

# No more than this many occurrences of the words are considered.
_MOST_OCCURRENCES = 1000
# Chinese, Japanese, Thai, Lao, Burmese and Khmer put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD_OR_NUMBER = re.compile(
    rf"""
    (?:(?<![\w)\]])[-−](?=\.?\d))?  # a minus sign, but not a hyphen or a subtraction
    (?:(?<![\w.])\.(?=\d))?         # the point of .5
    (?:
        [^\W_{_UNSPACED}]           # a letter or a digit
        | [\u0300-\u036f]           # a combining accent
        | (?<=\d)[.,](?=\d)         # a separator within a number
    )+
    """,
    re.VERBOSE,
)


def whole_passage(text: str, words: str, prefixes: ids.Prefixes) -> Span:
    """The one place where the words stand without cutting a word, number or id in two.

    Raises ValueError with the cause.
    """
    quoted = f"“{shorten(words, 60)}”"
    spans = occurrences(text, words, _MOST_OCCURRENCES)
    if not spans:
        raise ValueError(f"{quoted} is not there; copy it from the text")

    unit_around = _units_by_inner_position(text, prefixes)
    whole_spans = [span for span in spans if not _cuts_a_unit(text, span, unit_around)]
    if len(whole_spans) == 1:
        return whole_spans[0]
    if whole_spans:
        raise ValueError(f"{quoted} occurs more than once; add neighbouring words")

    start, end = spans[0]
    if start in unit_around:
        start = unit_around[start][0]
    if end in unit_around:
        end = unit_around[end][1]
    if len(spans) > 1:
        quoted += " occurs more than once, but"
    surrounding = shorten(text[start:end], 80)
    raise ValueError(f"{quoted} is only part of “{surrounding}”; give whole words and numbers")


def _units_by_inner_position(text: str, prefixes: ids.Prefixes) -> dict[int, Span]:
    """For each position inside a word, number or id, its span. An id wins over its words."""
    units = list(mentions.spans(text, prefixes))
    units += [match.span() for match in _WORD_OR_NUMBER.finditer(text)]
    unit_around: dict[int, Span] = {}
    for start, end in units:
        for position in range(start + 1, end):
            unit_around.setdefault(position, (start, end))
    return unit_around


def _cuts_a_unit(text: str, span: Span, unit_around: dict[int, Span]) -> bool:
    for position in span:
        # "NOTE-4 C1" and "row 12" are each one id, but may be cut at their space.
        if position in unit_around and " " not in text[position - 1 : position + 1]:
            return True
    return False
