"""A PDF that is about another paper is never filed as that paper."""

import pytest
from titlepages import title_page

MOSS = "Water storage in cushion mosses"
VALE = (11, "Ines Vale")
CITATION = "[1] I. Vale (2019). doi:10.5555/moss.7"

ABOUT_IT = {
    "an erratum, labelled below": title_page(MOSS, (14, "Erratum"), VALE),
    "a correction, labelled above": title_page(MOSS, VALE, above=["AUTHOR CORRECTION"]),
    "a supplement": title_page(
        MOSS, VALE, "DOI: 10.5555/moss.7", above=[(12, "Supplementary Materials for")]
    ),
    "a comment, labelled above": title_page(MOSS, "", "Vale", above=[(12, "A comment on")]),
    "a review by another": title_page(MOSS, (11, "Bo Ek"), CITATION),
    "a review by a longer name": title_page(MOSS, (11, "Bo Valente")),
    "a replication": title_page(f"{MOSS}: a replication", (11, "Bo Ek"), "Of doi:10.5555/moss.7"),
    "a follow-up": title_page(f"{MOSS}: ten years on", VALE, CITATION),
    "a follow-up that cites in its text": title_page(
        f"{MOSS}: ten years on", VALE, "Our first study (doi:10.5555/moss.7) was short."
    ),
    "a title that is one word away": title_page(
        MOSS.replace("storage", "shortage"), VALE, CITATION
    ),
    "a namesake with its own DOI": title_page(MOSS, VALE, "doi:10.5555/moss.8", CITATION),
}
ITSELF = {
    "in a journal's section": title_page(MOSS, VALE, above=["Commentary"]),
    "with a link to its supplement": title_page(MOSS, VALE, "Supporting Information"),
    "saying how to cite it": title_page(MOSS, "", "Vale et al. (2019). doi:10.5555/moss.7"),
}


@pytest.mark.parametrize("case", ABOUT_IT)
def test_a_pdf_about_a_work_becomes_a_work_of_its_own(moss, case):
    before = moss.read("LIT-7")
    moss.write("a.pdf", ABOUT_IT[case])
    assert moss.json("import", "a.pdf")["added"] == 1
    assert moss.read("LIT-7") == before
    assert moss.entries()["LIT-8"].get("doi") != "10.5555/moss.7"


@pytest.mark.parametrize("case", ITSELF)
def test_the_paper_itself_still_joins_its_work(moss, case):
    moss.write("a.pdf", ITSELF[case])
    moss.ok("import", "a.pdf")
    assert moss.json("show", "LIT-7")["file"] == "a.pdf"


def test_the_label_of_an_erratum_is_part_of_its_title(empty):
    empty.write("a.pdf", ABOUT_IT["an erratum, labelled below"])
    empty.ok("import", "a.pdf")
    assert empty.entries()["LIT-1"]["title"] == f"Erratum: {MOSS}"


@pytest.mark.parametrize(
    "heading", ["Running head: MOSS", "REFERENCES\nLinked references are available on JSTOR for it"]
)
def test_what_a_cover_sheet_or_a_manuscript_prints_on_every_paper_is_no_title(empty, heading):
    empty.write("a.pdf", title_page(heading, (14, MOSS)))
    empty.ok("import", "a.pdf")
    assert empty.entries()["LIT-1"]["title"] == MOSS


def test_the_byline_of_a_cover_sheet_is_no_part_of_the_title(empty):
    empty.write("a.pdf", title_page(f"{MOSS}\nAuthor(s): Ines Vale"))
    empty.ok("import", "a.pdf")
    assert empty.entries()["LIT-1"]["title"] == MOSS
