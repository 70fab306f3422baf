"""Reading and writing CSL-JSON. What Crossref and doi.org send is near enough to be read as it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from record.formats.citation import (
    NO_TYPE,
    Citation,
    extra_fields,
    joined_keywords,
    split_keywords,
    without_tags,
)
from record.formats.names import NameParts, person_or_organisation
from record.model.entries import Work
from record.model.items import Name
from record.model.vocabulary import CSL_TYPES
from record.text.plain import as_text, collapse, join_filled

# The CSL variable for each field of a work that is plain text.
SOURCES = {
    "title": "title",
    "venue": "container-title",
    "publisher": "publisher",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "abstract": "abstract",
    "doi": "DOI",
    "pmid": "PMID",
    "isbn": "ISBN",
    "url": "URL",
}
# Crossref's own names for CSL types.
_CROSSREF_TYPES = {
    "journal-article": "article-journal",
    "proceedings-article": "paper-conference",
    "book-chapter": "chapter",
    "book-section": "chapter",
    "posted-content": "article",
    "monograph": "book",
    "edited-book": "book",
    "reference-book": "book",
    "proceedings": "book",
    "dissertation": "thesis",
    "reference-entry": "entry",
}
# Names under a work's `extra` that are CSL variables too. Other names are written under `custom`.
_EXTRA_VARIABLES = (
    "note",
    "language",
    "edition",
    "source",
    "genre",
    "number",
    "publisher-place",
    "collection-title",
)
# The names under `custom` that carry fields of a work. A value of `extra` so named gains an x-.
_CUSTOM_FIELDS = ("arxiv", "type")
_START_OF_ITEMS = re.compile(r'\s*(?:\{\s*"(?:items|references)"\s*:\s*)?\[')
_START_OF_AN_ITEM = re.compile(r"[^\s,]")


def read_csl(path: str, text: str) -> Iterator[Citation]:
    """Reads item by item, so that each has its line and a damaged end does not cost the start."""
    decoder = json.JSONDecoder()
    opening = _START_OF_ITEMS.match(text)
    position = opening.end() if opening else 0
    line = 1
    previous_start = 0
    while True:
        first_sign = _START_OF_AN_ITEM.search(text, position)
        if not first_sign or first_sign[0] == "]":
            return
        start = first_sign.start()
        line += text.count("\n", previous_start, start)
        previous_start = start
        citation = Citation(path, line)
        try:
            item, position = decoder.raw_decode(text, start)
            if isinstance(item, dict):
                from_csl(item, citation)
            else:
                citation.problem = "this is not a CSL item, which is an object"
        except (ValueError, RecursionError) as error:
            yield _broken_json(path, line, error)
            return
        yield citation.tidy()


def _broken_json(path: str, line: int, error: Exception) -> Citation:
    cause = "it is nested too deeply or holds too large a number"
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg
        line = error.lineno
    return Citation(path, line, problem=f"the JSON is broken here ({cause}); the rest is not read")


class _UnreadVariables(dict[str, Any]):
    """The variables of an item that have yet to be given a place in the citation."""

    def __init__(self, item: dict[str, Any]) -> None:
        super().__init__({name: value for name, value in item.items() if value is not None})
        self._spellings = {name.lower(): name for name in self}

    def take(self, name: str) -> str:
        """Removes a variable, whatever its case, and gives it as text."""
        value = self.pop(self._spellings.get(name.lower(), name), "")
        # Crossref gives a list where CSL has one value.
        if isinstance(value, list):
            value = value[:1]
        return without_tags(as_text(value))


def from_csl(given: dict[str, Any], citation: Citation) -> Citation:
    """Fills the citation from a CSL item, and returns it. It has yet to be tidied."""
    unread = _UnreadVariables(given)
    fields = citation.fields
    for key, variable in SOURCES.items():
        fields[key] = unread.take(variable)
    subtitle = unread.take("subtitle")
    if subtitle.lower() not in fields["title"].lower():
        fields["title"] += f": {subtitle}"
    fields["type"] = _csl_type(unread.take("type"))

    item_id = unread.take("id")
    fields["key"] = unread.take("citation-key") or _implied_key(item_id, unread.get("note"))
    if item_id != fields["key"]:
        citation.add_extra("id", item_id)

    fields["tags"] = split_keywords(unread.take("keyword"))
    fields["authors"] = _read_names(unread.pop("author", []))
    fields["editors"] = _read_names(unread.pop("editor", []))
    citation.set_date(date_of(unread.pop("issued", "")))
    _read_custom(unread, citation)
    for name, value in unread.items():
        is_a_date = isinstance(value, dict) and "date-parts" in value
        citation.add_extra(name, date_of(value) if is_a_date else as_text(value))
    return citation


def date_of(value: Any) -> str:
    """A CSL date as text, such as `2019-5`. Of a range, it is the start."""
    if not isinstance(value, dict):
        return as_text(value)
    parts = value.get("date-parts")
    if not isinstance(parts, list):
        parts = []
    if parts and isinstance(parts[0], list):
        parts = parts[0]
    date = "-".join(str(part) for part in parts if part)
    return date or as_text(value.get("raw") or value.get("literal"))


def _csl_type(given: str) -> str:
    if given in CSL_TYPES:
        return given
    return _CROSSREF_TYPES.get(given, "document")


def _implied_key(item_id: str, note: Any) -> str:
    """The key that Better BibTeX puts in the note, or else an id that is fit to be a key."""
    if match := re.search(r"(?im)^citation key: *(\S+)", as_text(note)):
        return match[1]
    if item_id.startswith("http") or item_id.isdigit():
        return ""
    return item_id


def _read_custom(unread: _UnreadVariables, citation: Citation) -> None:
    """Reads the fields that `as_csl` carries under `custom`, and leaves the rest as unread."""
    custom = {}
    if isinstance(unread.get("custom"), dict):
        custom = unread.pop("custom")
    citation.fields["arxiv"] = as_text(custom.get("arxiv"))
    if custom.get("type") == NO_TYPE:
        citation.fields["type"] = ""
    for name, value in custom.items():
        if name not in _CUSTOM_FIELDS:
            unread[name.removeprefix("x-")] = value


def _read_names(given: Any) -> list[NameParts]:
    if not isinstance(given, list):
        given = [given]
    return [_read_name(name) for name in given]


def _read_name(name: Any) -> NameParts:
    if not isinstance(name, dict):
        return person_or_organisation(as_text(name))
    parts = {part: collapse(as_text(value)) for part, value in name.items()}
    family = parts.get("family", "")
    if organisation := parts.get("literal") or parts.get("name"):
        return {"organization": organisation}
    if family and name.get("isInstitution"):
        return {"organization": family}
    particle = join_filled(" ", parts.get("dropping-particle"), parts.get("non-dropping-particle"))
    # Many tools leave the particle in the family name, as in `van der Beek`.
    if not particle and (match := re.fullmatch(r"((?:[a-z]+ )+)([^a-z].*)", family)):
        particle, family = match.groups()
    return {
        "family": family,
        "given": parts.get("given", ""),
        "particle": particle,
        "suffix": parts.get("suffix", ""),
    }


def as_csl(work: Work) -> dict[str, Any]:
    """A work as a CSL item."""
    key = work.key or work.id
    item: dict[str, Any] = {"id": key, "citation-key": key, "type": work.type or "document"}
    for field, variable in SOURCES.items():
        item[variable] = collapse(getattr(work, field))
    item["title"] = item["title"] or work.id
    item["author"] = [_written_name(name) for name in work.authors]
    item["editor"] = [_written_name(name) for name in work.editors]
    if work.published:
        numbers = [int(part) for part in work.published.split("-")]
        item["issued"] = {"date-parts": [numbers]}
    item["keyword"] = joined_keywords(work.tags)
    extra = extra_fields(work)
    for variable in _EXTRA_VARIABLES:
        item[variable] = extra.pop(variable, "")
    item["custom"] = _custom(work, extra)
    return _without_empty_values(item)


def _custom(work: Work, extra: dict[str, str]) -> dict[str, str]:
    """What CSL has no variable for."""
    custom = {"arxiv": work.arxiv}
    if not work.type:
        custom["type"] = NO_TYPE
    for name, value in extra.items():
        if name in _CUSTOM_FIELDS:
            name = f"x-{name}"
        custom[name] = value
    return _without_empty_values(custom)


def _written_name(name: Name) -> dict[str, str]:
    parts = {
        "literal": name.organization,
        "family": name.family,
        "given": name.given,
        "non-dropping-particle": name.particle,
        "suffix": name.suffix,
    }
    return _without_empty_values(parts)


def _without_empty_values(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
