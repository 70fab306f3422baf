"""A row's pages for past days: what they show, what they mark, and where their links lead."""

import re

from samples import text_of
from sites import built, dead_links
from support import WHY


def steps_of(page):
    return re.findall(r'#days"[^>]*>(\d{4}-\d\d-\d\d|today)', page)


def test_the_day_of_a_review_far_beneath_a_row_is_a_step_and_the_days_before_are_stale(moss):
    row = {"id": "ROW-13", "date": "2026-03-06", "title": "Roofs", "verdict": "open"}
    moss.add(row | {"rests_on": ["ROW-12.P1"]})
    moss.ok("correct", "NOTE-4.C1", "--now", "Twelve times.", *WHY, "--date", "2026-03-10")
    moss.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Holds.", "--date", "2026-03-15")
    site = built(moss)
    assert steps_of(site["ROW-13.html"]) == ["2026-03-06", "2026-03-10", "2026-03-15"]
    assert 'class="mark stale"' in site["ROW-13-on.2026-03-10.html"]
    assert 'class="mark stale"' not in site["ROW-13.html"]


def test_a_past_day_names_a_work_as_it_was_then_and_says_what_differs_today(moss):
    moss.ok("correct", "LIT-7.published", "--now", "2021", *WHY, "--date", "2026-04-01")
    page = built(moss)["ROW-12-on.2026-03-05.html"]
    differences = re.search("(?s)<aside.*</aside>", page)[0]
    assert "then2019-05 today2021" in text_of(differences)
    assert "2021" not in page.replace(differences, "")


def test_a_correction_leads_to_its_place_on_the_day_before_which_leads_back(moss):
    moss.ok("correct", "ROW-12.P2.verdict", "--now", "known", *WHY, "--date", "2026-04-01")
    site = built(moss)
    assert 'href="ROW-12-on.2026-03-05.html#ROW-12.P2">the day before' in site["ROW-12.html"]
    past = site["ROW-12-on.2026-03-05.html"]
    assert re.findall(r'numbered differs" id="([^"]+)"', past) == ["ROW-12.P2"]
    assert '<a href="ROW-12.html">Back to today</a>' in past
    assert 'href="ROW-12.html#ROW-12.P' not in past


def test_a_past_days_address_survives_a_rename(moss):
    addresses = [name for name in built(moss) if name.startswith("ROW-12-on.")]
    assert addresses
    moss.ok("rename", "ROW-12", "ROW-sponge")
    site = built(moss)
    for address in addresses:
        assert f'href="{address.replace("ROW-12", "ROW-sponge")}"' in site[address]
    assert dead_links(site) == []
