"""Long chains of claims and of rows."""

import re

import pytest
from samples import text_of
from support import WHY


def chain_of_claims(length):
    """NOTE-5, whose first claim rests on NOTE-4.C1 and each other on the one before."""
    claims = []
    ground = "NOTE-4.C1"
    for number in range(1, length + 1):
        claim = f"C{number}"
        claims.append({"id": claim, "statement": "So.", "strength": "weak", "rests_on": [ground]})
        ground = claim
    note = {"id": "NOTE-5", "date": "2026-03-06", "work": "LIT-7", "depth": "full"}
    return note | {"claims": claims}


def row(name, rests_on):
    return {"id": name, "date": "2026-03-06", "title": "A", "verdict": "open", "rests_on": rests_on}


def chain_of_rows(last):
    """ROW-20, which rests on ROW-12, and rows up to the last that each rest on the one before."""
    rows = [row("ROW-20", rests_on="ROW-12")]
    for number in range(21, last + 1):
        rows.append(row(f"ROW-{number}", rests_on=f"ROW-{number - 1}"))
    return rows


def history_of(folder, name):
    return [change["id"] for change in folder.json("show", name)["history"]]


def words_of_row_page(folder, path):
    body = re.search(r"(?s)<h2>.*?(?=<h2>Pointed at|</main>)", folder.read(path))[0]
    return text_of(body).split()


@pytest.mark.parametrize(
    ("length", "steps"),
    [
        (1, "NOTE-5.C1"),
        (5, "NOTE-5.C1 → NOTE-5.C2 → NOTE-5.C3 → NOTE-5.C4 → NOTE-5.C5"),
        (6, "NOTE-5.C1 → NOTE-5.C2 → NOTE-5.C3 → (1 more) → NOTE-5.C5 → NOTE-5.C6"),
        (40, "NOTE-5.C1 → NOTE-5.C2 → NOTE-5.C3 → (35 more) → NOTE-5.C39 → NOTE-5.C40"),
    ],
)
def test_only_the_ends_of_a_long_path_are_shown(moss, length, steps):
    last_claim = f"NOTE-5.C{length}"
    moss.add(chain_of_claims(length), row("ROW-1", last_claim), row("ROW-2", last_claim))
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", *WHY)
    messages = {finding["id"]: finding["message"] for finding in moss.findings()}
    for name in ("ROW-1", "ROW-2"):
        assert f": NOTE-4.K1 → {steps} → {name}. " in messages[name]


def test_a_path_starts_at_the_bearing_that_was_corrected(moss):
    moss.ok("correct", "NOTE-4.B1.text", "--now", "Other.", *WHY)
    assert ": NOTE-4.K1 → NOTE-4.B1 → ROW-12.P1. " in moss.findings()[0]["message"]


@pytest.fixture
def corrected_chain(moss):
    moss.add(*chain_of_rows(last=39))
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", "--date", "2026-04-01", *WHY)
    moss.ok("correct", "ROW-30.verdict", "--now", "novel", "--date", "2026-05-01", *WHY)
    return moss


def test_each_row_of_a_chain_has_the_history_and_the_works_of_all_beneath_it(corrected_chain):
    assert history_of(corrected_chain, "ROW-29") == ["NOTE-4.K1"]
    assert history_of(corrected_chain, "ROW-39") == ["NOTE-4.K1", "ROW-30.K1"]
    assert len(corrected_chain.json("show", "LIT-7")["rows"]) == 21


def test_a_deep_rows_past_page_says_what_the_whole_site_said_on_that_day(corrected_chain):
    corrected_chain.ok("site")
    corrected_chain.ok("site", "--as-of", "2026-04-01", "-o", "then")
    past_page = words_of_row_page(corrected_chain, "_site/ROW-39-on.2026-04-01.html")
    assert past_page == words_of_row_page(corrected_chain, "then/ROW-39.html")
    assert "NOTE-4.K1" in past_page
    assert "ROW-30.K1" not in past_page


def test_a_chain_of_a_thousand_rows_does_not_overflow_the_stack(moss):
    moss.add(*chain_of_rows(last=1019))
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", *WHY)
    assert history_of(moss, "ROW-1019") == ["NOTE-4.K1"]


def test_rows_that_are_each_others_evidence_share_their_history_and_works(moss):
    moss.add(row("ROW-1", rests_on="ROW-12"))
    moss.replace("NOTE-4", "    support:", "    rests_on: [ROW-1]\n    support:")
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", *WHY)
    assert history_of(moss, "ROW-1") == ["NOTE-4.K1"]
    assert moss.json("show", "LIT-7")["rows"] == ["ROW-1", "ROW-12"]
