"""What the map tells a reader who has seen no other page."""

import csv
import html
import io
import re

import pytest
from sites import built
from support import WHY

FORMS = ["text", "markdown", "pandoc", "latex", "html", "site"]
# Where each format's map ends, and its rows in full begin.
ENDS = {"text": "═", "markdown": "\n## ", "pandoc": "\n## ", "html": "<article>"}
# How a work is named in the formats whose style of citation supplies the year.
CITED = {
    "pandoc": "Bennett [-@bennett2002notes]",
    "latex": r"\citework{bennett2002notes}{Bennett 2002}",
}


def words_of_the_map(folder, form):
    if form == "site":
        text = built(folder)["index.html"]
    else:
        text = folder.ok("render", "--format", form).out
    if form in ENDS:
        text = text.partition(ENDS[form])[0]
    if form in ("site", "html"):
        text = html.unescape(re.sub("(?s)<style.*?</style>|<[^>]*>", "", text))
    return " ".join(text.split())


def answer(folder):
    return folder.json("render")["rows"][0]["answer"]


@pytest.mark.parametrize("form", FORMS)
def test_the_map_gives_each_statement_and_conclusion(example, form):
    words = words_of_the_map(example, form)
    for expected in (
        "Erasing a bit has a cost.",
        "P4 is possibly new",
        "Nothing is left that is new.",
        f"contradicted by {CITED.get(form, 'Bennett 2002')}",
        "is cited but unread, and earlier",
        "new, but near earlier work",
        "each part was found in some work",
    ):
        assert expected in words


def test_the_table_gives_the_state_of_each_part_of_the_example(example):
    lines = csv.DictReader(io.StringIO(example.ok("render", "--format", "csv").out))
    states = {line["part"]: line["state"] for line in lines}
    assert states.pop("ROW-12.P4") == "not-found"
    assert states.pop("ROW-13.P3") == "contradicted"
    assert list(states.values()) == ["owned"] * 5


def test_the_home_page_counts_only_the_works_compared_and_the_findings_listed(example):
    pages = built(example)
    assert "compared with 7 works of the 14" in pages["index.html"]
    counted = int(re.search(r"(\d+) open findings", pages["index.html"])[1])
    assert pages["ROW-12.html"].count('<span class="rule">') == counted


def test_the_site_shows_a_referee_no_command(example):
    example.ok("correct", "NOTE-306.C1", "--now", "It is bounded.", *WHY, "--by", "owner")
    pages = built(example)
    for name in ("ROW-12.html", "NOTE-306.html", "findings.html"):
        assert "stale, since" in pages[name]
        assert not re.search("record (correct|review|new|next)", pages[name]), name


def test_a_restated_row_is_in_doubt_and_is_filed_under_stale(moss):
    moss.ok("correct", "ROW-12.P1.statement", "--now", "Cushions store heat.", *WHY)
    page = built(moss)["index.html"]
    assert "in doubt: the idea has been restated" in page
    assert "first in" not in page
    assert 'data-state="stale"' in page


def test_a_withdrawn_row_says_so_and_nothing_of_novelty(moss):
    moss.ok("correct", "ROW-12", "--kind", "withdrawal", "--why", "Dropped.")
    words = words_of_the_map(moss, "site")
    assert "This idea has been withdrawn." in words
    assert not re.search("possibly new|may be new|first in|not looked into", words)


def test_an_unread_work_qualifies_only_the_part_that_cites_it(moss):
    moss.add({"id": "LIT-2", "date": "2026-03-02", "title": "Bogs", "published": "2001"})
    moss.replace("ROW-12", "verdict: novel", "verdict: novel, cites: [LIT-2]")
    first, second = (part["brief"]["text"] for part in answer(moss)["parts"])
    assert first == "first in Vale & de la Torre 2019 (LIT-7)"
    assert second.endswith("(LIT-2) is cited but unread")


def test_a_disputed_claim_is_named_and_not_graded_even_after_a_review(moss):
    moss.add({"id": "LIT-2", "date": "2026-03-02", "title": "Bogs"})
    moss.ok("new", "note", "--work", "LIT-2", "--depth", "full", "--ready", "--id", "5")
    dispute = ("--statement", "They do not.", "--strength", "weak", "--disputes", "NOTE-4.C1")
    moss.ok("new", "claim", "NOTE-5", *dispute)
    moss.ok("review", "NOTE-4.B1", "--of", "NOTE-5.C1", "--why", "It still holds.")
    full = answer(moss)["parts"][0]["full"]["text"]
    assert full.startswith("First in")
    assert full.endswith("the finding rests on NOTE-4.C1 (disputed).")


@pytest.mark.parametrize(("issued", "when"), [("2025", "in 2025"), ("2025-06-09", "on 2025-06-09")])
def test_a_retraction_is_dated_as_its_publisher_dated_it(moss, issued, when):
    notice = f"{{id: N1, date: 2026-04-01, kind: retraction, issued: {issued}}}"
    moss.append("LIT-7", f"notices: [{notice}]\n")
    assert f"was retracted {when}, as recorded on 2026-04-01" in answer(moss)["again"][-1]["text"]


def test_a_bearing_on_a_row_does_not_own_a_part_that_came_later(moss):
    moss.replace("NOTE-4", "    part: P1\n", "")
    assert moss.json("render")["rows"][0]["bearings"][0]["subject"] == "the whole row"
    moss.ok("new", "part", "ROW-12", "--statement", "Slates stay cool.")
    assert "owns P1 and P2\n" in moss.ok("render", "--row", "12", "--format", "markdown").out
