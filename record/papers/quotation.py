"""Finding a quotation in a paper, word for word, whatever the typesetting.

Any run of words that the reader gives is found. So is a sentence without what interrupts it, and
one that was copied from a PDF viewer, in which an exponent is flat and a line's number is a word.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from record.papers.matching import Wording, wordings_of
from record.papers.sentences import (
    as_quote,
    text_after,
    text_before,
    whole_words,
    without_unquoted_signs,
)
from record.papers.tokens import SOFT_HYPHENS, has_tokens, tokens_in
from record.papers.trimming import without_heads, without_heads_and_footnotes
from record.papers.values import OtherTexts, PaperText, Span
from record.text.plain import collapse

# The closest passage is sought by this many of a quotation's first characters.
_CLOSEST_SAMPLE = 300
_UNBROKEN_RUN = re.compile(r"\S+(?:\s{1,2}\S+)*")
# The second half of a word that a line breaks, as in "non-linear", starts no word.
_START_OF_A_WORD = r"(?<!\S)(?<!-\n)(?<!- \n)"
_POWER = re.compile(r"(?P<base>\d+)[⁺⁻]?(?P<exponent>[⁰¹²³⁴-⁹]+)")


class Found(NamedTuple):
    """Where a quotation stands in the reader's text."""

    spans: list[Span]
    # The rest of its sentence, and one more, on each side.
    before: str
    after: str


class _Form:
    """A paper's pages in one of the forms that a quotation may match, as one text."""

    def __init__(self, pages: list[str], *, is_copied: bool = False) -> None:
        self.pages = pages
        # If not, it has the offsets of the reader's text.
        self.is_copied = is_copied
        self.text = "\n".join(pages)
        self._starts = [0, *accumulate(len(page) + 1 for page in pages)]

    @cached_property
    def wordings(self) -> list[Wording]:
        return wordings_of(self.text, has_exponents=not self.is_copied)

    def page_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def offsets_of(self, span: Span) -> range:
        start = self._starts[span.page - 1]
        return range(start + span.start, start + span.end)

    def spans_of(self, offsets: range) -> Iterator[Span]:
        """They stop at the end of a page, and at the spaces that stand for what was left out."""
        for page in range(self.page_at(offsets.start), self.page_at(offsets.stop - 1) + 1):
            start = self._starts[page - 1]

            for run in _UNBROKEN_RUN.finditer(
                self.pages[page - 1], offsets.start - start, offsets.stop - start
            ):
                yield Span(page, *run.span())


class _Match(NamedTuple):
    form: _Form
    wording: Wording
    places: list[list[range]]


class Paper:
    """The text of a paper, in which quotations are sought."""

    def __init__(self, text: PaperText, other_texts: Callable[[], OtherTexts]) -> None:
        self.pages = text.pages
        self.labels = text.labels
        # Counted from 1.
        self.blank_pages = [
            number for number, page in enumerate(self.pages, 1) if not has_tokens(page)
        ]
        self._other_texts = other_texts
        self._whole = _Form(self.pages)

    def holds(self, quote: str) -> bool:
        """Whether the paper has these words. An ellipsis in them stands for words left out."""
        return bool(self._match(quote) or self._verbatim(quote))

    def find(self, quote: str, likely_page: int | None = None) -> Found | None:
        """Its first occurrence, or the first that starts on the likely page."""
        match = self._match(quote)
        if not match:
            offsets = self._verbatim(quote)
            return self._found(quote, self._whole, [offsets]) if offsets else None
        form = match.form
        place = match.places[0]
        if likely_page and len(match.places) > 1:
            place = _place_on(likely_page, match) or place
        pieces = [whole_words(form.text, match.wording.offsets_of(piece)) for piece in place]
        if not form.is_copied:
            return self._found(quote, form, pieces)
        spans = [span for piece in pieces for span in form.spans_of(piece)]
        return self._found(quote, self._whole, [self._same_words(form, span) for span in spans])

    def page_of(self, quote: str) -> int | None:
        """The page on which the quotation starts, counted from 1. None if it is not there."""
        found = self.find(quote)
        return found.spans[0].page if found else None

    def with_powers_restored(self, quote: str) -> str:
        """A quotation that is found, with 10⁸ where it has 108 and the paper prints 10⁸."""
        match = self._match(quote)
        found = self.find(quote) if match and match.form.is_copied else None
        if not found:
            return quote
        restored = quote
        for page, start, end in found.spans:
            for power in _POWER.finditer(self.pages[page - 1], start, end):
                restored = _with_power(restored, power)
        return restored if self.holds(restored) else quote

    def closest(self, quote: str) -> tuple[str, int]:
        """The passage that is most like the quotation, in whole words, and its page."""
        text = self._whole.text
        offsets = _most_alike(collapse(quote)[:_CLOSEST_SAMPLE], text)
        page = self._whole.page_at((offsets.start + offsets.stop) // 2)
        return as_quote(text[offsets.start : offsets.stop]), page

    def _match(self, quote: str) -> _Match | None:
        for form in self._forms():
            if not form.wordings[0].has_the_letters_of(quote):
                continue
            for wording in form.wordings:
                if places := wording.places_of(quote):
                    return _Match(form, wording, places)
        return None

    def _verbatim(self, quote: str) -> range | None:
        """Whole words of the reader's text are found letter for letter, whatever their tokens.

        A run may have no tokens at all, or other ones than it has among its neighbours.
        """
        words = list(map(re.escape, quote.split()))
        if not words:
            return None
        pattern = r"\s*".join(words)
        if tokens_in(quote):
            pattern = _START_OF_A_WORD + r"\s+".join(words) + r"(?!\S)"
        match = re.search(pattern, self._whole.text)
        return range(*match.span()) if match else None

    def _forms(self) -> Iterator[_Form]:
        """Most quotations are in the first, and the later ones are slow to make."""
        yield self._whole
        yield from self._trimmed_forms
        yield from self._other_forms

    @cached_property
    def _trimmed_forms(self) -> list[_Form]:
        return [_Form(without_heads(self.pages))]

    @cached_property
    def _other_forms(self) -> list[_Form]:
        running, copied, copied_running = self._other_texts()
        forms = [_Form(running), _Form(without_heads_and_footnotes(self.pages))]
        trimmed = (without_heads(copied), copied_running, without_heads_and_footnotes(copied))
        return forms + [_Form(pages, is_copied=True) for pages in (copied, *trimmed)]

    def _same_words(self, copied: _Form, span: Span) -> range:
        """The offsets in the reader's text of some words of a copied text."""
        words = copied.pages[span.page - 1][span.start : span.end]
        offsets = _most_alike(re.sub(f"[{SOFT_HYPHENS}]", "", words), self.pages[span.page - 1])
        return self._whole.offsets_of(Span(span.page, offsets.start, offsets.stop))

    def _found(self, quote: str, form: _Form, pieces: list[range]) -> Found:
        spans = [span for piece in pieces for span in form.spans_of(piece)]
        quoted = without_unquoted_signs(form.text, range(pieces[0].start, pieces[-1].stop), quote)
        before = text_before(form.text, quoted.start)
        after = text_after(form.text, quoted.stop)
        return Found(spans or [Span(form.page_at(pieces[0].start), 0, 0)], before, after)


def _with_power(quote: str, power: re.Match[str]) -> str:
    exponent = unicodedata.normalize("NFKC", power["exponent"])
    flat = rf"(?<!\d){power['base']}\s*[-−–+]?\s*{exponent}(?!\d)"
    return re.sub(flat, power[0], quote, count=1)


def _place_on(page: int, match: _Match) -> list[range] | None:
    def start_page(place: list[range]) -> int:
        return match.form.page_at(match.wording.offsets_of(place[0]).start)

    index = bisect_right(match.places, page - 1, key=start_page)
    if index < len(match.places) and start_page(match.places[index]) == page:
        return match.places[index]
    return None


def _most_alike(words: str, text: str) -> range:
    # Only a quotation that fails needs rapidfuzz, and it is slow to load.
    from rapidfuzz import fuzz

    match = fuzz.partial_ratio_alignment(collapse(words), text.replace("\n", " "))
    if not match:
        return range(0)
    return whole_words(text, range(match.dest_start, match.dest_end))
