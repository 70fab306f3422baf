"""How far each challenge reaches. Each exception has a function here, and an example in docs/staleness.md."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.challenges import SUPERSESSION, Challenge, all_challenges, challenge_named
from record.analysis.dependencies import Dependent, contents, dependents
from record.analysis.evidence import bearings_on
from record.analysis.reviews import Cleared, cleared
from record.analysis.standing import is_live
from record.model import ids
from record.model.kinds import BEARING, NOTE, ROW
from record.workspace.snapshot import Snapshot, derived

_PATH_ENDS = 3


class Reached(NamedTuple):
    via: str
    # The first few steps, kept so that showing a long path does not walk it.
    head: tuple[str, ...]
    depth: int


# Nearest first.
Spread = dict[str, Reached]


@derived
def spread_of(record: Snapshot, name: str) -> Spread:
    """What is stale because of this. Nothing, if it is no challenge."""
    challenge = challenge_named(record, name)
    return _spread(record, challenge, cleared(record, name)) if challenge else {}


def unreviewed_spread(record: Snapshot, name: str) -> Spread:
    """What would be stale, had nothing been reviewed."""
    challenge = challenge_named(record, name)
    return (
        _spread(record, challenge, Cleared()) if challenge and any(cleared(record, name)) else spread_of(record, name)
    )


def stale_since(record: Snapshot, ref: str) -> list[str]:
    """The challenges that make this stale."""
    return [name for name in challenges_reaching(record, ids.entry_of(ref)) if ref in spread_of(record, name)]


def challenges_reaching(record: Snapshot, entry: str) -> list[str]:
    """Those that make an entry, or something in it, stale."""
    return _by_entry(record).get(entry, [])


@derived
def _by_entry(record: Snapshot) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for challenge in all_challenges(record):
        for entry in stale_by_entry(record, challenge.id):
            found.setdefault(entry, []).append(challenge.id)
    return found


@derived
def stale_by_entry(record: Snapshot, challenge: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for ref in spread_of(record, challenge):
        found.setdefault(ids.entry_of(ref), []).append(ref)
    return found


def path_to(record: Snapshot, challenge: str, ref: str) -> str:
    spread = spread_of(record, challenge)
    _, head, depth = spread[ref]
    tail: list[str] = []
    while len(tail) < min(_PATH_ENDS, depth - len(head)):
        tail.insert(0, ref)
        ref = spread[ref].via
    left_out = depth - len(head) - len(tail)
    return " → ".join([challenge, *head, *([f"({left_out:,} more)"] if left_out else []), *tail])


def _spread(record: Snapshot, challenge: Challenge, reviewed: Cleared) -> Spread:
    challenged = dict.fromkeys(ref for target in challenge.targets for ref in contents(record, target))
    raiser, spread, queue = _spared_raiser(challenge), Spread(), deque[str]()

    def reach(dependent: Dependent, via: str, head: tuple[str, ...], depth: int) -> None:
        ref = dependent.id
        if ref in spread or ref in challenged or reviewed.covers(ref) or ids.entry_of(ref) == raiser:
            return
        if _can_go_stale(record, ref) and not _is_rows_own_change(challenge, dependent):
            spread[ref] = Reached(via, (*head, ref)[:_PATH_ENDS], depth + 1)
            queue.append(ref)

    opened = set[str]()
    for seed in challenged:
        head = (seed,) if BEARING.names(seed) else ()
        for dependent in dependents(record, seed, opened):
            if not _written_in_knowledge_of(record, challenge, seed, dependent):
                reach(dependent, seed, head, len(head))
    for bearing in _judged_the_earlier_statement(record, challenge):
        reach(Dependent(bearing, False), challenge.targets[0], (), 0)
    # What a date spared from the challenge itself may still be reached through something stale.
    opened.clear()
    while queue:
        current = queue.popleft()
        for dependent in dependents(record, current, opened):
            reach(dependent, current, spread[current].head, spread[current].depth)
    return spread


def _can_go_stale(record: Snapshot, ref: str) -> bool:
    """What is withdrawn or superseded gets no warnings, and a damaged file may hold a review that was not read."""
    return is_live(record, ref) and not record.outlines[ids.entry_of(ref)].damaged


def _written_in_knowledge_of(record: Snapshot, challenge: Challenge, ground: str, dependent: Dependent) -> bool:
    """A direct dependent written on a later day saw the corrected text, or saw that the bearing was gone."""
    saw_it = challenge.kind in ("error", "update") or _ends_a_bearing_on(challenge, ground, dependent)
    return saw_it and record.date_of(dependent.id) > challenge.date


def _ends_a_bearing_on(challenge: Challenge, ground: str, dependent: Dependent) -> bool:
    return challenge.kind in ("withdrawal", SUPERSESSION) and BEARING.names(ground) and not dependent.rests


def _is_rows_own_change(challenge: Challenge, dependent: Dependent) -> bool:
    """A row's own corrections do not make it stale, and reach its parts only through `rests_on`."""
    row = ids.entry_of(challenge.id)
    is_in_row = ROW.names(row) and ids.entry_of(dependent.id) == row
    return is_in_row and (dependent.id == row or not dependent.rests)


def _judged_the_earlier_statement(record: Snapshot, challenge: Challenge) -> Iterator[str]:
    """The bearings that were written before a row or part was restated judged a different idea."""
    row, restated = ids.entry_of(challenge.id), challenge.targets[0]
    for bearing in bearings_on(record, row) if challenge.restates else ():
        if restated in (f"{row}.statement", *bearing.on) and record.date_of(bearing.id) <= challenge.date:
            yield bearing.id


def _spared_raiser(challenge: Challenge) -> str:
    """The note that raised a challenge is not made stale by it, unless the challenged item is its own."""
    is_own = any(ids.entry_of(target) == challenge.raiser for target in challenge.targets)
    return challenge.raiser if NOTE.names(challenge.raiser) and not is_own else ""
