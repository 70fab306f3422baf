"""Passages of the record, found by their words or by their meaning."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from record.engine.naming import kind_called
from record.engine.snapshot import Snapshot
from record.model.errors import UsageError, argument
from record.model.vocabulary import STRENGTHS
from record.search import words
from record.search.hits import Hit
from record.search.meaning import Match
from record.search.passages import Filters
from record.service.arguments import Argument, OnTool
from record.service.core import Service
from record.service.query import Listed, Query, Tool
from record.service.ranking import ranker_for, require_words, source_text
from record.text.plain import bracketed, shorten
from record.text.plain import words as words_in


class Search(msgspec.Struct, frozen=True):
    # With None, all that the filters admit is listed.
    query: Annotated[
        str | None,
        Argument(
            'All must occur. "Quotes" make a phrase.',
            metavar="[WORDS]...",
            is_positional=True,
            is_words=True,
        ),
        OnTool(str, is_required=True),
    ] = None
    meaning: Annotated[bool, Argument("Find what says the like, in any words."), OnTool(bool)] = (
        False
    )
    kind: Annotated[
        Sequence[str], Argument("Only this kind of entry or item.", metavar="KIND"), OnTool(str)
    ] = ()
    tag: Annotated[
        Sequence[str], Argument("Only entries with this tag.", metavar="TAG"), OnTool(str)
    ] = ()
    strength: Annotated[
        Sequence[str], Argument("Only claims of this strength", choices=STRENGTHS), OnTool(str)
    ] = ()
    limit: Annotated[int, Argument("The most results to show.", minimum=1)] = 20


class Found(msgspec.Struct, frozen=True):
    request: Search
    # Best first. A search by meaning gives each hit with its score and the reason for it.
    results: Sequence[Hit] | Sequence[Match]
    # The sentence model that ranked them, if one did.
    model: str | None = None


def _search(service: Service, record: Snapshot, request: Search) -> Found:
    filters = Filters(
        kinds=[kind_called(record, kind, field="kind") for kind in request.kind],
        tags=list(request.tag),
        strengths=list(request.strength),
    )
    if request.query is None and not any(filters):
        raise UsageError(
            f"give some words, or {argument('tag')}, {argument('kind')} or {argument('strength')}",
            field="query",
        )
    if request.meaning:
        text = require_words(request.query, "meaning")
        ranker = ranker_for(service, record)
        matches = ranker.rank(text, lambda ref: filters.admit(record, ref), request.limit)
        return Found(request, matches, ranker.model)
    if request.query is None:
        return Found(request, words.listed(record, filters, request.limit))
    return Found(request, words.search(record, request.query, filters, request.limit))


def _result_json(result: Hit | Match) -> Listed:
    if isinstance(result, Match):
        return {**result.hit._asdict(), "score": result.score, "reason": result.reason}
    return result._asdict()


def _json(found: Found) -> dict[str, Any]:
    results = [_result_json(result) for result in found.results]
    if found.request.meaning:
        return {"results": results, "model": found.model}
    return {"results": results}


def _result_text(result: Hit | Match) -> str:
    if isinstance(result, Match):
        return f"{_result_text(result.hit)}\n    Why: {result.reason}"
    title = shorten(result.title, 80) + source_text(result.work, result.published)
    heading = f"{result.id}  {result.kind}{bracketed(result.marks)}  {title}"
    return f"{heading}\n    {result.snippet}".rstrip()


def _text(record: Snapshot, found: Found) -> str:
    return "\n".join(_result_text(result) for result in found.results)


def _meaning_might_find_more(found: Found) -> bool:
    by_words = found.request.query is not None and not found.request.meaning
    return by_words and not found.results


def _remarks(found: Found) -> list[str]:
    if _meaning_might_find_more(found):
        return ["Nothing found. With --meaning, not every word has to occur."]
    if not found.results:
        return ["Nothing found."]
    return []


def _tool_remarks(found: Found) -> list[str]:
    if not words_in(found.request.query or ""):
        return ["Nothing was looked for, since `query` has no words."]
    if _meaning_might_find_more(found):
        return ["Nothing holds every word. Try `meaning`."]
    return []


def _listing(record: Snapshot, found: Found) -> list[Listed]:
    return [_result_json(result) for result in found.results]


QUERY = Query(
    name="search",
    help="Search the full text, best match first.",
    request=Search,
    run=_search,
    text=_text,
    json=_json,
    remarks=_remarks,
    tool=Tool(
        description=(
            "Passages that hold all the words of `query`; "
            "with `meaning`, those that say the like in any words.\n\n"
            "`kind` is one such as claim, work or part."
        ),
        listing=_listing,
        remarks=_tool_remarks,
    ),
)
