"""Finding a quotation in a paper, word for word, whatever the typesetting."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate, product
from typing import NamedTuple

from record.papers.tokens import HYPHENS_AS_SPACES, SOFT_HYPHENS, has_tokens, tokens_in
from record.papers.trimming import without_heads, without_heads_and_footnotes
from record.papers.values import Span
from record.text.plain import collapse

_ELLIPSIS = re.compile(r"\[?\s*(?:…|\.\s?\.\s?\.)\s*\]?")
# Such as [3] or [1, 4–6].
_CITATION_MARK = re.compile(r"\[\d{1,3}(?:[,–-]\s*\d{1,3})*\]")
# An ellipsis may stand for this many characters.
_LONGEST_OMISSION = 3000
# If an ellipsis stands for no more words than this, a negation among them belongs to those quoted.
_SHORT_OMISSION = 4
_NEGATIONS = frozenset(
    "not no never cannot neither nor without hardly isnt arent dont doesnt didnt wasnt cant "
    "不 没 未 非 无".split()
)
# The closest passage is sought by this many of a quotation's first characters.
_CLOSEST_SAMPLE = 300


class _Variant(NamedTuple):
    """One way to read a paper's text. A quotation may match any of them."""

    hyphens_as_spaces: re.Pattern[str] | None
    pages_of: Callable[["Paper"], list[str]]
    keeps_citation_marks: bool


class Paper:
    """The text of a paper, page by page."""

    def __init__(self, pages: list[str], running: Callable[[], list[str]] = list) -> None:
        """`running` gives each page's running text, if the paper has a layout to tell that by."""
        self.pages = pages
        self.running_text = running
        # Counted from 1.
        self.blank_pages = [number for number, page in enumerate(pages, 1) if not has_tokens(page)]
        self._variant_texts: dict[_Variant, str] = {}

    def holds(self, quote: str) -> bool:
        """Whether the paper has these words. An ellipsis in them stands for words left out."""
        for variant in _VARIANTS:
            pieces = _pieces_of(quote, variant)
            if pieces and _occur_in_order(pieces, self._text(variant)):
                return True
        return False

    def page_of(self, quote: str) -> int | None:
        """The page on which the quotation starts, counted from 1. None if it is not there."""
        if not self.holds(quote):
            return None

        def ends_by(page: int) -> bool:
            return self._excerpt(0, page).holds(quote)

        last = bisect_left(range(len(self.pages)), True, key=ends_by)
        last = min(last, len(self.pages) - 1)
        for first in range(last, -1, -1):
            if self._excerpt(first, last).holds(quote):
                return first + 1
        return last + 1

    def spans_of(self, quote: str) -> list[Span]:
        """The slices of the pages that the quotation covers. Empty if it is not there."""
        from rapidfuzz import fuzz

        page = self.page_of(quote)
        match = page and fuzz.partial_ratio_alignment(quote, self.pages[page - 1])
        if not page or not match:
            return []
        return [Span(page, match.dest_start, match.dest_end)]

    def closest(self, quote: str) -> tuple[str, int]:
        """The passage that is most like the quotation, in whole words, and its page."""
        # Only a quotation that fails needs rapidfuzz, and it is slow to load.
        from rapidfuzz import fuzz

        pages = [collapse(re.sub(f"[{SOFT_HYPHENS}]", "", page)) + " " for page in self.pages]
        text = "".join(pages)
        match = fuzz.partial_ratio_alignment(collapse(quote)[:_CLOSEST_SAMPLE], text)
        start = match.dest_start if match else 0
        end = match.dest_end if match else 0
        start_of_word = text.rfind(" ", 0, start + 1) + 1
        end_of_word = text.find(" ", end - 1)
        page_ends = list(accumulate(map(len, pages)))
        page = bisect_right(page_ends, (start + end) // 2) + 1
        return text[start_of_word:end_of_word], page

    def _text(self, variant: _Variant) -> str:
        """The whole paper's tokens in one variant. Each is made only when it is first needed."""
        if variant not in self._variant_texts:
            text = "\n".join(variant.pages_of(self))
            if not variant.keeps_citation_marks:
                text = _CITATION_MARK.sub("", text)
            self._variant_texts[variant] = _spaced(tokens_in(text, variant.hyphens_as_spaces))
        return self._variant_texts[variant]

    def _excerpt(self, first: int, last: int) -> "Paper":
        """The pages with these indexes, and those between."""
        pages = slice(first, last + 1)
        return Paper(self.pages[pages], lambda: self.running_text()[pages])


_WAYS_TO_TRIM: tuple[Callable[[Paper], list[str]], ...] = (
    lambda paper: paper.pages,
    lambda paper: without_heads(paper.pages),
    lambda paper: paper.running_text(),
    lambda paper: without_heads_and_footnotes(paper.pages),
)
# The text as it stands comes first, since most quotations are found there.
_VARIANTS = [
    _Variant(*choices) for choices in product(HYPHENS_AS_SPACES, _WAYS_TO_TRIM, (True, False))
]


def _spaced(tokens: list[str]) -> str:
    """With a space on each side of every token, a search for text matches only whole tokens."""
    return f" {' '.join(tokens)} "


def _pieces_of(quote: str, variant: _Variant) -> list[str]:
    """The tokens of each stretch between the quotation's ellipses."""
    pieces = []
    for stretch in _ELLIPSIS.split(quote):
        if tokens := tokens_in(stretch, variant.hyphens_as_spaces):
            pieces.append(_spaced(tokens))
    return pieces


def _occur_in_order(pieces: list[str], text: str) -> bool:
    """Whether the pieces follow each other in the text, with only fair omissions between them."""
    # Each place where the pieces so far could end.
    ends: list[int] = []
    for index, piece in enumerate(pieces):
        starts = [match.start() for match in re.finditer(f"(?={re.escape(piece)})", text)]
        if index > 0:
            starts = [start for start in starts if _follows_fairly(text, ends, start)]
        # The space at the end of one piece may be the space at the start of the next.
        ends = [start + len(piece) - 1 for start in starts]
    return bool(ends)


def _follows_fairly(text: str, ends: list[int], start: int) -> bool:
    """Whether an ellipsis may stand for all between the nearest of the ends and this start."""
    earlier_ends = bisect_right(ends, start)
    if not earlier_ends:
        return False
    end = ends[earlier_ends - 1]
    if start - end > _LONGEST_OMISSION:
        return False
    omitted = text[end:start].split()
    return len(omitted) > _SHORT_OMISSION or _NEGATIONS.isdisjoint(omitted)
