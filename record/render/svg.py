"""A picture of the citation graph, with time running from left to right."""

from collections.abc import Callable
from html import escape
from itertools import pairwise

from fast_sugiyama import from_edges

from record.model.text import printable
from record.views.picture import Node, Picture

_WIDTH, _HEIGHT, _COLUMN, _LINE, _TOP, _MARGIN = 164, 38, 208, 52, 34, 12
_MOST_COLUMNS = 5
# Colour and dashes, so that relations can be told apart in print too.
STYLES = {
    "cites": ("#8a8a85", ""), "extends": ("#3b74b8", ""), "uses": ("#3b74b8", "7 3"), "confirms": ("#3a8f5c", ""),
    "corrects": ("#c7791b", "7 3"), "disputes": ("#c8473a", "7 3"), "discusses": ("#8a8a85", "2 3"),
    "supersedes": ("#8f62b8", ""), "owns": ("#b5473a", ""), "precedes": ("#c7791b", ""),
    "supports": ("#3a8f5c", "7 3"), "contradicts": ("#8f62b8", "9 3 2 3"), "absent": ("#8a8a85", "1 6"),
    "related": ("#3b74b8", "2 3"),
}  # fmt: skip
_CSS = (
    ".citations text{font:12px sans-serif;fill:var(--ink,#222)}.citations .sub{font-size:10px;fill:var(--muted,#555)}"
    ".citations rect{fill:var(--paper,#fff);stroke:var(--muted,#777)}.citations .focus rect{stroke-width:2.5}"
    ".citations .is-row rect{fill:var(--wash,#f3efe6)}.citations .marked rect{stroke:var(--alarm,#b5473a)}"
    ".citations path{fill:none;stroke-width:1.4}"
)

Point = tuple[float, float]


def draw(picture: Picture, href: Callable[[str], str] = lambda _: "") -> str:
    groups = _columns(picture.nodes)
    column = {node.id: index for index, (_, nodes) in enumerate(groups) for node in nodes}
    edges = [edge for edge in picture.edges if edge[1] in STYLES]
    place, bends = _layout(column, [(source, target) for source, _, target in edges], len(groups))
    lowest = max((y for _, y in (*place.values(), *(point for line in bends.values() for point in line))), default=0)
    relations = [name for name in STYLES if any(edge[1] == name for edge in edges)]
    width = max(len(groups) * _COLUMN + _MARGIN, 2 * _COLUMN)
    per_line, legend_top = width // 104, lowest + _HEIGHT + 8
    height = legend_top + 18 * -(-len(relations) // per_line)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="citations" viewBox="0 0 {width} {height:.0f}" width="{width}" '
        f'role="group" aria-label="Citation graph"><style>{_CSS}</style>'
    ]
    for index, (heading, _) in enumerate(groups):
        parts.append(f'<text class="sub" x="{_MARGIN + index * _COLUMN}" y="16">{heading}</text>')
    drawn: dict[tuple[str, str], int] = {}
    for source, relation, target in edges:
        drawn[source, target] = twin = drawn.get((source, target), -1) + 1
        points = [(x, y + 5 * twin) for x, y in (place[source], *bends[source, target], place[target])]
        ends = f'data-relation="{relation}" data-from="{source}" data-to="{target}"'
        parts.append(f'<path {ends} {_stroke(relation)} d="{_route(points)}"/>')
    parts += [_box(node, place[node.id], node.id == picture.focus, href(node.id)) for node in picture.nodes]
    for index, relation in enumerate(relations):
        x, y = _MARGIN + 104 * (index % per_line), legend_top + 18 * (index // per_line)
        parts.append(
            f'<path {_stroke(relation)} d="M{x} {y:.0f}h28"/>'
            f'<text class="sub" x="{x + 34}" y="{y + 3:.0f}">{relation}</text>'
        )
    return "\n".join([*parts, "</svg>\n"])


def _columns(nodes: list[Node]) -> list[tuple[str, list[Node]]]:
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


def _layout(
    column: dict[str, int], edges: list[tuple[str, str]], columns: int
) -> tuple[dict[str, Point], dict[tuple[str, str], list[Point]]]:
    """The library orders each column so that few edges cross. A chain of unseen nodes holds each node to its column."""
    levels = list(range(-1, columns + 1))
    links = list(pairwise(range(len(levels))))
    number = {}
    for name, index in column.items():
        number[name] = len(levels)
        links += [(index, len(levels)), (len(levels), index + 2)]
        levels.append(index)
    passing: dict[tuple[str, str], list[int]] = {}
    # Edges that end at one node share their way, which keeps a crowded picture low.
    lanes: dict[tuple[str, int], int] = {}
    for source, target in dict.fromkeys(edges):
        step = 1 if column[target] > column[source] else -1
        between = range(column[source] + step, column[target], step)
        for index in between:
            if lanes.setdefault((target, index), len(levels)) == len(levels):
                levels.append(index)
        passing[source, target] = [lanes[target, index] for index in between]
        if column[source] != column[target]:
            links += pairwise([number[source], *passing[source, target], number[target]][::step])
    across = {
        node: x for layout in from_edges(list(dict.fromkeys(links)), transpose=False) for node, (x, _) in layout[0]
    }
    boxes, point = set(number.values()), {}
    stacks = [
        sorted(
            (one for one in range(columns + 2, len(levels)) if levels[one] == index), key=lambda one: (across[one], one)
        )
        for index in range(columns)
    ]
    heights = [sum(_LINE if one in boxes else 12 for one in stack) for stack in stacks]
    for index, stack in enumerate(stacks):
        y = _TOP - 8 + (max(heights) - heights[index]) / 2
        for one in stack:
            room = _LINE if one in boxes else 12
            point[one] = _MARGIN + index * _COLUMN + _WIDTH / 2, y + room / 2
            y += room
    return {name: point[one] for name, one in number.items()}, {
        edge: [point[one] for one in way] for edge, way in passing.items()
    }


def _route(points: list[Point]) -> str:
    """From box to box, level through each column between, and ending in an arrowhead."""
    (x0, y0), (x1, y1), half = points[0], points[-1], _WIDTH / 2
    if x0 == x1:
        edge = x0 + half
        return (
            f"M{edge:.0f} {y0:.0f}C{edge + 30:.0f} {y0:.0f} {edge + 30:.0f} {y1:.0f} {edge:.0f} {y1:.0f}m7 -4l-7 4l7 4"
        )
    way = 1 if x1 > x0 else -1
    path = f"M{x0 + way * half:.0f} {y0:.0f}"
    for (xa, ya), (xb, yb) in pairwise(points):
        middle = (xa + xb) / 2
        path += f"H{xa + way * half:.0f}C{middle:.0f} {ya:.0f} {middle:.0f} {yb:.0f} {xb - way * half:.0f} {yb:.0f}"
    return f"{path}m{-7 * way} -4l{7 * way} 4l{-7 * way} 4"


def _stroke(relation: str) -> str:
    colour, dashes = STYLES[relation]
    return f'stroke="{colour}"' + (f' stroke-dasharray="{dashes}"' if dashes else "")


def _box(node: Node, centre: Point, is_focus: bool, address: str) -> str:
    x, y = centre[0] - _WIDTH / 2, centre[1] - _HEIGHT / 2
    classes = " ".join(
        ["node", *["focus"] * is_focus, *["is-row"] * node.id.startswith("ROW-"), *["marked"] * bool(node.marks)]
    )
    label = node.label or node.id
    squeeze = f' textLength="{_WIDTH - 14}" lengthAdjust="spacingAndGlyphs"' if len(label) > 23 else ""
    tag, link = ("a", f' href="{escape(address)}"') if address else ("g", "")
    return (
        f'<{tag}{link} class="{classes}" data-id="{node.id}"><title>{escape(printable(node.title or node.id))}</title>'
        f'<rect x="{x:.0f}" y="{y:.0f}" width="{_WIDTH}" height="{_HEIGHT}" rx="3"/>'
        f'<text x="{x + 7:.0f}" y="{y + 16:.0f}"{squeeze}>{escape(printable(label))}</text>'
        f'<text class="sub" x="{x + 7:.0f}" y="{y + 30:.0f}">{" · ".join([node.id[:26], *node.marks])}</text></{tag}>'
    )
