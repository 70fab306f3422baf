"""A picture of the citation graph, with time running from left to right."""

import math
from collections.abc import Callable
from html import escape
from itertools import pairwise
from typing import NamedTuple

from record.model.kinds import WORK
from record.render.html import escaped, no_address
from record.render.layout import Position, in_columns, lay_out
from record.views.picture import Arrow, Node, Picture

# Sizes, in pixels.
_BOX_WIDTH = 164
_BOX_HEIGHT = 38
_COLUMN_WIDTH = 208
_HEADING_HEIGHT = 26
_LEFT_MARGIN = 12
_KEY_WIDTH = 150
_KEY_HEIGHT = 18
# A label with more characters than this is squeezed to fit its box.
_LONGEST_LABEL = 23
# The same for the smaller line beneath it.
_LONGEST_DETAILS = 30

# The variables are the site's. The colours after them serve where the picture stands alone.
_CSS = (
    ".citations text{font:12px sans-serif;fill:var(--ink,#222)}"
    ".citations .sub{font-size:10px;fill:var(--muted,#555)}"
    ".citations rect{fill:var(--paper,#fff);stroke:var(--muted,#777)}"
    ".citations .focus rect{stroke-width:2.5}"
    ".citations .is-row rect{fill:var(--wash,#f3efe6)}"
    ".citations .marked rect{stroke:var(--alarm,#b5473a)}"
    ".citations path{fill:none}"
)


class _Point(NamedTuple):
    x: float
    y: float

    def __str__(self) -> str:
        return f"{self.x:.0f} {self.y:.0f}"


class _LineStyle(NamedTuple):
    # Its words in the legend.
    key: str
    relations: tuple[str, ...]
    # Colour, width and dashes, so that lines can be told apart in print too.
    stroke: str


_OWNING = _LineStyle(
    key="owns, precedes",
    relations=("owns", "precedes"),
    stroke='stroke="#3b74b8" stroke-width="2.6"',
)
_OPPOSING = _LineStyle(
    key="disputes, corrects",
    # Each link's own declaration says whether it opposes.
    relations=(),
    stroke='stroke="#c8473a" stroke-width="1.8" stroke-dasharray="7 3"',
)
_CITING = _LineStyle(
    key="cites, builds on",
    relations=(),
    stroke='stroke="#8a8a85"',
)
_DISCUSSING = _LineStyle(
    key="discusses, lacks",
    relations=("discusses", "related", "absent"),
    stroke='stroke="#8a8a85" stroke-dasharray="1.5 4"',
)
# Two boxes are joined by one line, in the first of these styles that fits any of their relations.
_LINE_STYLES = (_OWNING, _OPPOSING, _CITING, _DISCUSSING)


def draw(picture: Picture, href: Callable[[str], str] = no_address) -> str:
    """The picture as SVG. `href` gives the address that a node links to."""
    arrows_by_edge: dict[tuple[str, str], list[Arrow]] = {}
    for arrow in picture.edges:
        if arrow.relation:
            arrows_by_edge.setdefault((arrow.source, arrow.target), []).append(arrow)
    columns = in_columns(picture.nodes)
    layout = lay_out(columns, list(arrows_by_edge))

    used_styles = {_style_for(arrows) for arrows in arrows_by_edge.values()}
    keys = [style for style in _LINE_STYLES if style in used_styles]
    width = max(len(columns) * _COLUMN_WIDTH + _LEFT_MARGIN, 2 * _COLUMN_WIDTH)
    keys_per_line = width // _KEY_WIDTH
    legend_top = _HEADING_HEIGHT + layout.height + 20
    height = legend_top + _KEY_HEIGHT * math.ceil(len(keys) / keys_per_line)

    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="citations" viewBox="0 0 {width} {height}" '
        f'width="{width}" role="group" aria-label="Citation graph"><style>{_CSS}</style>'
    ]
    for index, column in enumerate(columns):
        left = _LEFT_MARGIN + index * _COLUMN_WIDTH
        shapes.append(f'<text class="sub" x="{left}" y="16">{escaped(column.heading)}</text>')
    for edge, arrows in arrows_by_edge.items():
        shapes.append(_line(arrows, layout.routes[edge]))
    for node in picture.nodes:
        position = layout.positions[node.id]
        shapes.append(_box(node, position, href(node.id), is_focus=node.id == picture.focus))
    shapes += _legend(keys, keys_per_line, legend_top)
    shapes.append("</svg>\n")
    return "\n".join(shapes)


def _style_for(arrows: list[Arrow]) -> _LineStyle:
    return min(map(_style_of, arrows), key=_LINE_STYLES.index)


def _style_of(arrow: Arrow) -> _LineStyle:
    if arrow.opposes:
        return _OPPOSING
    for style in _LINE_STYLES:
        if arrow.relation in style.relations:
            return style
    # A relation that no style names is a kind of citation.
    return _CITING


def _centre(position: Position) -> _Point:
    x = _LEFT_MARGIN + position.column * _COLUMN_WIDTH + _BOX_WIDTH / 2
    return _Point(x, _HEADING_HEIGHT + position.y)


def _line(arrows: list[Arrow], route: list[Position]) -> str:
    """The one line for all the arrows between two boxes."""
    source = arrows[0].source
    target = arrows[0].target
    relations = [arrow.relation for arrow in arrows]
    points = [_centre(position) for position in route]
    if route[0].column == route[-1].column:
        path = _path_within_a_column(points[0], points[-1])
    else:
        path = _path_across_columns(points)
    data = f'data-relation="{" ".join(relations)}" data-from="{source}" data-to="{target}"'
    title = f"<title>{source} → {target}: {', '.join(relations)}</title>"
    return f'<path {data} {_style_for(arrows).stroke} d="{path}">{title}</path>'


def _path_within_a_column(source: _Point, target: _Point) -> str:
    """A loop that leaves one box's right side and comes back to the other's."""
    side = source.x + _BOX_WIDTH / 2
    bulge = side + 30
    curve = f"C{_Point(bulge, source.y)} {_Point(bulge, target.y)} {_Point(side, target.y)}"
    return f"M{_Point(side, source.y)}{curve}{_arrowhead(direction=-1)}"


def _path_across_columns(points: list[_Point]) -> str:
    """A line that runs level through each column, and curves in the gaps between them."""
    direction = 1 if points[-1].x > points[0].x else -1
    to_side = direction * _BOX_WIDTH / 2
    path = f"M{_Point(points[0].x + to_side, points[0].y)}"
    for start, end in pairwise(points):
        middle = (start.x + end.x) / 2
        path += f"H{start.x + to_side:.0f}"
        path += f"C{_Point(middle, start.y)} {_Point(middle, end.y)} "
        path += str(_Point(end.x - to_side, end.y))
    return path + _arrowhead(direction)


def _arrowhead(direction: int) -> str:
    """It points right for 1, and left for -1."""
    length = 7 * direction
    return f"m{-length} -4l{length} 4l{-length} 4"


def _box(node: Node, position: Position, address: str, *, is_focus: bool) -> str:
    classes = ["node"]
    if is_focus:
        classes.append("focus")
    if not WORK.names(node.id):
        classes.append("is-row")
    if node.marks or node.caveats:
        classes.append("marked")
    attributes = f'class="{" ".join(classes)}" data-id="{node.id}"'
    content = _box_content(node, _centre(position))
    if address:
        return f'<a href="{escape(address)}" {attributes}>{content}</a>'
    return f"<g {attributes}>{content}</g>"


def _box_content(node: Node, centre: _Point) -> str:
    left = centre.x - _BOX_WIDTH / 2
    top = centre.y - _BOX_HEIGHT / 2
    label = node.label or node.id
    warnings = list(node.marks)
    if node.caveats:
        # The caveats themselves are too long for a box, and are in its tooltip.
        warnings.append("see caveat")
    details = " · ".join([node.id[:26], *warnings])
    tooltip = "; ".join([node.title or node.id, *node.caveats])
    corner = f'x="{left:.0f}" y="{top:.0f}"'
    label_start = f'x="{left + 7:.0f}" y="{top + 16:.0f}"'
    details_start = f'x="{left + 7:.0f}" y="{top + 30:.0f}"'
    return (
        f"<title>{escaped(tooltip)}</title>"
        f'<rect {corner} width="{_BOX_WIDTH}" height="{_BOX_HEIGHT}" rx="3"/>'
        f"<text {label_start}{_squeezed(label, _LONGEST_LABEL)}>{escaped(label)}</text>"
        f'<text class="sub" {details_start}{_squeezed(details, _LONGEST_DETAILS)}>{details}</text>'
    )


def _squeezed(text: str, longest: int) -> str:
    """The attributes that make a text fit its box."""
    if len(text) <= longest:
        return ""
    return f' textLength="{_BOX_WIDTH - 14}" lengthAdjust="spacingAndGlyphs"'


def _legend(styles: list[_LineStyle], per_line: int, top: int) -> list[str]:
    keys = []
    for index, style in enumerate(styles):
        line, column = divmod(index, per_line)
        x = _LEFT_MARGIN + _KEY_WIDTH * column
        y = top + _KEY_HEIGHT * line
        sample = f'<path {style.stroke} d="M{x} {y}h28"/>'
        keys.append(f'{sample}<text class="sub" x="{x + 34}" y="{y + 3}">{style.key}</text>')
    return keys
