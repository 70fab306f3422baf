"""All the matches of a pattern. Those of a declared one are kept in a table, by first entry."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from record.analysis.matching import Matcher, TooManyStepsError
from record.analysis.states import tables_of_states
from record.engine.snapshot import Snapshot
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
    # False if the steps ran out. It then has no matches, and would take at least those steps.
    is_finished: bool = True


class _Search:
    """Matches a pattern entry by entry, from one store of extra steps."""

    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self.steps_left = PATTERN_STEPS

    def cell(self, record: Snapshot, entry: str) -> dict[str, _Cell]:
        """A stop is filed like any result, so that the next run need not take the steps again."""
        if self.steps_left < 0:
            return {"": _Cell([], extra_steps=0, is_finished=False)}
        matcher = Matcher(record, most_steps=PATTERN_STEPS_AN_ENTRY + self.steps_left)
        try:
            matches = [dict(bindings) for bindings in matcher.matches_in(entry, self._pattern)]
        except TooManyStepsError:
            matches = []
        extra_steps = max(0, matcher.steps - PATTERN_STEPS_AN_ENTRY)
        self.steps_left -= extra_steps
        if self.steps_left < 0:
            return {"": _Cell([], extra_steps, is_finished=False)}
        if not matches and not extra_steps:
            return {}
        matches.sort(key=lambda match: [ids.sort_key(ref) for ref in match.values()])
        return {"": _Cell(matches, extra_steps)}


def matches_named(record: Snapshot, name: str) -> list[Match] | None:
    """The matches of a sound pattern of record.yaml, in order of id. None if it was stopped."""
    pattern = record.patterns[name]
    label = pattern.first.label
    among: Subjects = (prefix, label) if label.isupper() else EACH_ENTRY
    search = _Search(pattern)
    table = Table(search.cell, _Cell, among, tables_of_states(record), name=f"pattern:{name}")
    cells = table.at(record)
    unfinished = [entry for entry, cell in cells.items() if not cell.is_finished]
    if unfinished and _extra_steps(cells.values()) <= PATTERN_STEPS:
        # An edit has freed some steps since it was stopped, so it goes on from where it was.
        finished = [cell for cell in cells.values() if cell.is_finished]
        search.steps_left = PATTERN_STEPS - _extra_steps(finished)
        table.make_due(record, unfinished)
        cells = table.at(record)
    # The cells of earlier runs count too, or the cache would decide whether a pattern is stopped.
    if _extra_steps(cells.values()) > PATTERN_STEPS:
        return None
    return _joined(cells.values())


def matches_of(record: Snapshot, pattern: Pattern) -> list[Match] | None:
    """The same, for a pattern that is asked once, and so is not worth a table."""
    label = pattern.first.label
    entries = record.ids_having(prefix, label) if label.isupper() else record.ids_of()
    search = _Search(pattern)
    cells: list[_Cell] = []
    for entry in sorted(entries, key=ids.sort_key):
        cells += search.cell(record, entry).values()
        if search.steps_left < 0:
            return None
    return _joined(cells)


def distinct(matches: Iterable[Match], variables: Sequence[str]) -> list[tuple[str, ...]]:
    """The ids of some variables in each match. Matches that agree in those count once."""
    rows = (tuple(match[variable] for variable in variables) for match in matches)
    return list(dict.fromkeys(rows))


def _joined(cells: Iterable[_Cell]) -> list[Match]:
    return [match for cell in cells for match in cell.matches]


def _extra_steps(cells: Iterable[_Cell]) -> int:
    return sum(cell.extra_steps for cell in cells)
