"""Which dated changes concern a row. What was once in its history stays there.

A change is a correction, a notice, or the holder of a challenging link, and is given by whole id.
"""

from collections.abc import Iterable, Iterator

from record.analysis.challenges import Challenge, challenges_ever_in, entries_with_changes
from record.analysis.dependencies import closure
from record.analysis.edges import contents
from record.analysis.evidence import FOOTING_OF_A_NOTE
from record.analysis.lineage import (
    Lineage,
    Until,
    bearings_ever,
    grounds_ever,
    latest_days,
    lineage_beneath,
    lineage_of_row,
    works_beneath,
    works_credited,
)
from record.engine.closure import Nearby
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import CORRECTION, NOTE, NOTICE, PART
from record.model.outline import FOR_GOOD, CorrectionOutline, NoticeOutline, Outline
from record.model.places import DRAFT, WHOLE_ENTRY, Place
from record.model.terms import challenged_entries, formerly_linked_entries, linked_entries


def change_date(record: Snapshot, ref: str) -> str:
    """The day of a change. A challenging link may be younger than the holder it is known by."""
    if _is_a_link(ref):
        return challenges_ever_in(record, ids.entry_of(ref))[ref].date
    return record.date_of(ref)


def chronological(record: Snapshot, changes: Iterable[str]) -> list[str]:
    return sorted(changes, key=lambda ref: (change_date(record, ref), ids.sort_key(ref)))


def corrections_and_notices(outline: Outline) -> list[str]:
    return [
        f"{outline.id}.{name}"
        for name, item in outline.items.items()
        if isinstance(item, CorrectionOutline | NoticeOutline)
    ]


def all_changes(record: Snapshot) -> list[str]:
    """Every change in the record, oldest first."""
    changes: set[str] = set()
    for outline in entries_with_changes(record):
        changes.update(corrections_and_notices(outline))
        changes.update(challenges_ever_in(record, outline.id))
    return chronological(record, changes)


@derived
def row_changes(record: Snapshot, row: str) -> list[str]:
    """The changes in a row's history, oldest first."""
    changes = set(corrections_and_notices(record.outlines[row]))

    # Every change to the row's own evidence and works concerns it, even if it challenges nothing.
    bearings = bearings_ever(record, row)
    changes.update(_corrections_of_the_evidence(record, bearings))
    own = dict.fromkeys(contents(record, row), FOR_GOOD)
    for works in (works_beneath(record, own | bearings), works_credited(record, bearings)):
        for work, until in works.items():
            changes.update(_made_by(record, changes_of_a_work(record, work), day=until))

    # Further down, only challenges do.
    lineage = lineage_of_row(record, row)
    changes.update(_challenges_in_lineage(record, lineage))
    changes.update(_challenges_beneath(record, lineage.unopened))
    return chronological(record, _with_later_corrections(record, changes))


@derived
def changes_of_a_work(record: Snapshot, work: str) -> list[str]:
    """The changes that come with a work: its own, and those that alter how far it was read."""
    outline = record.outlines[work]
    changes = []
    if outline.has_been_ready:
        changes += corrections_and_notices(outline)

    for note, until in _readings_ever(record, work).items():
        of_the_note = []
        for correction, place in _placed_corrections(record, note):
            if _affects_the_whole_entry(record, note, place):
                of_the_note.append(correction)
        for challenge in _ever_against(record, note):
            if note in challenge.targets:
                of_the_note.append(challenge.id)
        changes += _made_by(record, of_the_note, day=until)
    return changes


def _readings_ever(record: Snapshot, work: str) -> Until:
    """The notes that are readings of a work, or once were."""
    readings = []
    for index in (linked_entries, formerly_linked_entries):
        for note in record.naming(index, work):
            if not NOTE.names(note.id) or not note.has_been_ready:
                continue
            for _, references, until in note.ever_held():
                if work in record.resolve_all(references.get("work", ())):
                    readings.append((note.id, until))
    return latest_days(readings)


def _corrections_of_the_evidence(record: Snapshot, bearings: Until) -> Iterator[str]:
    """Those of the bearings, of what they rest on, and of their notes' fields and sections."""
    grounds = grounds_ever(record, bearings)
    notes_of_bearings = _by_entry(bearings)
    for entry, entry_until in _by_entry(grounds).items():
        items = record.outlines[entry].items
        for correction, place in _placed_corrections(record, entry):
            if _affects_the_whole_entry(record, entry, place):
                until = entry_until
            else:
                until = grounds.get(ids.within(entry, place.name), "")
            if place.name not in items:
                until = max(until, notes_of_bearings.get(entry, ""))
            if until and record.date_of(correction) <= until:
                yield correction


@closure
def _challenges_beneath(record: Snapshot, ref: str) -> Nearby:
    """The challenges against what a row or part depends on."""
    lineage = lineage_beneath(record, ref)
    challenges = frozenset(_challenges_in_lineage(record, lineage))
    return Nearby(challenges, frozenset(lineage.unopened))


def _challenges_in_lineage(record: Snapshot, lineage: Lineage) -> Iterator[str]:
    """The challenges that struck something in a lineage while it was depended on."""
    for entry, until in _by_entry(lineage.reached).items():
        for challenge in _ever_against(record, entry):
            if _strikes_in_entry(challenge, entry, until, lineage):
                yield challenge.id
    for work, until in lineage.works.items():
        for challenge in _ever_against(record, work):
            if challenge.date <= until and _is_against_all_of(record, challenge, work):
                yield challenge.id
    for claim, since, until in lineage.drawn_from:
        for challenge in _ever_against(record, ids.entry_of(claim)):
            if challenge.is_an_error_in(claim) and since <= challenge.date <= until:
                yield challenge.id


def _strikes_in_entry(challenge: Challenge, entry: str, until: str, lineage: Lineage) -> bool:
    """`until` is the last day on which anything in the entry was depended on."""
    for target in challenge.targets:
        if ids.entry_of(target) != entry:
            continue
        if _concerns_all_in_its_entry(challenge, target):
            if challenge.date <= until:
                return True
        elif _strikes(challenge, target, lineage) or _strikes(challenge, entry, lineage):
            return True
    return False


def _concerns_all_in_its_entry(challenge: Challenge, target: str) -> bool:
    name = ids.name_of(target)
    if not name or name in FOOTING_OF_A_NOTE:
        return True
    restates_the_row = challenge.restates and not PART.names(target)
    return restates_the_row


def _strikes(challenge: Challenge, ref: str, lineage: Lineage) -> bool:
    """It does not if the link ended first, or if all who rely on `ref` saw the corrected text."""
    if ref not in lineage.reached or challenge.date > lineage.reached[ref]:
        return False
    if challenge.rewrites and not challenge.restates:
        return lineage.relied_on_since[ref] <= challenge.date
    return True


def _is_against_all_of(record: Snapshot, challenge: Challenge, work: str) -> bool:
    """A target that does not resolve is a declared field of the work, which falls with it."""
    return any(target == work or not record.resolve(target) for target in challenge.targets)


def _with_later_corrections(record: Snapshot, changes: set[str]) -> set[str]:
    """These changes, and whatever later mended or lifted any of them."""
    by_entry: dict[str, set[str]] = {}
    for change in changes:
        by_entry.setdefault(ids.entry_of(change), set()).add(change)
    with_sequels: set[str] = set()
    for entry, in_entry in by_entry.items():
        with_sequels |= _with_sequels_in(record, entry, in_entry)
    return with_sequels


def _with_sequels_in(record: Snapshot, entry: str, changes: set[str]) -> set[str]:
    included = set(changes)
    if any(NOTICE.names(change) for change in changes):
        for name, notice in record.outlines[entry].items_of_type(NoticeOutline):
            if notice.kind == "reinstatement":
                included.add(f"{entry}.{name}")

    has_a_link = any(_is_a_link(change) for change in changes)
    challenging_fields = record.registry.model_of(entry).challenging_links()
    # Go from the oldest, so that a correction is included before those that correct it.
    for correction, place in _placed_corrections(record, entry):
        if place.name or place.field in challenging_fields:
            is_a_sequel = ids.within(entry, place.name) in included
        else:
            # To withdraw an entry, or to make it a draft, lifts the challenges of its links.
            is_a_sequel = has_a_link and place in (WHOLE_ENTRY, DRAFT)
        if is_a_sequel:
            included.add(correction)
    return included


def _is_a_link(change: str) -> bool:
    return not CORRECTION.names(change) and not NOTICE.names(change)


@derived
def _ever_against(record: Snapshot, entry: str) -> list[Challenge]:
    """The challenges, standing or lifted, that have had a target in an entry."""
    challengers = [outline.id for outline in record.naming(challenged_entries, entry)]
    challenges = []
    for challenger in dict.fromkeys([entry, *challengers]):
        for challenge in challenges_ever_in(record, challenger).values():
            if entry in map(ids.entry_of, challenge.targets):
                challenges.append(challenge)
    return challenges


@derived
def _placed_corrections(record: Snapshot, entry: str) -> list[tuple[str, Place]]:
    """Each correction whose target exists, with that target, oldest first."""
    outline = record.outlines[entry]
    if not outline.has_been_ready:
        return []
    return [
        (f"{entry}.{name}", correction.place)
        for name, correction in outline.corrections()
        if correction.place is not None
    ]


def _affects_the_whole_entry(record: Snapshot, entry: str, place: Place) -> bool:
    """Whether everything in the entry stands or falls with this place."""
    if place == WHOLE_ENTRY:
        return True
    spec = record.registry.spec_of(entry, place)
    if spec is None:
        return False
    return bool(spec.retired) or spec.name in FOOTING_OF_A_NOTE


def _by_entry(refs: Until) -> Until:
    """For each entry, the last day on which anything in it was depended on."""
    return latest_days((ids.entry_of(ref), until) for ref, until in refs.items() if until)


def _made_by(record: Snapshot, changes: list[str], day: str) -> list[str]:
    """The changes that were made on or before a day."""
    if day == FOR_GOOD:
        return changes
    return [change for change in changes if change_date(record, change) <= day]
