"""dependency-cycle."""

import graphlib
from collections.abc import Iterator

from record.analysis.dependencies import contents, grounds_in
from record.analysis.standing import is_live
from record.model import ids
from record.rules.fault import Fault
from record.workspace.snapshot import Snapshot

# After an entry's id, it stands for all that is in the entry.
_ALL = "."


def cycles(record: Snapshot) -> Iterator[Fault]:
    resting = {
        ref: grounds
        for entry in _both_resting_and_rested_on(record)
        for ref, grounds in grounds_in(record, entry).items()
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


def _both_resting_and_rested_on(record: Snapshot) -> list[str]:
    """The entries that a circle could pass through. Seen from the links as written, this is quick and leaves few."""
    holders, named, links_of = [], set[str](), record.registry.links_of
    for entry, outline in record.everything():
        for item, held in outline.holders():
            links = links_of(entry, item)
            for field in held:
                if links[field].depends:
                    holders.append((outline, item))
                    named.update(held[field])
    found = (one.id for one, item in holders if one.aliases or one.id in named or f"{one.id}.{item}" in named)
    return list(dict.fromkeys(found))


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
