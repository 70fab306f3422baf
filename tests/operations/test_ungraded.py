"""A claim that is only a quotation, and its first grade."""

import html
import re

import pytest

QUOTES = [
    "It costs $5, or $6 with 2*3*4 _free_ parts.",
    "See LIT-99, NOTE-4.C9 and row 12.",
    "1. A <b>tag</b> &amp; a [link](x), with `ticks` and a \\ sign.",
    "# of samples ~~ 4, p < 0.05 [12] ~~",
]


@pytest.mark.parametrize("quote", QUOTES)
def test_a_quotation_alone_makes_a_claim_that_reads_as_the_paper_does(moss, quote):
    moss.ok("new", "claim", "NOTE-4", "--quote", quote)
    claim = moss.json("show", "NOTE-4.C2")
    assert (claim["strength"], claim["quote"]) == ("ungraded", quote)
    assert moss.findings() == []
    moss.ok("set", "NOTE-4.C2.quote", "")
    page = moss.ok("render", "--note", "NOTE-4", "--format", "html").out
    assert quote in html.unescape(re.sub("<[^>]*>", "", page))


def with_a_row_on_an_ungraded_claim(moss):
    moss.replace("NOTE-4", "moderate", "ungraded")
    moss.commit()


@pytest.mark.parametrize(
    "command",
    [
        ("correct", "NOTE-4.C1.strength", "--now", "weak", "--why", "Read the table."),
        ("set", "NOTE-4.C1.strength", "weak"),
    ],
)
def test_a_first_grade_needs_no_kind_and_challenges_nothing(moss, command):
    with_a_row_on_an_ungraded_claim(moss)
    moss.ok(*command)
    assert moss.stale() == set()
    assert moss.silent() == []
    assert moss.json("show", "NOTE-4.C1", "--as-of", "2026-04-01")["strength"] == "ungraded"


def test_a_second_grade_needs_a_reason(moss):
    assert "only with a correction" in moss.commit().run("set", "NOTE-4.C1.strength", "weak").err


def test_a_first_grade_by_hand_is_dated_as_new_knowledge(moss):
    with_a_row_on_an_ungraded_claim(moss)
    moss.replace("NOTE-4", "ungraded", "strong")
    moss.ok("correct", "--from-diff")
    assert "kind: clarification" in moss.read("NOTE-4")
    assert moss.stale() == set()
    assert moss.silent() == []


def test_taking_a_grade_back_is_a_change(moss):
    moss.commit().replace("NOTE-4", "moderate", "ungraded")
    assert moss.run("correct", "--from-diff").code != 0
