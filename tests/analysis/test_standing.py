"""What stands, and how far its fall reaches, at the edges."""

import pytest
from support import WHY

CLAIM = {"id": "C1", "statement": "So.", "strength": "weak"}


def note(number, **more):
    return {"id": f"NOTE-{number}", "date": "2026-03-06", "work": "LIT-7", "depth": "full"} | more


def marks(folder, ref):
    return folder.json("show", ref)["marks"]


@pytest.mark.parametrize(
    "change",
    [["NOTE-4.B1.part", "--now", "P2"], ["NOTE-4.draft", "--now", "true"]],
    ids=["moved", "a draft again"],
)
def test_a_part_that_loses_a_bearing_goes_stale(moss, change):
    moss.ok("correct", *change, *WHY)
    assert ("NOTE-4.K1", "ROW-12.P1") in moss.stale()


def test_what_rests_on_a_whole_entry_or_on_one_stale_item_goes_stale_with_it(moss):
    moss.add(
        note(
            5,
            claims=[
                CLAIM | {"rests_on": ["NOTE-4.C1"]},
                CLAIM | {"id": "C2", "rests_on": ["NOTE-4.C1"]},
            ],
        ),
        note(
            6,
            claims=[
                CLAIM | {"rests_on": ["NOTE-5"]},
                CLAIM | {"id": "C2", "rests_on": ["NOTE-5.C2"]},
            ],
        ),
    )
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", *WHY)
    assert {("NOTE-4.K1", "NOTE-6.C1"), ("NOTE-4.K1", "NOTE-6.C2")} <= moss.stale()


def test_a_draft_is_no_evidence_and_ends_nothing(moss):
    withdrawal = {
        "id": "K1",
        "date": "2026-03-07",
        "target": "C1",
        "kind": "withdrawal",
        "why": "So.",
    }
    moss.add(note(5, draft=True, supersedes=["NOTE-4"], claims=[CLAIM], corrections=[withdrawal]))
    assert (marks(moss, "NOTE-5"), marks(moss, "NOTE-5.C1"), marks(moss, "NOTE-4")) == (
        ["draft"],
        [],
        [],
    )


def test_a_reading_is_superseded_only_while_its_successor_stands(moss):
    moss.add(note(5, supersedes=["NOTE-4"]), note(10, supersedes=["NOTE-4"]))
    assert moss.json("show", "NOTE-4")["challenged_by"] == ["NOTE-10"]
    for later in ("NOTE-5", "NOTE-10"):
        assert marks(moss, "NOTE-4") == ["superseded"]
        moss.ok("correct", later, "--kind", "withdrawal", "--why", "So.")
    assert marks(moss, "NOTE-4") == []


def test_a_disputed_claim_says_by_what(moss):
    moss.add(note(5, claims=[CLAIM | {"disputes": ["NOTE-4.C1"]}]))
    shown = moss.json("show", "NOTE-4.C1")
    assert (shown["marks"], shown["challenged_by"]) == (["disputed"], ["NOTE-5.C1"])


def test_two_corrections_of_one_value_each_show_their_own_step(moss):
    for day, now in (("2026-04-01", "weak"), ("2026-05-01", "strong")):
        moss.ok("correct", "NOTE-4.C1.strength", "--now", now, "--date", day, *WHY)
    steps = [(one["was"], one["now"]) for one in moss.json("show", "NOTE-4")["history"]]
    assert steps == [("moderate", "weak"), ("weak", "strong")]


def test_a_rewritten_summary_only_warns(moss):
    lost = {
        "id": "K1",
        "date": "2026-04-01",
        "target": "summary",
        "kind": "error",
        "was": "a",
        "now": "b",
        "why": "So.",
    }
    moss.add(note(5, summary="New.", corrections=[lost]))
    assert moss.rules() == ["unplaced-correction"]
    assert moss.json("show", "NOTE-5")["history"][0]["target"] == "NOTE-5.summary"


def test_a_work_falls_with_a_field_that_is_declared_to_challenge_but_not_with_a_section(moss):
    moss.write("record.yaml", "kinds: {LIT: {fields: {sample: {challenges: true}}}}\n")
    moss.append("LIT-7", "sample: Ten.\nsections: {Context: Old.}\n")
    moss.ok("correct", "LIT-7.context", "--now", "New.", *WHY)
    assert moss.stale() == set()
    moss.ok("correct", "LIT-7.sample", "--now", "Two.", *WHY)
    assert ("LIT-7.K2", "NOTE-4.C1") in moss.stale()


def test_an_agent_only_proposes_to_supersede_a_reading_that_disputes(moss):
    moss.write("record.yaml", "contributors: {owner: {}, assistant: {agent: true}}\n")
    moss.add(
        note(5, claims=[CLAIM | {"disputes": ["NOTE-4.C1"]}]),
        note(6, by="assistant", supersedes=["NOTE-5"]),
    )
    assert "superseded" not in marks(moss, "NOTE-5")
    moss.ok("signoff", "NOTE-6", "--by", "owner")
    assert "superseded" in marks(moss, "NOTE-5")
