"""The rule that nothing rests on itself."""

from collections.abc import Iterator
from itertools import pairwise

from record.analysis.circles import circles, forward_dependencies
from record.engine.snapshot import Snapshot
from record.engine.tables import THE_RECORD, table
from record.model.fixes import REASON, Fix, shell_command
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import MOSS, Example, claim, files, note
from record.rules.fault import Fault

# Of a long circle, a message shows this many steps at each end.
_SHOWN_AT_EACH_END = 5

DEPENDENCY_CYCLE = declare(
    Rule(
        name="dependency-cycle",
        number=50,
        severity="error",
        summary="`rests_on` links form a circle.",
        why="Nothing can be its own evidence. To rest on a whole entry is to rest on all that is "
        "in it.",
        example=Example(
            files(MOSS, note(claim("rests_on: [C1]"))),
            wrong="rests_on: [C1]",
            right="rests_on: [LIT-1]",
        ),
    )
)


@check(Scope.RECORD, DEPENDENCY_CYCLE)
def _cycles(record: Snapshot, _: None) -> Iterator[Fault]:
    for cached in _circles.at(record).values():
        for circle in cached:
            steps = " → ".join(_abridged(circle))
            fixes = tuple(_unlinkings(record, circle))
            message = f"`rests_on` goes in a circle: {steps}; remove one of these links"
            if fixes:
                message += f", as with: {shell_command(fixes[0])}"
            yield Fault(
                DEPENDENCY_CYCLE.name,
                circle[0],
                message,
                field="rests_on",
                items=tuple(dict.fromkeys(circle)),
                fixes=fixes,
            )


def _unlinkings(record: Snapshot, circle: list[str]) -> Iterator[Fix]:
    """A correction for each of a circle's first links. A committed link goes by no other means."""
    for dependent, ground in pairwise(circle[: _SHOWN_AT_EACH_END + 1]):
        grounds = record.holder(dependent).references.get("rests_on", ())
        if ground in record.resolve_all(grounds):
            arguments = {"target": f"{dependent}.rests_on", "remove": [ground], "kind": "error"}
            title = f"Stop resting {dependent} on {ground}"
            yield Fix("Correct", title, arguments, needs={"why": REASON})


@table(list[list[str]], among=THE_RECORD, after=[forward_dependencies])
def _circles(record: Snapshot, _: str) -> dict[str, list[list[str]]]:
    """A table, so that the search is not repeated after an edit that cannot have changed it."""
    return {"": circles(record)}


def _abridged(circle: list[str]) -> list[str]:
    left_out = len(circle) - 2 * _SHOWN_AT_EACH_END
    if left_out < 2:
        return circle
    return [*circle[:_SHOWN_AT_EACH_END], f"({left_out:,} more)", *circle[-_SHOWN_AT_EACH_END:]]
