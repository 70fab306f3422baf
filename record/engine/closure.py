"""What lies beneath something, at any depth, in time that grows only in step with a chain's length."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from record.engine.snapshot import Snapshot, derived


class Nearby(NamedTuple):
    found: frozenset[str]
    # Where the search goes on.
    onward: frozenset[str]


def closure(
    look: Callable[[Snapshot, str], Nearby],
) -> Callable[[Snapshot, Iterable[str]], frozenset[str]]:
    """All that `look` finds from some places, and from wherever it says to go on. Each place's total is remembered."""
    nearby, name = derived(look), f"beyond.{look.__name__} "

    def total(record: Snapshot, places: Iterable[str]) -> frozenset[str]:
        keys = [name + place for place in places]
        for key in keys:
            record.memo.read(key)
        totals: list[frozenset[str]] = [record.memo.values[key] for key in keys]
        return totals[0] if len(totals) == 1 else frozenset[str]().union(*totals)

    def add_up(record: Snapshot, place: str) -> frozenset[str]:
        found, onward = nearby(record, place)
        beyond = total(record, onward)
        return beyond if found <= beyond else beyond | found

    def gather(record: Snapshot, places: Iterable[str]) -> frozenset[str]:
        memo, starts, waiting = record.memo, list(places), set[str]()
        # Deepest first, and with no recursion, which a long chain would overflow.
        stack = [(place, False) for place in starts]
        while stack:
            place, is_ready = stack.pop()
            if is_ready:
                memo.values[name + place] = memo.watch(name + place, add_up, record, place)
                waiting.remove(place)
            elif place in waiting:
                return _around_a_circle(lambda one: nearby(record, one), starts)
            elif name + place not in memo.values:
                waiting.add(place)
                stack += [(place, True), *((one, False) for one in nearby(record, place).onward)]
        return total(record, starts)

    return gather


def _around_a_circle(nearby: Callable[[str], Nearby], starts: list[str]) -> frozenset[str]:
    found, seen, pending = set[str](), set(starts), list(starts)
    while pending:
        here = nearby(pending.pop())
        found |= here.found
        pending += here.onward - seen
        seen |= here.onward
    return frozenset(found)
