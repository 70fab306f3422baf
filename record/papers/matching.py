"""Finding a quotation's words in a text, token for token."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from record.papers.tokens import (
    COMBINING_ACCENTS,
    HYPHENS_AS_SPACES,
    LEFT_OUT,
    tokens_in,
    with_carets,
)

_ELLIPSIS = re.compile(r"\[?\s*(?:…|\.\s?\.\s?\.)\s*\]?")
# Such as [3] or [1, 4–6], or the same raised after a word or a sentence.
_CITATION_MARK = re.compile(
    r"\[\d{1,3}(?:[,–-]\s*\d{1,3})*\]"
    r"|(?:(?<=[a-z]{4})|(?<=[a-z)][.,;:]))[⁰¹²³⁴-⁹]+(?:[,⁻][⁰¹²³⁴-⁹]+)*"
)
# An ellipsis may stand for this many characters.
_LONGEST_OMISSION = 3000
# If an ellipsis stands for no more words than this, a negation among them belongs to those quoted.
_SHORT_OMISSION = 4
_NEGATIONS = frozenset(
    "not no never cannot neither nor without hardly isnt arent dont doesnt didnt wasnt cant "
    "不 没 未 非 无".split()
)
# A quotation has a space there, and an accent joins the letter after a space.
_LINE_END_AFTER_AN_ACCENT = re.compile(f"([{''.join(COMBINING_ACCENTS)}])\n")
_NOT_A_LETTER = re.compile(r"[\W\d]+")
# About a thousand characters, up to a space at which no token or joint can be cut in two.
# Unicode counts two of the accents as letters.
_BLOCK = re.compile(r".{1,1000}.*?(?:(?<=[\w.,。，])(?<![ˆˇ])\s|\Z)", re.DOTALL)


class Wording:
    """A text, with one way to cut it into tokens."""

    def __init__(self, text: str, hyphens: re.Pattern[str] | None, has_exponents: bool) -> None:
        self.text = text
        self._hyphens = hyphens
        self._has_exponents = has_exponents

    def places_of(self, quote: str) -> list[list[range]]:
        """For each occurrence, where the stretches between the ellipses are among the tokens."""
        places: list[list[range]] = []
        for index, piece in enumerate(self._pieces_of(quote)):
            matches = re.finditer(f"(?={re.escape(piece)})", self._spaced)
            # The space at the end of one piece may be the space at the start of the next.
            found = [range(match.start(), match.start() + len(piece) - 1) for match in matches]
            places = self._continued(places, found) if index else [[place] for place in found]
        return places

    def has_the_letters_of(self, quote: str) -> bool:
        """If not, no other way with hyphens or citation marks could find it either."""
        return all(
            _NOT_A_LETTER.sub("", piece) in self._letters for piece in self._pieces_of(quote)
        )

    def offsets_of(self, place: range) -> range:
        """The characters of the text that a place among the tokens stands for."""
        first = self._spaced.count(" ", 0, place.start)
        last = self._spaced.count(" ", 0, place.stop) - 1
        return range(self._offsets_of_token(first).start, self._offsets_of_token(last).stop)

    def _tokens_in(self, text: str) -> list[str]:
        if self._has_exponents:
            text = with_carets(_LINE_END_AFTER_AN_ACCENT.sub(r"\1 ", text))
        return tokens_in(text, self._hyphens)

    @cached_property
    def _blocks(self) -> list[tuple[re.Match[str], list[str]]]:
        """Tokens keep no offsets. In blocks, the offset of one can be found again quickly."""
        return [(block, self._tokens_in(block[0])) for block in _BLOCK.finditer(self.text)]

    @cached_property
    def _spaced(self) -> str:
        return _with_spaces([token for _, tokens in self._blocks for token in tokens])

    @cached_property
    def _letters(self) -> str:
        return _NOT_A_LETTER.sub("", self._spaced)

    def _pieces_of(self, quote: str) -> Iterator[str]:
        for stretch in _ELLIPSIS.split(quote):
            if tokens := self._tokens_in(stretch):
                yield _with_spaces(tokens)

    def _continued(self, places: list[list[range]], found: list[range]) -> list[list[range]]:
        """Adds each piece to the nearest place before it, if an ellipsis may stand between."""
        ends = [place[-1].stop for place in places]
        continued = []
        for piece in found:
            nearest = bisect_right(ends, piece.start) - 1
            if nearest >= 0 and self._may_be_omitted(ends[nearest], piece.start):
                continued.append([*places[nearest], piece])
        return continued

    def _may_be_omitted(self, start: int, end: int) -> bool:
        if end - start > _LONGEST_OMISSION:
            return False
        omitted = self._spaced[start:end].split()
        return len(omitted) > _SHORT_OMISSION or _NEGATIONS.isdisjoint(omitted)

    def _offsets_of_token(self, number: int) -> range:
        for block, tokens in self._blocks:
            if number < len(tokens):
                offsets = self._offsets_within(block[0], number, tokens[number])
                return range(block.start() + offsets.start, block.start() + offsets.stop)
            number -= len(tokens)
        raise IndexError(number)

    def _offsets_within(self, text: str, number: int, token: str) -> range:
        """It starts where a prefix of the text first has it, and ends where one has it whole."""

        def has_begun(length: int) -> bool:
            return len(self._tokens_in(text[:length])) > number

        def is_whole(length: int) -> bool:
            tokens = self._tokens_in(text[:length])
            return len(tokens) > number + 1 or tokens[number:] == [token]

        lengths = range(len(text))
        start = bisect_left(lengths, True, key=has_begun) - 1
        return range(start, bisect_left(lengths, True, key=is_whole))


def wordings_of(text: str, *, has_exponents: bool) -> list[Wording]:
    """The plainest comes first. None does any work until it is searched."""
    unmarked = _CITATION_MARK.sub(lambda mark: LEFT_OUT * len(mark[0]), text)
    wordings = []
    for hyphens in HYPHENS_AS_SPACES:
        for form in dict.fromkeys([text, unmarked]):
            wordings.append(Wording(form, hyphens, has_exponents))
    return wordings


def _with_spaces(tokens: list[str]) -> str:
    """With a space on each side of every token, a search for text matches only whole tokens."""
    return f" {' '.join(tokens)} "
