"""Reading PubMed's MEDLINE format."""

import re
from collections.abc import Iterator

from record.formats.citation import Citation
from record.formats.names import NameParts, person_or_organisation
from record.formats.tagged import TaggedItem, TaggedValue, tagged_items
from record.text.plain import join_filled

MEDLINE_START = re.compile(r"^[ \ufeff]*PMID- ?", re.M)
# For each field of a work, the tags that may hold it, best first.
_SOURCES = {
    "pmid": ("PMID",),
    "title": ("TI", "BTI"),
    "venue": ("JT", "TA", "BTI"),
    "publisher": ("PB",),
    "volume": ("VI",),
    "issue": ("IP",),
    "pages": ("PG",),
    "abstract": ("AB",),
    "isbn": ("ISBN",),
}
# What some of the other tags are called under `extra`.
_EXTRA_NAMES = {
    "IS": "issn",
    "LA": "language",
    "MH": "mesh",
    "PT": "publication-type",
    "AD": "affiliation",
}


def read_medline(path: str, text: str) -> Iterator[Citation]:
    for item in tagged_items(text, MEDLINE_START):
        yield _citation(path, item)


def _citation(path: str, item: TaggedItem) -> Citation:
    citation = Citation(path, item.line)
    fields = citation.fields
    item.unread.append(TaggedValue("PMID", item.opening_value))
    work_type = _work_type(item)
    for key, tags in _SOURCES.items():
        fields[key] = item.take(*tags)
    # PubMed ends every title with a full stop. An ellipsis stays.
    fields["title"] = re.sub(r"(?<!\.)\.$", "", fields["title"])
    fields["type"] = work_type
    fields["authors"] = _names(item, full_tag="FAU", short_tag="AU", group_tag="CN")
    fields["editors"] = _names(item, full_tag="FED", short_tag="ED")
    for _, identifier in item.take_all("LID", "AID"):
        if identifier.endswith("[doi]"):
            fields["doi"] = identifier.removesuffix("[doi]")
        else:
            citation.add_extra("article-id", identifier)
    # A star marks a keyword as a main topic.
    fields["tags"] = [keyword.lstrip("*") for _, keyword in item.take_all("OT")]
    citation.set_date(_day_first(item.take("DP")))
    for tag, value in item.unread:
        citation.add_extra(_EXTRA_NAMES.get(tag, tag), value)
    return citation.tidy()


def _work_type(item: TaggedItem) -> str:
    """BTI is the title of a book, so an item that has its own title too is a chapter."""
    tags = {tag for tag, _ in item.unread}
    if "BTI" not in tags:
        return "article-journal"
    if "TI" in tags:
        return "chapter"
    return "book"


def _names(item: TaggedItem, full_tag: str, short_tag: str, group_tag: str = "") -> list[NameParts]:
    """A person is listed both in full and with initials, except in old items."""
    listed = item.take_all(full_tag, short_tag, group_tag)
    has_full_names = any(tag == full_tag for tag, _ in listed)
    names = []
    for tag, name in listed:
        if tag == group_tag:
            names.append({"organization": name})
        elif tag == full_tag or not has_full_names:
            names.append(person_or_organisation(name))
    return names


def _day_first(date: str) -> str:
    """Turns `2019 May 3` into `3 May 2019`, which can be read as a date."""
    match = re.fullmatch(r"(\d{4}) ([A-Za-z]{3})(?: (\d\d?))?", date)
    if not match:
        return date
    year, month, day = match.groups()
    return join_filled(" ", day, month, year)
