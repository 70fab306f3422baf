"""What a write says has gone stale, and whether its advice works."""

import re
import shlex

import pytest
from support import WHY

ANSWERS = {"TEXT": "Reworded in view of it.", "VERDICT": "open", "…": "Looked again."}
DISPUTING = """\
id: NOTE-5
date: 2026-03-09
work: LIT-7
depth: full
claims:
  - {id: C1, statement: Cushions shed water., strength: weak}
"""


def obey(folder, advice):
    """Runs the first `correct` call in the advice, with its placeholders filled in."""
    call = re.search("`record (correct [^`]+)`", advice)[1]
    return folder.ok(*[ANSWERS.get(word, word) for word in shlex.split(call)])


def test_obeying_the_advice_after_each_correction_leaves_nothing_stale(moss):
    result = moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)

    result = obey(moss, result.out)
    assert {cause for cause, _ in moss.stale()} == {"NOTE-4.K2"}

    result = obey(moss, result.out)
    assert "Nothing has gone stale." in result.out
    assert moss.stale() == set()


@pytest.mark.parametrize(
    "dependent",
    [
        "{id: ROW-3, date: 2026-03-06, title: Roofs, verdict: novel, rests_on: [NOTE-4.C1]}",
        "{id: IDEA-1, date: 2026-03-06, title: Roofs, rests_on: [NOTE-4.C1]}",
        "{id: NOTE-5, date: 2026-03-06, work: LIT-7, depth: full,"
        " errata: [{id: E1, where: p. 2, rests_on: [NOTE-4.C1]}]}",
    ],
)
def test_obeying_a_stale_finding_ends_it_for_each_kind_of_dependent(moss, dependent):
    moss.append("record.yaml", "kinds: {IDEA: {name: idea}}\n")
    moss.add(dependent)
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)

    def findings_on_it():
        entry_id = re.search(r"[A-Z]+-\d+", dependent)[0]
        return [found for found in moss.findings() if found["cause"] and found["id"] == entry_id]

    (finding,) = findings_on_it()
    obey(moss, finding["message"])

    assert findings_on_it() == []


def test_adding_to_disputes_says_what_has_gone_stale(moss):
    moss.add(DISPUTING)

    result = moss.json("correct", "NOTE-5.C1.disputes", "--add", "NOTE-4.C1", *WHY)

    assert {(stale["cause"], stale["id"]) for stale in result["stale"]} == {
        ("NOTE-5.C1", "NOTE-4.B1"),
        ("NOTE-5.C1", "ROW-12.P1"),
        ("NOTE-5.C1", "ROW-12"),
    }


def test_withdrawing_a_reinstatement_says_what_is_stale_again(moss):
    moss.ok("new", "notice", "LIT-7", "--kind", "retraction")
    moss.ok("new", "notice", "LIT-7", "--kind", "reinstatement")
    assert moss.stale() == set()

    result = moss.ok("correct", "LIT-7.N2", "--kind", "withdrawal", "--why", "Another paper's.")

    assert "stale: LIT-7.N1 → NOTE-4.C1" in result.out


def test_a_new_notice_says_what_has_gone_stale_and_prints_only_its_id(moss):
    result = moss.ok("new", "notice", "vale2019water", "--kind", "retraction", "--issued", "2025")

    assert result.out == "LIT-7.N1\n"
    assert "stale: LIT-7.N1 → ROW-12.P1 → ROW-12" in result.err
    assert "--source LIT-7.N1" in result.err
    assert "retracted" in moss.json("show", "LIT-7")["marks"]


def test_an_agents_reinstatement_is_only_proposed(moss):
    moss.append("record.yaml", "contributors: {ana: {name: Ana}, bot: {agent: true}}\n")
    moss.ok("new", "notice", "LIT-7", "--kind", "retraction", "--by", "bot")

    result = moss.ok("new", "notice", "LIT-7", "--kind", "reinstatement", "--by", "bot")

    assert "record signoff LIT-7.N2" in result.err
    assert "retracted" in moss.json("show", "LIT-7")["marks"]
    moss.ok("signoff", "LIT-7.N2", "--by", "ana")
    assert "retracted" not in moss.json("show", "LIT-7")["marks"]
