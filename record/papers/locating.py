"""Where a quotation stands in a paper."""

from pathlib import Path

from record.papers.quotation import Paper
from record.papers.reader import page_words, read_paper
from record.papers.values import Rectangle, Span
from record.store.cache import Cache


def quotation_spans(path: Path, cache: Cache, quote: str) -> list[Span]:
    """The slices of the pages' text that the quotation covers. Empty if it is not there."""
    return Paper(read_paper(path, cache).pages).spans_of(quote)


def quotation_boxes(path: Path, cache: Cache, quote: str) -> dict[int, list[Rectangle]]:
    """By page, a box for each line of the quotation. Empty if it is not there."""
    boxes: dict[int, list[Rectangle]] = {}
    for span in quotation_spans(path, cache, quote):
        lines = boxes.setdefault(span.page, [])
        for word in page_words(path, cache, span.page).words:
            if word.start < span.end and span.start < word.end:
                lines.append(word.box)
    return boxes
