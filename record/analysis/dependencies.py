"""What depends on what. Drafts are no evidence, and so have no place here."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from record.analysis.authorship import is_unsigned
from record.analysis.challenges import challenge_named
from record.analysis.evidence import (
    bearings_in,
    bearings_on,
    cites,
    citing_parts,
    former_parts,
    live_parts,
    names_its_works,
    readings_of,
)
from record.analysis.standing import is_evidence, is_live
from record.engine.closure import Nearby, closure
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import BEARING, CLAIM, CORRECTION, NOTICE, PART, ROW, WORK
from record.model.outline import BearingOutline, ClaimOutline, PartOutline
from record.model.terms import formerly_linked_entries, linked_entries


class Dependent(NamedTuple):
    id: str
    # Through `rests_on` or the like, and not through the structure of notes and rows.
    rests: bool


class Onward(NamedTuple):
    """What directly depends on the things in one entry."""

    # By the item or section rested on, and under the entry's own id what rests on all of it.
    resting: dict[str, list[Dependent]]
    # A work's claims, bearings and citing parts; a bearing's parts; a part's row.
    structural: dict[str, list[Dependent]]


def contents(record: Snapshot, ref: str) -> list[str]:
    """A reference, and for a whole entry all that is in it."""
    outline = None if "." in ref else record.outlines[ref]
    return (
        [ref, *(f"{ref}.{name}" for name in (*outline.items, *outline.sections.split()))]
        if outline
        else [ref]
    )


def rests_on(record: Snapshot, ref: str) -> list[str]:
    return grounds_in(record, ids.entry_of(ref)).get(ref, [])


@derived
def grounds_in(record: Snapshot, entry: str) -> dict[str, list[str]]:
    """For an entry and each of its items, what its dependency links name."""
    outline, found = record.outlines[entry], {}
    for item, references in outline.holders() if not outline.draft else ():
        links = record.registry.links_of(entry, item)
        if refs := [
            ref for field, refs in references.items() if links[field].depends for ref in refs
        ]:
            found[ids.within(entry, item)] = record.resolve_all(refs)
    return found


def dependents(record: Snapshot, ref: str, opened: set[str]) -> Iterator[Dependent]:
    """What rests on a whole entry is given once for all that the entry holds: `opened` keeps those entries."""
    entry = ids.entry_of(ref)
    resting, structural = onward(record, entry)
    if ref != entry:
        yield from resting.get(ref, ())
    if entry not in opened:
        opened.add(entry)
        yield from resting.get(entry, ())
    yield from structural.get(ref, ())


@derived
def onward(record: Snapshot, entry: str) -> Onward:
    resting: dict[str, list[Dependent]] = {}
    for holder in record.naming(linked_entries, entry):
        for ground, dependent in _resting_by_entry(record, holder.id).get(entry, ()):
            resting.setdefault(ground, []).append(Dependent(dependent, True))
    structural = {
        ref: [Dependent(one, False) for one in refs] for ref, refs in _structure(record, entry)
    }
    near = (
        [record.outlines[entry], *record.naming(formerly_linked_entries, entry)]
        if record.settings.has_agents
        else []
    )
    for name in dict.fromkeys(outline.id for outline in near if outline.has_changes):
        for ground, one in _links_that_an_agent_dropped(record, name):
            if ids.entry_of(ground) == entry:
                (resting if one.rests else structural).setdefault(ground, []).append(one)
    return Onward(resting, structural)


def _links_that_an_agent_dropped(record: Snapshot, entry: str) -> Iterator[tuple[str, Dependent]]:
    """Each ground and its dependent. They hold until a person signs the correction off, or it would clear them."""
    outline = record.outlines[entry]
    for name, correction in outline.corrections() if not outline.draft else ():
        if (
            not correction.place
            or not correction.former
            or not is_unsigned(record, f"{entry}.{name}")
        ):
            continue
        holder, links = (
            ids.within(entry, correction.place.name),
            record.registry.links_of(entry, correction.place.name),
        )
        yield from (
            (holder, Dependent(part, False)) for part in former_parts(record, f"{entry}.{name}")
        )
        for field, refs in correction.former.items():
            if links[field].depends:
                yield from (
                    (ground, Dependent(holder, True)) for ground in record.resolve_all(refs)
                )
            elif names_its_works(entry, field):
                inside = [one for one in contents(record, holder) if stands_on_a_work(one)] or [
                    holder
                ]
                yield from (
                    (work, Dependent(one, False))
                    for work in record.resolve_all(refs)
                    for one in inside
                )


def stands_on_a_work(ref: str) -> bool:
    return CLAIM.names(ref) or BEARING.names(ref) or PART.names(ref)


@derived
def _resting_by_entry(record: Snapshot, entry: str) -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = {}
    for dependent, grounds in grounds_in(record, entry).items():
        for ground in grounds:
            found.setdefault(ids.entry_of(ground), []).append((ground, dependent))
    return found


def _structure(record: Snapshot, entry: str) -> Iterator[tuple[str, Iterable[str]]]:
    if WORK.names(entry):
        found_in_it = [
            f"{note.id}.{name}"
            for note in readings_of(record, entry)
            for name, item in note.items.items()
            if isinstance(item, ClaimOutline | BearingOutline)
        ]
        yield entry, [*found_in_it, *citing_parts(record, entry)]
    yield from (
        (bearing.id, bearing.on)
        for bearings in bearings_in(record, entry).values()
        for bearing in bearings
    )
    yield from (
        (f"{entry}.{name}", [entry]) for name, _ in record.outlines[entry].each(PartOutline)
    )


def impact(record: Snapshot, ref: str) -> dict[str, str]:
    """Everything live that depends on this, nearest first, each with the step before it."""
    challenge = challenge_named(record, ref) if CORRECTION.names(ref) or NOTICE.names(ref) else None
    starts = dict.fromkeys(
        inner
        for start in (ref, *(challenge.targets if challenge else ()))
        for inner in contents(record, start)
    )
    queue, via, opened = deque(starts), {}, set[str]()
    while queue:
        current = queue.popleft()
        for dependent, _ in dependents(record, current, opened):
            if dependent not in via and dependent not in starts and is_live(record, dependent):
                via[dependent] = current
                queue.append(dependent)
    return via


def all_grounds(record: Snapshot, starts: Iterable[str]) -> set[str]:
    """These, and all that they rest on, however indirectly."""
    found, pending = set[str](), list(starts)
    while pending:
        ref = pending.pop()
        if ref not in found:
            found.add(ref)
            pending += [*rests_on(record, ref), *contents(record, ref)[1:]]
    return found


def all_beneath(record: Snapshot, ref: str) -> frozenset[str]:
    return _all_beneath(record, [ref])


def just_beneath(record: Snapshot, ref: str) -> Nearby:
    """This, and all that it depends on by any kind of link, as `impact` would find it again, up to any other row."""
    found, in_other_rows, pending = set[str](), set[str](), [ref]
    while pending:
        current = pending.pop()
        if ROW.holds(current) and ids.entry_of(current) != ids.entry_of(ref):
            in_other_rows.add(current)
        elif current not in found:
            found.add(current)
            pending += _directly_beneath(record, current) if is_evidence(record, current) else ()
    return Nearby(frozenset(found), frozenset(in_other_rows))


_all_beneath = closure(just_beneath)


@derived
def _directly_beneath(record: Snapshot, ref: str) -> list[str]:
    entry = ids.entry_of(ref)
    found = [
        *rests_on(record, ref),
        *(one for one in contents(record, ref)[1:] if not CORRECTION.names(one)),
    ]
    if ROW.names(ref) or PART.names(ref):
        found += [
            *(cites(record, ref) if ref in live_parts(record, entry) else ()),
            *(one.id for one in bearings_on(record, entry) if ref in one.on),
        ]
    elif stands_on_a_work(ref) and (work := record.work_of(entry)):
        found.append(work)
    return found
