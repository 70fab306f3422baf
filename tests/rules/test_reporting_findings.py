"""Which findings `validate` prints, and in what form."""

import pytest
from support import Folder


@pytest.fixture
def awkward(moss):
    """A finding whose path and message both need escaping."""
    moss.write("notes/a, b.yaml", "id: LIT-9\ndate: 100%\ntitle: X\n")
    return moss


def test_a_finding_shows_its_place_its_source_and_the_cure(moss):
    moss.replace("NOTE-4", "between shoots.", "between shoots. See LIT-77.")
    assert moss.run("validate").out.splitlines()[:3] == [
        "notes/NOTE-4.yaml:8:45: error[unknown-reference]: there is no LIT-77; did you mean LIT-7?",
        "     8 |     Cushions hold water between shoots. See LIT-77.",
        "       | " + " " * 44 + "^",
    ]


def test_of_a_long_line_only_the_part_around_the_finding_is_shown(moss):
    padding = "wet " * 100
    moss.replace("NOTE-4", "between shoots.", f"{padding}LIT-77 {padding}.")
    _, source, caret = moss.run("validate").out.splitlines()[:3]
    assert source.count("…") == 2
    assert source.index("LIT-77") == caret.index("^")


def test_paths_limit_what_is_reported(moss):
    moss.replace("NOTE-4", "[C1]", "[C9]")
    assert moss.run("validate", "notes/ROW-12.yaml").code == 0
    assert moss.rules("notes") == ["unknown-reference"]
    assert moss.run("validate", "nowhere.yaml").code == 2
    assert Folder(moss.root.parent).rules(moss.root) == ["unknown-reference"]


def test_a_github_annotation_escapes_its_path_and_message(awkward):
    annotations = awkward.run("validate", "--format", "github").out
    assert annotations.startswith(
        "::error file=notes/a%2C b.yaml,line=2,col=7,title=schema::date: “100%25”"
    )


def test_sarif_gives_each_findings_region_and_describes_each_rule(awkward):
    (run,) = awkward.run("validate", "--format", "sarif").json["runs"]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "notes/a%2C%20b.yaml"},
        "region": {"startLine": 2, "startColumn": 7, "endLine": 2, "endColumn": 11},
    }
    rules = run["tool"]["driver"]["rules"]
    assert "schema" in [rule["id"] for rule in rules]
    for rule in rules:
        assert {"shortDescription", "fullDescription", "help"} <= rule.keys()
