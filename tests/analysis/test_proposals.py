"""An agent lifts no challenge until a person signs off what it did."""

import shlex

import pytest
from contributors import AS_AGENT
from support import WHY

DISPUTING_NOTE = """\
id: NOTE-5
date: 2026-03-05
work: LIT-7
depth: full
claims:
  - {id: C1, statement: Not so., strength: weak, disputes: [NOTE-4.C1]}
"""
RETRACTED_AND_REINSTATED_BY_THE_AGENT = """\
notices:
  - {id: N1, date: 2026-04-01, kind: retraction}
  - {id: N2, date: 2026-04-02, by: assistant, kind: reinstatement}
"""


def test_an_agents_review_waits_for_a_person(shared, correct_the_claim, marks):
    correct_the_claim()
    stale = shared.stale()
    review = ("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "ok", "--date", "2026-04-02")
    for _ in range(2):
        assert shared.json(*review, *AS_AGENT)["proposed"]
    assert shared.stale() == stale
    assert shared.json("next", "--unchecked")["queue"][0]["rows"] == ["ROW-12"]

    shared.ok("signoff", "NOTE-4.B1", "--date", "2026-04-03")
    (written,) = shared.entries()["NOTE-4"]["reviews"]
    assert written["accepted"] == {"by": "owner", "date": "2026-04-03"}
    assert shared.findings() == []
    assert marks("NOTE-4.B1", "--as-of", "2026-04-02") == ["stale"]


@pytest.mark.parametrize(
    ("command", "to_sign"),
    [
        ("correct NOTE-5.C1 --kind withdrawal --why So.", "NOTE-5.K1"),
        ("correct NOTE-5 --kind withdrawal --why So.", "NOTE-5.K1"),
        ("correct NOTE-4.B1 --kind clarification --why So. --source NOTE-5.C1", "NOTE-4.K1"),
        ("correct NOTE-4.B1.rests_on --now '' --kind clarification --why So.", "NOTE-4.K1"),
        ("new note --work LIT-7 --depth full --supersedes NOTE-5 --ready", "NOTE-6"),
    ],
)
def test_an_agents_act_lifts_a_challenge_only_once_it_is_signed(shared, command, to_sign):
    shared.add(DISPUTING_NOTE)
    stale = shared.stale()
    assert stale
    shared.ok(*shlex.split(command), *AS_AGENT)
    assert shared.stale() == stale
    shared.ok("signoff", to_sign)
    assert shared.stale() == set()


def test_an_agent_only_proposes_to_supersede_a_reading_that_disputes(shared, marks):
    successor = {"id": "NOTE-6", "date": "2026-03-06", "work": "LIT-7", "depth": "full"}
    shared.add(DISPUTING_NOTE, successor | {"by": "assistant", "supersedes": ["NOTE-5"]})
    assert "superseded" not in marks("NOTE-5")
    shared.ok("signoff", "NOTE-6")
    assert "superseded" in marks("NOTE-5")


def test_an_agents_reinstatement_counts_once_it_is_signed(shared, marks):
    shared.append("LIT-7", RETRACTED_AND_REINSTATED_BY_THE_AGENT)
    assert marks("LIT-7") == ["retracted"]
    shared.ok("signoff", "LIT-7.N2")
    assert marks("LIT-7") == []


def test_a_later_date_spares_an_agents_claim_once_it_is_signed(shared, correct_the_claim, marks):
    correct_the_claim()
    values = ("--statement", "So.", "--strength", "weak", "--rests-on", "C1")
    shared.ok("new", "claim", "NOTE-4", *values, *AS_AGENT)
    assert ("NOTE-4.K1", "NOTE-4.C2") in shared.stale()
    shared.ok("signoff", "NOTE-4.C2")
    assert marks("NOTE-4.C2") == []


def test_an_agent_sets_only_its_own_unchecked_things(drafted):
    drafted.ok("set", "NOTE-4.C1.support", "p. 3", *AS_AGENT)
    drafted.ok("signoff", "NOTE-4.C1")
    forbidden = (
        "NOTE-4.C1.support",
        "LIT-7.venue",
        "NOTE-4.by",
        "NOTE-4.allow.stale",
        "NOTE-4.B1.unaware_of",
    )
    for target in forbidden:
        assert drafted.run("set", target, "owner", *AS_AGENT).code == 1, target
    allowing = ("correct", "NOTE-4.allow", "--now", "{stale: Fine.}", *WHY)
    assert drafted.run(*allowing, *AS_AGENT).code == 1
