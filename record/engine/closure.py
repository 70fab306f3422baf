"""All that lies beneath something at any depth, in time that is linear in a chain's length."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from record.engine.snapshot import Snapshot, derived


class Nearby(NamedTuple):
    """What one step from a node gives."""

    found: frozenset[str]
    # The nodes from which the search goes on.
    onward: frozenset[str]


def closure(
    look: Callable[[Snapshot, str], Nearby],
) -> Callable[[Snapshot, Iterable[str]], frozenset[str]]:
    """Makes a function that gathers all that `look` finds from some nodes and those onward.

    Each node's total is remembered, so the nodes of a chain share their work.
    """
    return _Closure(look).gather


class _Closure:
    def __init__(self, look: Callable[[Snapshot, str], Nearby]) -> None:
        self._nearby = derived(look)
        module = look.__module__.removeprefix("record.")
        # Before a node, the key of its total in the memo.
        self._key_start = f"{module}.{look.__name__}* "

    def gather(self, record: Snapshot, nodes: Iterable[str]) -> frozenset[str]:
        """Works out the deepest totals first, without recursion, which a long chain overflows."""
        memo = record._memo
        starts = list(nodes)
        # The nodes whose totals wait for those onward of them.
        waiting: set[str] = set()
        stack = [(node, False) for node in starts]
        while stack:
            node, is_ready = stack.pop()
            key = self._key_start + node
            if is_ready:
                memo.values[key] = memo.watch(key, self._total_of, record, node)
                waiting.remove(node)
            elif node in waiting:
                return self._gather_around_a_cycle(record, starts)
            elif key not in memo.values:
                waiting.add(node)
                stack.append((node, True))
                for onward in self._nearby(record, node).onward:
                    stack.append((onward, False))
        return self._union_of_totals(record, starts)

    def _total_of(self, record: Snapshot, node: str) -> frozenset[str]:
        nearby = self._nearby(record, node)
        beyond = self._union_of_totals(record, nearby.onward)
        if nearby.found <= beyond:
            # One set then serves a whole chain.
            return beyond
        return beyond | nearby.found

    def _union_of_totals(self, record: Snapshot, nodes: Iterable[str]) -> frozenset[str]:
        totals: list[frozenset[str]] = []
        for node in nodes:
            key = self._key_start + node
            record._memo.read(key)
            totals.append(record._memo.values[key])
        if len(totals) == 1:
            return totals[0]
        return frozenset[str]().union(*totals)

    def _gather_around_a_cycle(self, record: Snapshot, starts: list[str]) -> frozenset[str]:
        """A plain search, since on a cycle no total can be worked out before the others."""
        gathered: set[str] = set()
        visited = set(starts)
        pending = list(starts)
        while pending:
            nearby = self._nearby(record, pending.pop())
            gathered |= nearby.found
            pending += nearby.onward - visited
            visited |= nearby.onward
        return frozenset(gathered)
