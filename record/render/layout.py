"""Where the nodes and edges of a picture go."""

from itertools import pairwise
from typing import NamedTuple

from fast_sugiyama import from_edges

from record.views.picture import Node

# A column's number, and a height within it.
Point = tuple[float, float]
# A node, or the place where the edges to that node cross an earlier or later column.
_Stop = tuple[str, int]
_MOST_COLUMNS = 5
_NODE_ROOM, _EDGE_ROOM = 52, 12


class Layout(NamedTuple):
    places: dict[str, Point]
    ways: dict[tuple[str, str], list[Point]]
    height: int


def in_columns(nodes: list[Node]) -> list[tuple[str, list[Node]]]:
    """Works by year, with neighbouring years joined where there are many; then undated works; then rows."""
    works = [node for node in nodes if node.id.startswith("LIT-")]
    years = sorted({node.published[:4] for node in works if node.published})
    size = -(-len(years) // _MOST_COLUMNS) or 1
    spans = [years[start : start + size] for start in range(0, len(years), size)]
    groups = [
        ("–".join(dict.fromkeys((span[0], span[-1]))), [one for one in works if one.published[:4] in span])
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
        ways[source, target] = [(source, column[source]), *((target, at) for at in (*crossed, column[target]))]
    room = {stop: _EDGE_ROOM for way in ways.values() for stop in way} | dict.fromkeys(column.items(), _NODE_ROOM)
    stacks = _ordered(list(room), list(ways.values()), len(columns))
    heights, point = [sum(room[stop] for stop in stack) for stack in stacks], {}
    for stack, height in zip(stacks, heights, strict=True):
        top = (max(heights) - height) / 2
        for stop in stack:
            point[stop] = float(stop[1]), top + room[stop] / 2
            top += room[stop]
    places = {stop[0]: point[stop] for stop in column.items()}
    return Layout(places, {edge: [point[stop] for stop in way] for edge, way in ways.items()}, max(heights, default=0))


def _ordered(stops: list[_Stop], ways: list[list[_Stop]], columns: int) -> list[list[_Stop]]:
    """The library orders each column so that few edges cross. A chain of unseen nodes holds each stop to its column."""
    # With numbers for names, the library's result is the same in every run.
    number = {stop: index for index, stop in enumerate(stops, columns + 2)}
    links = list(pairwise(range(columns + 2)))
    for stop in stops:
        links += [(stop[1], number[stop]), (number[stop], stop[1] + 2)]
    for way in (way for way in ways if way[0][1] != way[-1][1]):
        links += pairwise(number[stop] for stop in sorted(way, key=lambda stop: stop[1]))
    layouts = from_edges(list(dict.fromkeys(links)), transpose=False)
    across = {node: x for layout in layouts for node, (x, _) in layout[0]}
    ranked = sorted(stops, key=lambda stop: across[number[stop]])
    return [[stop for stop in ranked if stop[1] == index] for index in range(columns)]
