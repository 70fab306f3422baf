"""Finding the matches of a pattern that start in one entry.

A match gives a node to each variable. Two variables may have the same node, and a repeated link may
go round a circle.
"""

from collections.abc import Iterable

from record.analysis.nodes import fits, linked, nodes_labelled
from record.engine.snapshot import Snapshot
from record.model.patterns import Hop, Node, Path, Pattern
from record.model.relations import relations_by_name

# The node of each variable so far, in the order in which they were met.
Bindings = tuple[tuple[str, str], ...]


class TooManyStepsError(Exception):
    """Matching was stopped."""


class Matcher:
    """Counts a step for each node that it tries, and stops when it has taken too many.

    The count depends on the record alone: not on the machine, and not on what is cached.
    """

    def __init__(self, record: Snapshot, most_steps: int) -> None:
        self.steps = 0
        self._record = record
        self._most_steps = most_steps
        self._relations = relations_by_name(record.registry)
        # Where a pattern that serves as a link leads: by its name, the node and the direction.
        self._pattern_ends: dict[tuple[str, str, bool], list[str]] = {}

    def matches_in(self, entry: str, pattern: Pattern) -> list[Bindings]:
        """Those whose first node is the entry, or one of its items."""
        matches = []
        for start in nodes_labelled(self._record, entry, pattern.first.label):
            matches += self._matches_through(pattern, position=0, ref=start)
        return matches

    def _matches_through(self, pattern: Pattern, *, position: int, ref: str) -> list[Bindings]:
        matches = self._along(pattern.path, position, ref, known=())
        for absent in pattern.absent:
            matches = [bindings for bindings in matches if not self._exists(absent, bindings)]
        return matches

    def _exists(self, path: Path, bindings: Bindings) -> bool:
        """Checking has seen to it that the path shares a variable with the match."""
        bound = dict(bindings)
        position = next(index for index, node in enumerate(path.nodes) if node.variable in bound)
        return bool(self._along(path, position, bound[path.nodes[position].variable], bindings))

    def _along(self, path: Path, position: int, ref: str, known: Bindings) -> list[Bindings]:
        """Each way to lay the path on the record with its node at `position` on `ref`."""
        self._count(1)
        bindings = self._bind(path.nodes[position], ref, known)
        if bindings is None:
            return []
        to_the_right = zip(path.hops[position:], path.nodes[position + 1 :], strict=True)
        to_the_left = zip(path.hops[:position][::-1], path.nodes[:position][::-1], strict=True)
        right_halves = self._extend([bindings], ref, to_the_right, is_rightwards=True)
        return self._extend(right_halves, ref, to_the_left, is_rightwards=False)

    def _extend(
        self,
        partial_matches: list[Bindings],
        start: str,
        legs: Iterable[tuple[Hop, Node]],
        *,
        is_rightwards: bool,
    ) -> list[Bindings]:
        # Ways that differ only in unnamed nodes become one here, so they cannot multiply.
        frontier = dict.fromkeys((bindings, start) for bindings in partial_matches)
        for hop, node in legs:
            forwards = hop.points_right == is_rightwards
            reached: dict[tuple[Bindings, str], None] = {}
            for bindings, ref in frontier:
                for neighbour in self._across(hop, ref, forwards=forwards):
                    extended = self._bind(node, neighbour, bindings)
                    if extended is not None:
                        reached[extended, neighbour] = None
            frontier = reached
        return list(dict.fromkeys(bindings for bindings, _ in frontier))

    def _bind(self, node: Node, ref: str, bindings: Bindings) -> Bindings | None:
        """None if `ref` cannot stand for the node."""
        bound = dict(bindings).get(node.variable)
        if bound not in (None, ref) or not fits(self._record, ref, node):
            return None
        if bound or not node.variable:
            return bindings
        return (*bindings, (node.variable, ref))

    def _across(self, hop: Hop, start: str, *, forwards: bool) -> list[str]:
        """The nodes that a hop reaches, by any number of links that it allows."""
        frontier = [start]
        length = 0
        while frontier and length < hop.fewest:
            frontier = self._one_link_on(hop, frontier, forwards=forwards)
            length += 1
        # From here on the shortest way to a node is enough, so none is gone through twice.
        reached = dict.fromkeys(frontier)
        while frontier and length != hop.most:
            neighbours = self._one_link_on(hop, frontier, forwards=forwards)
            frontier = [ref for ref in neighbours if ref not in reached]
            reached.update(dict.fromkeys(frontier))
            length += 1
        return list(reached)

    def _one_link_on(self, hop: Hop, refs: list[str], *, forwards: bool) -> list[str]:
        neighbours: list[str] = []
        for ref in refs:
            for name in hop.links:
                if name in hop.patterns:
                    found = self._ends_of(name, ref, forwards=forwards)
                else:
                    found = self._linked_by(name, ref, forwards=forwards)
                self._count(1 + len(found))
                neighbours += found
        return list(dict.fromkeys(neighbours))

    def _linked_by(self, name: str, ref: str, *, forwards: bool) -> list[str]:
        found = []
        for relation in self._relations[name]:
            found += linked(self._record, ref, relation, forwards=forwards)
        return found

    def _ends_of(self, name: str, ref: str, *, forwards: bool) -> list[str]:
        """As a link, a pattern leads from the first node of each match to the last."""
        key = (name, ref, forwards)
        if key not in self._pattern_ends:
            pattern = self._record.patterns[name]
            position = 0 if forwards else len(pattern.path.hops)
            far_end = pattern.last if forwards else pattern.first
            matches = self._matches_through(pattern, position=position, ref=ref)
            ends = [dict(bindings)[far_end.variable] for bindings in matches]
            self._pattern_ends[key] = list(dict.fromkeys(ends))
        return self._pattern_ends[key]

    def _count(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self._most_steps:
            raise TooManyStepsError
