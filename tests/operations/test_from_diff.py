"""`record correct --from-diff` records the edits that were made by hand."""

import pytest
from support import NOTE, WHY

NEW_CLAIM = "  - {id: C2, statement: New., strength: weak}\n"


@pytest.mark.parametrize(
    ("name", "old", "new", "edited"),
    [
        ("NOTE-4", "twenty", "twelve", "NOTE-4.C1"),
        ("NOTE-4", "moderate", "weak", "NOTE-4.C1"),
        ("NOTE-4", "owns", "related", "NOTE-4.B1"),
        ("NOTE-4", "    part: P1\n", "", "NOTE-4.B1"),
        ("NOTE-4", "    rests_on: [C1]\n", "", "NOTE-4.B1"),
        ("NOTE-4", "2026-03-05", "2026-03-06", "NOTE-4"),
        ("NOTE-4", "bearings:", NEW_CLAIM + "bearings:", "NOTE-4.C2"),
        ("NOTE-4", "depth: full", "depth: full\ndraft: true", "NOTE-4"),
        ("ROW-12", "narrow", "known", "ROW-12"),
        ("ROW-12", "[LIT-7]", "[]", "ROW-12.P1"),
        ("ROW-12", "  - {id: P2", "  # {id: P2", "ROW-12.P2"),
    ],
)
def test_a_guarded_edit_is_found_and_from_diff_mends_it(moss, name, old, new, edited):
    past = moss.commit().json("render", "--as-of", "2026-04-01")
    moss.replace(name, old, new)
    assert moss.silent() == [edited]
    moss.ok("correct", "--from-diff", *WHY)
    assert moss.silent() == []
    assert moss.errors() == []
    assert moss.json("render", "--as-of", "2026-04-01") == past


def test_from_diff_writes_the_smallest_passages(moss):
    moss.commit().replace("NOTE-4", "twenty", "twelve")
    moss.replace("NOTE-4", "in water", "in rain water")
    assert moss.run("correct", "--from-diff").code == 2
    assert "NOTE-4.K1 → NOTE-4.B1 → ROW-12.P1" in moss.ok("correct", "--from-diff", *WHY).out
    first, second = moss.entries()["NOTE-4"]["corrections"]
    assert (first["was"], first["now"]) == ("twenty", "twelve")
    assert (second["was"], second["now"]) == ("in", "in rain")


@pytest.mark.parametrize(("path", "left"), [("notes/NOTE-4.yaml", ["ROW-12"]), ("notes", [])])
def test_from_diff_records_only_the_edits_in_the_paths_that_are_given(moss, path, left):
    moss.commit().replace("NOTE-4", "twenty", "twelve")
    moss.replace("ROW-12", "narrow", "known")
    moss.ok("correct", "--from-diff", path, *WHY)
    assert moss.silent() == left


def test_from_diff_restores_what_was_removed_with_its_comments(moss):
    without_claims = NOTE[: NOTE.index("claims:")] + NOTE[NOTE.index("bearings:") :]
    moss.commit().write("NOTE-4", without_claims)
    moss.path("ROW-12").unlink()
    moss.ok("correct", "--from-diff", "--why", "Dropped.")
    assert "# From the abstract." in moss.read("NOTE-4")
    assert "# check this" in moss.read("NOTE-4")
    assert not moss.json("show", "NOTE-4.C1")["live"]
    assert not moss.json("show", "ROW-12")["live"]
    assert moss.silent() == []


def test_from_diff_restores_all_of_a_committed_correction_but_its_reason(moss):
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "ten", *WHY, "--date", "2026-04-01")
    moss.commit().replace("NOTE-4", "Misread.", "Misread the table.")
    expected = moss.read("NOTE-4")
    assert moss.silent() == []
    moss.replace("NOTE-4", "kind: error", "kind: wording")
    assert moss.silent() == ["NOTE-4.K1"]
    moss.ok("correct", "--from-diff")
    assert moss.read("NOTE-4") == expected


def assert_from_diff_leads_back_to_twenty(folder):
    folder.ok("correct", "--from-diff", *WHY)
    assert folder.silent() == []
    assert folder.errors() == []
    past = folder.json("show", "NOTE-4.C1", "--as-of", "2026-04-01")
    assert past["statement"].startswith("Cushions hold twenty times")


@pytest.mark.parametrize(
    ("old", "new", "passage"),
    [("twenty", "ten", "ten"), ("Cushions hold t", "Mats hold t", "twenty")],
)
def test_from_diff_records_a_hand_edit_before_an_uncommitted_correction(moss, old, new, passage):
    moss.commit().replace("NOTE-4", old, new)
    moss.ok("correct", "NOTE-4.C1", "--was", passage, "--now", "twelve", *WHY)
    assert_from_diff_leads_back_to_twenty(moss)


@pytest.mark.parametrize(
    ("old", "new"), [("hold twelve", "hold ten"), ("Cushions hold t", "Mats hold t")]
)
def test_from_diff_records_a_hand_edit_after_an_uncommitted_correction(moss, old, new):
    moss.commit().ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.replace("NOTE-4", old, new)
    assert_from_diff_leads_back_to_twenty(moss)


def test_from_diff_refuses_to_call_a_changed_judgement_wording(moss):
    moss.commit().replace("NOTE-4", "moderate", "weak")
    before = moss.files()
    result = moss.run("correct", "--from-diff", "--kind", "wording", "--why", "Typo.")
    assert result.code == 1
    assert "more than wording" in result.err
    assert moss.files() == before
