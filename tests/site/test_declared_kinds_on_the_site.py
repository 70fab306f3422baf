"""A declared kind has its own title, index and pictures, and can be all that a record holds."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sites import built, dead_links

SETTINGS = """\
format: 1
title: Roof notebook
kinds:
  THEORY:
    name: account
    title: Accounts <b>& guesses</b>
    fields:
      status: {values: [proposed, active, rejected], retired: [rejected]}
      weight: {type: number}
      never_filled: {}
    links:
      rivals: {to: THEORY}
  CASE: {name: case}
"""
ACCOUNTS = [
    {"title": "Capillarity", "status": "active", "weight": "0.5", "summary": "Gaps *hold* rain."},
    {"title": "Swelling", "status": "proposed", "weight": "0.25", "rivals": ["THEORY-1"]},
    {"title": "Dew", "status": "rejected", "weight": "10", "summary": "<img src=x> %% ask Bo %%"},
]


@pytest.fixture
def notebook(empty):
    (empty.root / "record.yaml").write_text(SETTINGS)
    for fields in ACCOUNTS:
        flags = []
        for name, value in fields.items():
            flags += [f"--{name}", value if isinstance(value, str) else value[0]]
        empty.ok("new", "account", "--ready", *flags)
    return empty


def tabs(page_text):
    menu = page_text.partition('<nav aria-label="Site">')[2].partition("</nav>")[0]
    return re.findall(r">([^<]+)</a>", menu)


def test_with_no_rows_the_home_page_shows_what_there_is_and_no_tab_is_empty(notebook):
    site = built(notebook)
    title = "Accounts &lt;b&gt;&amp; guesses&lt;/b&gt;"
    assert tabs(site["index.html"]) == ["Home", title, "Graph", "Search"]
    assert "3 entries" in site["index.html"]
    assert "Capillarity" in site["index.html"]
    assert "No rows" not in site["index.html"]
    assert dead_links(site) == []


def test_a_first_entry_brings_its_tab_to_every_page_of_a_rebuilt_site(notebook):
    built(notebook)
    notebook.ok("new", "case", "--title", "The barn", "--tags", "roofs", "--ready")
    rebuilt = built(notebook)
    assert {"Case", "Tags"} <= set(tabs(rebuilt["THEORY-1.html"]))
    assert rebuilt == built(notebook, into="fresh")


def test_the_index_has_summaries_and_a_column_for_each_field_in_use(notebook):
    index = built(notebook)["kind_account.html"]
    headings = re.findall(r"<th[^>]*>([^<]+)</th>", index)
    assert headings == ["Id", "Title and summary", "Status", "Weight", "Rivals", "Filed"]
    assert "Gaps hold rain." in index
    assert "<img" not in index
    assert "ask Bo" not in index


def test_an_entry_is_drawn_among_its_neighbours_under_the_title_of_its_kind(notebook):
    site = built(notebook)
    for page in ("THEORY-1.html", "THEORY-2.html", "graph.html"):
        assert 'data-relation="rivals" data-from="THEORY-2" data-to="THEORY-1"' in site[page]
        assert ">Accounts &lt;b&gt;&amp; guesses&lt;/b&gt;</text>" in site[page]
    assert "<svg" not in site["THEORY-3.html"]


def test_the_index_is_filtered_by_field_and_by_words_and_sorted_by_number(notebook, browser):
    built(notebook)
    page = browser.new_page()
    page.goto((notebook.root / "_site/kind_account.html").as_uri())
    shown = page.locator("tbody tr:visible td.id")
    assert Axe().run(page).violations_count == 0

    page.get_by_role("button", name="Weight").click()
    expect(shown).to_have_text(["THEORY-2", "THEORY-1", "THEORY-3"])
    page.get_by_label("Status").select_option("proposed")
    page.reload()
    expect(shown).to_have_text(["THEORY-2"])
    page.get_by_label("Status").select_option("")
    page.get_by_label("Words").fill("rain")
    expect(shown).to_have_text(["THEORY-1"])
