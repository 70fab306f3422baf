"""How far each challenge reaches.

Staleness is a walk up the dependency graph. Each rule that stops it has a function here, and an
example in docs/staleness.md.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from record.analysis.authorship import is_unsigned, unaware_of
from record.analysis.challenges import Challenge, all_challenges, challenge_named, challenges_in
from record.analysis.edges import (
    Dependency,
    Dependents,
    Reason,
    Upward,
    claims_and_bearings_of,
    contents,
    dependents_in,
)
from record.analysis.evidence import FOOTING_OF_A_NOTE, bearings_on, judged_parts
from record.analysis.reviews import Cleared, cleared
from record.analysis.standing import is_live
from record.analysis.walker import walk
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import table
from record.model import ids
from record.model.kinds import BEARING, CORRECTION, NOTE, ROW, WORK
from record.model.outline import BearingOutline, CorrectionOutline
from record.model.terms import CHANGES, holding

# Each stale thing with the step before it, nearest first.
Spread = dict[str, str]

# How many steps are shown at each end of a long path.
_STEPS_AT_EACH_END = 3


# What one challenge makes stale.


@derived
def spread_of(record: Snapshot, name: str) -> Spread:
    """What is stale because of this challenge. Empty if the id is not that of one that stands."""
    return spread_if_written_later(record, name, later=())


def spread_if_written_later(record: Snapshot, name: str, later: Collection[str]) -> Spread:
    """What would be stale, had the `later` things been written on the day after the challenge."""
    challenge = challenge_named(record, name)
    if challenge is None:
        return {}
    return _spread(record, challenge, cleared(record, name), later)


def unreviewed_spread(record: Snapshot, name: str) -> Spread:
    """What would be stale, had nothing been reviewed."""
    challenge = challenge_named(record, name)
    no_reviews = Cleared()
    if challenge is None or cleared(record, name) == no_reviews:
        return spread_of(record, name)
    return _spread(record, challenge, no_reviews, later=())


def aware_from_this_day_on(record: Snapshot, challenge: Challenge) -> list[str]:
    """The dependents that only their date could spare, and that are no older than the challenge."""
    refs = _bearings_on_what_was_restated(record, challenge)
    for _, edge in _direct_edges(record, challenge):
        if _spares_what_came_later(challenge, edge) and not _is_rows_own_change(challenge, edge):
            refs.append(edge.dependent)
    return [ref for ref in dict.fromkeys(refs) if record.date_of(ref) >= challenge.date]


@derived
def stale_by_entry(record: Snapshot, challenge: str) -> dict[str, list[str]]:
    """What is stale because of a challenge, by the entry that it is in."""
    by_entry: dict[str, list[str]] = {}
    for ref in spread_of(record, challenge):
        by_entry.setdefault(ids.entry_of(ref), []).append(ref)
    return by_entry


# What is stale in the whole record.


@table(dict[str, set[str]], among=(holding, CHANGES))
def stale_things(record: Snapshot, entry: str) -> dict[str, dict[str, set[str]]]:
    """What an entry's challenges make stale: by the entry that it is in, and then by challenge."""
    stale: dict[str, dict[str, set[str]]] = {}
    for challenge in challenges_in(record, entry):
        for stale_entry, refs in stale_by_entry(record, challenge).items():
            stale.setdefault(stale_entry, {})[challenge] = set(refs)
    return stale


def stale_since(record: Snapshot, ref: str) -> list[str]:
    """The challenges that make this stale."""
    challenges = []
    for by_challenge in stale_things.at(record, ids.entry_of(ref)).values():
        for challenge, stale in by_challenge.items():
            if ref in stale:
                challenges.append(challenge)
    return challenges


def challenges_reaching(record: Snapshot, entry: str) -> list[str]:
    """The challenges that make an entry, or something in it, stale."""
    challenges: list[str] = []
    for by_challenge in stale_things.at(record, entry).values():
        challenges += by_challenge
    return challenges


def all_stale(record: Snapshot) -> dict[str, set[str]]:
    """What each standing challenge makes stale, in order of the challenge's id."""
    stale: dict[str, set[str]] = {challenge.id: set() for challenge in all_challenges(record)}
    for cells in stale_things.whole(record).values():
        for by_challenge in cells.values():
            for challenge, refs in by_challenge.items():
                stale[challenge] |= refs
    return stale


# The path from a challenge to something stale.


class _PathStart(NamedTuple):
    first_steps: tuple[str, ...]
    # Of the whole path.
    length: int


def path_to(record: Snapshot, challenge: str, ref: str) -> str:
    """The steps from a challenge to something that it makes stale. A long path loses its middle."""
    spread = spread_of(record, challenge)
    first_steps, length = _path_starts(record, challenge)[ref]
    remaining = length - len(first_steps)

    last_steps: list[str] = []
    while remaining and len(last_steps) < _STEPS_AT_EACH_END:
        last_steps.insert(0, ref)
        ref = spread[ref]
        remaining -= 1

    steps = [challenge, *first_steps]
    if remaining:
        steps.append(f"({remaining:,} more)")
    return " → ".join(steps + last_steps)


@derived
def _path_starts(record: Snapshot, challenge: str) -> dict[str, _PathStart]:
    """All are found in one pass, so a long chain is not walked again for each entry along it."""
    starts: dict[str, _PathStart] = {}
    for ref, previous in spread_of(record, challenge).items():
        first_steps, length = starts.get(previous) or _path_before(previous)
        if length < _STEPS_AT_EACH_END:
            first_steps += (ref,)
        starts[ref] = _PathStart(first_steps, length + 1)
    return starts


def _path_before(challenged: str) -> _PathStart:
    """A challenged bearing is shown as a step, since it explains how a part was reached."""
    if BEARING.names(challenged):
        return _PathStart((challenged,), length=1)
    return _PathStart((), length=0)


# The walk.


def _spread(
    record: Snapshot, challenge: Challenge, reviewed: Cleared, later: Collection[str]
) -> Spread:
    stop = _StoppingRule(record, challenge, reviewed)

    # The first step is special, since a date can spare only what depends directly on the target.
    spread: Spread = {}
    for challenged, edge in _direct_edges(record, challenge):
        ref = edge.dependent
        if _spares_what_came_later(challenge, edge) and _saw_it(record, challenge, ref, later):
            continue
        if _can_go_stale(record, ref) and not stop.blocks(edge):
            spread.setdefault(ref, challenged)
    for bearing in _bearings_on_what_was_restated(record, challenge):
        if _saw_it(record, challenge, bearing, later):
            continue
        if _can_go_stale(record, bearing) and not stop.spares(bearing):
            spread.setdefault(bearing, challenge.targets[0])

    # What its date spared from the challenge itself may still be reached through something stale.
    upward = Upward(record, _dependents_that_can_go_stale)

    def next_to_go_stale(stale: str) -> Iterator[str]:
        for edge in upward.edges_from(stale):
            if not stop.blocks(edge):
                yield edge.dependent

    spread.update(walk(list(spread), next_to_go_stale))
    return spread


class _StoppingRule:
    """Where one challenge stops, however it gets there."""

    def __init__(self, record: Snapshot, challenge: Challenge, reviewed: Cleared) -> None:
        self._challenge = challenge
        self._is_in_a_row = ROW.holds(challenge.id)
        # What is challenged is not also stale.
        self._spared = reviewed.places.union(_challenged_by(record, challenge))
        self._spared_entries = reviewed.whole_entries
        if _spares_its_raiser(challenge):
            self._spared_entries |= {challenge.raiser}

    def spares(self, ref: str) -> bool:
        return ref in self._spared or ref.partition(".")[0] in self._spared_entries

    def blocks(self, edge: Dependency) -> bool:
        if self.spares(edge.dependent):
            return True
        return self._is_in_a_row and _is_rows_own_change(self._challenge, edge)


def _direct_edges(record: Snapshot, challenge: Challenge) -> Iterator[tuple[str, Dependency]]:
    """Each challenged thing, with each edge to something that depends directly on it."""
    upward = Upward(record)
    for challenged in _challenged_by(record, challenge):
        for edge in upward.edges_from(challenged):
            if edge.reason is not Reason.DRAWN_FROM or challenge.is_an_error_in(challenged):
                yield challenged, edge
        for part in _parts_that_lost_a_bearing(record, challenge, challenged):
            yield challenged, Dependency(part, challenged, Reason.JUDGED_BY)


def _challenged_by(record: Snapshot, challenge: Challenge) -> list[str]:
    """Its targets, and what falls with them."""
    challenged = []
    for target in challenge.targets:
        entry, _, name = target.partition(".")
        if NOTE.names(entry) and name in FOOTING_OF_A_NOTE:
            challenged += [target, *claims_and_bearings_of(record, entry)]
        elif WORK.names(entry) and name and not record.resolve(target):
            # A work's field is challenged only if it is declared so, and the work falls with it.
            challenged += [target, entry]
        else:
            challenged += contents(record, target)
    return list(dict.fromkeys(challenged))


def _parts_that_lost_a_bearing(record: Snapshot, challenge: Challenge, ref: str) -> list[str]:
    """The parts that `ref` judged until the challenge moved it, or made its note a draft again."""
    if not BEARING.names(ref):
        return []
    bearing = record.item(ref)
    correction = record.item(challenge.id)
    subjects: Collection[str] = ()
    if isinstance(bearing, BearingOutline) and record.outlines[ids.entry_of(ref)].draft:
        subjects = [bearing.subject]
    elif isinstance(correction, CorrectionOutline) and correction.place and correction.place.name:
        subjects = correction.former.get("row", ())

    parts: list[str] = []
    for subject in record.resolve_all(subjects):
        parts += judged_parts(record, subject, ref)
    return parts


def _bearings_on_what_was_restated(record: Snapshot, challenge: Challenge) -> list[str]:
    """A bearing that was written before its row or part was restated judged a different idea."""
    if not challenge.restates:
        return []
    row = ids.entry_of(challenge.id)
    restated = challenge.targets[0]
    is_the_whole_row = restated == f"{row}.statement"
    return [
        bearing.id
        for bearing in bearings_on(record, row)
        if is_the_whole_row or restated in bearing.on
    ]


# The exceptions.


def _can_go_stale(record: Snapshot, ref: str) -> bool:
    """What is not live gets no warnings, and a damaged file may hold a review that was not read."""
    return is_live(record, ref) and not record.outlines[ids.entry_of(ref)].damaged


@derived
def _dependents_that_can_go_stale(record: Snapshot, entry: str) -> Dependents:
    """The edges by which staleness passes on. Many challenges pass along the same ones."""
    dependents = Dependents({}, {})
    for edge in dependents_in(record, entry).edges():
        if edge.reason is not Reason.DRAWN_FROM and _can_go_stale(record, edge.dependent):
            dependents.add(edge)
    return dependents


def _spares_what_came_later(challenge: Challenge, edge: Dependency) -> bool:
    """A later writer saw the corrected text, or saw that the bearing was gone."""
    if challenge.rewrites:
        return True
    return challenge.ends and edge.reason is Reason.JUDGED_BY


def _saw_it(record: Snapshot, challenge: Challenge, ref: str, later: Collection[str]) -> bool:
    """Whether this was written after the challenge, by someone who must have known of it.

    A later date proves nothing for what was written on another branch, or by an agent whose work
    nobody has checked.
    """
    if record.date_of(ref) <= challenge.date and ref not in later:
        return False
    return not is_unsigned(record, ref) and challenge.id not in unaware_of(record, ref)


def _is_rows_own_change(challenge: Challenge, edge: Dependency) -> bool:
    """A row's own corrections never make it stale, and reach its parts only through `rests_on`."""
    row = ids.entry_of(challenge.id)
    if ids.entry_of(edge.dependent) != row:
        return False
    if not ROW.names(row) or not CORRECTION.names(challenge.id):
        return False
    return edge.dependent == row or edge.reason is not Reason.RESTS_ON


def _spares_its_raiser(challenge: Challenge) -> bool:
    """The note that raised a challenge is not made stale by it, unless a target is its own."""
    if not NOTE.names(challenge.raiser):
        return False
    return all(ids.entry_of(target) != challenge.raiser for target in challenge.targets)
