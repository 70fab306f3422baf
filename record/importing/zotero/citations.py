"""A Zotero item's fields and creators, as a citation."""

import re
from typing import NamedTuple

from record.formats.citation import Citation
from record.formats.csl import from_csl

# The CSL type for each of Zotero's. Any other is a document.
_TYPES = {
    "artwork": "graphic",
    "audioRecording": "song",
    "bill": "bill",
    "blogPost": "post-weblog",
    "book": "book",
    "bookSection": "chapter",
    "case": "legal_case",
    "computerProgram": "software",
    "conferencePaper": "paper-conference",
    "dataset": "dataset",
    "dictionaryEntry": "entry-dictionary",
    "email": "personal_communication",
    "encyclopediaArticle": "entry-encyclopedia",
    "film": "motion_picture",
    "forumPost": "post",
    "hearing": "hearing",
    "instantMessage": "personal_communication",
    "interview": "interview",
    "journalArticle": "article-journal",
    "letter": "personal_communication",
    "magazineArticle": "article-magazine",
    "manuscript": "manuscript",
    "map": "map",
    "newspaperArticle": "article-newspaper",
    "patent": "patent",
    "podcast": "broadcast",
    "preprint": "article",
    "presentation": "speech",
    "radioBroadcast": "broadcast",
    "report": "report",
    "standard": "standard",
    "statute": "legislation",
    "thesis": "thesis",
    "tvBroadcast": "broadcast",
    "videoRecording": "motion_picture",
    "webpage": "webpage",
}
# The CSL variable for each base field that Zotero names otherwise.
_VARIABLES = {
    "abstractNote": "abstract",
    "citationKey": "citation-key",
    "conferenceName": "event-title",
    "numPages": "number-of-pages",
    "pages": "page",
    "place": "publisher-place",
    "publicationTitle": "container-title",
    "series": "collection-title",
    "shortTitle": "title-short",
    "type": "genre",
}
# These tell of the user's own copy, and not of the work.
_LEFT_BEHIND = ("accessDate", "libraryCatalog", "callNumber")
# A line of Extra that stands in for a field, and the CSL variable for each label.
_LABELLED_LINE = re.compile(r"(?im)^[ \t]*(citation key|doi|pmid|arxiv)[ \t]*:[ \t]*(\S+)")
_LABELS = {"citation key": "citation-key", "doi": "DOI", "pmid": "PMID", "arxiv": "arxiv"}
# Zotero stores a date as it read it, with zeros for what is unknown, and then as it was typed.
_STORED_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d) (.*)", re.DOTALL)


class Creator(NamedTuple):
    # Such as author, editor or inventor.
    role: str
    # It is the chief role for the item's type, as inventor is for a patent.
    is_chief: bool
    given: str
    family: str
    # The name is in one field, as an organisation's is.
    is_whole: bool


def as_citation(
    link: str, item_type: str, fields: dict[str, str], creators: list[Creator], tags: list[str]
) -> Citation:
    """`fields` are named by their base fields. The citation has yet to be tidied."""
    variables = {}
    for name, value in fields.items():
        if name not in _LEFT_BEHIND:
            variables[_VARIABLES.get(name, name)] = value
    # The rest of Extra is often a private remark, and a work's `extra` is published.
    extra = variables.pop("extra", "")
    for label, value in _LABELLED_LINE.findall(extra):
        variables.setdefault(_LABELS[label.lower()], value)
    arxiv = variables.pop("arxiv", "")
    if variables.get("number", "").lower().startswith("arxiv:"):
        arxiv = variables.pop("number")
    issued = _date(variables.pop("date", ""))

    authors = [person for person in creators if person.is_chief and person.role != "editor"]
    editors = [person for person in creators if person.role == "editor"]
    item = {
        **variables,
        "type": _TYPES.get(item_type, "document"),
        "issued": issued,
        "author": [_name(person) for person in authors],
        "editor": [_name(person) for person in editors],
        "custom": {"arxiv": arxiv},
    }
    citation = from_csl(item, Citation(link, 1))
    citation.fields["tags"] = tags
    for person in creators:
        if person not in authors and person not in editors:
            citation.add_extra(person.role, f"{person.given} {person.family}")
    return citation


def _date(stored: str) -> str:
    match = _STORED_DATE.fullmatch(stored)
    if not match:
        return stored
    *numbers, typed = match.groups()
    known = []
    for number in numbers:
        if not int(number):
            break
        known.append(number)
    return "-".join(known) or typed


def _name(person: Creator) -> dict[str, str]:
    if person.is_whole:
        return {"literal": person.family}
    return {"family": person.family, "given": person.given}
