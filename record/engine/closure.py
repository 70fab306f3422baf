"""All that lies beneath something at any depth, in time that is linear in a chain's length."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from record.engine.snapshot import Snapshot, derived


class Nearby(NamedTuple):
    """What one step from a node gives."""

    found: frozenset[str]
    # The nodes from which the search goes on.
    onward: frozenset[str]


class Closure:
    """Remembers, for each node, the total of what `look` finds there and onward.

    The nodes of a chain therefore share their work.
    """

    def __init__(self, look: Callable[[Snapshot, str], Nearby]) -> None:
        self.nearby = derived(look)
        module = look.__module__.removeprefix("record.")
        # Before a node, the key of its total in the memo.
        self._key_start = f"{module}.{look.__name__}* "

    def gather(self, record: Snapshot, nodes: Iterable[str]) -> frozenset[str] | None:
        """The total of these nodes. None on a cycle, where no total comes before the others.

        The deepest totals are worked out first, without recursion, which a long chain overflows.
        """
        memo = record._memo
        starts = list(nodes)
        # The nodes whose totals wait for those onward of them.
        waiting: set[str] = set()
        stack = [(node, False) for node in starts]
        while stack:
            node, is_ready = stack.pop()
            key = self._key_start + node
            if is_ready:
                memo.values[key] = memo.run_recording_reads(key, self._total_of, record, node)
                waiting.remove(node)
            elif node in waiting:
                return None
            elif key not in memo.values:
                waiting.add(node)
                stack.append((node, True))
                for onward in self.nearby(record, node).onward:
                    stack.append((onward, False))
        return self._union_of_totals(record, starts)

    def _total_of(self, record: Snapshot, node: str) -> frozenset[str]:
        nearby = self.nearby(record, node)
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
