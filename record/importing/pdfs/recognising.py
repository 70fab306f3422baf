"""Telling which held work a PDF is, and never taking a work that it cites for the paper itself."""

import os
from pathlib import Path

from rapidfuzz import fuzz

from record.importing.catalogue import TELLING_TITLE_WORDS, identifiers_agree, work_outline
from record.importing.filing import Filing
from record.importing.pdfs.commentary import commentary_in
from record.importing.pdfs.links import is_a_copy, paper_of, real_path
from record.importing.pdfs.titlepage import TitlePage
from record.model import identifiers
from record.model.origins import work_origin
from record.model.outline import WorkOutline
from record.text.plain import as_text, title_key, words

# Out of 100. Two titles this alike differ by a misread letter or two.
_ALIKE = 93
_SHORTEST_MISREAD_WORD = 4


def works_that_fit(filing: Filing, path: Path, page: TitlePage) -> list[str]:
    """Those with the paper's own identifier, or else those with its whole title."""
    return _by_identifier(filing, page) or _by_title(filing, path, page)


def holders_of(filing: Filing, identifier: str) -> list[str]:
    holders = []
    for identity in identifiers.identities(identifier, identifiers.arxiv_in(identifier)):
        holders += filing.catalogue.holders_of(identity)
    return holders


def _by_identifier(filing: Filing, page: TitlePage) -> list[str]:
    if stamped := holders_of(filing, page.fields.get("arxiv", "")):
        return stamped
    fitting = []
    for identifier in page.identifiers:
        for work_id in holders_of(filing, identifier):
            if _bears_out(page, identifier, filing.catalogue.outlines[work_id]):
                fitting.append(work_id)
    return list(dict.fromkeys(fitting))


def _bears_out(page: TitlePage, identifier: str, work: WorkOutline) -> bool:
    """Wherever an identifier stands, it may be that of a cited work. The rest must agree too."""
    is_its_own = identifier == page.fields.get("doi")
    has_its_title = work.title_key in page.title_keys
    if is_its_own and has_its_title:
        return True
    if _has_other_authors(work, page) or not identifiers_agree(work_outline(page.fields), work):
        return False
    if has_its_title or (is_its_own and _may_be_titled_so(work, page)):
        return True
    # A sequel may have nearly the title of the paper that it cites, and the same authors.
    return identifier in page.uncited_identifiers and _has_a_like_title(work, page)


def _has_a_like_title(work: WorkOutline, page: TitlePage) -> bool:
    """One may lack the other's subtitle. But “X: Comment” is not “X”, and nor is “X II”."""
    printed = page.fields["title"]
    if commentary_in(printed) != commentary_in(work.title):
        return False
    if title_key(printed) == _main_title(work.title) or _main_title(printed) == work.title_key:
        return True
    is_alike = fuzz.ratio(title_key(printed), work.title_key) >= _ALIKE
    return is_alike and _is_only_misread(printed, work.title)


def _is_only_misread(printed: str, held: str) -> bool:
    """A misreading spoils letters within words. A word that is added or replaced is meant."""
    printed_words = printed.split()
    held_words = held.split()
    if len(printed_words) != len(held_words):
        return False
    for ours, theirs in zip(printed_words, held_words, strict=True):
        is_short = len(theirs) < _SHORTEST_MISREAD_WORD
        if is_short and title_key(ours) != title_key(theirs):
            return False
    return True


def _main_title(title: str) -> str:
    return title_key(title.partition(":")[0])


def _may_be_titled_so(work: WorkOutline, page: TitlePage) -> bool:
    """Whether a title is unknown, or the page's largest text may have been taken for it wrongly."""
    if not work.title or work.title.startswith("[Untitled") or not page.prints_its_title:
        return True
    # In a citation a title has no lines to itself.
    return work.title_key in page.block_keys and _prints_author(work, page)


def _prints_author(work: WorkOutline, page: TitlePage) -> bool:
    return title_key(work.first_author) in page.front_key


def _by_title(filing: Filing, path: Path, page: TitlePage) -> list[str]:
    catalogue = filing.catalogue
    guessed = work_outline(page.fields)
    titled = []
    for key in page.title_keys:
        titled += catalogue.titled(key)
    # A work that was made from this paper may have had its title mended since.
    made_from_it = filing.by_origin.get(work_origin(guessed))
    if made_from_it in catalogue.outlines and made_from_it not in titled:
        titled.append(made_from_it)

    fitting = []
    for work_id in titled:
        work = catalogue.outlines[work_id]
        if is_a_copy(filing, work_id, path):
            return [work_id]
        if identifiers_agree(guessed, work) and _is_more_than_a_namesake(filing, work_id, page):
            fitting.append(work_id)
    return fitting


def _is_more_than_a_namesake(filing: Filing, work_id: str, page: TitlePage) -> bool:
    """Two papers may have one title, and so may a book and its review."""
    work = filing.catalogue.outlines[work_id]
    if work.first_author:
        return _prints_author(work, page) and not _has_other_authors(work, page)
    if page.prints_its_title and len(work.title.split()) >= TELLING_TITLE_WORDS:
        return True
    has_another_paper = os.path.isfile(real_path(filing.record.root, paper_of(filing, work_id)))
    return not has_another_paper


def _has_other_authors(work: WorkOutline, page: TitlePage) -> bool:
    """Whole words are compared, since Li is not among the authors that Elliot is."""
    authors = page.fields.get("authors")
    surname = words(work.first_author)
    if not authors or not surname:
        return False
    return surname[-1] not in words(as_text(authors))
