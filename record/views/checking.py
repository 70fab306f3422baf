"""Whether a claim's quotation is in its paper, for a reader who checks the claim."""

import re

from record.engine.snapshot import Snapshot
from record.model.items import Claim
from record.papers.pages import open_paper
from record.papers.paths import path_of_paper
from record.papers.quotation import Found, Paper
from record.views.contract import QuotationView

# Such as "p. 7", "pp. 7-9" or "page 7".
_PAGES_NAMED = re.compile(r"(?i)\b(?:pp?\.?|pages?)\s*(\d{1,6})(?:\s*[-–]+\s*(\d{1,6}))?\b")
# A page's printed number is sought in this many characters at each end of its text.
_HEAD_OR_FOOT = 120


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

    named = _pages_named(item.support)
    found = paper.find(quote, likely_page=_first_of(named, paper))
    if not found:
        passage, page_number = paper.closest(quote)
        page = paper.labels[page_number - 1]
        remark = f"Not found in {file}. The closest passage, on page {page}, is “{passage}”."
        return QuotationView(found=False, file=file, page=None, remark=remark, before="", after="")

    page = paper.labels[found.spans[0].page - 1]
    remark = f"Found on page {page} of {file}."
    if _is_elsewhere(named, found, paper):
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


def _pages_named(support: str) -> list[range]:
    named = []
    for first, last in _PAGES_NAMED.findall(support):
        named.append(range(int(first), max(int(last or first), int(first)) + 1))
    return named


def _first_of(named: list[range], paper: Paper) -> int | None:
    if not named:
        return None
    first = named[0].start
    if str(first) in paper.labels:
        return paper.labels.index(str(first)) + 1
    return first


def _is_elsewhere(named: list[range], found: Found, paper: Paper) -> bool:
    """A page may be named by its place in the file, its label, or the number printed on it."""
    numbers = set()
    for span in found.spans:
        text = paper.pages[span.page - 1]
        ends = f"{paper.labels[span.page - 1]} {text[:_HEAD_OR_FOOT]} {text[-_HEAD_OR_FOOT:]}"
        numbers.add(span.page)
        numbers.update(map(int, re.findall(r"\b\d{1,6}\b", ends)))
    return bool(named) and not any(number in pages for pages in named for number in numbers)
