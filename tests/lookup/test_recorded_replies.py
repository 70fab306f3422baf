"""Replies that the real services once gave."""

import json

import pytest
from fake_services import Reply, openalex_page
from support import SHARED, needs_shared

pytestmark = needs_shared

REPLIES = SHARED / "data/replies"
RETRACTED_DOI = "10.1016/S0140-6736(97)11096-0"
CROSSREF_DOIS = [
    RETRACTED_DOI,
    "10.1371/journal.pone.0033693",
    "10.1136/jclinpath-2020-206745",
    "10.1109/icdcsw.2003.1203662",
]
OTHER_DOIS = ["10.1126/science.169.3946.635", "10.5555/datacite"]


def recorded(name, status=200):
    return Reply(status, (REPLIES / name).read_text())


@pytest.fixture(autouse=True)
def serve_recordings(server):
    listed = [
        json.loads(recorded("openalex_work.json").body),
        json.loads(recorded("openalex_work_retracted.json").body),
    ]
    first_page = recorded("openalex_list_first_page_trimmed.json")
    server.answer("/openalex/works?filter=cit", first_page, openalex_page())
    server.answer("/openalex", openalex_page(*listed))
    server.answer("works/10.1016/", recorded("crossref_work_retracted.json"))
    server.answer("works/10.1371/", recorded("crossref_work_references.json"))
    server.answer("works/10.1136/", recorded("crossref_work_title_markup.json"))
    server.answer("works/10.1109/", recorded("crossref_work_null_date.json"))
    server.answer("/crossref", recorded("crossref_404.txt", status=404))
    server.answer("doi/10.1126/", recorded("doi_csl_crossref.json"))
    server.answer("doi/10.5555/datacite", recorded("doi_csl_datacite_arxiv.json"))
    server.answer("1605.08386", recorded("arxiv_single.xml"))
    server.answer("astro-ph/0601001", recorded("arxiv_old_style_id.xml"))
    server.answer("0808.05394", recorded("arxiv_two_ids_one_found.xml"))
    server.answer("9999.99999", recorded("arxiv_error.xml", status=400))
    server.answer("/arxiv", recorded("arxiv_empty.xml"))


def test_add_reads_the_recorded_replies_of_crossref_and_doi_org(empty):
    empty.ok("add", *CROSSREF_DOIS, *OTHER_DOIS)

    retracted = empty.json("show", "LIT-1")
    assert retracted["marks"] == ["retracted"]
    assert retracted["title"].startswith("Ileal")
    assert empty.json("show", "LIT-2")["marks"] == []
    assert "detecting KRAS / NRAS" in empty.json("show", "LIT-3")["title"]
    assert empty.json("show", "LIT-4")["published"] == ""
    assert empty.json("show", "LIT-6")["arxiv"] == "2308.00352"


def test_add_reads_the_recorded_replies_of_arxiv(empty):
    empty.ok("add", "https://arxiv.org/pdf/1605.08386v1.pdf")
    empty.ok("add", "astro-ph/0601001")
    one_of_two = empty.run("add", "0808.05394", "1707.08567")

    assert one_of_two.code == 1
    assert "0808.05394" in one_of_two.err
    arxiv_ids = [work["arxiv"] for work in empty.entries().values()]
    assert arxiv_ids == ["1605.08386", "astro-ph/0601001", "1707.08567"]
    assert empty.errors() == []


@pytest.mark.parametrize("identifier", ["9999.99999", "2001.00001", "10.5555/none"])
def test_an_identifier_that_no_recorded_reply_knows_is_reported(empty, identifier):
    result = empty.run("add", identifier)
    assert result.code == 1
    assert f"{identifier} was not found" in result.err


def test_refresh_finds_nothing_new_in_the_replies_that_add_has_filed(empty):
    empty.ok("add", *CROSSREF_DOIS, *OTHER_DOIS, "1605.08386")
    before = empty.files()

    online = empty.json("refresh")
    offline = empty.json("refresh", "--retractions", REPLIES / "retraction_watch_rows.csv")

    assert online["checked"] == ["LIT-1", "LIT-2", "LIT-3", "LIT-4"]
    assert offline["notices"] == []
    assert empty.files() == before
    assert empty.errors() == []


def test_suggest_reads_the_recorded_replies_of_openalex(empty):
    empty.ok("add", RETRACTED_DOI)
    empty.add("id: ROW-1\ndate: 2026-01-01\ntitle: X\nverdict: open\ncites: LIT-1\n")
    assert "Biodiversity Finance" in empty.ok("suggest", "--row", "1", "--online").out
