"""`record graph`: the citation graph, and a row's story."""

import re
from xml.etree import ElementTree

import networkx
from support import WHY

import record


def graph_as(folder, form, *arguments):
    return folder.ok("graph", "--format", form, *arguments).out


def test_the_graph_holds_citations_readings_and_roles(example):
    graph = record.load(example.root).graph()
    edges = set(graph.edges(data="relation"))
    assert ("LIT-347", "LIT-356", "extends") in edges
    assert ("NOTE-306", "LIT-347", "reads") in edges
    assert ("NOTE-308.B1", "ROW-12.P2", "owns") in edges
    assert set(networkx.parse_graphml(graph_as(example, "graphml"))) == set(graph)


def test_the_graph_of_a_row_holds_only_what_concerns_it(example):
    nodes = {node["id"] for node in example.json("graph", "--row", "13")["nodes"]}
    assert "NOTE-310.C2" in nodes
    assert "LIT-348" not in nodes


def test_hostile_text_stays_text_in_every_graph(hostile):
    dot = graph_as(hostile, "dot")
    assert "LIT-1" in dot
    for line in dot.splitlines():
        outside_strings = re.sub(r'"(?:[^"\\]|\\.)*"', "", line)
        assert '"' not in outside_strings

    mermaid = graph_as(hostile, "mermaid")
    assert "<script" not in mermaid
    assert mermaid.count('"') == 2 * len(hostile.json("graph")["nodes"])

    graphml = networkx.parse_graphml(graph_as(hostile, "graphml"))
    assert "<script>" in graphml.nodes["LIT-1"]["title"]

    svg = ElementTree.fromstring(graph_as(hostile, "svg"))
    assert svg.findall(".//{*}text")
    assert svg.findall(".//{*}script") == []


def test_the_story_rings_the_first_owner_and_lists_the_changes_of_verdict(moss):
    moss.ok("correct", "ROW-12.P2.verdict", "--now", "open", *WHY)
    svg = ElementTree.fromstring(graph_as(moss, "svg", "--row", "12"))
    texts = [element.text for element in svg.findall(".//{*}text")]
    assert {"P1 known", "P2 open", "2019-05", "first"} <= set(texts)
    assert len(svg.findall(".//{*}circle[@class='ring']")) == 1
    assert texts[-1].endswith("P2: novel → open")
