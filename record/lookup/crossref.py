"""Looking up a DOI at Crossref, or else at doi.org. Both reply in CSL-JSON."""

import html
import json
import re
from typing import Any
from urllib.parse import quote

from record.formats.citation import Citation, Fields, without_tags
from record.formats.csl import SOURCES, date_of, from_csl
from record.lookup.client import Client
from record.lookup.notices import read_notice
from record.lookup.replies import Reply
from record.model import identifiers
from record.text.plain import as_text, collapse

_RETRACTED = r"(?:retracted|withdrawn|removed)(?: article| chapter| paper)?"
# Some publishers mark a retraction only in the title: before it, or in brackets after it.
_RETRACTION_MARK = re.compile(
    rf"(?i)^\s*(?:[\[(]{_RETRACTED}[\])]:?|{_RETRACTED}(?:\s*:|\s+[-–—]))\s*"
    rf"|\s*[\[(]{_RETRACTED}[\])]\s*$"
)
# The keys of a reply that describe the work. The others are the service's bookkeeping.
_DESCRIBING_KEYS = (*SOURCES.values(), "subtitle", "type", "author", "editor", "issued")
# The fields in which publishers leave HTML.
_FIELDS_WITH_MARKUP = ("title", "venue", "abstract", "publisher")


def look_up_doi(client: Client, doi: str) -> Reply | None:
    """Crossref is asked first, since it has the notices. doi.org knows other agencies' DOIs."""
    # A DOI may hold "/../", which must not be taken for a step up the path.
    unescaped = "" if "/." in doi else "/"
    path = quote(doi, safe=unescaped)
    if reply := client.get(client.crossref, f"/works/{path}", _parse_crossref):
        return reply
    return client.get(client.doi_org, f"/{path}", _parse_doi_org)


def _parse_crossref(body: str) -> Reply:
    item = json.loads(body)["message"]
    reply = Reply(_work_fields(item), notices=_notices(item))
    for reference in item.get("reference") or ():
        if reference.get("DOI"):
            reply.references.append(str(reference["DOI"]))

    relations = item.get("relation") or {}
    for version in relations.get("is-preprint-of", ()):
        reply.published_as = str(version["id"])
        break
    for preprint in relations.get("has-preprint", ()):
        if arxiv_id := identifiers.arxiv_in(preprint["id"]):
            reply.fields["arxiv"] = arxiv_id
            break
    return reply


def _parse_doi_org(body: str) -> Reply:
    return Reply(_work_fields(json.loads(body)))


def _work_fields(item: dict[str, Any]) -> Fields:
    citation = from_csl(_describing_part(item), Citation("", 0))
    fields = citation.fields
    for name in _FIELDS_WITH_MARKUP:
        fields[name] = collapse(without_tags(html.unescape(fields[name])))
    fields["title"] = _RETRACTION_MARK.sub("", fields["title"])
    fields["abstract"] = fields["abstract"].removeprefix("Abstract ")
    tidied = citation.tidy().fields
    return {name: value for name, value in tidied.items() if name not in ("extra", "tags")}


def _describing_part(item: dict[str, Any]) -> dict[str, Any]:
    # The URL in a reply only repeats the DOI.
    described = {key: item.get(key) for key in _DESCRIBING_KEYS if key != "URL"}
    # A thesis has no date of issue, but has one of approval.
    if not date_of(item.get("issued")):
        described["issued"] = item.get("approved")
    # A chapter's containers are its series and then its book.
    containers = item.get("container-title")
    if item.get("type") == "book-chapter" and isinstance(containers, list):
        described["container-title"] = containers[-1:]
    described["DOI"] = item["DOI"]
    described["page"] = item.get("page") or item.get("article-number")
    return described


def _notices(item: dict[str, Any]) -> list[Fields]:
    notices = []
    for update in item.get("updated-by") or ():
        issued = date_of(update.get("updated"))
        if notice := read_notice(update["type"], issued=issued, doi=update.get("DOI", "")):
            notices.append(notice)

    mark = _RETRACTION_MARK.search(without_tags(as_text(item.get("title"))))
    has_retraction = any(notice["kind"] == "retraction" for notice in notices)
    if mark and not has_retraction:
        place = "ends" if mark.start() else "starts"
        text = f"Likely: Crossref has no notice, but its title {place} “{mark[0].strip()}”"
        notices.append({"kind": "retraction", "text": text})
    return notices
