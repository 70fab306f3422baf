"""What has no past may be edited freely, even once it is committed."""

import pytest
from support import NOTE, TODAY, WHY


@pytest.fixture
def fresh(moss):
    """A claim and a correction, each with a typo, were written and committed today."""
    claim = f"  - {{id: C2, date: {TODAY}, statement: Tpyo., strength: weak}}\n"
    moss.replace("NOTE-4", "bearings:", claim + "bearings:")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "tweleve", *WHY)
    return moss.commit()


def test_what_is_dated_today_may_be_edited_or_removed(fresh):
    fresh.replace("NOTE-4", "Tpyo", "Typo")
    fresh.replace("NOTE-4", "tweleve", "twelve")
    assert fresh.silent() == []
    fresh.write("NOTE-4", NOTE)
    assert fresh.silent() == []


def test_the_text_beneath_todays_correction_is_still_guarded(fresh):
    fresh.write("NOTE-4", NOTE.replace("twenty", "tweleve"))
    assert fresh.silent() == ["NOTE-4.C1"]
    fresh.ok("correct", "--from-diff", *WHY)
    assert "twenty" in fresh.json("show", "NOTE-4.C1", "--as-of", "2026-04-01")["statement"]


def test_what_is_dated_today_is_guarded_once_it_is_pushed(fresh):
    fresh.git("update-ref", "refs/remotes/origin/main", "HEAD")
    fresh.git("mv", "notes/NOTE-4.yaml", "notes/moved.yaml")
    fresh.commit().replace("notes/moved.yaml", "Tpyo", "Typo")
    assert fresh.silent() == ["NOTE-4.C2"]


def test_what_is_dated_today_is_guarded_once_another_entry_names_it(fresh):
    fresh.append("LIT-7", "summary: See NOTE-4.C2.\n")
    fresh.commit().replace("NOTE-4", "Tpyo", "Typo")
    assert fresh.silent() == ["NOTE-4.C2"]


def test_a_mistyped_year_is_pointed_out_and_can_be_mended_even_when_pushed(moss):
    change = ("NOTE-4.C1", "--was", "twenty", "--now", "two")
    result = moss.ok("correct", *change, *WHY, "--date", "2962-02-01")
    moss.commit().git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert "in the future" in result.err
    assert "future-date" in moss.rules("--staged")
    moss.replace("NOTE-4", "2962-02-01", "2026-04-01")
    assert moss.silent() == []
