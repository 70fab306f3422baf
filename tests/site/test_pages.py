"""What the site's pages hold, and that their links lead somewhere."""

import re
from xml.etree import ElementTree

import pytest
from samples import text_of
from sites import built, dead_links, files_matching
from support import WHY


def feed_of(site):
    return ElementTree.fromstring(site["corrections.xml"].encode())


@pytest.mark.parametrize(
    ("arguments", "has_the_late_note", "latest_change"),
    [
        ([], True, "Error in Xu & Raginsky 2017 (NOTE-306.B3.text)"),
        (["--as-of", "2026-10-01"], False, "Error in The thermodynamic bridge (ROW-13.P3.verdict)"),
    ],
)
def test_the_example_has_no_dead_link(example, arguments, has_the_late_note, latest_change):
    site = built(example, *arguments)
    assert dead_links(site) == []
    assert ("NOTE-780.html" in site) == has_the_late_note
    assert feed_of(site).findtext("{*}entry/{*}title") == latest_change


def test_a_note_shows_each_correction_beside_its_passage(example):
    page = built(example)["NOTE-306.html"]
    anchors = (".contribution", ".K1", ".key-insight", ".B3", ".K2", ".B4", ":errata")
    positions = [page.index(f'id="NOTE-306{anchor}"') for anchor in anchors]
    assert positions == sorted(positions)
    assert "the reader's own inference" in page


def test_a_works_page_shows_its_retraction_bibtex_rows_and_readings(moss):
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-06-01, kind: retraction}]\n")
    page = text_of(built(moss)["LIT-7.html"])
    assert "This work has been retracted." in page
    assert "@misc{vale2019water" in page
    assert "Moss as a roof sponge" in page
    assert "NOTE-4" in page


def test_hostile_text_stays_text_on_every_page_and_in_the_feed(hostile):
    site = built(hostile)
    assert files_matching(site, r'<script>|href="javascript|\x1b') == []
    assert dead_links(site) == []
    assert "{{ 7*7 }}" in feed_of(site).findtext("{*}entry/{*}summary")


def test_the_feed_keeps_its_ids_through_a_rename(moss):
    def feed_ids():
        return re.findall("<id>.*?</id>", built(moss)["corrections.xml"])

    moss.ok("correct", "NOTE-4.C1.support", "--now", "Table 3", *WHY)
    before = feed_ids()
    assert len(before) == 2
    moss.ok("rename", "NOTE-4", "NOTE-vale")
    assert feed_ids() == before


def test_a_page_stays_small_however_much_points_at_it(moss):
    text = "Words of a bearing. " * 20
    bearing = {"row": 12, "role": "related", "text": text, "rests_on": "NOTE-4.C1"}
    bearings = [{"id": f"B{number}", **bearing} for number in range(1, 1201)]
    note = {"id": "NOTE-5", "date": "2026-03-05", "work": "LIT-7", "depth": "full"}
    moss.add(note | {"bearings": bearings})
    site = built(moss)

    sizes = [len(page.encode()) for name, page in site.items() if name.endswith(".html")]
    assert max(sizes) < 300_000
    assert dead_links(site) == []
    row_parts = [page for name, page in site.items() if re.match(r"ROW-12[.~]", name)]
    assert "".join(row_parts).count('class="item bearing') == len(bearings) + 1


def test_the_feed_names_the_disputed_paper_in_plain_text_and_keeps_its_id(moss):
    claim = {"id": "C1", "statement": r"**Not** $\pi^2$.", "strength": "weak"}
    moss.add({"id": "LIT-8", "date": "2026-03-02", "title": "Ferns", "authors": "Orsk, Bo"})
    note = {"id": "NOTE-5", "date": "2026-04-01", "work": "LIT-8", "depth": "full"}
    moss.add(note | {"claims": [claim | {"disputes": "NOTE-4.C1"}]})
    feed = feed_of(built(moss))
    assert feed.findtext("{*}entry/{*}title") == "Dispute in Vale & de la Torre 2019 (NOTE-4.C1)"
    assert feed.findtext("{*}entry/{*}summary") == "Not π^2. [NOTE-4.C1 is marked disputed]"

    moss.add({"id": "LIT-1", "date": "2020-01-01", "title": "An earlier entry"})
    assert feed_of(built(moss)).findtext("{*}id") == feed.findtext("{*}id")


def test_a_records_frame_can_fill_one_block_of_the_built_in_frame(moss):
    frame = '{% extends "site/page.html.j2" %}{% block footer %}Our lab{% endblock %}'
    moss.write("templates/site/page.html.j2", frame)
    page = text_of(built(moss)["NOTE-4.html"])
    assert all(words in page for words in ("Our lab", "between shoots", "Corrections"))
    assert "A literature record." not in page
