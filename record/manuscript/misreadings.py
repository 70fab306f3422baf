"""Finding, in a manuscript's sentences, what has been corrected as an error in a claim.

A word that was taken out, such as "south", may be there for any reason. It counts only beside
enough of the claim's other words.
"""

import functools
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from record.analysis.evidence import readings_of
from record.analysis.standing import is_withdrawn
from record.engine.snapshot import Snapshot
from record.model.items import Claim
from record.model.undo import trace
from record.papers.tokens import HYPHENS_AS_SPACES, tokens_in
from record.rules.citing import CitingSentence, Objection, Passage
from record.rules.quoting import CORRECTED_WORDING
from record.text.plain import shorten

_WORDED_FIELDS = ("statement", "quote", "basis")
# A run of the old claim that has this many telling words was copied from it.
_COPIED_WORDS = 4
# A sentence that has this share of a claim's other telling words, and this many, restates it.
_RESTATED_SHARE = 0.5
_RESTATED_WORDS = 2
# In a message, these are cut to so many characters.
_LONGEST_KEPT_WORDS = 80
_LONGEST_CLAIM = 200
_COMMON_WORDS = frozenset(
    "a also an and are as at be been but by can do does for from has have in into is it its no not "
    "of on or our than that the their these they this those to was we were which with".split()
)

Words = list[str]


class _Misreading(NamedTuple):
    claim: str
    correction: str
    date: str
    # The whole field: before the correction, just after it, and today.
    before: str
    after: str
    today: str


def objections_to_wording(record: Snapshot, sentences: list[CitingSentence]) -> Iterator[Objection]:
    misreadings_of = functools.cache(lambda work: list(_misreadings_of(record, work)))
    for sentence in sentences:
        for work in sentence.works:
            for old in misreadings_of(work):
                for passage, kept in _repetitions(old, sentence):
                    yield _objection(passage, work, old, kept)


def _objection(passage: Passage, work: str, old: _Misreading, kept: str) -> Objection:
    words = shorten(kept, _LONGEST_KEPT_WORDS)
    today = shorten(old.today, _LONGEST_CLAIM)
    message = (
        f"this still says “{words}”, which {old.correction} corrected on {old.date}; "
        f"{old.claim} now says “{today}”"
    )
    facts = {"words": words, "date": old.date, "today": today}
    return Objection(CORRECTED_WORDING, passage, message, work, facts, old.correction)


def _repetitions(old: _Misreading, sentence: CitingSentence) -> Iterator[tuple[Passage, str]]:
    """An account of a work often runs on without citing it again, as in "They found that…".

    Such a sentence may also be about something else, so it counts only if it copies the claim.
    """
    if kept := words_kept(sentence.whole.text, old.before, old.after, old.today):
        yield sentence.whole, kept
    for following in sentence.sequel:
        if kept := words_kept(following.text, old.before, old.after, old.today, only_copied=True):
            yield following, kept


def _misreadings_of(record: Snapshot, work: str) -> Iterator[_Misreading]:
    for note in readings_of(record, work):
        entry = record.entry(note.id)
        claims = {item.id: item for item in entry.items() if isinstance(item, Claim)}
        for step in trace(entry):
            place = step.place
            if not (place and step.before and step.correction.kind == "error"):
                continue
            correction = f"{note.id}.{step.correction.id}"
            is_of_words = place.name in claims and place.field in _WORDED_FIELDS
            if is_of_words and not is_withdrawn(record, correction):
                yield _Misreading(
                    claim=f"{note.id}.{place.name}",
                    correction=correction,
                    date=step.correction.date,
                    before=step.before,
                    after=step.after or "",
                    today=claims[place.name].value(place.field) or "",
                )


def words_kept(
    sentence: str, before: str, after: str, today: str, *, only_copied: bool = False
) -> str:
    """The words by which a sentence still says what a claim said before. Empty if it does not."""
    said = _words(sentence)
    old = _words(before)
    new = _words(after)
    current = _words(today)
    for change, start, end, new_start, new_end in _matcher(old, new).get_opcodes():
        put_in = new[new_start:new_end]
        # "The north side, and not the south" tells of the correction.
        if change == "equal" or (_telling(put_in) - set(old) and _has(said, put_in)):
            continue
        # A common word, or a gap where "not" is now, means something only with its neighbours.
        if not _telling(old[start:end]):
            start = max(start - 1, 0)
            end += 1
        taken_out = old[start:end]
        if copied := _copied_run(old, said, current, start, end):
            return " ".join(copied)
        is_there = _has(said, taken_out) and not _has(current, taken_out)
        if is_there and not only_copied and _restates(said, old[:start] + old[end:]):
            return " ".join(taken_out)
    return ""


def _copied_run(old: Words, said: Words, current: Words, start: int, end: int) -> Words:
    """A run of the old claim that the sentence has, and that holds the change or much of it."""
    for run in _matcher(old, said).get_matching_blocks():
        copied = old[run.a : run.a + run.size]
        changed = old[max(start, run.a) : min(end, run.a + run.size)]
        has_the_change = len(changed) == end - start or len(_telling(changed)) >= _COPIED_WORDS
        is_long = len(_telling(copied)) >= _COPIED_WORDS or copied == old
        if has_the_change and is_long and not _has(current, copied):
            return copied
    return []


def _restates(said: Words, rest_of_claim: Words) -> bool:
    wanted = {word.removesuffix("s") for word in _telling(rest_of_claim)}
    shared = wanted & {word.removesuffix("s") for word in said}
    return len(shared) >= max(_RESTATED_WORDS, _RESTATED_SHARE * len(wanted))


def _words(text: str) -> Words:
    return tokens_in(text, HYPHENS_AS_SPACES[1])


def _telling(words: Words) -> set[str]:
    return set(words) - _COMMON_WORDS


def _has(words: Words, run: Words) -> bool:
    return f" {' '.join(run)} " in f" {' '.join(words)} "


def _matcher(first: Words, second: Words) -> SequenceMatcher[str]:
    return SequenceMatcher(None, first, second, autojunk=False)
