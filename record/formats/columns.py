"""Reading a line from a table of papers as a citation."""

import re
import unicodedata
from collections.abc import Mapping
from urllib.parse import unquote

from record.formats.citation import Citation, split_keywords
from record.formats.columns_vocabulary import EXTRA_NAMES, HEADINGS, TYPES
from record.formats.names import NameParts, person_or_organisation, several_names
from record.formats.versions import is_published_version
from record.text.plain import collapse, join_filled, shorten, words

_PLAIN_FIELDS = ("title", "venue", "publisher", "volume", "issue", "abstract", "doi", "arxiv")
_WHOLE_NUMBERS = ("year", "volume", "issue", "first page", "last page")
# Only zeros may follow the point unless an exponent does, since issue 3.10 is not issue 3.1.
_SPREADSHEET_NUMBER = re.compile(r"\d{1,9}[.,]0+|\d(?:[.,]\d{1,15})?[eE][+-]0?\d|0[.,]50*")
_MEANINGS = {heading: meaning for meaning in HEADINGS for heading in HEADINGS[meaning]}
# What databases, and tools that they have been through, write for a value that they lack.
_NO_VALUE = re.compile(r"(?i)\[no [a-z ]+ (?:available|found)\]|\[anonymous\]|n/?a|nan|null|[-–—]")
# Scopus puts its own number after each full name.
_AUTHOR_NUMBER = re.compile(r" \(\d+\)")
# Springer puts nothing between one name and the next.
_BETWEEN_JOINED_NAMES = re.compile(r"(?<=[^\W\dA-Z])(?<!Mc)(?<!Mac)(?<!\bDe)(?=[A-Z])")
# Embase's source: `Roof Botany (2014) 3:3 (152-160). Date of Publication: 25 Aug 2014`.
_EMBASE_SOURCE = re.compile(
    r"(?P<venue>.{1,500}?) ?\((?P<year>\d{4})\)(?: (?P<volume>[^\s:(.]+)(?::(?P<issue>[^(.]+))?)?"
    r"[^(]{0,100}?(?:\((?P<pages>[^()]*)\))?[^(]{0,100}?(?:Date of Publication: (?P<date>.*))?"
)
# The middle of PubMed's citation: `Roof Bot. 2022 Mar 3;53(2):334-347. doi: …`.
_PUBMED_CITATION = re.compile(
    r"\. (?P<date>\d{4}[^;:.]{0,20})(?:;(?P<volume>[^(:.]*)(?:\((?P<issue>[^()]*)\))?)?"
    r"(?::(?P<pages>[^\s.]+))?\."
)
_WORD_OF_A_CONFERENCE = re.compile(r"(?i)\b(?:conference|workshop|symposium)\b")
_DOI_IN_A_LINK = re.compile(r"[?&]id=doi:([^&]+)")
# A month with or without its day, as Web of Science gives it beside the year.
_MONTH_AND_DAY = re.compile(r"(?:\d{4} )?(?P<month>[A-Za-z]{3})(?: (?P<day>\d\d?))?")
# A heading of these words alone, in any order, means the year of publication.
_WORDS_OF_A_YEAR = frozenset("year of the pub publ published publication publishing paper".split())


def normal_heading(heading: str) -> str:
    """The heading's words in lower case, without its punctuation."""
    return " ".join(words(heading))


def meaning_of(heading: str) -> str:
    """What a column of this heading says of a paper, as a key of `HEADINGS`, or else nothing."""
    return _MEANINGS.get(normal_heading(heading), "")


def plain_number(cell: str) -> str:
    """12 for a number that a spreadsheet has written as 12.0 or 1.2E+01. Other text stays."""
    if _SPREADSHEET_NUMBER.fullmatch(cell):
        return f"{float(cell.replace(',', '.')):.10g}"
    if cell.isdecimal():
        return unicodedata.normalize("NFKC", cell)
    return cell


class _UnreadCells(dict[str, str]):
    """The cells that have yet to be given a place in the citation, by their normal headings."""

    def take(self, meaning: str) -> str:
        for heading in HEADINGS[meaning]:
            if heading in self:
                cell = self.pop(heading)
                return plain_number(cell) if meaning in _WHOLE_NUMBERS else cell
        return ""

    def offer(self, meaning: str, value: str | None) -> None:
        """Gives a value that was found within another cell, unless it has a cell of its own."""
        if value and self.keys().isdisjoint(HEADINGS[meaning]):
            self[HEADINGS[meaning][0]] = value


def citation_from_columns(path: str, line: int, cells: Mapping[str, str]) -> Citation:
    """`cells` has the line's cells by their headings. Those with no place go under `extra`."""
    citation = Citation(path, line)
    unread = _UnreadCells()
    for heading, cell in cells.items():
        cell = _without_list_syntax(collapse(cell))
        is_filled = cell and not _NO_VALUE.fullmatch(cell)
        if is_filled and unread.setdefault(normal_heading(heading), cell) != cell:
            citation.add_extra(heading, cell)
    _unpack_source(unread)
    work_type = _work_type(unread)
    _read_names(unread, citation)
    _read_numbers(unread, citation)
    _read_date(unread, citation)

    fields = citation.fields
    for name in (*_PLAIN_FIELDS, "url", "key"):
        fields[name] = unread.take(name)
    fields["tags"] = split_keywords(unread.take("tags").replace("|", ";"))
    fields["type"] = work_type
    if unread.get("is retracted", "").lower() == "true":
        citation.guesses.append("the table lists it as retracted; `record refresh` checks that")
    for heading, cell in unread.items():
        citation.add_extra(EXTRA_NAMES.get(heading, heading), cell)
    return citation.tidy()


def _without_list_syntax(cell: str) -> str:
    """A table that has been through pandas has its lists as `['Vale, I.', 'Ek, B.']`."""
    if not re.fullmatch(r"""\[(?:['"].*['"])?\]""", cell):
        return cell
    return re.sub(r"""['"], ?['"]""", "; ", cell[2:-2])


def _unpack_source(unread: _UnreadCells) -> None:
    """Embase and PubMed give the volume, pages and date in one cell."""
    source = unread.get("source", "")
    match = _EMBASE_SOURCE.fullmatch(source)
    if not match:
        match = _PUBMED_CITATION.search(unread.get("citation", ""))
        # Scopus has its own name under this heading.
        if "eid" not in unread and source != "Scopus":
            unread.offer("venue", source)
    if match:
        for meaning, value in match.groupdict().items():
            unread.offer(meaning, value)
    if doi := _DOI_IN_A_LINK.search(unread.get("open url link", "")):
        unread.offer("doi", unquote(doi[1]))


def _read_names(unread: _UnreadCells, citation: Citation) -> None:
    authors = unread.take("authors")
    if "item title" in unread and _BETWEEN_JOINED_NAMES.search(authors):
        authors = _BETWEEN_JOINED_NAMES.sub(";", authors)
        citation.guesses.append("the authors' names are run together, and are parted at capitals")
    groups = [{"organization": name} for name in unread.take("groups").split(";")]
    citation.fields["authors"] = _names(authors, citation) + groups
    citation.fields["editors"] = _names(unread.take("editors"), citation)
    if re.search(r"\bet al\b", authors):
        citation.add_extra("more-authors", "yes")


def _names(cell: str, citation: Citation) -> list[NameParts]:
    names = [name for name in several_names(_AUTHOR_NUMBER.sub("", cell)) if name.strip()]
    if re.fullmatch(r"[^\s,.;|]+(?:, ?[^\s,.;|]+){3,}", cell):
        citation.guesses.append(
            f"“{shorten(cell, 40)}” is taken as {len(names)} people; part them with semicolons"
        )
    return [person_or_organisation(name) for name in names]


def _read_numbers(unread: _UnreadCells, citation: Citation) -> None:
    fields = citation.fields
    first_page = unread.take("first page")
    last_page = unread.take("last page")
    if last_page == first_page:
        last_page = ""
    pages = unread.take("pages").replace("-", "–") or join_filled("–", first_page, last_page)
    fields["pages"] = pages or unread.take("article number")
    # OpenAlex gives the address of the paper at PubMed. An id with an exponent may have been
    # rounded, and is left to be refused.
    pmid = unread.take("pmid").removesuffix(".0").rstrip("/").rpartition("/")[2]
    # Cochrane writes the name of the database before the number.
    fields["pmid"] = unicodedata.normalize("NFKC", pmid).removeprefix("PUBMED ")
    # Google Scholar has BibTeX's word for an issue. With no volume, it may only count the lines.
    if "volume" in unread and "issue" not in unread and "number" in unread:
        unread.offer("issue", unread.pop("number"))
    fields["isbn"], _, other_isbns = unread.take("isbn").partition(";")
    citation.add_extra("other-isbns", other_isbns)


def _read_date(unread: _UnreadCells, citation: Citation) -> None:
    """The full date is used if it agrees with the year, and otherwise goes under `extra`."""
    year = unread.take("year")
    date = unread.take("date")
    if not year and not date:
        # Web of Science gives no year to a paper that is not yet in an issue.
        date = unread.take("early") or _year_under_another_heading(unread, citation)
    if not year:
        citation.set_date(date)
        return
    whole_date = date
    if match := _MONTH_AND_DAY.fullmatch(date):
        whole_date = join_filled(" ", match["day"], match["month"], year)
    trial = Citation(citation.path, citation.line)
    trial.set_date(whole_date)
    if trial.fields.get("published", "")[:4] == year and not trial.guesses:
        citation.set_date(whole_date)
    else:
        citation.set_date(year)
        citation.add_extra("date-as-given", date)


def _year_under_another_heading(unread: _UnreadCells, citation: Citation) -> str:
    """A work with no year can never be first, so one is not left under `extra` in silence."""
    for heading, cell in unread.items():
        heading_words = set(heading.split())
        if "year" not in heading_words or not re.fullmatch(r"[12]\d{3}", plain_number(cell)):
            continue
        if heading_words <= _WORDS_OF_A_YEAR:
            return plain_number(unread.pop(heading))
        citation.guesses.append(
            f"“{heading}” is not taken for the year of publication; if it is that, head it “Year”"
        )
    return ""


def _work_type(unread: _UnreadCells) -> str:
    """The cell stays among the unread, since it often says more than the type does."""
    for heading in HEADINGS["type"]:
        typed = unread.get(heading, "").lower()
        for word, work_type in TYPES.items():
            if word in typed:
                return work_type
    venue_heading = next((heading for heading in HEADINGS["venue"] if heading in unread), "")
    if not venue_heading or not is_published_version({"venue": unread[venue_heading]}):
        return ""
    if unread.get("pt") == "C" or venue_heading.startswith("conference"):
        return "paper-conference"
    if _WORD_OF_A_CONFERENCE.search(unread[venue_heading]) and venue_heading != "journal":
        return "paper-conference"
    return "article-journal"
