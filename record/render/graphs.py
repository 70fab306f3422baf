"""The citation graph as DOT, GraphML, Mermaid or JSON."""

import json
import re
from collections.abc import Callable

import networkx

from record.text.plain import collapse, printable

_SHAPES = {"work": "box", "note": "note", "row": "hexagon"}
_CITO = {
    "uses": "usesMethodIn",
    **{
        name: name for name in ("cites", "extends", "confirms", "corrects", "disputes", "discusses")
    },
}


def _caption(graph: "networkx.MultiDiGraph[str]", node: str) -> list[str]:
    facts = graph.nodes[node]
    lines = (node, facts["label"], facts["marks"] and f"[{facts['marks']}]")
    return [printable(collapse(line)) for line in lines if line]


def _edges(graph: "networkx.MultiDiGraph[str]") -> list[tuple[str, str, str]]:
    return [(source, target, facts["relation"]) for source, target, facts in graph.edges(data=True)]


def dot(graph: "networkx.MultiDiGraph[str]") -> str:
    def quoted(*lines: str) -> str:
        return (
            '"'
            + "\\n".join(re.sub(r'["\\]', r"\\\g<0>", line).replace("&", "&amp;") for line in lines)
            + '"'
        )

    lines = ["digraph record {", "  rankdir=RL;"]
    for node in graph:
        kind = graph.nodes[node]["kind"]
        lines.append(
            f"  {quoted(node)} [label={quoted(*_caption(graph, node))}, shape={_SHAPES.get(kind, 'ellipse')}];"
        )
    for source, target, relation in _edges(graph):
        style = "dotted" if relation in ("mentions", "holds") else "solid"
        lines.append(
            f"  {quoted(source)} -> {quoted(target)} [label={quoted(relation)}, style={style}];"
        )
    return "\n".join([*lines, "}\n"])


def mermaid(graph: "networkx.MultiDiGraph[str]") -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[^\w .,-]", lambda match: f"#{ord(match[0])};", text)

    numbers = {node: f"n{number}" for number, node in enumerate(graph)}
    lines = ["flowchart RL"]
    lines += [
        f'  {numbers[node]}["{"<br>".join(map(escaped, _caption(graph, node)))}"]' for node in graph
    ]
    for source, target, relation in _edges(graph):
        arrow = "-.->" if relation in ("mentions", "holds") else "-->"
        lines.append(f"  {numbers[source]} {arrow}|{relation}| {numbers[target]}")
    return "\n".join(lines) + "\n"


def graphml(graph: "networkx.MultiDiGraph[str]") -> str:
    clean: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for node, facts in graph.nodes(data=True):
        clean.add_node(node, **{key: printable(value) for key, value in facts.items()})
    # GraphML wants each edge's id to be unique in the file.
    for number, (source, target, relation) in enumerate(_edges(graph)):
        clean.add_edge(source, target, key=f"e{number}", relation=relation)
    return (
        "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *networkx.generate_graphml(clean)])
        + "\n"
    )


def as_json(graph: "networkx.MultiDiGraph[str]") -> str:
    nodes = [{"id": node, **facts} for node, facts in graph.nodes(data=True)]
    edges = [
        {"source": source, "target": target, "relation": relation, "cito": _CITO.get(relation)}
        for source, target, relation in _edges(graph)
    ]
    return (
        json.dumps({"directed": True, "multigraph": True, "nodes": nodes, "edges": edges}, indent=2)
        + "\n"
    )


WRITERS: dict[str, Callable[["networkx.MultiDiGraph[str]"], str]] = {
    "dot": dot, "mermaid": mermaid, "graphml": graphml, "json": as_json,
}  # fmt: skip
