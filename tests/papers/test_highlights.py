"""From a PDF's highlights to claims."""

import pytest
from pdfs import highlight, pdf, string

# A page is its lines and its annotations.
FRONT = (["Water storage in cushion mosses", "https://doi.org/10.5555/moss.7."], [])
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


def imported_claims(folder):
    """The statement, quote and support of each claim of the note that the import made."""
    claims = folder.json("show", "NOTE-5")["claims"]
    return [(claim["statement"], claim["quote"], claim["support"]) for claim in claims]


@pytest.mark.parametrize("annotations", WAYS_TO_COMMENT.values(), ids=WAYS_TO_COMMENT)
def test_a_highlight_becomes_a_claim_whose_quotation_is_found(moss, annotations):
    moss.commit()
    moss.write("papers/a.pdf", pdf(FRONT, (BODY, annotations), first_label=41))
    assert "1 new highlight of LIT-7, in the draft NOTE-5" in moss.ok("import", "papers/a.pdf").out
    assert imported_claims(moss) == [
        ("Twelve: a lot — see `LIT-99`.", "held twelve times", "p. 42")
    ]
    assert moss.json("show", "NOTE-5.C1")["quotation"]["page"] == "42"
    assert moss.json("show", "LIT-7")["file"] == "papers/a.pdf"
    assert moss.silent() == []

    moss.ok("set", "NOTE-5.draft", "false")
    assert moss.findings() == []


def test_importing_a_pdf_again_adds_only_its_new_highlights(moss):
    first = [highlight(BODY, "and re-", "covered within a day.")]
    moss.write("a.pdf", pdf((BODY, first)))
    moss.ok("import", "a.pdf", "--work", "vale2019water")
    moss.ok("set", "NOTE-5.C1.quote", "recovered within a day")
    before = moss.files()
    assert "no new highlights" in moss.ok("import", "a.pdf").out
    assert moss.files() == before

    more = [
        highlight(BODY, "The cushions", "Ferns did not."),
        "<< /Subtype /Text /Contents (Ask about roofs.) >>",
    ]
    moss.write("a.pdf", pdf((BODY, first + more)))
    moss.ok("import", "a.pdf")
    assert imported_claims(moss) == [
        ("and recovered within a day.", "recovered within a day", "p. 1"),
        ("The cushions … Ferns did not.", "The cushions … Ferns did not.", "p. 1"),
    ]
    assert moss.json("show", "NOTE-5")["sections"][0]["text"] == "p. 1: Ask about roofs.\n"
    assert moss.json("show", "NOTE-5.C2")["quotation"]["found"]


# PDFs that give no claim, by the words that must be said of each.
FRUITLESS_PDFS = {
    "may be a scan": pdf(([], [highlight(BODY, "held")])),
    "is damaged": pdf(FRONT)[:60],
}


@pytest.mark.parametrize("words", FRUITLESS_PDFS)
def test_a_pdf_that_gives_no_claim_changes_nothing_and_is_explained(moss, words):
    moss.write("a.pdf", FRUITLESS_PDFS[words])
    before = moss.files()
    result = moss.run("import", "a.pdf")
    assert result.code == 1
    assert words in result.out
    assert moss.files() == before


VERDICT = ["The gain was small-not large enough to matter.", "Ferns did not."]


def with_a_misread_highlight(moss, extra=""):
    """As an earlier release filed it, without the "not" beside the dash."""
    moss.write("a.pdf", pdf((VERDICT, [highlight(VERDICT, "large enough to", extra=extra)])))
    moss.ok("import", "a.pdf", "--work", "LIT-7")
    marks = [highlight(VERDICT, "small-not large enough to", extra=extra)]
    moss.write("a.pdf", pdf((VERDICT, marks)))


@pytest.mark.parametrize("comment", ["", "Too small."])
def test_a_highlight_that_now_reads_otherwise_mends_its_claim_and_files_no_second(moss, comment):
    with_a_misread_highlight(moss, f"/Contents ({comment})")
    before = moss.files()
    assert "NOTE-5.C1 quoted “large enough to”" in moss.run("import", "a.pdf").out
    assert moss.files() == before

    quote = "small-not large enough to"
    for _ in range(2):
        moss.ok("import", "a.pdf", "--update")
        assert imported_claims(moss) == [(comment or quote, quote, "p. 1")]


def test_a_finished_claim_keeps_its_statement_when_its_quotation_is_mended(moss):
    with_a_misread_highlight(moss)
    moss.ok("set", "NOTE-5.draft", "false")
    moss.commit().ok("import", "a.pdf", "--update")
    assert imported_claims(moss) == [("large enough to", "small-not large enough to", "p. 1")]
    assert moss.silent() == []


def test_a_quotation_that_was_mended_by_hand_is_not_filed_again(moss):
    with_a_misread_highlight(moss)
    moss.ok("set", "NOTE-5.C1.quote", "small-not large enough to")
    assert "no new highlights" in moss.ok("import", "a.pdf").out
