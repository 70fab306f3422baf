"""A file is never written under the ending of a kind of file that it is not."""

import pytest


@pytest.mark.parametrize(
    ("command", "name", "advice"),
    [
        ("render", "map.docx", "--view table"),
        ("render", "map.PDF", "--standalone"),
        ("render", "map.xlsx", ".csv"),
        ("render", "map.rst", ".tex"),
        ("render --format latex", "map.pdf", "pdflatex"),
        ("render --view table", "map.odt", ".docx"),
        ("render --view table --format latex", "map.docx", "leave out --format"),
        ("render --view table --format docx", "map.tex", ".docx"),
        ("render --view table --format docx", "map.txt", ".docx"),
        ("render --view prose", "map.csv", ".docx"),
        ("render --brief", "map.html", ".txt"),
        ("graph", "map.png", ".svg"),
        ("graph --format svg", "map.pdf", ".svg"),
        ("export", "refs.xlsx", "--view table"),
        ("export", "refs.md", "--format markdown"),
        ("export --format markdown", "vault.md", "name a folder"),
        ("site", "site.zip", "compress"),
        ("schema", "schema.json", "name a folder"),
    ],
)
def test_a_false_ending_is_refused_with_the_nearest_way(moss, command, name, advice):
    result = moss.run(*command.split(), "-o", name)
    assert result.code == 2
    assert advice in result.err
    assert not moss.path(name).exists()


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ("render", "map", "# "),
        ("render", "map.2026-01-31", "# "),
        ("render", "map.htm", "<!doctype"),
        ("render --format latex", "map.inc", "% Needs"),
        ("render --view table", "map.md", "Table:"),
        ("graph", "map.gv", "digraph"),
        ("export", "refs.txt", "@"),
    ],
)
def test_a_name_that_promises_nothing_else_is_written(moss, command, name, start):
    moss.ok(*command.split(), "-o", name)
    assert moss.read(name).startswith(start)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("--format docx", "--view table"),
        ("--view prose --format csv", "latex"),
        ("--view prose --format docx", "-o prose.docx"),
        ("--view table --note 4", "--note does not go with --view"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(moss, arguments, advice):
    result = moss.run("render", *arguments.split())
    assert result.code == 2
    assert advice in result.err
