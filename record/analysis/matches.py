"""All the matches of a pattern. Those of a declared one are kept in a table, by first entry."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from record.analysis.matching import Matcher, TooManyStepsError
from record.analysis.staleness import stale_things
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import EACH_ENTRY, Subjects, Table
from record.model import ids
from record.model.limits import PATTERN_STEPS, PATTERN_STEPS_AN_ENTRY
from record.model.patterns import Pattern
from record.model.terms import prefix

# The id that each variable stands for, in the pattern's order. Both ends are always among them.
Match = dict[str, str]

# What a reader is told of a pattern that was stopped, after its name.
WAS_STOPPED = (
    f"was stopped after {PATTERN_STEPS:,} steps, so its matches are not known; "
    "start it at its narrowest node, or give * a limit, as in *1..3"
)


class _Cell(NamedTuple):
    """What starts in one entry."""

    matches: list[Match]
    # How many more steps it took than each entry may take.
    extra_steps: int


class _Search:
    """Matches a pattern entry by entry, from one store of extra steps."""

    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self._steps_left = PATTERN_STEPS

    def cell(self, record: Snapshot, entry: str) -> dict[str, _Cell]:
        matcher = Matcher(record, most_steps=PATTERN_STEPS_AN_ENTRY + self._steps_left)
        matches = [dict(bindings) for bindings in matcher.matches_in(entry, self._pattern)]
        extra_steps = max(0, matcher.steps - PATTERN_STEPS_AN_ENTRY)
        self._steps_left -= extra_steps
        if not matches and not extra_steps:
            return {}
        matches.sort(key=lambda match: [ids.sort_key(ref) for ref in match.values()])
        return {"": _Cell(matches, extra_steps)}


def matches_named(record: Snapshot, name: str) -> list[Match] | None:
    """The matches of a sound pattern of record.yaml, in order of id. None if it was stopped."""
    pattern = record.patterns[name]
    label = pattern.first.label
    among: Subjects = (prefix, label) if label.isupper() else EACH_ENTRY
    after = [stale_things] if _any_asks_for_staleness(record) else []
    table = Table(_Search(pattern).cell, _Cell, among, after, name=f"pattern:{name}")
    try:
        cells = table.at(record).values()
    except TooManyStepsError:
        return None
    # The cells of earlier runs count too, or the cache would decide whether a pattern is stopped.
    if sum(cell.extra_steps for cell in cells) > PATTERN_STEPS:
        return None
    return _joined(cells)


def matches_of(record: Snapshot, pattern: Pattern) -> list[Match] | None:
    """The same, for a pattern that is asked once, and so is not worth a table."""
    label = pattern.first.label
    entries = record.ids_having(prefix, label) if label.isupper() else record.ids_of()
    search = _Search(pattern)
    cells: list[_Cell] = []
    try:
        for entry in sorted(entries, key=ids.sort_key):
            cells += search.cell(record, entry).values()
    except TooManyStepsError:
        return None
    return _joined(cells)


def distinct(matches: Iterable[Match], variables: Sequence[str]) -> list[tuple[str, ...]]:
    """The ids of some variables in each match. Matches that agree in those count once."""
    rows = (tuple(match[variable] for variable in variables) for match in matches)
    return list(dict.fromkeys(rows))


def _joined(cells: Iterable[_Cell]) -> list[Match]:
    return [match for cell in cells for match in cell.matches]


@derived
def _any_asks_for_staleness(record: Snapshot) -> bool:
    """Any pattern may be a link in another, so all are looked at."""
    for pattern in record.patterns.values():
        for path in (pattern.path, *pattern.absent):
            if any(test.field == "stale" for node in path.nodes for test in node.tests):
                return True
    return False
