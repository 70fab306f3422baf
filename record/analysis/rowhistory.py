"""Which dated changes concern a row. What was once in its history stays there."""

from collections.abc import Iterable, Iterator

from record.analysis.challenges import (
    Challenge,
    challenges_ever_in,
    entries_with_changes,
)
from record.analysis.dependencies import contents
from record.analysis.evidence import FOOTING_OF_A_NOTE
from record.analysis.lineage import (
    Lineage,
    Until,
    bearings_ever,
    extend,
    grounds_ever,
    lineage,
    links_ever,
    readings_ever,
    works_beneath,
)
from record.engine.closure import Nearby, closure
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import CLAIM, CORRECTION, NOTE, NOTICE, PART
from record.model.outline import FOR_GOOD, CorrectionOutline, NoticeOutline, Outline
from record.model.places import DRAFT, WHOLE_ENTRY, Place
from record.model.terms import challenged_entries


def change_date(record: Snapshot, ref: str) -> str:
    """A dispute or a supersession may be younger than the claim or note that it is known by."""
    if CORRECTION.names(ref) or NOTICE.names(ref):
        return record.date_of(ref)
    return challenges_ever_in(record, ids.entry_of(ref))[ref].date


def chronological(record: Snapshot, changes: Iterable[str]) -> list[str]:
    return sorted(changes, key=lambda ref: (change_date(record, ref), ids.sort_key(ref)))


def corrections_and_notices(outline: Outline) -> list[str]:
    changes = (
        name
        for name, item in outline.items.items()
        if isinstance(item, CorrectionOutline | NoticeOutline)
    )
    return [f"{outline.id}.{name}" for name in changes]


def all_changes(record: Snapshot) -> list[str]:
    """Every correction, notice, dispute and supersession, oldest first."""
    found = set[str]()
    for outline in entries_with_changes(record):
        found.update(corrections_and_notices(outline), challenges_ever_in(record, outline.id))
    return chronological(record, found)


@derived
def row_changes(record: Snapshot, row: str) -> list[str]:
    bearings = Until()
    for judging in bearings_ever(record, row).values():
        extend(bearings, judging)
    own = dict.fromkeys(contents(record, row), FOR_GOOD) | bearings
    found = {*corrections_and_notices(record.outlines[row]), *_of_the_evidence(record, bearings)}
    for work, until in _works_of(record, own).items():
        found.update(_until(record, changes_of_a_work(record, work), until))
    near = _beneath(record, row, {row: FOR_GOOD}, {})
    found.update(_challenges_beneath(record, near), _challenges_beyond(record, near.unopened))
    return chronological(record, _with_their_corrections(record, found))


@derived
def changes_of_a_work(record: Snapshot, work: str) -> list[str]:
    """What a row takes into its history with a work: all of the work's, and all that alters how far it was read."""
    outline = record.outlines[work]
    found = corrections_and_notices(outline) if outline.has_been_ready else []
    for note, until in readings_ever(record, work).items():
        footing = (
            ref for ref, place in _corrections(record, note) if _is_footing(record, ref, place)
        )
        replacements = (one.id for one in _ever_against(record, note) if note in one.targets)
        found += _until(record, [*footing, *replacements], until)
    return found


@closure
def _challenges_beyond(record: Snapshot, ref: str) -> Nearby:
    """Those against what a row or part depends on."""
    starts, since = Until(), Until()
    for ground, until, written in grounds_ever(record, ref):
        extend(starts, {ground: until})
        since[ground] = min(written, since.get(ground, FOR_GOOD))
    near = _beneath(record, ids.entry_of(ref), starts, since)
    return Nearby(frozenset(_challenges_beneath(record, near)), frozenset(near.unopened))


def _beneath(record: Snapshot, row: str, starts: Until, since: Until) -> Lineage:
    while True:
        beneath = lineage(record, starts, through_rows=True, home=row, since=since)
        # A work may depend on more, through a declared link.
        works = _works_of(record, beneath.reached) if record.registry.declarations else {}
        more = {
            ref: min(day, until)
            for work, until in works.items()
            for ref, day in links_ever(record, work).grounds.get(work, {}).items()
        }
        if more.keys() <= starts.keys():
            return beneath
        starts, since = starts | more, since | dict.fromkeys(more, "")


def _of_the_evidence(record: Snapshot, bearings: Until) -> Iterator[str]:
    """Corrections of the bearings and of what they rest on, and of the fields and sections of the bearings' notes."""
    grounds, bearing_notes = (
        lineage(record, bearings, through_rows=False).reached,
        _by_entry(bearings),
    )
    for entry, entry_until in _by_entry(grounds).items():
        items = record.outlines[entry].items
        for ref, place in _corrections(record, entry):
            until = (
                entry_until
                if _is_footing(record, ref, place)
                else grounds.get(ids.within(entry, place.name), "")
            )
            if place.name not in items:
                until = max(until, bearing_notes.get(entry, ""))
            yield from _until(record, [ref], until) if until else ()


def _challenges_beneath(record: Snapshot, beneath: Lineage) -> Iterator[str]:
    for entry, entry_until in _by_entry(beneath.reached).items():
        for challenge in _ever_against(record, entry):
            for target in (one for one in challenge.targets if ids.entry_of(one) == entry):
                if _concerns_all_in_its_entry(challenge, target):
                    yield from [challenge.id] if challenge.date <= entry_until else []
                elif any(_reaches(challenge, ref, beneath) for ref in (target, entry)):
                    yield challenge.id
    for work, until in _works_of(record, beneath.reached).items():
        yield from (
            one.id
            for one in _ever_against(record, work)
            if _is_against_all_of(record, one, work) and one.date <= until
        )


def _is_against_all_of(record: Snapshot, challenge: Challenge, work: str) -> bool:
    return any(target == work or not record.resolve(target) for target in challenge.targets)


def _concerns_all_in_its_entry(challenge: Challenge, target: str) -> bool:
    name = ids.name_of(target)
    return not name or name in FOOTING_OF_A_NOTE or (challenge.restates and not PART.names(target))


def _reaches(challenge: Challenge, ref: str, beneath: Lineage) -> bool:
    """Not if the link ended before it, nor if all that relies on the target was written on the corrected text."""
    if challenge.date > beneath.reached.get(ref, ""):
        return False
    return (
        challenge.kind not in ("error", "update")
        or challenge.restates
        or beneath.relied_on_since[ref] <= challenge.date
    )


def _with_their_corrections(record: Snapshot, changes: set[str]) -> set[str]:
    """And what mended or lifted any of them."""
    found = set(changes)
    for entry in set(map(ids.entry_of, changes)):
        outline = record.outlines[entry]
        inside = [
            ref for ref in (entry, *(f"{entry}.{name}" for name in outline.items)) if ref in changes
        ]
        if any(map(NOTICE.names, inside)):
            found.update(
                f"{entry}.{name}"
                for name, one in outline.each(NoticeOutline)
                if one.kind == "reinstatement"
            )
        opposes = any(NOTE.names(ref) or CLAIM.names(ref) for ref in inside)
        # Oldest first, so that a correction is found before those that correct it.
        for ref, place in _corrections(record, entry):
            if place.name or place.field in ("disputes", "supersedes"):
                found.update([ref] if ids.within(entry, place.name) in found else [])
            elif opposes and place in (WHOLE_ENTRY, DRAFT):
                found.add(ref)
    return found


@derived
def _ever_against(record: Snapshot, entry: str) -> list[Challenge]:
    """The challenges, standing or lifted, that have had a target in an entry."""
    holders = dict.fromkeys([entry, *(one.id for one in record.naming(challenged_entries, entry))])
    found = (one for holder in holders for one in challenges_ever_in(record, holder).values())
    return [one for one in found if any(ids.entry_of(target) == entry for target in one.targets)]


@derived
def _corrections(record: Snapshot, entry: str) -> list[tuple[str, Place]]:
    outline = record.outlines[entry]
    corrections = outline.corrections() if outline.has_been_ready else []
    return [(f"{entry}.{name}", one.place) for name, one in corrections if one.place is not None]


def _is_footing(record: Snapshot, correction: str, place: Place) -> bool:
    """Whether all in the entry stands or falls with this place."""
    spec = record.registry.spec_of(ids.entry_of(correction), place)
    return place == WHOLE_ENTRY or bool(spec and (spec.retired or spec.name in FOOTING_OF_A_NOTE))


def _works_of(record: Snapshot, refs: Until) -> Until:
    """The claims and bearings of a note share its work, so one of them stands for all."""
    found, standing_for = Until(), dict[str, tuple[str, str]]()
    for ref, until in refs.items():
        entry, _, name = ref.partition(".")
        kind = entry + name[:1] if NOTE.holds(entry) else ref
        standing_for[kind] = max((until, ref), standing_for.get(kind, ("", "")))
    for until, ref in standing_for.values():
        extend(found, works_beneath(record, ref), until)
    return found


def _by_entry(refs: Until) -> Until:
    found = Until()
    for ref, until in refs.items():
        if until > found.get(entry := ref.partition(".")[0], ""):
            found[entry] = until
    return found


def _until(record: Snapshot, changes: Iterable[str], day: str) -> list[str]:
    return [ref for ref in changes if day == FOR_GOOD or change_date(record, ref) <= day]
