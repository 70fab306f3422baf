"""`depends: readings`: an error in a reading reaches what was drawn from the work."""

import pytest
from sites import built

import record

SETTINGS = """
contributors: {ines: {}, helper: {agent: true}}
kinds:
  THEORY:
    links: {source: {to: [LIT], depends: readings}}
  NOTE:
    fields: {status: {values: [read, dropped], retired: [dropped]}}
"""
THEORY = "id: THEORY-1\ndate: 2026-03-10\nby: ines\ntitle: Capillarity\nsource: [LIT-7]\n"
IDEA = "id: ROW-1\ndate: 2026-03-11\ntitle: Wicks\nverdict: open\nrests_on: [THEORY-1]\n"


@pytest.fixture
def drawn(moss, monkeypatch):
    """THEORY-1 is drawn from LIT-7, which NOTE-4 had read, and ROW-1 rests on the theory."""
    monkeypatch.setenv("RECORD_BY", "ines")
    moss.write("record.yaml", SETTINGS)
    moss.add(THEORY, IDEA)
    assert moss.stale() == set()
    return moss


def correct(folder, claim="NOTE-4.C1", kind="error", day="2026-04-01"):
    folder.ok("correct", claim, "--now", "Less.", "--kind", kind, "--why", "So.", "--date", day)


def reached(folder):
    return {ref for _, ref in folder.stale()} & {"THEORY-1", "ROW-1"}


def dependents(folder, ref):
    return {dependent["id"] for dependent in folder.json("impact", ref)["dependents"]}


def test_an_error_reaches_the_entry_and_what_rests_on_it_until_a_review(drawn):
    correct(drawn)
    assert reached(drawn) == {"THEORY-1", "ROW-1"}
    assert {"THEORY-1", "ROW-1"} <= dependents(drawn, "NOTE-4.C1")
    assert {"THEORY-1", "ROW-1"} <= dependents(drawn, "NOTE-4.K1")
    assert "NOTE-4.K1" in drawn.ok("log", "--row", "1").out

    drawn.ok("review", "THEORY-1", "--of", "NOTE-4.K1", "--why", "It needs no figure.")
    assert reached(drawn) == set()
    past = record.load(drawn.root).as_of
    assert "stale" in past("2026-04-02").show("THEORY-1")["marks"]
    assert "stale" not in past("2026-03-31").show("THEORY-1")["marks"]


def test_the_rows_past_day_on_the_site_shows_what_the_whole_record_does(drawn):
    correct(drawn)
    drawn.ok("review", "THEORY-1", "--of", "NOTE-4.K1", "--why", "It needs no figure.")
    site = built(drawn)
    assert 'class="mark stale"' in site["ROW-1-on.2026-04-01.html"]
    assert 'class="mark stale"' not in site["ROW-1-on.2026-03-11.html"]


def test_a_plain_dependency_on_the_work_is_not_reached(drawn):
    drawn.replace("record.yaml", "depends: readings", "depends: true")
    correct(drawn)
    assert reached(drawn) == set()


def test_the_work_itself_is_depended_on(drawn):
    drawn.append("LIT-7", "notices: [{id: N1, date: 2026-06-01, kind: retraction}]\n")
    assert reached(drawn) == {"THEORY-1", "ROW-1"}


def test_an_update_does_not_reach_it(drawn):
    correct(drawn, kind="update")
    assert reached(drawn) == set()
    assert "THEORY-1" not in dependents(drawn, "NOTE-4.K1")
    assert "NOTE-4.K1" not in drawn.ok("log", "--row", "1").out


def test_an_error_that_was_mended_before_the_entry_was_filed_does_not(drawn):
    correct(drawn, day="2026-03-09")
    assert reached(drawn) == set()
    assert "NOTE-4.K1" not in drawn.ok("log", "--row", "1").out


@pytest.mark.parametrize(("day", "is_reached"), [("2026-03-10", True), ("2026-03-11", False)])
def test_only_a_claim_that_is_no_later_than_the_entry_counts(drawn, day, is_reached):
    drawn.add(
        f"id: NOTE-5\ndate: {day}\nwork: LIT-7\ndepth: full\n"
        "claims: [{id: C1, statement: More., strength: weak}]\n"
    )
    correct(drawn, "NOTE-5.C1")
    assert ("THEORY-1" in reached(drawn)) == is_reached


def test_a_claim_that_is_only_stale_passes_nothing_on(drawn):
    drawn.add(
        "id: LIT-8\ndate: 2026-03-01\ntitle: Peat\n",
        "id: NOTE-5\ndate: 2026-03-02\nwork: LIT-8\ndepth: full\n"
        "claims: [{id: C1, statement: More., strength: weak}]\n",
    )
    drawn.replace("NOTE-4", "    support:", "    rests_on: [NOTE-5.C1]\n    support:")
    correct(drawn, "NOTE-5.C1")
    assert ("NOTE-5.K1", "NOTE-4.C1") in drawn.stale()
    assert reached(drawn) == set()


def test_a_retired_reading_is_no_retired_source(drawn):
    drawn.append("NOTE-4", "status: dropped\n")
    warned = [finding["id"] for finding in drawn.findings() if finding["rule"] == "retired-source"]
    assert "THEORY-1" not in warned


def test_a_reading_may_rest_on_the_entry_without_making_a_circle(drawn):
    drawn.replace("NOTE-4", "    support:", "    rests_on: [THEORY-1]\n    support:")
    assert drawn.errors() == []


@pytest.mark.parametrize(
    ("target", "now"), [("THEORY-1.source", "LIT-8"), ("NOTE-4.work", "LIT-8")]
)
def test_an_agent_cannot_lift_the_error_by_moving_either_link(drawn, target, now):
    drawn.add("id: LIT-8\ndate: 2026-03-01\ntitle: Peat\n")
    correct(drawn)
    drawn.ok("correct", target, "--now", now, "--kind", "update", "--why", "So.", "--by", "helper")
    assert ("NOTE-4.K1", "THEORY-1") in drawn.stale()


def test_a_link_that_cannot_name_a_work_is_refused(drawn):
    drawn.replace("record.yaml", "to: [LIT]", "to: [NOTE]")
    assert any("only a work has readings" in error["message"] for error in drawn.errors())
