"""Telling which work a note is a reading of, when it does not give the work's id."""

from pathlib import PurePath

from record.importing.filing import Filing, placeholder_id
from record.importing.pages.fields import take_citation
from record.importing.pages.naming import key_in_name, works_named
from record.importing.pages.page import Page
from record.importing.works import file_work
from record.text.plain import as_list, as_text, listing, title_key

# A title alone may be the note's own. With one of these, the front matter describes a work.
_FIELDS_OF_A_WORK = frozenset(("key", "authors", "doi", "arxiv", "published"))


def infer_work(filing: Filing, page: Page) -> str:
    """The id of the work, from the note's citation key, its file's name, or its front matter.

    The work is added, or given a placeholder, if it is not held. Raises ValueError if nothing says
    which it is.
    """
    stem = PurePath(page.path).stem
    key = page.take_citation_key() or _key_in_names(filing, page, stem)
    if key and (work_id := filing.catalogue.find_by_key(key)):
        return work_id

    # Logseq names a page "@Title", and other tools name it by its title, authors or year.
    front = page.text.front
    key_is_a_title = " " in key
    has_identifier = "doi" in front or "arxiv" in front
    named = []
    if (not key or key_is_a_title) and not has_identifier:
        named = works_named(filing.catalogue, stem)
    if len(named) == 1:
        if filing.catalogue.outlines[named[0]].title_key != title_key(stem):
            page.guesses.append("the work that it is a reading of is told by its file's name")
        return named[0]
    if key_is_a_title and "title" in front:
        key = ""

    if work_id := _file_described_work(filing, page, key):
        return work_id
    if named:
        raise ValueError(f"its name fits {listing(named)}; give a citekey in its front matter")
    if key:
        return filing.resolve_or_add_placeholder(placeholder_id(key))
    advice = "give `--work LIT-n`, or a citekey in its front matter"
    if any(block.startswith("|") for blocks in page.text.sections.values() for block in blocks):
        advice += ". To import a table of papers that it holds, save that in a file of its own"
    raise ValueError(f"nothing says what it is a reading of; {advice}")


def _key_in_names(filing: Filing, page: Page, stem: str) -> str:
    """A note that is named by its paper's title often has the key as an alias."""
    if key := key_in_name(filing.catalogue, stem):
        return key
    for alias in map(as_text, as_list(page.text.front.get("aliases", []))):
        if alias.startswith("@") or filing.catalogue.has_key(alias):
            return key_in_name(filing.catalogue, alias)
    return ""


def _file_described_work(filing: Filing, page: Page, key: str) -> str:
    """Files the work that the front matter describes, if it describes one, and returns its id."""
    front = page.text.front
    whole_front = dict(front)
    has_authors = "author" in front or "authors" in front
    if key and has_authors and page.text.title:
        front.setdefault("title", page.text.title)

    citation = take_citation(page, key)
    work_id = ""
    if not citation.problem and not _FIELDS_OF_A_WORK.isdisjoint(citation.fields):
        work = file_work(filing, citation.fields)
        if work.is_new:
            return work.id
        work_id = work.id
    # No work was made from the front matter, so what it says stays with the note.
    page.text.front = whole_front
    return work_id
