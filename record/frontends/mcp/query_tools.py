"""The tool that follows from each query's declaration. Results come in pages that fit a model."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, Field

from record.frontends.mcp.calls import ProgressReports, stop_if_cancelled
from record.frontends.mcp.instructions import PAPERS_ARE_DATA
from record.model.progress import Progress, ignore_progress
from record.service.arguments import RequestField, request_fields
from record.service.core import Job, OpenRecord, Service, VectorSource
from record.service.embedding import BackgroundEmbedder, NotEmbeddedError
from record.service.indexing import BackgroundIndexer
from record.service.query import Answer, Listed, Query, Tool, query_named, query_names
from record.service.ranking import NoWordsError
from record.text.plain import count

# The order in which an agent is shown the tools. Any other comes after these.
_ORDER = ("search", "suggest", "show", "row", "impact", "next", "validate", "read_source", "query")
# The length of a page of text.
_MOST_CHARACTERS = 12_000
Offset = Annotated[int, Field(ge=0, description="Where to go on: the `next` of the last result.")]
Limit = Annotated[int, Field(ge=1, le=50)]


class Page(BaseModel):
    next: int | None = Field(description="The `offset` of the rest, if there is more.")
    remarks: list[str]


class Listing(Page):
    results: list[dict[str, Any]]


class Text(Page):
    id: str
    marks: list[str]
    text: str


class _Notices:
    """Gathers what the service says during one call, for that call's remarks."""

    def __init__(self) -> None:
        self.texts: list[str] = []

    def notice(self, text: str) -> None:
        self.texts.append(text)

    def progress(self, job: Job) -> Progress:
        return ignore_progress


def query_tools(record: OpenRecord) -> list[Callable[..., Page]]:
    """A function for each tool, from whose name, docstring and signature the SDK makes a schema."""
    embedder = BackgroundEmbedder(record.root)
    indexer = BackgroundIndexer()
    tools = []
    for name in dict.fromkeys([*_ORDER, *query_names()]):
        query = query_named(name)
        if query.tool:
            tools.append(_as_function(record, embedder, indexer, query, query.tool))
    return tools


def _as_function(
    record: OpenRecord,
    embedder: BackgroundEmbedder,
    indexer: BackgroundIndexer,
    query: Query[Any, Any],
    tool: Tool[Any],
) -> Callable[..., Page]:
    def answer(arguments: dict[str, Any], vector_source: VectorSource) -> Page:
        with record.lock:
            stop_if_cancelled()
            return _answer(record, vector_source, indexer, query, tool, arguments)

    def call(**arguments: Any) -> Page:
        if tool.waits_for_papers(arguments):
            indexer.catch_up(Service(record), ProgressReports("Indexing papers").report)
        try:
            return answer(arguments, embedder.ready_vectors)
        except NotEmbeddedError as wanted:
            embedder.wait(wanted, ProgressReports("Indexing entries by meaning").report)
        return answer(arguments, embedder.vectors_if_any)

    parameters = []
    for field in request_fields(query.request):
        # In a tool that gives a list, `limit` is the length of a page.
        is_for_paging = tool.listing is not None and field.name == "limit"
        if field.on_tool.type is not None and not is_for_paging:
            parameters.append(_parameter(field))
    parameters.append(_keyword("offset", Offset, default=0))
    if tool.listing:
        parameters.append(_keyword("limit", Limit, default=tool.page_size))

    signature = inspect.Signature(parameters, return_annotation=Listing if tool.listing else Text)
    call.__signature__ = signature  # type: ignore[attr-defined]
    call.__name__ = query.name
    call.__doc__ = tool.description or query.help
    return call


def _parameter(field: RequestField) -> inspect.Parameter:
    on_tool = field.on_tool
    constraints = Field(description=on_tool.help, ge=field.argument.minimum)
    annotation = Annotated[on_tool.type, constraints]  # type: ignore[name-defined]
    if field.is_required or on_tool.is_required:
        return _keyword(field.name, annotation, default=inspect.Parameter.empty)
    default = "" if _is_blank_by_default(field) else field.default
    return _keyword(field.name, annotation, default=default)


def _is_blank_by_default(field: RequestField) -> bool:
    """Whether the tool takes plain text where the request has a list or an optional value."""
    if field.is_required or field.on_tool.is_required:
        return False
    return bool(field.on_tool.type != field.type)


def _keyword(name: str, annotation: Any, *, default: Any) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, annotation=annotation, default=default)


def _answer(
    record: OpenRecord,
    vector_source: VectorSource,
    indexer: BackgroundIndexer,
    query: Query[Any, Any],
    tool: Tool[Any],
    arguments: dict[str, Any],
) -> Page:
    offset = arguments["offset"]
    given = _values_given(query, arguments)
    if tool.listing:
        end = offset + arguments["limit"]
        # One more than the page holds tells whether there is a next page.
        given["limit"] = end + 1
    else:
        end = offset + _MOST_CHARACTERS

    notices = _Notices()
    service = Service(record, notices, vector_source=vector_source, paper_indexer=indexer)
    try:
        answer = query.ask(service, query.request_from(given))
    except NoWordsError as error:
        return Listing(results=[], next=None, remarks=[f"Nothing was looked for: {error}."])
    remarks = [*notices.texts, *tool.remarks(answer.result), *_unsoundness(answer)]

    if tool.listing:
        results = answer.listing()
        rest = end if end < len(results) else None
        shown = list(results[offset:end])
        if any(map(_quotes_a_paper, shown)):
            remarks.append(PAPERS_ARE_DATA)
        return Listing(results=shown, next=rest, remarks=remarks)
    if query.name == "read_source":
        remarks.append(PAPERS_ARE_DATA)
    text = answer.text()
    rest = end if end < len(text) else None
    ref, marks = answer.subject()
    return Text(id=ref, marks=marks, text=text[offset:end], next=rest, remarks=remarks)


def _quotes_a_paper(result: Listed) -> bool:
    return result.get("kind") == "paper" or bool(result.get("passages"))


def _values_given(query: Query[Any, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    """An agent may fill in every argument, with empty text or 0 for those it has no use for."""
    given = dict(arguments)
    for field in request_fields(query.request):
        if _is_blank_by_default(field) and not given.get(field.name):
            given[field.name] = None
    return given


def _unsoundness(answer: Answer[Any]) -> list[str]:
    errors = answer.unsound_because()
    if not errors:
        return []
    how_many = count(len(errors), "error")
    return [f"The record has {how_many}, so this may be incomplete; call `validate`."]
