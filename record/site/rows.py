"""A row's page, and its pages for the past days on which it changed."""

from markupsafe import Markup

from record.analysis.links import ResolvedLink, links_to
from record.model import ids
from record.model.kinds import BEARING
from record.render.story import NARROW_BAND, draw_story
from record.site.pages import Files, Pages
from record.site.privacy import public_entry
from record.site.rowdays import Step, shows_the_same, steps_of
from record.site.sincethen import anchor_of, since_then
from record.views.contract import FindingView, RowView
from record.views.entry import backlink_views, entry_view
from record.views.row import row_view

# Each day that can be stepped to, with its file. The last is the row's own page.
_Dates = list[tuple[str, str]]


def row_pages(pages: Pages, name: str, warnings: list[FindingView]) -> Files:
    """The row as it is, and as it stood at the end of each earlier day on which it changed."""
    record = pages.record
    row = public_entry(record, row_view(record, name))
    steps = steps_of(record, pages.pasts, row)
    # Some marks are for today only, so that even the last step may differ from today's page.
    latest = record.as_of or "today"
    last_change = steps[-1].day if steps else ""
    if steps and shows_the_same(steps[-1], record, row):
        latest = steps.pop().day
    dates = [(step.day, f"{_stem(name, step.day)}.html") for step in steps]
    dates.append((latest, f"{name}.html"))

    warned = row.copy()
    warned["findings"] = row["findings"] + warnings
    files = _present_page(pages, warned, steps, dates, last_change)
    for step in steps:
        files |= _past_page(pages, row, step, steps, dates)
        files |= _former_addresses(pages, row, step.day)
    return files


def _stem(name: str, day: str) -> str:
    return f"{name}-on.{day}"


def _present_page(
    pages: Pages, row: RowView, steps: list[Step], dates: _Dates, last_change: str
) -> Files:
    record = pages.record
    name = row["id"]
    own_history = entry_view(record, name, wording=True)["history"]
    links = [link for link in links_to(record, name) if not _is_evidence_for_the_row(link)]
    return pages.page(
        name,
        "row",
        f"{name} {row['title']}",
        row=row,
        dates=dates,
        day=None,
        last_change=last_change,
        days_before=_days_before(row, steps),
        minor=[change for change in own_history if change["kind"] == "wording"],
        backlinks=backlink_views(record, links),
        **_story_values(pages, row),
    )


def _past_page(pages: Pages, today: RowView, step: Step, steps: list[Step], dates: _Dates) -> Files:
    row = step.row
    stem = _stem(row["id"], step.day)
    own_places = _own_anchors(row)

    def href(ref: str) -> str:
        address = pages.href(ref)
        if ref not in own_places:
            return address
        return f"{stem}.html#{address.partition('#')[2] or ref}"

    with pages.writer.showing(step.record, href):
        return pages.page(
            stem,
            "row",
            f"{row['id']} {row['title']}, on {step.day}",
            row=row,
            dates=dates,
            day=step.day,
            days_before=_days_before(row, steps),
            since=since_then(row, today),
            **_story_values(pages, row),
        )


def _own_anchors(row: RowView) -> set[str]:
    """The row, and the things in it that its page shows."""
    shown = [place["id"] for place in (row, *row["parts"], *row["sections"], *row["history"])]
    return {ref for ref in shown if ids.entry_of(ref) == row["id"]}


def _former_addresses(pages: Pages, row: RowView, day: str) -> Files:
    """A past day's address still leads to that day once the row has been renamed."""
    name = row["id"]
    file = f"{_stem(name, day)}.html"
    files: Files = {}
    for alias in pages.record.outlines[name].aliases:
        files |= pages.page(_stem(alias, day), "moved", alias, old=alias, new=name, file=file)
    return files


def _days_before(row: RowView, steps: list[Step]) -> dict[str, str]:
    """By the id of each line of the history, the address of its place as it stood just before."""
    addresses = {}
    for change in row["history"]:
        for step in steps:
            if step.day < change["date"] <= step.holds_before:
                anchor = anchor_of(step.row, change["place"])
                addresses[change["id"]] = f"{_stem(row['id'], step.day)}.html#{anchor}"
    return addresses


def _is_evidence_for_the_row(link: ResolvedLink) -> bool:
    """Such a bearing is shown in full on the row's page, so it is not listed as a backlink."""
    return BEARING.names(link.source) and link.relation != "rests_on"


def _story_values(pages: Pages, row: RowView) -> dict[str, object]:
    """The row's story, under its own name and as `picture`, which users' templates may use."""
    work_count = len(row["chart"]["works"])
    svg = Markup()
    if work_count:
        svg += Markup(draw_story(row, pages.writer.label, pages.href))
    # The style sheet shows this one in place of the first on a narrow screen.
    if work_count > NARROW_BAND:
        svg += Markup(draw_story(row, pages.writer.label, pages.href, band=NARROW_BAND))
    return {"story": svg, "picture": {"svg": svg, "left_out": 0}}
