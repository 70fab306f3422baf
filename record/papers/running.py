"""A PDF's text without what interrupts its sentences, found in a worker process."""

from pathlib import Path
from typing import Any

from record.papers.document import opened, opened_page
from record.papers.layout import running_lines
from record.papers.lines import characters_on
from record.papers.values import OtherTexts, Spelling
from record.papers.words import PlacedText

# All the characters of a book would take hundreds of megabytes.
_PAGES_AT_ONCE = 60


def other_texts_of(path: Path, spelling: Spelling) -> OtherTexts:
    others = OtherTexts([], [], [])
    with opened(path) as document:
        numbers = range(1, len(document) + 1)
        for start in range(0, len(numbers), _PAGES_AT_ONCE):
            _add_pages(others, document, numbers[start : start + _PAGES_AT_ONCE], spelling)
    return others


def _add_pages(others: OtherTexts, document: Any, numbers: range, spelling: Spelling) -> None:
    texts = []
    characters = []
    for number in numbers:
        with opened_page(document, number) as page:
            placed = PlacedText(page, spelling)
            texts.append((placed.text, placed.sources))
            characters.append(list(characters_on(placed.glyphs)))
            others.copied.append(placed.glyphs.as_copied())
    for (text, sources), lines in zip(texts, running_lines(characters), strict=True):
        kept = {source for line in lines for source in line.sources}
        letters = []
        for letter, source in zip(text, sources, strict=True):
            letters.append(letter if source in kept or letter == "\n" else " ")
        others.running.append("".join(letters))
        others.copied_running.append("\n".join(line.text for line in lines))
