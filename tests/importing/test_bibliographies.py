"""Importing BibTeX, RIS, MEDLINE and CSL-JSON."""

import re

import pytest
from imports import counts, import_file, import_path
from samples import BIB, CSL, MEDLINE, RIS, real_bibliographies
from support import SHARED, needs_shared


def test_a_bibtex_entry_becomes_a_work(empty):
    assert counts(import_file(empty, "a.bib", BIB)) == {"added": 1}

    work = empty.json("show", "LIT-1")
    assert work["authors"] == [
        {"organization": "Office for Rivers and Lakes"},
        {"family": "Beek", "given": "Ada", "particle": "van der"},
        {"family": "Torre", "given": "Bo", "particle": "de la"},
        {"family": "Müller", "given": "Jörg", "suffix": "Jr."},
    ]
    assert work["title"] == r"Water in Sphagnum: $\beta$ & 5% — étude"
    assert work["venue"] == "Journal of Examples"
    assert work["published"] == "2019-05"
    assert work["pages"] == "1–9"
    assert work["doi"] == "10.5555/0001-0002(99)00123-X"
    assert work["arxiv"] == "2101.00010"
    assert work["key"] == "vale2019"
    assert work["extra"] == {"shelf": "B 4"}
    assert "arxiv: '2101.00010'" in empty.read("notes/works/LIT-1.yaml")
    authors = (
        "author = {{Office for Rivers and Lakes} and van der Beek, Ada and de la Torre, Bo and"
    )
    assert authors in empty.ok("export").out


def test_ris_records_become_works(empty):
    assert counts(import_file(empty, "a.ris", RIS)) == {"added": 2}
    work = empty.json("show", "LIT-1")
    assert work["title"] == "Water in Sphagnum, étude"
    assert work["published"] == "2019-05"
    assert work["pages"] == "1–9"
    assert work["label"] == "Vale & Office for Rivers and Lakes 2019"


def test_medline_is_known_by_its_content_and_not_its_suffix(empty):
    import_file(empty, "a.ris", MEDLINE)
    work = empty.json("show", "LIT-1")
    assert work["title"] == "Water in Sphagnum"
    assert work["published"] == "2019-05-03"
    assert work["pmid"] == "123"
    assert work["people"] == "Ines Valé, The Moss Group"


def test_a_csl_item_becomes_a_work(empty):
    import_file(empty, "a.json", CSL)
    work = empty.json("show", "LIT-1")
    assert work["title"] == "Mösses"
    assert work["key"] == "vale"
    assert work["authors"][0]["particle"] == "van der"


def test_bibtex_strings_and_parents_may_be_in_another_file(empty):
    empty.write("a.bib", "@incollection{c, title={Ferns}, crossref={b}}")
    parent = """
        @string{pub = {Moss Press}}
        @collection{b, title={Plants}, year=2001, publisher=pub, doi={10.5555/b}}"""
    empty.write("b.bib", parent)

    empty.ok("import", "a.bib", "b.bib")

    chapter = empty.json("show", "LIT-1")
    assert chapter["title"] == "Ferns"
    assert chapter["venue"] == "Plants"
    assert chapter["published"] == "2001"
    assert chapter["publisher"] == "Moss Press"
    assert chapter["doi"] == ""


@pytest.mark.parametrize(
    "bad_entry",
    [
        "@misc{x, title={open",
        "@misc{x, title={A} year=2000}",
        "@misc{x, author={Doe}}",
        "@misc{x, title=loop}",
    ],
)
def test_a_bad_bibtex_entry_never_costs_the_good_ones(empty, bad_entry):
    lines = [
        "@misc{a, title={A1}}",
        bad_entry,
        "@misc{b, title={B}}",
        "@string{loop = loop # loop}",
    ]

    result = import_file(empty, "a.bib", "\n".join(lines))

    assert result.code == 1
    assert counts(result) == {"added": 2, "skipped": 1}
    assert result.json["problems"][0]["line"] == 2
    assert empty.findings() == []


@pytest.mark.parametrize(
    ("authors", "families"), [("林大海,周小山", ["林大海", "周小山"]), ("Ek, Bo et al.", ["Ek"])]
)
def test_bibtex_authors_are_read_when_not_joined_by_and(empty, authors, families):
    import_file(empty, "a.bib", "@misc{a, title={T}, author={" + authors + "}}")
    work = empty.json("show", "LIT-1")
    assert [author["family"] for author in work["authors"]] == families


@pytest.mark.parametrize(
    "field", ["Full Text:p/a.pdf:application/pdf;S:p/a.html:text/html", ":p/a.pdf:PDF", "p/a.pdf"]
)
def test_a_file_field_links_the_pdf(empty, field):
    empty.write("in/p/a.pdf", "%PDF-")
    import_file(empty, "a.bib", "@article{a, title={T}, file={" + field + "}}")
    assert empty.json("show", "LIT-1")["file"] == "in/p/a.pdf"


def test_a_journal_macro_is_spelled_out(empty):
    import_file(empty, "a.bib", r"@article{a, title={T}, journal={\mnras}}")
    venue = empty.json("show", "LIT-1")["venue"]
    assert venue == "Monthly Notices of the Royal Astronomical Society"


@needs_shared
@pytest.mark.parametrize(("name", "listed_count"), real_bibliographies())
def test_a_real_export_is_imported_whole_and_only_once(empty, name, listed_count):
    path = SHARED / "data" / name
    text = path.read_text()
    sets = len(re.findall(r"(?m)^@set\b", text))
    # The listed count for the MEDLINE file takes in its PT lines. Each record has one PMID line.
    works = len(re.findall(r"(?m)^PMID-", text)) or listed_count - sets

    report = import_path(empty, path).json

    assert report["added"] + report["matched"] == works
    assert report["skipped"] == sets
    assert empty.errors() == []
    before = empty.files()
    assert import_path(empty, path).json["added"] == 0
    assert empty.files() == before
