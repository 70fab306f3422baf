"""What a reader needs to check an item in one look."""

from record.analysis.dependencies import impact
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.items import Claim
from record.model.kinds import ROW
from record.papers.pages import page_label
from record.papers.quotation import Paper
from record.rules.quotes import open_paper, path_of_paper
from record.views.contract import QuotationView


def rows_resting_on(record: Snapshot, ref: str) -> list[str]:
    return sorted(filter(ROW.names, impact(record, ref)), key=ids.sort_key)


def quotation_view(record: Snapshot, claim: str) -> QuotationView | None:
    """`found` is None where the paper could not be searched."""
    quote, work = record.full_item(Claim, claim).quote, record.work_of(claim)
    if not quote:
        return None
    file = record.work(work).file if work else ""
    paper = open_paper(record, file) if file else f"{work or 'its work'} has no `file`"
    if not isinstance(paper, Paper):
        return QuotationView(
            found=None, file=file, page=None, remark=f"Not checked against the paper: {paper}."
        )
    if number := paper.page_of(quote):
        page = page_label(path_of_paper(record, file), number)
        return QuotationView(
            found=True, file=file, page=page, remark=f"Found on page {page} of {file}."
        )
    passage, number = paper.closest(quote)
    closest = f"The closest passage, on page {page_label(path_of_paper(record, file), number)}, is “{passage}”."
    return QuotationView(
        found=False, file=file, page=None, remark=f"Not found in {file}. {closest}"
    )
