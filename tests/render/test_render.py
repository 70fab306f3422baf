import csv
import io
import random
import re
from xml.etree import ElementTree

import networkx
import pytest
from markdown_it import MarkdownIt
from samples import text_of
from support import NOTE, PROJECT, ROW, WORK

import record
from record.engine.loader import load
from record.render.html import HtmlWriter
from record.text.markdown import simple_html

MATHS = [
    "P_{W|S}",
    "e^{−βL}",
    "I(θ_T;D) ≤ Σ_t S_t",
    "P*(dw|s) and Q*(dw)",
    "a*b*c",
    "$5 and $6",
    "x <y and z> 1",
]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json", "latex", "pandoc"])
def test_row_12_shows_its_corrections_and_a_past_date_undoes_them(example, form):
    today = example.ok("render", "--row", "12", "--format", form).out
    assert all(
        words in today
        for words in ("2026-09-29", "NOTE-308", "2026-10-14", "NOTE-780", "uncited-prior-art")
    )
    past = example.ok("render", "--row", "12", "--as-of", "2026-10-01", "--format", form).out
    assert "NOTE-306.K1" in past and "try to estimate it" in " ".join(past.split())
    assert "2026-10-14" not in past and "NOTE-780" not in past


def test_the_json_of_a_row(example):
    (row,) = example.json("render", "--row", "ROW-12")["rows"]
    assert {part["id"]: part["first"] for part in row["parts"]} == {
        "ROW-12.P1": ["LIT-347"],
        "ROW-12.P2": ["LIT-356"],
        "ROW-12.P3": ["LIT-348"],
        "ROW-12.P4": [],
    }
    assert row["cites"] == ["LIT-338", "LIT-347", "LIT-356", "LIT-348"]
    bearing = next(one for one in row["bearings"] if one["id"] == "NOTE-308.B1")
    assert (bearing["work"], bearing["part"], bearing["role"], bearing["live"]) == (
        "LIT-356",
        "ROW-12.P2",
        "owns",
        True,
    )
    assert [(one["id"], one["strength"], one["support"]) for one in bearing["claims"]] == [
        ("NOTE-308.C2", "strong", "Lemma 1")
    ]
    change = next(one for one in row["history"] if one["id"] == "ROW-12.K1")
    assert (change["target"], change["was"], change["now"]) == (
        "ROW-12.P2.cites",
        ["LIT-347"],
        ["LIT-347", "LIT-356"],
    )


def test_a_history_leaves_out_unrelated_claims_and_wording(moss):
    moss.replace(
        "NOTE-4", "bearings:", "  - {id: C2, statement: Other., strength: weak}\nbearings:"
    )
    for target, kind in (
        ("C2", "error"),
        ("C1", "wording"),
        ("key-insight", "clarification"),
        ("K3", "clarification"),
    ):
        moss.ok(
            "correct", f"NOTE-4.{target}", "--kind", kind, "--why", "So.", "--date", "2026-04-01"
        )
    assert [one["id"] for one in moss.json("log", "--row", "12")["changes"]] == [
        "NOTE-4.K3",
        "NOTE-4.K4",
    ]
    assert len(moss.json("log", "--wording")["changes"]) == 4
    assert moss.json("log", "--since", "2026-04-02")["changes"] == []


def test_dates_too_coarse_to_order_leave_two_works_first(moss):
    moss.add(
        "id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\npublished: 2019\n",
        NOTE.replace("NOTE-4", "NOTE-5").replace("LIT-7", "LIT-8"),
    )
    assert moss.json("render")["rows"][0]["parts"][0]["first"] == ["LIT-8", "LIT-7"]
    moss.replace("LIT-8", "2019", "2020")
    assert moss.json("render")["rows"][0]["parts"][0]["first"] == ["LIT-7"]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv", "json", "latex"])
def test_the_map_several_rows_and_a_note(example, form):
    for arguments in ([], ["--row", "12", "--row", "13"]):
        assert {"ROW-12", "ROW-13"} <= set(
            re.findall(r"ROW-\d+", example.ok("render", *arguments, "--format", form).out)
        )
    assert "NOTE-306.C7" in example.ok("render", "--note", "NOTE-306", "--format", form).out


def test_show_prints_every_kind_of_thing(example):
    example.append("notes/works/LIT-240.yaml", "notices: [{id: N1, kind: concern}]\n")
    for name, words in {
        "LIT-347": "Aolin Xu",
        "NOTE-306": "Errata",
        "ROW-13": "refuted",
        "NOTE-306.C1": "NOTE-780.C2",
        "NOTE-306.B3": "was:",
        "NOTE-306.E1": "check:",
        "NOTE-306.K2": "why:",
        "NOTE-306.key-insight": "channel",
        "ROW-12.P2": "NOTE-308.B1",
        "LIT-240.N1": "concern",
    }.items():
        assert words in example.ok("show", name).out
    result = example.run("show", "LIT-3477")
    assert result.code == 2 and "did you mean LIT-347?" in result.err


@pytest.mark.parametrize("arguments", [[], ["--note", "NOTE-1"]])
def test_text_stays_text(hostile, arguments):
    def rendered(form):
        return hostile.ok("render", *arguments, "--format", form).out

    for page in (
        rendered("html"),
        MarkdownIt("commonmark").enable("table").render(rendered("markdown")),
    ):
        assert (
            "<script" not in page
            and 'href="javascript' not in page
            and "{{ 7*7 }} a|b" in text_of(page)
        )
        assert re.search(r"<h\d>(Correction history|Extra)", page), (
            "an open code fence swallowed what follows"
        )
    assert "\x1b" not in rendered("text") + rendered("markdown") + rendered("csv")
    cells = [cell for line in csv.reader(io.StringIO(rendered("csv"))) for cell in line]
    assert any(cell.startswith("'=1+1") for cell in cells) and not any(
        cell.startswith("=") for cell in cells
    )
    assert "\\input{" not in rendered("latex") and not re.search(
        r"(?<!\\)\\input", rendered("pandoc")
    )


def test_text_stays_text_in_graphs(hostile):
    def graph(form):
        return hostile.ok("graph", "--format", form).out

    assert all(
        re.sub(r'"(?:[^"\\]|\\.)*"', "", line).count('"') == 0 for line in graph("dot").splitlines()
    )
    assert "<script" not in graph("mermaid") and graph("mermaid").count('"') == 2 * len(
        hostile.json("graph")["nodes"]
    )
    assert "<script>" in networkx.parse_graphml(graph("graphml")).nodes["LIT-1"]["title"]
    assert not [
        one for one in ElementTree.fromstring(graph("svg")).iter() if one.tag.endswith("script")
    ]


@pytest.mark.parametrize("formula", MATHS)
def test_plain_maths_comes_out_whole(moss, formula):
    moss.replace("ROW-12", "Cushions store water.", f"Since {formula} holds.")
    assert formula in moss.ok("render", "--format", "text").out
    assert formula in text_of(moss.ok("render", "--format", "html").out)
    assert formula in text_of(
        MarkdownIt("commonmark").enable("table").render(moss.ok("render").out)
    )


def test_a_whole_doi_is_linked(moss):
    moss.replace("NOTE-4", "shoots.", "shoots (10.5555/0001-0002(99)00123-X).")
    assert (
        '<a href="https://doi.org/10.5555/0001-0002(99)00123-X">'
        in moss.ok("render", "--note", "4", "--format", "html").out
    )


def test_the_graph(example):
    graph = record.load(example.root).graph()
    assert {
        ("LIT-347", "LIT-356", "extends"),
        ("NOTE-306", "LIT-347", "reads"),
        ("NOTE-308.B1", "ROW-12.P2", "owns"),
    } <= set(graph.edges(data="relation"))
    assert set(networkx.parse_graphml(example.ok("graph", "--format", "graphml").out)) == set(graph)
    around = {node["id"] for node in example.json("graph", "--row", "13")["nodes"]}
    assert "NOTE-310.C2" in around and "LIT-348" not in around


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("ok\n{% for %}", "templates/row.md.j2:2"),
        ("\n\n{{ row.nothing }}", "templates/row.md.j2:3"),
        ("{{ row.__class__.__mro__ }}", "unsafe"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "Recursion"),
        ("{% include 'x' %}", "NotFound"),
    ],
)
def test_a_record_overrides_a_template_and_a_broken_one_is_named(moss, template, words):
    moss.write("templates/row.md.j2", "{{ row.title | inline }} is {{ row.verdict }}")
    assert moss.ok("render", "--row", "12").out == "Moss as a roof sponge is narrow"
    moss.write("templates/row.md.j2", template)
    result = moss.run("render", "--row", "12")
    assert result.code == 1 and words in result.err


def test_a_record_with_errors_renders_but_does_not_pass_for_whole(moss):
    moss.write("NOTE-4", NOTE + "\tbroken")
    result = moss.run("render", "--row", "12")
    assert result.code == 1 and "ROW-12" in result.out and "notes/NOTE-4.yaml" in result.err


def test_output_never_overwrites_an_entry(moss):
    assert moss.run("render", "-o", "notes/ROW-12.yaml").code == 2
    moss.ok("render", "-o", "map.html")
    assert moss.read("ROW-12") == ROW and moss.read("map.html").startswith("<!doctype html>")


def test_the_python_api(moss):
    moss.ok(
        "correct",
        "NOTE-4.C1",
        "--was",
        "twenty",
        "--now",
        "twelve",
        "--kind",
        "error",
        "--why",
        "So.",
        "--date",
        "2026-04-10",
    )
    loaded, printed = record.load(moss.root / "notes"), moss.json("render")["rows"][0]
    moss.write("NOTE-4", WORK)
    assert loaded.row(12) == printed
    assert [(one.rule, one.cause) for one in loaded.findings()] == [("stale", "NOTE-4.K1")] * 2
    assert (
        "twenty"
        in loaded.as_of("9 Apr 2026").row("ROW-12")["bearings"][0]["claims"][0]["statement"]
    )
    assert loaded.as_of("2026-04-09").findings() == []
    with pytest.raises(record.RecordError):
        loaded.row(99)


def test_the_manuals_example_of_the_api(example, capsys, monkeypatch):
    monkeypatch.chdir(example.root)
    exec(re.search(r"(?s)```python\n(.*?)```", (PROJECT / "docs/api.md").read_text())[1], {})
    assert capsys.readouterr().out.endswith("verdict-conflict\n['LIT-356']\n6\nTrue\n")


def test_search_ranks_filters_and_ignores_accents(example):
    def found(*arguments):
        return [one["id"] for one in example.json("search", *arguments)["results"]]

    assert found("simsekli") == found("ŞIMŞEKLI") == ["LIT-236"]
    assert found("entropy", "production")[0] == "NOTE-296.C1"
    assert found("gibbs", "--kind", "claim", "--strength", "strong") == [
        "NOTE-306.C4",
        "NOTE-306.C3",
    ]
    assert found("entropy", "--tag", "Thermodynamics", "--kind", "claim") == [
        "NOTE-296.C1",
        "NOTE-310.C2",
    ]
    assert found('NEAR( "* OR') == []


def test_the_reading_queue_counts_rows_that_depend_only_through_other_rows(moss):
    moss.replace("NOTE-4", "full", "skim")
    for number in (13, 14):
        moss.add(
            f"id: ROW-{number}\ndate: 2026-04-01\ntitle: T\nverdict: open\nrests_on: ROW-{number - 1}\n"
        )
    assert moss.json("next")["queue"][0]["rows"] == ["ROW-12", "ROW-13", "ROW-14"]


def test_the_reading_queue_puts_first_what_rows_depend_on(example):
    queue = example.json("next")["queue"]
    assert [one["id"] for one in queue[:2]] == ["LIT-338", "LIT-328"]
    assert "ROW-12 depends on it" in queue[0]["reason"] and "LIT-347" not in [
        one["id"] for one in queue
    ]


def test_the_short_way_to_html_gives_what_the_long_one_does(moss):
    rng, writer = random.Random(1), HtmlWriter(load(moss.root), lambda ref: f"{ref}.html")
    pieces = [
        "a b",
        "*",
        "**",
        "_",
        "\n",
        "\n\n",
        "\n- ",
        "\n  - ",
        "    ",
        " ",
        "'",
        '"',
        "LIT-7",
        "row 12",
        "|",
        "=",
    ]
    pieces += ["http://a.org/b_c", "10.5555/x'y", "1. ", "(", "é", "**x**", "*y*", "-", "]"]
    texts = ["".join(rng.choices(pieces, k=rng.randint(2, 14))) for _ in range(6000)]
    simple = [text for text in texts if simple_html(text) is not None]
    assert (
        len(simple) > 1000
        and [text for text in simple if writer.prose(text) != writer.prose_by_tokens(text)] == []
    )


@pytest.mark.parametrize(
    ("expression", "written"),
    [
        *(
            (f"row.title[{at}]", sign)
            for at, sign in enumerate(["&lt;", "&gt;", "&amp;", "&#39;", "&#34;", "a"])
        ),
        ("[row.title[0]]", "[&#39;&lt;&#39;]"),
        ("row.title[0] | safe", "<"),
        ("row.title[0] | plain ~ row.title[1]", "&lt;&gt;"),
        ("row.parts | length if false", ""),
        ("row.title | length", "6"),
    ],
)
def test_whatever_a_template_writes_into_a_page_is_escaped_once(empty, expression, written):
    empty.add({"id": "ROW-1", "date": "2026-01-01", "title": "<>&'\"a", "verdict": "open"})
    empty.write("templates/site/row.html.j2", f"START {{{{ {expression} }}}} END")
    empty.ok("site")
    assert f"START {written} END" in empty.read("_site/ROW-1.html")
