"""The highlights and comments that PDF readers save, each with the words that it covers."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import pypdfium2

from record.papers.annotations import Box, annotations_on
from record.papers.lines import character_at
from record.papers.tokens import SOFT_HYPHENS
from record.syntax.decoding import UnreadableError
from record.text.plain import collapse, title_key

# A word, with its second half if it is broken at the end of a line.
_WORD = re.compile(rf"(?:[^\s{SOFT_HYPHENS}]|[{SOFT_HYPHENS}]\s*)+")
_BROKEN_WORD = re.compile(rf"(\w*)[{SOFT_HYPHENS}]\s*(\w*)")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass
class Highlight:
    """One with no quote is a comment in the margin, or is a mark that covers no text."""

    # The page's number in print.
    page: str
    quote: str
    comment: str
    marks_text: bool
    # The index of its page, and of its first character there. This sorts in the order of reading.
    place: tuple[int, int]


@dataclass
class MarkedPaper:
    highlights: list[Highlight] = field(default_factory=list)
    # The first page and the metadata, where the paper gives its own title and identifiers.
    front: str = ""
    has_text: bool = False


def read_highlights(data: bytes) -> MarkedPaper:
    """Reads a PDF. Raises UnreadableError."""
    try:
        with pypdfium2.PdfDocument(data) as document:
            return _marked_paper(document)
    except pypdfium2.PdfiumError:
        message = "the PDF is damaged or locked, so its highlights cannot be read"
        raise UnreadableError(message) from None


def _marked_paper(document: Any) -> MarkedPaper:
    texts = [page.get_textpage().get_text_range() for page in document]
    paper_text = " ".join(texts).lower()
    highlights = []
    for index, page in enumerate(document):
        label = document.get_page_label(index) or str(index + 1)
        highlights += _highlights_on(page, index, label, paper_text)
    highlights.sort(key=lambda highlight: highlight.place)
    front = " ".join([*texts[:1], *document.get_metadata_dict().values()])
    return MarkedPaper(highlights, front, has_text=bool(paper_text.strip()))


def _highlights_on(page: Any, index: int, label: str, paper_text: str) -> list[Highlight]:
    """The page's highlights and comments, with each reply added to the comment that it answers."""

    def margin_comment(comment: str) -> Highlight:
        return Highlight(label, quote="", comment=comment, marks_text=False, place=(index, 0))

    by_number = {}
    replies = []
    page_text = None
    for annotation in annotations_on(page):
        comment = annotation.comment
        if annotation.marks_text:
            page_text = page_text or _PageText(page)
            spans = page_text.spans_under(annotation.boxes)
            quote = _quote(page_text.text, spans, paper_text)
            # Some PDF readers copy the marked text into the comment.
            if quote and title_key(comment) == title_key(quote):
                comment = ""
            place = (index, spans[0][0] if spans else 0)
            highlight = Highlight(label, quote, comment, marks_text=True, place=place)
            by_number[annotation.number] = highlight
        elif annotation.parent is None:
            by_number[annotation.number] = margin_comment(comment)
        else:
            replies.append((annotation.parent, comment))

    for parent, reply in replies:
        answered = by_number.setdefault(parent, margin_comment(""))
        # A pop-up note often repeats the comment that it shows.
        if reply not in answered.comment:
            answered.comment = f"{answered.comment}\n\n{reply}".strip()
    return list(by_number.values())


class _PageText:
    """The text of a page, with a box for each of its characters."""

    def __init__(self, page: Any) -> None:
        text_page = page.get_textpage()
        indexes = range(text_page.count_chars())
        self.text = "".join(character_at(text_page, index) for index in indexes)
        self._boxes = [Box(*text_page.get_charbox(index, loose=True)) for index in indexes]

    def spans_under(self, marks: tuple[Box, ...]) -> list[tuple[int, int]]:
        """The start and end of each run of whole words that the marks cover."""
        spans = []
        words = _WORD.finditer(self.text)
        for is_covered, group in groupby(words, lambda word: self._is_covered(word, marks)):
            if is_covered:
                run = list(group)
                spans.append((run[0].start(), run[-1].end()))
        return spans

    def _is_covered(self, word: re.Match[str], marks: tuple[Box, ...]) -> bool:
        """A stroke that only grazes a word did not mean it: it must cover half of the letters."""
        covered = 0
        for box in self._boxes[word.start() : word.end()]:
            if any(mark.holds_middle_of(box) for mark in marks):
                covered += 1
        letters = len(re.findall(r"\w", word[0]))
        if not letters:
            return covered == len(word[0])
        return 2 * covered >= letters


def _quote(page_text: str, spans: list[tuple[int, int]], paper_text: str) -> str:
    """The words of the spans, with an ellipsis for what lies between them."""
    pieces = [_with_words_rejoined(page_text[start:end], paper_text) for start, end in spans]
    quote = collapse(" … ".join(pieces)).translate(_LIGATURES)
    # PDFium may give a character beyond U+FFFF as two surrogates, which this joins.
    return quote.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _with_words_rejoined(text: str, paper_text: str) -> str:
    """A word broken at the end of a line keeps its hyphen if the paper spells it so elsewhere."""

    def rejoined(match: re.Match[str]) -> str:
        first_half, second_half = match.groups()
        hyphenated = f"{first_half}-{second_half}"
        if hyphenated.lower() in paper_text:
            return hyphenated
        return first_half + second_half

    return _BROKEN_WORD.sub(rejoined, text)
