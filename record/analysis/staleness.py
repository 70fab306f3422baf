"""How far each challenge reaches. Each exception has a function here, and an example in docs/staleness.md."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from record.analysis.authorship import is_unsigned, unaware_of
from record.analysis.challenges import (
    Challenge,
    all_challenges,
    challenge_named,
    challenges_in,
)
from record.analysis.dependencies import Dependent, contents, dependents, onward
from record.analysis.evidence import FOOTING_OF_A_NOTE, bearings_on, former_parts, judged_parts
from record.analysis.reviews import Cleared, cleared
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import table
from record.model import ids
from record.model.kinds import BEARING, CLAIM, NOTE, ROW, WORK
from record.model.outline import BearingOutline
from record.model.terms import CHANGES, holding

_PATH_ENDS = 3
# Along a long path, every so many steps are remembered.
_TRAIL_MARKS = 16


# Each stale thing with the step before it, nearest first.
Spread = dict[str, str]


@derived
def spread_of(record: Snapshot, name: str) -> Spread:
    """What is stale because of this. Nothing, if it is no challenge."""
    challenge = challenge_named(record, name)
    return _spread(record, challenge, cleared(record, name)) if challenge else {}


def unreviewed_spread(record: Snapshot, name: str) -> Spread:
    """What would be stale, had nothing been reviewed."""
    challenge = challenge_named(record, name)
    return (
        _spread(record, challenge, Cleared())
        if challenge and any(cleared(record, name))
        else spread_of(record, name)
    )


def spread_if_written_later(record: Snapshot, name: str, later: Collection[str]) -> Spread:
    """What would be stale, had these been written on the day after the challenge."""
    challenge = challenge_named(record, name)
    return _spread(record, challenge, cleared(record, name), later) if challenge else {}


def spared_from_this_day_on(record: Snapshot, challenge: Challenge) -> list[str]:
    """The dependents that only their date could spare, and that are no older than the challenge."""
    opened, found = set[str](), list(_bearings_on_what_was_restated(record, challenge))
    for seed in (ref for target in challenge.targets for ref in _challenged_with(record, target)):
        direct = [*dependents(record, seed, opened), *_no_longer_judged(record, challenge, seed)]
        found += (one for one in direct if _spares_what_came_later(challenge, seed, one))
    others = (one.id for one in found if not _is_rows_own_change(challenge, one))
    return [ref for ref in dict.fromkeys(others) if record.date_of(ref) >= challenge.date]


def stale_since(record: Snapshot, ref: str) -> list[str]:
    """The challenges that make this stale."""
    cells = stale_things.at(record, ids.entry_of(ref)).values()
    return [name for cell in cells for name, refs in cell.items() if ref in refs]


def challenges_reaching(record: Snapshot, entry: str) -> list[str]:
    """Those that make an entry, or something in it, stale."""
    return [name for cell in stale_things.at(record, entry).values() for name in cell]


def all_stale(record: Snapshot) -> dict[str, set[str]]:
    """By challenge, in order of id."""
    found: dict[str, set[str]] = {one.id: set() for one in all_challenges(record)}
    for cell in (cell for cells in stale_things.whole(record).values() for cell in cells.values()):
        for name, refs in cell.items():
            found[name] |= refs
    return found


@table(dict[str, set[str]], among=(holding, CHANGES))
def stale_things(record: Snapshot, entry: str) -> dict[str, dict[str, set[str]]]:
    """What the challenges of an entry make stale: by the entry that it is in, and then by challenge."""
    found: dict[str, dict[str, set[str]]] = {}
    for challenge in challenges_in(record, entry):
        for holder, refs in stale_by_entry(record, challenge).items():
            found.setdefault(holder, {})[challenge] = set(refs)
    return found


@derived
def stale_by_entry(record: Snapshot, challenge: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for ref in spread_of(record, challenge):
        found[ref.partition(".")[0]].append(ref)
    return dict(found)


def path_to(record: Snapshot, challenge: str, ref: str) -> str:
    """Of a long path, only the ends."""
    spread = spread_of(record, challenge)
    head, depth = _trail(spread, _trails(record, challenge), ref)
    tail: list[str] = []
    while len(tail) < min(_PATH_ENDS, depth - len(head)):
        tail.insert(0, ref)
        ref = spread[ref]
    left_out = depth - len(head) - len(tail)
    return " → ".join([challenge, *head, *([f"({left_out:,} more)"] if left_out else []), *tail])


# The first few steps of a path, and its length.
Trail = tuple[tuple[str, ...], int]


@derived
def _trails(record: Snapshot, challenge: str) -> dict[str, Trail]:
    """Filled as paths are asked for, so that a long one is not walked again for each entry along it."""
    spread_of(record, challenge)
    return {}


def _trail(spread: Spread, known: dict[str, Trail], ref: str) -> Trail:
    steps, start = [], ref
    while start in spread and start not in known:
        steps.append(start)
        start = spread[start]
    head, depth = known.get(start) or (((start,), 1) if BEARING.names(start) else ((), 0))
    for step in reversed(steps):
        head, depth = head if len(head) == _PATH_ENDS else (*head, step), depth + 1
        if depth % _TRAIL_MARKS == 0:
            known[step] = head, depth
    return head, depth


def _spread(
    record: Snapshot, challenge: Challenge, reviewed: Cleared, later: Collection[str] = ()
) -> Spread:
    challenged = dict.fromkeys(
        ref for target in challenge.targets for ref in _challenged_with(record, target)
    )
    spared = _spared_entries(challenge, reviewed)
    stopped, spread, queue = {*challenged, *reviewed.places}, Spread(), list[str]()
    in_a_row = ROW.holds(challenge.id)

    def reach(candidates: Iterable[Dependent], via: str) -> None:
        for dependent in candidates:
            ref = dependent.id
            if ref in spread or ref in stopped or (spared and ids.entry_of(ref) in spared):
                continue
            if not (in_a_row and _is_rows_own_change(challenge, dependent)):
                spread[ref] = via
                queue.append(ref)

    def saw_it(dependent: Dependent) -> bool:
        is_later = record.date_of(dependent.id) > challenge.date or dependent.id in later
        return is_later and not _may_have_missed(record, challenge, dependent.id)

    opened = set[str]()
    for seed in challenged:
        direct = [*dependents(record, seed, opened), *_no_longer_judged(record, challenge, seed)]
        unaware = (
            one
            for one in direct
            if not (_spares_what_came_later(challenge, seed, one) and saw_it(one))
        )
        reach(_that_can_go_stale(record, unaware), seed)
    outdated = (one for one in _bearings_on_what_was_restated(record, challenge) if not saw_it(one))
    reach(_that_can_go_stale(record, outdated), challenge.targets[0])
    # What a date spared from the challenge itself may still be reached through something stale.
    opened.clear()
    entry, ahead = "", _Ahead({}, [], {})
    for current in queue:
        if (holder := current.partition(".")[0]) != entry:
            entry, ahead = holder, _ahead(record, holder)
        if entry in opened or not ahead.of_the_whole:
            reach(ahead.of_each.get(current, ()), current)
        else:
            opened.add(entry)
            reach(
                [
                    *ahead.resting.get(current, ()),
                    *ahead.of_the_whole,
                    *ahead.of_each.get(current, ()),
                ],
                current,
            )
    return spread


class _Ahead(NamedTuple):
    """What can go stale through the things in one entry. Many challenges walk the same links, so it is kept."""

    resting: dict[str, list[Dependent]]
    of_the_whole: list[Dependent]
    # What rests on each thing, and then what depends on it by structure.
    of_each: dict[str, list[Dependent]]


@derived
def _ahead(record: Snapshot, entry: str) -> _Ahead:
    resting, structural = (
        {ref: _that_can_go_stale(record, found) for ref, found in links.items()}
        for links in onward(record, entry)
    )
    of_the_whole = resting.pop(entry, [])
    of_each = {
        ref: [*resting.get(ref, ()), *structural.get(ref, ())] for ref in (*resting, *structural)
    }
    return _Ahead(resting, of_the_whole, of_each)


def _challenged_with(record: Snapshot, target: str) -> list[str]:
    """All in a whole entry. The findings of a note fall with its work, its depth or its being ready.

    A work's field is challenged only where it is declared so, and the work then falls with it.
    """
    entry, _, name = target.partition(".")
    if NOTE.names(entry) and name in FOOTING_OF_A_NOTE:
        findings = (
            ref for ref in contents(record, entry) if BEARING.names(ref) or CLAIM.names(ref)
        )
        return [target, *findings]
    is_field_of_a_work = WORK.names(entry) and name and not record.resolve(target)
    return [target, entry] if is_field_of_a_work else contents(record, target)


def _no_longer_judged(record: Snapshot, challenge: Challenge, ref: str) -> list[Dependent]:
    """The parts that lost a bearing when it was moved, or when its note became a draft again."""
    if not BEARING.names(ref):
        return []
    parts, bearing = former_parts(record, challenge.id), record.item(ref)
    if isinstance(bearing, BearingOutline) and record.outlines[ids.entry_of(ref)].draft:
        subjects = filter(ROW.holds, record.resolve_all([bearing.subject]))
        parts = tuple(part for subject in subjects for part in judged_parts(record, subject, ref))
    return [Dependent(part, False) for part in parts]


def _that_can_go_stale(record: Snapshot, candidates: Iterable[Dependent]) -> list[Dependent]:
    return [one for one in candidates if _can_go_stale(record, one.id)]


def _can_go_stale(record: Snapshot, ref: str) -> bool:
    """What is withdrawn or superseded gets no warnings, and a damaged file may hold a review that was not read."""
    return is_live(record, ref) and not record.outlines[ids.entry_of(ref)].damaged


def _spares_what_came_later(challenge: Challenge, ground: str, dependent: Dependent) -> bool:
    """A direct dependent written on a later day saw the corrected text, or saw that the bearing was gone."""
    return challenge.kind in ("error", "update") or _ends_a_bearing_on(challenge, ground, dependent)


def _may_have_missed(record: Snapshot, challenge: Challenge, ref: str) -> bool:
    """A later date proves nothing for what was written on another branch, or by an agent that nobody has checked."""
    return is_unsigned(record, ref) or challenge.id in unaware_of(record, ref)


def _ends_a_bearing_on(challenge: Challenge, ground: str, dependent: Dependent) -> bool:
    return challenge.ends and BEARING.names(ground) and not dependent.rests


def _is_rows_own_change(challenge: Challenge, dependent: Dependent) -> bool:
    """A row's own corrections do not make it stale, and reach its parts only through `rests_on`."""
    row = ids.entry_of(challenge.id)
    is_in_row = ROW.names(row) and ids.entry_of(dependent.id) == row
    return is_in_row and (dependent.id == row or not dependent.rests)


def _bearings_on_what_was_restated(record: Snapshot, challenge: Challenge) -> Iterator[Dependent]:
    """Those that were written before a row or part was restated judged a different idea."""
    row, restated = ids.entry_of(challenge.id), challenge.targets[0]
    for bearing in bearings_on(record, row) if challenge.restates else ():
        if restated in (f"{row}.statement", *bearing.on):
            yield Dependent(bearing.id, False)


def _spared_entries(challenge: Challenge, reviewed: Cleared) -> frozenset[str]:
    return (
        reviewed.whole_entries | {challenge.raiser}
        if _spares_its_raiser(challenge)
        else reviewed.whole_entries
    )


def _spares_its_raiser(challenge: Challenge) -> bool:
    """The note that raised a challenge is not made stale by it, unless the challenged item is its own."""
    return NOTE.names(challenge.raiser) and all(
        ids.entry_of(one) != challenge.raiser for one in challenge.targets
    )
