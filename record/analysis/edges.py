"""The definition of the dependency graph.

Each kind of edge is defined once, by a function that reads it from the entry in which it is
written. Both directions follow from that: `dependencies_of` looks down to what something depends
on, and `Upward` looks up to what depends on it. Edges are cached for each entry, so an edit
forgets only those near it.
"""

import enum
from collections.abc import Callable, Iterator
from typing import NamedTuple

from record.analysis.authorship import is_unsigned
from record.analysis.evidence import judged_parts, live_parts
from record.analysis.standing import is_withdrawn
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import BEARING, CLAIM, NOTE, ROW, WORK, EntryKind
from record.model.outline import FOR_GOOD, DatedReferences, Outline, PartOutline
from record.model.terms import (
    Terms,
    formerly_linked_entries,
    judged_rows,
    linked_entries,
    named_by_rows,
    read_works,
)
from record.model.traits import Link


class Reason(enum.StrEnum):
    """Why one thing depends on another."""

    # It names the other in `rests_on`, or in any link that is declared with `depends`.
    RESTS_ON = enum.auto()
    # A claim or bearing depends on the work that its note is a reading of.
    FOUND_IN = enum.auto()
    # A part depends on the works that it or its row cites.
    CITES = enum.auto()
    # A part depends on the bearings that judge it.
    JUDGED_BY = enum.auto()
    # A row depends on its parts.
    HAS_PART = enum.auto()
    # An entry that names a work in a link with `depends: readings` depends on the claims that had
    # been read there by its own day. Such an edge carries an error in the claim, and nothing else.
    DRAWN_FROM = enum.auto()


class Period(enum.StrEnum):
    """Which values of the link fields make the edges."""

    # Those that the fields hold. A draft is no evidence, so its links make no edges.
    PRESENT = enum.auto()
    # Those that an agent's unsigned correction took out. They still carry staleness, or else an
    # agent could lift a challenge by dropping a link.
    DROPPED = enum.auto()
    # Those that the fields hold or have ever held, each with its last day.
    EVER = enum.auto()


class Dependency(NamedTuple):
    """An edge. To rest on a whole entry is to depend on everything in it as well."""

    dependent: str
    ground: str
    reason: Reason
    # The last day on which it held.
    until: str = FOR_GOOD


def contents(record: Snapshot, ref: str) -> list[str]:
    """The reference itself, and if it is a whole entry, every item and section in it."""
    return [ref, *inside(record, ref)]


def inside(record: Snapshot, ref: str) -> list[str]:
    """The items and sections of a whole entry. An item or section has nothing inside it."""
    if "." in ref:
        return []
    outline = record.outlines[ref]
    names = [*outline.items, *outline.sections.split()]
    return [f"{ref}.{name}" for name in names]


def claims_and_bearings_of(record: Snapshot, note: str) -> list[str]:
    """The claims and bearings of a note."""
    return [ref for ref in inside(record, note) if CLAIM.names(ref) or BEARING.names(ref)]


# The kinds of edge.


class _LinkValue(NamedTuple):
    """What one link field names, or once named. The references are not yet resolved."""

    holder: str
    field: str
    link: Link
    refs: tuple[str, ...]
    until: str


def _rests_on(record: Snapshot, entry: str, period: Period) -> Iterator[Dependency]:
    for value in _link_values(record, entry, period):
        if value.link.depends:
            for ground in record.resolve_all(value.refs):
                yield Dependency(value.holder, ground, Reason.RESTS_ON, value.until)


def _found_in(record: Snapshot, note: str, period: Period) -> Iterator[Dependency]:
    for value in _link_values(record, note, period):
        if value.field != "work":
            continue
        for work in _works_named(record, value):
            for finding in claims_and_bearings_of(record, note):
                yield Dependency(finding, work, Reason.FOUND_IN, value.until)


def _cites(record: Snapshot, row: str, period: Period) -> Iterator[Dependency]:
    for value in _link_values(record, row, period):
        if value.field != "cites":
            continue
        citing = _sharing_citations_of(record, value.holder, period)
        for work in _works_named(record, value):
            for part in citing:
                yield Dependency(part, work, Reason.CITES, value.until)


def _judged_by(record: Snapshot, note: str, period: Period) -> Iterator[Dependency]:
    for value in _link_values(record, note, period):
        if value.field != "row" or not BEARING.names(value.holder):
            continue
        for subject in record.resolve_all(value.refs):
            for part in judged_parts(record, subject, value.holder):
                yield Dependency(part, value.holder, Reason.JUDGED_BY, value.until)


def _has_part(record: Snapshot, row: str, period: Period) -> Iterator[Dependency]:
    # No link makes this edge, so there is none for an agent to drop.
    if period is not Period.DROPPED:
        for name, _ in record.outlines[row].items_of_type(PartOutline):
            yield Dependency(row, f"{row}.{name}", Reason.HAS_PART)


def _drawn_from(record: Snapshot, entry: str, period: Period) -> Iterator[Dependency]:
    if not record.registry.has_links_through_readings:
        return
    filed = record.date_of(entry)
    for link_period, reading_period in _periods_of_two_links(period):
        for value in _link_values(record, entry, link_period):
            if not value.link.through_readings:
                continue
            for work in _works_named(record, value):
                for found in edges_written_about(record, work, Reason.FOUND_IN, reading_period):
                    claim = found.dependent
                    is_anothers_claim = CLAIM.names(claim) and ids.entry_of(claim) != entry
                    if is_anothers_claim and record.date_of(claim) <= filed:
                        until = min(value.until, found.until)
                        yield Dependency(entry, claim, Reason.DRAWN_FROM, until)


def _periods_of_two_links(period: Period) -> list[tuple[Period, Period]]:
    """An edge that is made of two links is dropped when either of them is, or both."""
    if period is not Period.DROPPED:
        return [(period, period)]
    return [(period, Period.PRESENT), (Period.PRESENT, period), (period, period)]


class _EdgeKind(NamedTuple):
    """How to read one kind of edge, and how to find it from the end where it is not written."""

    read: Callable[[Snapshot, str, Period], Iterator[Dependency]]
    # The kind of entry in which it is written. With None, any.
    written_in: EntryKind | None
    # The kind of entry at its far end. With None, any.
    leads_to: EntryKind | None
    # The index that lists the writing entry under the far end. None if no index does.
    found_by: Terms | None
    # Most edges are written by the dependent, but a bearing names the part that depends on it.
    is_written_by_ground: bool = False


# Dependents are met in this order, which decides the path shown where two are equally short.
_EDGE_KINDS = {
    Reason.RESTS_ON: _EdgeKind(_rests_on, written_in=None, leads_to=None, found_by=linked_entries),
    Reason.FOUND_IN: _EdgeKind(_found_in, written_in=NOTE, leads_to=WORK, found_by=read_works),
    Reason.CITES: _EdgeKind(_cites, written_in=ROW, leads_to=WORK, found_by=named_by_rows),
    Reason.JUDGED_BY: _EdgeKind(
        _judged_by, written_in=NOTE, leads_to=ROW, found_by=judged_rows, is_written_by_ground=True
    ),
    Reason.HAS_PART: _EdgeKind(_has_part, written_in=ROW, leads_to=ROW, found_by=None),
    Reason.DRAWN_FROM: _EdgeKind(_drawn_from, written_in=None, leads_to=NOTE, found_by=None),
}


def _works_named(record: Snapshot, value: _LinkValue) -> list[str]:
    return [ref for ref in record.resolve_all(value.refs) if WORK.names(ref)]


def _sharing_citations_of(record: Snapshot, holder: str, period: Period) -> list[str]:
    """A part's citations are its own, and a row's count for each of its live parts."""
    if period is Period.EVER:
        # What has since been withdrawn once relied on them too.
        return contents(record, holder)
    if ROW.names(holder):
        return live_parts(record, holder)
    if is_withdrawn(record, holder):
        return []
    return [holder]


def _link_values(record: Snapshot, entry: str, period: Period) -> Iterator[_LinkValue]:
    for item, references, until in _references_during(record, entry, period):
        holder = ids.within(entry, item)
        links = record.registry.links_of(entry, item)
        for field, refs in references.items():
            yield _LinkValue(holder, field, links[field], refs, until)


def _references_during(record: Snapshot, entry: str, period: Period) -> list[DatedReferences]:
    outline = record.outlines[entry]
    if period is Period.EVER:
        # A row has a history of its own even while it is a draft.
        has_a_history = outline.has_been_ready or ROW.names(entry)
        return outline.ever_held() if has_a_history else []
    if outline.draft:
        return []
    if period is Period.PRESENT:
        return [DatedReferences(item, named, FOR_GOOD) for item, named in outline.holders()]

    dropped = []
    for name, correction in outline.corrections():
        if correction.place and correction.former and is_unsigned(record, f"{entry}.{name}"):
            dropped.append(DatedReferences(correction.place.name, correction.former, FOR_GOOD))
    return dropped


# Finding the edges at either end.


def edges_written_in(
    record: Snapshot, entry: str, reason: Reason, period: Period = Period.PRESENT
) -> list[Dependency]:
    """The edges of one kind that an entry's own file makes, in the order in which it has them."""
    kind = _EDGE_KINDS[reason]
    if kind.written_in and not kind.written_in.names(entry):
        return []
    return list(kind.read(record, entry, period))


def edges_written_about(
    record: Snapshot, entry: str, reason: Reason, period: Period
) -> list[Dependency]:
    """The edges of one kind whose far end is in this entry, in whichever file they are written."""
    kind = _EDGE_KINDS[reason]
    if kind.leads_to and not kind.leads_to.names(entry):
        return []
    if reason is Reason.DRAWN_FROM:
        writers = _naming_the_work_of(record, entry)
    elif kind.found_by is None:
        # Both ends are in one entry.
        return edges_written_in(record, entry, reason, period)
    elif period is Period.DROPPED:
        # The links that the entry dropped to itself come before those of other entries.
        writers = [record.outlines[entry]]
    else:
        writers = list(record.naming(kind.found_by, entry))
    if period is not Period.PRESENT:
        writers += record.naming(formerly_linked_entries, entry)
    edges: list[Dependency] = []
    for writer in dict.fromkeys(outline.id for outline in writers):
        edges += _edges_by_far_entry(record, writer, reason, period).get(entry, ())
    return edges


def _naming_the_work_of(record: Snapshot, note: str) -> list[Outline]:
    """The entries that name a work which the note reads, today or at any time."""
    outlines: list[Outline] = []
    if record.registry.has_links_through_readings:
        found = edges_written_in(record, note, Reason.FOUND_IN, Period.EVER)
        for work in dict.fromkeys(edge.ground for edge in found):
            outlines += record.naming(linked_entries, work)
            outlines += record.naming(formerly_linked_entries, work)
    return outlines


@derived
def _edges_by_far_entry(
    record: Snapshot, writer: str, reason: Reason, period: Period
) -> dict[str, list[Dependency]]:
    """An entry that names many others is read once, and not once for each of them."""
    is_written_by_ground = _EDGE_KINDS[reason].is_written_by_ground
    by_entry: dict[str, list[Dependency]] = {}
    for edge in edges_written_in(record, writer, reason, period):
        far_end = edge.dependent if is_written_by_ground else edge.ground
        by_entry.setdefault(ids.entry_of(far_end), []).append(edge)
    return by_entry


# Looking down.


def dependencies_of(
    record: Snapshot, ref: str, period: Period = Period.PRESENT
) -> list[Dependency]:
    """The edges from something to what it directly depends on."""
    return dependencies_in(record, ids.entry_of(ref), period).get(ref, [])


@derived
def dependencies_in(record: Snapshot, entry: str, period: Period) -> dict[str, list[Dependency]]:
    """The edges that lead down from the things in an entry, by dependent."""
    by_dependent: dict[str, list[Dependency]] = {}
    for reason, kind in _EDGE_KINDS.items():
        if kind.is_written_by_ground:
            edges = edges_written_about(record, entry, reason, period)
        else:
            edges = edges_written_in(record, entry, reason, period)
        for edge in edges:
            by_dependent.setdefault(edge.dependent, []).append(edge)
    return by_dependent


# Looking up.


class Dependents(NamedTuple):
    """The edges that lead up from the things in one entry, by ground."""

    # Those of `rests_on` and its like. The entry's own id has what rests on all of the entry.
    resting: dict[str, list[Dependency]]
    # Those that follow from the structure of notes and rows, or from a work's readings.
    structural: dict[str, list[Dependency]]

    def add(self, edge: Dependency) -> None:
        by_ground = self.resting if edge.reason is Reason.RESTS_ON else self.structural
        by_ground.setdefault(edge.ground, []).append(edge)

    def edges(self) -> Iterator[Dependency]:
        for by_ground in (self.resting, self.structural):
            for edges in by_ground.values():
                yield from edges


@derived
def dependents_in(record: Snapshot, entry: str) -> Dependents:
    """The edges that lead up from the things in an entry, with those that an agent dropped."""
    periods = [Period.PRESENT]
    if record.settings.has_agents:
        periods.append(Period.DROPPED)

    dependents = Dependents({}, {})
    for period in periods:
        for reason, kind in _EDGE_KINDS.items():
            if kind.is_written_by_ground:
                edges = edges_written_in(record, entry, reason, period)
            else:
                edges = edges_written_about(record, entry, reason, period)
            for edge in edges:
                dependents.add(edge)
    return dependents


class Upward:
    """Gives the edges that lead up from each thing, in the course of one walk.

    What rests on a whole entry depends on everything in it, but is given only for the first thing
    that the walk meets there. Otherwise each of the entry's items would repeat all those edges.
    """

    def __init__(
        self, record: Snapshot, look_up: Callable[[Snapshot, str], Dependents] = dependents_in
    ) -> None:
        """`look_up` may leave out edges that the walk would never follow."""
        self._record = record
        self._look_up = look_up
        self._entries_met: dict[str, Dependents] = {}

    def edges_from(self, ref: str) -> list[Dependency]:
        entry = ref.partition(".")[0]
        dependents = self._entries_met.get(entry)
        is_first_in_entry = dependents is None
        if dependents is None:
            dependents = self._look_up(self._record, entry)
            self._entries_met[entry] = dependents

        edges: list[Dependency] = []
        if ref != entry:
            edges += dependents.resting.get(ref, ())
        if is_first_in_entry:
            edges += dependents.resting.get(entry, ())
        edges += dependents.structural.get(ref, ())
        return edges
