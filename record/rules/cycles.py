"""dependency-cycle."""

import graphlib
from collections.abc import Iterator

from record.analysis.dependencies import contents, grounds_in, rests_on
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.engine.tables import EACH_ENTRY, table
from record.model import ids
from record.model.kinds import CLAIM
from record.rules.fault import Fault

# After an entry's id, it stands for all that is in the entry.
_ALL = "."


@table(list[str], among=EACH_ENTRY)
def looking_ahead(record: Snapshot, entry: str) -> dict[str, list[str]]:
    """What rests on something written no earlier. Every circle has such a link, and few records have many."""
    if not (resting := grounds_in(record, entry)):
        return {}
    found = [
        ref
        for ref, grounds in resting.items()
        if any(_is_no_earlier(record, one, ref) for one in grounds)
    ]
    return {"": found} if found else {}


def _is_no_earlier(record: Snapshot, ground: str, ref: str) -> bool:
    """Entries are in order of date. Within one, claims come first, and the whole entry last."""
    there, here = ids.entry_of(ground), ids.entry_of(ref)
    if there == here:
        return ground == there or (not CLAIM.names(ground), ids.sort_key(ground)) >= (
            not CLAIM.names(ref),
            ids.sort_key(ref),
        )
    return (record.outlines[there].date, ids.sort_key(there)) > (
        record.outlines[here].date,
        ids.sort_key(here),
    )


def cycles(record: Snapshot) -> Iterator[Fault]:
    graph: dict[str, list[str]] = {}
    pending = [ref for refs in looking_ahead.at(record).values() for ref in refs]
    while pending:
        if (ref := pending.pop()) not in graph:
            graph[ref] = _next_steps(record, ref)
            pending += graph[ref]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError:
        yield from _circles(graph)


def _next_steps(record: Snapshot, ref: str) -> list[str]:
    if ref.endswith(_ALL):
        return [one for one in contents(record, ref.removesuffix(_ALL)) if rests_on(record, one)]
    grounds = rests_on(record, ref)
    return (
        [one if ids.name_of(one) else one + _ALL for one in grounds]
        if grounds and is_live(record, ref)
        else []
    )


def _circles(graph: dict[str, list[str]]) -> Iterator[Fault]:
    import networkx

    network: networkx.DiGraph[str] = networkx.DiGraph()
    network.add_edges_from((ref, ground) for ref in sorted(graph) for ground in graph[ref])
    for component in networkx.strongly_connected_components(network):
        first = min(
            (ref for ref in component if not ref.endswith(_ALL)), key=ids.sort_key, default=""
        )
        if step := next((ground for ground in graph.get(first, ()) if ground in component), None):
            back = networkx.shortest_path(network, step, first)
            circle = [first, *(ref.removesuffix(_ALL) for ref in back)]
            shown = (
                circle
                if len(circle) < 12
                else [*circle[:5], f"({len(circle) - 10:,} more)", *circle[-5:]]
            )
            message = f"`rests_on` goes in a circle: {' → '.join(shown)}; remove one of these links"
            yield Fault(
                "dependency-cycle", first, message, "rests_on", items=tuple(dict.fromkeys(circle))
            )
