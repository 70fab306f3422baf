"""Each small combination of evidence and verdicts has the state, and the words, that it should.

Every single reading is tried. Pairs of readings are sampled, and a long run takes more of them.
"""

import itertools
import json
import random
import re

import pytest
from plain_novelty import CLAIMS, FILED, PAPER, QUOTATIONS, ROLES, VERDICTS, WORKS, Case, Reading
from support import long_run, scaled

import record

pytestmark = long_run

# What a part's answer says in each state, and says in no other.
HEADLINES = {
    "withdrawn": r"^withdrawn",
    "owned": r"^first ",
    "in-doubt": r"^found in .* but in doubt: \w",
    "contradicted": r"^(contradicted by|held to be refuted)",
    "credited": r"^[^;]* credits? it to [^;]*LIT-0\), which is unread",
    "held-known": r"^held to be known",
    "not-found": r"^not in the \d works? compared",
    "not-compared": r"^not looked into",
}
CALLED_NEW = "possibly new|may be new"
NOTHING_NEW = "Nothing is left that is new"


def all_readings():
    for role, claim, quotation, work in itertools.product(ROLES, CLAIMS, QUOTATIONS, WORKS):
        if claim != "none" or quotation == "none":
            yield Reading(role, claim, quotation, work)


def single_readings():
    """The verdict comes into it only where the evidence does not decide."""
    verdicts = scaled(usual=["open"], long=VERDICTS)
    return [
        Case((reading,), part_verdict=verdict) for reading in all_readings() for verdict in verdicts
    ]


def verdicts_and_withdrawals():
    evidence = [
        (),
        (Reading("absent"),),
        (Reading("owns"),),
        (Reading("related", credits=True),),
    ]
    cases = []
    for readings, row, part in itertools.product(evidence, VERDICTS, (None, *VERDICTS)):
        cases.append(Case(readings, row, part))
    for readings, row in itertools.product(evidence, VERDICTS):
        cases.append(Case(readings, row, "open", sibling_verdict="novel"))
    for readings, withdrawn in itertools.product(evidence, ("row", "part")):
        cases.append(Case(readings, "novel", "novel", "open", withdrawn))
    return cases


def pairs_of_readings():
    rng = random.Random(0)

    def any_reading():
        claim = rng.choice(CLAIMS)
        return Reading(
            role=rng.choice([*ROLES, "owns", "owns"]),
            claim=claim,
            quotation="none" if claim == "none" else rng.choice(QUOTATIONS),
            work=rng.choice([*WORKS, "sound"]),
            year=rng.choice(["2010", "2019"]),
            credits=rng.random() < 0.2,
            is_withdrawn=rng.random() < 0.1,
        )

    return [
        Case((any_reading(), any_reading()), rng.choice(VERDICTS), rng.choice((None, *VERDICTS)))
        for _ in range(1200)
    ]


def named_in(text):
    return set(re.findall(r"LIT-\w+", text))


def check_state(case, number, row):
    holder = row["parts"][0] if case.part_verdict else row
    assert holder["state"] == case.state
    if case.withdrawn != "part":
        assert set(holder["compared"]) == case.works(number, lambda reading: reading.compares)
        column = row["chart"]["parts"][0]
        assert (column["state"], column["compared"]) == (holder["state"], holder["compared"])
        assert set(column["owners"]) == case.works(number, lambda reading: reading.role == "owns")


def check_answer(case, number, row):
    answer = row["answer"]["parts"][0]
    brief = answer["brief"]["text"]
    full = answer["full"]["text"]
    assert [state for state, words in HEADLINES.items() if re.search(words, brief)] == [case.state]
    if case.state == "withdrawn":
        assert full == "Withdrawn."
        return

    named_roles = ("owns", "precedes", "contradicts")
    must_be_named = case.works(number, lambda each: each.role in named_roles or each.credits)
    assert must_be_named <= named_in(brief) <= named_in(full)
    assert ("credit" in brief) == any(reading.credits for reading in case.live)
    if case.state == "not-found":
        compared = [reading for reading in case.live if reading.compares]
        assert f"the {len(compared)} work" in brief

    named = [reading for reading in case.live if reading.role in named_roles]
    if any(reading.quotation == "failed" for reading in named):
        assert "was not found in the paper" in brief
    if all(reading.quotation != "failed" for reading in case.live):
        assert "quotation" not in full
    if any(reading.work == "retracted" for reading in named):
        assert "[retracted]" in brief
    # The strong claim is the one that a case withdraws or disputes.
    if not any(reading.claim == "sound" and not reading.is_in_doubt for reading in named):
        assert "graded strong" not in full


def check_conclusion_and_chart(case, row):
    conclusion = row["answer"]["left"]["text"]
    assert bool(re.search(CALLED_NEW, conclusion)) == (case.state == "not-found")
    if case.state not in ("owned", "held-known", "contradicted"):
        assert NOTHING_NEW not in conclusion
    if case.state in ("owned", "held-known") and not case.sibling_verdict:
        assert NOTHING_NEW in conclusion
    remarks = [line["cells"][0]["remark"] for line in row["chart"]["works"]]
    assert any(remark.startswith("first") for remark in remarks) == (case.state == "owned")


@pytest.mark.parametrize("make", [single_readings, verdicts_and_withdrawals, pairs_of_readings])
def test_an_answer_says_what_the_plain_reference_allows_and_no_more(empty, make):
    cases = dict(enumerate(make(), start=1))
    empty.write("paper.txt", PAPER)
    empty.add({"id": "LIT-0", "date": FILED, "title": "Bogs", "published": "2001"})
    empty.add({"id": "LIT-rival", "date": FILED, "title": "Tanks"})
    for number, case in cases.items():
        for entry in case.entries(number):
            # JSON is YAML too, and is far quicker to write.
            empty.write(entry["id"], json.dumps(entry))
    assert empty.errors() == []

    notes = record.load(empty.root)
    for number, case in cases.items():
        row = notes.row(number)
        try:
            check_state(case, number, row)
            if case.withdrawn != "part":
                check_answer(case, number, row)
                check_conclusion_and_chart(case, row)
        except AssertionError as error:
            error.add_note(f"in {case}")
            raise
