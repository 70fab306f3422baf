"""How far a challenge reaches, and where it stops."""

import re
import shlex

import pytest
from support import PROJECT, WHY

MANUAL = (PROJECT / "docs/staleness.md").read_text()
# The first block of commands makes the record on which each of the others is run.
SETUP, *EXAMPLES = re.findall(r"(?s)```console\n(.*?)```", MANUAL)
# One for each line under "What else is spared", where the manual shows no commands.
EXAMPLES += [
    """\
$ record new part ROW-1 --statement "It dries in a day." --date 2026-05-01
$ record new bearing NOTE-1 --row 1 --part P2 --role supports --date 2026-03-05
$ record correct NOTE-1.B2 --kind withdrawal --why "Wrong table." --date 2026-04-01
Nothing has gone stale.
""",
    """\
$ record new note --work LIT-1 --depth full --ready
$ record new claim NOTE-2 --statement "Twenty is the maximum." --strength weak \
--disputes NOTE-1.C1 --rests-on NOTE-1.C1
$ record impact NOTE-1.C1
  → NOTE-1.B1 [stale]
  → NOTE-2.C1  Moss
""",
    """\
$ record correct NOTE-1.B1 --kind withdrawal --why "Wrong row."
$ record correct NOTE-1.C1 --was twenty --now twelve --kind error --why "I misread Table 2."
Nothing has gone stale.
""",
]


@pytest.fixture
def corrected(moss, correct_the_claim):
    correct_the_claim()
    return moss


def note_with_claims(name, *grounds):
    """A note with one claim resting on each of the grounds."""
    claims = [
        {"id": f"C{number}", "statement": "So.", "strength": "weak", "rests_on": [ground]}
        for number, ground in enumerate(grounds, start=1)
    ]
    return {"id": name, "date": "2026-03-06", "work": "LIT-7", "depth": "full", "claims": claims}


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_in_the_manual_prints_what_it_shows(empty, example):
    steps = re.findall(r"(?m)^\$ record (.*)\n((?:(?!\$ ).*\n)*)", SETUP + example)
    assert any(shown for _, shown in steps)
    for command, shown in steps:
        printed = empty.ok(*shlex.split(command)).out
        for line in shown.splitlines():
            assert line in printed


def test_one_correction_reads_as_one_problem_with_its_path_and_its_cure(corrected):
    report = corrected.ok("validate").out
    assert report.startswith("NOTE-4.K1: NOTE-4.C1 was found wrong. 2 entries to look at:")
    assert "NOTE-4.K1 → NOTE-4.B1 → ROW-12.P1" in report
    assert "record review ROW-12 --of NOTE-4.K1" in report
    assert "**[stale]**" in corrected.ok("render", "--row", "12").out


def test_impact_gives_each_dependent_with_the_step_before_it(corrected):
    assert corrected.json("impact", "NOTE-4.C1")["dependents"] == [
        {"id": "NOTE-4.B1", "via": "NOTE-4.C1"},
        {"id": "ROW-12.P1", "via": "NOTE-4.B1"},
        {"id": "ROW-12", "via": "ROW-12.P1"},
    ]


def test_a_review_clears_all_beyond_it_and_is_shown(corrected):
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Twelve will do.")
    assert corrected.findings() == []
    assert "Twelve will do." in corrected.ok("render", "--row", "12").out


def test_a_repeated_or_needless_review_writes_nothing(corrected):
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Twelve will do.")
    before = corrected.files()
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Again.")
    never_stale = corrected.run("review", "ROW-12.P2", "--of", "NOTE-4.K1", "--why", "So.")
    assert never_stale.code == 1
    assert corrected.files() == before


def test_what_another_review_cleared_can_be_reviewed_but_not_what_was_never_reached(corrected):
    corrected.add({"id": "ROW-1", "date": "2026-03-01", "title": "Apart", "verdict": "open"})
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "It holds.")
    corrected.ok("review", "ROW-12", "--of", "NOTE-4.K1", "--why", "So does this.")
    assert corrected.run("review", "ROW-1", "--of", "NOTE-4.K1", "--why", "So.").code == 1


def test_a_rows_own_correction_reaches_a_part_that_rests_on_it_but_never_the_row(moss, marks):
    moss.replace("ROW-12", "verdict: novel}", "verdict: novel, rests_on: [P1]}")
    moss.ok("correct", "ROW-12.P1.verdict", "--now", "open", *WHY)
    assert moss.stale() == {("ROW-12.K1", "ROW-12.P2")}
    assert "stale" not in marks("ROW-12")


@pytest.mark.parametrize(
    ("target", "value"),
    [("NOTE-4.B1.part", "P2"), ("NOTE-4.draft", "true")],
    ids=["moved", "a draft again"],
)
def test_a_part_that_loses_a_bearing_goes_stale(moss, target, value):
    moss.ok("correct", target, "--now", value, *WHY)
    assert ("NOTE-4.K1", "ROW-12.P1") in moss.stale()


def test_what_rests_on_a_whole_entry_or_on_one_stale_item_goes_stale_with_it(moss):
    moss.add(note_with_claims("NOTE-5", "NOTE-4.C1", "NOTE-4.C1"))
    moss.add(note_with_claims("NOTE-6", "NOTE-5", "NOTE-5.C2"))
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", *WHY)
    assert {("NOTE-4.K1", "NOTE-6.C1"), ("NOTE-4.K1", "NOTE-6.C2")} <= moss.stale()


@pytest.mark.parametrize("field", ["title", "published", "pages", "summary", "status"])
def test_correcting_a_works_field_challenges_nothing_but_is_in_the_rows_history(moss, field):
    moss.append("ROW-12", "rests_on: [LIT-7]\n")
    value = "rejected" if field == "status" else "2001"
    moss.ok("correct", f"LIT-7.{field}", "--now", value, *WHY)
    assert moss.stale() == set()
    assert len(moss.json("log", "--row", "12")["changes"]) == 1


def test_a_work_falls_with_a_field_that_is_declared_to_challenge_but_not_with_a_section(moss):
    moss.write("record.yaml", "kinds: {LIT: {fields: {sample: {challenges: true}}}}\n")
    moss.append("LIT-7", "sample: Ten.\nsections: {Context: Old.}\n")
    moss.ok("correct", "LIT-7.context", "--now", "New.", *WHY)
    assert moss.stale() == set()
    moss.ok("correct", "LIT-7.sample", "--now", "Two.", *WHY)
    assert ("LIT-7.K2", "NOTE-4.C1") in moss.stale()
