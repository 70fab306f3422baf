"""Cutting a paper into passages of a few sentences."""

import re
import string
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from record.search import reference_lists
from record.text.plain import collapse

# A passage ends with the first sentence that takes it past this many characters.
_SHORTEST = 400
# If no sentence has ended by this many, it ends with a word.
_LONGEST = 800
# Less than this at the foot of a page stays with the passage before it.
_SHORTEST_REMAINDER = 150
# What follows the stop of “et al.” or “Fig.” is mostly in lower case, a number or a bracket.
_SENTENCE_END = re.compile(r"""[.?!]["”’)]?\s+(?=[^\sa-z0-9(\[])|[。？！।؟]""")
_HAS_A_WORD = re.compile(r"[^\W\d]{3}")
_SPACE = re.compile(r"\s")
# A line that holds only a number, perhaps between dashes.
_LONE_NUMBER = re.compile(r"[-–— ]*([0-9]{1,5})[-–— ]*")
_BROKEN_WORD = re.compile(r"[^\W\d]-\Z")
# How many words on each side of a page break are joined, so that a phrase is found across it.
_WORDS_ACROSS_A_BREAK = 12


class PaperPassage(NamedTuple):
    # Counted from 1.
    page: int
    # Where it starts in the reader's text of that page.
    start: int
    # Exactly as the reader gives it, with its line breaks.
    text: str
    # Whether it is in a list of references, which tells what other papers are about.
    is_reference: bool

    def __str__(self) -> str:
        return f"p. {self.page}: {collapse(self.text)}"

    def as_json(self) -> dict[str, int | str]:
        return {"page": self.page, "text": collapse(self.text)}


def passages_of(pages: list[str]) -> list[PaperPassage]:
    """Every word is in exactly one, but for page numbers and repeats of a running head or foot."""
    passages = []
    edges_seen: set[str] = set()
    shifts = _shifts_of_page_numbers(pages)
    lists = reference_lists.ReferenceLists()
    for number, page in enumerate(pages, start=1):
        body = _body_of(page, {number + shift for shift in shifts}, edges_seen)
        headings = [heading.start() for heading in reference_lists.HEADING.finditer(page)]
        for start, end in _spans(page, body, headings):
            text = page[start:end].lstrip()
            if text:
                is_reference = lists.holds(text)
                passages.append(PaperPassage(number, end - len(text), text.rstrip(), is_reference))
    return passages


def words_across_the_break(passage: PaperPassage, following: PaperPassage) -> str:
    """If a page ends within a word, that word made whole, with a few on each side of it."""
    if passage.page == following.page or not _BROKEN_WORD.search(passage.text[-2:]):
        return ""
    before = passage.text.removesuffix("-").split()[-_WORDS_ACROSS_A_BREAK:]
    after = following.text.split()[:_WORDS_ACROSS_A_BREAK]
    return " ".join(before) + " ".join(after)


def _shifts_of_page_numbers(pages: list[str]) -> set[int]:
    """By how much the printed numbers differ from the count of pages.

    A lone number at the head or foot is a page number only if another page's is in step with it.
    """
    pages_by_shift: Counter[int] = Counter()
    for number, page in enumerate(pages, start=1):
        lines = page.rstrip().split("\n")
        for printed in {_lone_number(lines[0]), _lone_number(lines[-1])}:
            if printed is not None:
                pages_by_shift[printed - number] += 1
    return {shift for shift, times in pages_by_shift.items() if times > 1}


def _lone_number(line: str) -> int | None:
    number = _LONE_NUMBER.fullmatch(line)
    return int(number[1]) if number else None


def _body_of(page: str, page_numbers: set[int], edges_seen: set[str]) -> range:
    """The page without its number, or a first or last line that an earlier page had too.

    Its own first and last lines are added to those seen.
    """
    lines = page.rstrip().split("\n")
    start = 0
    end = len(page.rstrip())
    if len(lines) > 1 and _lone_number(lines[0]) in page_numbers:
        start += len(lines.pop(0)) + 1
    if len(lines) > 1 and _lone_number(lines[-1]) in page_numbers:
        end -= len(lines.pop()) + 1
    if len(lines) == 1:
        return range(start, end)
    head = _without_page_number(lines[0])
    foot = _without_page_number(lines[-1])
    if head in edges_seen:
        start += len(lines[0])
    if foot in edges_seen:
        end -= len(lines[-1])
    edges_seen.update(line for line in (head, foot) if _HAS_A_WORD.search(line))
    return range(start, end)


def _without_page_number(line: str) -> str:
    return line.strip().strip(string.digits).strip()


def _spans(page: str, body: range, breaks: list[int]) -> Iterator[tuple[int, int]]:
    """The start and end of each passage. None runs across a break."""
    start = body.start
    for limit in (*filter(body.__contains__, breaks), body.stop):
        while start < limit:
            end = _end_of_passage(page, start)
            if limit - end < _SHORTEST_REMAINDER:
                end = limit
            yield start, end
            start = end


def _end_of_passage(page: str, start: int) -> int:
    farthest = start + _LONGEST
    if sentence_end := _SENTENCE_END.search(page, start + _SHORTEST, farthest):
        return sentence_end.end()
    if space := _SPACE.search(page, farthest, farthest + _SHORTEST):
        return space.end()
    return farthest
