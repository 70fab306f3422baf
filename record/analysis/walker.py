"""The one walker. A caller gives it the steps that lead on from a node, and so where to stop."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def walk(
    starts: Iterable[Node], steps_from: Callable[[Node], Iterable[Node]]
) -> Iterator[tuple[Node, Node]]:
    """Give each node beyond the starts once, nearest first, with the node that led to it.

    It goes no further than it is read. It does not recurse, since a chain may be thousands long.
    """
    queue = list(dict.fromkeys(starts))
    seen = set(queue)
    # The loop also visits the nodes that are appended while it runs.
    for previous in queue:
        for node in steps_from(previous):
            if node not in seen:
                seen.add(node)
                queue.append(node)
                yield node, previous


def reachable(starts: Iterable[Node], steps_from: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """The starts, and every node beyond them."""
    nodes = set(starts)
    beyond = [node for node, _ in walk(nodes, steps_from)]
    return nodes.union(beyond)
