"""The unchecked notes that alter an answer as a whole, apart from any claim or bearing in them."""

from record.analysis.authorship import has_changed_since_signed, is_unchecked, is_unsigned
from record.analysis.evidence import FOOTING_OF_A_NOTE, cites, live_bearings, readings_of
from record.analysis.standing import is_evidence, is_live, superseded_by
from record.analysis.walker import walk
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.places import WHOLE_ENTRY, Place
from record.model.vocabulary import READ_DEPTHS

# The targets of the corrections that bear on every claim and bearing of a note.
_FOOTING = (WHOLE_ENTRY, *[Place("", field) for field in FOOTING_OF_A_NOTE])


@derived
def has_unchecked_footing(record: Snapshot, note: str) -> bool:
    """Whether what all of a note stands on, such as its `work`, may have been changed unseen."""
    if has_changed_since_signed(record, note) and is_evidence(record, note):
        return True
    for name, correction in record.outlines[note].corrections():
        if correction.place in _FOOTING and is_unsigned(record, f"{note}.{name}"):
            return True
    return False


def unchecked_sole_readings(record: Snapshot, ref: str) -> list[str]:
    """The unchecked notes without which a work that this row or part names would be unread.

    A note with a bearing on it is left out, since that bearing is checked in its place.
    """
    row = ids.entry_of(ref)
    works = cites(record, ref)
    judging = set()
    for bearing in live_bearings(record, row):
        if ref == row or ref in bearing.on:
            works += bearing.credits
        judging.add(ids.entry_of(bearing.id))
    notes = []
    for work in dict.fromkeys(works):
        readings = _all_readings_if_unchecked(record, work)
        if judging.isdisjoint(readings):
            notes += readings
    return notes


def unchecked_successors(record: Snapshot, ref: str) -> list[str]:
    """The unchecked entries that have taken the place of the entry which holds this."""
    if is_live(record, ref):
        return []

    def successor_of(entry: str) -> list[str]:
        successor = superseded_by(record, entry)
        return [successor] if successor else []

    successors = [entry for entry, _ in walk([ids.entry_of(ref)], successor_of)]
    return [entry for entry in successors if is_live(record, entry) and is_unchecked(record, entry)]


@derived
def _all_readings_if_unchecked(record: Snapshot, work: str) -> list[str]:
    """The notes by which a work counts as read. Empty if a person stands behind any of them."""
    notes = []
    for note in readings_of(record, work):
        if note.depth not in READ_DEPTHS or not is_live(record, note.id):
            continue
        if not is_unsigned(record, note.id) and not has_unchecked_footing(record, note.id):
            return []
        notes.append(note.id)
    return notes
