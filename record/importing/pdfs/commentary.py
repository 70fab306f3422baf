"""Telling that a paper is about another, as an erratum, a comment or a supplement is."""

import re

from record.importing.pdfs.titles import Block
from record.papers.values import SizedLine
from record.text.plain import collapse, words

# The words of a title that show its paper to be about another.
_IN_A_TITLE = re.compile(
    r"\b(?:comments?|commentary|reply|response|rejoinder|erratum|errata|corrigendum|correction"
    r"|retraction|addendum|supplement\w*|supporting information|discussion of|review of"
    r"|book review)\b"
)
# A line that says the same of the title beside it. A bare "Comment" or "Review" does not, since
# it may be the section of a journal in which a paper has a title of its own.
_LABEL = re.compile(
    r"(?:(?:author|publisher|online|electronic) )?"
    r"(?:erratum|errata|corrigendum|correction|addendum|retraction(?: note| notice)?|book review"
    r"|supplement(?:ary|al) (?:materials?|information|appendix)|supporting information)"
    r"(?: (?:to|for|of))?"
    r"|(?:a )?(?:comments? on|reply to|response to|discussion of|review of|supplement to)"
)


def commentary_in(title: str) -> list[str]:
    return _IN_A_TITLE.findall(title.lower())


def labelled_title(title: str, block: Block, lines: list[SizedLine]) -> str:
    """An erratum may have the very title of its paper, and say what it is only in smaller type.

    That label is then part of its title. One below the authors is a link on the paper's own page.
    """
    if commentary_in(title):
        return title
    above = [line for line in lines if line.top < block.top]
    below = [line for line in lines if line.top > block.bottom]
    for line in [*above, *below[:1]]:
        if _LABEL.fullmatch(" ".join(words(line.text))):
            label = collapse(line.text).strip(" :()[]–—-")
            return f"{label}: {title}"
    return title
