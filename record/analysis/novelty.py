"""What the record knows of whether each part of a row is new.

A part's state is decided here and nowhere else. Sentences, charts and pictures only report it.
"""

import enum
from typing import NamedTuple

from record.analysis.dependencies import rests_on
from record.analysis.edges import contents
from record.analysis.evidence import (
    BearingLink,
    cites,
    depth_read,
    live_bearings,
    live_parts,
    verdict_of,
)
from record.analysis.quotations import has_failed
from record.analysis.staleness import stale_since
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.dates import wholly_later
from record.model.kinds import CLAIM
from record.model.outline import PartOutline
from record.model.vocabulary import COMPARING_ROLES, READ_DEPTHS

# This sorts after every date, so that undated works come last.
_UNDATED = "~"


class State(enum.StrEnum):
    """A part has the first of these that fits."""

    WITHDRAWN = "withdrawn"
    OWNED = "owned"
    IN_DOUBT = "in-doubt"
    CONTRADICTED = "contradicted"
    CREDITED = "credited"
    HELD_KNOWN = "held-known"
    NOT_FOUND = "not-found"
    NOT_COMPARED = "not-compared"


class Doubt(NamedTuple):
    """Why a bearing cannot be taken at its word. At least one of the lists is filled."""

    # The challenges that make it stale.
    challenges: list[str]
    # All the claims that it rests on, if none of them is live.
    lost_claims: list[str]
    # The claims that it rests on whose quotations have failed.
    misquoted: list[str]


class Novelty(NamedTuple):
    """What is known of one part, or of a row that stands as its own part.

    Each list of works is in order of time.
    """

    state: State
    # The verdict that counts for it, which may be its row's.
    held: str
    # The live bearings on it.
    bearings: list[BearingLink]
    # By the id of each of those bearings that is in doubt.
    doubts: dict[str, Doubt]
    compared: list[str]
    owners: list[str]
    first: list[str]
    # The owners that have an `owns` bearing which is not in doubt.
    sure_owners: list[str]
    # The works that other works credit with it.
    credited: list[str]
    # The works that it cites and that nobody has read, but for those known to come too late.
    unread: list[str]
    # Whether one of those, or a credited work, may come before the first owner.
    may_be_earlier: bool

    def with_role(self, role: str) -> list[BearingLink]:
        return [bearing for bearing in self.bearings if bearing.role == role]


def novelty_of_parts(record: Snapshot, row: str) -> dict[str, Novelty]:
    """For each part, withdrawn or not, and for the row itself if it has no live part."""
    parts = [f"{row}.{name}" for name, _ in record.outlines[row].items_of_type(PartOutline)]
    live = live_parts(record, row)
    bearings: dict[str, list[BearingLink]] = {part: [] for part in (*parts, *live)}
    doubts = {}
    for bearing in live_bearings(record, row):
        if not bearing.work:
            continue
        if doubt := _doubt_about(record, bearing.id):
            doubts[bearing.id] = doubt
        for part in bearing.on:
            if part in bearings:
                bearings[part].append(bearing)

    follows_the_row = all(verdict_of(record, part) == "open" for part in live)
    novelties = {}
    for part, on_the_part in bearings.items():
        held = verdict_of(record, row if follows_the_row else part)
        novelties[part] = _novelty(record, part, held, on_the_part, doubts)
    return novelties


def claims_beneath(record: Snapshot, bearing: str) -> list[str]:
    """The claims that a bearing rests on. To rest on a whole note is to rest on each claim."""
    grounds: list[str] = []
    for ground in rests_on(record, bearing):
        grounds.extend(contents(record, ground))
    return [ref for ref in dict.fromkeys(grounds) if CLAIM.names(ref)]


def works_behind(record: Snapshot, bearings: list[BearingLink]) -> list[str]:
    """The works whose readings hold these bearings, the earliest first."""
    return in_order_of_time(record, [bearing.work for bearing in bearings if bearing.work])


def in_order_of_time(record: Snapshot, works: list[str]) -> list[str]:
    """Each work once, the earliest first."""

    def order(work: str) -> tuple[object, ...]:
        return record.work(work).published or _UNDATED, ids.sort_key(work)

    return sorted(set(works), key=order)


def earliest_works(record: Snapshot, works: list[str]) -> list[str]:
    """Those that no other is known to precede: several, if dates are too coarse or are missing."""
    dates = {work: record.work(work).published for work in in_order_of_time(record, works)}
    distinct_dates = set(dates.values())
    earliest = []
    for work, date in dates.items():
        if not any(wholly_later(date, other) for other in distinct_dates):
            earliest.append(work)
    return earliest


def is_later(record: Snapshot, work: str, *, than: str) -> bool:
    return wholly_later(record.work(work).published, record.work(than).published)


def is_unread(record: Snapshot, work: str) -> bool:
    return depth_read(record, work) not in READ_DEPTHS


def _novelty(
    record: Snapshot, part: str, held: str, bearings: list[BearingLink], doubts: dict[str, Doubt]
) -> Novelty:
    owning = [bearing for bearing in bearings if bearing.role == "owns"]
    sure = [bearing for bearing in owning if bearing.id not in doubts]
    comparing = [bearing for bearing in bearings if _compares(record, bearing)]
    owners = works_behind(record, owning)
    first = earliest_works(record, owners)
    compared = works_behind(record, comparing)
    credited: list[str] = []
    for bearing in bearings:
        credited += bearing.credits

    unread = _unread_rivals(record, cites(record, part), first, {*owners, *compared})
    unread_credited = _unread_rivals(record, credited, first, {*owners, *compared})
    novelty = Novelty(
        state=State.WITHDRAWN,
        held=held,
        bearings=bearings,
        doubts={bearing.id: doubts[bearing.id] for bearing in bearings if bearing.id in doubts},
        compared=compared,
        owners=owners,
        first=first,
        sure_owners=works_behind(record, sure),
        credited=in_order_of_time(record, credited),
        unread=unread,
        may_be_earlier=bool(first and (unread or unread_credited)),
    )
    if not is_live(record, part):
        return novelty
    return novelty._replace(state=_state_of_a_live_part(novelty))


def _state_of_a_live_part(novelty: Novelty) -> State:
    if any(work in novelty.sure_owners for work in novelty.first):
        return State.OWNED
    if novelty.owners:
        return State.IN_DOUBT
    if novelty.with_role("contradicts") or novelty.held == "refuted":
        return State.CONTRADICTED
    if novelty.credited:
        return State.CREDITED
    if novelty.held in ("known", "synthesis"):
        return State.HELD_KNOWN
    if novelty.compared:
        return State.NOT_FOUND
    return State.NOT_COMPARED


def _compares(record: Snapshot, bearing: BearingLink) -> bool:
    return bearing.role in COMPARING_ROLES and not stale_since(record, bearing.id)


def _doubt_about(record: Snapshot, bearing: str) -> Doubt | None:
    claims = claims_beneath(record, bearing)
    has_a_live_claim = any(is_live(record, claim) for claim in claims)
    doubt = Doubt(
        challenges=stale_since(record, bearing),
        lost_claims=[] if has_a_live_claim else claims,
        misquoted=[claim for claim in claims if has_failed(record, claim)],
    )
    return doubt if any(doubt) else None


def _unread_rivals(
    record: Snapshot, works: list[str], first: list[str], judged: set[str]
) -> list[str]:
    """Those of the works that might yet turn out to have had the part first."""
    rivals = []
    for work in in_order_of_time(record, works):
        if work in judged or not is_unread(record, work):
            continue
        if not any(is_later(record, work, than=owner) for owner in first):
            rivals.append(work)
    return rivals
