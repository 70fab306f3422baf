"""What a reader must know of the things that an entry or item comes from or depends on.

A mark is about the thing itself. A caveat is about what lies beneath it. Unlike staleness, it
outlasts a review: a work that a person has looked at again is still retracted.
"""

from record.analysis.authorship import is_unchecked
from record.analysis.challenges import against
from record.analysis.dependencies import beneath_up_to_other_rows, closure, grounds_in
from record.analysis.edges import contents
from record.analysis.quotations import has_failed
from record.analysis.standing import is_evidence
from record.analysis.unchecked_readings import (
    has_unchecked_footing,
    unchecked_sole_readings,
    unchecked_successors,
)
from record.engine.closure import Nearby
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.challenges import RETRACTION
from record.model.kinds import NOTE, PART, ROW, WORK
from record.model.terms import CHANGES, holding

FROM_A_RETRACTED_WORK = "from a retracted work"
_ON_A_FAILED_QUOTATION = "depends on a quotation not found"
_ON_A_RETRACTED_WORK = "depends on a retracted work"
ON_THE_UNCHECKED = "depends on unchecked evidence"
_ABOUT_A_FAILED_QUOTATION = "about a claim whose quotation is not found"
_ABOUT_THE_UNCHECKED = "about something unchecked"
# The gravest comes first.
_ORDER = (FROM_A_RETRACTED_WORK, _ON_A_FAILED_QUOTATION, _ON_A_RETRACTED_WORK, ON_THE_UNCHECKED)


def caveats(record: Snapshot, ref: str) -> list[str]:
    """Its caveats, in words that can follow it."""
    return list(caveats_in(record, ids.entry_of(ref)).get(ref, ()))


def caveats_of_a_change(record: Snapshot, change: str, place: str) -> list[str]:
    """Those of a line of a history, which repeats the words of `place` away from their marks."""
    if not record.resolve(place):
        return []
    words = []
    if has_failed(record, place):
        words.append(_ABOUT_A_FAILED_QUOTATION)
    if is_unchecked(record, place) and not is_unchecked(record, change):
        words.append(_ABOUT_THE_UNCHECKED)
    # A row's own history stands beneath its caveats, and need not repeat them on each line.
    if not ROW.holds(place):
        words += caveats(record, place)
    return words


@derived
def caveats_in(record: Snapshot, entry: str) -> dict[str, list[str]]:
    """By whole id, for each thing in an entry that has any."""
    if record.as_of and _is_an_untroubled_past(record):
        return {}
    found: dict[str, set[str]] = {}
    for ref, grounds in _grounds_by_dependent(record, entry).items():
        found[ref] = _caveats_from(record, grounds)
        if ROW.holds(ref) and _counts_on_an_unchecked_reading(record, ref):
            found[ref].add(ON_THE_UNCHECKED)
        # What its own mark says need not be said again.
        if ON_THE_UNCHECKED in found[ref] and is_unchecked(record, ref):
            found[ref].remove(ON_THE_UNCHECKED)
    if _is_from_a_retracted_work(record, entry):
        for ref in contents(record, entry):
            words = found.setdefault(ref, set())
            words.discard(_ON_A_RETRACTED_WORK)
            words.add(FROM_A_RETRACTED_WORK)
    return {ref: sorted(words, key=_ORDER.index) for ref, words in found.items() if words}


@derived
def _is_an_untroubled_past(record: Snapshot) -> bool:
    """A site shows many past days, and this spares most of them every walk.

    Today's pages do not ask it, since all would then be made again after any correction.
    """
    if record.settings.has_agents:
        return False
    changed_works = filter(WORK.names, record.ids_having(holding, CHANGES))
    return not any(_is_retracted(record, work) for work in changed_works)


def _counts_on_an_unchecked_reading(record: Snapshot, ref: str) -> bool:
    if not record.settings.has_agents or not is_evidence(record, ref):
        return False
    return bool(unchecked_sole_readings(record, ref))


def _grounds_by_dependent(record: Snapshot, entry: str) -> dict[str, list[str]]:
    """A row or part depends on more than it names, so the walk starts at the thing itself."""
    if ROW.names(entry):
        parts = [ref for ref in contents(record, entry) if PART.names(ref)]
        return {ref: [ref] for ref in (entry, *parts)}
    grounds = grounds_in(record, entry)
    return {ref: grounds[ref] for ref in grounds if is_evidence(record, ref)}


def _caveats_from(record: Snapshot, grounds: list[str]) -> set[str]:
    words = set(_caveats_beneath(record, grounds))
    if any(WORK.names(ground) and is_unchecked(record, ground) for ground in grounds):
        words.add(ON_THE_UNCHECKED)
    return words


@closure
def _caveats_beneath(record: Snapshot, start: str) -> Nearby:
    near, onward = beneath_up_to_other_rows(record, start, or_claims=True)
    words = {_caveat_raised_by(record, ground) for ground in near if is_evidence(record, ground)}
    if any(has_failed(record, ground) for ground in near):
        words.add(_ON_A_FAILED_QUOTATION)
    if any(_is_in_a_note_changed_unseen(record, ground) for ground in near):
        words.add(ON_THE_UNCHECKED)
    words.discard("")
    return Nearby(frozenset(words), onward)


def _is_in_a_note_changed_unseen(record: Snapshot, ground: str) -> bool:
    if not NOTE.holds(ground):
        return False
    if has_unchecked_footing(record, ids.entry_of(ground)):
        return True
    return bool(unchecked_successors(record, ground))


def _caveat_raised_by(record: Snapshot, ground: str) -> str:
    """That an agent filed a work casts no doubt on what a person has read in it."""
    if WORK.names(ground):
        return _ON_A_RETRACTED_WORK if _is_retracted(record, ground) else ""
    return ON_THE_UNCHECKED if is_unchecked(record, ground) else ""


def _is_from_a_retracted_work(record: Snapshot, entry: str) -> bool:
    work = record.work_of(entry)
    return work is not None and _is_retracted(record, work)


def _is_retracted(record: Snapshot, work: str) -> bool:
    if not record.outlines[work].has_changes:
        return False
    return any(challenge.kind == RETRACTION.name for challenge in against(record, work))
