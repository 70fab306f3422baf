"""The words and sentences around a place in a paper's text."""

import re

from record.papers.tokens import UNSPACED, WORD
from record.text.plain import collapse

# The most characters that are given on each side, since a table has no sentences.
_MOST_CONTEXT = 600
_LONGEST_WORD = 100
_OPENING_SIGNS = "([“‘\"'"
_CLOSING_SIGNS = ".,;:!?)]”’\"'。，！？"
# A stop ends a sentence if no small letter follows, and if it ends no initial or abbreviation.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\bal|\bcf|\bvs|\bpp|\bEq|\bDr|\bNo)(?<!\bFig|\bSec|\bRef|\be\.g|\bi\.e)(?<!\bp)"
    r"[.!?][”’\")\]⁰¹²³⁴-⁹]*(?=\s+[^\sa-z])|[。！？][”」]?"
)
_BREAK_IN_AN_UNSPACED_SCRIPT = re.compile(rf"(?<=[{UNSPACED}，。、；：])\n(?=[{UNSPACED}])")


def as_quote(text: str) -> str:
    """Some of a page's text, on one line. In Chinese the end of a line is no space."""
    return collapse(_BREAK_IN_AN_UNSPACED_SCRIPT.sub("", text))


def whole_words(text: str, offsets: range) -> range:
    """Widens the offsets to the edges of the words that they start and end in."""
    start = offsets.start
    stop = offsets.stop
    for word in WORD.finditer(text, max(start - _LONGEST_WORD, 0), stop + _LONGEST_WORD):
        if word.start() <= offsets.start < word.end():
            start = word.start()
        if word.start() < offsets.stop <= word.end():
            stop = word.end()
    return range(start, stop)


def without_unquoted_signs(text: str, offsets: range, quote: str) -> range:
    """Narrows whole words by the signs at their ends that the quotation leaves out.

    Those are part of what stands around it: a question mark may change all that it means.
    """
    printed = text[offsets.start : offsets.stop]
    typed = quote.strip()
    unquoted_at_start = _signs_at_start(printed) - _signs_at_start(typed)
    unquoted_at_end = _signs_at_end(printed) - _signs_at_end(typed)
    return range(offsets.start + max(unquoted_at_start, 0), offsets.stop - max(unquoted_at_end, 0))


def _signs_at_start(words: str) -> int:
    return len(words) - len(words.lstrip(_OPENING_SIGNS))


def _signs_at_end(words: str) -> int:
    return len(words) - len(words.rstrip(_CLOSING_SIGNS))


def whole_sentences(text: str, offsets: range) -> range:
    """Widens the offsets to their sentences. A side with no end of a sentence near it stays."""
    reach = max(offsets.start - _MOST_CONTEXT, 0)
    stretch = text[reach : offsets.stop + _MOST_CONTEXT].replace("\n", " ")
    ends = [reach + end.end() for end in _SENTENCE_END.finditer(stretch)]
    start = max((end for end in ends if end <= offsets.start), default=offsets.start)
    stop = min((end for end in ends if end >= offsets.stop), default=offsets.stop)
    return range(start, stop)


def text_before(text: str, offset: int) -> str:
    """The start of the sentence that the offset is in, after the sentence before it."""
    # Most of a stretch may be the spaces that stand for a figure. The X stands for the quotation.
    stretch = as_quote(text[max(offset - 10 * _MOST_CONTEXT, 0) : offset] + "X")
    ends = [end.end() for end in _SENTENCE_END.finditer(stretch)]
    start = ends[-2] if len(ends) > 1 else 0
    before = stretch[start:-1].strip()
    if len(before) > _MOST_CONTEXT:
        return "… " + before[-_MOST_CONTEXT:].split(" ", 1)[-1]
    return before


def text_after(text: str, offset: int) -> str:
    """The rest of the sentence that the offset is in or ends, and the next sentence."""
    quoted = as_quote(text[max(offset - _LONGEST_WORD, 0) : offset])
    stretch = as_quote(text[max(offset - _LONGEST_WORD, 0) : offset + 10 * _MOST_CONTEXT])
    ends = [end.end() for end in _SENTENCE_END.finditer(stretch) if end.end() >= len(quoted)]
    end = ends[1] if len(ends) > 1 else len(stretch)
    after = stretch[len(quoted) : end].strip()
    if len(after) > _MOST_CONTEXT:
        return after[:_MOST_CONTEXT].rsplit(" ", 1)[0] + " …"
    return after
