"""Which claims' quotations are not in their papers."""

from typing import TYPE_CHECKING, NamedTuple

from record.analysis.allowances import QUOTE_NOT_FOUND, accepts, is_on
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import table
from record.model import ids
from record.model.outline import ClaimOutline
from record.model.terms import QUOTES, holding
from record.papers.paths import path_of_paper, version_of_paper
from record.text.plain import listing, shorten

if TYPE_CHECKING:
    from record.papers.quotation import Paper
    from record.papers.values import PaperError


class Miss(NamedTuple):
    """A quotation that was not found as the paper prints it."""

    problem: str
    # False if the paper could not be read.
    was_searched: bool
    # If it only has a power flat, as 108 for 10⁸, the right quotation. Such a one is the paper's
    # own text as a PDF viewer copies it, so it has not failed.
    mended: str = ""
    # The work has the right `file`, but Git LFS has not fetched it.
    is_unfetched: bool = False


class _Searches(NamedTuple):
    """What the cache holds of one paper."""

    paper_version: str
    # By the checksum of each quotation that was sought. None stands for one that was found.
    misses: dict[str, Miss | None]


def has_failed(record: Snapshot, ref: str) -> bool:
    """Whether this is a claim whose quotation is not in its readable paper, and is not allowed.

    Nothing has failed on a past day, since nobody knows what the paper's file held then.
    """
    if record.as_of or not is_on(record, QUOTE_NOT_FOUND):
        return False
    claim = record.item(ref)
    if not isinstance(claim, ClaimOutline) or not claim.quote_checksum:
        return False
    note = ids.entry_of(ref)
    miss = misses_in(record, note).get(ids.name_of(ref))
    if not miss or not miss.was_searched or miss.mended:
        return False
    subjects = (ref, record.work_of(note) or "")
    allow = record.outlines[note].allow
    return not any(accepts(record, note, key, QUOTE_NOT_FOUND, subjects) for key in allow)


@derived
def misses_in(record: Snapshot, note: str) -> dict[str, Miss]:
    """The note's quotations that were not found, by the claim's id within it."""
    file = _paper_of(record, note)
    if not file:
        return {}
    checksums = {}
    for name, claim in record.outlines[note].items_of_type(ClaimOutline):
        if claim.quote_checksum:
            checksums[name] = claim.quote_checksum
    results = _search(record, note, file, checksums)
    misses = {}
    for name, checksum in checksums.items():
        if miss := results[checksum]:
            misses[name] = miss
    return misses


@table(bool, among=(holding, QUOTES))
def quoted_papers(record: Snapshot, note: str) -> dict[str, bool]:
    """Each note that has a quotation is filed under its work's `file`."""
    file = _paper_of(record, note)
    if not file:
        return {}
    return {file: True}


def _paper_of(record: Snapshot, note: str) -> str:
    work = record.work_of(note)
    if not work:
        return ""
    return record.work(work).file


def _search(
    record: Snapshot, note: str, file: str, checksums: dict[str, str]
) -> dict[str, Miss | None]:
    """The results by checksum. The paper is opened only for quotations that the cache lacks."""
    version = record.paper_version(file)
    cache_name = f"quotes {file!a}"
    searches = record.cache.read(cache_name, _Searches)
    if not searches or searches.paper_version != version:
        searches = _Searches(version, {})
    unsought = [name for name, checksum in checksums.items() if checksum not in searches.misses]
    if not unsought:
        return searches.misses

    # The hook usually finds every result cached, and need not load the matching of quotations.
    from record.papers.pages import paper_in
    from record.papers.values import PaperError

    path = path_of_paper(record.root, file)
    paper: Paper | PaperError
    try:
        paper = paper_in(path, record.cache)
    except PaperError as error:
        paper = error
    for claim in record.entry_as_written(note).value("claims"):
        if claim.id in unsought:
            searches.misses[checksums[claim.id]] = _seek(claim.quote, file, paper)
    if version_of_paper(path) == version:
        record.cache.write(cache_name, searches)
    return searches.misses


def _seek(quote: str, file: str, paper: "Paper | PaperError") -> Miss | None:
    if isinstance(paper, Exception):
        problem = f"the quotation was not checked against {file}: {paper}"
        return Miss(problem, was_searched=False, is_unfetched=paper.reason == "lfs-pointer")
    if paper.holds(quote):
        mended = paper.with_powers_restored(quote)
        if mended == quote:
            return None
        problem = f"“{shorten(quote, 120)}” has lost an exponent that {file} prints"
        return Miss(problem, was_searched=True, mended=mended)
    problem = f"“{shorten(quote, 120)}” is not in {file}"
    if paper.blank_pages and file.lower().endswith(".pdf"):
        problem += f" (not checked, having no text: page {listing(map(str, paper.blank_pages))})"
    passage, page = paper.closest(quote)
    problem += f"; the closest passage, on page {page}, is “{shorten(passage, 320)}”"
    return Miss(problem, was_searched=True)
