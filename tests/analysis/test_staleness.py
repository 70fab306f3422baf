import re
import shlex

import pytest
from generate import random_record
from plain_staleness import plain_staleness
from support import PROJECT


@pytest.mark.parametrize("seed", range(150))
def test_staleness_agrees_with_a_plain_reading_of_the_rules(empty, seed):
    entries = random_record(seed)
    empty.add(*entries.values())
    assert empty.errors() == []
    assert empty.stale() == plain_staleness(entries)


def test_the_random_records_are_not_trivial():
    assert sum(len(plain_staleness(random_record(seed))) for seed in range(10)) > 100


@pytest.fixture
def corrected(moss):
    moss.ok(
        "correct",
        "NOTE-4.C1",
        "--was",
        "twenty",
        "--now",
        "twelve",
        "--kind",
        "error",
        "--why",
        "So.",
        "--date",
        "2026-04-10",
    )
    return moss


def test_one_correction_reads_as_one_problem_with_its_path_and_its_cure(corrected):
    text = corrected.ok("validate").out
    assert text.startswith("NOTE-4.K1: NOTE-4.C1 was found wrong. 2 entries to look at:")
    assert (
        "NOTE-4.K1 → NOTE-4.B1 → ROW-12.P1" in text
        and "record review ROW-12 --of NOTE-4.K1" in text
    )
    assert corrected.json("impact", "NOTE-4.C1")["dependents"] == [
        {"id": "NOTE-4.B1", "via": "NOTE-4.C1"},
        {"id": "ROW-12.P1", "via": "NOTE-4.B1"},
        {"id": "ROW-12", "via": "ROW-12.P1"},
    ]
    assert "**[stale]**" in corrected.ok("render", "--row", "12").out


def test_a_review_clears_downstream_and_is_shown(corrected):
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Twelve will do.")
    assert (
        corrected.findings() == []
        and "Twelve will do." in corrected.ok("render", "--row", "12").out
    )
    before = corrected.files()
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Again.")
    assert (
        corrected.run("review", "ROW-12.P2", "--of", "NOTE-4.K1", "--why", "Never stale.").code == 1
    )
    assert corrected.files() == before


def test_withdrawing_a_withdrawal_reinstates(moss):
    moss.ok("correct", "NOTE-4", "--kind", "withdrawal", "--why", "Wrong paper.")
    assert {"stale", "unread-source", "unsupported-verdict"} == set(moss.rules())
    assert "~~The mechanism is measured here.~~" in moss.ok("render").out
    moss.ok("correct", "NOTE-4.K1", "--kind", "withdrawal", "--why", "Right paper.")
    assert moss.findings() == []


def test_the_publishers_dates_order_a_retraction_against_a_reinstatement(moss):
    moss.append(
        "LIT-7",
        """\
        notices:
          - {id: N1, date: 2026-06-01, issued: 2025, kind: reinstatement}
          - {id: N2, date: 2026-06-02, issued: 2024-11, kind: retraction}
        """,
    )
    assert moss.findings() == []
    moss.replace("LIT-7", "2024-11", "2026-01")
    assert moss.rules() == ["retracted-source"] * 2 and "**[retracted]**" in moss.ok("render").out


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "verdict: novel",
            "verdict: known",
            [("verdict-conflict", "ROW-12"), ("unsupported-verdict", "ROW-12.P2")],
        ),
        ("verdict: known", "verdict: narrow", [("verdict-conflict", "ROW-12.P1")]),
        (
            "role: owns",
            "role: contradicts",
            [("verdict-conflict", "ROW-12.P1"), ("unsupported-verdict", "ROW-12.P1")],
        ),
        (
            "    part: P1\n",
            "",
            [
                ("verdict-conflict", "ROW-12"),
                ("uncited-prior-art", "ROW-12.P2"),
                ("verdict-conflict", "ROW-12.P2"),
            ],
        ),
    ],
)
def test_the_audit(moss, old, new, expected):
    moss.replace("ROW-12" if "verdict" in old else "NOTE-4", old, new)
    assert sorted((one["rule"], one["id"]) for one in moss.findings()) == sorted(expected)


START, *EXAMPLES = re.findall(
    r"(?s)```console\n(.*?)```", (PROJECT / "docs/staleness.md").read_text()
)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_examples(empty, example):
    for command, shown in re.findall(r"(?m)^\$ record (.*)\n((?:(?!\$ ).*\n)*)", START + example):
        said = empty.ok(*shlex.split(command)).out
        assert [line for line in shown.splitlines() if line not in said] == []


def test_what_is_reviewed_can_be_reviewed_again_but_not_what_was_never_reached(corrected):
    corrected.add({"id": "ROW-1", "date": "2026-03-01", "title": "Apart", "verdict": "open"})
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "It holds.")
    corrected.ok("review", "ROW-12", "--of", "NOTE-4.K1", "--why", "So does this.")
    assert corrected.run("review", "ROW-1", "--of", "NOTE-4.K1", "--why", "So.").code


def test_a_rows_own_correction_reaches_a_part_that_rests_on_it_but_never_the_row(moss):
    moss.replace("ROW-12", "verdict: novel}", "verdict: novel, rests_on: [P1]}")
    moss.ok("correct", "ROW-12.P1.verdict", "--now", "open", "--kind", "error", "--why", "So.")
    assert moss.stale() == {("ROW-12.K1", "ROW-12.P2")}
    assert "stale" not in moss.json("show", "ROW-12")["marks"]
