"""A work: its citation, its readings and the rows that depend on it."""

from typing import cast

from record.analysis.evidence import readings_of
from record.analysis.marks import marks
from record.analysis.reading_queue import rows_depending_on
from record.engine.snapshot import Snapshot
from record.model.entries import Work
from record.model.identifiers import doi_url
from record.text.plain import is_web_address
from record.views.contract import AddressView, ReadingView, WorkContext, WorkView
from record.views.credit import credit_view
from record.views.entry import entry_view
from record.views.fields import present_id


def work_view(record: Snapshot, name: str, *, wording: bool = False) -> WorkView:
    view = entry_view(record, name, wording=wording)
    work = record.get(Work, name)
    context = WorkContext(
        people=_people(work),
        source=_source(work),
        addresses=_addresses(work),
        relations=_relations(record, work),
        readings=_readings(record, name),
        rows=rows_depending_on(record, name),
    )
    return cast(WorkView, {**view, **context})


def citation_key(record: Snapshot, work: str) -> str:
    """A work without a key is cited by its id, which does not change as the record grows."""
    return record.work(work).key or work


def identifier_of(record: Snapshot, work: str) -> str:
    outline = record.work(work)
    if outline.doi:
        return f"doi:{outline.doi}"
    if outline.arxiv:
        return f"arXiv:{outline.arxiv}"
    return ""


def _people(work: Work) -> str:
    names = ", ".join(str(name) for name in work.authors or work.editors)
    if work.editors and not work.authors:
        return f"{names} (ed.)"
    return names


def _source(work: Work) -> str:
    """Where and when it appeared, such as “Bryology 12(3), 45–67, 2019”."""
    volume = work.volume
    if work.issue:
        volume += f"({work.issue})"
    date = work.venue_date or work.published
    if work.venue_date and work.published:
        date += f" (first appeared {work.published})"
    details = [f"{work.venue} {volume}".strip(), work.pages, work.publisher, date]
    if work.isbn:
        details.append(f"ISBN {work.isbn}")
    return ", ".join(detail for detail in details if detail)


def _addresses(work: Work) -> list[AddressView]:
    addresses = []
    if work.doi:
        addresses.append(AddressView(text=f"doi:{work.doi}", url=doi_url(work.doi)))
    if work.arxiv:
        url = f"https://arxiv.org/abs/{work.arxiv}"
        addresses.append(AddressView(text=f"arXiv:{work.arxiv}", url=url))
    if work.pmid:
        url = f"https://pubmed.ncbi.nlm.nih.gov/{work.pmid}/"
        addresses.append(AddressView(text=f"PMID {work.pmid}", url=url))
    if is_web_address(work.url):
        addresses.append(AddressView(text=work.url, url=work.url))
    return addresses


def _relations(record: Snapshot, work: Work) -> dict[str, list[str]]:
    relations = {}
    for relation in work.relations():
        refs = work.value(relation)
        if refs:
            relations[relation] = [present_id(record, ref, work.id) for ref in refs]
    return relations


def _readings(record: Snapshot, work: str) -> list[ReadingView]:
    return [
        ReadingView(
            **credit_view(record, note.id),
            id=note.id,
            date=note.date,
            depth=note.depth,
            marks=marks(record, note.id),
        )
        for note in readings_of(record, work)
    ]
