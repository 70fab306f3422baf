"""A row's story as SVG: its works in order of time, a lane for each part, and the verdict's changes beneath."""

from collections.abc import Callable, Iterator
from html import escape

from record.text.plain import as_text, printable, shorten
from record.views.contract import CellView, ChangeView, ChartLineView, RowView

MOST_WORKS, MOST_PARTS, _MOST_CHANGES = 14, 12, 8
_LEFT, _COLUMN, _TOP, _LANE, _LINE = 100, 108, 74, 38, 19
_STYLE = """<style>
.story { font: 12px system-ui, sans-serif; fill: var(--ink, #211f1c); }
.story .soft { fill: var(--muted, #5f5a52); font-size: 11px; } .story .strong { font-weight: 700; }
.story line { stroke: var(--rule, #d8d2c4); } .story .axis { stroke: var(--muted, #5f5a52); }
.story .owns { fill: var(--cool, #24507f); } .story .alarm { fill: var(--alarm, #a3291a); }
.story .ring, .story .precedes { fill: var(--paper, #fff); stroke: var(--cool, #24507f); stroke-width: 2; }
.story .other { fill: var(--muted, #5f5a52); }
</style>"""


def draw_story(
    row: RowView, label: Callable[[str], str], href: Callable[[str], str] = lambda _: ""
) -> str:
    """`label` gives a work's name, or any text as it may be shown."""
    parts, works = row["chart"]["parts"][:MOST_PARTS], _chosen(row["chart"]["works"])
    width, bottom = max(_LEFT + _COLUMN * len(works), 460), _TOP + _LANE * len(parts)
    shapes = [
        f'<line class="axis" x1="{_LEFT}" x2="{width}" y1="{_TOP - 16}" y2="{_TOP - 16}"/>',
        _text(0, 14, "Earlier → later", "soft"),
    ]
    for lane, part in enumerate(parts):
        y = _TOP + _LANE * lane + 12
        shapes += [
            f'<line x1="{_LEFT}" x2="{width}" y1="{y}" y2="{y}"/>',
            _text(0, y + 4, f"{part['name']} {part['verdict']}", "strong"),
        ]
    for column, work in enumerate(works):
        x = _LEFT + _COLUMN * column + _COLUMN // 2
        shapes.append(_linked(href(work["id"]), _heading(x, work, label(work["id"]))))
        shapes += (
            _dot(x, _TOP + _LANE * lane + 12, cell)
            for lane, cell in enumerate(work["cells"][:MOST_PARTS])
        )
    notes = list(_beneath(row, len(works)))
    shapes += (
        _text(0, bottom + 18 + _LINE * at, note, "soft" * (not note[:1].isdigit()))
        for at, note in enumerate(notes)
    )
    height, title = (
        bottom + 14 + _LINE * len(notes),
        f"The story of {row['id']}: which work had each part, in order of time",
    )
    frame = f'class="story" viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="group"'
    content = f"<title>{title}</title>{_STYLE}{''.join(shapes)}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame} aria-label="{title}">{content}</svg>\n'


def _chosen(works: list[ChartLineView]) -> list[ChartLineView]:
    """First owners are kept before other owners, and those before the rest."""

    def weight(work: ChartLineView) -> tuple[bool, bool]:
        return any(cell["first"] for cell in work["cells"]), any(
            "owns" in cell["roles"] for cell in work["cells"]
        )

    kept = {work["id"] for work in sorted(works, key=weight, reverse=True)[:MOST_WORKS]}
    return [work for work in works if work["id"] in kept]


def _heading(x: int, work: ChartLineView, label: str) -> str:
    name = label.removesuffix(f" {work['published'][:4]}") or work["id"]
    flag = next(
        (mark for mark in work["marks"] if mark != "unchecked"),
        "unread" * (work["depth"] == "unread"),
    )
    lines = [
        (14, work["published"][:7] or "undated", "strong"),
        (30, shorten(name, 14), ""),
        (45, flag, "alarm"),
    ]
    return f"<title>{escape(printable(label or name))}</title>" + "".join(
        _text(x, y, text, style, "middle") for y, text, style in lines if text
    )


def _dot(x: int, y: int, cell: CellView) -> str:
    """Each has its word beneath it, so that the picture needs no key."""
    role = cell["roles"][0] if cell["roles"] else "cited" * cell["cited"]
    if not role:
        return ""
    style, radius = {
        "owns": ("owns", 7),
        "precedes": ("precedes", 6),
        "contradicts": ("alarm", 6),
    }.get(role, ("other", 3))
    ring = f'<circle class="ring" cx="{x}" cy="{y}" r="11"/>' * cell["first"]
    word = ("first" if cell["first"] else role) + ", stale" * ("stale" in cell["marks"])
    caption = _text(
        x,
        y + 22 if cell["first"] else y + 19,
        word,
        "strong" if cell["first"] else "soft",
        "middle",
    )
    return f'{ring}<circle class="{style}" cx="{x}" cy="{y}" r="{radius}"/>{caption}'


def _beneath(row: RowView, shown: int) -> Iterator[str]:
    left_out = [
        (len(row["chart"]["works"]) - shown, "works"),
        (len(row["chart"]["parts"]) - MOST_PARTS, "parts"),
    ]
    yield from (
        f"Left out: {number:,} more {what}. The chart has them all."
        for number, what in left_out
        if number > 0
    )
    changes = [one for one in row["history"] if _changes_a_verdict(row, one)]
    yield (
        "How the verdict changed"
        if changes
        else f"The verdict has been {row['verdict'] or 'open'} since the row was filed."
    )
    for one in changes[-_MOST_CHANGES:]:
        subject = one["place"].partition(".")[2] or "The row"
        yield f"{one['date']}  {subject}: {as_text(one['was']) or 'open'} → {as_text(one['now'])}"


def _changes_a_verdict(row: RowView, change: ChangeView) -> bool:
    return (
        change["target"].startswith(f"{row['id']}.")
        and change["target"].endswith(".verdict")
        and change["form"] != "remark"
    )


def _linked(address: str, shapes: str) -> str:
    return f'<a href="{escape(address)}">{shapes}</a>' if address else f"<g>{shapes}</g>"


def _text(x: int, y: int, text: str, style: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" class="{style}" text-anchor="{anchor}">{escape(printable(text))}</text>'
