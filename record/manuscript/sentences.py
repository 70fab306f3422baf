"""The sentences that cite, and the citations that were typed by hand, in prose of any language."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

from record.manuscript.marks import (
    BREAK,
    OPAQUE,
    SILENT,
    Contents,
    Mark,
    MarkKind,
    Occurrence,
    Sentence,
)
from record.manuscript.quoted import QUOTED, quotations_in
from record.text.plain import collapse

_CITING = (MarkKind.KEY, MarkKind.KEY_OR_LABEL, MarkKind.UNREADABLE, MarkKind.UNFOLLOWED)
_PARAGRAPH = re.compile(rf"(?:[^\n{BREAK}]|\n(?![ \t]*\n))++")
_STOP = re.compile(
    r"(?<!\b[A-Z])(?<!\bal|\bcf|\bvs|\bpp|\bEq|\bDr|\bNo|\bch)(?<!\bFig|\bSec|\bRef|\be\.g|\bi\.e)"
    r"(?<!\bp)[.!?][”’\"'»)\]]*+"
    # A citation after the stop belongs to this sentence, unless it is the subject of the next.
    rf"(?:{OPAQUE}++|\s++{OPAQUE}++\.?(?=\s*\Z|\s+[A-Z]))?+"
    r"(?=\s*\Z|\s+[^\sa-z(])"
    r"|[。！？][”」]?"
)
_NOT_A_NAME = (
    "January|February|March|April|May|June|July|August|September|October|November|December"
    "|Spring|Summer|Autumn|Fall|Winter|Since|From|Until|In|Act|Census|Version"
)
_NAME = rf"\b(?!(?:{_NOT_A_NAME})\b)[A-ZÀ-Þ][a-zß-ž][\w’'-]{{0,30}}"
_AUTHORS = rf"{_NAME}(?:\s(?:and|&)\s{_NAME}|\set\sal\.?)?"
_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_TYPED_CITATION = re.compile(
    rf"{_AUTHORS}\s\({_YEAR}(?:[,:;][^()]{{1,20}})?\)"
    rf"|(?:(?<=[(\[])|(?<=;\s)|(?<=see\s)|(?<=e\.g\.,\s)){_AUTHORS},?\s{_YEAR}(?=[)\];,:])"
    r"|(?<=\s)\[[1-9]\d{0,2}(?:[,–-]\s?\d{1,3}){0,20}\](?![:(])"
    r"|\[@[^\[\]]{1,100}\]"
)
_LIVE_CITATION_NEXT = re.compile(rf"[)\]]?\s?{OPAQUE}")
_TYPED = "typed as plain text or unlinked; cite by key, or in Word with Zotero"


def contents_of(prose: str, marks: list[Mark], place: Callable[[Mark], Occurrence]) -> Contents:
    """What the prose adds to its marks. `place` says where a mark stands."""
    citing = sorted((mark for mark in marks if mark.kind in _CITING), key=_offset)
    contents = Contents([], [])
    for paragraph in _PARAGRAPH.finditer(prose):
        text = paragraph[0].replace(SILENT, "")
        # For each character of the text, and for its end, the offset in the prose.
        offsets = [offset for offset in range(*paragraph.span()) if prose[offset] != SILENT]
        offsets.append(paragraph.end())
        typed = [_moved(mark, offsets) for mark in _typed_citations(text)]
        contents.occurrences.extend(map(place, typed))
        # That of the paragraph's latest citing sentence. Before the first, it belongs to none.
        sequel: list[Occurrence] = []
        for start, end in _sentence_spans(text):
            cited = _between(citing, offsets[start], offsets[end])
            typed_here = _between(typed, offsets[start], offsets[end])
            whole = Mark(offsets[start], collapse(text[start:end]), MarkKind.SENTENCE)
            if not cited and not typed_here:
                sequel.append(place(whole))
                continue
            sequel = []
            if not cited:
                continue
            citations = [place(mark) for mark in cited + typed_here]
            quotations = [place(_moved(mark, offsets)) for mark in quotations_in(text, start, end)]
            contents.sentences.append(Sentence(place(whole), citations, quotations, sequel))
    return contents


def _typed_citations(text: str) -> Iterator[Mark]:
    """Those within a quotation are the quoted author's, and are left out."""
    own_words = QUOTED.sub(lambda quoted: "x" * len(quoted[0]), text)
    for citation in _TYPED_CITATION.finditer(own_words):
        # "Vale (2019) [7]" names the work that its live citation cites.
        if not _LIVE_CITATION_NEXT.match(text, citation.end()):
            yield Mark(citation.start(), collapse(citation[0]), MarkKind.UNREADABLE, _TYPED)


def _sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """A quotation of several sentences stays whole."""
    # Only the last character within the quotation marks may end a sentence.
    unbroken = QUOTED.sub(lambda quoted: "X" * (len(quoted[0]) - 3) + _ending(quoted[0]), text)
    ends = [stop.end() for stop in _STOP.finditer(unbroken)]
    start = 0
    for end in [*ends, len(text)]:
        sentence = text[start:end].lstrip()
        if sentence:
            yield end - len(sentence), end
        start = end


def _ending(quoted: str) -> str:
    return f"x{quoted[-2]}”"


def _offset(mark: Mark) -> int:
    return mark.offset


def _between(marks: list[Mark], start: int, end: int) -> list[Mark]:
    return marks[bisect_left(marks, start, key=_offset) : bisect_left(marks, end, key=_offset)]


def _moved(mark: Mark, offsets: list[int]) -> Mark:
    return mark._replace(offset=offsets[mark.offset])
