"""The id that each thing has after a merge."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from record.engine.snapshot import Snapshot
from record.history.merge.identity import (
    are_one_thing,
    changed_entries,
    features,
    items_of,
    likeness,
    successors,
)
from record.model import ids
from record.model.kinds import CORRECTION

BASE, OURS, THEIRS = range(3)


class Sides(NamedTuple):
    base: Snapshot
    ours: Snapshot
    theirs: Snapshot


@dataclass
class Thing:
    """An entry or item, with its whole id in the base and on each side, or nothing where it is absent."""

    ids: tuple[str, str, str]
    final: str = ""

    @property
    def new_on(self) -> int | None:
        """The one side that has it."""
        having = [side for side, name in enumerate(self.ids) if name]
        return having[0] if len(having) == 1 and having[0] != BASE else None


class _Claim(NamedTuple):
    # Ids of the default branch first, then those that both sides know, then ours.
    held: float
    is_shared: bool
    is_ours: bool
    thing: Thing
    name: str


class Numbering:
    def __init__(
        self, sides: Sides, default: Callable[[], Snapshot | None], renumbered: tuple[bool, bool]
    ) -> None:
        """`renumbered` says of each side whether a merge of its own may have changed ids of the base."""
        self.sides, self._default = sides, default
        base, ours, theirs = sides
        self._became = [
            successors(base, side, renumbered=may)
            for side, may in zip(sides[1:], renumbered, strict=True)
        ]
        self._changed = [set(changed_entries(base, side)) for side in sides[1:]]
        fresh = [changed_entries(side, base) for side in sides[1:]]
        self.entries = self._things(sorted(set().union(*self._changed), key=ids.sort_key), *fresh)
        self._settle(self.entries, [*ours.names, *theirs.names], "")
        self.items: list[Thing] = []
        for entry in self.entries:
            listed = [
                items_of(side, name) if name else []
                for side, name in zip(sides, entry.ids, strict=True)
            ]
            things = self._things(*listed)
            self._settle(things, [ids.name_of(ref) for refs in listed for ref in refs], entry.final)
            self.items += things

    def moves(self, side: int) -> dict[str, str]:
        return {
            one.ids[side]: one.final
            for one in (*self.entries, *self.items)
            if one.ids[side] not in ("", one.final)
        }

    def _things(self, in_base: list[str], in_ours: list[str], in_theirs: list[str]) -> list[Thing]:
        things = [Thing((ref, self._successor(ref, 0), self._successor(ref, 1))) for ref in in_base]
        known = [{thing.ids[side] for thing in things} for side in (OURS, THEIRS)]
        ours, theirs = (
            [one for one in refs if one not in old]
            for refs, old in zip((in_ours, in_theirs), known, strict=True)
        )
        shared = {
            ref
            for ref in set(ours) & set(theirs)
            if are_one_thing(self.sides.ours, self.sides.theirs, ref)
        }
        things += [Thing(("", ref, ref * (ref in shared))) for ref in ours]
        return things + [Thing(("", "", ref)) for ref in theirs if ref not in shared]

    def _successor(self, ref: str, side: int) -> str:
        return self._became[side].get(ref, "") if ids.entry_of(ref) in self._changed[side] else ref

    def _settle(self, things: list[Thing], used: list[str], entry: str) -> None:
        """Of entries; or, given their entry's final id, of items."""
        wanted: dict[str, list[Thing]] = {}
        for thing in things:
            for name in {_own_name(ref) for ref in thing.ids[OURS:] if ref}:
                wanted.setdefault(name, []).append(thing)
        disputed = {id(one) for rivals in wanted.values() if len(rivals) > 1 for one in rivals}
        claims = [
            self._claim(thing, id(thing) in disputed) for thing in things if any(thing.ids[OURS:])
        ]
        taken, losers = set[str](), []
        for claim in sorted(claims, key=lambda one: one[:3], reverse=True):
            if claim.name in taken or (not entry and self._is_an_alias_elsewhere(claim)):
                losers.append(claim.thing)
            else:
                taken.add(claim.name)
                claim.thing.final = ids.within(entry, claim.name) if entry else claim.name
        moving = _with_their_sides_corrections(losers, claims)
        fixed = [one.name for one in claims if one.thing not in moving] if entry else used
        default = self._default() if moving else None
        if default:
            fixed += (
                default.outlines[entry].items
                if entry in default.outlines
                else ()
                if entry
                else default.names
            )
        for thing in moving:
            fixed.append(_next_free(_own_name(max(thing.ids)), fixed))
            thing.final = ids.within(entry, fixed[-1]) if entry else fixed[-1]
        for thing in (one for one in things if not one.final):
            thing.final = (
                ids.within(entry, _next_free(_own_name(thing.ids[BASE]), [*used, *fixed]))
                if entry
                else thing.ids[BASE]
            )

    def _claim(self, thing: Thing, is_disputed: bool) -> _Claim:
        in_base, ours, theirs = map(_own_name, thing.ids)
        held = [
            self._held_by_default(side, thing.ids[side]) if is_disputed else 0
            for side in (OURS, THEIRS)
        ]
        takes_theirs = not ours or (theirs and (held[1], ours == in_base) > (held[0], False))
        return _Claim(
            max(held),
            thing.new_on is None,
            thing.new_on == OURS,
            thing,
            theirs if takes_theirs else ours,
        )

    def _held_by_default(self, side: int, ref: str) -> float:
        default = self._default()
        if not ref or not default or default.resolve(ref) != ref:
            return 0
        entry = ids.entry_of(ref)
        is_same_entry = ref == entry or self._held_by_default(side, entry)
        return (
            likeness(features(self.sides[side], ref), features(default, ref))
            if is_same_entry
            else 0
        )

    def _is_an_alias_elsewhere(self, claim: _Claim) -> bool:
        other = {OURS: self.sides.theirs, THEIRS: self.sides.ours}.get(claim.thing.new_on or BASE)
        return bool(other and other.resolve(claim.name) not in (None, claim.name))


def _with_their_sides_corrections(losers: list[Thing], claims: list[_Claim]) -> list[Thing]:
    """A side's new corrections are renumbered together, so that they keep their order."""
    sides = {thing.new_on for thing in losers if CORRECTION.names(max(thing.ids))} - {None}
    along = (
        one.thing
        for one in claims
        if one.thing.new_on in sides and not one.held and CORRECTION.names(max(one.thing.ids))
    )
    return sorted(
        {id(one): one for one in (*losers, *along)}.values(),
        key=lambda one: ids.sort_key(max(one.ids)),
    )


def _own_name(ref: str) -> str:
    return ids.name_of(ref) or ref


def _next_free(like: str, used: Iterable[str]) -> str:
    head = like[: like.index("-") + 1] if "-" in like else like[0]
    tails = (name.removeprefix(head) for name in used if name.startswith(head))
    return f"{head}{max((int(tail) for tail in tails if tail.isdigit()), default=0) + 1}"
