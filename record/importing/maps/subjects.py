"""Finding, or else adding, the work that a line or a column of a grid is about."""

import re

from record.formats.citation import Citation
from record.formats.columns import citation_from_columns, meaning_of, plain_number
from record.formats.names import person_or_organisation, several_names
from record.importing.bibliography import CitationFiler
from record.importing.catalogue import TELLING_TITLE_WORDS, stand_in_title
from record.importing.filing import Filing, placeholder_id
from record.importing.maps.citations import (
    AUTHORS_AND_YEAR,
    CITATION_KEY,
    citation_after_a_name,
    citations_in,
    looks_like_a_citation,
)
from record.importing.report import Location, Report
from record.importing.works import file_work, find_held_work
from record.model import identifiers
from record.text.plain import collapse, listing, shorten, title_key

# A number from a list of references may come before or after a paper's name, as in "Vale 2019 [3]".
_REFERENCE_NUMBER = re.compile(r"^\[\d+\] | ?\[\d+\]$")
_MARKDOWN_LINK = re.compile(r"\[(?P<words>[^\[\]]+)\]\((?P<address>https?://\S+)\)")
# A reference in full, such as "Vale, I., & Ek, B. (2019). Moss on roofs. Roof Botany, 3."
_REFERENCE = re.compile(
    r"(?P<authors>[^\d()]{2,500}?),? \((?P<year>\d{4})[a-z]?\)[.,: –—-]+[“\"]?"
    r"(?P<title>[^.?”\"]{3,}\??).*"
)


def works_called(filing: Filing, label: str) -> list[str]:
    """The works that an id, a key, an identifier, a title, or authors and a year could mean."""
    label = plain_label(label)
    if titled := filing.catalogue.titled(title_key(label)):
        return titled
    # A work that once stood in for this label is still known by it.
    described = _from_reference(label) or _stand_in(label)
    if described and (work_id := find_held_work(filing, described.fields)):
        return [work_id]
    citations = citations_in(filing, label)
    return citations[0].candidates if len(citations) == 1 else []


class Subjects:
    def __init__(self, filing: Filing, report: Report, citations: CitationFiler) -> None:
        self._filing = filing
        self._report = report
        self._citations = citations

    def of_line(self, location: Location, label_heading: str, cells: dict[str, str]) -> str:
        """`cells` has the line's other cells by their headings. Raises ValueError."""
        label = cells.get(label_heading, "")
        by_meaning = {meaning_of(heading): cell for heading, cell in cells.items()}
        described = dict(cells)
        if meaning_of(label_heading) == "title" and looks_like_a_citation(label):
            del described[label_heading]
        meanings = set(map(meaning_of, described))
        has_identifier = not meanings.isdisjoint(("doi", "arxiv"))
        if has_identifier or {"title", "authors"} <= meanings:
            citation = citation_from_columns(*location, described)
            if citation.problem:
                raise ValueError(citation.problem)
            return self._citations.file(citation)

        year = plain_number(by_meaning.get("year", ""))
        names_authors = meaning_of(label_heading) == "authors" or " et al" in label
        if names_authors and not re.search(r"[\d@]", label):
            label = f"{label} {year}"
        return self.of_label(location, label, year)

    def of_label(self, location: Location, label: str, year: str = "") -> str:
        """Raises ValueError, with the cause, if the label does not tell which work it is."""
        link = _MARKDOWN_LINK.search(label)
        label = plain_label(label)
        if not label:
            raise ValueError("its ticks have no paper's name beside them")
        candidates = works_called(self._filing, label)
        # A link to arXiv or to a DOI tells the paper more surely than its words do.
        if link and _identified(link["address"]):
            candidates = works_called(self._filing, link["address"]) or candidates
        if len(candidates) == 1:
            return candidates[0]
        shown = shorten(label, 60)
        if candidates:
            raise ValueError(
                f"“{shown}” could be {listing(candidates, 'or')}; write its key or DOI instead"
            )
        citation = _citation_from_label(label, year)
        if link:
            citation = _with_address(citation, link["address"])
        if not citation and CITATION_KEY.fullmatch(label):
            return self._filing.resolve_or_add_placeholder(placeholder_id(label))
        if not citation:
            raise ValueError(
                f"no work here fits “{shown}”; write its first author and year, DOI or title"
            )
        work = file_work(self._filing, citation.fields)
        self._report.count(is_new=work.is_new)
        guess = "a paper that is not in the record is added by its name alone; import it to fill it"
        self._report.add_guesses(location, [guess])
        return work.id


def plain_label(label: str) -> str:
    """The part of a cell that tells the paper."""
    label = _MARKDOWN_LINK.sub(r"\g<words>", collapse(label)).replace("**", "")
    label = _REFERENCE_NUMBER.sub("", label).strip("*")
    return citation_after_a_name(label) or label


def _identified(text: str) -> Citation | None:
    """A work of which only an arXiv id or a DOI is known."""
    if arxiv_id := identifiers.arxiv_in(text):
        return Citation("", 0, {"arxiv": arxiv_id}).tidy()
    if doi := re.search(r"\b10\.\d{4,9}/\S+", text):
        return Citation("", 0, {"doi": doi[0]}).tidy()
    return None


def _with_address(citation: Citation | None, address: str) -> Citation | None:
    identified = _identified(address)
    if not citation:
        return identified
    known = identified.fields if identified else {"url": address}
    citation.fields = known | citation.fields
    return citation


def _citation_from_label(label: str, year: str) -> Citation | None:
    if citation := _from_reference(label) or _identified(label):
        return citation
    if looks_like_a_citation(label) or len(label.split()) < TELLING_TITLE_WORDS:
        return _stand_in(label)
    citation = Citation("", 0, {"title": label})
    citation.set_date(year)
    return citation.tidy()


def _stand_in(label: str) -> Citation | None:
    """A work of which only the authors and the year are known."""
    match = AUTHORS_AND_YEAR.fullmatch(label)
    if not match or not looks_like_a_citation(label) or CITATION_KEY.fullmatch(label):
        return None
    return _described(stand_in_title(label), match["authors"], match["year"])


def _from_reference(label: str) -> Citation | None:
    match = _REFERENCE.fullmatch(label)
    if not match:
        return None
    citation = _described(match["title"], match["authors"], match["year"])
    citation.add_extra("reference-as-given", label)
    return citation


def _described(title: str, authors: str, year: str) -> Citation:
    names = several_names(authors.strip(" ,"))
    people = [person_or_organisation(name) for name in names if name.strip()]
    return Citation("", 0, {"title": title, "authors": people, "published": year}).tidy()
