"""What depends on what, at any depth, as the record stands.

Each answer is a walk over the graph of `edges.py`, with its own rule for where to stop.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps

from record.analysis.challenges import challenge_named
from record.analysis.edges import (
    Period,
    Reason,
    Upward,
    contents,
    dependencies_of,
    edges_written_in,
    inside,
)
from record.analysis.standing import is_evidence, is_live
from record.analysis.walker import reachable, walk
from record.engine.closure import Closure, Nearby
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import CLAIM, CORRECTION, NOTICE, ROW


def rests_on(record: Snapshot, ref: str) -> list[str]:
    """What it names in `rests_on`, and in any other link that is declared with `depends`."""
    return grounds_in(record, ids.entry_of(ref)).get(ref, [])


@derived
def grounds_in(record: Snapshot, entry: str) -> dict[str, list[str]]:
    """What an entry and each of its items rest on, by whole id."""
    grounds: dict[str, list[str]] = {}
    for edge in edges_written_in(record, entry, Reason.RESTS_ON):
        grounds.setdefault(edge.dependent, []).append(edge.ground)
    # Two links of one holder may name the same thing.
    return {dependent: list(dict.fromkeys(refs)) for dependent, refs in grounds.items()}


def impact(record: Snapshot, ref: str, *, through_readings: bool = True) -> dict[str, str]:
    """Everything live that depends on this, nearest first, each with the step before it.

    For a correction or a notice, that includes all that depends on its target. With
    `through_readings`, it includes what only an error in one of these claims would reach.
    """
    starts = contents(record, ref)
    possibly_in_error = set(starts)
    if CORRECTION.names(ref) or NOTICE.names(ref):
        challenge = challenge_named(record, ref)
        if challenge:
            for target in challenge.targets:
                starts += contents(record, target)
            possibly_in_error.update(filter(challenge.is_an_error_in, challenge.targets))

    upward = Upward(record)

    def live_dependents(ground: str) -> Iterator[str]:
        follows_readings = through_readings and ground in possibly_in_error
        for edge in upward.edges_from(ground):
            if edge.reason is Reason.DRAWN_FROM and not follows_readings:
                continue
            if is_live(record, edge.dependent):
                yield edge.dependent

    return dict(walk(starts, live_dependents))


def all_grounds(record: Snapshot, starts: Iterable[str]) -> set[str]:
    """These, and all that they rest on however indirectly, whether it is live or not."""

    def rested_on(ref: str) -> list[str]:
        return rests_on(record, ref) + inside(record, ref)

    return reachable(starts, rested_on)


def closure(
    look: Callable[[Snapshot, str], Nearby],
) -> Callable[[Snapshot, Iterable[str]], frozenset[str]]:
    """Make a function that gathers all that `look` finds from some things, and onward of them."""
    totals = Closure(look)

    def gather(record: Snapshot, refs: Iterable[str]) -> frozenset[str]:
        starts = list(refs)
        total = totals.gather(record, starts)
        if total is not None:
            return total
        on_the_way = reachable(starts, lambda ref: totals.nearby(record, ref).onward)
        return frozenset[str]().union(*(totals.nearby(record, ref).found for ref in on_the_way))

    return gather


def gather_beneath(
    is_wanted: Callable[[Snapshot, str], bool],
) -> Callable[[Snapshot, Iterable[str]], frozenset[str]]:
    """Turn a test into a function that gives all that passes it, among or beneath some things.

    The answer for each row on the way is cached, so a chain of rows is walked only once.
    """

    # The cache is keyed by the function's name, so each test must lend its own.
    @wraps(is_wanted)
    def wanted_nearby(record: Snapshot, ref: str) -> Nearby:
        near, in_other_rows = beneath_up_to_other_rows(record, ref)
        wanted = frozenset(ground for ground in near if is_wanted(record, ground))
        return Nearby(wanted, in_other_rows)

    return closure(wanted_nearby)


def all_beneath(record: Snapshot, ref: str) -> frozenset[str]:
    """This, and all that it depends on by any kind of edge."""
    return _everything_beneath(record, [ref])


def _anything(record: Snapshot, ref: str) -> bool:
    return True


_everything_beneath = gather_beneath(_anything)


def beneath_up_to_other_rows(record: Snapshot, start: str, *, or_claims: bool = False) -> Nearby:
    """Walk down through what is evidence, and stop on reaching anything in another row.

    A question that is asked of every claim stops at other claims too, so that the claims of a
    chain share their answers.
    """
    home = ids.entry_of(start)
    stops = set()

    def grounds_to_walk(ref: str) -> Iterator[str]:
        for ground in _direct_grounds_of_evidence(record, ref):
            is_in_another_row = ROW.holds(ground) and ids.entry_of(ground) != home
            if is_in_another_row or (or_claims and CLAIM.names(ground)):
                stops.add(ground)
            else:
                yield ground

    near = reachable([start], grounds_to_walk)
    return Nearby(frozenset(near), frozenset(stops))


@derived
def _direct_grounds_of_evidence(record: Snapshot, ref: str) -> list[str]:
    """Nothing passes through what is no evidence. An entry's corrections are not its grounds."""
    if not is_evidence(record, ref):
        return []
    edges = list(dependencies_of(record, ref))
    if record.settings.has_agents:
        # That an agent dropped a link is only proposed, so it is followed down as it is up.
        edges += dependencies_of(record, ref, Period.DROPPED)
    # What was drawn from a work does not rest on its readings, though an error in one reaches it.
    grounds = [edge.ground for edge in edges if edge.reason is not Reason.DRAWN_FROM]
    grounds += [inner for inner in inside(record, ref) if not CORRECTION.names(inner)]
    return grounds
