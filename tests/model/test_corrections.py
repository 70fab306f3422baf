"""Finding the place that a correction targets, and undoing it."""

from support import WHY

NOTE_WITH_A_REWRITTEN_SUMMARY = """\
id: NOTE-5
date: 2026-03-06
work: LIT-7
depth: full
summary: New.
corrections:
  - {id: K1, date: 2026-04-01, target: summary, kind: error, was: a, now: b, why: So.}
"""


def test_two_corrections_of_one_value_each_show_their_own_step(moss):
    moss.ok("correct", "NOTE-4.C1.strength", "--now", "weak", "--date", "2026-04-01", *WHY)
    moss.ok("correct", "NOTE-4.C1.strength", "--now", "strong", "--date", "2026-05-01", *WHY)
    history = moss.json("show", "NOTE-4")["history"]
    steps = [(change["was"], change["now"]) for change in history]
    assert steps == [("moderate", "weak"), ("weak", "strong")]


def test_a_corrected_passage_that_is_gone_from_the_summary_only_warns(moss):
    moss.add(NOTE_WITH_A_REWRITTEN_SUMMARY)
    assert moss.rules() == ["unplaced-correction"]
    assert moss.json("show", "NOTE-5")["history"][0]["target"] == "NOTE-5.summary"


def test_a_section_keeps_its_name_against_a_field_that_the_first_release_lacked(moss):
    moss.replace("NOTE-4", "Key insight", "Signoffs")
    moss.ok("correct", "NOTE-4.signoffs", "--was", "between", "--now", "among", *WHY)
    assert "among" in moss.json("show", "NOTE-4.signoffs")["text"]
