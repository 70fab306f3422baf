"""`record refresh`, from the services."""

import time

import pytest
from fake_services import (
    FERNS,
    MOSS_TITLE,
    RETRACTION,
    arxiv_feed,
    crossref_work,
    openalex_page,
    openalex_work,
)


def test_a_new_retraction_is_filed_once_and_what_rests_on_the_work_goes_stale(moss, server):
    before = moss.read("LIT-7")
    server.answer("/crossref", crossref_work(), crossref_work(updated_by=[RETRACTION, RETRACTION]))
    moss.ok("refresh")
    assert moss.findings() == []

    assert "now stale: NOTE-4.C1" in moss.ok("refresh").out

    assert moss.rules() == ["retracted-source", "retracted-source"]
    assert moss.read("LIT-7").startswith(before)
    work = moss.entries()["LIT-7"]
    assert [notice["issued"] for notice in work["notices"]] == ["2024-11-02"]
    assert work["venue"] == "Moss & Fern"

    files = moss.files()
    moss.ok("refresh")
    assert moss.files() == files


def test_a_correction_and_a_concern_mark_a_work_without_retracting_it(empty, server):
    empty.add(FERNS)
    correction = RETRACTION | {"type": "correction", "DOI": "10.5555/correction"}
    concern = RETRACTION | {"type": "expression_of_concern", "DOI": "10.5555/concern"}
    reply = crossref_work("10.5555/fern", "Ferns", updated_by=[correction, concern])
    server.answer("/crossref", reply)

    empty.ok("refresh")

    assert empty.json("show", "LIT-8")["marks"] == ["concern"]
    assert empty.findings() == []


def test_two_corrections_that_have_the_papers_own_doi_are_both_kept(moss, server):
    updates = [
        {"type": "correction", "DOI": "10.5555/moss.7", "updated": {"date-parts": [[year, 1, 5]]}}
        for year in (2020, 2021)
    ]
    server.answer("/crossref", crossref_work(**{"updated-by": updates}))

    assert len(moss.json("refresh")["notices"]) == 2
    assert moss.json("refresh")["notices"] == []


@pytest.mark.parametrize(
    "title", ["RETRACTED: {}", "Retracted: {}", "[Retracted] {}", "REMOVED: {}", "{} (Withdrawn)"]
)
def test_a_title_that_says_retracted_is_a_likely_retraction(moss, server, title):
    server.answer("/crossref", crossref_work(title=title.format(MOSS_TITLE)))

    (notice,) = moss.json("refresh")["notices"]

    assert notice["kind"] == "retraction"
    assert notice["text"].startswith("Likely")
    assert moss.stale()
    assert moss.json("refresh")["notices"] == []


def test_citations_between_held_works_come_from_crossref_and_openalex(moss, server):
    moss.add(FERNS)
    server.answer("works/10.5555/moss.7", crossref_work(reference=[{"DOI": "10.5555/FERN"}]))
    server.answer("works/10.5555/fern", crossref_work("10.5555/fern", "Ferns"))
    ferns = openalex_work("W8", "10.5555/fern", referenced_works=["https://openalex.org/W7", "W1"])
    server.answer("filter=doi:", openalex_page(openalex_work("W7", "10.5555/moss.7"), ferns))

    report = moss.json("refresh")

    assert report["cites"] == [{"id": "LIT-7", "cites": "LIT-8"}, {"id": "LIT-8", "cites": "LIT-7"}]
    assert moss.entries()["LIT-7"]["cites"] == ["LIT-8"]
    assert moss.json("refresh")["cites"] == []


def test_a_work_without_a_doi_is_reported_as_unchecked(empty, server):
    empty.add("id: LIT-9\ndate: 2026-03-02\ntitle: No DOI\n")
    assert empty.json("refresh")["unchecked"] == [{"id": "LIT-9", "reason": "no DOI"}]


def test_nothing_is_taken_from_a_reply_with_another_title(moss, server):
    before = moss.read("LIT-7")
    server.answer("/crossref", crossref_work(title="Quantum gravity", updated_by=[RETRACTION]))

    output = moss.ok("refresh").out

    assert "“Quantum gravity”" in output
    assert "Could not check LIT-7" in output
    assert moss.read("LIT-7") == before


def test_a_preprints_publication_and_withdrawal_are_reported(empty, server):
    empty.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\narxiv: 1803.00010\n")
    elements = """
        <arxiv:doi>10.5555/fern</arxiv:doi>
        <arxiv:comment>Withdrawn by the author</arxiv:comment>"""
    server.answer("/arxiv/", arxiv_feed("1803.00010", "Ferns", elements))
    server.answer("/crossref", crossref_work("10.5555/fern", "Ferns: a study"))

    output = empty.ok("refresh").out

    assert "since been published, as 10.5555/fern" in output
    assert "possibly withdrawn" in output
    assert empty.entries()["LIT-8"]["published"] == "2018-03-04"


def test_a_preprint_becomes_its_published_version_and_keeps_its_first_date(empty, server):
    preprint = arxiv_feed("1803.00010", MOSS_TITLE)
    published = arxiv_feed("1803.00010", MOSS_TITLE, "<arxiv:doi>10.5555/moss.7</arxiv:doi>")
    server.answer("/openalex", openalex_page())
    server.answer("/arxiv", preprint, published)
    article = crossref_work(issued={"date-parts": [[2021, 6]]}, volume="12", page="3-9")
    server.answer("/crossref", article)
    empty.ok("add", "arXiv:1803.00010")
    bibtex = empty.ok("export").out
    assert "@misc{" in bibtex
    assert "year = {2018}" in bibtex

    empty.ok("refresh")

    bibtex = empty.ok("export").out
    assert "@article{" in bibtex
    assert r"journal = {Moss \& Fern}" in bibtex
    assert "volume = {12}" in bibtex
    assert "year = {2021}" in bibtex
    assert "eprint = {1803.00010}" in bibtex
    work = empty.json("show", "LIT-1")
    assert work["published"] == "2018-03-04"
    assert work["venue_date"] == "2021-06"

    files = empty.files()
    empty.ok("refresh")
    assert empty.files() == files


def test_an_interrupted_refresh_keeps_what_was_finished_and_resumes(moss, server, monkeypatch):
    moss.add(FERNS)
    server.answer("works/10.5555/moss.7", crossref_work(updated_by=[RETRACTION]))
    server.answer("works/10.5555/fern", crossref_work("10.5555/fern", "Ferns"))

    def interrupt_after_one_request(seconds):
        if server.requests:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(time, "sleep", interrupt_after_one_request)
        result = moss.run("refresh")

    assert result.code == 130
    assert "Could not check LIT-8" in result.out
    assert "retraction" in moss.read("LIT-7")
    assert moss.json("refresh")["checked"] == ["LIT-7", "LIT-8"]
    assert len(server.requests_to("/crossref/works/10.5555/moss.7")) == 1
