"""The citation graph: the record's entries, items and links, as a networkx graph for export."""

from typing import TYPE_CHECKING

from record.analysis.caveats import caveats
from record.analysis.dependencies import all_grounds
from record.analysis.evidence import bearings_on, works_named_by
from record.analysis.links import links_from
from record.analysis.marks import marks
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.items import Item
from record.model.kinds import CORRECTION, WORK
from record.model.outline import BearingOutline, ClaimOutline, Outline, PartOutline, grade_of
from record.text.plain import shorten

if TYPE_CHECKING:
    import networkx

# The items that are always nodes. Any other is one only if something links to it or from it.
_ALWAYS_SHOWN = (ClaimOutline, BearingOutline, PartOutline)
# An item is labelled by the first of these fields that it has filled in.
_LABEL_FIELDS = ("statement", "text", "why")
# The most characters in an item's label.
_LABEL_LENGTH = 60


def citation_graph(record: Snapshot, row: str | None = None) -> "networkx.MultiDiGraph[str]":
    """The nodes are whole ids.

    With a row, the graph holds only the row, its bearings, what those rest on, and their works.
    """
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    around_the_row = _around(record, row) if row else None

    def is_wanted(ref: str) -> bool:
        return around_the_row is None or ref in around_the_row

    entries = record.all_entries()
    for outline in entries:
        for ref in _always_shown(outline):
            if is_wanted(ref):
                _add_node(graph, record, ref)

    for outline in entries:
        for source, relation, target in links_from(record, outline.id):
            if not is_wanted(source) or not is_wanted(target):
                continue
            for end in (source, target):
                if end not in graph:
                    _add_node(graph, record, end)
            graph.add_edge(source, target, key=relation, relation=relation)
    return graph


def _always_shown(outline: Outline) -> list[str]:
    refs = [outline.id]
    for name, item in outline.items.items():
        if isinstance(item, _ALWAYS_SHOWN):
            refs.append(f"{outline.id}.{name}")
    return refs


def _add_node(graph: "networkx.MultiDiGraph[str]", record: Snapshot, ref: str) -> None:
    """Add a node, and for an item or section also the edge from the entry that holds it."""
    entry = ids.entry_of(ref)
    attributes = {
        "kind": record.kind_name(ref),
        "label": "",
        "title": "",
        "date": record.date_of(ref),
        "published": "",
        "grade": "",
        "marks": " ".join(marks(record, ref)),
        "caveats": "; ".join(caveats(record, ref)),
    }
    item = record.item(ref)
    if ref == entry:
        outline = record.outlines[entry]
        attributes.update(label=record.label(ref), title=outline.title, grade=grade_of(outline))
    elif item:
        attributes.update(label=_label_of_item(record, ref), grade=grade_of(item))
    if WORK.names(ref):
        attributes.update(published=record.work(ref).published)

    graph.add_node(ref, **attributes)
    if ref != entry:
        graph.add_edge(entry, ref, key="holds", relation="holds")


def _label_of_item(record: Snapshot, ref: str) -> str:
    item = record.full_item(Item, ref)
    for field in _LABEL_FIELDS:
        text = getattr(item, field, "")
        if text:
            return shorten(text, _LABEL_LENGTH)
    return ""


def _around(record: Snapshot, row: str) -> set[str]:
    """The nodes of one row's graph."""
    bearings = [bearing.id for bearing in bearings_on(record, row)]
    nodes = set(works_named_by(record, row))
    for ground in all_grounds(record, [row, *bearings]):
        nodes.add(ids.entry_of(ground))
        if not CORRECTION.names(ground):
            nodes.add(ground)
        work = record.work_of(ground)
        if work:
            nodes.add(work)
    return nodes
