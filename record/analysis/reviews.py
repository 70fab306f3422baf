"""Where a challenge has been looked at, and so stops."""

from typing import NamedTuple

from record.analysis.authorship import is_proposed_review, is_unsigned
from record.analysis.standing import is_withdrawn
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.terms import answered_entries


class Cleared(NamedTuple):
    """What has been reviewed against one challenge."""

    # Items and sections. An entry's id here stands for its own fields only.
    places: frozenset[str] = frozenset()
    # Entries that are reviewed with all that is in them.
    whole_entries: frozenset[str] = frozenset()

    def covers(self, ref: str) -> bool:
        return ref in self.places or ids.entry_of(ref) in self.whole_entries


class _Answer(NamedTuple):
    """A review, or a correction that serves as one."""

    target: str
    is_of_the_whole_entry: bool


@derived
def cleared(record: Snapshot, challenge: str) -> Cleared:
    """What the whole record has reviewed against this challenge."""
    places = set()
    whole_entries = set()
    for outline in record.naming(answered_entries, ids.entry_of(challenge)):
        for answer in _answers_by_challenge(record, outline.id).get(challenge, ()):
            if answer.is_of_the_whole_entry:
                whole_entries.add(answer.target)
            else:
                places.add(answer.target)
    return Cleared(frozenset(places), frozenset(whole_entries))


@derived
def _answers_by_challenge(record: Snapshot, entry: str) -> dict[str, list[_Answer]]:
    outline = record.outlines[entry]
    answers: dict[str, list[_Answer]] = {}

    for review in outline.reviews:
        challenge = record.resolve(review.of)
        if challenge and not is_proposed_review(record, entry, review):
            target = ids.within(entry, review.target)
            answer = _Answer(target, is_of_the_whole_entry=not review.target)
            answers.setdefault(challenge, []).append(answer)

    # A correction whose source is the challenge serves as a review of the item that it targets.
    for name, correction in outline.corrections():
        if not correction.source or correction.place is None:
            continue
        ref = f"{entry}.{name}"
        challenge = record.resolve(correction.source)
        if challenge and not is_withdrawn(record, ref) and not is_unsigned(record, ref):
            target = ids.within(entry, correction.place.name)
            answer = _Answer(target, is_of_the_whole_entry=False)
            answers.setdefault(challenge, []).append(answer)
    return answers
