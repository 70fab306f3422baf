"""Telling a quotation from the other things that stand in quotation marks."""

import re
from collections.abc import Iterator

from record.manuscript.marks import OPAQUE, Mark, MarkKind
from record.papers.tokens import UNSPACED
from record.text.plain import collapse

# Fewer words than this are mostly a term, or in scare quotes.
_FEWEST_WORDS = 5
QUOTED = re.compile(
    r"(?<![A-Za-z0-9.,!?])(?:"
    r'[“"](?=\S)[^“”"]{1,3000}+[”"]'
    r"|„[^„“”]{1,3000}+[“”]"
    r"|«[^«»]{1,3000}+»"
    r"|»(?=\w)[^«»]{1,3000}+«"
    # An apostrophe within a word closes nothing, and one after a citation opens nothing.
    rf"|(?<![\w){OPAQUE}])[‘'](?=[^\s\d'])(?:[^‘’'“”]|(?<=\w)[’'](?=\w)){{1,3000}}+[’']"
    r")|「[^「」]{1,3000}+」"
)
# What the quoter put in or changed, as in "[t]he", "hold[s]" or "[sic]", and what is not words.
_NOT_THE_AUTHORS = re.compile(
    rf"[A-Za-zÀ-ž]{{0,40}}(?:\[[^\[\]]{{0,200}}\]|{OPAQUE}+)[A-Za-zÀ-ž]*"
    r"|\((?:sic|(?:\w+ )?(?:emphasis|italics)(?: \w+){0,3})!?\)"
)
# Two characters of Chinese make about a word.
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W{UNSPACED}][^\s{UNSPACED}]*")
# What comes just before a name, an example or the writer's own words.
_MENTIONED = re.compile(
    r"(?i)\b(?:(?:en)?titled|called|named|dubbed|known as|we (?:call|term)(?: \w+)?"
    r"|such as|like|e\.g\.|i\.e\.|for (?:example|instance)"
    r"|(?:sentence|phrase|string|query|question|prompt|utterance|pattern|template|example"
    r"|headline|title|section|chapter|item)s?"
    r")[\s,:(]*\Z"
)
_LONGEST_CUE = 30
# What joins a list of quotations, which are then all of one kind.
_JOINT = re.compile(r"[\s,;]*(?:(?:and|or|vs\.?|versus)\s*)?")
# A title leaves shorter words than this in lower case.
_LONG_WORD = 5


def quotations_in(text: str, start: int, end: int) -> Iterator[Mark]:
    """Those in one sentence of a text, each without its quotation marks."""
    end_of_mention = None
    for quoted in QUOTED.finditer(text, start, end):
        cue = text[max(start, quoted.start() - _LONGEST_CUE) : quoted.start()]
        is_in_a_list = end_of_mention and _JOINT.fullmatch(text, end_of_mention, quoted.start())
        if is_in_a_list or _MENTIONED.search(collapse(cue)):
            end_of_mention = quoted.end()
            continue
        quotation = collapse(quoted[0][1:-1])
        words = _WORD.findall(authors_words(quotation))
        if len(words) >= _FEWEST_WORDS and not _is_in_title_case(words):
            yield Mark(quoted.start(), quotation, MarkKind.QUOTATION)


def authors_words(quotation: str) -> str:
    """With an ellipsis for all that need not be in the paper."""
    return _NOT_THE_AUTHORS.sub(" … ", quotation)


def _is_in_title_case(words: list[str]) -> bool:
    long_words = [word for word in words[1:] if len(word) >= _LONG_WORD]
    capitals = sum(word[0].isupper() for word in words)
    return 2 * capitals >= len(words) and not any(word[0].islower() for word in long_words)
