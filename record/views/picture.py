"""The part of the citation graph that is drawn: few enough entries to be readable."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from record.analysis.caveats import caveats
from record.analysis.evidence import cites, live_bearings, readings_of, works_named_by
from record.analysis.marks import marks
from record.analysis.reading_queue import citing_works, works_beneath_rows
from record.engine.snapshot import Snapshot
from record.engine.tables import table
from record.model import ids
from record.model.kinds import NOTE, ROW, WORK
from record.model.terms import linked_entries, prefix
from record.text.plain import shorten
from record.views.kinds import own_kinds, title_of_kind

# The most nodes in a picture of the whole record.
MOST_NODES = 40
# How many of those are kept for rows, and as many for declared kinds, where not all fit.
_MOST_ROWS = 12
# The most nodes in a picture around one entry.
_MOST_AROUND_A_WORK = 16
# How many of those are kept likewise.
_MOST_ROWS_AROUND_A_WORK = 4


class Node(NamedTuple):
    id: str
    label: str
    title: str
    # When a work appeared. A row has no such date.
    published: str
    marks: tuple[str, ...]
    caveats: tuple[str, ...]
    # Such as "work", or the name of a declared kind.
    kind: str
    # What stands over the column of a declared kind.
    kind_title: str


class Arrow(NamedTuple):
    source: str
    relation: str
    target: str
    # Whether the source speaks against the target.
    opposes: bool = False


class Picture(NamedTuple):
    # The entry that it is drawn around, if any.
    focus: str
    nodes: list[Node]
    edges: list[Arrow]
    # How many more nodes there was no room for.
    left_out: int


def picture(record: Snapshot, focus: str = "") -> Picture:
    """What lies around a work or a declared entry. With none, as much of the record as fits."""
    wanted = _around(record, focus) if focus else _whole_record(record)
    room = _MOST_AROUND_A_WORK if focus else MOST_NODES
    shown = dict.fromkeys(wanted[:room])
    edges = []
    for name in shown:
        edges += [arrow for arrow in _arrows_from(record, name) if arrow.target in shown]
    nodes = [_node(record, name) for name in shown]
    return Picture(focus, nodes, edges, left_out=len(wanted) - len(shown))


@table(bool, among=(prefix, ROW.prefix))
def works_in_rows(record: Snapshot, row: str) -> dict[str, bool]:
    """Under each work, the rows that cite it, that it bears on, or that it is credited with."""
    return dict.fromkeys(works_named_by(record, row), True)


def _whole_record(record: Snapshot) -> list[str]:
    """Every entry but the notes, those most worth showing first."""
    rows = record.ids_of(ROW)
    works = _most_important_first(record, record.with_eviction(record.ids_of(WORK)))
    own_entries = []
    for kind in own_kinds(record):
        own_entries += record.ids_of(kind)
    own_entries.sort(key=lambda name: -len(record.naming(linked_entries, name)))
    # With no rows, the declared kinds are what the record is about, and take the rows' room too.
    share = _MOST_ROWS if rows else 2 * _MOST_ROWS
    return _sharing_the_room(works, [rows, own_entries], share=share)


def _around(record: Snapshot, focus: str) -> list[str]:
    """An entry and whatever it links to or is linked from, with a work's rows."""
    neighbours = {arrow.target for arrow in _arrows_from(record, focus)}
    neighbours.update(_declared_neighbours(record, focus))
    if WORK.names(focus):
        neighbours.update(citing_works(record, focus), works_in_rows.at(record, focus))
    neighbours.discard(focus)
    works = _most_important_first(record, filter(WORK.names, neighbours))
    others = sorted(neighbours.difference(works), key=ids.sort_key)
    rows = [name for name in others if ROW.names(name)]
    own_entries = [name for name in others if not ROW.names(name)]
    return [focus, *_sharing_the_room(works, [rows, own_entries], share=_MOST_ROWS_AROUND_A_WORK)]


def _sharing_the_room(works: list[str], groups: list[list[str]], share: int) -> list[str]:
    """The first few of each group come before the works, and the rest get what room is left."""
    first = [name for group in groups for name in group[:share]]
    rest = [name for group in groups for name in group[share:]]
    return [*first, *works, *rest]


def _declared_neighbours(record: Snapshot, focus: str) -> Iterator[str]:
    """The entries that record.yaml lets point at an entry, or at one of a work's readings."""
    if not record.registry.declarations:
        return
    for name in (focus, *(note.id for note in readings_of(record, focus))):
        for other in record.naming(linked_entries, name):
            if NOTE.names(other.id):
                continue
            if any(arrow.target == focus for arrow in _arrows_of_links(record, other.id)):
                yield other.id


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
    arrows = _arrows_of_links(record, name)
    if not ROW.names(name):
        return arrows
    return _arrows_from_row(record, name) + [arrow for arrow in arrows if arrow.relation != "cites"]


def _arrows_of_links(record: Snapshot, name: str) -> list[Arrow]:
    """An arrow for each of an entry's own links. One to a note, or into it, leads to its work."""
    links = record.registry.links_of(name, "")
    arrows = []
    for relation, refs in record.outlines[name].references.items():
        if relation == "unaware_of":
            continue
        for ref in record.resolve_all(refs):
            target = record.work_of(ref) or ids.entry_of(ref)
            if target != name and not NOTE.names(target):
                arrows.append(Arrow(name, relation, target, links[relation].opposes))
    return list(dict.fromkeys(arrows))


def _arrows_from_row(record: Snapshot, row: str) -> list[Arrow]:
    """Each work's roles in the row, or for a work with none, that the row cites it."""
    arrows = []
    for bearing in live_bearings(record, row):
        if bearing.work:
            arrows.append(Arrow(row, bearing.role, bearing.work, bearing.role == "contradicts"))
    with_roles = {arrow.target for arrow in arrows}
    for bearing in live_bearings(record, row):
        arrows += [Arrow(row, "credits", work) for work in bearing.credits]
    citations = [Arrow(row, "cites", work) for work in cites(record, row) if work not in with_roles]
    return [*dict.fromkeys(arrows), *citations]


def _node(record: Snapshot, name: str) -> Node:
    kind = record.registry.model_of(name).KIND
    return Node(
        id=name,
        label=shorten(record.label(name), 26),
        title=shorten(record.outlines[name].title, 200),
        published=record.work(name).published if WORK.names(name) else "",
        marks=tuple(marks(record, name)),
        caveats=tuple(caveats(record, name)),
        kind=kind.name,
        kind_title=shorten(title_of_kind(record, kind, otherwise=kind.name), 30),
    )
