"""The page of a pattern that has a title."""

import re

import pytest
import yaml
from sites import built, dead_links, files_matching

KINDS = {"THEORY": {"name": "account", "links": {"objects_to": {"to": "THEORY"}}}}
OBJECTIONS = {"match": "(a:THEORY)<-[:objects_to]-(b:THEORY)", "title": "Objections and replies"}
PAGE = "pattern_objections.html"


def declare(folder, **patterns):
    folder.write("record.yaml", yaml.safe_dump({"kinds": KINDS, "patterns": patterns}))


def theory(number, *objects_to, **fields):
    entry = {"id": f"THEORY-{number}", "date": "2026-03-06", "title": f"Account {number}"}
    return {**entry, "objects_to": [f"THEORY-{other}" for other in objects_to], **fields}


def tree_in(page):
    """Each line's level and number."""
    lines = re.findall(r'<li aria-level="(\d+)".*?href="THEORY-(\d+)\.html"', page, re.S)
    return [(int(level), int(number)) for level, number in lines]


@pytest.fixture
def argued(moss):
    declare(moss, objections=OBJECTIONS)
    moss.add(theory(1), theory(2, 1), theory(3, 2))
    return moss


def test_a_pattern_within_one_kind_is_a_tree_that_follows_edits(argued):
    site = built(argued)
    assert tree_in(site[PAGE]) == [(1, 1), (2, 2), (3, 3)]
    assert f'<a href="{PAGE}">Objections and replies</a>' in site["index.html"]
    assert dead_links(site) == []

    argued.add(theory(3, 1), theory(2, 1, title="Reworded"))
    site = built(argued)
    assert tree_in(site[PAGE]) == [(1, 1), (2, 2), (2, 3)]
    assert "Reworded" in site[PAGE]
    assert site == built(argued, into="_afresh")
    declare(argued)
    assert PAGE not in built(argued)


def test_a_circle_and_a_shared_branch_are_each_opened_once(argued):
    argued.add(theory(2, 1, 4), theory(4), theory(5, 6), theory(6, 5))
    page = built(argued)[PAGE]
    assert tree_in(page) == [(1, 1), (2, 2), (3, 3), (1, 4), (2, 2), (1, 5), (2, 6), (3, 5)]
    assert page.count("given above") == 2


def test_any_other_pattern_is_a_table(argued):
    match = "(p:part)<-[:owns]-(:bearing)-[:rests_on]->(c:claim)"
    declare(argued, owners={"match": match, "title": "<b>Owners</b>"}, bare={"match": match})
    site = built(argued)
    page = site["pattern_owners.html"]
    assert re.findall('<th scope="col">(.*?)<', page) == ["Part", "Claim"]
    assert "Cushions store water." in page
    assert 'href="NOTE-4.html#NOTE-4.C1"' in page
    assert files_matching(site, "<b>Owners|pattern_bare") == []
    assert dead_links(site) == []


def test_what_is_kept_off_the_site_is_not_on_the_page(argued):
    hidden = " <!-- secret -->"
    declare(
        argued,
        objections={**OBJECTIONS, "title": "Objections" + hidden, "warn": "Answer it." + hidden},
    )
    argued.add(theory(3, 2, title="Shown" + hidden), theory(4, 1, title="secret", draft=True))
    site = built(argued)
    assert tree_in(site[PAGE]) == [(1, 1), (2, 2), (3, 3)]
    assert "Answer it." in site["findings.html"]
    assert files_matching(site, "secret|THEORY-4") == []


def test_an_unpublished_entry_is_in_no_match(argued):
    declare(argued, objections={**OBJECTIONS, "warn": "Answer it."})
    argued.append("record.yaml", "unpublished: [THEORY-3]\n")
    site = built(argued)
    assert tree_in(site[PAGE]) == [(1, 1), (2, 2)]
    assert files_matching(site, "THEORY-3|Account 3") == []


def test_a_stopped_pattern_has_a_page_that_says_so(argued, monkeypatch):
    monkeypatch.setattr("record.analysis.matches.PATTERN_STEPS", 100)
    declare(argued, objections={**OBJECTIONS, "match": "(a:THEORY)-[:objects_to*999]->(b:THEORY)"})
    argued.add(theory(1, 1))
    assert "objections was stopped" in argued.ok("site").err
    assert "was stopped" in argued.read(f"_site/{PAGE}")


@pytest.mark.parametrize("entry", ["THEORY-2", "LIT-7", "NOTE-4", "ROW-12"])
def test_an_entrys_page_and_show_give_the_warnings_of_patterns(argued, entry):
    label = entry.partition("-")[0]
    declare(argued, lone={"match": f"(a:{label} {{id: '{entry}'}})", "warn": "Look at this."})
    assert "Look at this." in built(argued)[f"{entry}.html"]
    assert "Look at this." in argued.ok("show", entry).out
    assert "Look at this." not in argued.ok("show", "THEORY-1").out


def test_a_warning_leaves_a_page_when_another_entry_changes(argued):
    lone = "(a:THEORY) WHERE NOT (a)<-[:objects_to]-(:THEORY)"
    declare(argued, lone={"match": lone, "warn": "Nobody objects."})
    assert "Nobody objects." in built(argued)["THEORY-3.html"]
    argued.add(theory(4, 3))
    assert "Nobody objects." not in built(argued)["THEORY-3.html"]

    # The objection stands, though the site's readers cannot see it.
    argued.write("record.yaml", argued.read("record.yaml") + "unpublished: [THEORY-4]\n")
    site = built(argued)
    assert "THEORY-4.html" not in site
    assert files_matching(site, "Nobody objects") == []


def test_a_long_title_stands_once_on_its_line(argued):
    argued.add(theory(1, title="Capillarity " + "and more " * 12))
    assert built(argued)[PAGE].count("Capillarity") == 1


def test_a_record_with_no_map_offers_a_pattern_only_once_it_has_matches(empty):
    declare(empty, objections=OBJECTIONS)
    empty.add(theory(1), theory(2))
    assert PAGE not in built(empty)["index.html"]

    empty.add(theory(2, 1))
    site = built(empty)
    assert f'<a href="{PAGE}">Objections and replies</a>' in site["THEORY-1.html"]
    assert site == built(empty, into="_afresh")
