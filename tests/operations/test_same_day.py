"""What is written after a challenge, on the same day, gets a review that says it was seen."""

from shlex import split

import pytest
from support import WHY

TWENTY_TO_TWELVE = (*split("correct NOTE-4.C1 --was twenty --now twelve"), *WHY)
NEW_CLAIM = split("new claim NOTE-4 --statement So. --strength weak")


def stale_additions(folder):
    """What is stale, besides the two old things that rest on the corrected claim."""
    stale = {ref for _, ref in folder.stale()}
    assert {"NOTE-4.B1", "ROW-12.P1"} <= stale
    return stale - {"NOTE-4.B1", "ROW-12.P1"}


def test_what_is_added_after_an_error_on_the_same_day_is_not_stale(moss):
    moss.ok(*TWENTY_TO_TWELVE)
    moss.ok(*NEW_CLAIM, "--rests-on", "C1")
    moss.ok(*split("new row --title T --verdict open --rests-on NOTE-4.C1 --ready"))
    assert stale_additions(moss) == set()
    assert len(moss.entries()["NOTE-4"]["reviews"]) == 1


def test_an_addition_that_would_be_stale_on_a_later_day_too_stays_stale(moss):
    moss.ok(*TWENTY_TO_TWELVE)
    moss.ok(*NEW_CLAIM, "--rests-on", "C1,B1")
    assert stale_additions(moss) == {"NOTE-4.C2"}


def test_a_new_bearing_on_a_part_that_was_restated_today_is_not_stale(moss):
    moss.ok("correct", "ROW-12.P2", "--was", "a day", "--now", "a week", *WHY)
    moss.ok("new", "bearing", "NOTE-4", "--row", "12.P2", "--role", "related")
    assert moss.stale() == set()


@pytest.mark.parametrize(("is_committed", "stale"), [(True, set()), (False, {"NOTE-4.C2"})])
def test_an_addition_by_hand_has_seen_only_a_committed_challenge(moss, is_committed, stale):
    moss.commit().ok(*TWENTY_TO_TWELVE)
    if is_committed:
        moss.commit()
    claim = "  - {id: C2, statement: So., strength: weak, rests_on: [C1]}\n"
    moss.replace("NOTE-4", "bearings:", claim + "bearings:")
    moss.ok("correct", "--from-diff")
    assert stale_additions(moss) == stale
