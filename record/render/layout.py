"""Where the nodes and edges of a picture go."""

from itertools import pairwise
from typing import NamedTuple

from record.model.kinds import WORK
from record.views.picture import Node

# A column's number, and a height within it.
Point = tuple[float, float]
# A node, or the place where the edges to that node cross an earlier or later column.
_Stop = tuple[str, int]
_MOST_COLUMNS = 5
_NODE_ROOM, _EDGE_ROOM = 52, 12
_SWEEPS = 4


class Layout(NamedTuple):
    places: dict[str, Point]
    ways: dict[tuple[str, str], list[Point]]
    height: int


def in_columns(nodes: list[Node]) -> list[tuple[str, list[Node]]]:
    """Works by year, with neighbouring years joined where there are many; then undated works; then rows."""
    works = [node for node in nodes if WORK.names(node.id)]
    years = sorted({node.published[:4] for node in works if node.published})
    size = -(-len(years) // _MOST_COLUMNS) or 1
    spans = [years[start : start + size] for start in range(0, len(years), size)]
    groups = [
        (
            "–".join(dict.fromkeys((span[0], span[-1]))),
            [one for one in works if one.published[:4] in span],
        )
        for span in spans
    ]
    groups += [
        ("undated", [one for one in works if not one.published]),
        ("the map", [one for one in nodes if one not in works]),
    ]
    return [group for group in groups if group[1]]


def lay_out(columns: list[list[str]], edges: list[tuple[str, str]]) -> Layout:
    """Edges that end at one node share their way, which keeps a crowded picture low."""
    column = {name: index for index, names in enumerate(columns) for name in names}
    ways: dict[tuple[str, str], list[_Stop]] = {}
    for source, target in edges:
        step = 1 if column[target] > column[source] else -1
        crossed = range(column[source] + step, column[target], step)
        ways[source, target] = [
            (source, column[source]),
            *((target, at) for at in (*crossed, column[target])),
        ]
    room = {stop: _EDGE_ROOM for way in ways.values() for stop in way} | dict.fromkeys(
        column.items(), _NODE_ROOM
    )
    stacks = _ordered(list(room), list(ways.values()), len(columns))
    heights, point = [sum(room[stop] for stop in stack) for stack in stacks], {}
    for stack, height in zip(stacks, heights, strict=True):
        top = (max(heights) - height) / 2
        for stop in stack:
            point[stop] = float(stop[1]), top + room[stop] / 2
            top += room[stop]
    places = {stop[0]: point[stop] for stop in column.items()}
    return Layout(
        places,
        {edge: [point[stop] for stop in way] for edge, way in ways.items()},
        max(heights, default=0),
    )


def _ordered(stops: list[_Stop], ways: list[list[_Stop]], columns: int) -> list[list[_Stop]]:
    """Few edges cross when each stop is moved, sweep after sweep, to the mean height of its neighbours."""
    stacks = [[stop for stop in stops if stop[1] == index] for index in range(columns)]
    neighbours: dict[_Stop, list[_Stop]] = {stop: [] for stop in stops}
    for one, other in dict.fromkeys(step for way in ways for step in pairwise(way)):
        neighbours[one].append(other)
        neighbours[other].append(one)
    height = {stop: at - len(stack) / 2 for stack in stacks for at, stop in enumerate(stack)}

    def pull(stop: _Stop) -> float:
        near = neighbours[stop] or [stop]
        return sum(height[one] for one in near) / len(near)

    for stack in [*stacks, *reversed(stacks)] * _SWEEPS:
        stack.sort(key=pull)
        height |= {stop: at - len(stack) / 2 for at, stop in enumerate(stack)}
    return stacks
