"""The works and rows around something, few enough to draw."""

from typing import NamedTuple

from record.analysis.dependencies import dependencies_of
from record.analysis.queue import citing_works, rows_by_work
from record.analysis.staleness import marks
from record.loading.record import Record, per_record
from record.model import ids
from record.model.text import shorten

MOST_NODES = 40
_MOST_AROUND_A_WORK = 16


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


def picture(record: Record, focus: str = "") -> Picture:
    """Around a row or a work. With neither, the whole record, or else its rows' and its most cited works."""
    dependencies, citing = dependencies_of(record), citing_works(record)

    def by_weight(works: set[str]) -> list[str]:
        on_map = rows_by_work(record)
        return sorted(works, key=lambda one: (-len(on_map.get(one, ())), -len(citing.get(one, ())), ids.sort_key(one)))

    def neighbours(work: str) -> set[str]:
        return {*(target for _, target in relations(record, work)), *citing.get(work, ())}

    if not focus:
        rows = [row.id for row in record.of_kind("row")]
        works = by_weight({work.id for work in record.of_kind("work")})
        wanted = [*rows, *works] if len(rows) + len(works) <= MOST_NODES else [*works, *rows]
    elif ids.kind_of(focus) == "row":
        own = set(dependencies.works(focus))
        around = {other for work in own for other in neighbours(work)} - own
        wanted = [focus, *by_weight(own), *by_weight(around)]
    else:
        wanted = [focus, *direct_rows(record).get(focus, [])[:4], *by_weight(neighbours(focus) - {focus})]
    shown = dict.fromkeys(wanted[: _MOST_AROUND_A_WORK if ids.kind_of(focus) == "work" else MOST_NODES])
    edges = [
        (name, relation, target) for name in shown for relation, target in relations(record, name) if target in shown
    ]
    return Picture(focus, [_node(record, name) for name in shown], edges, len(wanted) - len(shown))


@per_record
def direct_rows(record: Record) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for row in record.of_kind("row"):
        for work in dependencies_of(record).works(row.id):
            found.setdefault(work, []).append(row.id)
    return found


def relations(record: Record, name: str) -> list[tuple[str, str]]:
    """A work's typed relations. For a row: each work's role in it, or else that the row cites it."""
    if name.startswith("LIT-"):
        pairs = ((relation, record.resolve_all(refs)) for relation, refs in record.outlines[name].links.items())
        return [
            (relation, one) for relation, targets in pairs for one in targets if one != name and one in record.outlines
        ]
    dependencies = dependencies_of(record)
    roles = dict.fromkeys((bearing.role, bearing.work) for bearing in dependencies.evidence(name) if bearing.work)
    read = {work for _, work in roles}
    return [*roles, *(("cites", work) for work in dependencies.cites(name) if work not in read)]


def _node(record: Record, name: str) -> Node:
    outline = record.outlines[name]
    return Node(
        name,
        shorten(record.label(name), 26),
        shorten(outline.title, 200),
        outline.published,
        tuple(marks(record, name)),
    )
