"""The record as a networkx graph."""

from typing import TYPE_CHECKING

from record.analysis.dependencies import dependencies_of
from record.analysis.links import all_links
from record.analysis.staleness import marks
from record.loading.record import Record
from record.model import ids
from record.model.items import Item
from record.model.text import shorten

if TYPE_CHECKING:
    import networkx


def citation_graph(record: Record, row: str | None = None) -> "networkx.MultiDiGraph[str]":
    """Nodes are whole ids. With a row: the row, its bearings, what they rest on, and the works of all these."""
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    kept = _around(record, row) if row else None

    def add(ref: str) -> None:
        entry = ids.entry_of(ref)
        outline = record.outlines[entry]
        own = record.item(ref) or (outline if ref == entry else None)
        graph.add_node(
            ref,
            kind=ids.kind_of(ref),
            label=record.label(ref) if ref == entry else _wording(record, ref),
            title=outline.title if ref == entry else "",
            date=record.date_of(ref),
            published=outline.published if ref == entry else "",
            grade=own.word if own else "",
            marks=" ".join(marks(record, ref)),
        )
        if ref != entry:
            graph.add_edge(entry, ref, key="holds", relation="holds")

    links = all_links(record)
    for name in links:
        for ref in (name, *(f"{name}.{item}" for item in record.outlines[name].items if item[0] in "CBP")):
            if kept is None or ref in kept:
                add(ref)
    for link in (link for held in links.values() for link in held):
        if kept is None or {link.source, link.target} <= kept:
            for end in (link.source, link.target):
                if end not in graph:
                    add(end)
            graph.add_edge(link.source, link.target, key=link.relation, relation=link.relation)
    return graph


def _wording(record: Record, ref: str) -> str:
    item = record.full_item(Item, ref) if record.item(ref) else None
    return shorten(getattr(item, "statement", "") or getattr(item, "text", "") or getattr(item, "why", ""), 60)


def _around(record: Record, row: str) -> set[str]:
    dependencies = dependencies_of(record)
    grounds = dependencies.grounds([row, *(bearing.id for bearing in dependencies.bearings.get(row, ()))])
    works = filter(None, map(record.work_of, grounds))
    shown = {ref for ref in grounds if ids.kind_of(ref) != "correction"}
    return {*shown, *map(ids.entry_of, grounds), *works, *dependencies.works(row)}
