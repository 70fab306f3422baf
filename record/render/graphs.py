"""The citation graph as DOT, GraphML, Mermaid or JSON."""

import json
import re
from collections.abc import Callable
from typing import TypeAlias

import networkx

from record.text.plain import collapse, printable

Graph: TypeAlias = "networkx.MultiDiGraph[str]"

# DOT's shape for each kind of node. Any other kind is an ellipse.
_SHAPES = {"work": "box", "note": "note", "row": "hexagon"}
# The relations that say nothing of what depends on what, and so are drawn dotted.
_WEAK_RELATIONS = ("mentions", "holds")
# The names that the Citation Typing Ontology has for our relations. It lacks “supersedes”.
_CITO = {
    "cites": "cites",
    "extends": "extends",
    "uses": "usesMethodIn",
    "confirms": "confirms",
    "corrects": "corrects",
    "disputes": "disputes",
    "discusses": "discusses",
}


def dot(graph: Graph) -> str:
    lines = ["digraph record {", "  rankdir=RL;"]
    for node, attributes in graph.nodes(data=True):
        label = _dot_string(*_caption(graph, node))
        shape = _SHAPES.get(attributes["kind"], "ellipse")
        lines.append(f"  {_dot_string(node)} [label={label}, shape={shape}];")
    for source, target, relation in _edges(graph):
        edge = f"{_dot_string(source)} -> {_dot_string(target)}"
        style = "dotted" if relation in _WEAK_RELATIONS else "solid"
        lines.append(f"  {edge} [label={_dot_string(relation)}, style={style}];")
    lines.append("}")
    return "\n".join(lines) + "\n"


def mermaid(graph: Graph) -> str:
    # Mermaid's names cannot hold the hyphens and dots of an id.
    names = {node: f"n{number}" for number, node in enumerate(graph)}
    lines = ["flowchart RL"]
    for node in graph:
        caption = "<br>".join(_mermaid_text(line) for line in _caption(graph, node))
        lines.append(f'  {names[node]}["{caption}"]')
    for source, target, relation in _edges(graph):
        arrow = "-.->" if relation in _WEAK_RELATIONS else "-->"
        lines.append(f"  {names[source]} {arrow}|{relation}| {names[target]}")
    return "\n".join(lines) + "\n"


def graphml(graph: Graph) -> str:
    # XML cannot hold control characters, so a copy is written that has none.
    copy: Graph = networkx.MultiDiGraph()
    for node, attributes in graph.nodes(data=True):
        copy.add_node(node, **{key: printable(value) for key, value in attributes.items()})
    # GraphML wants each edge's id to be unique in the file.
    for number, (source, target, relation) in enumerate(_edges(graph)):
        copy.add_edge(source, target, key=f"e{number}", relation=relation)
    lines = ['<?xml version="1.0" encoding="utf-8"?>', *networkx.generate_graphml(copy)]
    return "\n".join(lines) + "\n"


def as_json(graph: Graph) -> str:
    nodes = [{"id": node, **attributes} for node, attributes in graph.nodes(data=True)]
    edges = [
        {"source": source, "target": target, "relation": relation, "cito": _CITO.get(relation)}
        for source, target, relation in _edges(graph)
    ]
    document = {"directed": True, "multigraph": True, "nodes": nodes, "edges": edges}
    return json.dumps(document, indent=2) + "\n"


# The function that writes each format, by the format's name.
WRITERS: dict[str, Callable[[Graph], str]] = {
    "dot": dot,
    "mermaid": mermaid,
    "graphml": graphml,
    "json": as_json,
}


def _caption(graph: Graph, node: str) -> list[str]:
    """The lines of text in a node: its id, label, marks and caveats."""
    attributes = graph.nodes[node]
    lines = [node]
    if attributes["label"]:
        lines.append(attributes["label"])
    for key in ("marks", "caveats"):
        if attributes[key]:
            lines.append(f"[{attributes[key]}]")
    return [printable(collapse(line)) for line in lines]


def _edges(graph: Graph) -> list[tuple[str, str, str]]:
    """Each edge's source, target and relation."""
    return [(source, target, data["relation"]) for source, target, data in graph.edges(data=True)]


def _dot_string(*lines: str) -> str:
    escaped_lines = []
    for line in lines:
        escaped = re.sub(r'["\\]', r"\\\g<0>", line)
        escaped_lines.append(escaped.replace("&", "&amp;"))
    return '"' + "\\n".join(escaped_lines) + '"'


def _mermaid_text(text: str) -> str:
    """Every sign that might be syntax is written by its number."""
    return re.sub(r"[^\w .,-]", lambda match: f"#{ord(match[0])};", text)
