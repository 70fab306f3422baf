"""All that rests on something."""

from typing import Annotated

import msgspec

from record.analysis.dependencies import impact
from record.analysis.links import MENTIONS, links_to
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.search.hits import marks_shown
from record.service.arguments import ID_ARGUMENT, ID_ON_TOOL
from record.service.core import Service
from record.service.describing import described
from record.service.query import Listed, Query, Tool
from record.text.plain import bracketed, listing

# Past this depth indentation would no longer show the path, so each line names the step before it.
_DEEPEST_INDENT = 12
# The most ids that the sentence on mentions gives.
_MOST_MENTIONS = 100


class Impact(msgspec.Struct, frozen=True):
    id: Annotated[str, ID_ARGUMENT, ID_ON_TOOL]


class Dependent(msgspec.Struct, frozen=True):
    id: str
    # The step before it, on its path from what was asked about.
    via: str


class Dependents(msgspec.Struct, frozen=True):
    id: str
    dependents: list[Dependent]
    # The places whose prose names it. A mention is no dependency.
    mentions: list[str]


def _impact(service: Service, record: Snapshot, request: Impact) -> Dependents:
    ref = find(record, request.id, field="id")
    dependents = [Dependent(dependent, via) for dependent, via in impact(record, ref).items()]
    mentions = [link.source for link in links_to(record, ref) if link.relation == MENTIONS]
    return Dependents(ref, dependents, list(dict.fromkeys(mentions)))


def _text(record: Snapshot, result: Dependents) -> str:
    lines = _tree_lines(record, result.dependents) or [f"Nothing rests on {result.id}."]
    return "\n".join([*lines, *_mention_lines(result)])


def _tree_lines(record: Snapshot, dependents: list[Dependent]) -> list[str]:
    """Each dependent under the step before it. A chain may be too long for recursion."""
    step_before = {dependent.id: dependent.via for dependent in dependents}
    children: dict[str, list[str]] = {}
    for dependent in dependents:
        children.setdefault(dependent.via, []).append(dependent.id)
    roots = [ref for ref in children if ref not in step_before]

    lines = []
    stack = [(root, 0) for root in reversed(roots)]
    while stack:
        ref, depth = stack.pop()
        lead = "  " * min(depth, _DEEPEST_INDENT)
        if depth > _DEEPEST_INDENT:
            lead += f"{step_before[ref]} "
        if depth > 0:
            lead += "→ "
        line = f"{lead}{ref}{bracketed(marks_shown(record, ref))}  {record.label(ref)}"
        lines.append(line.rstrip())
        for child in reversed(children.get(ref, [])):
            stack.append((child, depth + 1))
    return lines


def _mention_lines(result: Dependents) -> list[str]:
    if not result.mentions:
        return []
    return [f"Mentioned in {listing(result.mentions, most=_MOST_MENTIONS)}."]


def _listing(record: Snapshot, result: Dependents) -> list[Listed]:
    return [
        {**described(record, dependent.id), "via": dependent.via} for dependent in result.dependents
    ]


QUERY = Query(
    name="impact",
    help="Show all that rests on something, and by which path.",
    request=Impact,
    run=_impact,
    text=_text,
    tool=Tool(
        description="All that rests on something, each with the step by which it does.",
        listing=_listing,
        page_size=20,
        remarks=_mention_lines,
    ),
)
