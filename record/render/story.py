"""A row's story as SVG: its works in order of time, a lane for each part, and its verdicts."""

import textwrap
from collections.abc import Callable
from html import escape

from record.model import ids
from record.render.html import escaped, no_address
from record.text.plain import as_text, shorten
from record.views.cells import CellWords, by_id, cell_words
from record.views.contract import ChangeView, ChartLineView, ColumnView, RowView

# Gives some text for a work's id.
_ByWork = Callable[[str], str]

# How much the picture has room for. The chart and the history hold the rest.
_MOST_WORKS = 14
_MOST_PARTS = 12
_MOST_CHANGES = 8
# The works are set in bands of this many, one beneath another, so that the text keeps its size.
WIDE_BAND = 7
NARROW_BAND = 3

# Sizes, in pixels.
_PART_NAME_WIDTH = 60
_COLUMN_WIDTH = 100
# A long name may run into the first column, whose dots stand in its middle.
_LINES_START = 88
# Of a work's date and name. Each warning about the work adds a line.
_HEADING_HEIGHT = 40
# Of a lane's dots. Each word beneath them adds a line.
_LANE_HEIGHT = 30
_WORD_HEIGHT = 13
_DOT_SPACING = 24
_BAND_GAP = 14
_LINE_HEIGHT = 19
# The most characters in a line beneath a dot.
_LONGEST_WORDS = 15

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


class _Drawing:
    """Shapes that are added from the top down."""

    def __init__(self, row: RowView, label: _ByWork, href: _ByWork, width: int) -> None:
        self.shapes: list[str] = []
        self.height = 0
        self._parts = row["chart"]["parts"][:_MOST_PARTS]
        self._bearings = by_id(row["bearings"])
        self._label = label
        self._href = href
        self._width = width

    def add_band(self, works: list[ChartLineView], *, is_first: bool) -> None:
        """Only the first band has a lane for a part on which its works say nothing."""
        self._add_headings(works, "Time →" if is_first else "Then →")
        for index, part in enumerate(self._parts):
            cells = [cell_words(work["cells"][index], self._bearings) for work in works]
            if is_first or any(cell.roles for cell in cells):
                self._add_lane(part, cells)
        self.height += _BAND_GAP

    def add_footnote(self, text: str, css_class: str) -> None:
        self.shapes.append(_text(0, self.height + 8, text, css_class))
        self.height += _LINE_HEIGHT

    def _add_headings(self, works: list[ChartLineView], caption: str) -> None:
        self.shapes.append(_text(0, self.height + 14, caption, "soft"))
        for column, work in enumerate(works):
            heading = _heading(_column_x(column), self.height, work, self._label(work["id"]))
            self.shapes.append(_linked(self._href(work["id"]), heading))
        most_warnings = max((len(_warnings(work)) for work in works), default=0)
        self.height += _HEADING_HEIGHT + _WORD_HEIGHT * most_warnings
        self.shapes.append(f'<line class="axis" {self._across(self.height)}/>')
        self.height += 4

    def _add_lane(self, part: ColumnView, cells: list[CellWords]) -> None:
        y = self.height + 16
        self.shapes.append(f"<line {self._across(y)}/>")
        name = ids.name_of(part["id"]) or "Row"
        self.shapes.append(_text(0, y + 4, f"{name} {part['verdict']}", "strong"))
        for column, cell in enumerate(cells):
            self.shapes.append(_dots(_column_x(column), y, cell))
        most_lines = max((len(_captions(cell)) for cell in cells), default=0)
        self.height += _LANE_HEIGHT + _WORD_HEIGHT * max(most_lines, 1)

    def _across(self, y: int) -> str:
        """The attributes of a level line beneath all the works."""
        return f'x1="{_LINES_START}" x2="{self._width}" y1="{y}" y2="{y}"'


def draw_story(
    row: RowView, label: _ByWork, href: _ByWork = no_address, band: int = WIDE_BAND
) -> str:
    """`label` gives a work's name as it may be shown, and `href` the address that it links to."""
    works = _works_with_room(row["chart"]["works"])
    columns = max(min(len(works), band), NARROW_BAND)
    width = _PART_NAME_WIDTH + _COLUMN_WIDTH * columns
    drawing = _Drawing(row, label, href, width)
    drawing.add_band(works[:band], is_first=True)
    for start in range(band, len(works), band):
        drawing.add_band(works[start : start + band], is_first=False)
    for text, css_class in _footnotes(row):
        drawing.add_footnote(text, css_class)

    height = drawing.height
    title = f"The story of {row['id']}: which work had each part, in order of time"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="story" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" role="group" aria-label="{title}">'
        f"<title>{title}</title>{_STYLE}{''.join(drawing.shapes)}</svg>\n"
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


def _column_x(column: int) -> int:
    return _PART_NAME_WIDTH + _COLUMN_WIDTH * column + _COLUMN_WIDTH // 2


def _heading(x: int, top: int, work: ChartLineView, label: str) -> str:
    """A work's month, its authors, and each warning about it."""
    year = work["published"][:4]
    month = work["published"][:7]
    name = label.removesuffix(f" {year}") or work["id"]
    heading = f"<title>{escaped(label or name)}</title>"
    heading += _text(x, top + 14, month or "undated", "strong", anchor="middle")
    heading += _text(x, top + 30, shorten(name, 14), "", anchor="middle")
    for line, warning in enumerate(_warnings(work), start=1):
        heading += _text(x, top + 30 + _WORD_HEIGHT * line, warning, "alarm", anchor="middle")
    return heading


def _warnings(work: ChartLineView) -> list[str]:
    if work["depth"] == "unread":
        return [*work["marks"], "unread"]
    return work["marks"]


def _dots(x: int, y: int, cell: CellWords) -> str:
    """A dot for each role. Their words stand beneath them, so that the picture needs no key."""
    shapes = []
    leftmost = x - _DOT_SPACING * (len(cell.roles) - 1) // 2
    for index, role in enumerate(cell.roles):
        centre = f'cx="{leftmost + _DOT_SPACING * index}" cy="{y}"'
        css_class, radius = _DOTS.get(role.role, _OTHER_DOT)
        if role.is_first:
            shapes.append(f'<circle class="ring" {centre} r="11"/>')
        shapes.append(f'<circle class="{css_class}" {centre} r="{radius}"/>')
    for line, (words, css_class) in enumerate(_captions(cell)):
        shapes.append(_text(x, y + 24 + _WORD_HEIGHT * line, words, css_class, anchor="middle"))
    return "".join(shapes)


def _captions(cell: CellWords) -> list[tuple[str, str]]:
    """Each line beneath a cell's dots, with its CSS class."""
    captions = []
    for role in cell.roles:
        if role.is_first:
            captions += [(line, "strong") for line in textwrap.wrap(role.remark, _LONGEST_WORDS)]
        elif role.remark:
            captions.append((f"{role.role}, {role.remark}", "alarm"))
        else:
            captions.append((role.role, "soft"))
    return captions + [(mark, "alarm") for mark in cell.marks]


def _footnotes(row: RowView) -> list[tuple[str, str]]:
    """What was left out, and how the verdicts changed. Each line comes with its CSS class."""
    left_out = {
        "works": len(row["chart"]["works"]) - _MOST_WORKS,
        "parts": len(row["chart"]["parts"]) - _MOST_PARTS,
    }
    lines = [(f"This row {words}.", "alarm") for words in row["caveats"]]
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
