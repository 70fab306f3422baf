"""Undoing corrections to show a past day, and the corrections that cannot be undone."""

import pytest
from support import WHY

BLANK_PASSAGE = "`was` and `now` must both hold words"


def add_corrections(folder, *corrections):
    """Each is the inside of a flow mapping, which gets an id, a reason and if need be a date."""
    text = "corrections:\n"
    for number, fields in enumerate(corrections, 1):
        if "date" not in fields:
            fields += ", date: 2026-04-01"
        text += f"  - {{id: K{number}, why: So., {fields}}}\n"
    folder.append("NOTE-4", text)


def test_a_past_day_keeps_later_things_that_an_earlier_note_names(moss):
    moss.replace("LIT-7", "2026-03-02", "2026-08-01")
    moss.replace("ROW-12", "  - id: P1\n", "  - id: P1\n    date: 2026-08-01\n")
    (row,) = moss.json("render", "--as-of", "2026-03-05")["rows"]
    assert row["bearings"][0]["work"] == "LIT-7"
    assert row["parts"][0]["id"] == "ROW-12.P1"
    assert moss.run("render", "--row", "12", "--as-of", "2026-02-01").code == 2


def test_a_corrected_passage_survives_rewrapping_and_becomes_a_remark_if_rewritten(moss):
    change = ("NOTE-4.key-insight", "--was", "hold", "--now", "keep their")
    moss.ok("correct", *change, *WHY, "--date", "2026-04-01")
    moss.replace("NOTE-4", "Cushions keep their", "Cushions keep\n    their")
    past = moss.json("show", "NOTE-4.key-insight", "--as-of", "2026-03-31")
    assert "Cushions hold water" in past["text"]
    moss.replace("NOTE-4", "Cushions keep\n", "Cushions store\n")
    assert moss.rules() == ["unplaced-correction"]
    assert moss.json("log")["changes"][0]["form"] == "unplaced"


@pytest.mark.parametrize(
    ("text", "now", "cure"),
    [
        ("Wet moss, wet moss.", "et moss", "occurs more than once; add neighbouring words"),
        ("It went so so so.", "so so", "occurs more than once; add neighbouring words"),
        ("It is aaa.", "aa", "occurs more than once; add neighbouring words"),
        ("Wet moss.", "Dry", "is not there; copy it from the text"),
    ],
)
def test_a_passage_that_cannot_be_placed_says_why(moss, text, now, cure):
    moss.replace("NOTE-4", "Cushions hold twenty times their dry mass in water.", text)
    add_corrections(moss, f"target: C1.statement, kind: error, was: x, now: {now}")
    (error,) = moss.errors()
    assert f"“{now}” {cure}" in error["message"]


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ("kind: error", "`target` is missing"),
        (
            "kind: error, target: C1, date: 2026-03-04",
            "it is dated 2026-03-04, before its target (2026-03-05)",
        ),
        ("kind: error, target: K1", "its target K1 is not an earlier correction"),
        ("kind: error, target: C1.statement, now: twenty", "it has `now` but no `was`"),
        ("kind: withdrawal, was: So.", "`was` needs a field or a section as target"),
        ("kind: error, target: C1.statement, was: ' ', now: twenty", BLANK_PASSAGE),
        ("kind: error, target: C1.statement, was: null, now: twenty", BLANK_PASSAGE),
        ("kind: error, target: C1.statement, was: ten, now: ' '", BLANK_PASSAGE),
        ("kind: error, target: C1.statement, was: ' '", "`was` is empty"),
        ("kind: error, target: B1.rests_on, was: C2, now: C1", "B1.rests_on is not text"),
        (
            "kind: error, target: C1.strength, was: vast",
            "`was` is not a value that C1.strength can hold",
        ),
        ("kind: error, target: C9", "C9"),
    ],
)
def test_a_malformed_correction_is_an_error_that_names_its_fault(moss, fields, fault):
    add_corrections(moss, fields)
    (error,) = moss.errors()
    assert error["rule"] == "bad-correction"
    assert fault in error["message"]


@pytest.mark.parametrize(
    "fields", ["kind: withdrawal", "kind: error, target: C1, date: 2026-03-05"]
)
def test_a_withdrawal_needs_no_target_and_a_correction_may_have_its_targets_date(moss, fields):
    add_corrections(moss, fields)
    assert moss.errors() == []


def test_a_correction_beneath_a_broken_one_is_not_blamed_too(moss):
    add_corrections(
        moss,
        "target: C1.statement, kind: error, was: ten, now: twelve",
        "target: C1.statement, kind: error, was: ten, now: thirty",
    )
    assert [error["id"] for error in moss.errors()] == ["NOTE-4.K2"]


def test_a_rewritten_section_only_warns_and_says_how_to_accept_that(moss):
    lost = "target: key-insight, kind: error, was: ten, now: twelve"
    add_corrections(moss, lost, lost)
    findings = [finding for finding in moss.findings() if finding["rule"] == "unplaced-correction"]
    assert [finding["id"] for finding in findings] == ["NOTE-4.K1", "NOTE-4.K2"]
    assert {finding["severity"] for finding in findings} == {"warning"}
    assert "“twelve” no longer stands once in key-insight" in findings[0]["message"]
    assert "record set NOTE-4.allow.unplaced-correction" in findings[0]["message"]
