"""A sign-off vouches for the words that the person saw, and for no others."""

import hashlib

import pytest
from contributors import AS_AGENT
from support import WHY, WORK

SIGNED_ON = ("--date", "2026-04-01")
REWORDING = ("--was", "hold", "--now", "keep", "--kind", "wording", "--why", "So.")


@pytest.fixture
def signed(drafted):
    drafted.ok("signoff", "NOTE-4", *SIGNED_ON)
    return drafted


def queue(folder):
    return [waiting["id"] for waiting in folder.json("next", "--unchecked")["queue"]]


def test_the_fingerprints_that_records_store_never_change(drafted):
    drafted.replace("NOTE-4", "measured here.", "measured in LIT-7, as row 12 says.")
    drafted.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY, *SIGNED_ON)
    drafted.ok("signoff", "NOTE-4")

    def checksum(values):
        return hashlib.sha256(values.encode()).hexdigest()[:12]

    note = (
        r'{"depth":"full","sections":{"Key insight":"Cushions hold water between shoots."},'
        r'"work":"\u0000"}'
    )
    claim = (
        '{"statement":"Cushions hold twelve times their dry mass in water.",'
        '"strength":"moderate","support":"Table 2"}'
    )
    bearing = (
        r'{"part":"\u0000","rests_on":"\u0000","role":"owns","row":"\u0000",'
        r'"text":"The mechanism is measured in \u0000, as \u0000 says."}'
    )
    correction = (
        r'{"kind":"error","now":"twelve","target":["\u0000","statement"],'
        r'"was":"twenty","why":"Misread."}'
    )
    (signoff,) = drafted.entries()["NOTE-4"]["signoffs"]
    assert signoff["seen"] == {
        "NOTE-4": [checksum(note), "LIT-7"],
        "C1": checksum(claim),
        "B1": [checksum(bearing), "ROW-12.P1", "NOTE-4.C1", "ROW-12", "LIT-7", "row 12"],
        "K1": [checksum(correction), "NOTE-4.C1"],
    }


@pytest.mark.parametrize(
    ("old", "new", "unchecked"),
    [
        ("Table 2", "Table 9", "NOTE-4.C1"),
        ("part: P1", "part: P2", "NOTE-4.B1"),
        ("    rests_on: [C1]\n", "", "NOTE-4.B1"),
        ("between shoots", "in cells", "NOTE-4"),
        ("depth: full", "depth: full\nallow: {anachronism: So.}", "NOTE-4"),
    ],
)
def test_an_edit_by_hand_unchecks_that_thing_today_only(signed, marks, old, new, unchecked):
    signed.replace("NOTE-4", old, new)
    assert queue(signed) == [unchecked]
    assert "unchecked-evidence" in signed.rules()
    shown = signed.json("show", unchecked)
    assert shown["checked"] == []
    assert shown["credit"] == "written by assistant, changed since owner checked it"
    assert marks(unchecked, "--as-of", "2026-04-02") == []

    assert signed.json("signoff", "NOTE-4")["signed"] == [unchecked]
    assert queue(signed) == []


def test_layout_order_and_spelled_out_defaults_are_no_change(signed):
    signed.replace("NOTE-4", "    strength: moderate\n", "")
    signed.replace("NOTE-4", "Table 2", "Table\n      2\n    own: false\n    strength: Moderate")
    signed.replace("NOTE-4", "row: 12", "row: ROW-12")
    signed.replace("NOTE-4", "rests_on: [C1]", "rests_on: NOTE-4.C1")
    assert queue(signed) == []


def test_declaring_a_prefix_that_signed_words_hold_is_no_change(drafted):
    drafted.replace("NOTE-4", "measured here", "measured on SITE-2")
    drafted.ok("signoff", "NOTE-4")
    drafted.append("record.yaml", "kinds:\n  SITE: {}\n")
    drafted.add("id: SITE-2\ndate: 2026-03-01\ntitle: A roof\n")
    assert queue(drafted) == []


def test_a_persons_signed_thing_is_unchecked_by_an_edit_where_there_are_no_agents(moss, marks):
    moss.write("record.yaml", "contributors:\n  owner: {email: test@example.org}\n")
    moss.ok("signoff", "NOTE-4.C1")
    moss.replace("NOTE-4", "Table 2", "Table 9")
    assert marks("NOTE-4.C1") == ["unchecked"]
    assert moss.rules() == ["unchecked-evidence"]


def test_a_signoff_without_seen_vouches_until_a_later_one_is_outdated(drafted, marks):
    drafted.append("NOTE-4", "signoffs: [{date: 2026-04-01, by: owner, of: [C1]}]\n")
    drafted.replace("NOTE-4", "Table 2", "Table 3")
    assert marks("NOTE-4.C1") == []
    drafted.ok("set", "NOTE-4.C1.support", "Table 4")
    drafted.replace("NOTE-4", "Table 4", "Table 5")
    assert marks("NOTE-4.C1") == ["unchecked"]


def test_a_person_signs_again_by_set_and_correct_but_not_by_from_diff(signed):
    signed.ok("set", "NOTE-4.C1.support", "Table 3")
    signed.ok("correct", "NOTE-4.C1", *REWORDING)
    assert queue(signed) == []
    signed.commit()
    signed.replace("NOTE-4", "measured here", "seen here")
    signed.ok("correct", "--from-diff", "--kind", "wording", "--why", "So.")
    assert queue(signed) == ["NOTE-4.B1"]
    signed.ok("set", "NOTE-4.B1.rests_on", "C1")
    assert queue(signed) == ["NOTE-4.B1"]


@pytest.mark.parametrize("is_also_edited", [False, True])
def test_signing_an_agents_correction_checks_no_more_than_it_changed(signed, is_also_edited):
    signed.ok("correct", "NOTE-4.C1", *REWORDING, *AS_AGENT)
    if is_also_edited:
        signed.replace("NOTE-4", "Table 2", "Table 9")
    signed.ok("signoff", "NOTE-4.K1")
    assert ("NOTE-4.C1" in queue(signed)) == is_also_edited


def test_an_edited_review_is_unchecked_but_what_it_lifted_stays_lifted(
    signed, correct_the_claim, marks
):
    correct_the_claim()
    signed.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Still storage.", *AS_AGENT)
    signed.ok("signoff", "NOTE-4.B1")
    assert marks("NOTE-4.B1") == []
    signed.replace("NOTE-4", "Still storage.", "No matter.")
    assert marks("NOTE-4.B1") == ["unchecked"]


def test_a_rename_by_hand_that_leaves_an_alias_is_no_change(signed):
    signed.replace("LIT-7", "id: LIT-7", "id: LIT-vale\naliases: [LIT-7]")
    signed.replace("NOTE-4", "work: LIT-7", "work: LIT-vale")
    assert queue(signed) == []


@pytest.mark.parametrize("is_the_other_checked", [True, False])
def test_a_combined_work_is_checked_only_if_both_were(signed, is_the_other_checked):
    signed.add(WORK.replace("LIT-7", "LIT-8").replace("key: vale2019water", "by: assistant"))
    signed.ok("correct", "LIT-8.venue", "--now", "Bryology", *WHY, *AS_AGENT)
    signed.ok("signoff", "LIT-7", "LIT-8.K1")
    if is_the_other_checked:
        signed.ok("signoff", "LIT-8")
    signed.commit()
    signed.ok("combine", "LIT-8", "LIT-7")
    assert queue(signed) == ([] if is_the_other_checked else ["LIT-7"])
    assert signed.silent() == []


@pytest.mark.parametrize(("old", "new"), [("      C1: ", "      C1: 0"), ("    seen:", "    #")])
def test_the_guard_restores_what_a_signoff_saw(signed, old, new):
    signed.commit()
    text = signed.read("NOTE-4")
    edited = text.replace(old, new).partition("    #\n")[0]
    signed.write("NOTE-4", edited.replace("0'", "'0"))
    assert signed.silent() == ["NOTE-4"]
    signed.ok("correct", "--from-diff")
    assert signed.read("NOTE-4") == text


def test_a_vault_carries_what_was_seen(signed, tmp_path):
    signed.replace("NOTE-4", "Table 2", "Table 9")
    signed.ok("export", "--format", "markdown", "-o", tmp_path / "vault")
    for entry in ("LIT-7", "NOTE-4", "ROW-12"):
        signed.path(entry).unlink()
    signed.ok("import", tmp_path / "vault")
    assert queue(signed) == ["NOTE-4.C1"]


def test_signoff_passes_over_a_failed_quotation_unless_it_is_named(drafted):
    drafted.write("moss.txt", "They held twelve times their mass.")
    drafted.append("LIT-7", "file: moss.txt\n")
    drafted.replace("NOTE-4", "    support:", "    quote: held twenty times\n    support:")
    assert "quotation was not found" in drafted.ok("next", "--unchecked").out
    assert drafted.json("signoff", "NOTE-4", "--dry-run")["unchecked"] == ["NOTE-4.C1"]
    assert "Passed over NOTE-4.C1" in drafted.ok("signoff", "NOTE-4").out
    assert queue(drafted) == ["NOTE-4.C1"]
    drafted.ok("signoff", "NOTE-4.C1")
    assert queue(drafted) == []
