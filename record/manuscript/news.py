"""What has changed since a day, of all that a manuscript cites or that its rows rest on."""

from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.evidence import live_bearings, works_of
from record.engine.snapshot import Snapshot
from record.model.vocabulary import PRIOR_ART_ROLES
from record.rules.citing import Change, Citation, Passage
from record.search.hits import work_behind
from record.text.plain import as_text, shorten
from record.views.changes import history
from record.views.contract import ChangeView

# A new bearing with one of these roles may change what a manuscript can say of a row.
_WEIGHTY_ROLES = (*PRIOR_ART_ROLES, "contradicts")


class _RowNews(NamedTuple):
    id: str
    # The thing that changed, or is new.
    target: str
    message: str


def news_since(
    record: Snapshot, day: str, rows: list[str], citations: list[Citation], start: Passage
) -> list[Change]:
    """Each change is shown where its work is cited.

    Failing that it is shown where another work of its row is cited, or else at `start`.
    """
    cited: dict[str | None, Passage] = {}
    for citation in citations:
        if citation.work:
            cited.setdefault(citation.work, citation.key)
    changes: dict[str, Change] = {}
    for view in history(record, since=day):
        work = work_behind(record, view["target"])
        if work in cited:
            changes[view["id"]] = Change(view["id"], _described(view), cited[work])
    for row in rows:
        citations_of_row = [cited[work] for work in works_of(record, row) if work in cited]
        fallback = citations_of_row[0] if citations_of_row else start
        for news in _news_of_row(record, row, day):
            shown_at = cited.get(work_behind(record, news.target), fallback)
            changes.setdefault(news.id, Change(news.id, news.message, shown_at))
    return list(changes.values())


def _news_of_row(record: Snapshot, row: str, day: str) -> Iterator[_RowNews]:
    for view in history(record, row, since=day):
        yield _RowNews(view["id"], view["target"], f"{_described(view)} It bears on {row}.")
    for bearing in live_bearings(record, row):
        date = record.date_of(bearing.id)
        if date >= day and bearing.role in _WEIGHTY_ROLES:
            work = f"{record.label(bearing.id)} ({bearing.work})"
            parts = ", ".join(bearing.on)
            message = f"{date}: new prior art: {work} {bearing.role} {parts}; see {bearing.id}."
            yield _RowNews(bearing.id, bearing.id, message)


def _described(change: ChangeView) -> str:
    what = f"{change['kind']} in {change['target']}"
    if change["form"] != "remark":
        was = shorten(as_text(change["was"]), 60)
        now = shorten(as_text(change["now"]), 60)
        what += f": “{was}” → “{now}”"
    why = shorten(change["why"], 200)
    return f"{change['date']}: {what} ({change['id']}). {why}".rstrip()
