"""Corrections and reviews that are dated before what they are about, which cannot be right."""

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Entry
from record.model.places import Place, Places
from record.model.undo import trace


def misdated_corrections(entry: Entry) -> dict[str, str]:
    """The earliest day that each could have, by its id."""
    places = Places(entry)
    earliest_days = {}
    for step in trace(entry):
        correction = step.correction
        if step.place and correction.date and correction.date < places.date(step.place):
            earliest_days[correction.id] = places.date(step.place)
    return earliest_days


def misdated_reviews(record: Snapshot, entry: Entry) -> dict[int, str]:
    """The earliest day that each could have, by its position."""
    places = Places(entry)
    earliest_days = {}
    for position, review in enumerate(entry.reviews):
        earliest = places.date(Place(review.target))
        if challenge := record.resolve(ids.whole(review.of, entry.id)):
            earliest = max(earliest, record.date_of(challenge))
        if review.date and review.date < earliest:
            earliest_days[position] = earliest
    return earliest_days
