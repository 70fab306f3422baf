"""A work: its citation, its readings and the rows that depend on it."""

from typing import cast

from record.analysis.evidence import readings_of
from record.analysis.marks import marks
from record.analysis.queue import rows_depending_on
from record.engine.snapshot import Snapshot
from record.model.entries import Work
from record.model.identifiers import doi_url
from record.text.plain import is_web_address
from record.views.contract import AddressView, ReadingView, WorkContext, WorkView
from record.views.credit import credit_view
from record.views.entry import entry_view
from record.views.fields import present_id


def work_view(record: Snapshot, name: str, *, wording: bool = False) -> WorkView:
    return cast(
        WorkView,
        {**entry_view(record, name, wording=wording), **_context(record, record.get(Work, name))},
    )


def citation_key(record: Snapshot, work: str) -> str:
    """A work without a key is cited by its id, which does not change as the record grows."""
    return record.work(work).key or work


def _context(record: Snapshot, work: Work) -> WorkContext:
    addresses = {
        f"doi:{work.doi}": work.doi and doi_url(work.doi),
        f"arXiv:{work.arxiv}": work.arxiv and f"https://arxiv.org/abs/{work.arxiv}",
        f"PMID {work.pmid}": work.pmid and f"https://pubmed.ncbi.nlm.nih.gov/{work.pmid}/",
        work.url: work.url if is_web_address(work.url) else "",
    }
    volume = work.volume + (f"({work.issue})" if work.issue else "")
    source = [f"{work.venue} {volume}".strip(), work.pages, work.publisher, _dates(work)]
    return WorkContext(
        people=", ".join(map(str, work.authors or work.editors))
        + " (ed.)" * bool(work.editors and not work.authors),
        source=", ".join(filter(None, [*source, work.isbn and f"ISBN {work.isbn}"])),
        addresses=[AddressView(text=text, url=url) for text, url in addresses.items() if url],
        relations={
            key: [present_id(record, ref, work.id) for ref in refs]
            for key in work.relations()
            if (refs := work.value(key))
        },
        readings=[
            ReadingView(
                **credit_view(record, note.id),
                id=note.id,
                date=note.date,
                depth=note.depth,
                marks=marks(record, note.id),
            )
            for note in readings_of(record, work.id)
        ],
        rows=rows_depending_on(record, work.id),
    )


def _dates(work: Work) -> str:
    if work.venue_date and work.published:
        return f"{work.venue_date} (first appeared {work.published})"
    return work.venue_date or work.published
