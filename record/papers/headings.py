"""The outline of a paper that has no bookmarks, guessed from its text."""

import re

from record.papers.values import Heading

_NUMBERED = re.compile(r"(?P<number>\d{1,2}(?:\.\d{1,2}){0,2}|[IVX]{1,4}(?=\.))\.? (?P<title>.+)")
_USUAL_HEADING = re.compile(
    r"(?i)abstract|introduction|background|related work|(?:materials and )?methods?"
    r"|results(?: and discussion)?|discussion|conclusions?|acknowledge?ments?|references"
    r"|bibliography|appendix(?: [A-Z])?"
)
_MARKDOWN = re.compile(r"(#{1,3}) (\w.*)")
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV".split()
_LONGEST_HEADING = 70
# A sentence, a reference or a line of a table has these, and a heading seldom does.
_NOT_IN_A_HEADING = re.compile(r"[=;]|[.,]$|\. |\d$")


def headings_in(pages: list[str]) -> list[Heading]:
    headings = []
    last_number: tuple[int, ...] = (0,)
    for page, text in enumerate(pages, 1):
        for line in text.splitlines():
            if len(line) > _LONGEST_HEADING:
                continue
            number = _number_of(line)
            if number and _may_follow(last_number, number):
                headings.append(Heading(line, page, level=len(number)))
                last_number = number
            elif line[:1].isupper() and _USUAL_HEADING.fullmatch(line):
                headings.append(Heading(line, page, level=1))
            elif markdown := _MARKDOWN.fullmatch(line):
                headings.append(Heading(markdown[2], page, level=len(markdown[1])))
    return headings


def _number_of(line: str) -> tuple[int, ...]:
    """(2, 1) for "2.1 Methods". Empty for a line that is no numbered heading."""
    match = _NUMBERED.fullmatch(line)
    if not match:
        return ()
    title = match["title"]
    if len(title) < 3 or not title[0].isupper() or _NOT_IN_A_HEADING.search(title):
        return ()
    if match["number"] in _ROMAN:
        return (_ROMAN.index(match["number"]) + 1,)
    return tuple(int(part) for part in re.findall(r"\d+", match["number"]))


def _may_follow(last: tuple[int, ...], number: tuple[int, ...]) -> bool:
    """Sections come in order, though one may have been missed."""
    return last < number and number[0] <= last[0] + 2
