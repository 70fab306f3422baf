"""For each part of some rows, where in the papers an agent should look."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import msgspec

from record.analysis.novelty import State, novelty_of_parts
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import UsageError, argument
from record.model.kinds import ROW, WORK
from record.search.hits import marks_shown
from record.search.paper_passages import PaperPassage
from record.service.arguments import Argument, OnTool
from record.service.comparing import likeliest_passages, likeliest_works
from record.service.core import Service
from record.service.query import Listed, Query, Tool
from record.text.plain import listing

# How many passages of a work are given for a part: where works are ranked, and where one is named.
_PASSAGES_OF_EACH_WORK = 2
_PASSAGES_OF_ONE_WORK = 4


class FindPassages(msgspec.Struct, frozen=True):
    rows: Annotated[
        Sequence[str],
        Argument("Rows, or single parts."),
        OnTool(list[str | int], "Rows, or single parts such as ROW-12.P1."),
    ]
    work: Annotated[
        str | None, Argument("Only this work."), OnTool(str, "Only this work, with more passages.")
    ] = None
    works: Annotated[int, Argument("How many works for each part.", minimum=1)] = 4


class Candidate(NamedTuple):
    part: str
    work: str
    passages: Sequence[PaperPassage]


class Candidates(msgspec.Struct, frozen=True):
    # By part, and for each the likeliest work first.
    found: list[Candidate]
    remarks: list[str]


def _find_passages(service: Service, record: Snapshot, request: FindPassages) -> Candidates:
    if not request.rows:
        raise UsageError(f"{argument('rows')} names no row", field="rows")
    parts = _parts_named(record, request.rows)
    found = []
    remarks = []
    parts_with_more = []
    for part in parts:
        if request.work:
            work = find(record, request.work, WORK, field="work")
            in_paper = likeliest_passages(service, work, part, _PASSAGES_OF_ONE_WORK)
            found.append(Candidate(part, work, in_paper.passages))
            remarks += in_paper.not_searched
            if not in_paper.passages and not in_paper.not_searched:
                remarks.append(f"No passage of {work} shares a word with {part}.")
            continue
        # One more than is given tells whether any is left out.
        likeliest = likeliest_works(service, part, request.works + 1, waits=False)
        for alike in likeliest.works[: request.works]:
            found.append(Candidate(part, alike.id, alike.passages[:_PASSAGES_OF_EACH_WORK]))
        if len(likeliest.works) > request.works:
            parts_with_more.append(part)
        if not likeliest.works:
            remarks.append(f"Nothing like {part} was found in a work not yet compared with it.")
        remarks += likeliest.not_searched
    if parts_with_more:
        remarks.append(
            f"More works share words with {listing(parts_with_more)} than are given here. "
            "To see them, raise `works`."
        )
    return Candidates(found, list(dict.fromkeys(remarks)))


def _parts_named(record: Snapshot, names: Sequence[str]) -> list[str]:
    """A row stands for its live parts, or for itself if it has none."""
    parts = []
    for name in names:
        ref = find(record, name, None if "." in name else ROW, field="rows")
        if ids.name_of(ref) or not ROW.names(ref):
            parts.append(ref)
            continue
        for part, novelty in novelty_of_parts(record, ref).items():
            if novelty.state != State.WITHDRAWN:
                parts.append(part)
    return list(dict.fromkeys(parts))


def _listing(record: Snapshot, candidates: Candidates) -> list[Listed]:
    listed = []
    for part, work, passages in candidates.found:
        listed.append(
            {
                "part": part,
                "work": work,
                "title": record.work(work).title,
                "published": record.work(work).published,
                "marks": marks_shown(record, work),
                "passages": [passage.as_json() for passage in passages],
            }
        )
    return listed


def _text(record: Snapshot, candidates: Candidates) -> str:
    lines = []
    for part, work, passages in candidates.found:
        lines.append(f"{part}  {work}")
        lines += [f"    {passage}" for passage in passages]
    return "\n".join(lines)


QUERY = Query(
    name="passages",
    help=(
        "For each part of the `rows`: the likeliest works that are not yet compared with it, "
        "and the passages of their papers that are most like it, in words that can be quoted. "
        "They are ranked by shared words, so a paper may have the idea elsewhere, in other words."
    ),
    request=FindPassages,
    run=_find_passages,
    text=_text,
    has_command=False,
    tool=Tool(
        listing=_listing,
        page_size=24,
        remarks=lambda candidates: candidates.remarks,
        waits_for_papers=lambda arguments: not arguments["work"],
    ),
)
