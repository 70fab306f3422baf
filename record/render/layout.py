"""Where the nodes and edges of a picture go."""

import math
from itertools import pairwise
from typing import NamedTuple

from record.model.kinds import ROW, WORK
from record.views.picture import Node

# The most columns of dated works. Beyond that, neighbouring years share a column.
_MOST_COLUMNS = 5
# The height that a node takes in its column, in pixels.
_NODE_HEIGHT = 52
# The height that an edge takes in a column that it only crosses.
_EDGE_HEIGHT = 12
# How often the columns are sorted from left to right and back.
_SWEEPS = 4


class Column(NamedTuple):
    heading: str
    nodes: list[Node]


class Position(NamedTuple):
    column: int
    # Pixels from the top.
    y: float


class Layout(NamedTuple):
    # The centre of each node.
    positions: dict[str, Position]
    # For each source and target, the positions that the edge passes through, its ends included.
    routes: dict[tuple[str, str], list[Position]]
    height: int


class _Slot(NamedTuple):
    """A place in a column: for a node, or for the edges that cross the column to reach it."""

    node: str
    column: int


def in_columns(nodes: list[Node]) -> list[Column]:
    """Works by year, then undated works, each declared kind, and the rows."""
    works = [node for node in nodes if WORK.names(node.id)]
    years = sorted({work.published[:4] for work in works if work.published})
    years_per_column = max(1, math.ceil(len(years) / _MOST_COLUMNS))
    columns = []
    for start in range(0, len(years), years_per_column):
        span = years[start : start + years_per_column]
        heading = f"{span[0]}–{span[-1]}" if len(span) > 1 else span[0]
        columns.append(Column(heading, [work for work in works if work.published[:4] in span]))
    columns.append(Column("undated", [work for work in works if not work.published]))
    others = [node for node in nodes if node not in works]
    titles = {node.kind: node.kind_title for node in others if node.kind != ROW.name}
    for kind, title in titles.items():
        columns.append(Column(title, [node for node in others if node.kind == kind]))
    columns.append(Column("the map", [node for node in others if node.kind == ROW.name]))
    return [column for column in columns if column.nodes]


def lay_out(columns: list[Column], edges: list[tuple[str, str]]) -> Layout:
    """Edges that end at one node share their slots, which keeps a crowded picture low."""
    node_slots = {}
    for index, column in enumerate(columns):
        for node in column.nodes:
            node_slots[node.id] = _Slot(node.id, index)
    paths = {}
    for source, target in edges:
        paths[source, target] = _path(node_slots[source], node_slots[target])

    heights: dict[_Slot, int] = {}
    for path in paths.values():
        heights |= dict.fromkeys(path, _EDGE_HEIGHT)
    heights |= dict.fromkeys(node_slots.values(), _NODE_HEIGHT)
    stacks: list[list[_Slot]] = [[] for _ in columns]
    for slot in heights:
        stacks[slot.column].append(slot)
    _reduce_crossings(stacks, list(paths.values()))
    positions, height = _centred(stacks, heights)

    routes = {}
    for edge, path in paths.items():
        routes[edge] = [positions[slot] for slot in path]
    node_positions = {name: positions[slot] for name, slot in node_slots.items()}
    return Layout(node_positions, routes, height)


def _path(source: _Slot, target: _Slot) -> list[_Slot]:
    """The slots of an edge: its two ends, and one in each column between them."""
    step = 1 if target.column > source.column else -1
    crossed = range(source.column + step, target.column, step)
    between = [_Slot(target.node, column) for column in crossed]
    return [source, *between, target]


def _reduce_crossings(stacks: list[list[_Slot]], paths: list[list[_Slot]]) -> None:
    """Sorts each stack, sweep after sweep, by the mean height of each slot's neighbours."""
    steps: list[tuple[_Slot, _Slot]] = []
    for path in paths:
        steps.extend(pairwise(path))
    neighbours: dict[_Slot, list[_Slot]] = {}
    for start, end in dict.fromkeys(steps):
        neighbours.setdefault(start, []).append(end)
        neighbours.setdefault(end, []).append(start)
    ranks: dict[_Slot, float] = {}
    for stack in stacks:
        ranks |= _ranks_from_the_middle(stack)

    def mean_rank_of_neighbours(slot: _Slot) -> float:
        near = neighbours.get(slot, [slot])
        return sum(ranks[neighbour] for neighbour in near) / len(near)

    for _ in range(_SWEEPS):
        for stack in [*stacks, *reversed(stacks)]:
            stack.sort(key=mean_rank_of_neighbours)
            ranks |= _ranks_from_the_middle(stack)


def _ranks_from_the_middle(stack: list[_Slot]) -> dict[_Slot, float]:
    return {slot: index - len(stack) / 2 for index, slot in enumerate(stack)}


def _centred(
    stacks: list[list[_Slot]], heights: dict[_Slot, int]
) -> tuple[dict[_Slot, Position], int]:
    """Each slot's position when every stack is centred on the tallest, and the height of that."""
    stack_heights = []
    for stack in stacks:
        stack_heights.append(sum(heights[slot] for slot in stack))
    tallest = max(stack_heights, default=0)
    positions = {}
    for stack, stack_height in zip(stacks, stack_heights, strict=True):
        top = (tallest - stack_height) / 2
        for slot in stack:
            positions[slot] = Position(slot.column, top + heights[slot] / 2)
            top += heights[slot]
    return positions, tallest
