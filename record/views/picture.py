"""The works and rows around something, few enough to draw."""

from typing import NamedTuple

from record.analysis.evidence import cites, live_bearings, works_of
from record.analysis.marks import marks
from record.analysis.queue import citing_works, works_beneath_rows
from record.engine.snapshot import Snapshot
from record.engine.tables import table
from record.model import ids
from record.model.entries import Work
from record.model.kinds import ROW, WORK
from record.model.terms import prefix
from record.text.plain import shorten

MOST_NODES = 40
_MOST_AROUND_A_WORK = 16
_MOST_ROWS = 12


class Node(NamedTuple):
    id: str
    label: str
    title: str
    # When a work appeared. Rows have none, and stand last.
    published: str
    marks: tuple[str, ...]


class Picture(NamedTuple):
    focus: str
    nodes: list[Node]
    # Source, relation and target.
    edges: list[tuple[str, str, str]]
    left_out: int


def picture(record: Snapshot, focus: str = "") -> Picture:
    """Around a work. With none, the whole record, or else its rows' and its most cited works."""

    def weight(work: str) -> tuple[object, ...]:
        return (
            -len(works_beneath_rows.at(record, work)),
            -len(citing_works(record, work)),
            ids.sort_key(work),
        )

    def neighbours(work: str) -> set[str]:
        return {*(target for _, target in relations(record, work)), *citing_works(record, work)}

    if not focus:
        rows = record.ids_of(ROW)
        works = [
            work
            for _, work in sorted(
                (weight(one), one) for one in record.with_eviction(record.ids_of(WORK))
            )
        ]
        wanted = (
            [*rows, *works]
            if len(rows) + len(works) <= MOST_NODES
            else [*rows[:_MOST_ROWS], *works, *rows[_MOST_ROWS:]]
        )
    else:
        wanted = [
            focus,
            *list(works_in_rows.at(record, focus))[:4],
            *sorted(neighbours(focus) - {focus}, key=weight),
        ]
    shown = dict.fromkeys(wanted[: _MOST_AROUND_A_WORK if WORK.names(focus) else MOST_NODES])
    edges = [
        (name, relation, target)
        for name in shown
        for relation, target in relations(record, name)
        if target in shown
    ]
    return Picture(focus, [_node(record, name) for name in shown], edges, len(wanted) - len(shown))


@table(bool, among=(prefix, ROW.prefix))
def works_in_rows(record: Snapshot, row: str) -> dict[str, bool]:
    return dict.fromkeys(works_of(record, row), True)


def relations(record: Snapshot, name: str) -> list[tuple[str, str]]:
    """A work's typed relations. For a row: each work's role in it, or else that the row cites it."""
    if WORK.names(name):
        pairs = (
            (relation, record.resolve_all(refs))
            for relation, refs in record.outlines[name].references.items()
            if relation in Work.relations()
        )
        return [
            (relation, one)
            for relation, targets in pairs
            for one in targets
            if one != name and WORK.names(one)
        ]
    roles = dict.fromkeys(
        (bearing.role, bearing.work) for bearing in live_bearings(record, name) if bearing.work
    )
    read = {work for _, work in roles}
    return [*roles, *(("cites", work) for work in cites(record, name) if work not in read)]


def _node(record: Snapshot, name: str) -> Node:
    outline = record.outlines[name]
    return Node(
        name,
        shorten(record.label(name), 26),
        shorten(outline.title, 200),
        record.work(name).published if WORK.names(name) else "",
        tuple(marks(record, name)),
    )
