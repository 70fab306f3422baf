"""The matches of a pattern, which is given in full or by its name in record.yaml."""

from typing import Annotated

import msgspec

from record.analysis.matches import WAS_STOPPED, Match, distinct, matches_named, matches_of
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError, UsageError
from record.model.patterns import Pattern, PatternError
from record.search.hits import marks_shown
from record.service.arguments import NOT_ON_TOOL, Argument
from record.service.core import Service
from record.service.describing import described
from record.service.query import Listed, Query, Tool
from record.text.plain import bracketed, did_you_mean, shorten
from record.views.log import gist

_EXAMPLE = "(n:NOTE {depth: 'skim'})-[:reads]->(w:LIT)"
# The most characters of a thing's own words that stand beside its id.
_LONGEST_GIST = 70


class FindMatches(msgspec.Struct, frozen=True):
    pattern: Annotated[
        str,
        Argument(
            f"The name of a pattern in record.yaml, or a path such as {_EXAMPLE}.",
            metavar="PATTERN-OR-NAME",
            is_positional=True,
        ),
    ]
    as_of: Annotated[
        str | None, Argument("The record at the end of this day.", is_date=True), NOT_ON_TOOL
    ] = None


class Matches(msgspec.Struct, frozen=True):
    # Each gives the id of every named node.
    matches: list[Match]


def _find_matches(service: Service, record: Snapshot, request: FindMatches) -> Matches:
    text = request.pattern.strip()
    is_a_name = "(" not in text
    if is_a_name:
        name = text.lower()
        pattern = _declared(record, name)
    else:
        pattern = _checked(record, text)
    variables = pattern.variables
    if not variables:
        raise UsageError("the pattern names no node; name one, as in (a:LIT)", field="pattern")

    matches = matches_named(record, name) if is_a_name else matches_of(record, pattern)
    if matches is None:
        raise RecordError(f"the pattern {WAS_STOPPED}", field="pattern")
    rows = distinct(matches, variables)
    return Matches([dict(zip(variables, refs, strict=True)) for refs in rows])


def _declared(record: Snapshot, name: str) -> Pattern:
    if name in record.patterns:
        return record.patterns[name]
    if name in record.settings.patterns:
        raise RecordError(f"the pattern {name} is wrong; run `record validate`", field="pattern")
    advice = f"write a path such as {_EXAMPLE}"
    if record.settings.patterns:
        advice = did_you_mean(name, list(record.settings.patterns))
    raise UsageError(f"there is no pattern “{shorten(name, 60)}”; {advice}", field="pattern")


def _checked(record: Snapshot, text: str) -> Pattern:
    # A declared pattern comes parsed from the cache, and need not wait for the parser to load.
    from record.engine.patternchecks import check_pattern

    try:
        return check_pattern(text, record.settings.pattern_texts, record.registry)
    except PatternError as error:
        raise UsageError(f"the pattern is wrong: {error}", field="pattern") from None


def _text(record: Snapshot, result: Matches) -> str:
    """A line for each node. The later nodes of a match are indented under its first."""
    lines = []
    for match in result.matches:
        indent = ""
        for variable, ref in match.items():
            words = shorten(gist(record, ref), _LONGEST_GIST)
            marks = bracketed(marks_shown(record, ref))
            lines.append(f"{indent}{variable}: {ref}{marks}  {words}".rstrip())
            indent = "  "
    total = len(result.matches)
    lines.append("1 match" if total == 1 else f"{total:,} matches")
    return "\n".join(lines)


def _listing(record: Snapshot, result: Matches) -> list[Listed]:
    return [
        {variable: described(record, ref) for variable, ref in match.items()}
        for match in result.matches
    ]


QUERY = Query(
    name="query",
    help="Find the paths through the record that match a pattern.",
    request=FindMatches,
    run=_find_matches,
    text=_text,
    tool=Tool(
        description=(
            "Paths through the record, in a subset of Cypher: nodes with a label (LIT, NOTE, ROW, "
            "claim, part…) and equal fields; directed links, with | and *1..3; then WHERE with "
            "NOT and a path, x.field IS NULL, IS NOT NULL, and AND. No MATCH or RETURN."
        ),
        listing=_listing,
        page_size=20,
    ),
)
