"""All that a row depends on or once depended on, each with the last day on which it did.

These are walks down the edges of `Period.EVER`. A path holds until the first of its edges ends,
and a thing is depended on until the last of its paths ends. So a node of these walks is an id
together with the last day of the path that led to it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from record.analysis.authorship import is_by_an_agent, unaware_of
from record.analysis.edges import (
    Dependency,
    Period,
    Reason,
    dependencies_in,
    dependencies_of,
    edges_written_about,
    inside,
)
from record.analysis.walker import reachable
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import ROW, WORK
from record.model.outline import FOR_GOOD

# The last day on which each thing was depended on, or FOR_GOOD, by whole id.
Until = dict[str, str]
# A whole id, and the last day of one path to it.
_Node = tuple[str, str]

# It sorts before every date.
_ALWAYS = ""
# The edges that end at a work. A history takes in the work, but does not go on through it.
_TO_A_WORK = (Reason.FOUND_IN, Reason.CITES)
# The edges along which a row's history goes on. Its parts are reached as things inside it.
_TO_EVIDENCE = (Reason.RESTS_ON, Reason.JUDGED_BY)


class DrawnFrom(NamedTuple):
    """A claim, and the days between which an error in it concerns what was drawn from its work."""

    claim: str
    since: str
    until: str


class Lineage(NamedTuple):
    reached: Until
    # For each thing reached, the first day on which something that directly depends on it was
    # written. Whatever was corrected before that day was only ever relied on as corrected.
    relied_on_since: dict[str, str]
    # The works of the claims and bearings reached, and those that the rows reached cite.
    works: Until
    # Things in other rows that are depended on for good, and beneath which the walk has not gone.
    unopened: set[str]
    # The claims that only an error reaches, through a link with `depends: readings`.
    drawn_from: set[DrawnFrom]


def latest_days(nodes: Iterable[_Node]) -> Until:
    """For each id, the latest of the days that it comes with."""
    latest: Until = {}
    for ref, until in nodes:
        if ref not in latest or until > latest[ref]:
            latest[ref] = until
    return latest


def bearings_ever(record: Snapshot, row: str) -> Until:
    """The bearings that judge a row or its parts, or once did."""
    edges = edges_written_about(record, row, Reason.JUDGED_BY, Period.EVER)
    return latest_days((edge.ground, edge.until) for edge in edges)


def works_beneath(record: Snapshot, refs: Until) -> Until:
    """The works that these claims and bearings were found in, and that these parts cite."""
    works = []
    for ref, until in refs.items():
        for edge in dependencies_of(record, ref, Period.EVER):
            if edge.reason in _TO_A_WORK:
                works.append((edge.ground, min(until, edge.until)))
    return latest_days(works)


def works_credited(record: Snapshot, bearings: Until) -> Until:
    """The works that these bearings credit, or once did. A row names them, but needs none."""
    works = []
    for note in dict.fromkeys(map(ids.entry_of, bearings)):
        for item, references, until in record.outlines[note].ever_held():
            bearing = ids.within(note, item)
            if bearing not in bearings:
                continue
            for work in filter(WORK.names, record.resolve_all(references.get("credits", ()))):
                works.append((work, min(until, bearings[bearing])))
    return latest_days(works)


def grounds_ever(record: Snapshot, starts: Until) -> Until:
    """These, and all that they rest on or once rested on, however indirectly."""

    def rested_on(node: _Node) -> Iterator[_Node]:
        ref, until = node
        for inner in inside(record, ref):
            yield inner, until
        for edge in dependencies_of(record, ref, Period.EVER):
            if edge.reason is Reason.RESTS_ON:
                yield edge.ground, min(until, edge.until)

    return latest_days(reachable(starts.items(), rested_on))


def lineage_of_row(record: Snapshot, row: str) -> Lineage:
    """The row and all beneath it, as far as other rows."""
    search = _SearchUpToOtherRows(record, home=row)
    search.rely_on(row, since=_ALWAYS)
    return search.run([(row, FOR_GOOD)])


def lineage_beneath(record: Snapshot, ref: str) -> Lineage:
    """All beneath something that another lineage left unopened, as far as other rows."""
    search = _SearchUpToOtherRows(record, home=ids.entry_of(ref))
    starts = []
    for edge in dependencies_of(record, ref, Period.EVER):
        if edge.reason in _TO_EVIDENCE:
            starts.append(search.follow(edge, until=FOR_GOOD))
    return search.run(starts)


class _SearchUpToOtherRows:
    """A walk that stops where it depends for good on something in a row other than `home`.

    All that lies beneath such a thing is the same for whoever asks, so the caller works that out
    once. This keeps the cost of a chain of rows linear.
    """

    def __init__(self, record: Snapshot, home: str) -> None:
        self._record = record
        self._home = home
        self._since: dict[str, str] = {}
        self._works: list[_Node] = []
        self._unopened: set[str] = set()
        self._drawn_from: set[DrawnFrom] = set()
        work_links = record.registry.models[WORK.name].link_fields().values()
        self._works_can_rest = any(link.depends for link in work_links)

    def run(self, starts: list[_Node]) -> Lineage:
        reached = latest_days(reachable(starts, self._steps_down))
        # To rely on a whole entry is to rely on each thing in it from the same day.
        for ref in reached:
            entry = ids.entry_of(ref)
            if entry in reached:
                self.rely_on(ref, since=self._since[entry])
        works = latest_days(self._works)
        return Lineage(reached, self._since, works, self._unopened, self._drawn_from)

    def rely_on(self, ref: str, since: str) -> None:
        if since < self._since.get(ref, FOR_GOOD):
            self._since[ref] = since

    def follow(self, edge: Dependency, until: str) -> _Node:
        """The node at the end of an edge, for a path that holds until a given day."""
        written = _days_written(self._record, ids.entry_of(edge.dependent))
        self.rely_on(edge.ground, since=written[edge.dependent])
        return edge.ground, min(until, edge.until)

    def _steps_down(self, node: _Node) -> Iterator[_Node]:
        ref, until = node
        for inner in inside(self._record, ref):
            yield inner, until

        stops_here = until == FOR_GOOD and self._is_in_another_row(ref)
        for edge in dependencies_of(self._record, ref, Period.EVER):
            if edge.reason in _TO_A_WORK:
                yield from self._take_in_work(edge.ground, min(until, edge.until))
            elif edge.reason is Reason.DRAWN_FROM:
                self._take_in_claim(edge, until)
            elif edge.reason not in _TO_EVIDENCE:
                continue
            elif stops_here:
                self._unopened.add(ref)
            else:
                yield self.follow(edge, until)

    def _is_in_another_row(self, ref: str) -> bool:
        return ROW.holds(ref) and ids.entry_of(ref) != self._home

    def _take_in_claim(self, edge: Dependency, until: str) -> None:
        since = _days_written(self._record, edge.dependent)[edge.dependent]
        self._drawn_from.add(DrawnFrom(edge.ground, since, min(until, edge.until)))

    def _take_in_work(self, work: str, until: str) -> list[_Node]:
        """Note a work, and give what it rests on in turn, which takes a declared link."""
        self._works.append((work, until))
        grounds = []
        if self._works_can_rest:
            for edge in dependencies_of(self._record, work, Period.EVER):
                if edge.reason is Reason.DRAWN_FROM:
                    self._take_in_claim(edge, until)
                    continue
                # The day on which a work was filed says nothing of what its authors had seen.
                self.rely_on(edge.ground, since=_ALWAYS)
                grounds.append((edge.ground, min(until, edge.until)))
        return grounds


@derived
def _days_written(record: Snapshot, entry: str) -> dict[str, str]:
    """The day from which each dependent in an entry has relied on its grounds.

    A date does not show what an agent or a writer on another branch had seen, so theirs is always.
    """
    days = {}
    for ref in dependencies_in(record, entry, Period.EVER):
        if is_by_an_agent(record, ref) or unaware_of(record, ref):
            days[ref] = _ALWAYS
        else:
            days[ref] = record.date_of(ref)
    return days
