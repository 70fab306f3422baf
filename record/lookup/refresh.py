"""The second step of `record refresh`: writing the news into the record."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from record.engine.snapshot import Snapshot
from record.formats.citation import Fields
from record.importing.filing import Filing
from record.importing.works import fill_work
from record.lookup import wording
from record.lookup.news import News
from record.lookup.notices import new_notices
from record.model.entries import Work
from record.operations.transaction import Transaction
from record.operations.unmarked import targets_corrected_on_purpose


class CitationLink(NamedTuple):
    id: str
    cites: str


@dataclass
class Refreshed:
    """What was written of the news."""

    news: News
    # Each has its full id, such as LIT-7.N1.
    notices: list[Fields] = field(default_factory=list)
    cites: list[CitationLink] = field(default_factory=list)
    # The names of the fields that were filled, by the work's id.
    filled: dict[str, list[str]] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        news = self.news
        unchecked = [{"id": work_id, "reason": why} for work_id, why in news.unchecked.items()]
        return {
            "notices": self.notices,
            "cites": [link._asdict() for link in self.cites],
            "filled": self.filled,
            "reports": [report._asdict() for report in news.reports],
            "checked": news.checked,
            "unchecked": unchecked,
            "problems": news.problems,
        }

    def lines(self, after: Snapshot) -> list[str]:
        return wording.refreshed_lines(self, after)


@dataclass(frozen=True)
class ApplyNews:
    """The operation that writes what `fetch_news` or `read_retractions` found."""

    news: News

    def apply(self, transaction: Transaction) -> Refreshed:
        record = transaction.record
        news = self.news
        refreshed = Refreshed(news)
        filing = Filing(transaction)
        for work_id in news.work_ids():
            # The record was not locked while the news was fetched, and may have changed.
            if work_id not in record.outlines or record.outlines[work_id].damaged:
                news.problems.append(
                    f"{work_id} has errors or is gone, so what was found for it is not written"
                )
                continue
            work = record.get(Work, work_id)
            if filled := fill_work(filing, work_id, news.fields.get(work_id, {})):
                refreshed.filled[work_id] = filled
            refreshed.notices += _add_notices(transaction, work, news.notices.get(work_id, []))
            refreshed.cites += _add_citations(transaction, work, news.cites.get(work_id, []))
        filing.stage()
        return refreshed


def _add_notices(transaction: Transaction, work: Work, reported: list[Fields]) -> list[Fields]:
    added = []
    for notice in new_notices(work, reported, transaction.date):
        transaction.edit(work.id).insert(["notices"], notice | transaction.signature)
        added.append(notice | {"id": f"{work.id}.{notice['id']}"})
    return added


def _add_citations(
    transaction: Transaction, work: Work, cited_ids: list[str]
) -> list[CitationLink]:
    """Adds to `cites` each work that this one has no relation to yet."""
    # The user may have taken a citation out on purpose, so a corrected list is left alone.
    if "cites" in targets_corrected_on_purpose(work):
        return []
    related = {work.id}
    for relation in Work.relations():
        related.update(transaction.record.resolve_all(getattr(work, relation)))

    added = []
    for cited_id in dict.fromkeys(cited_ids):
        if cited_id not in related:
            transaction.edit(work.id).insert(["cites"], cited_id)
            added.append(CitationLink(work.id, cites=cited_id))
    return added
