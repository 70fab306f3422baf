"""The smallest passages of whole words that turn one text into another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from record.text.plain import collapse

# Below this many words of context, every way to share them between the two sides is tried.
_EXHAUSTIVE_CONTEXT = 12
# A text with more changes than this is taken as rewritten, and gets one passage for them all.
_MOST_PASSAGES = 40
# A line break before a blank line, heading, quotation, table, list, code or formula.
_MEANINGFUL_BREAK = re.compile(r"\n\s*(?:[\n#>|*+`$-]|\d+[.)])")


class Passage(NamedTuple):
    was: str
    now: str


class _Stretch(NamedTuple):
    """Words of the old text, and the words of the new text that replace them, by position."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    def through(self, later: "_Stretch") -> "_Stretch":
        return _Stretch(self.old_start, later.old_end, self.new_start, later.new_end)


def passages(old: str, new: str, *, as_one: bool = False) -> list[Passage]:
    """The replacements to make, in order. There are none if either text has no words."""
    old_words = _words(old)
    new_words = _words(new)
    if not old_words or not new_words:
        return []
    pending = _differing_stretches(old_words, new_words)
    if pending and (as_one or len(pending) > _MOST_PASSAGES):
        pending = [pending[0].through(pending[-1])]

    replacements = []
    while pending:
        stretch = pending.pop(0)
        passage, words_after = _with_enough_context(stretch, old_words, new_words)
        if pending and stretch.old_end + words_after > pending[0].old_start:
            # Its context reaches into the next change, so the two become one.
            pending[0] = stretch.through(pending[0])
        else:
            replacements.append(Passage(unwrapped(passage.was), unwrapped(passage.now)))
    return replacements


def change_between(before: str, after: str) -> dict[str, str | None]:
    """The `was` and `now` of one correction that leads from one text to the other."""
    replacements = passages(before, after, as_one=True)
    if not replacements:
        return {"was": before.strip() or None}
    (passage,) = replacements
    return {"was": passage.was, "now": passage.now}


def unwrapped(passage: str) -> str:
    """The passage on one line, unless Markdown gives one of its line breaks a meaning."""
    if _MEANINGFUL_BREAK.search(passage):
        return passage
    return collapse(passage)


def _words(text: str) -> list[str]:
    """Each word with the space that follows it."""
    return re.findall(r"\S+\s*", text.strip() + " ")


def _differing_stretches(old_words: list[str], new_words: list[str]) -> list[_Stretch]:
    """Two stretches with at most one word between them count as one."""
    old_bare = [word.strip() for word in old_words]
    new_bare = [word.strip() for word in new_words]
    stretches: list[_Stretch] = []
    for run in LCSseq.opcodes(old_bare, new_bare):
        if run.tag == "equal":
            continue
        stretch = _Stretch(run.src_start, run.src_end, run.dest_start, run.dest_end)
        if stretches and stretch.old_start - stretches[-1].old_end <= 1:
            stretch = stretches.pop().through(stretch)
        stretches.append(stretch)
    return stretches


def _with_enough_context(
    stretch: _Stretch, old_words: list[str], new_words: list[str]
) -> tuple[Passage, int]:
    """The stretch with the fewest neighbouring words that make its `now` occur only once.

    Also returns how many of those words come after it.
    """
    removed = old_words[stretch.old_start : stretch.old_end]
    added = new_words[stretch.new_start : stretch.new_end]
    # At this point the earlier changes have been made, and the later ones have not.
    preceding = new_words[: stretch.new_start]
    following = old_words[stretch.old_end :]
    text = collapse("".join(preceding + added + following))
    for words_before, words_after in _growing_contexts(len(preceding), len(following)):
        lead = preceding[len(preceding) - words_before :]
        trail = following[:words_after]
        was = "".join(lead + removed + trail).strip()
        now = "".join(lead + added + trail).strip()
        if was and now and not _occurs_twice(text, collapse(now)):
            break
    return Passage(was, now), words_after


def _occurs_twice(text: str, words: str) -> bool:
    """Occurrences that overlap count too."""
    first = text.find(words)
    return text.find(words, first + 1) >= 0


def _growing_contexts(most_before: int, most_after: int) -> Iterator[tuple[int, int]]:
    """Ever larger numbers of words to take before and after a change, up to all of them."""
    for total in range(_EXHAUSTIVE_CONTEXT):
        for after in range(total + 1):
            before = total - after
            if before <= most_before and after <= most_after:
                yield before, after
    reach = _EXHAUSTIVE_CONTEXT
    while reach < 2 * max(most_before, most_after, _EXHAUSTIVE_CONTEXT):
        yield min(reach, most_before), min(reach, most_after)
        reach *= 2
