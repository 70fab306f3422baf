"""From a PDF's highlights to claims."""

import pytest
from pdfs import highlight, pdf, string

FRONT = ["Water storage in cushion mosses", "https://doi.org/10.5555/moss.7."], []
BODY = [
    "The cushions held twelve times their dry mass, and re-",
    "covered within a day. Ferns did not.",
    "A footnote.",
]
NOTE = f"/Contents {string('Twelve: a lot — see LIT-99.')}"
WAYS_TO_COMMENT = {
    "in the highlight": [highlight(BODY, "held twelve times", extra=NOTE)],
    "with its corners in a ring": [
        highlight(BODY, "held twelve times", extra=NOTE, corners=(2, 3, 1, 0))
    ],
    "underlined, and cutting words": [
        highlight(BODY, "eld twelve times t", extra=NOTE, subtype="Underline")
    ],
    "in a pop-up": [
        highlight(BODY, "held twelve times"),
        f"<< /Subtype /Popup /Parent @0 {NOTE} >>",
    ],
    "in both": [
        highlight(BODY, "held twelve times", extra=NOTE),
        f"<< /Subtype /Popup /Parent @0 {NOTE} >>",
    ],
    "in a reply to the copied text": [
        highlight(BODY, "held twelve times", extra="/Contents (held twelve times)"),
        f"<< /Subtype /Text /IRT @0 {NOTE} >>",
        "<< /Subtype /Text /IRT @0 /StateModel (Review) /Contents (Accepted set by someone) >>",
    ],
    "as rich text": [
        highlight(
            BODY,
            "held twelve times",
            extra=f"/RC {string('<p>Twelve: a lot &#8212; see LIT-99.</p>')}",
        )
    ],
}


def claims(folder, note="NOTE-5"):
    return [
        (one["statement"], one["quote"], one["support"])
        for one in folder.json("show", note)["claims"]
    ]


@pytest.mark.parametrize("annotations", WAYS_TO_COMMENT.values(), ids=WAYS_TO_COMMENT)
def test_a_highlight_becomes_a_claim_whose_quotation_verifies(moss, annotations):
    moss.commit().write("papers/a.pdf", pdf(FRONT, (BODY, annotations), first_label=41))
    assert "1 new highlight of LIT-7, in the draft NOTE-5" in moss.ok("import", "papers/a.pdf").out
    assert claims(moss) == [("Twelve: a lot — see `LIT-99`.", "held twelve times", "p. 42")]
    assert moss.json("show", "NOTE-5.C1")["quotation"]["page"] == "42" and moss.silent() == []
    for target, value in (("C1.strength", "weak"), ("depth", "full"), ("draft", "false")):
        moss.ok("set", f"NOTE-5.{target}", value)
    assert moss.findings() == [] and moss.json("show", "LIT-7")["file"] == "papers/a.pdf"


def test_importing_again_adds_only_what_is_new(moss):
    first = [highlight(BODY, "and re-", "covered within a day.")]
    moss.write("a.pdf", pdf((BODY, first)))
    moss.ok("import", "a.pdf", "--work", "vale2019water")
    moss.ok("set", "NOTE-5.C1.quote", "recovered within a day")
    before = moss.files()
    assert "no new highlights" in moss.ok("import", "a.pdf").out and moss.files() == before
    more = [
        highlight(BODY, "The cushions", "Ferns did not."),
        "<< /Subtype /Text /Contents (Ask about roofs.) >>",
    ]
    moss.write("a.pdf", pdf((BODY, first + more)))
    moss.ok("import", "a.pdf")
    assert claims(moss) == [
        ("", "recovered within a day", "p. 1"),
        ("", "The cushions … Ferns did not.", "p. 1"),
    ]
    assert moss.json("show", "NOTE-5")["sections"][0]["text"] == "p. 1: Ask about roofs.\n"
    assert moss.json("show", "NOTE-5.C2")["quotation"]["found"]


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (pdf(FRONT), "holds no highlights"),
        (pdf(([], [highlight(BODY, "held")])), "may be a scan"),
        (pdf(FRONT)[:60], "damaged or locked"),
        (pdf((BODY, [highlight(BODY, "held")])), "prints no DOI or arXiv id"),
        (
            pdf((["arXiv:1705.07809v2 [cs.LG]"], []), (BODY, [highlight(BODY, "held")])),
            "run: record add arxiv:1705.07809",
        ),
        (
            pdf(
                (["10.5555/other.1 answers 10.5555/moss.7"], []), (BODY, [highlight(BODY, "held")])
            ),
            "nothing says which",
        ),
    ],
    ids=range(6),
)
def test_a_pdf_that_gives_nothing_gets_a_clear_line(moss, data, line):
    moss.write("a.pdf", data)
    before, result = moss.files(), moss.run("import", "a.pdf")
    assert result.code == 1 and line in result.out and moss.files() == before


def test_show_gives_a_claim_its_quotation_and_its_rows_in_one_look(moss):
    moss.ok("set", "NOTE-4.C1.quote", "held twenty times their dry mass")
    assert "Not checked against the paper: LIT-7 has no `file`" in moss.ok("show", "NOTE-4.C1").out
    moss.write("a.pdf", pdf(FRONT, (BODY, [])))
    moss.ok("set", "LIT-7.file", "a.pdf")
    assert "Not found in a.pdf. The closest passage, on page 2" in moss.ok("show", "NOTE-4.C1").out
    moss.ok("set", "NOTE-4.C1.quote", "held twelve times their dry mass")
    shown = moss.ok("show", "NOTE-4.C1").out
    assert "Found on page 2 of a.pdf." in shown and "ROW-12  Moss as a roof sponge" in shown
