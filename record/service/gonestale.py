"""What a write has made stale, and what to do about it."""

from collections.abc import Collection, Mapping

import msgspec

from record.analysis.staleness import all_stale, path_to, spread_of
from record.engine.snapshot import Snapshot
from record.model import ids
from record.rules.stale import advice_on


class Dependent(msgspec.Struct, frozen=True):
    id: str
    # The step before it.
    via: str
    # All the steps from the challenge, in words.
    path: str


class GoneStale(msgspec.Struct, frozen=True):
    # The challenge.
    cause: str
    # Nearest first.
    dependents: list[Dependent]
    # The calls that would settle the nearest.
    advice: str


def stale_from(record: Snapshot, cause: str, *, but: Collection[str] = ()) -> list[GoneStale]:
    """What one challenge makes stale. The list is empty if that is nothing."""
    dependents = [
        Dependent(ref, via, path_to(record, cause, ref))
        for ref, via in spread_of(record, cause).items()
        if ref not in but
    ]
    if not dependents:
        return []
    advice = advice_on(record, cause, ids.entry_of(dependents[0].id))
    return [GoneStale(cause, dependents, advice)]


def newly_stale(record: Snapshot, before: Mapping[str, Collection[str]]) -> list[GoneStale]:
    """What has gone stale since `all_stale` gave `before`.

    The cause need not be new: a write may add to a dispute, or bring back a lifted challenge.
    """
    gone_stale = []
    for cause, refs in all_stale(record).items():
        stale_before = before.get(cause, ())
        if not refs.issubset(stale_before):
            gone_stale += stale_from(record, cause, but=stale_before)
    return gone_stale


def as_json(gone_stale: list[GoneStale]) -> list[dict[str, str]]:
    objects = []
    for group in gone_stale:
        for dependent in group.dependents:
            objects.append({"id": dependent.id, "cause": group.cause, "via": dependent.via})
    return objects
