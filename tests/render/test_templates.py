"""A record's own templates."""

import pytest
from sites import built

# The macros that users' templates may call, by the file that they import.
RELEASED_MACROS = {
    "pieces.txt.j2": (
        "marks heading standing opening answer declared change beside claim checks body bearing "
        "erratum part section findings closing"
    ),
    "pieces.md.j2": (
        "marks said standing declared change beside checks claim item sections findings closing"
    ),
    "pieces.html.j2": (
        "marks verdict refs works tags standing declared change beside checks grounds claim "
        "sections findings closing legend overview"
    ),
    "site/pieces.html.j2": "title picture links pager entry_line",
}


def test_a_records_template_replaces_the_built_in_one(moss):
    moss.write("templates/row.md.j2", "{{ row.title | inline }} is {{ row.verdict }}")
    assert moss.ok("render", "--row", "12").out == "Moss as a roof sponge is narrow"


def test_a_records_template_can_include_the_one_that_it_replaces(moss):
    moss.write("templates/row.md.j2", "Draft of ours\n\n{% include 'row.md.j2' %}")
    output = moss.ok("render", "--row", "12").out
    assert output.startswith("Draft of ours")
    assert "Who had it first" in output


@pytest.mark.parametrize("name", ["map", "row"])
def test_a_records_latex_template_cites_as_released_and_gets_no_definitions(moss, name):
    line = r'\hline << "LIT-7" | work >> & << ["LIT-7"] | cite >>'
    moss.write(f"templates/{name}.tex.j2", line)
    output = moss.ok("render", "--row", "12", "--format", "latex").out
    assert r"\hline Vale \& de la Torre 2019~\cite{vale2019water} & \cite{vale2019water}" in output
    assert "citework" not in output


def test_a_misnamed_template_gets_a_remark(moss):
    moss.write("templates/rwo.md.j2", "misnamed")
    assert "rwo.md.j2" in moss.ok("render", "--row", "12").err


def test_a_custom_style_sheet_is_added_to_the_built_in_one(moss):
    moss.write("templates/custom.css", ":root { --cool: teal; }")
    assert "--cool: teal" in built(moss)["style.css"]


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
def test_a_broken_template_is_reported_with_its_fault(moss, template, words):
    moss.write("templates/row.md.j2", template)
    result = moss.run("render", "--row", "12")
    assert result.code == 1
    assert words in result.err


@pytest.mark.parametrize("file", RELEASED_MACROS)
def test_every_released_macro_can_still_be_imported(moss, file):
    macros = RELEASED_MACROS[file].split()
    extension = file.split(".")[1]
    template = f'{{% import "{file}" as piece %}}'
    template += " ".join(f"{{{{ piece.{macro}.name }}}}" for macro in macros)
    moss.write(f"templates/map.{extension}.j2", template)
    moss.ok("render", "-o", f"map.{extension}")
    assert moss.read(f"map.{extension}").split() == macros


def test_whatever_a_template_writes_into_a_page_is_escaped_once(empty):
    written_by_expression = {
        "row.title": "&lt;&gt;&amp;&#39;&#34;a",
        "[row.title[0]]": "[&#39;&lt;&#39;]",
        "row.title[0] | safe": "<",
        "row.title[0] | plain ~ row.title[1]": "&lt;&gt;",
        "row.parts | length if false": "",
        "row.title | length": "6",
    }
    empty.add({"id": "ROW-1", "date": "2026-01-01", "title": "<>&'\"a", "verdict": "open"})
    template = ""
    expected = ""
    for expression, written in written_by_expression.items():
        template += f"({{{{ {expression} }}}})"
        expected += f"({written})"
    empty.write("templates/site/row.html.j2", template)
    assert expected in built(empty)["ROW-1.html"]
