"""dependency-cycle."""

import graphlib
from collections.abc import Iterator

from record.analysis.dependencies import contents, grounds_in
from record.analysis.standing import is_live
from record.model import ids
from record.model.kinds import WORK
from record.rules.fault import Fault
from record.workspace.snapshot import Snapshot

# After an entry's id, it stands for all that is in the entry.
_ALL = "."


def cycles(record: Snapshot) -> Iterator[Fault]:
    resting = {
        ref: grounds
        for outline in record.all_entries()
        if _may_depend(record, outline.id)
        for ref, grounds in grounds_in(record, outline.id).items()
    }
    graph: dict[str, list[str]] = {}
    for ref, grounds in resting.items():
        onward = [one if ids.name_of(one) else one + _ALL for one in grounds if one in resting or "." not in one]
        if onward and is_live(record, ref):
            graph[ref] = onward
    for whole in {one for grounds in graph.values() for one in grounds if one.endswith(_ALL)}:
        graph[whole] = [ref for ref in contents(record, whole.removesuffix(_ALL)) if ref in graph]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError:
        yield from _circles(graph)


def _may_depend(record: Snapshot, entry: str) -> bool:
    return not WORK.names(entry) or any(link.depends for link in record.registry.links_of(entry, "").values())


def _circles(graph: dict[str, list[str]]) -> Iterator[Fault]:
    import networkx

    network: networkx.DiGraph[str] = networkx.DiGraph()
    network.add_edges_from((ref, ground) for ref in sorted(graph) for ground in graph[ref])
    for component in networkx.strongly_connected_components(network):
        first = min((ref for ref in component if not ref.endswith(_ALL)), key=ids.sort_key, default="")
        if step := next((ground for ground in graph.get(first, ()) if ground in component), None):
            back = networkx.shortest_path(network, step, first)
            circle = [first, *(ref.removesuffix(_ALL) for ref in back)]
            shown = circle if len(circle) < 12 else [*circle[:5], f"({len(circle) - 10:,} more)", *circle[-5:]]
            message = f"`rests_on` goes in a circle: {' → '.join(shown)}; remove one of these links"
            yield Fault("dependency-cycle", first, message, "rests_on", items=tuple(dict.fromkeys(circle)))
