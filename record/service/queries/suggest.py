"""Prior art for a row, an idea or a claim."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.errors import UsageError, argument
from record.model.kinds import ROW
from record.search import alike
from record.search.alike import AlikeClaim
from record.search.hits import marks_shown
from record.search.library import Library
from record.search.paper_ranking import PaperRanker
from record.search.suggest import Suggestion, suggest
from record.search.works import AlikeWork, works_like
from record.service.arguments import NOT_ON_TOOL, Argument, OnTool
from record.service.core import Service
from record.service.indexing import with_library
from record.service.query import Listed, Query, Tool
from record.service.ranking import ranker_for, require_words, source_text
from record.text.plain import bracketed, shorten


class Suggest(msgspec.Struct, frozen=True):
    row: Annotated[
        str | None, Argument("A row: what it may have missed.", metavar="N"), OnTool(str | int)
    ] = None
    idea: Annotated[
        str | None, Argument("An idea that is not filed yet.", metavar="TEXT"), OnTool(str)
    ] = None
    claim: Annotated[
        str | None, Argument("A claim: its like in other works.", metavar="ID"), OnTool(str)
    ] = None
    online: Annotated[bool, Argument("For a row: also ask OpenAlex."), NOT_ON_TOOL] = False
    limit: Annotated[int, Argument("The most works, or claims, to show.", minimum=1)] = 15

    def __post_init__(self) -> None:
        subjects = [subject for subject in (self.row, self.idea, self.claim) if subject is not None]
        if len(subjects) != 1:
            raise UsageError(
                f"give one of {argument('row')}, {argument('idea')} and {argument('claim')}",
                field="row",
            )
        if self.online and self.row is None:
            raise UsageError(
                f"{argument('online')} follows the citations of a row's works, "
                f"so it needs {argument('row')}",
                field="online",
            )


# In each result, the fields are the keys of the JSON, and `model` is the sentence model, if any.
# `not_searched` has sentences that say which papers were not looked in.


class ForRow(msgspec.Struct, frozen=True):
    row: str
    suggestions: list[Suggestion]
    # What went wrong in asking online.
    problems: list[str]
    claims: list[AlikeClaim]
    model: str | None
    not_searched: list[str]


class ForIdea(msgspec.Struct, frozen=True):
    idea: str
    claims: list[AlikeClaim]
    works: list[AlikeWork]
    model: str | None
    not_searched: list[str]


class ForClaim(msgspec.Struct, frozen=True):
    claim: str
    claims: list[AlikeClaim]
    model: str | None
    not_searched: Sequence[str] = ("Only claims were searched, and not papers.",)


PriorArt = ForRow | ForIdea | ForClaim


def _suggest(service: Service, record: Snapshot, request: Suggest) -> PriorArt:
    if request.row is not None:
        return _for_row(service, record, find(record, request.row, ROW, field="row"), request)
    if request.claim is not None:
        claim = find(record, request.claim, field="claim")
        ranker = ranker_for(service, record)
        return ForClaim(claim, alike.claims_like_claim(ranker, claim, request.limit), ranker.model)
    return _for_idea(service, record, require_words(request.idea, "idea"), request.limit)


def _for_idea(service: Service, record: Snapshot, idea: str, limit: int) -> ForIdea:
    ranker = ranker_for(service, record)
    claims = alike.claims_like_idea(ranker, idea, limit)

    def ask(library: Library) -> ForIdea:
        works = works_like(ranker, PaperRanker(library), idea, limit)
        return ForIdea(idea, claims, works, ranker.model, library.unsearched.sentences())

    return with_library(service, record, ask)


def _for_row(service: Service, record: Snapshot, row: str, request: Suggest) -> ForRow:
    def ask(library: Library) -> tuple[list[Suggestion], list[str]]:
        offline = suggest(record, PaperRanker(library), row, request.limit)
        return offline, library.unsearched.sentences()

    suggestions, not_searched = with_library(service, record, ask)
    problems: list[str] = []
    if request.online:
        # The HTTP client is slow to load.
        from record.lookup.neighbours import suggest_online

        progress = service.listener.progress("neighbours")
        suggestions, problems = suggest_online(record, row, suggestions, progress)
    ranker = ranker_for(service, record)
    claims = alike.claims_for_row(ranker, row, min(request.limit, alike.CLAIMS_A_PART))
    return ForRow(row, suggestions[: request.limit], problems, claims, ranker.model, not_searched)


def _problems(result: PriorArt) -> list[str]:
    return result.problems if isinstance(result, ForRow) else []


def _remarks(result: PriorArt) -> list[str]:
    return [*_problems(result), *result.not_searched]


def _suggested_json(suggested: AlikeClaim | AlikeWork | Suggestion) -> Listed:
    data = suggested._asdict()
    if not isinstance(suggested, AlikeClaim):
        data["passages"] = [passage.as_json() for passage in suggested.passages]
    return data


def _json(result: PriorArt) -> dict[str, Any]:
    data = msgspec.structs.asdict(result)
    for key in data.keys() & {"suggestions", "claims", "works"}:
        data[key] = [_suggested_json(suggested) for suggested in data[key]]
    data["not_searched"] = list(result.not_searched)
    return data


def _text(record: Snapshot, result: PriorArt) -> str:
    if isinstance(result, ForRow):
        lines = _row_lines(record, result)
        nothing = (
            f"Nothing to suggest for {result.row}. That does not show that it is new. "
            "State it more fully, or import more papers, and ask again."
        )
    elif isinstance(result, ForIdea):
        lines = _section("Claims like it", result.claims) + _section("Works like it", result.works)
        nothing = "Nothing like it was found in this record. That does not show that it is new."
    else:
        heading = f"Claims in other works that are like {result.claim}"
        lines = _section(f"{heading}. They may agree with it or not", result.claims)
        nothing = f"No claim like {result.claim} was found in another work."
    return "\n".join(lines).strip() or nothing


def _row_lines(record: Snapshot, result: ForRow) -> list[str]:
    lines = []
    for rank, suggestion in enumerate(result.suggestions, start=1):
        name = suggestion.id or suggestion.doi or "(not held)"
        if suggestion.id:
            name += bracketed(marks_shown(record, suggestion.id))
        lines.append(f"{rank}. {name}  {shorten(suggestion.title, 90)}")
        lines.append(f"    {suggestion.reason}")
        lines += [f"    {passage}" for passage in suggestion.passages[:1]]
    claims_by_part: dict[str | None, list[AlikeClaim]] = {}
    for claim in result.claims:
        claims_by_part.setdefault(claim.part, []).append(claim)
    for part, claims in claims_by_part.items():
        lines += _section(f"Claims like {part} that it does not use", claims)
    return lines


def _section(heading: str, matches: Sequence[AlikeClaim | AlikeWork]) -> list[str]:
    if not matches:
        return []
    lines = ["", f"{heading}:"]
    for rank, match in enumerate(matches, start=1):
        if isinstance(match, AlikeClaim):
            name, *details = _claim_lines(match)
        else:
            name, *details = _work_lines(match)
        lines.append(f"{rank}. {match.id}{bracketed(match.marks)}  {name}")
        lines += [f"    {detail}" for detail in details if detail]
    return lines


def _claim_lines(claim: AlikeClaim) -> list[str]:
    name = claim.label + source_text(claim.work, claim.published)
    return [name, shorten(claim.statement, 300), f"Why: {claim.reason}", claim.command or ""]


def _work_lines(work: AlikeWork) -> list[str]:
    date = work.published or "undated"
    title = shorten(work.title, 300)
    lines = [f"{work.label} ({date})", title]
    # A work with no author is labelled by its title, which need not be shown twice.
    if title.startswith(work.label.removesuffix("…")):
        lines = [f"{title} ({date})"]
    return [*lines, f"Why: {work.reason}", *map(str, work.passages[:1])]


def _listing(record: Snapshot, result: PriorArt) -> list[Listed]:
    """Claims and works in one list, each with its marks."""
    listed = [claim._asdict() for claim in result.claims]
    if isinstance(result, ForIdea):
        listed += [_suggested_json(work) for work in result.works]
        listed.sort(key=lambda suggested: -suggested["score"])
    elif isinstance(result, ForRow):
        listed += [_suggested_json(suggestion) for suggestion in result.suggestions]
    return [{**suggested, "marks": marks_shown(record, suggested["id"])} for suggested in listed]


QUERY = Query(
    name="suggest",
    help="Find prior art for a row, an idea or a claim.",
    request=Suggest,
    run=_suggest,
    text=_text,
    json=_json,
    remarks=_remarks,
    is_incomplete=lambda result: bool(_problems(result)),
    tool=Tool(
        description=(
            "Prior art for one of: an `idea` in words, a `claim` by id, or a `row`. "
            "What is alike need not agree."
        ),
        listing=_listing,
        remarks=_remarks,
    ),
)
