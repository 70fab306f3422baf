"""Circles of `rests_on`, and of the links that are declared to work like it."""

import graphlib

from record.analysis.dependencies import grounds_in, rests_on
from record.analysis.edges import contents
from record.analysis.standing import is_live
from record.analysis.walker import reachable
from record.engine.snapshot import Snapshot
from record.engine.tables import EACH_ENTRY, table
from record.model import ids
from record.model.kinds import CLAIM

# An entry's id followed by this is a node that stands for everything in the entry. With one such
# node, many links to a large entry do not each need an edge to each of its items.
_ALL_OF_IT = "."

# The nodes that each node leads down to.
_Graph = dict[str, list[str]]


def circles(record: Snapshot) -> list[list[str]]:
    """One circle from each tangle of dependencies. Each begins and ends with the same id."""
    starts = []
    for refs in forward_dependencies.at(record).values():
        starts += refs
    graph: _Graph = {}

    def record_steps(node: str) -> list[str]:
        graph[node] = _steps_down(record, node)
        return graph[node]

    reachable(starts, record_steps)
    # The standard library can tell that there is no circle, which saves loading networkx.
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError:
        return _circles_in(graph)
    return []


@table(list[str], among=EACH_ENTRY)
def forward_dependencies(record: Snapshot, entry: str) -> dict[str, list[str]]:
    """What in an entry rests on something that was written no earlier than itself.

    Every circle has such a link, and few records have many, so the search starts only from these.
    """
    dependents = []
    for dependent, grounds in grounds_in(record, entry).items():
        if any(_is_no_earlier(record, ground, dependent) for ground in grounds):
            dependents.append(dependent)
    if not dependents:
        return {}
    return {"": dependents}


def _is_no_earlier(record: Snapshot, ground: str, dependent: str) -> bool:
    """Entries are in order of date. Within one, claims come first and the whole entry last."""
    ground_entry = ids.entry_of(ground)
    dependent_entry = ids.entry_of(dependent)
    if ground_entry != dependent_entry:
        return _order_of_entry(record, ground_entry) > _order_of_entry(record, dependent_entry)
    if ground == ground_entry:
        return True
    return _order_within_entry(ground) >= _order_within_entry(dependent)


def _order_of_entry(record: Snapshot, entry: str) -> tuple[str, ids.SortKey]:
    return record.outlines[entry].date, ids.sort_key(entry)


def _order_within_entry(ref: str) -> tuple[bool, ids.SortKey]:
    return not CLAIM.names(ref), ids.sort_key(ref)


def _steps_down(record: Snapshot, node: str) -> list[str]:
    """Follow only what rests on something, and stop at what is not live."""
    if node.endswith(_ALL_OF_IT):
        entry = node.removesuffix(_ALL_OF_IT)
        return [ref for ref in contents(record, entry) if rests_on(record, ref)]

    grounds = rests_on(record, node)
    if not grounds or not is_live(record, node):
        return []
    return [_node_for(ground) for ground in grounds]


def _node_for(ground: str) -> str:
    if ids.name_of(ground):
        return ground
    return ground + _ALL_OF_IT


def _circles_in(graph: _Graph) -> list[list[str]]:
    import networkx

    network: networkx.DiGraph[str] = networkx.DiGraph()
    for node in sorted(graph):
        network.add_edges_from((node, ground) for ground in graph[node])

    found_circles = []
    for tangle in networkx.strongly_connected_components(network):
        refs = [node for node in tangle if not node.endswith(_ALL_OF_IT)]
        if not refs:
            continue
        first = min(refs, key=ids.sort_key)
        steps_within = [ground for ground in graph[first] if ground in tangle]
        if not steps_within:
            continue
        way_back = networkx.shortest_path(network, steps_within[0], first)
        rest = [node.removesuffix(_ALL_OF_IT) for node in way_back]
        found_circles.append([first, *rest])
    return found_circles
