"""Where a quotation stands in a paper. These raise PaperError, as the reader does."""

from pathlib import Path

from record.papers.pages import paper_in
from record.papers.reader import page_words
from record.papers.values import Rectangle, Span
from record.store.cache import Cache

# Words that are further apart than this share of the page's width have a box each.
_WIDEST_SPACE = 0.03


def quotation_spans(
    path: Path, cache: Cache, quote: str, likely_page: int | None = None
) -> list[Span]:
    """The slices of the pages' text that the quotation covers. Empty if it is not there.

    Words that occur more than once are taken on the likely page, or else where they first stand.
    """
    found = paper_in(path, cache).find(quote, likely_page)
    return found.spans if found else []


def quotation_boxes(
    path: Path, cache: Cache, quote: str, likely_page: int | None = None
) -> dict[int, list[Rectangle]]:
    """By page, a box for each line of the quotation. Empty if it is not there."""
    spans = quotation_spans(path, cache, quote, likely_page)
    boxes = {}
    for page in dict.fromkeys(span.page for span in spans):
        slices = [(span.start, span.end) for span in spans if span.page == page]
        word_boxes = []
        for word in page_words(path, cache, page).words:
            if any(word.start < end and start < word.end for start, end in slices):
                word_boxes.append(word.box)
        boxes[page] = _joined_by_line(word_boxes)
    return boxes


def _joined_by_line(words: list[Rectangle]) -> list[Rectangle]:
    lines: list[Rectangle] = []
    for word in words:
        if lines and _is_beside(word, lines[-1]):
            lefts, tops, rights, bottoms = zip(word, lines[-1], strict=True)
            lines[-1] = Rectangle(min(lefts), min(tops), max(rights), max(bottoms))
        else:
            lines.append(word)
    return lines


def _is_beside(word: Rectangle, line: Rectangle) -> bool:
    gap = max(word.left - line.right, line.left - word.right)
    return line.top < (word.top + word.bottom) / 2 < line.bottom and gap < _WIDEST_SPACE
