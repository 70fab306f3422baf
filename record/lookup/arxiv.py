"""Looking up preprints at arXiv, which replies with an Atom feed."""

from typing import TypeVar
from xml.etree import ElementTree

from record.formats.citation import Citation
from record.formats.names import person_or_organisation
from record.lookup.client import Client
from record.lookup.replies import Reply
from record.lookup.services import BadRequestError, ServiceError
from record.model import identifiers
from record.text.plain import collapse

T = TypeVar("T")

# The most ids to ask about in one request.
_BATCH_SIZE = 50
_NAMESPACES = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}


def arxiv_batches(preprints: list[T]) -> list[list[T]]:
    """The list in parts, each small enough for one request."""
    starts = range(0, len(preprints), _BATCH_SIZE)
    return [preprints[start : start + _BATCH_SIZE] for start in starts]


def look_up_preprints(client: Client, arxiv_ids: list[str]) -> dict[str, Reply]:
    """The reply for each id of one batch. Ids that arXiv does not know are left out."""
    path = _query_path(client.arxiv.url)
    query = {"id_list": ",".join(arxiv_ids), "max_results": str(len(arxiv_ids))}
    try:
        replies = client.get(client.arxiv, path, _parse_feed, **query)
    except BadRequestError:
        # One malformed id makes arXiv refuse them all, so the batch is halved until it is alone.
        if len(arxiv_ids) == 1:
            return {}
        half = len(arxiv_ids) // 2
        first_half = look_up_preprints(client, arxiv_ids[:half])
        second_half = look_up_preprints(client, arxiv_ids[half:])
        return first_half | second_half
    if replies is None:
        raise ServiceError("arXiv answered 404 Not Found", may_retry=False)
    return replies


def _query_path(base_url: str) -> str:
    """The rest of /api/query. The address in RECORD_ARXIV_URL may hold some or all of it."""
    base_url = base_url.rstrip("/")
    if base_url.endswith("/query"):
        return ""
    if base_url.endswith("/api"):
        return "/query"
    return "/api/query"


def _parse_feed(body: str) -> dict[str, Reply]:
    feed = ElementTree.fromstring(body)
    if not feed.tag.endswith("}feed"):
        raise ValueError("the reply is not an Atom feed")
    replies = {}
    for entry in feed.iterfind("entry", _NAMESPACES):
        arxiv_id = identifiers.arxiv(_text_of(entry, "id"))
        replies[arxiv_id] = _read_entry(entry, arxiv_id)
    return replies


def _read_entry(entry: ElementTree.Element, arxiv_id: str) -> Reply:
    names = entry.iterfind("author/name", _NAMESPACES)
    # Authors may list several DOIs, such as the paper's and then an erratum's.
    first_doi = _text_of(entry, "arxiv:doi").partition(" ")[0].rstrip(",;")
    described = {
        "title": _text_of(entry, "title"),
        "abstract": _text_of(entry, "summary"),
        "authors": [person_or_organisation(name.text or "") for name in names],
        "type": "article",
        "arxiv": arxiv_id,
        "doi": first_doi,
    }
    citation = Citation("", 0, described)
    day = _text_of(entry, "published")[: len("YYYY-MM-DD")]
    citation.set_date(day)
    fields = citation.tidy().fields
    fields.pop("extra", None)

    reply = Reply(fields, published_as=fields.get("doi", ""))
    comment = _text_of(entry, "arxiv:comment")
    if "withdraw" in comment.lower():
        reply.withdrawal_comment = comment
    return reply


def _text_of(entry: ElementTree.Element, tag: str) -> str:
    return collapse(entry.findtext(tag, "", _NAMESPACES))
