"""The id that each entry and item has after a merge."""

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

# The positions of the three versions, in `Sides` and in `Thing.ids`.
BASE = 0
OURS = 1
THEIRS = 2


class Sides(NamedTuple):
    base: Snapshot
    ours: Snapshot
    theirs: Snapshot


@dataclass(eq=False)
class Thing:
    """An entry or item, followed through a merge."""

    # Its whole id in the base, on our side and on theirs. It is "" where the thing is absent.
    ids: tuple[str, str, str]
    # Its whole id after the merge.
    final: str = ""

    @property
    def new_on(self) -> int | None:
        """The side that added it, if only one did."""
        base, ours, theirs = self.ids
        if base or (ours and theirs):
            return None
        return OURS if ours else THEIRS

    @property
    def survives(self) -> bool:
        """Whether either side has it."""
        return bool(self.ids[OURS] or self.ids[THEIRS])

    @property
    def any_id(self) -> str:
        """One of its ids, for telling its kind and its order among others."""
        return max(self.ids)


class _Bid(NamedTuple):
    """A thing's wish to keep a name: an entry's id, or an item's id within its entry."""

    thing: Thing
    name: str
    # How much it is like what the default branch has under that name, from 0 to 1.
    likeness_to_default: float

    def priority(self) -> tuple[float, bool, bool]:
        """The default branch's ids win, then those that both sides know, and then ours."""
        is_shared = self.thing.new_on is None
        return self.likeness_to_default, is_shared, self.thing.new_on == OURS


class Numbering:
    """Follows all that either side changed through the merge, and gives each thing its final id."""

    def __init__(
        self, sides: Sides, default: Callable[[], Snapshot | None], renumbered: tuple[bool, bool]
    ) -> None:
        """`default` loads the default branch, which is needed only where two things want one id.

        `renumbered` says of our side and theirs whether a merge there may have changed ids.
        """
        self.sides = sides
        self._default = default
        # For each side, the base's entries that it changed, and what they and their items became.
        self._changed: dict[int, set[str]] = {}
        self._became: dict[int, dict[str, str]] = {}
        for side, may_be_renumbered in zip((OURS, THEIRS), renumbered, strict=True):
            self._changed[side] = set(changed_entries(sides.base, sides[side]))
            self._became[side] = successors(sides.base, sides[side], renumbered=may_be_renumbered)

        self.entries = self._things(
            in_base=sorted(self._changed[OURS] | self._changed[THEIRS], key=ids.sort_key),
            in_ours=changed_entries(sides.ours, sides.base),
            in_theirs=changed_entries(sides.theirs, sides.base),
        )
        self._number_entries()
        self.items: list[Thing] = []
        for entry in self.entries:
            self.items += self._number_items(entry)

    def moves(self, side: int) -> dict[str, str]:
        """The final id for each id of one side that changes."""
        moves = {}
        for thing in (*self.entries, *self.items):
            ref = thing.ids[side]
            if ref and ref != thing.final:
                moves[ref] = thing.final
        return moves

    def _things(self, in_base: list[str], in_ours: list[str], in_theirs: list[str]) -> list[Thing]:
        """Tell which of these ids stand for the same thing."""
        things = []
        for ref in in_base:
            things.append(Thing((ref, self._successor(ref, OURS), self._successor(ref, THEIRS))))
        we_added = _not_among(things, OURS, in_ours)
        they_added = _not_among(things, THEIRS, in_theirs)
        both_added = set()
        for ref in set(we_added) & set(they_added):
            if are_one_thing(self.sides.ours, self.sides.theirs, ref):
                both_added.add(ref)

        for ref in we_added:
            their_id = ref if ref in both_added else ""
            things.append(Thing(("", ref, their_id)))
        for ref in they_added:
            if ref not in both_added:
                things.append(Thing(("", "", ref)))
        return things

    def _successor(self, ref: str, side: int) -> str:
        if ids.entry_of(ref) not in self._changed[side]:
            return ref
        return self._became[side].get(ref, "")

    def _number_entries(self) -> None:
        bids = self._bids(self.entries)
        losers = []
        taken = set()
        for bid in _best_first(bids):
            if bid.name in taken or self._is_an_alias_on_the_other_side(bid):
                losers.append(bid.thing)
            else:
                taken.add(bid.name)
                bid.thing.final = bid.name

        used = [*self.sides.ours.names, *self.sides.theirs.names]
        if losers and (default := self._default()):
            used.extend(default.names)
        for thing in _in_order_of_id(losers):
            thing.final = next_free(thing.any_id, used)
            used.append(thing.final)
        for thing in self.entries:
            if not thing.survives:
                thing.final = thing.ids[BASE]

    def _number_items(self, entry: Thing) -> list[Thing]:
        in_base, in_ours, in_theirs = (self._items(entry, side) for side in (BASE, OURS, THEIRS))
        things = self._things(in_base, in_ours, in_theirs)
        bids = self._bids(things)
        losers = []
        taken = set()
        for bid in _best_first(bids):
            if bid.name in taken:
                losers.append(bid.thing)
            else:
                taken.add(bid.name)
                bid.thing.final = ids.within(entry.final, bid.name)

        moving = _with_their_sides_corrections(losers, bids)
        used = [bid.name for bid in bids if bid.thing not in moving]
        if moving:
            used += self._items_on_the_default_branch(entry.final)
        for thing in moving:
            name = next_free(_own_name(thing.any_id), used)
            used.append(name)
            thing.final = ids.within(entry.final, name)

        # An item that both sides removed gets an unused id, lest it be taken for another.
        used += map(ids.name_of, in_base + in_ours + in_theirs)
        for thing in things:
            if not thing.survives:
                name = next_free(_own_name(thing.ids[BASE]), used)
                thing.final = ids.within(entry.final, name)
        return things

    def _items(self, entry: Thing, side: int) -> list[str]:
        if not entry.ids[side]:
            return []
        return items_of(self.sides[side], entry.ids[side])

    def _items_on_the_default_branch(self, entry: str) -> list[str]:
        default = self._default()
        if not default or entry not in default.outlines:
            return []
        return list(default.outlines[entry].items)

    def _bids(self, things: list[Thing]) -> list[_Bid]:
        disputed = _wanting_the_same_name(things)
        return [
            self._bid(thing, is_disputed=thing in disputed) for thing in things if thing.survives
        ]

    def _bid(self, thing: Thing, *, is_disputed: bool) -> _Bid:
        base_name, our_name, their_name = map(_own_name, thing.ids)
        our_likeness = 0.0
        their_likeness = 0.0
        if is_disputed:
            our_likeness = self._likeness_to_default(OURS, thing.ids[OURS])
            their_likeness = self._likeness_to_default(THEIRS, thing.ids[THEIRS])

        # Where the sides' names differ, follow the default branch, or else whoever renamed it.
        if their_likeness == our_likeness:
            prefers_theirs = our_name == base_name
        else:
            prefers_theirs = their_likeness > our_likeness
        name = our_name or their_name
        if prefers_theirs and their_name:
            name = their_name
        return _Bid(thing, name, max(our_likeness, their_likeness))

    def _likeness_to_default(self, side: int, ref: str) -> float:
        default = self._default()
        if not ref or not default or default.resolve(ref) != ref:
            return 0
        entry = ids.entry_of(ref)
        if ref != entry and not self._likeness_to_default(side, entry):
            return 0
        return likeness(features(self.sides[side], ref), features(default, ref))

    def _is_an_alias_on_the_other_side(self, bid: _Bid) -> bool:
        if bid.thing.new_on is None:
            return False
        other_side = self.sides.theirs if bid.thing.new_on == OURS else self.sides.ours
        return other_side.resolve(bid.name) not in (None, bid.name)


def _not_among(things: list[Thing], side: int, refs: list[str]) -> list[str]:
    known = {thing.ids[side] for thing in things}
    return [ref for ref in refs if ref not in known]


def _wanting_the_same_name(things: list[Thing]) -> set[Thing]:
    by_name: dict[str, set[Thing]] = {}
    for thing in things:
        for ref in (thing.ids[OURS], thing.ids[THEIRS]):
            if ref:
                by_name.setdefault(_own_name(ref), set()).add(thing)
    disputed = set()
    for rivals in by_name.values():
        if len(rivals) > 1:
            disputed |= rivals
    return disputed


def _best_first(bids: list[_Bid]) -> list[_Bid]:
    return sorted(bids, key=_Bid.priority, reverse=True)


def _in_order_of_id(things: list[Thing]) -> list[Thing]:
    return sorted(things, key=lambda thing: ids.sort_key(thing.any_id))


def _with_their_sides_corrections(losers: list[Thing], bids: list[_Bid]) -> list[Thing]:
    """A side's new corrections are renumbered together, so that they keep their order."""
    losing_sides = {thing.new_on for thing in losers if CORRECTION.names(thing.any_id)}
    losing_sides.discard(None)
    moving = list(losers)
    for bid in bids:
        thing = bid.thing
        if thing in moving or bid.likeness_to_default:
            continue
        if thing.new_on in losing_sides and CORRECTION.names(thing.any_id):
            moving.append(thing)
    return _in_order_of_id(moving)


def _own_name(ref: str) -> str:
    """An item's id within its entry, or an entry's id."""
    return ids.name_of(ref) or ref


def next_free(like: str, used: Iterable[str]) -> str:
    """The name after the highest that is used, of the same kind as `like`."""
    prefix, hyphen, _ = like.partition("-")
    head = prefix + hyphen if hyphen else like[0]
    highest = 0
    for name in used:
        tail = name.removeprefix(head)
        if name.startswith(head) and tail.isdigit():
            highest = max(highest, int(tail))
    return f"{head}{highest + 1}"
