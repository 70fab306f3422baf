"""The part of the citation graph that is drawn: few enough works and rows to be readable."""

from collections.abc import Iterable
from typing import NamedTuple

from record.analysis.evidence import cites, live_bearings, works_of
from record.analysis.marks import marks
from record.analysis.reading_queue import citing_works, works_beneath_rows
from record.engine.snapshot import Snapshot
from record.engine.tables import table
from record.model import ids
from record.model.entries import Work
from record.model.kinds import ROW, WORK
from record.model.terms import prefix
from record.text.plain import shorten

# The most nodes in a picture of the whole record.
MOST_NODES = 40
# The most of those that are rows, where there is no room for everything.
_MOST_ROWS = 12
# The most nodes in a picture around one work.
_MOST_AROUND_A_WORK = 16
# The most of those that are rows.
_MOST_ROWS_AROUND_A_WORK = 4


class Node(NamedTuple):
    id: str
    label: str
    title: str
    # When a work appeared. A row has no such date.
    published: str
    marks: tuple[str, ...]


class Arrow(NamedTuple):
    source: str
    relation: str
    target: str


class Picture(NamedTuple):
    # The work that it is drawn around, if any.
    focus: str
    nodes: list[Node]
    edges: list[Arrow]
    # How many more nodes there was no room for.
    left_out: int


def picture(record: Snapshot, focus: str = "") -> Picture:
    """What lies around a work. With none, the whole record or as much of it as fits."""
    wanted = _around(record, focus) if focus else _whole_record(record)
    room = _MOST_AROUND_A_WORK if WORK.names(focus) else MOST_NODES
    shown = dict.fromkeys(wanted[:room])
    edges = []
    for name in shown:
        edges += [arrow for arrow in _arrows_from(record, name) if arrow.target in shown]
    nodes = [_node(record, name) for name in shown]
    return Picture(focus, nodes, edges, left_out=len(wanted) - len(shown))


@table(bool, among=(prefix, ROW.prefix))
def works_in_rows(record: Snapshot, row: str) -> dict[str, bool]:
    """Under each work, the rows that cite it or that it bears on."""
    return dict.fromkeys(works_of(record, row), True)


def _whole_record(record: Snapshot) -> list[str]:
    """Every row and work, those most worth showing first."""
    rows = record.ids_of(ROW)
    works = _most_important_first(record, record.with_eviction(record.ids_of(WORK)))
    if len(rows) + len(works) <= MOST_NODES:
        return [*rows, *works]
    return [*rows[:_MOST_ROWS], *works, *rows[_MOST_ROWS:]]


def _around(record: Snapshot, work: str) -> list[str]:
    """A work, a few of its rows, and the works that it cites or that cite it."""
    rows = list(works_in_rows.at(record, work))
    neighbours = {arrow.target for arrow in _arrows_from(record, work)}
    neighbours.update(citing_works(record, work))
    neighbours.discard(work)
    return [work, *rows[:_MOST_ROWS_AROUND_A_WORK], *_most_important_first(record, neighbours)]


def _most_important_first(record: Snapshot, works: Iterable[str]) -> list[str]:
    """By how many rows depend on each, and then by how many works cite it."""
    # The keys are made as `works` is read, since reading it may free memory along the way.
    keys = {}
    for work in works:
        row_count = len(works_beneath_rows.at(record, work))
        citation_count = len(citing_works(record, work))
        keys[work] = (-row_count, -citation_count, ids.sort_key(work), work)
    return sorted(keys, key=lambda work: keys[work])


def _arrows_from(record: Snapshot, name: str) -> list[Arrow]:
    if WORK.names(name):
        return _arrows_from_work(record, name)
    return _arrows_from_row(record, name)


def _arrows_from_work(record: Snapshot, work: str) -> list[Arrow]:
    arrows = []
    for relation, refs in record.outlines[work].references.items():
        if relation not in Work.relations():
            continue
        for target in record.resolve_all(refs):
            if target != work and WORK.names(target):
                arrows.append(Arrow(work, relation, target))
    return arrows


def _arrows_from_row(record: Snapshot, row: str) -> list[Arrow]:
    """Each work's roles in the row, or for a work with none, that the row cites it."""
    arrows = []
    for bearing in live_bearings(record, row):
        if bearing.work:
            arrows.append(Arrow(row, bearing.role, bearing.work))
    with_roles = {arrow.target for arrow in arrows}
    citations = [Arrow(row, "cites", work) for work in cites(record, row) if work not in with_roles]
    return [*dict.fromkeys(arrows), *citations]


def _node(record: Snapshot, name: str) -> Node:
    return Node(
        id=name,
        label=shorten(record.label(name), 26),
        title=shorten(record.outlines[name].title, 200),
        published=record.work(name).published if WORK.names(name) else "",
        marks=tuple(marks(record, name)),
    )
