"""What has changed since a day, of all that a paper cites or that its rows rest on."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from record.analysis.evidence import live_bearings, works_of
from record.engine.snapshot import Snapshot
from record.manuscript.citations import Spot
from record.model.vocabulary import PRIOR_ART_ROLES
from record.search.hits import work_behind
from record.text.plain import as_text, shorten
from record.views.changes import history
from record.views.contract import ChangeView


class News(NamedTuple):
    ref: str
    message: str
    # Where the paper cites the work, or else another work of the row. None if it cites neither.
    spot: Spot | None


def news_since(
    record: Snapshot, day: str, rows: list[str], cited: Mapping[str, Spot]
) -> list[News]:
    found: dict[str, News] = {}
    for change in history(record, since=day):
        if spot := cited.get(work_behind(record, change["target"]) or ""):
            found[change["id"]] = News(change["id"], _told(change), spot)
    for row in rows:
        nearest = next((cited[work] for work in works_of(record, row) if work in cited), None)
        for ref, about, message in _of_row(record, row, day):
            found.setdefault(
                ref, News(ref, message, cited.get(work_behind(record, about) or "", nearest))
            )
    return list(found.values())


def _of_row(record: Snapshot, row: str, day: str) -> Iterator[tuple[str, str, str]]:
    for change in history(record, row, since=day):
        yield change["id"], change["target"], f"{_told(change)} It bears on {row}."
    for bearing in live_bearings(record, row):
        if (date := record.date_of(bearing.id)) >= day and bearing.role in (
            *PRIOR_ART_ROLES,
            "contradicts",
        ):
            found = f"{record.label(bearing.id)} ({bearing.work}) {bearing.role} {', '.join(bearing.on)}"
            yield bearing.id, bearing.id, f"{date}: new prior art: {found}; see {bearing.id}."


def _told(change: ChangeView) -> str:
    was, now = (shorten(as_text(side), 60) for side in (change["was"], change["now"]))
    shift = f": “{was}” → “{now}”" * (change["form"] != "remark")
    what = f"{change['kind']} in {change['target']}{shift} ({change['id']})"
    return f"{change['date']}: {what}. {shorten(change['why'], 200)}".rstrip()
