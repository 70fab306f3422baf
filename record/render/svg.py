"""A picture of the citation graph, with time running from left to right."""

from collections.abc import Callable
from html import escape
from itertools import pairwise
from typing import NamedTuple

from record.model.kinds import ROW
from record.render.layout import Point, in_columns, lay_out
from record.text.plain import printable
from record.views.picture import Node, Picture

_WIDTH, _HEIGHT, _COLUMN, _TOP, _MARGIN = 164, 38, 208, 26, 12


class _Line(NamedTuple):
    key: str
    relations: tuple[str, ...]
    # Colour, width and dashes, so that lines can be told apart in print too.
    stroke: str


# Two boxes are joined by one line: the first of these that fits.
_LINES = (
    _Line("owns, precedes", ("owns", "precedes"), 'stroke="#3b74b8" stroke-width="2.6"'),
    _Line(
        "disputes, corrects",
        ("contradicts", "disputes", "corrects", "supersedes"),
        'stroke="#c8473a" stroke-width="1.8" stroke-dasharray="7 3"',
    ),
    _Line(
        "cites, builds on", ("cites", "extends", "uses", "confirms", "supports"), 'stroke="#8a8a85"'
    ),
    _Line(
        "discusses, lacks",
        ("discusses", "related", "absent"),
        'stroke="#8a8a85" stroke-dasharray="1.5 4"',
    ),
)
_KEY_WIDTH = 150
_CSS = (
    ".citations text{font:12px sans-serif;fill:var(--ink,#222)}.citations .sub{font-size:10px;fill:var(--muted,#555)}"
    ".citations rect{fill:var(--paper,#fff);stroke:var(--muted,#777)}.citations .focus rect{stroke-width:2.5}"
    ".citations .is-row rect{fill:var(--wash,#f3efe6)}.citations .marked rect{stroke:var(--alarm,#b5473a)}"
    ".citations path{fill:none}"
)


def draw(picture: Picture, href: Callable[[str], str] = lambda _: "") -> str:
    groups = in_columns(picture.nodes)
    joined: dict[tuple[str, str], list[str]] = {}
    for source, relation, target in picture.edges:
        if any(relation in line.relations for line in _LINES):
            joined.setdefault((source, target), []).append(relation)
    layout = lay_out([[node.id for node in nodes] for _, nodes in groups], list(joined))
    keys = [line for line in _LINES if line in map(_line_for, joined.values())]
    width = max(len(groups) * _COLUMN + _MARGIN, 2 * _COLUMN)
    per_line, legend_top = width // _KEY_WIDTH, _TOP + layout.height + 20
    height = legend_top + 18 * -(-len(keys) // per_line)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="citations" viewBox="0 0 {width} {height:.0f}" '
        f'width="{width}" role="group" aria-label="Citation graph"><style>{_CSS}</style>'
    ]
    for index, (heading, _) in enumerate(groups):
        parts.append(f'<text class="sub" x="{_MARGIN + index * _COLUMN}" y="16">{heading}</text>')
    for (source, target), relations in joined.items():
        route, said = _route(list(map(_on_page, layout.ways[source, target]))), ", ".join(relations)
        ends = f'data-relation="{" ".join(relations)}" data-from="{source}" data-to="{target}"'
        title = f"<title>{source} → {target}: {said}</title>"
        parts.append(f'<path {ends} {_line_for(relations).stroke} d="{route}">{title}</path>')
    parts += [
        _box(node, _on_page(layout.places[node.id]), node.id == picture.focus, href(node.id))
        for node in picture.nodes
    ]
    for index, line in enumerate(keys):
        x, y = _MARGIN + _KEY_WIDTH * (index % per_line), legend_top + 18 * (index // per_line)
        parts.append(
            f'<path {line.stroke} d="M{x} {y:.0f}h28"/><text class="sub" x="{x + 34}" y="{y + 3:.0f}">{line.key}</text>'
        )
    return "\n".join([*parts, "</svg>\n"])


def _on_page(point: Point) -> Point:
    return _MARGIN + point[0] * _COLUMN + _WIDTH / 2, _TOP + point[1]


def _route(points: list[Point]) -> str:
    """From box to box, level through each column between, and ending in an arrowhead."""
    (x0, y0), (x1, y1), half = points[0], points[-1], _WIDTH / 2
    if x0 == x1:
        edge = x0 + half
        return f"M{edge:.0f} {y0:.0f}C{edge + 30:.0f} {y0:.0f} {edge + 30:.0f} {y1:.0f} {edge:.0f} {y1:.0f}m7 -4l-7 4l7 4"
    way = 1 if x1 > x0 else -1
    path = f"M{x0 + way * half:.0f} {y0:.0f}"
    for (xa, ya), (xb, yb) in pairwise(points):
        middle = (xa + xb) / 2
        path += f"H{xa + way * half:.0f}C{middle:.0f} {ya:.0f} {middle:.0f} {yb:.0f} {xb - way * half:.0f} {yb:.0f}"
    return f"{path}m{-7 * way} -4l{7 * way} 4l{-7 * way} 4"


def _line_for(relations: list[str]) -> _Line:
    return next(line for line in _LINES if set(relations) & set(line.relations))


def _box(node: Node, centre: Point, is_focus: bool, address: str) -> str:
    x, y = centre[0] - _WIDTH / 2, centre[1] - _HEIGHT / 2
    classes = " ".join(
        [
            "node",
            *["focus"] * is_focus,
            *["is-row"] * ROW.names(node.id),
            *["marked"] * bool(node.marks),
        ]
    )
    label = node.label or node.id
    squeeze = (
        f' textLength="{_WIDTH - 14}" lengthAdjust="spacingAndGlyphs"' if len(label) > 23 else ""
    )
    tag, link = ("a", f' href="{escape(address)}"') if address else ("g", "")
    return (
        f'<{tag}{link} class="{classes}" data-id="{node.id}"><title>{escape(printable(node.title or node.id))}</title>'
        f'<rect x="{x:.0f}" y="{y:.0f}" width="{_WIDTH}" height="{_HEIGHT}" rx="3"/>'
        f'<text x="{x + 7:.0f}" y="{y + 16:.0f}"{squeeze}>{escape(printable(label))}</text>'
        f'<text class="sub" x="{x + 7:.0f}" y="{y + 30:.0f}">{" · ".join([node.id[:26], *node.marks])}</text></{tag}>'
    )
