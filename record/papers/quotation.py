"""Finding a quotation in a paper, word for word, whatever the typesetting."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, product

# Calibri, and so Word, gives these letters for its ligatures.
_LIGATURES = {"Ɵ": "ti", "Ʃ": "tt", "ƞ": "tf", "ƫ": "tti"}
_SIGNS = str.maketrans(
    {**_LIGATURES, **dict.fromkeys("‐‑‒–−", "-"), **dict.fromkeys("‘’ʼ", "'"), "[": None, "]": None}
)
# PDFium writes U+FFFE or U+0002 for a hyphen that ends a line.
_WITHIN_WORD = re.compile(r"[\xad\ufffe\x02]\s*|(?<=[^\W\d_])(?:-[ \t]*\r?\n\s*|[-'])(?=[^\W\d_])")
# Scripts that are written without spaces, in which each sign counts as a word.
_UNSPACED = "\u0e00-\u0eff\u3041-\u30fa\u3400-\u9fff"
_TOKEN = re.compile(
    rf"(?:(?<![\w)])-)?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+|[%<>≤≥=≠≈+±×/]"
)
_ELLIPSIS = re.compile(r"\[?\s*(?:…|\.\s?\.\s?\.)\s*\]?")
_NEGATIONS = frozenset(
    "not no never cannot neither nor without hardly isnt arent dont doesnt didnt wasnt cant".split()
)
_NEGATIONS |= frozenset("不没未非无")
# A word is never cut after or before these, since half of it would say the opposite.
_HALF_A_NEGATION = re.compile(
    r"(?i)\b(non|un|in|im|il|ir|dis|anti)[-\xad\ufffe\x02]\s*|[-\xad\ufffe\x02]\s*(?=(?:less|free)\b)"
)
# A hyphen may join one word, or stand for a space: within a line, or at its end too.
_HYPHENS_AS_SPACES = (
    None,
    re.compile(r"(?<=[^\W\d_])-(?=[^\W\d_])"),
    re.compile(r"(?<=[^\W\d_])[-\ufffe\x02](?=\s*[^\W\d_])"),
)
# TeX sets an accent as a sign of its own, before its letter.
_ACCENTS = dict(
    zip(
        "¨´`ˆ˜ˇ˘˙˚¸¯˝",
        "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u0307\u030a\u0327\u0304\u030b",
        strict=True,
    )
)
_LOOSE_ACCENT = re.compile(r"([¨ˆ˜ˇ˘˙˚¸¯˝]|´(?![st]\b)|(?<=\w)`) ?([^\W\d_])")
_CITATION_MARK = re.compile(r"\[\d{1,3}(?:[,–-]\s*\d{1,3})*\]")
_FOOTNOTE = re.compile(r"\s*(?:\d{1,2}|[*∗†‡§]) ?[A-Z]\w*\W")
_LONGEST_FOOTNOTES = 12
_NUMBER_AFTER_A_HYPHEN = re.compile(r"(?<=[^\W\d_])[\ufffe\x02]\s*\d{1,4}\s*\Z")
_LONGEST_OMISSION = 3000
# A negation this close to the words quoted is part of them.
_SHORT_OMISSION = 4


def _tokens(text: str, as_a_space: re.Pattern[str] | None = None) -> list[str]:
    text = _LOOSE_ACCENT.sub(lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]], text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if as_a_space:
        text = as_a_space.sub(" ", _HALF_A_NEGATION.sub(r"\1", text))
    return _TOKEN.findall(_WITHIN_WORD.sub("", text).casefold())


def _without_footnotes(pages: list[str]) -> list[str]:
    def above_them(lines: list[str]) -> list[str]:
        foot = range(max(len(lines) - _LONGEST_FOOTNOTES, 1), len(lines))
        return lines[: next((at for at in foot if _FOOTNOTE.match(lines[at])), None)]

    return ["\n".join(above_them(page.splitlines())) for page in _without_margins(pages)]


def _without_margins(pages: list[str]) -> list[str]:
    """Leave out page numbers and running heads, which would interrupt a quotation that turns the page."""
    split = [_NUMBER_AFTER_A_HYPHEN.sub("-", page).strip().splitlines() for page in pages]
    edges = Counter(
        edge
        for lines in split
        for edge in {re.sub(r"\d+", "", one) for one in lines[:1] + lines[-1:]}
    )

    def is_margin(line: str) -> bool:
        return len(pages) > 1 and (line.strip().isdigit() or edges[re.sub(r"\d+", "", line)] > 2)

    return [
        "\n".join(
            line for at, line in enumerate(lines) if 0 < at < len(lines) - 1 or not is_margin(line)
        )
        for lines in split
    ]


class Paper:
    def __init__(self, pages: list[str], running: Callable[[], list[str]] = list) -> None:
        """`running` gives each page's running text, where there is a layout to tell it by."""
        self.pages, self._running = pages, running
        self.blank_pages = [
            number for number, page in enumerate(pages, 1) if not _TOKEN.search(page)
        ]
        self._readings: dict[tuple[object, ...], str] = {}

    def holds(self, quote: str) -> bool:
        """The text as it stands is tried first, and the others are made only if they are needed."""
        trims: list[Callable[[list[str]], list[str]]] = [
            list,
            _without_margins,
            self._by_layout,
            _without_footnotes,
        ]
        for as_a_space, trim, keeps_marks in product(_HYPHENS_AS_SPACES, trims, (True, False)):
            pieces = [
                f" {' '.join(tokens)} "
                for piece in _ELLIPSIS.split(quote)
                if (tokens := _tokens(piece, as_a_space))
            ]
            if (way := (as_a_space, trim, keeps_marks)) not in self._readings:
                text = "\n".join(trim(self.pages))
                self._readings[way] = (
                    f" {' '.join(_tokens(text if keeps_marks else _CITATION_MARK.sub('', text), as_a_space))} "
                )
            if pieces and _in_order(self._readings[way], pieces):
                return True
        return False

    def page_of(self, quote: str) -> int | None:
        """The page on which it starts, counted from 1. None if it is not there."""
        if not self.holds(quote):
            return None
        numbers = range(len(self.pages))
        end = bisect_left(numbers, True, key=lambda last: self._part(0, last + 1).holds(quote))
        starts = (
            first
            for first in reversed(numbers[: end + 1])
            if self._part(first, end + 1).holds(quote)
        )
        return next(starts, min(end, len(self.pages) - 1)) + 1

    def _by_layout(self, _: list[str]) -> list[str]:
        return self._running()

    def _part(self, start: int, end: int) -> "Paper":
        return Paper(self.pages[start:end], lambda: self._running()[start:end])

    def closest(self, quote: str) -> tuple[str, int]:
        """The passage most like the quotation, and its page."""
        from rapidfuzz import fuzz

        pages = [
            " ".join(re.sub("[\xad\ufffe\x02]", "", page).split()) + " " for page in self.pages
        ]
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
