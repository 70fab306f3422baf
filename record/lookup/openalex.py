"""Asking OpenAlex which works cite which."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from record.formats.citation import without_tags
from record.lookup.client import Client
from record.lookup.services import ServiceError
from record.text.plain import collapse

# The most DOIs in one filter.
_BATCH_SIZE = 50
# The most works that OpenAlex gives on one page.
_PAGE_SIZE = 200
_SELECTED_FIELDS = "id,doi,title,publication_year,cited_by_count,is_retracted"


class OpenAlexWork(NamedTuple):
    # OpenAlex's own id, such as W2741809807.
    id: str
    doi: str
    title: str
    year: str
    times_cited: int
    is_retracted: bool
    # OpenAlex's ids of the works that it cites, if those were asked for.
    references: list[str]


class _Page(NamedTuple):
    works: list[OpenAlexWork]
    # It is empty on the last page.
    next_cursor: str


def works_with_dois(client: Client, dois: list[str]) -> Iterator[OpenAlexWork]:
    """The works that OpenAlex knows among these, with their references."""
    # Commas and bars are the syntax of a filter, and cannot be escaped.
    usable = [doi for doi in dois if "," not in doi and "|" not in doi]
    selected = f"{_SELECTED_FIELDS},referenced_works"
    for start in range(0, len(usable), _BATCH_SIZE):
        batch = "|".join(usable[start : start + _BATCH_SIZE])
        yield from _search(client, f"doi:{batch}", selected=selected)


def works_cited_by(client: Client, work: OpenAlexWork) -> Iterator[OpenAlexWork]:
    return _search(client, f"cited_by:{work.id}")


def works_citing(client: Client, work: OpenAlexWork) -> Iterator[OpenAlexWork]:
    """The most cited come first. A page is fetched only when it is reached."""
    return _search(client, f"cites:{work.id}", order="cited_by_count:desc")


def _search(
    client: Client, condition: str, *, selected: str = _SELECTED_FIELDS, order: str = ""
) -> Iterator[OpenAlexWork]:
    """The works that meet a filter, page after page."""
    cursor = "*"
    # A faulty reply could repeat a cursor, and the pages would then never end.
    used_cursors = set()
    while cursor and cursor not in used_cursors:
        used_cursors.add(cursor)
        query = {
            "filter": condition,
            "select": selected,
            "per-page": str(_PAGE_SIZE),
            "cursor": cursor,
            "include_xpac": "true",
        }
        if order:
            query["sort"] = order
        page = client.get(client.openalex, "/works", _parse_page, **query)
        if page is None:
            raise ServiceError("OpenAlex answered 404 Not Found", may_retry=False)
        yield from page.works
        cursor = page.next_cursor


def _parse_page(body: str) -> _Page:
    page = json.loads(body)
    works = [_read_work(result) for result in page["results"]]
    if not works:
        return _Page([], next_cursor="")
    return _Page(works, next_cursor=str(page["meta"].get("next_cursor") or ""))


def _read_work(result: dict[str, Any]) -> OpenAlexWork:
    doi_url = result.get("doi") or ""
    title = result.get("title") or result.get("display_name") or ""
    references = result.get("referenced_works") or ()
    return OpenAlexWork(
        id=_id_in(result["id"]),
        doi=doi_url.partition("doi.org/")[2],
        title=collapse(without_tags(title)),
        year=str(result.get("publication_year") or ""),
        times_cited=int(result.get("cited_by_count") or 0),
        is_retracted=bool(result.get("is_retracted")),
        references=[_id_in(url) for url in references],
    )


def _id_in(url: str) -> str:
    return url.rpartition("/")[2]
