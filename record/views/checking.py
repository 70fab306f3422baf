"""Whether a claim's quotation is in its paper, for a reader who checks the claim."""

from record.engine.snapshot import Snapshot
from record.model.items import Claim
from record.papers.page_references import find_where_supported, names_another_page
from record.papers.pages import open_paper
from record.papers.paths import path_of_paper
from record.papers.quotation import Paper
from record.views.contract import QuotationView


def quotation_view(record: Snapshot, claim: str) -> QuotationView | None:
    """None for a claim that quotes nothing. `found` is None if the paper could not be searched."""
    item = record.full_item(Claim, claim)
    quote = item.quote
    if not quote:
        return None
    work = record.work_of(claim)
    file = record.work(work).file if work else ""
    if not file:
        return _not_checked(file, f"{work or 'its work'} has no `file`")
    paper = open_paper(path_of_paper(record.root, file), record.cache)
    if not isinstance(paper, Paper):
        return _not_checked(file, reason=paper)

    found = find_where_supported(paper, quote, item.support)
    if not found:
        passage, page_number = paper.closest(quote)
        page = paper.labels[page_number - 1]
        remark = f"Not found in {file}. The closest passage, on page {page}, is “{passage}”."
        return QuotationView(found=False, file=file, page=None, remark=remark, before="", after="")

    page = paper.labels[found.spans[0].page - 1]
    remark = f"Found on page {page} of {file}."
    if names_another_page(item.support, found, paper):
        remark += " Its `support` names another page."
    mended = paper.with_powers_restored(quote)
    if mended != quote:
        remark += f" It has lost an exponent: the paper prints “{mended}”."
    return QuotationView(
        found=True, file=file, page=page, remark=remark, before=found.before, after=found.after
    )


def _not_checked(file: str, reason: str) -> QuotationView:
    remark = f"Not checked against the paper: {reason}."
    return QuotationView(found=None, file=file, page=None, remark=remark, before="", after="")
