"""What each side wrote without having seen the other side's challenges and parts."""

from collections.abc import Iterator

from record.analysis.challenges import all_challenges, challenges_ever_in
from record.analysis.evidence import bearings_in
from record.analysis.staleness import aware_from_this_day_on
from record.engine.snapshot import Snapshot
from record.history.merge.numbering import OURS, THEIRS, Numbering
from record.model import ids
from record.model.kinds import BEARING
from record.model.outline import BearingOutline


def unseen(merged: Snapshot, numbering: Numbering) -> dict[str, list[str]]:
    """For each new entry or item, what to add to its `unaware_of`."""
    unaware: dict[str, list[str]] = {}
    for side in (OURS, THEIRS):
        writer = _Writer(merged, numbering, side)
        for ref, missed in [*writer.missed_challenges(), *writer.missed_parts()]:
            already_listed = merged.holder(ref).references.get("unaware_of", ())
            if missed not in merged.resolve_all(already_listed):
                unaware.setdefault(ref, []).append(missed)
    return unaware


class _Writer:
    """One side of a merge. Each method pairs something that it added with something it missed."""

    def __init__(self, merged: Snapshot, numbering: Numbering, side: int) -> None:
        self._merged = merged
        self._own_record = numbering.sides[side]
        everything = (*numbering.entries, *numbering.items)
        things = {thing.final: thing for thing in everything if thing.survives}
        self._own_ids = {ref: thing.ids[side] for ref, thing in things.items()}
        self._added = {
            ref for ref, thing in things.items() if thing.new_on == side and merged.resolve(ref)
        }

    def missed_challenges(self) -> Iterator[tuple[str, str]]:
        """By its date alone, a later thing would pass as written with the challenge in view."""
        if not self._added:
            return
        for challenge in all_challenges(self._merged):
            if self._knew_of(challenge.id):
                continue
            for ref in aware_from_this_day_on(self._merged, challenge):
                if ref in self._added:
                    yield ref, challenge.id

    def missed_parts(self) -> Iterator[tuple[str, str]]:
        """A bearing on a whole row is confined to the parts that its side had."""
        for ref in sorted(filter(BEARING.names, self._added)):
            bearing = self._merged.item(ref)
            if not isinstance(bearing, BearingOutline) or ids.name_of(bearing.subject):
                continue
            for part in parts_borne_on(self._merged, ref):
                if not self._own_id(part):
                    yield ref, part

    def _own_id(self, ref: str) -> str:
        """The id that this side has for a thing in the merge, or "" if it lacks the thing."""
        return self._own_ids.get(ref, ref)

    def _knew_of(self, challenge: str) -> bool:
        own_id = self._own_id(challenge)
        if not own_id:
            return False
        return own_id in challenges_ever_in(self._own_record, ids.entry_of(own_id))


def parts_borne_on(record: Snapshot, ref: str) -> Iterator[str]:
    for bearings in bearings_in(record, ids.entry_of(ref)).values():
        for bearing in bearings:
            if bearing.id == ref:
                yield from bearing.on
