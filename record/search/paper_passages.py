"""Cutting a paper into passages of a few sentences, and telling its list of references."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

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
_REFERENCES_HEADING = re.compile(
    r"^[\d. ]*(?:references?(?: and notes| cited)?|bibliograph(?:y|ie)|(?:literature|works) cited"
    r"|literatur(?:verzeichnis)?|références|refer[eê]ncias|bibliograf[ií]a"
    r"|(?:список )?литератур[аы]|参考文献|참고문헌)[:. ]*$",
    re.IGNORECASE | re.MULTILINE,
)
_YEAR = re.compile(r"(?:19|20)\d\d(?!\d)")
_INITIAL = re.compile(r"(?<![\w.])[A-Z]\.")
# With no heading to go by, a passage of references has at least this many years and initials.
_YEARS_IN_A_LIST = 3
_INITIALS_IN_A_LIST = 5
# Under the heading, this many years are enough.
_YEARS_UNDER_THE_HEADING = 2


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
    """Every word of the paper is in exactly one, but for the repeats of a running head or foot."""
    passages = []
    edges_seen: set[str] = set()
    is_past_the_heading = False
    for number, page in enumerate(pages, start=1):
        headings = [heading.start() for heading in _REFERENCES_HEADING.finditer(page)]
        for start, end in _spans(page, _body_of(page, edges_seen), headings):
            if start in headings:
                is_past_the_heading = True
            text = page[start:end].lstrip()
            if text:
                is_reference = _lists_references(text, is_past_the_heading)
                passages.append(PaperPassage(number, end - len(text), text.rstrip(), is_reference))
    return passages


def _body_of(page: str, edges_seen: set[str]) -> range:
    """The page without a first or last line that an earlier page had too. Adds its own to those."""
    lines = page.rstrip().split("\n")
    if len(lines) == 1:
        return range(len(page))
    head = _without_page_number(lines[0])
    foot = _without_page_number(lines[-1])
    start = len(lines[0]) if head in edges_seen else 0
    end = page.rindex(lines[-1]) if foot in edges_seen else len(page)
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


def _lists_references(text: str, is_past_the_heading: bool) -> bool:
    """Each passage is judged by itself, since an appendix or a chapter may follow the list."""
    years = len(_YEAR.findall(text))
    if not years:
        return False
    initials = len(_INITIAL.findall(text))
    if is_past_the_heading:
        return years >= _YEARS_UNDER_THE_HEADING or initials > 1
    return years >= _YEARS_IN_A_LIST and initials >= _INITIALS_IN_A_LIST
