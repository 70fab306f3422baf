"""What the table and the prose for a paper say."""

import csv
import difflib
import io
import re
import time
import zipfile

import docx
import pytest
from articles import fill
from generate import random_record
from support import WHY, seeds

import record

TEXT_FORMATS = ["latex", "pandoc", "html"]
AN_ID = re.compile(r"\b(?:LIT|NOTE|ROW)-\d|\b[PCBK]\d\b|\brow 1\d|`record ")


def prose(folder, *arguments):
    """As a reader sees it, without its references."""
    html = folder.ok("render", "--view", "prose", "--format", "html", *arguments).out
    body = html.partition("<main>")[2].partition("<h2>")[0]
    return " ".join(re.sub("<.*?>", "", body).split())


def grid(folder, *arguments):
    text = folder.ok("render", "--view", "table", "--format", "csv", *arguments).out
    return list(csv.reader(io.StringIO(text)))


def word_text(path):
    document = docx.Document(path)
    lines = [paragraph.text for paragraph in document.paragraphs]
    for table in document.tables:
        lines += ["|".join(cell.text for cell in row.cells) for row in table.rows]
    return "\n".join(lines)


def add_work(folder, number, published, **fields):
    work = {"id": f"LIT-{number}", "date": "2026-03-02", "title": f"Study {number}"}
    folder.add(work | {"authors": ["Orsk, Pia"], "published": published, **fields})


def add_reading(folder, number, depth="full", **bearing):
    note = {"id": f"NOTE-{number}", "date": "2026-03-05", "work": f"LIT-{number}", "depth": depth}
    folder.add(note | {"bearings": [{"id": "B1", "row": 12, "part": "P2", **bearing}]})


def test_the_table_tells_lacking_from_not_compared_in_order_of_time(moss):
    add_work(moss, 8, "2001")
    add_reading(moss, 8, role="absent")
    add_work(moss, 9, "1990")
    add_reading(moss, 9, role="related")
    assert grid(moss) == [
        ["Work", "Cushions store water", "Storage recovers within a day"],
        ["Orsk (2001)", "not compared", "lacks it"],
        ["Vale and de la Torre (2019)", "has it", "not compared"],
    ]


@pytest.mark.parametrize("view", ["table", "prose"])
def test_no_format_shows_an_id_or_a_correction(example, view):
    example.ok("render", "--view", view, "-o", "a.docx")
    texts = [word_text(example.path("a.docx"))]
    texts += [example.ok("render", "--view", view, "--format", form).out for form in TEXT_FORMATS]
    for text in texts:
        assert "Bennett" in text
        assert not AN_ID.search(text)
        assert not re.search("2026|owner's|[Tt]he map", text)


def test_the_prose_gives_the_words_of_claims_and_says_what_was_not_found(example):
    text = prose(example, "--row", "12")
    assert "Russo and Zou (2015)‡: Over a series of adaptive steps, the information used" in text
    assert "We did not find this in the two works that we compared with it." in text
    assert "It is about queries, and not minibatch gradients." in text
    assert text.count("We have not read Tishby et al. (1999)") == 1
    assert "thermodynamic" not in text


def test_a_past_day_has_only_the_works_compared_by_then(example):
    assert "Sefidgaran" in grid(example, "--row", "12")[-1][0]
    assert "McCandlish" in grid(example, "--row", "12", "--as-of", "2026-10-01")[-1][0]
    assert "As of 2026-10-01." in prose(example, "--as-of", "2026-10-01")


def test_a_part_that_nobody_looked_into_is_not_called_absent(moss):
    assert "within a day. We have yet to compare this with the literature." in prose(moss)
    assert "ROW-12.P2" in moss.ok("render", "--view", "table").err


@pytest.mark.parametrize(
    ("verdict", "sentence"),
    [("known", "We take this to be known"), ("refuted", "We take this to be refuted")],
)
def test_a_column_without_a_tick_does_not_pass_for_new(moss, verdict, sentence):
    moss.replace("ROW-12", "verdict: novel", f"verdict: {verdict}")
    add_work(moss, 8, "2001")
    add_reading(moss, 8, role="absent")
    assert sentence in prose(moss)
    assert "did not find" not in prose(moss)
    assert f"On (b): {sentence}" in moss.ok("render", "--view", "table").out


def test_a_credit_names_the_unread_work(moss):
    add_work(moss, 8, "2001")
    add_work(moss, 9, "1950", authors=["Ng, Al"])
    add_reading(moss, 8, role="related", credits=["LIT-9"])
    assert "credited to Ng (1950), which we have not read, by Orsk (2001)." in prose(moss)


def test_a_stale_finding_is_marked_and_listed_and_loses_its_words(moss):
    moss.replace("NOTE-4", "The mechanism is measured here.", "Twenty is the most on record.")
    assert "(Twenty is the most on record.)" in prose(moss)
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    text = prose(moss)
    assert "now in doubt, found this in Vale and de la Torre (2019)†: Cushions hold twelve" in text
    assert "wenty" not in text
    assert "† not looked at again" in text
    assert grid(moss)[1][1] == "has it [not looked at again since its evidence changed]"
    assert re.search("NOTE-4.B1: .*: stale", moss.ok("render", "--view", "table").err)


def test_a_failed_quotation_is_in_doubt_and_is_not_repeated(moss):
    moss.write("paper.txt", "Nothing of the kind is said in this paper.")
    moss.append("LIT-7", "file: paper.txt\n")
    moss.replace("NOTE-4", "support: Table 2", "quote: cushions hold twenty times their mass")
    assert grid(moss)[1][1] == "has it [in doubt]"
    assert "twenty" not in prose(moss)
    assert "quotation not found" in moss.ok("render", "--view", "prose").err


def test_a_retracted_or_skimmed_work_says_so(moss):
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-04-01, kind: retraction}]\n")
    add_work(moss, 8, "2001")
    add_reading(moss, 8, depth="skim", role="absent")
    assert "Vale and de la Torre (2019) [retracted]" in prose(moss)
    assert "Orsk (2001)§" in prose(moss)
    assert "only skimmed" in grid(moss)[1][0]
    assert "[retracted]" in grid(moss)[2][0]


@pytest.mark.parametrize("view", ["table", "prose"])
def test_a_compared_work_with_no_date_is_listed_for_the_author(moss, view):
    add_work(moss, 8, "")
    add_reading(moss, 8, role="owns")
    assert "Orsk: has no date" in moss.ok("render", "--view", view, "--format", "pandoc").err


def test_a_published_preprint_shows_why_it_comes_first(moss):
    moss.append("LIT-7", "venue: Moss\nvenue_date: 2022\n")
    assert "Vale and de la Torre (2022) [first appeared 2019]" in prose(moss)


def test_the_readers_own_inference_is_not_put_in_the_works_mouth(moss):
    moss.replace("NOTE-4", "support: Table 2", "own: true")
    result = moss.ok("render", "--view", "prose")
    assert "twenty" not in result.out
    assert "The mechanism is measured here." in result.out
    assert "may take “here” to mean your own paper" in result.err


def test_a_statement_in_the_papers_own_words_is_a_quotation(moss):
    moss.replace(
        "NOTE-4", "support: Table 2", "quote: Cushions hold twenty times their dry mass in water."
    )
    assert "“Cushions hold twenty times their dry mass in water.”" in prose(moss)


@pytest.mark.parametrize(
    ("retraction", "cause"),
    [
        ("But this paper never shows it.", "a reader may take “this paper” to mean your own"),
        ("The map should say that it does not.", "“The map” reads as a note to yourself"),
        ("Not in the sense of row 12.", "it names an entry that cannot be cited"),
        ("Or so C1 makes it seem.", "it seems to name a claim"),
    ],
)
def test_a_text_is_never_given_without_the_sentence_that_takes_it_back(moss, retraction, cause):
    moss.replace("NOTE-4", "The mechanism is measured here.", f"It covers roofs. {retraction}")
    result = moss.ok("render", "--view", "prose")
    assert "covers roofs" not in result.out
    assert f"its text is left out, since {cause}" in result.err


@pytest.mark.parametrize(
    ("statement", "quote", "is_quotation"),
    [
        ("Moss holds 18 g.", "Wet moss holds 18 g, we find.", True),
        ("Moss holds 18 g.", "Moss holds 1.8 g.", False),
        ("Moss holds > 18 g.", "Moss holds < 18 g.", False),
        ("Significant gains follow.", "Insignificant gains follow.", False),
    ],
)
def test_only_the_papers_very_words_are_put_in_quotation_marks(
    moss, statement, quote, is_quotation
):
    moss.replace("NOTE-4", "Cushions hold twenty times their dry mass in water.", statement)
    moss.replace("NOTE-4", "support: Table 2", f"quote: {quote}")
    assert ("“" in prose(moss)) == is_quotation


def test_claims_that_are_passed_over_or_may_mislead_are_reported(moss):
    add_work(moss, 8, "2001")
    claims = [
        {"id": f"C{number}", "statement": f"This paper finds {number}.", "strength": "weak"}
        for number in range(1, 5)
    ]
    grounds = [claim["id"] for claim in claims]
    bearing = {"id": "B1", "row": 12, "part": "P2", "role": "owns", "rests_on": grounds}
    note = {"id": "NOTE-8", "date": "2026-03-05", "work": "LIT-8", "depth": "full"}
    moss.add(note | {"claims": claims, "bearings": [bearing]})
    doubts = moss.ok("render", "--view", "prose").err
    assert "only the first 3 of its 4 claims are given" in doubts
    assert "may take “This paper” to mean your own" in doubts


def test_no_work_is_called_the_first_of_all(empty):
    fill(empty, works=12, parts=6)
    text = prose(empty)
    assert not re.search("This appears first|goes back to|earliest source for", text)
    assert "The earliest source that we found" in text


def test_a_skimmed_work_is_not_said_to_be_unopened(moss):
    add_work(moss, 8, "2001")
    add_reading(moss, 8, depth="skim", role="related")
    moss.replace("ROW-12", "verdict: novel", "verdict: novel, cites: [LIT-8]")
    assert "We have not closely read Orsk (2001), which may anticipate this." in prose(moss)


def test_a_search_is_told_once_and_a_stale_one_is_not_denied(moss):
    add_work(moss, 8, "2001")
    add_reading(moss, 8, role="absent")
    assert prose(moss).endswith("in the one work that we compared with it, namely Orsk (2001).")
    moss.ok("correct", "ROW-12.P2", "--was", "a day", "--now", "an hour", *WHY)
    assert "with the literature afresh. The idea is absent from Orsk (2001)†." in prose(moss)


def test_each_part_of_a_long_row_has_a_paragraph(empty):
    fill(empty, works=3, parts=5)
    paragraphs = empty.ok("render", "--view", "prose").out.split("\n\n")
    assert len(paragraphs) == 5
    assert paragraphs[4].startswith("*Cushions have property number 5.*")
    empty.ok("render", "--view", "prose", "-o", "a.docx")
    assert "\nCushions have property number 5." in word_text(empty.path("a.docx"))


def test_an_id_in_a_claim_becomes_a_citation_that_the_rows_bibliography_has(moss):
    add_work(moss, 8, "2001", key="orsk")
    moss.replace("NOTE-4", "in water.", "in water (LIT-8), as LIT-8 guessed.")
    assert "in water (Orsk 2001), as Orsk (2001) guessed." in prose(moss)
    assert "{orsk," in moss.ok("export", "--row", "12").out


def test_paragraphs_and_lists_run_on_as_sentences(moss):
    words = r'"It is shown\nfor:\n\n- sedum\n- *turf*\n\nOnly in summer."'
    moss.replace("NOTE-4", "The mechanism is measured here.", words)
    lines = moss.ok("render", "--view", "prose").out.splitlines()
    assert r"\(It is shown for: sedum. *turf*. Only in summer.)" in lines


def test_a_withdrawn_row_is_left_out(moss):
    moss.ok("correct", "ROW-12", "--kind", "withdrawal", "--why", "Dropped.")
    result = moss.ok("render", "--view", "prose", "--row", "12")
    assert "Moss" not in result.out
    assert "withdrawn, and so left out" in result.err


@pytest.mark.parametrize("form", TEXT_FORMATS)
def test_a_correction_changes_only_its_own_lines(empty, form):
    fill(empty, works=25, parts=10)

    def rendered():
        views = [
            empty.ok("render", "--view", view, "--format", form) for view in ("table", "prose")
        ]
        return "".join(result.out for result in views).splitlines()

    def added_by(*correction):
        before = rendered()
        empty.ok("correct", *correction, "--kind", "clarification", "--why", "Clearer.")
        changes = list(difflib.unified_diff(before, rendered(), n=0))[2:]
        added = [line for line in changes if line.startswith("+")]
        assert len(added) == sum(line.startswith("-") for line in changes)
        return added

    (line,) = added_by("NOTE-1.C1", "--was", "holds", "--now", "holds for every cushion")
    assert "every cushion" in line
    lines = added_by("ROW-1.P3", "--was", "property", "--now", "the remarkable property")
    assert lines
    assert all("remarkable" in line for line in lines)


def test_a_corrected_role_changes_the_works_line_and_marks_the_part(empty):
    fill(empty, works=25, parts=10)
    before = empty.ok("render", "--view", "table", "--format", "latex").out.splitlines()
    empty.ok("correct", "NOTE-9.B1.role", "--now", "precedes", *WHY)
    after = empty.ok("render", "--view", "table", "--format", "latex").out.splitlines()
    line, statement = sorted(set(before) - set(after), key=before.index)
    assert "{key9}" in line
    # The part is now stale, and is marked so.
    assert "property number 1." in statement


def test_a_word_file_has_its_references_and_the_same_bytes_on_any_day(moss, monkeypatch):
    add_work(moss, 8, "2001")
    add_reading(moss, 8, role="absent")
    add_work(moss, 9, "2001")
    add_reading(moss, 9, role="precedes")
    moss.ok("render", "--view", "table", "-o", "a.docx")
    text = word_text(moss.path("a.docx"))
    assert "Orsk (2001a)|·|×\nOrsk (2001b)|·|(✓)" in text
    assert "Orsk, Pia (2001b). Study 9." in text
    assert "in cushion mosses. https://doi.org/10.5555/moss.7" in text

    next_year = time.time() + 365 * 86400
    monkeypatch.setattr(time, "time", lambda: next_year)
    moss.ok("render", "--view", "table", "-o", "b.docx")
    assert moss.path("a.docx").read_bytes() == moss.path("b.docx").read_bytes()


def test_a_formula_is_an_equation_in_word_with_its_macros_expanded(moss):
    moss.append("NOTE-4", "macros: '\\newcommand{\\half}{\\frac{1}{2}}'\n")
    moss.replace("NOTE-4", "twenty", "$\\half \\sqrt{x_i}$ or $\\input{x}$")
    assert "shown as source" in moss.ok("render", "--view", "prose", "-o", "a.docx").err
    xml = zipfile.ZipFile(moss.path("a.docx")).read("word/document.xml").decode()
    assert re.search("<m:f><m:num>.*>1<.*<m:den>.*>2<.*<m:rad>.*<m:sSub>", xml)
    assert "$\\input{x}$" in xml


def test_users_text_stays_text(hostile):
    for view in ("table", "prose"):
        assert "<script" not in hostile.ok("render", "--view", view, "--format", "html").out
        assert r"\input" not in hostile.ok("render", "--view", view, "--format", "latex").out
        hostile.ok("render", "--view", view, "-o", "a.docx")
        assert "<script>alert(1)</script>" in word_text(hostile.path("a.docx"))
    assert grid(hostile)[0][1].startswith("'=1+1")


@pytest.mark.parametrize(
    ("words", "needs"),
    [
        ("σ² ≤ 3", "no package"),
        ("ℝ", "amssymb"),
        ("$\\text{a}$", "amsmath"),
        ("Dąb", "fontenc"),
        ("苔", "XeLaTeX"),
    ],
)
def test_the_first_line_of_latex_says_what_it_needs(moss, words, needs):
    moss.replace("NOTE-4", "twenty", words)
    assert needs in moss.ok("render", "--view", "prose", "--format", "latex").out.splitlines()[0]


def test_a_statement_too_long_for_a_float_is_reported(moss):
    moss.replace("ROW-12", "Cushions store water.", "Cushions store water. " * 200)
    assert "may not fit a page" in moss.ok("render", "--view", "table", "--format", "latex").err


@pytest.mark.parametrize("ending", ["tex", "md", "docx"])
def test_the_check_of_a_manuscript_finds_what_was_corrected_since_the_export(moss, ending):
    moss.ok("render", "--view", "prose", "-o", f"paper.{ending}")
    assert moss.json("manuscript", f"paper.{ending}")["findings"] == []
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    assert "corrected-wording" in moss.ok("manuscript", f"paper.{ending}").out


def test_the_api_gives_the_commands_bytes_and_doubts(example):
    notes = record.load(example.root)
    command = example.ok("render", "--view", "prose", "--row", "13", "-o", "a.docx")
    document = notes.render("prose", format="docx", row=13)
    assert document["data"] == example.path("a.docx").read_bytes()
    assert document["doubts"]
    for doubt in document["doubts"]:
        assert f"{doubt['id']}: {doubt['message']}" in command.err
    assert b"Sefidgaran" not in notes.render("table", row=[12, 13], as_of="2026-10-01")["data"]
    with pytest.raises(record.RecordError, match="table or prose"):
        notes.render("tabel")


@pytest.mark.parametrize("seed", seeds(usual=3, long=30))
def test_the_table_and_the_prose_agree_with_each_parts_answer(empty, seed):
    entries = random_record(seed, size=6)
    for name, entry in entries.items():
        if name.startswith("LIT"):
            entry["authors"] = [f"Author{name.removeprefix('LIT-')}x"]
    empty.add(*entries.values())
    notes = record.load(empty.root)
    for name in filter(lambda name: name.startswith("ROW"), entries):
        row = notes.row(name)
        if not row["live"]:
            continue
        parts = row["chart"]["parts"]
        lines = list(
            csv.reader(io.StringIO(notes.render("table", format="csv", row=name)["data"].decode()))
        )
        for column, part in enumerate(parts, start=1):
            cells = {"LIT-" + re.search(r"\d+", line[0])[0]: line[column] for line in lines[1:]}
            assert {work for work in cells if "has it" in cells[work]} == set(part["owners"])
            for work, cell in cells.items():
                is_unsettled = cell == "not compared" or "not looked at again" in cell
                assert work in part["compared"] or is_unsettled
            assert all(cells[work] != "not compared" for work in part["compared"])
        text = notes.render("prose", row=name)["data"].decode()
        not_found = [part for part in parts if part["state"] == "not-found"]
        assert text.count("We did not find") == len(not_found)
