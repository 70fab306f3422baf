"""A row's story as SVG: its works in order of time, a lane for each part, and its verdicts."""

from collections.abc import Callable
from html import escape

from record.model import ids
from record.render.html import escaped, no_address
from record.text.plain import as_text, shorten
from record.views.contract import CellView, ChangeView, ChartLineView, RowView

# How much the picture has room for. The chart and the history hold the rest.
_MOST_WORKS = 14
_MOST_PARTS = 12
_MOST_CHANGES = 8

# Sizes, in pixels.
_LEAST_WIDTH = 460
_PART_NAME_WIDTH = 100
_COLUMN_WIDTH = 108
_HEADING_HEIGHT = 74
_LANE_HEIGHT = 38
_LINE_HEIGHT = 19

# The CSS class and the radius of the dot for each role that stands out.
_DOTS = {
    "owns": ("owns", 7),
    "precedes": ("precedes", 6),
    "contradicts": ("alarm", 6),
}
# The same for any other role.
_OTHER_DOT = ("other", 3)

# The variables are the site's. The colours after them serve where the picture stands alone.
_STYLE = (
    "<style>\n"
    ".story { font: 12px system-ui, sans-serif; fill: var(--ink, #211f1c); }\n"
    ".story .soft { fill: var(--muted, #5f5a52); font-size: 11px; } "
    ".story .strong { font-weight: 700; }\n"
    ".story line { stroke: var(--rule, #d8d2c4); } "
    ".story .axis { stroke: var(--muted, #5f5a52); }\n"
    ".story .owns { fill: var(--cool, #24507f); } "
    ".story .alarm { fill: var(--alarm, #a3291a); }\n"
    ".story .ring, .story .precedes "
    "{ fill: var(--paper, #fff); stroke: var(--cool, #24507f); stroke-width: 2; }\n"
    ".story .other { fill: var(--muted, #5f5a52); }\n"
    "</style>"
)


def draw_story(
    row: RowView, label: Callable[[str], str], href: Callable[[str], str] = no_address
) -> str:
    """`label` gives a work's name as it may be shown, and `href` the address that it links to."""
    parts = row["chart"]["parts"][:_MOST_PARTS]
    works = _works_with_room(row["chart"]["works"])
    width = max(_PART_NAME_WIDTH + _COLUMN_WIDTH * len(works), _LEAST_WIDTH)

    axis = _across(_HEADING_HEIGHT - 16, width)
    shapes = [f'<line class="axis" {axis}/>', _text(0, 14, "Earlier → later", "soft")]
    for lane, part in enumerate(parts):
        y = _lane_y(lane)
        shapes.append(f"<line {_across(y, width)}/>")
        shapes.append(_text(0, y + 4, f"{part['name']} {part['verdict']}", "strong"))
    for column, work in enumerate(works):
        x = _PART_NAME_WIDTH + _COLUMN_WIDTH * column + _COLUMN_WIDTH // 2
        heading = _heading(x, work, label(work["id"]))
        shapes.append(_linked(href(work["id"]), heading))
        for lane, cell in enumerate(work["cells"][:_MOST_PARTS]):
            shapes.append(_dot(x, _lane_y(lane), cell))

    lanes_bottom = _HEADING_HEIGHT + _LANE_HEIGHT * len(parts)
    footnotes = _footnotes(row)
    for index, (text, css_class) in enumerate(footnotes):
        shapes.append(_text(0, lanes_bottom + 18 + _LINE_HEIGHT * index, text, css_class))
    height = lanes_bottom + 14 + _LINE_HEIGHT * len(footnotes)

    title = f"The story of {row['id']}: which work had each part, in order of time"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="story" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" role="group" aria-label="{title}">'
        f"<title>{title}</title>{_STYLE}{''.join(shapes)}</svg>\n"
    )


def _works_with_room(works: list[ChartLineView]) -> list[ChartLineView]:
    """First owners get room before other owners, and those before the rest."""

    def importance(work: ChartLineView) -> tuple[bool, bool]:
        is_first = any(cell["first"] for cell in work["cells"])
        is_owner = any("owns" in cell["roles"] for cell in work["cells"])
        return is_first, is_owner

    by_importance = sorted(works, key=importance, reverse=True)
    chosen = {work["id"] for work in by_importance[:_MOST_WORKS]}
    return [work for work in works if work["id"] in chosen]


def _lane_y(lane: int) -> int:
    return _HEADING_HEIGHT + _LANE_HEIGHT * lane + 12


def _across(y: int, width: int) -> str:
    """The attributes of a level line beneath all the works."""
    return f'x1="{_PART_NAME_WIDTH}" x2="{width}" y1="{y}" y2="{y}"'


def _heading(x: int, work: ChartLineView, label: str) -> str:
    """A work's month, its authors, and any warning about it."""
    year = work["published"][:4]
    month = work["published"][:7]
    name = label.removesuffix(f" {year}") or work["id"]
    warnings = [mark for mark in work["marks"] if mark != "unchecked"]
    if work["depth"] == "unread":
        warnings.append("unread")

    heading = f"<title>{escaped(label or name)}</title>"
    heading += _text(x, 14, month or "undated", "strong", anchor="middle")
    heading += _text(x, 30, shorten(name, 14), "", anchor="middle")
    if warnings:
        heading += _text(x, 45, warnings[0], "alarm", anchor="middle")
    return heading


def _dot(x: int, y: int, cell: CellView) -> str:
    """Each dot has its word beneath it, so that the picture needs no key."""
    if cell["roles"]:
        role = cell["roles"][0]
    elif cell["cited"]:
        role = "cited"
    else:
        return ""
    css_class, radius = _DOTS.get(role, _OTHER_DOT)
    dot = f'<circle class="{css_class}" cx="{x}" cy="{y}" r="{radius}"/>'
    staleness = ", stale" if "stale" in cell["marks"] else ""
    if not cell["first"]:
        return dot + _text(x, y + 19, role + staleness, "soft", anchor="middle")
    ring = f'<circle class="ring" cx="{x}" cy="{y}" r="11"/>'
    return ring + dot + _text(x, y + 22, f"first{staleness}", "strong", anchor="middle")


def _footnotes(row: RowView) -> list[tuple[str, str]]:
    """What was left out, and how the verdicts changed. Each line comes with its CSS class."""
    left_out = {
        "works": len(row["chart"]["works"]) - _MOST_WORKS,
        "parts": len(row["chart"]["parts"]) - _MOST_PARTS,
    }
    lines = []
    for noun, number in left_out.items():
        if number > 0:
            lines.append((f"Left out: {number:,} more {noun}. The chart has them all.", "soft"))

    changes = [change for change in row["history"] if _changes_a_verdict(row, change)]
    if changes:
        lines.append(("How the verdict changed", "soft"))
    else:
        verdict = row["verdict"] or "open"
        lines.append((f"The verdict, “{verdict}”, is as it was filed.", "soft"))
    for change in changes[-_MOST_CHANGES:]:
        subject = ids.name_of(change["place"]) or "The row"
        was = as_text(change["was"]) or "open"
        lines.append((f"{change['date']}  {subject}: {was} → {as_text(change['now'])}", ""))
    return lines


def _changes_a_verdict(row: RowView, change: ChangeView) -> bool:
    target = change["target"]
    is_a_verdict = target.startswith(f"{row['id']}.") and target.endswith(".verdict")
    return is_a_verdict and change["form"] != "remark"


def _linked(address: str, shapes: str) -> str:
    if address:
        return f'<a href="{escape(address)}">{shapes}</a>'
    return f"<g>{shapes}</g>"


def _text(x: int, y: int, text: str, css_class: str, anchor: str = "start") -> str:
    attributes = f'x="{x}" y="{y}" class="{css_class}" text-anchor="{anchor}"'
    return f"<text {attributes}>{escaped(text)}</text>"
