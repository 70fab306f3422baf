"""What Crossref, doi.org, arXiv and OpenAlex say of a work."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote
from xml.etree import ElementTree

from record.formats.citation import Citation, Fields, person_or_organisation, plain
from record.formats.csl import SOURCES, date_of, from_csl
from record.lookup.client import BadRequestError, Client, ServiceError
from record.model import identifiers
from record.text.plain import as_text, collapse, words

ARXIV_BATCH = OPENALEX_BATCH = 50
_NOTICE_KINDS = {
    "retraction": "retraction", "withdrawal": "retraction", "removal": "retraction", "partial_retraction": "concern",
    "expression_of_concern": "concern", "correction": "erratum", "erratum": "erratum", "corrigendum": "erratum",
    "reinstatement": "reinstatement",
}  # fmt: skip
_MARKED_TITLE = re.compile(r"^(?:RETRACTED|WITHDRAWN)(?: ARTICLE| CHAPTER)?: ")
_ATOM = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}
_OPENALEX_FIELDS = "id,doi,title,publication_year,cited_by_count,is_retracted,referenced_works"


@dataclass
class Found:
    fields: Fields
    # Only Crossref tells of notices: None means that they were not checked.
    notices: list[Fields] | None = None
    references: list[str] = field(default_factory=list)
    published_as: str = ""
    possibly_withdrawn: str = ""


class Listed(NamedTuple):
    """A work in OpenAlex."""

    id: str
    doi: str
    title: str
    year: str
    citations: int
    is_retracted: bool
    references: list[str]


def by_doi(client: Client, doi: str) -> Found | None:
    """Crossref does not know the DOIs of other agencies, which doi.org does."""
    # A DOI may hold /../, which must not be taken for a step up the path.
    path = quote(doi, safe="" if "/." in doi else "/")
    found = client.get(
        client.crossref, f"/works/{path}", lambda body: _from_crossref(json.loads(body)["message"])
    )
    return found or client.get(
        client.doi, f"/{path}", lambda body: Found(_work_fields(json.loads(body)))
    )


def by_arxiv(client: Client, numbers: list[str]) -> dict[str, Found]:
    """One batch. Ids that arXiv does not know are left out."""
    path = (
        ""
        if client.arxiv.url.rstrip("/").endswith("/query")
        else "/query"
        if client.arxiv.url.rstrip("/").endswith("/api")
        else "/api/query"
    )
    try:
        found = client.get(
            client.arxiv, path, _from_atom, id_list=",".join(numbers), max_results=str(len(numbers))
        )
    except BadRequestError:
        # One malformed id makes arXiv refuse them all.
        half = len(numbers) // 2
        return by_arxiv(client, numbers[:half]) | by_arxiv(client, numbers[half:]) if half else {}
    if found is None:
        raise ServiceError("arXiv answered 404 Not Found")
    return found


def openalex_works(
    client: Client, condition: str, *, references: bool, most_cited: bool = False
) -> Iterator[Listed]:
    """Every page of the works that meet a filter."""
    select = _OPENALEX_FIELDS if references else _OPENALEX_FIELDS.removesuffix(",referenced_works")
    cursor, seen = "*", set[str]()
    while cursor and cursor not in seen:
        seen.add(cursor)
        query = {
            "filter": condition,
            "select": select,
            "per-page": "200",
            "cursor": cursor,
            "include_xpac": "true",
        }
        query |= {"sort": "cited_by_count:desc"} if most_cited else {}
        page = client.get(client.openalex, "/works", _from_openalex, **query)
        if page is None:
            raise ServiceError("OpenAlex answered 404 Not Found")
        works, cursor = page
        yield from works


def openalex_by_doi(client: Client, dois: list[str]) -> Iterator[Listed]:
    # These signs are the filter's own, and cannot be escaped.
    usable = [doi for doi in dois if not re.search(r"[,|]", doi)]
    for start in range(0, len(usable), OPENALEX_BATCH):
        yield from openalex_works(
            client, "doi:" + "|".join(usable[start : start + OPENALEX_BATCH]), references=True
        )


def notice(kind: str, issued: str, doi: str) -> Fields | None:
    """A service's notice as a work's, or None for a kind that says nothing of its standing."""
    citation = Citation("", 0, {"doi": doi})
    citation.set_date(issued)
    fields, word = citation.tidy().fields, "_".join(words(kind))
    given = {
        "kind": _NOTICE_KINDS.get(word),
        "issued": fields.get("published"),
        "doi": fields.get("doi"),
    }
    given["text"] = "A partial retraction." if word == "partial_retraction" else ""
    return {key: value for key, value in given.items() if value} if word in _NOTICE_KINDS else None


def _work_fields(item: dict[str, Any]) -> Fields:
    wanted = {
        key: item.get(key)
        for key in (*SOURCES.values(), "subtitle", "type", "author", "editor", "issued")
        if key != "URL"
    }
    wanted["issued"] = item.get("issued") if date_of(item.get("issued")) else item.get("approved")
    # A chapter's containers are its series and then its book.
    if (
        isinstance(containers := item.get("container-title"), list)
        and item.get("type") == "book-chapter"
    ):
        wanted["container-title"] = containers[-1:]
    citation = from_csl(
        wanted | {"DOI": item["DOI"], "page": item.get("page") or item.get("article-number")},
        Citation("", 0),
    )
    fields = citation.fields
    for key in ("title", "venue", "abstract", "publisher"):
        fields[key] = collapse(plain(html.unescape(fields[key])))
    fields["title"] = _MARKED_TITLE.sub("", fields["title"])
    fields["abstract"] = fields["abstract"].removeprefix("Abstract ")
    return {
        key: value for key, value in citation.tidy().fields.items() if key not in ("extra", "tags")
    }


def _from_crossref(item: dict[str, Any]) -> Found:
    found, related = Found(_work_fields(item)), item.get("relation") or {}
    updates = (
        notice(one["type"], date_of(one.get("updated")), one.get("DOI", ""))
        for one in item.get("updated-by") or ()
    )
    found.notices = list(filter(None, updates))
    # Some publishers have marked a retraction only so.
    marked = _MARKED_TITLE.match(as_text(item.get("title")))
    if marked and all(one["kind"] != "retraction" for one in found.notices):
        found.notices.append(
            {
                "kind": "retraction",
                "text": f"Likely: Crossref has no notice, but its title starts “{marked[0].strip()}”",
            }
        )
    found.references = [str(one["DOI"]) for one in item.get("reference") or () if one.get("DOI")]
    found.published_as = next((str(one["id"]) for one in related.get("is-preprint-of", ())), "")
    if number := next(
        filter(None, (identifiers.arxiv_in(one["id"]) for one in related.get("has-preprint", ()))),
        "",
    ):
        found.fields["arxiv"] = number
    return found


def _from_atom(body: str) -> dict[str, Found]:
    feed, found = ElementTree.fromstring(body), {}
    if not feed.tag.endswith("}feed"):
        raise ValueError
    for entry in feed.iterfind("entry", _ATOM):
        text = {
            name: collapse(entry.findtext(name, "", _ATOM))
            for name in ("id", "title", "summary", "published", "arxiv:doi", "arxiv:comment")
        }
        number = identifiers.arxiv(text["id"])
        authors = [
            person_or_organisation(name.text or "") for name in entry.iterfind("author/name", _ATOM)
        ]
        fields = {
            "title": text["title"],
            "abstract": text["summary"],
            "authors": authors,
            "type": "article",
        }
        citation = Citation(
            "",
            0,
            fields | {"arxiv": number, "doi": text["arxiv:doi"].partition(" ")[0].rstrip(",;")},
        )
        citation.set_date(text["published"][:10])
        withdrawn = text["arxiv:comment"] if "withdraw" in text["arxiv:comment"].lower() else ""
        fields = {key: value for key, value in citation.tidy().fields.items() if key != "extra"}
        found[number] = Found(fields, None, [], str(fields.get("doi", "")), withdrawn)
    return found


def _from_openalex(body: str) -> tuple[list[Listed], str]:
    page = json.loads(body)
    works = [
        Listed(
            one["id"].rpartition("/")[2],
            (one.get("doi") or "").partition("doi.org/")[2],
            collapse(plain(one.get("title") or one.get("display_name") or "")),
            str(one.get("publication_year") or ""),
            int(one.get("cited_by_count") or 0),
            bool(one.get("is_retracted")),
            [reference.rpartition("/")[2] for reference in one.get("referenced_works") or ()],
        )
        for one in page["results"]
    ]
    return works, str(page["meta"].get("next_cursor") or "") if works else ""
