"""Passages of the record or of its papers, found by their words or by their meaning."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from record.engine.naming import find, kind_called
from record.engine.snapshot import Snapshot
from record.model.errors import UsageError, argument
from record.model.kinds import WORK
from record.model.vocabulary import STRENGTHS
from record.search import paper_meaning, paper_search, words
from record.search.hits import Hit
from record.search.library import Library
from record.search.meaning import Match
from record.search.paper_search import PaperHit
from record.search.passages import Filters
from record.service.arguments import Argument, OnTool
from record.service.core import Service
from record.service.indexing import with_library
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
    papers: Annotated[
        bool, Argument("Search the works' papers, and not the record."), OnTool(bool)
    ] = False
    work: Annotated[
        str | None, Argument("Only this work.", metavar="ID", is_id=True), OnTool(str)
    ] = None


class Found(msgspec.Struct, frozen=True):
    request: Search
    # Best first. A search by meaning gives each hit with its score and the reason for it.
    results: Sequence[Hit] | Sequence[Match] | Sequence[PaperHit]
    # The sentence model that ranked them, if one did.
    model: str | None = None
    # For a search of papers: sentences that say which were not looked in.
    not_searched: Sequence[str] = ()


def _search(service: Service, record: Snapshot, request: Search) -> Found:
    filters = Filters(
        kinds=[kind_called(record, kind, field="kind") for kind in request.kind],
        tags=list(request.tag),
        strengths=list(request.strength),
        work=find(record, request.work, WORK, field="work") if request.work else None,
    )
    if request.papers:
        return _search_papers(service, record, request, filters)
    if _asks_for_a_list(request, filters):
        request = msgspec.structs.replace(request, query=None)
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


def _asks_for_a_list(request: Search, filters: Filters) -> bool:
    """A tool cannot leave out `query`, so an empty one beside a filter means the same."""
    is_empty = not (request.query or "").strip()
    return is_empty and any(filters) and not request.meaning


def _search_papers(service: Service, record: Snapshot, request: Search, filters: Filters) -> Found:
    text = require_words(request.query, "papers")
    for field in ("kind", "strength"):
        if getattr(request, field):
            raise UsageError(
                f"a paper has no {field}, so leave out {argument(field)} or {argument('papers')}",
                field=field,
            )
    ranker = ranker_for(service, record) if request.meaning else None

    def admit(work: str) -> bool:
        return filters.admit(record, work)

    def ask(library: Library) -> Found:
        not_searched = library.unsearched.sentences(admit)
        if ranker:
            hits, unweighed = paper_meaning.by_meaning(ranker, library, text, admit, request.limit)
            return Found(request, hits, ranker.model, not_searched + unweighed)
        hits = paper_search.by_words(record, library, text, admit, request.limit)
        return Found(request, hits, not_searched=not_searched)

    return with_library(service, record, ask, work=filters.work)


def _result_json(result: Hit | Match | PaperHit) -> Listed:
    if isinstance(result, PaperHit):
        return _paper_json(result)
    if isinstance(result, Match):
        return {**result.hit._asdict(), "score": result.score, "reason": result.reason}
    return result._asdict()


def _paper_json(hit: PaperHit) -> Listed:
    """It has the keys of any other result, and its page."""
    as_a_hit = Hit(hit.id, "paper", hit.title, hit.snippet, hit.id, hit.published, hit.marks)
    result = {**as_a_hit._asdict(), "page": hit.passage.page, "reason": hit.reason}
    if hit.score is not None:
        result["score"] = hit.score
    return result


def _not_searched(found: Found, papers_option: str) -> list[str]:
    if found.request.papers or found.request.query is None:
        return list(found.not_searched)
    return [f"Papers were not searched. To search them, add {papers_option}."]


def _json(found: Found) -> dict[str, Any]:
    data: dict[str, Any] = {"results": [_result_json(result) for result in found.results]}
    if found.request.meaning:
        data["model"] = found.model
    data["not_searched"] = _not_searched(found, "`papers`")
    return data


def _result_text(result: Hit | Match | PaperHit) -> str:
    if isinstance(result, PaperHit):
        return _paper_text(result)
    if isinstance(result, Match):
        return f"{_result_text(result.hit)}\n    Why: {result.reason}"
    title = shorten(result.title, 80) + source_text(result.work, result.published)
    heading = f"{result.id}  {result.kind}{bracketed(result.marks)}  {title}"
    return f"{heading}\n    {result.snippet}".rstrip()


def _paper_text(hit: PaperHit) -> str:
    title = f"{shorten(hit.title, 80)} ({hit.published or 'undated'})"
    lines = [f"{hit.id}  p. {hit.passage.page}{bracketed(hit.marks)}  {title}", hit.snippet]
    if hit.reason:
        lines.append(f"Why: {hit.reason}")
    return "\n    ".join(lines)


def _text(record: Snapshot, found: Found) -> str:
    return "\n".join(_result_text(result) for result in found.results)


def _meaning_might_find_more(found: Found) -> bool:
    by_words = found.request.query is not None and not found.request.meaning
    return by_words and not found.results


def _remarks(found: Found) -> list[str]:
    remarks = []
    if _meaning_might_find_more(found):
        remarks.append("Nothing found. With --meaning, not every word has to occur.")
    elif not found.results:
        remarks.append("Nothing found.")
    return remarks + _not_searched(found, "--papers")


def _tool_remarks(found: Found) -> list[str]:
    if found.request.query is None:
        return []
    if not words_in(found.request.query):
        return ["Nothing was looked for, since `query` has no words."]
    remarks = []
    if _meaning_might_find_more(found):
        remarks.append("Nothing holds every word. Try `meaning`.")
    return remarks + _not_searched(found, "`papers`")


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
            "With `papers`, passages of the works' papers, each with its page. "
            "`kind` is one such as claim, work or part. "
            "An empty `query` lists all of a `kind`, such as row."
        ),
        listing=_listing,
        remarks=_tool_remarks,
    ),
)
