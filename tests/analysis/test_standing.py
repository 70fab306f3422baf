"""What still stands: drafts, withdrawals, supersessions, disputes and notices."""

CLAIM = {"id": "C1", "statement": "So.", "strength": "weak"}
REINSTATED_THOUGH_FILED_FIRST = """\
notices:
  - {id: N1, date: 2026-06-01, issued: 2025, kind: reinstatement}
  - {id: N2, date: 2026-06-02, issued: 2024-11, kind: retraction}
"""


def note(name, **fields):
    return {"id": name, "date": "2026-03-06", "work": "LIT-7", "depth": "full", **fields}


def test_a_draft_supersedes_and_withdraws_nothing(moss, marks):
    withdrawal = {
        "id": "K1",
        "date": "2026-03-07",
        "target": "C1",
        "kind": "withdrawal",
        "why": "So.",
    }
    draft = note("NOTE-5", draft=True, supersedes=["NOTE-4"])
    moss.add(draft | {"claims": [CLAIM], "corrections": [withdrawal]})
    assert marks("NOTE-5") == ["draft"]
    assert marks("NOTE-5.C1") == []
    assert marks("NOTE-4") == []


def test_a_reading_is_superseded_only_while_a_successor_stands(moss, marks):
    moss.add(note("NOTE-5", supersedes=["NOTE-4"]), note("NOTE-10", supersedes=["NOTE-4"]))
    assert moss.json("show", "NOTE-4")["challenged_by"] == ["NOTE-10"]
    for successor in ("NOTE-5", "NOTE-10"):
        assert marks("NOTE-4") == ["superseded"]
        moss.ok("correct", successor, "--kind", "withdrawal", "--why", "So.")
    assert marks("NOTE-4") == []


def test_a_disputed_claim_names_the_claim_that_disputes_it(moss):
    moss.add(note("NOTE-5", claims=[CLAIM | {"disputes": ["NOTE-4.C1"]}]))
    claim = moss.json("show", "NOTE-4.C1")
    assert claim["marks"] == ["disputed"]
    assert claim["challenged_by"] == ["NOTE-5.C1"]


def test_withdrawing_a_withdrawal_reinstates_its_target(moss):
    moss.ok("correct", "NOTE-4", "--kind", "withdrawal", "--why", "Wrong paper.")
    assert set(moss.rules()) == {"stale", "unread-source", "unsupported-verdict"}
    assert "~~The mechanism is measured here.~~" in moss.ok("render").out
    moss.ok("correct", "NOTE-4.K1", "--kind", "withdrawal", "--why", "Right paper.")
    assert moss.findings() == []


def test_the_publishers_dates_order_a_retraction_against_a_reinstatement(moss):
    moss.append("LIT-7", REINSTATED_THOUGH_FILED_FIRST)
    assert moss.findings() == []
    moss.replace("LIT-7", "2024-11", "2026-01")
    assert moss.rules() == ["retracted-source", "retracted-source"]
    assert "**[retracted]**" in moss.ok("render").out


def test_a_dispute_keeps_its_date_when_its_note_is_made_a_draft_again(moss):
    filed = ("--date", "2026-03-10")
    moss.ok("new", "note", "--work", "LIT-7", "--depth", "full", "--ready", *filed)
    claim = ("--statement", "It is less.", "--strength", "weak", "--disputes", "NOTE-4.C1")
    moss.ok("new", "claim", "NOTE-5", *claim, *filed)

    reason = ("--kind", "clarification", "--why", "Unsure.", "--date", "2026-05-01")
    moss.ok("correct", "NOTE-5.draft", "--now", "true", *reason)

    dates = {change["id"]: change["date"] for change in moss.json("log")["changes"]}
    assert dates["NOTE-5.C1"] == "2026-03-10"
