"""Long chains of claims and of rows."""

import re

import pytest
from samples import text_of
from support import WHY


def chain_of_claims(length):
    claims = [
        {
            "id": f"C{at}",
            "statement": "So.",
            "strength": "weak",
            "rests_on": [f"C{at - 1}" if at > 1 else "NOTE-4.C1"],
        }
        for at in range(1, length + 1)
    ]
    return {
        "id": "NOTE-5",
        "date": "2026-03-06",
        "work": "LIT-7",
        "depth": "full",
        "claims": claims,
    }


def row(number, ground):
    return {
        "id": f"ROW-{number}",
        "date": "2026-03-06",
        "title": "A",
        "verdict": "open",
        "rests_on": [ground],
    }


@pytest.mark.parametrize(
    ("length", "path"),
    [
        (1, "NOTE-5.C1 → ROW-1"),
        (5, "NOTE-5.C1 → NOTE-5.C2 → NOTE-5.C3 → NOTE-5.C4 → NOTE-5.C5 → ROW-1"),
        (6, "NOTE-5.C1 → NOTE-5.C2 → NOTE-5.C3 → (1 more) → NOTE-5.C5 → NOTE-5.C6 → ROW-1"),
        (40, "NOTE-5.C1 → NOTE-5.C2 → NOTE-5.C3 → (35 more) → NOTE-5.C39 → NOTE-5.C40 → ROW-1"),
    ],
)
def test_of_a_long_path_only_the_ends_are_given(moss, length, path):
    moss.add(chain_of_claims(length), row(1, f"NOTE-5.C{length}"), row(2, f"NOTE-5.C{length}"))
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", *WHY)
    paths = {
        one["id"]: re.search(r"NOTE-4\.K1 → (.*?)\. Correct", one["message"])
        for one in moss.findings()
    }
    assert (paths["ROW-1"][1], paths["ROW-2"][1]) == (path, path.replace("ROW-1", "ROW-2"))


def test_a_path_starts_at_the_bearing_that_was_corrected(moss):
    moss.ok("correct", "NOTE-4.B1.text", "--now", "Other.", *WHY)
    assert ": NOTE-4.K1 → NOTE-4.B1 → ROW-12.P1. " in moss.findings()[0]["message"]


def test_each_row_of_a_chain_has_the_history_and_the_past_of_all_beneath_it(moss):
    moss.add(row(20, "ROW-12"), *(row(number, f"ROW-{number - 1}") for number in range(21, 40)))
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", "--date", "2026-04-01", *WHY)
    moss.ok("correct", "ROW-30.verdict", "--now", "novel", "--date", "2026-05-01", *WHY)
    histories = {
        one: [change["id"] for change in moss.json("show", one)["history"]]
        for one in ("ROW-29", "ROW-39")
    }
    assert histories == {"ROW-29": ["NOTE-4.K1"], "ROW-39": ["NOTE-4.K1", "ROW-30.K1"]}
    assert len(moss.json("show", "LIT-7")["rows"]) == 21
    moss.ok("site")
    moss.ok("site", "--as-of", "2026-04-01", "-o", "then")
    step, whole = (
        text_of(re.search(r"(?s)<h2>.*?(?=<h2>Pointed at|</main>)", moss.read(page))[0]).split()
        for page in ("_site/ROW-39-on.2026-04-01.html", "then/ROW-39.html")
    )
    assert step == whole and "NOTE-4.K1" in step and "ROW-30.K1" not in step


def test_a_thousand_rows_deep(moss):
    moss.add(row(20, "ROW-12"), *(row(number, f"ROW-{number - 1}") for number in range(21, 1020)))
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", *WHY)
    assert [change["id"] for change in moss.json("show", "ROW-1019")["history"]] == ["NOTE-4.K1"]


def test_rows_that_are_each_others_evidence(moss):
    moss.add(row(1, "ROW-12"))
    moss.replace("NOTE-4", "    support:", "    rests_on: [ROW-1]\n    support:")
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", *WHY)
    assert [change["id"] for change in moss.json("show", "ROW-1")["history"]] == ["NOTE-4.K1"]
    assert moss.json("show", "LIT-7")["rows"] == ["ROW-1", "ROW-12"]
