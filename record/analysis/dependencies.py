"""What depends on what. Drafts are no evidence, and so have no place here."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from record.analysis.challenges import challenge_named
from record.analysis.evidence import bearings_in, citing_parts, readings_of
from record.analysis.links import linked_entries
from record.analysis.standing import is_live
from record.model import ids
from record.model.kinds import CORRECTION, NOTICE, ROW, WORK
from record.model.outline import BearingOutline, ClaimOutline, PartOutline
from record.workspace.snapshot import Snapshot, derived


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
    return [ref, *(f"{ref}.{name}" for name in (*outline.items, *outline.sections.split()))] if outline else [ref]


def rests_on(record: Snapshot, ref: str) -> list[str]:
    return grounds_in(record, ids.entry_of(ref)).get(ref, [])


@derived
def grounds_in(record: Snapshot, entry: str) -> dict[str, list[str]]:
    """For an entry and each of its items, what its dependency links name."""
    outline, found = record.outlines[entry], {}
    for item, references in outline.holders() if not outline.draft else ():
        links = record.registry.links_of(entry, item)
        if refs := [ref for field, refs in references.items() if links[field].depends for ref in refs]:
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
    structural = {ref: [Dependent(one, False) for one in refs] for ref, refs in _structure(record, entry)}
    return Onward(resting, structural)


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
    yield from ((bearing.id, bearing.on) for bearings in bearings_in(record, entry).values() for bearing in bearings)
    yield from ((f"{entry}.{name}", [entry]) for name, _ in record.outlines[entry].each(PartOutline))


def impact(record: Snapshot, ref: str) -> dict[str, str]:
    """Everything live that depends on this, nearest first, each with the step before it."""
    challenge = challenge_named(record, ref) if CORRECTION.names(ref) or NOTICE.names(ref) else None
    starts = dict.fromkeys(
        inner for start in (ref, *(challenge.targets if challenge else ())) for inner in contents(record, start)
    )
    queue, via, opened = deque(starts), {}, set[str]()
    while queue:
        current = queue.popleft()
        for dependent, _ in dependents(record, current, opened):
            if dependent not in via and dependent not in starts and is_live(record, dependent):
                via[dependent] = current
                queue.append(dependent)
    return via


def all_grounds(record: Snapshot, starts: Iterable[str], within_row: str = "") -> set[str]:
    """These, and all that they rest on, however indirectly. With `within_row`, no other row is entered."""
    found, pending = set[str](), list(starts)
    while pending:
        ref = pending.pop()
        if ref not in found:
            found.add(ref)
            if not (within_row and ROW.holds(ref) and ids.entry_of(ref) != within_row):
                pending += [*rests_on(record, ref), *contents(record, ref)[1:]]
    return found
