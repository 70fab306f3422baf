"""A row's evidence and history, in JSON and through the Python API."""

import re

import pytest
from support import PROJECT, WHY, WORK

import record


def by_id(views):
    return {view["id"]: view for view in views}


def logged(folder, *arguments):
    return [change["id"] for change in folder.json("log", *arguments)["changes"]]


def test_a_rows_json_holds_its_first_owners_evidence_and_history(example):
    (row,) = example.json("render", "--row", "ROW-12")["rows"]
    assert {part["id"]: part["first"] for part in row["parts"]} == {
        "ROW-12.P1": ["LIT-347"],
        "ROW-12.P2": ["LIT-356"],
        "ROW-12.P3": ["LIT-348"],
        "ROW-12.P4": [],
    }
    assert row["cites"] == ["LIT-338", "LIT-347", "LIT-356", "LIT-348"]

    bearing = by_id(row["bearings"])["NOTE-308.B1"]
    assert bearing["work"] == "LIT-356"
    assert bearing["part"] == "ROW-12.P2"
    assert bearing["role"] == "owns"
    assert bearing["live"] is True
    (claim,) = bearing["claims"]
    assert claim["id"] == "NOTE-308.C2"
    assert claim["strength"] == "strong"
    assert claim["support"] == "Lemma 1"

    change = by_id(row["history"])["ROW-12.K1"]
    assert change["target"] == "ROW-12.P2.cites"
    assert change["was"] == ["LIT-347"]
    assert change["now"] == ["LIT-347", "LIT-356"]


def test_a_rows_history_leaves_out_unrelated_claims_and_mere_wording(moss):
    unrelated_claim = "  - {id: C2, statement: Other., strength: weak}\n"
    moss.replace("NOTE-4", "bearings:", unrelated_claim + "bearings:")
    kinds = {"C2": "error", "C1": "wording", "key-insight": "clarification", "K3": "clarification"}
    reason = ["--why", "So.", "--date", "2026-04-01"]
    for target, kind in kinds.items():
        moss.ok("correct", f"NOTE-4.{target}", "--kind", kind, *reason)
    assert logged(moss, "--row", "12") == ["NOTE-4.K3", "NOTE-4.K4"]
    assert len(logged(moss, "--wording")) == 4
    assert logged(moss, "--since", "2026-04-02") == []


def test_the_api_gives_the_row_that_render_prints_as_it_was_when_loaded(moss):
    passage = ["--was", "twenty", "--now", "twelve"]
    moss.ok("correct", "NOTE-4.C1", *passage, *WHY, "--date", "2026-04-10")
    loaded = record.load(moss.root / "notes")
    (printed,) = moss.json("render")["rows"]
    moss.write("NOTE-4", WORK)

    assert loaded.row(12) == printed
    causes = [(finding.rule, finding.cause) for finding in loaded.findings()]
    assert causes == [("stale", "NOTE-4.K1")] * 2
    past_row = loaded.as_of("9 Apr 2026").row("ROW-12")
    assert "twenty" in past_row["bearings"][0]["claims"][0]["statement"]
    assert loaded.as_of("2026-04-09").findings() == []
    with pytest.raises(record.RecordError):
        loaded.row(99)


def test_the_manuals_example_of_reading_a_row_prints_what_it_says(example, capsys, monkeypatch):
    monkeypatch.chdir(example.root)
    manual = (PROJECT / "docs/api.md").read_text()
    first_example = re.search(r"(?s)```python\n(.*?)```", manual)[1]
    exec(first_example, {})
    assert capsys.readouterr().out.endswith("verdict-conflict\n['LIT-356']\n6\nTrue\n")
