"""What each side wrote without sight of the other's challenges and parts."""

from collections.abc import Callable, Iterator

from record.analysis.challenges import all_challenges, challenges_ever_in
from record.analysis.evidence import bearings_in
from record.analysis.staleness import spared_from_this_day_on
from record.engine.snapshot import Snapshot
from record.history.merge.numbering import OURS, THEIRS, Numbering
from record.model import ids
from record.model.kinds import BEARING
from record.model.outline import BearingOutline


def unseen(merged: Snapshot, numbering: Numbering) -> dict[str, list[str]]:
    """By each new entry or item: what to add to its `unaware_of`."""
    things = {
        one.final: one for one in (*numbering.entries, *numbering.items) if any(one.ids[OURS:])
    }
    found: dict[str, list[str]] = {}
    for side in (OURS, THEIRS):
        own = {ref for ref, thing in things.items() if thing.new_on == side and merged.resolve(ref)}

        def as_known_there(ref: str, side: int = side) -> str:
            return things[ref].ids[side] if ref in things else ref

        pairs = [
            *_challenges(merged, numbering.sides[side], own, as_known_there),
            *_parts(merged, own, as_known_there),
        ]
        for ref, missed in pairs:
            if missed not in merged.resolve_all(
                merged.holder(ref).references.get("unaware_of", ())
            ):
                found.setdefault(ref, []).append(missed)
    return found


def _challenges(
    merged: Snapshot, side: Snapshot, own: set[str], there: Callable[[str], str]
) -> Iterator[tuple[str, str]]:
    for challenge in all_challenges(merged) if own else ():
        name = there(challenge.id)
        if not name or name not in challenges_ever_in(side, ids.entry_of(name)):
            yield from (
                (ref, challenge.id)
                for ref in spared_from_this_day_on(merged, challenge)
                if ref in own
            )


def _parts(
    merged: Snapshot, own: set[str], there: Callable[[str], str]
) -> Iterator[tuple[str, str]]:
    """A bearing that names no part is confined to the parts that its side had."""
    for ref in sorted(filter(BEARING.names, own)):
        bearing = merged.item(ref)
        if isinstance(bearing, BearingOutline) and not ids.name_of(bearing.subject):
            links = (
                one
                for row in bearings_in(merged, ids.entry_of(ref)).values()
                for one in row
                if one.id == ref
            )
            yield from ((ref, part) for link in links for part in link.on if not there(part))
