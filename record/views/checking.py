"""Whether a claim's quotation is in its paper, for a reader who checks the claim."""

from record.engine.snapshot import Snapshot
from record.model.items import Claim
from record.papers.pages import open_paper, page_label
from record.papers.paths import path_of_paper
from record.papers.quotation import Paper
from record.views.contract import QuotationView


def quotation_view(record: Snapshot, claim: str) -> QuotationView | None:
    """None for a claim that quotes nothing. `found` is None if the paper could not be searched."""
    quote = record.full_item(Claim, claim).quote
    if not quote:
        return None
    work = record.work_of(claim)
    file = record.work(work).file if work else ""
    if not file:
        return _not_checked(file, f"{work or 'its work'} has no `file`")
    path = path_of_paper(record.root, file)
    paper = open_paper(path, record.cache)
    if not isinstance(paper, Paper):
        return _not_checked(file, reason=paper)

    page_number = paper.page_of(quote)
    if page_number:
        page = page_label(path, page_number)
        remark = f"Found on page {page} of {file}."
        return QuotationView(found=True, file=file, page=page, remark=remark)

    passage, page_number = paper.closest(quote)
    page = page_label(path, page_number)
    remark = f"Not found in {file}. The closest passage, on page {page}, is “{passage}”."
    return QuotationView(found=False, file=file, page=None, remark=remark)


def _not_checked(file: str, reason: str) -> QuotationView:
    remark = f"Not checked against the paper: {reason}."
    return QuotationView(found=None, file=file, page=None, remark=remark)
