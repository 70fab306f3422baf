"""A picture of the citation graph, with time running from left to right."""

from collections.abc import Callable
from html import escape
from itertools import pairwise

from record.model.kinds import ROW
from record.model.text import printable
from record.render.layout import Point, in_columns, lay_out
from record.views.picture import Node, Picture

_WIDTH, _HEIGHT, _COLUMN, _TOP, _MARGIN = 164, 38, 208, 26, 12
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


def draw(picture: Picture, href: Callable[[str], str] = lambda _: "") -> str:
    groups = in_columns(picture.nodes)
    edges = [edge for edge in picture.edges if edge[1] in STYLES]
    layout = lay_out([[node.id for node in nodes] for _, nodes in groups], [(one[0], one[2]) for one in edges])
    relations = [name for name in STYLES if any(edge[1] == name for edge in edges)]
    width = max(len(groups) * _COLUMN + _MARGIN, 2 * _COLUMN)
    per_line, legend_top = width // 104, _TOP + layout.height + 20
    height = legend_top + 18 * -(-len(relations) // per_line)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="citations" viewBox="0 0 {width} {height:.0f}" '
        f'width="{width}" role="group" aria-label="Citation graph"><style>{_CSS}</style>'
    ]
    for index, (heading, _) in enumerate(groups):
        parts.append(f'<text class="sub" x="{_MARGIN + index * _COLUMN}" y="16">{heading}</text>')
    drawn: dict[tuple[str, str], int] = {}
    for source, relation, target in edges:
        drawn[source, target] = twin = drawn.get((source, target), -1) + 1
        points = [(x, y + 5 * twin) for x, y in map(_on_page, layout.ways[source, target])]
        ends = f'data-relation="{relation}" data-from="{source}" data-to="{target}"'
        parts.append(f'<path {ends} {_stroke(relation)} d="{_route(points)}"/>')
    parts += [
        _box(node, _on_page(layout.places[node.id]), node.id == picture.focus, href(node.id)) for node in picture.nodes
    ]
    for index, relation in enumerate(relations):
        x, y = _MARGIN + 104 * (index % per_line), legend_top + 18 * (index // per_line)
        parts.append(
            f'<path {_stroke(relation)} d="M{x} {y:.0f}h28"/>'
            f'<text class="sub" x="{x + 34}" y="{y + 3:.0f}">{relation}</text>'
        )
    return "\n".join([*parts, "</svg>\n"])


def _on_page(point: Point) -> Point:
    return _MARGIN + point[0] * _COLUMN + _WIDTH / 2, _TOP + point[1]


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
        ["node", *["focus"] * is_focus, *["is-row"] * ROW.names(node.id), *["marked"] * bool(node.marks)]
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
