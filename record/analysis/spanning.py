"""The tree that a pattern spans, where it begins and ends at one kind."""

from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.matches import Match
from record.analysis.walker import reachable
from record.model.patterns import Pattern


class Branch(NamedTuple):
    """One line of a tree. The last node of each match stands under its first."""

    id: str
    depth: int
    # Empty for a root.
    parent: str
    # The named nodes between the two, in any of their matches.
    by_way_of: tuple[str, ...]
    # What stands under it has been given already, further up.
    is_repeat: bool


def spans_a_tree(pattern: Pattern) -> bool:
    first = pattern.first
    return first.label == pattern.last.label and first.variable != pattern.last.variable


def spanned_tree(pattern: Pattern, matches: list[Match]) -> Iterator[Branch]:
    """Top down, with each match once. It does not recurse, since a chain may be thousands long."""
    children = _children(pattern, matches)
    opened: set[str] = set()
    stack = [(root, 0, "") for root in reversed(_roots(children))]
    while stack:
        ref, depth, parent = stack.pop()
        by_way_of = tuple(children[parent][ref]) if parent else ()
        is_repeat = ref in opened
        yield Branch(ref, depth, parent, by_way_of, is_repeat)
        if ref in children and not is_repeat:
            opened.add(ref)
            stack += [(child, depth + 1, ref) for child in reversed(children[ref])]


def _children(pattern: Pattern, matches: list[Match]) -> dict[str, dict[str, list[str]]]:
    """By parent and then by child, the nodes between them."""
    ends = (pattern.first.variable, pattern.last.variable)
    children: dict[str, dict[str, list[str]]] = {}
    for match in matches:
        parent, child = (match[end] for end in ends)
        between = children.setdefault(parent, {}).setdefault(child, [])
        for variable, ref in match.items():
            if variable not in ends and ref not in between:
                between.append(ref)
    return children


def _roots(children: dict[str, dict[str, list[str]]]) -> list[str]:
    """Those that stand under nothing, and then one for each circle that none of those leads to."""
    under_something = {child for of_one in children.values() for child in of_one}
    roots = [ref for ref in children if ref not in under_something]
    reached: set[str] = set()

    def unreached_children(ref: str) -> list[str]:
        return [child for child in children.get(ref, ()) if child not in reached]

    reached |= reachable(roots, unreached_children)
    for ref in children:
        if ref not in reached:
            roots.append(ref)
            reached |= reachable([ref], unreached_children)
    return roots
