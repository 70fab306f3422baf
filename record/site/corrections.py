"""The site's list of corrections, and their Atom feed."""

import uuid
from functools import partial
from typing import Any

from record.analysis.marks import marks
from record.analysis.rowhistory import all_changes, change_date, row_changes
from record.engine.snapshot import Snapshot
from record.engine.tables import table
from record.model import ids
from record.model.kinds import ROW
from record.model.terms import prefix
from record.render.plaintext import PlainTextWriter
from record.site.pages import Files, Pages, Unit
from record.site.paging import PagedList
from record.site.privacy import public_change
from record.text.plain import as_text, bracketed, shorten
from record.text.private import public
from record.views.changes import change_view, shown_changes

# The feed's path within the site.
_FEED_FILE = "corrections.xml"
# How many of the latest changes the feed holds.
_FEED_LENGTH = 50
# Each text in a summary is cut to this many characters.
_LONGEST_TEXT = 2000
# Atom wants a date even of a feed that has no entries.
_NEVER_UPDATED = "1970-01-01"


def correction_units(pages: Pages) -> list[Unit]:
    record = pages.record
    newest_first = shown_changes(record, all_changes(record))[::-1]
    corrections = PagedList(
        stem="corrections",
        template="corrections",
        kicker="What changed, and why",
        title="Corrections",
        keys=newest_first,
        page_size=100,
        line_view=partial(_change_line, record),
        grows_at_start=True,
    )
    latest = newest_first[:_FEED_LENGTH]
    feed = Unit(_FEED_FILE, partial(_feed, pages, latest), given=latest)
    return [*corrections.units(pages), feed]


@table(bool, among=(prefix, ROW.prefix))
def rows_by_change(record: Snapshot, row: str) -> dict[str, bool]:
    """Under each change, the rows whose history holds it."""
    return dict.fromkeys(row_changes(record, row), True)


def _change_line(record: Snapshot, ref: str) -> dict[str, Any]:
    change = public_change(record, change_view(record, ref))
    # A dispute is written in one paper's note, and is about another's.
    about = record.label(change["target"])
    rows = list(rows_by_change.at(record, ref))
    place_marks = marks(record, change["place"]) if record.resolve(change["place"]) else []
    return {**change, "about": about, "place_marks": place_marks, "rows": rows}


def _feed(pages: Pages, refs: list[str]) -> Files:
    record = pages.record
    title = public(record.settings.title)
    writer = PlainTextWriter(record)
    changes = []
    for ref in refs:
        line = _change_line(record, ref)
        line["urn"] = _urn_of_change(record, ref)
        line["link"] = pages.href(ref)
        line["about"] = writer.title(line["about"], line["target"])
        line["summary"] = _summary(writer, line) + _warnings(line)
        changes.append(line)
    feed = pages.templates.render(
        "site/feed.xml",
        title=title,
        # Any entry may be added, removed or renamed, so the id is made from none.
        urn=_urn(title),
        updated=changes[0]["date"] if changes else _NEVER_UPDATED,
        changes=changes,
    )
    return {_FEED_FILE: feed}


def _summary(writer: PlainTextWriter, change: dict[str, Any]) -> str:
    def in_plain_text(key: str) -> str:
        return shorten(writer.inline(as_text(change[key]), change["id"]), _LONGEST_TEXT)

    why = in_plain_text("why")
    if change["form"] == "remark":
        return why
    return f"Was: {in_plain_text('was')} Now: {in_plain_text('now')} Why: {why}"


def _warnings(change: dict[str, Any]) -> str:
    """A feed is read away from the site, so each entry carries its own marks."""
    words = [f"this change is {mark}" for mark in change["marks"]]
    words += [f"{change['place']} is marked {mark}" for mark in change["place_marks"]]
    return bracketed(words + change["caveats"])


def _urn_of_change(record: Snapshot, ref: str) -> str:
    """It is made from the entry's first id and day, which neither a rename nor a title changes."""
    outline = record.outlines[ids.entry_of(ref)]
    first_id = outline.aliases[0] if outline.aliases else outline.id
    return _urn(f"{first_id} {outline.date} {ids.name_of(ref)} {change_date(record, ref)}")


def _urn(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"litrecord:{name}").urn
