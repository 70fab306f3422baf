"""Reading and writing RIS."""

import re
from collections.abc import Iterator

from record.formats.citation import NO_TYPE, Citation, carried_type, extra_fields
from record.formats.names import inverted, person_or_organisation
from record.formats.tagged import TaggedItem, tagged_items
from record.model.entries import Work
from record.model.items import Name
from record.text.plain import collapse, join_filled, printable

RIS_START = re.compile(r"^[ \ufeff]*TY {1,2}- ?", re.M | re.I)
_ISBN = re.compile(r"(?:\d[- ]?){9,12}[\dX]")
# The CSL type of each RIS type. Where several give one CSL type, the first is written.
_TYPES = {
    "JOUR": "article-journal",
    "CPAPER": "paper-conference",
    "CHAP": "chapter",
    "BOOK": "book",
    "THES": "thesis",
    "RPRT": "report",
    "UNPB": "manuscript",
    "GEN": "document",
    "ELEC": "webpage",
    "BLOG": "post-weblog",
    "PAT": "patent",
    "COMP": "software",
    "DATA": "dataset",
    "MGZN": "article-magazine",
    "NEWS": "article-newspaper",
    "ART": "graphic",
    "MPCT": "motion_picture",
    "ENCYC": "entry-encyclopedia",
    "CONF": "paper-conference",
    "EJOUR": "article-journal",
    "JFULL": "periodical",
    "EDBOOK": "book",
    "EBOOK": "book",
    "ECHAP": "chapter",
    "WEB": "webpage",
    "MANSCPT": "manuscript",
    "VIDEO": "motion_picture",
    "INPR": "article-journal",
}
# For each field of a work, the tags that may hold it, best first. The first is written.
_SOURCES = {
    "key": ("ID",),
    "title": ("TI", "T1", "CT"),
    "venue": ("T2", "JF", "JO", "BT", "JA", "J2"),
    "publisher": ("PB",),
    "volume": ("VL",),
    "issue": ("IS",),
    "abstract": ("AB", "N2"),
    "doi": ("DO", "DI"),
    "url": ("UR",),
}
# What some of the other tags are called under `extra`.
_EXTRA_NAMES = {
    "N1": "note",
    "CY": "address",
    "LA": "language",
    "ET": "edition",
    "T3": "series",
    "L1": "file",
}
# RIS leaves these two tags to the user. An export puts `name: value` in them, for the fields of a
# work that have no tag, and for what is under its `extra`.
_FIELD_TAG = "U1"
_EXTRA_TAG = "U2"
_CARRIED_FIELDS = ("arxiv", "pmid", "isbn", "type")


def read_ris(path: str, text: str) -> Iterator[Citation]:
    for item in tagged_items(text, RIS_START):
        yield ris_citation(path, item)


def ris_citation(path: str, item: TaggedItem) -> Citation:
    citation = Citation(path, item.line)
    fields = citation.fields
    ris_type = item.opening_value.upper()
    for key, tags in _SOURCES.items():
        fields[key] = item.take(*tags)
    fields["type"] = _TYPES.get(ris_type, "document")
    # A book may give its own title under BT, which for a chapter names the venue.
    if ris_type == "BOOK" and not fields["title"]:
        fields["title"] = fields["venue"]
        fields["venue"] = ""
    fields["authors"] = [person_or_organisation(name) for _, name in item.take_all("AU", "A1")]
    fields["editors"] = [person_or_organisation(name) for _, name in item.take_all("ED", "A2")]
    # C7 is the number of an article that has no pages.
    fields["pages"] = join_filled("–", item.take("SP"), item.take("EP")) or item.take("C7")
    fields["tags"] = [keyword for _, keyword in item.take_all("KW")]
    _read_standard_numbers(item, citation)
    _read_date(item, citation)
    for tag, value in item.unread:
        _read_other_tag(tag, value, citation)
    return citation.tidy()


def _read_standard_numbers(item: TaggedItem, citation: Citation) -> None:
    """One tag holds both ISBNs and ISSNs."""
    for _, number in item.take_all("SN"):
        isbn = number.removesuffix(" (ISBN)")
        if _ISBN.fullmatch(isbn) and "isbn" not in citation.fields:
            citation.fields["isbn"] = isbn
        else:
            citation.add_extra("issn", number)


def _read_date(item: TaggedItem, citation: Citation) -> None:
    """The full date is used if it agrees with the year, and otherwise goes under `extra`."""
    year = item.take("PY", "Y1")
    date = item.take("DA")
    # Web of Science and EndNote give "SEP 22" beside the year.
    if year and re.fullmatch(r"[A-Za-z]{3,9}(?: \d\d?)?", date):
        date = f"{date} {year[:4]}"
    if year and year[:4] not in date:
        citation.add_extra("da", date)
        date = year
    if slashed := re.fullmatch(r"(\d{4})/(\d\d?)?/(\d\d?)?(?:/.*)?", date):
        date = join_filled("-", *slashed.groups())
    citation.set_date(date)


def _read_other_tag(tag: str, value: str, citation: Citation) -> None:
    name, colon, carried = value.partition(": ")
    if tag == _FIELD_TAG and colon and name in _CARRIED_FIELDS:
        citation.fields[name] = "" if carried == NO_TYPE else carried
    elif tag == _EXTRA_TAG and colon:
        citation.add_extra(name, carried)
    else:
        citation.add_extra(_EXTRA_NAMES.get(tag, tag), value)


def as_ris(work: Work) -> str:
    """A work as an item of RIS."""
    lines = []
    for tag, value in _tagged_values(work):
        if value:
            lines.append(f"{tag}  - {printable(collapse(value))}\n")
    return "".join(lines) + "ER  - \n"


def _tagged_values(work: Work) -> Iterator[tuple[str, str]]:
    """Each tag with its value, which may be empty, in the order in which they are written."""
    fitting = (name for name, csl_type in _TYPES.items() if csl_type == work.type)
    ris_type = next(fitting, "GEN")
    yield "TY", ris_type
    for name in work.authors:
        yield "AU", _written_name(name)
    for name in work.editors:
        yield "ED", _written_name(name)
    for key, tags in _SOURCES.items():
        value = getattr(work, key)
        if key in ("key", "title"):
            value = value or work.id
        yield tags[0], value

    year, _, rest = work.published.partition("-")
    month, _, day = rest.partition("-")
    yield "PY", year
    if month:
        yield "DA", f"{year}/{month}/{day}/"

    if page_range := re.fullmatch(r"(\w+)–(\w+)", work.pages):
        yield "SP", page_range[1]
        yield "EP", page_range[2]
    else:
        yield "SP", work.pages

    # Under SN, an ISBN of any other form would be read back as an ISSN.
    if _ISBN.fullmatch(work.isbn):
        yield "SN", work.isbn
    elif work.isbn:
        yield _FIELD_TAG, f"isbn: {work.isbn}"
    for keyword in work.tags:
        yield "KW", keyword
    yield from _carried_values(work, ris_type)


def _carried_values(work: Work, ris_type: str) -> Iterator[tuple[str, str]]:
    """What RIS has no tag of its own for."""
    fields = {
        "arxiv": work.arxiv,
        "pmid": work.pmid,
        "type": carried_type(work, implied=_TYPES[ris_type]),
    }
    for name, value in fields.items():
        if value:
            yield _FIELD_TAG, f"{name}: {value}"
    for name, value in extra_fields(work).items():
        if name == "note":
            yield "N1", value
        else:
            yield _EXTRA_TAG, f"{name}: {value}"


def _written_name(name: Name) -> str:
    if name.organization:
        # The comma keeps reference managers from splitting it as a person's name.
        return f"{name.organization},"
    return inverted(dict(name))
