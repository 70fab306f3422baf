"""Where a challenge has been looked at, and so stops."""

from typing import NamedTuple

from record.analysis.authorship import is_proposed_review, is_unsigned
from record.analysis.standing import is_withdrawn
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.terms import answered_entries


class Cleared(NamedTuple):
    # Items and sections, and entries as regards their own fields.
    places: frozenset[str] = frozenset()
    whole_entries: frozenset[str] = frozenset()

    def covers(self, ref: str) -> bool:
        return ref in self.places or ids.entry_of(ref) in self.whole_entries


@derived
def cleared(record: Snapshot, challenge: str) -> Cleared:
    places, whole_entries = set[str](), set[str]()
    for outline in record.naming(answered_entries, ids.entry_of(challenge)):
        for target, is_whole in _answers(record, outline.id).get(challenge, ()):
            (whole_entries if is_whole else places).add(target)
    return Cleared(frozenset(places), frozenset(whole_entries))


@derived
def _answers(record: Snapshot, entry: str) -> dict[str | None, list[tuple[str, bool]]]:
    """By challenge: what is reviewed, and whether with all that is in it."""
    outline, found = record.outlines[entry], dict[str | None, list[tuple[str, bool]]]()
    for review in (one for one in outline.reviews if not is_proposed_review(record, entry, one)):
        found.setdefault(record.resolve(review.of), []).append(
            (ids.within(entry, review.target), not review.target)
        )
    # A correction whose source is the challenge serves as a review of the item that it targets.
    for name, correction in outline.corrections():
        counts = not is_withdrawn(record, f"{entry}.{name}") and not is_unsigned(
            record, f"{entry}.{name}"
        )
        if correction.source and correction.place is not None and counts:
            target = ids.within(entry, correction.place.name)
            found.setdefault(record.resolve(correction.source), []).append((target, False))
    return found
