"""One declaration is all that a new rule takes."""

import pytest

from record.rules import catalogue
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import Example, row
from record.rules.fault import Fault


@pytest.fixture
def checked_rows(monkeypatch):
    """Declares the rule `modest-title` for one test. Gives the rows that it has been run on."""
    catalogue.all_rules()
    monkeypatch.setattr(catalogue, "_rules", dict(catalogue._rules))
    checks = {scope: list(checks) for scope, checks in catalogue._checks.items()}
    monkeypatch.setattr(catalogue, "_checks", checks)
    rows = []

    modest_title = declare(
        Rule(
            name="modest-title",
            number=300,
            summary="A row's title makes a boast.",
            why="The verdict says what is new.",
            example=Example(row("open").replace("Roof", "Novel"), wrong="Novel", right="Roof"),
        )
    )

    @check(Scope.ROW, modest_title)
    def boasts(record, row_id):
        rows.append(row_id)
        if "Novel" in record.entry(row_id).title:
            yield Fault(modest_title.name, row_id, "the title boasts", field="title")

    return rows


@pytest.fixture
def boastful(moss, checked_rows):
    moss.replace("ROW-12", "Moss as", "Novel moss as")
    return moss


def test_a_new_rule_is_reported_at_its_field(boastful):
    (finding,) = boastful.findings()
    assert finding["rule"] == "modest-title"
    assert finding["severity"] == "warning"
    assert (finding["path"], finding["line"]) == ("notes/ROW-12.yaml", 3)


def test_a_new_rule_of_rows_is_shown_with_the_row(boastful):
    assert "the title boasts" in boastful.ok("show", "ROW-12", "--format", "json").out


@pytest.mark.parametrize(("level", "severities"), [("error", ["error"]), ("off", [])])
def test_a_new_rule_can_be_configured(boastful, level, severities):
    boastful.append("record.yaml", f"rules: {{modest-title: {level}}}\n")
    assert [finding["severity"] for finding in boastful.findings()] == severities


def test_a_new_rule_can_be_allowed_and_its_allowance_goes_unused(boastful):
    boastful.ok("set", "ROW-12.allow.modest-title", "It is a quotation.")
    assert boastful.rules() == []
    boastful.replace("ROW-12", "Novel moss", "Moss")
    assert boastful.rules() == ["unused-allow"]


def test_a_misspelling_of_a_new_rule_is_recognised(boastful):
    boastful.append("record.yaml", "rules: {modest-titel: off}\n")
    (error,) = boastful.errors()
    assert "did you mean modest-title?" in error["message"]


def test_a_new_rule_is_explained_and_listed_in_sarif(boastful):
    assert "The verdict says what is new." in boastful.ok("explain", "modest-title").out
    assert "## modest-title" in boastful.ok("explain", "--all").out
    (run,) = boastful.ok("validate", "--format", "sarif").json["runs"]
    assert "modest-title" in [rule["id"] for rule in run["tool"]["driver"]["rules"]]


def test_after_an_edit_a_new_rule_runs_only_on_what_changed(moss, checked_rows):
    moss.add("id: ROW-13\ndate: 2026-03-01\ntitle: Ferns\nverdict: open\n")
    # The first check of a record may be the only one, so only the second caches its tables.
    moss.ok("validate")
    moss.ok("validate")
    moss.ok("show", "ROW-12")
    moss.replace("ROW-13", "Ferns", "Mosses")
    moss.ok("validate")
    checked_rows.clear()
    moss.replace("ROW-13", "Mosses", "Novel ferns")
    assert moss.rules() == ["modest-title"]
    assert checked_rows == ["ROW-13"]
