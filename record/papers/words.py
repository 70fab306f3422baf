"""A page's words with their boxes, found in a worker process."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from record.papers.document import as_shown, opened, opened_page
from record.papers.geometry import Box, Point
from record.papers.glyphs import Glyphs
from record.papers.pagetext import draft_of
from record.papers.spelling import spelled, spelled_sources
from record.papers.tokens import WORD
from record.papers.values import PageWords, Rectangle, Spelling, Word


class PlacedText:
    """A page's text, with the box of each of its characters."""

    def __init__(self, page: Any, spelling: Spelling) -> None:
        self.glyphs = Glyphs(page)
        draft = draft_of(self.glyphs)
        draft_text = draft.text()
        self.text = spelled(draft_text, spelling)
        # PDFium's index for each character of the text.
        self.sources = spelled_sources(draft_text, draft.sources(), spelling)
        self._line_of = {}
        for number, line in enumerate(draft.lines):
            self._line_of.update(dict.fromkeys(line, number))

    def words(self) -> list[range]:
        """The offsets of each word's characters."""
        return [range(*word.span()) for word in WORD.finditer(self.text)]

    @cached_property
    def middles(self) -> list[Point]:
        """The middle of each character's box."""
        return [self.glyphs.box_on_its_line(source).middle for source in self.sources]

    def box(self, offset: int) -> Box:
        return self.glyphs.box_on_its_line(self.sources[offset])

    def split_by_line(self, word: range) -> Iterator[range]:
        start = word.start
        for offset in word[1:]:
            if self._line(offset) != self._line(offset - 1):
                yield range(start, offset)
                start = offset
        yield range(start, word.stop)

    def _line(self, offset: int) -> int | None:
        return self._line_of.get(self.sources[offset])


def words_on(path: Path, number: int, spelling: Spelling) -> PageWords:
    with opened(path) as document, opened_page(document, number) as page:
        placed = PlacedText(page, spelling)
        words = []
        for word in placed.words():
            for piece in placed.split_by_line(word):
                box = _rectangle(page, [placed.box(offset) for offset in piece])
                # A word that the page's cropping hides has no area left.
                if box.left < box.right and box.top < box.bottom:
                    text = placed.text[piece.start : piece.stop]
                    words.append(Word(text, piece.start, piece.stop, box))
        return PageWords(placed.text, page.get_width(), page.get_height(), words)


def _rectangle(page: Any, boxes: list[Box]) -> Rectangle:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    x, y = as_shown(page, min(lefts), min(bottoms))
    other_x, other_y = as_shown(page, max(rights), max(tops))
    edges = (min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y))
    return Rectangle(*(min(max(edge, 0.0), 1.0) for edge in edges))
