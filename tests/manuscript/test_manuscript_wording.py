"""What a manuscript's sentences quote, and what they keep of a misreading."""

import pytest

PAPER = "The naïve cushions held twelve times their mass, or 40% of the roof's load. Ferns did not."
WORKS = [
    "id: LIT-1\ndate: 2026-03-02\ntitle: 'Water held by cushions of moss: a survey'\n"
    "key: a\nfile: a.txt",
    "id: LIT-2\ndate: 2026-03-02\ntitle: Ferns\nkey: b",
]
NOTE = """id: NOTE-{number}
date: 2026-03-05
work: LIT-{number}
depth: full
claims: [{{id: C1, statement: "{statement}", strength: weak}}]
"""


@pytest.fixture
def library(empty):
    empty.write("a.txt", PAPER)
    statements = ["Lichen prefers the north side of a roof.", "Ferns do not grow on bare slate."]
    for number, (work, statement) in enumerate(zip(WORKS, statements, strict=True), 1):
        empty.write(f"notes/LIT-{number}.yaml", work)
        empty.write(f"notes/NOTE-{number}.yaml", NOTE.format(number=number, statement=statement))
    return empty


def lines_reported(folder, name, paragraphs, rule):
    folder.write(name, "\n\n".join(paragraphs))
    findings = folder.json("manuscript", name)["findings"]
    lines = folder.read(name).split("\n")
    return [lines[finding["line"] - 1] for finding in findings if finding["rule"] == rule]


QUOTATIONS = {
    "p.tex": [
        r"Moss ``held twelve times their mass'' \citep[p.~3]{a}.",
        r"Moss ``na\"ive \emph{cushions} held~twelve times'' \cite{a}.",
        r"\citet{a} says \enquote{twelve times {\em their} mass, or 40\% of}.",
        r"It \textcquote[3]{a}{held twelve times their mass}.",
        r"\citework{a}{Vale} has `held twelve times \ldots{} the roof's load'.",
        r"So: ``[t]he na\"{i}ve cushion[s] held twelve [sic] times their mass.'' "
        r"\cite{a} Next \cite{b}.",
        r"Ferns \cite{b}. Vale et al. saw ``twelve times their mass, or $40\%$ of the roof's "
        r"load. Ferns did''\footcite{a}.",
        r"It ``held twelve times their mass [Ode (2012) agrees]'' \cite{a}.",
        "It ``held twelve % \n times their mass'' \\cite{a}.",
    ],
    "p.md": [
        'Moss "held *twelve* times their mass" [see @a, p. 3].',
        "@a [p. 3] says “cushions held twelve times [...] the roof’s load”.",
        "Moos „held twelve times their mass“ {cite:p}`a`.",
        '> Moss "held twelve times [their](https://example.org) mass" [@a].',
    ],
    "p.typ": ['Moss "held _twelve_ times their #emph[mass] or 40%" @a[p. 3].'],
}


@pytest.mark.parametrize("name", QUOTATIONS)
def test_a_true_quotation_passes_and_the_same_with_one_word_changed_does_not(library, name):
    assert lines_reported(library, name, QUOTATIONS[name], "misquoted") == []
    changed = [text.replace("twelve", "twenty") for text in QUOTATIONS[name]]
    first_lines = [text.split("\n")[0] for text in changed]
    assert lines_reported(library, name, changed, "misquoted") == first_lines


def test_what_is_no_quotation_of_the_cited_work_is_let_be(library):
    paragraphs = [
        r"A ``green and living sponge'' \cite{a}.",
        r"In ``A Long Walk on the Roofs of Wales'' \cite{a}.",
        r"See ``Water held by cushions of moss'' \cite{a}.",
        r"Questions such as ``how wet is my roof today'' or ``will it hold up tonight'' \cite{a}.",
        r"Both say ``moss is a kind of sponge'' \cite{a, b}.",
        r"Ode (2012) says ``moss is a kind of sponge'', unlike \cite{a}.",
        r"We say ``moss is a kind of sponge''. \citet{a} agrees.",
        r"The authors' view of the roofs' loads and the ferns' roots \cite{a}.",
        r"Moss \cite{a} % ``moss is a kind of sponge''",
        r"Moss \iffalse ``moss is a kind of sponge'' \fi \cite{a}.",
    ]
    assert lines_reported(library, "p.tex", paragraphs, "misquoted") == []


def test_a_misquotation_is_shown_beside_the_words_of_the_paper(library):
    library.write("p.tex", r"Moss ``held twenty times their mass'' \cite{a}.")
    assert "page 1 has “held twelve times their mass" in library.ok("manuscript", "p.tex").out


def test_a_quotation_that_could_not_be_checked_is_reported(library):
    library.write("a.txt", " ")
    library.write("p.md", '"One two three four five" [@a].\n\n"One two three four five" [@b].')
    blank, absent = library.json("manuscript", "p.md")["findings"]
    assert blank["rule"] == absent["rule"] == "unchecked-quotation"
    assert "a.txt" in blank["message"]
    assert "no paper" in absent["message"]


def correction(was, now, kind="error"):
    fields = f"target: C1.statement, kind: {kind}, was: {was}, now: {now}, why: Misread."
    return f"corrections: [{{id: K1, date: 2026-04-01, {fields}}}]\n"


def test_a_misreading_is_found_only_beside_the_rest_of_its_claim(library):
    library.append("NOTE-1", correction("south", "north"))
    library.append("NOTE-2", correction("Ferns grow", "Ferns do not grow"))
    kept = [
        r"Lichen prefers the \emph{south} side of a roof \cite{a}.",
        r"On roofs, lichens favour the south \cite{b, a}.",
        r"Ferns grow on bare slate \cite{b}.",
    ]
    innocent = [
        r"Lichen prefers the north side of a roof \cite{a}.",
        r"Lichen prefers the north, and not the south side of a roof \cite{a}.",
        r"The survey was made in south Wales \cite{a}.",
        r"Lichen prefers the south side of a roof \cite{b}.",
        r"Ferns do not grow on bare slate \cite{b}.",
    ]
    assert lines_reported(library, "p.tex", kept + innocent, "corrected-wording") == kept
    assert "NOTE-1.C1 now says “Lichen prefers the north" in library.ok("manuscript", "p.tex").out


def test_a_misreading_is_found_where_the_account_of_a_work_runs_on(library):
    library.append("NOTE-1", correction("south", "north"))
    kept = "They saw that lichen prefers the south side of a roof."
    paragraphs = [
        f"Roofs were surveyed \\cite{{a}}.\nIt took a year.\n{kept}",
        "Roofs were surveyed \\cite{a}.\nOn our own roof, the lichen is to the south.",
        "Roofs were surveyed \\cite{a}.\nNg (2001) saw more.\nLichen prefers the south side.",
        "Roofs were surveyed \\cite{a}.",
        "Lichen prefers the south side of a roof, as we shall show.",
    ]
    assert lines_reported(library, "p.tex", paragraphs, "corrected-wording") == [kept]


def test_a_change_of_wording_is_no_misreading(library):
    library.append("NOTE-1", correction("likes", "prefers", kind="wording"))
    sentence = r"Lichen likes the north side of a roof \cite{a}."
    assert lines_reported(library, "p.tex", [sentence], "corrected-wording") == []
