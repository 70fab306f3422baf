"""The record as a networkx graph."""

from typing import TYPE_CHECKING

from record.analysis.dependencies import all_grounds
from record.analysis.evidence import bearings_on, works_of
from record.analysis.links import links_from
from record.analysis.marks import marks
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.items import Item
from record.model.kinds import CORRECTION, WORK
from record.model.outline import BearingOutline, ClaimOutline, PartOutline, grade_of
from record.text.plain import shorten

if TYPE_CHECKING:
    import networkx

# Other items are nodes only where something links to or from them.
_SHOWN = (ClaimOutline, BearingOutline, PartOutline)


def citation_graph(record: Snapshot, row: str | None = None) -> "networkx.MultiDiGraph[str]":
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
            kind=record.kind_name(ref),
            label=record.label(ref) if ref == entry else _wording(record, ref),
            title=outline.title if ref == entry else "",
            date=record.date_of(ref),
            published=record.work(ref).published if WORK.names(ref) else "",
            grade=grade_of(own) if own else "",
            marks=" ".join(marks(record, ref)),
        )
        if ref != entry:
            graph.add_edge(entry, ref, key="holds", relation="holds")

    entries = record.all_entries()
    for outline in entries:
        always_shown = (
            f"{outline.id}.{name}"
            for name, item in outline.items.items()
            if isinstance(item, _SHOWN)
        )
        for ref in (outline.id, *always_shown):
            if kept is None or ref in kept:
                add(ref)
    for link in (link for outline in entries for link in links_from(record, outline.id)):
        if kept is None or {link.source, link.target} <= kept:
            for end in (link.source, link.target):
                if end not in graph:
                    add(end)
            graph.add_edge(link.source, link.target, key=link.relation, relation=link.relation)
    return graph


def _wording(record: Snapshot, ref: str) -> str:
    item = record.full_item(Item, ref) if record.item(ref) else None
    return shorten(
        getattr(item, "statement", "") or getattr(item, "text", "") or getattr(item, "why", ""), 60
    )


def _around(record: Snapshot, row: str) -> set[str]:
    grounds = all_grounds(record, [row, *(bearing.id for bearing in bearings_on(record, row))])
    works = filter(None, map(record.work_of, grounds))
    shown = {ref for ref in grounds if not CORRECTION.names(ref)}
    return {*shown, *map(ids.entry_of, grounds), *works, *works_of(record, row)}
