"""The story and chart of a row, the page of a work, and corrected passages."""

import re

import pytest
from samples import text_of
from sites import built, dead_links, files_matching
from support import WHY

RETRACTION = "notices: [{id: N1, date: 2026-06-01, kind: retraction}]\n"
KINDS = """\
kinds:
  THEORY:
    name: account
    links: {source: {to: [LIT, NOTE], depends: true}}
  LIT:
    fields: {status: {values: [deferred]}}
    links: {compared_against: {to: LIT}}
"""


def add_a_contradiction(folder):
    bearing = "  - {id: B2, row: 12, part: P1, role: contradicts, text: But not when dry.}\n"
    folder.replace("NOTE-4", "[C1]\n", "[C1]\n" + bearing)


def marked_passages(page):
    passages = re.findall(r'(?s)<(a|span) class="corrected"[^>]*>(.*?)</\1>', page)
    return [text_of(words) for _, words in passages]


def test_each_role_of_a_cell_leads_to_its_own_bearing_and_is_in_the_story(moss):
    add_a_contradiction(moss)
    page = built(moss)["ROW-12.html"]
    assert re.findall(r'href="#([^"]+)" class="role (\w+)', page) == [
        ("NOTE-4.B1", "owns"),
        ("NOTE-4.B2", "contradicts"),
    ]
    story = re.search("(?s)<svg.*?</svg>", page)[0]
    assert {"first", "contradicts"} <= set(re.findall(">([^<]+)</text>", story))


def test_the_story_and_chart_say_first_no_more_firmly_than_the_answer(moss):
    moss.add({"id": "LIT-1", "date": "2026-03-01", "title": "Unread", "published": "1990"})
    moss.replace("ROW-12", "[LIT-7]", "[LIT-7, LIT-1]")
    page = built(moss)["ROW-12.html"]
    assert "owns, first of those read" in page
    assert ">first</text>" not in page


def test_no_page_shows_a_referee_a_command(example):
    assert "record " in example.findings()[0]["message"]
    assert files_matching(built(example), r"record (review|correct|set|new|next) ") == []


def test_a_retracted_works_page_lists_every_row_and_each_link_to_it_is_marked(moss):
    moss.append("record.yaml", KINDS)
    moss.append("LIT-7", RETRACTION)
    moss.add({"id": "LIT-8", "date": "2026-03-02", "title": "Later", "cites": ["LIT-7"]})
    row = {"date": "2026-03-01", "title": "Idea", "verdict": "open", "cites": ["LIT-7"]}
    moss.add(*[{"id": f"ROW-{number}", **row} for number in range(100, 151)])
    site = built(moss)
    page = site["LIT-7.html"]
    assert len(re.findall(r'<p class="line"><a class="ref" href="ROW', page)) == 52
    assert "38 entries left out" in text_of(page)
    assert "active" not in text_of(page)
    assert "csltype" not in page
    assert re.search("<li>.*LIT-7.*retracted.*</li>", site["LIT-8.html"])


def test_the_pictures_draw_declared_kinds_and_links_and_tell_which_links_oppose(moss):
    moss.append("record.yaml", KINDS)
    day = {"date": "2026-03-06"}
    moss.add(
        {"id": "THEORY-1", **day, "title": "Wicking", "source": ["NOTE-4.C1"]},
        {"id": "LIT-8", **day, "title": "Turf", "compared_against": ["LIT-7"]},
        {"id": "LIT-9", **day, "title": "Dry moss", "disputes": ["LIT-7"]},
    )
    site = built(moss)
    for name in ("graph.html", "LIT-7.html"):
        lines = re.findall(r'data-relation="(\w+)" data-from="([^"]+)"(.*?) d=', site[name])
        is_dashed = {(source, relation): "7 3" in rest for relation, source, rest in lines}
        assert is_dashed == {
            ("ROW-12", "owns"): False,
            ("THEORY-1", "source"): False,
            ("LIT-8", "compared_against"): False,
            ("LIT-9", "disputes"): True,
        }


@pytest.mark.parametrize("target", ["summary", "B1.text", "C1.statement"])
def test_a_corrected_passage_is_marked_across_emphasis_ids_and_formulas(moss, target):
    text = "It is **very wet** in LIT-7 when $a+b$ holds, always."
    moss.ok("correct", f"NOTE-4.{target}", "--now", text, *WHY)
    passage = ("--was", "wet** in LIT-7 when $a+b$", "--now", "dry** in LIT-7 if $a+c$")
    moss.ok("correct", f"NOTE-4.{target}", *passage, *WHY)
    site = built(moss)
    assert marked_passages(site["NOTE-4.html"]) == ["dry", "in", "LIT-7", "if", "a+c"]
    assert dead_links(site) == []


def test_a_correction_within_a_formula_is_typeset_with_the_whole_formula(moss):
    moss.append(
        "NOTE-4", "macros: '\\newcommand{\\mass}{m}'\nsummary: 'So $\\mass \\le 2$ holds.'\n"
    )
    moss.ok("correct", "NOTE-4.summary", "--was", "\\le", "--now", "\\ge", *WHY)
    page = built(moss)["NOTE-4.html"]
    assert text_of(re.search('<dl class="diff">.*?</dl>', page)[0]) == "wasm≤2nowm≥2"
    assert marked_passages(page) == ["m≥2"]
