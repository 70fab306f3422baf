"""`record add`."""

import pytest
from contributors import AS_AGENT, SETTINGS
from fake_services import Reply, arxiv_feed, crossref_work

AWKWARD_DOI = "10.5555/0001-0002(99)00123-X"


def test_add_files_a_work_with_a_key_and_without_markup(empty, server):
    reply = crossref_work(AWKWARD_DOI.lower(), "On <i>Moss</i>\n  mats")
    server.answer(f"/crossref/works/{AWKWARD_DOI}", reply)

    empty.ok("add", f"https://doi.org/{AWKWARD_DOI}")

    work = empty.json("show", "LIT-1")
    assert work["title"] == "On Moss mats"
    assert work["venue"] == "Moss & Fern"
    assert work["published"] == "2020-01"
    assert work["type"] == "article-journal"
    assert work["key"] == "vale2020moss"


def test_a_held_work_is_known_by_its_publishers_address_without_a_request(empty, server):
    server.answer("/crossref", crossref_work(AWKWARD_DOI.lower()))
    empty.ok("add", AWKWARD_DOI)

    report = empty.json("add", f"https://example.org/doi/{AWKWARD_DOI}/full")

    assert report["matched"] == 1
    assert len(server.requests) == 1


def test_an_address_without_an_identifier_is_a_usage_error(empty, server):
    result = empty.run("add", "https://example.org/paper")
    assert result.code == 2
    assert "is not a DOI" in result.err


@pytest.mark.parametrize(
    ("first", "second"),
    [("arXiv:1803.00010v1", "10.5555/moss.7"), ("10.5555/moss.7", "arXiv:1803.00010v1")],
)
def test_a_preprint_and_its_published_version_are_one_work(empty, server, first, second):
    server.answer("/crossref", crossref_work())
    server.answer("/arxiv", arxiv_feed("1803.00010", "Water Storage in\n Cushion Mosses"))

    empty.ok("add", first)
    empty.ok("add", second)

    (work,) = empty.entries().values()
    assert work["doi"] == "10.5555/moss.7"
    assert work["arxiv"] == "1803.00010"


def test_a_chapters_venue_is_its_book_and_not_its_series(empty, server):
    chapter = crossref_work(
        type="book-chapter", container_title=["A Series", "The Book"], abstract="<p>a &lt; b</p>"
    )
    server.answer("/crossref", chapter)

    empty.ok("add", "10.5555/moss.7")

    work = empty.json("show", "LIT-1")
    assert work["venue"] == "The Book"
    assert work["abstract"] == "a < b"


def test_a_thesis_is_dated_by_its_approval(empty, server):
    thesis = crossref_work(issued={"date-parts": [[None]]}, approved={"date-parts": [[2011]]})
    server.answer("/crossref", thesis)
    empty.ok("add", "10.5555/moss.7")
    assert empty.json("show", "LIT-1")["published"] == "2011"


def test_the_version_in_a_biorxiv_address_is_no_part_of_the_doi(empty, server):
    server.answer("/crossref", crossref_work("10.1101/364968", "Lichen"))
    empty.ok("add", "https://www.biorxiv.org/content/10.1101/364968v2.full.pdf")
    assert server.requests[-1].path == "/crossref/works/10.1101/364968"


def test_an_id_that_arxiv_refuses_does_not_fail_the_rest_of_its_batch(empty, server):
    server.answer("hepth", Reply(400))
    # arXiv answers 406 when it is throttling, and the request is then repeated.
    server.answer("1803.00010", Reply(406), arxiv_feed("1803.00010", "Moss"))

    result = empty.run("add", "1803.00010", "hepth/9901001")

    assert result.code == 1
    assert "hepth/9901001" in result.err
    assert empty.json("show", "LIT-1")["title"] == "Moss"


def test_all_that_an_agent_adds_to_a_held_work_is_unchecked(moss, server):
    moss.write("record.yaml", SETTINGS)
    moss.replace("LIT-7", "doi: 10.5555/moss.7", "arxiv: '1803.00010'")
    retraction = {"type": "retraction", "DOI": "10.5555/notice"}
    server.answer("/crossref", crossref_work(updated_by=[retraction]))

    moss.ok("add", "10.5555/moss.7", *AS_AGENT)

    assert "unchecked" in moss.json("show", "LIT-7")["marks"]
    assert moss.json("show", "LIT-7.N1")["by"] == "assistant"
