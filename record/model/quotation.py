"""Finding a quotation in a paper, word for word, whatever the typesetting."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import accumulate

_SIGNS = str.maketrans({**dict.fromkeys("‐‑‒–−", "-"), **dict.fromkeys("‘’ʼ", "'"), "[": None, "]": None})
# PDFium writes U+FFFE or U+0002 for a hyphen that ends a line.
_WITHIN_WORD = re.compile(r"[\xad\ufffe\x02]\s*|(?<=[^\W\d_])(?:-[ \t]*\r?\n\s*|[-'])(?=[^\W\d_])")
_TOKEN = re.compile(r"(?:(?<![\w)])-)?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*|[^\W\d_]+|[%<>≤≥=≠≈+±×/]")
_ELLIPSIS = re.compile(r"\[?\s*(?:…|\.\s?\.\s?\.)\s*\]?")
_NEGATIONS = frozenset("not no never cannot neither nor without hardly isnt arent dont doesnt didnt wasnt cant".split())
_LONGEST_OMISSION = 3000
# A negation this close to the words quoted is part of them.
_SHORT_OMISSION = 4


def _tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return _TOKEN.findall(_WITHIN_WORD.sub("", text).casefold())


def _without_margins(pages: list[str]) -> list[str]:
    """Leave out page numbers and running heads, which would interrupt a quotation that turns the page."""
    split = [page.strip().splitlines() for page in pages]
    edges = Counter(edge for lines in split for edge in {re.sub(r"\d+", "", one) for one in lines[:1] + lines[-1:]})

    def is_margin(line: str) -> bool:
        return len(pages) > 1 and (line.strip().isdigit() or edges[re.sub(r"\d+", "", line)] > 2)

    return [
        "\n".join(line for at, line in enumerate(lines) if 0 < at < len(lines) - 1 or not is_margin(line))
        for lines in split
    ]


class Paper:
    def __init__(self, pages: list[str]) -> None:
        self.pages = pages
        self.blank_pages = [number for number, page in enumerate(pages, 1) if not _TOKEN.search(page)]
        self._readings = [f" {' '.join(_tokens(chr(10).join(one)))} " for one in (pages, _without_margins(pages))]

    def holds(self, quote: str) -> bool:
        pieces = [f" {' '.join(tokens)} " for piece in _ELLIPSIS.split(quote) if (tokens := _tokens(piece))]
        return bool(pieces) and any(_in_order(text, pieces) for text in self._readings)

    def page_of(self, quote: str) -> int | None:
        """The page on which it starts, counted from 1. None if it is not there."""
        if not self.holds(quote):
            return None
        numbers = range(len(self.pages))
        end = bisect_left(numbers, True, key=lambda last: Paper(self.pages[: last + 1]).holds(quote))
        starts = (first for first in reversed(numbers[: end + 1]) if Paper(self.pages[first : end + 1]).holds(quote))
        return next(starts, min(end, len(self.pages) - 1)) + 1

    def closest(self, quote: str) -> tuple[str, int]:
        """The passage most like the quotation, and its page."""
        from rapidfuzz import fuzz

        pages = [" ".join(re.sub("[\xad\ufffe\x02]", "", page).split()) + " " for page in self.pages]
        text = "".join(pages)
        match = fuzz.partial_ratio_alignment(" ".join(quote.split())[:300], text)
        start, end = (match.dest_start, match.dest_end) if match else (0, 0)
        passage = text[text.rfind(" ", 0, start + 1) + 1 : text.find(" ", end - 1)]
        return passage, bisect_right(list(accumulate(map(len, pages))), (start + end) // 2) + 1


def _in_order(text: str, pieces: list[str]) -> bool:
    ends: list[int] | None = None
    for piece in pieces:
        starts = [match.start() for match in re.finditer(f"(?={re.escape(piece)})", text)]
        if ends is not None:
            starts = [start for start in starts if _continues(text, ends, start)]
        ends = [start + len(piece) - 1 for start in starts]
    return bool(ends)


def _continues(text: str, ends: list[int], start: int) -> bool:
    before = bisect_right(ends, start)
    if not before or start - ends[before - 1] > _LONGEST_OMISSION:
        return False
    omitted = text[ends[before - 1] : start].split()
    return len(omitted) > _SHORT_OMISSION or _NEGATIONS.isdisjoint(omitted)
