"""Importing PDFs: what is read from a first page, and which work a PDF joins."""

import shutil

import pytest
from pdfs import file_of, highlight, pdf
from support import TODAY
from titlepages import title_page

from record.papers import workers

MOSS = "Water storage in cushion mosses"
ROOFS = "Why roofs stay wet"
BYLINE = (11, "Bo Ek and Ana M. Ode")


def guessed(work):
    return {
        name: work[name]
        for name in ("title", "authors", "published", "doi", "arxiv")
        if name in work
    }


FIRST_PAGES = {
    "under a journal's name, with a footnote": (
        title_page("Why roofs\nstay wet *", BYLINE, above=[(22, "Journal of Roofs"), "Vol. 7"]),
        {"authors": ["Ek, Bo", "Ode, Ana M."]},
    ),
    "with a template's metadata": (
        title_page(ROOFS, metadata="/Title (Sample paper for the conference) /Author (Al Min)"),
        {},
    ),
    "in capitals, but not in the metadata": (
        title_page(ROOFS.upper(), metadata=f"/Title ({ROOFS})"),
        {},
    ),
    "from arXiv, in a later version": (
        title_page(ROOFS, stamp="arXiv:1705.07809v3 [cs.LG] 2 Mar 2019"),
        {"arxiv": "1705.07809", "published": "2017-05"},
    ),
    "with an imprint": (
        title_page(ROOFS, "", "© 2008 Roof Press", "https://doi.org/10.5555/roof.1"),
        {"doi": "10.5555/roof.1", "published": "2008"},
    ),
    "with identifiers that it only cites": (
        title_page(ROOFS, "", "as in arXiv:1705.07809.", "[1] I. Vale (2019).", "doi:10.5555/a.1"),
        {},
    ),
    "with a subtitle that is no byline": (title_page(ROOFS, (12, "Dry Mass and Twelve Times")), {}),
    "with a firm among its authors": (title_page(ROOFS, (11, "Bo Ek, ACME Mats")), {}),
    "with a byline that cannot all be read": (
        title_page(ROOFS, (11, "Bo Ek, Ana Ode Li Wei")),
        {},
    ),
}


@pytest.mark.parametrize("case", FIRST_PAGES)
def test_a_new_work_has_only_what_its_first_page_shows(empty, case):
    data, details = FIRST_PAGES[case]
    empty.write("papers/a.pdf", data)
    report = empty.json("import", "papers")
    work = empty.entries()["LIT-1"]
    assert guessed(work) == {"title": ROOFS, **details}
    assert work["file"] == "papers/a.pdf"
    assert "title" in report["guessed"][0]["message"]


ITS_OWN = {
    "by its title": title_page("WATER STORAGE IN\nCUSHION MOSSES", (11, "Ines Vale")),
    "by its DOI, with a misread title": title_page(
        "Water storage in cushion rnosses", "", "In print: doi:10.5555/MOSS.7"
    ),
    "by its DOI, with a subtitle": title_page(f"{MOSS}: a survey", "", "doi:10.5555/", "moss.7"),
}
ANOTHER_S = {
    "a reference": title_page(ROOFS, BYLINE, f"[1] I. Vale, {MOSS}. doi:10.5555/moss.7"),
    "a DOI alone": title_page(ROOFS, BYLINE, "doi:10.5555/moss.7"),
    "a comment": title_page(f"{MOSS}: Comment", BYLINE, "I. Vale", "doi:10.5555/moss.7"),
    "a reply": title_page(f"Reply to\n{MOSS}", (11, "Ines Vale"), "doi:10.5555/moss.7"),
    "a sequel": title_page(f"{MOSS} II", (11, "Ines Vale"), "See doi:10.5555/moss.7"),
    "a longer title": title_page(f"{MOSS}\nand in ferns", (11, "Ines Vale")),
    "a review under the same title": title_page(MOSS, BYLINE, "A book by Ines Vale"),
    "another DOI": title_page(MOSS, (11, "Ines Vale"), "doi:10.5555/moss.8"),
}


@pytest.mark.parametrize("case", ITS_OWN)
def test_a_pdf_joins_its_own_work(moss, case):
    moss.write("papers/a.pdf", ITS_OWN[case])
    report = moss.json("import", "papers/a.pdf")
    assert (report["added"], report["matched"]) == (0, 1)
    assert moss.json("show", "LIT-7")["file"] == "papers/a.pdf"


@pytest.mark.parametrize("case", ANOTHER_S)
def test_a_pdf_never_joins_a_work_that_it_only_names(moss, case):
    before = moss.read("LIT-7")
    moss.write("papers/a.pdf", ANOTHER_S[case])
    assert moss.json("import", "papers/a.pdf")["added"] == 1
    assert moss.read("LIT-7") == before
    assert moss.entries()["LIT-8"].get("doi") != "10.5555/moss.7"


def test_two_works_that_fit_are_named_and_neither_is_chosen(empty):
    for year in ("2001", "2002"):
        empty.ok("new", "work", "--title", ROOFS, "--published", year, "--ready")
    empty.write("a.pdf", title_page(ROOFS))
    assert "it may be LIT-1 or LIT-2" in empty.run("import", "a.pdf").out
    empty.ok("import", "a.pdf", "--work", "LIT-2")
    assert [work.get("file") for work in empty.entries().values()] == [None, "a.pdf"]


def test_a_folder_comes_in_past_bad_files_and_only_once(empty):
    lines = ["Ferns on walls", "They hold none."]
    files = {
        "a.pdf": title_page(ROOFS, BYLINE),
        "a (1).pdf": title_page(ROOFS, BYLINE),
        "b/marked.PDF": pdf((lines, [highlight(lines, "hold none")])),
        "b/notes-1.pdf": title_page("Lecture notes", "One."),
        "b/notes-2.pdf": title_page("Lecture notes", "Two."),
        "broken_font.pdf": pdf((["#$%&'( )*+ ,!-/ a"], [])),
        "cut.pdf": title_page(ROOFS)[:90],
        "empty.pdf": b"",
        "scan.pdf": pdf(([], [])),
        "._a.pdf": b"\0",
        "README.md": "# My papers",
    }
    for name, data in files.items():
        empty.write(f"papers/{name}", data)
    result = empty.run("import", "papers", "--format", "json")
    assert result.code == 1
    skipped = [problem["path"] for problem in result.json["problems"]]
    assert skipped == ["papers/cut.pdf", "papers/empty.pdf", "papers/scan.pdf"]
    titles = sorted(work["title"] for work in empty.entries().values())
    assert titles == ["Broken font", "Ferns on walls", "Lecture notes", "Lecture notes", ROOFS]

    empty.ok("set", "LIT-1.title", "Mended by hand")
    again = empty.run("import", "papers", "--format", "json").json
    assert (again["added"], again["matched"], again["files"]) == (0, 6, [])


def endless_pdf():
    """Its page draws a form, which draws the next ten times, and so on. PDFium never finishes."""

    def stream(keys, content):
        return f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream"

    def drawing(number):
        return f"/Resources << /XObject << /X {number} 0 R >> >>"

    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 9 9] {drawing(5)} /Contents 4 0 R >>",
        stream("", "/X Do"),
    ]
    # The idle operators make it spend time rather than memory.
    content = "/X Do " * 10 + "q Q " * 2000
    for number in range(6, 18):
        objects.append(stream(f"/Subtype /Form /BBox [0 0 9 9] {drawing(number)}", content))
    return file_of(objects)


def test_a_pdf_that_hangs_the_reader_is_named_and_holds_up_no_other(empty, monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_FOR_A_PAGE", 2)
    empty.write("papers/a.pdf", endless_pdf())
    empty.write("papers/b.pdf", title_page(ROOFS))
    [problem] = empty.run("import", "papers", "--format", "json").json["problems"]
    assert problem["path"] == "papers/a.pdf"
    assert "takes too long" in problem["message"]
    assert [work["title"] for work in empty.entries().values()] == [ROOFS]


@pytest.mark.parametrize("failure", ["os._exit(9)", "1 / 0"])
def test_a_pdf_that_crashes_the_reader_is_named_and_stops_no_other(empty, monkeypatch, failure):
    """No PDF is known to crash PDFium, so the workers are given a reader that fails on one."""
    start = (
        "import os; from record.papers import extraction; real = extraction.text_of; "
        f"extraction.text_of = lambda path: {failure} if path.stem == 'a' else real(path); "
    )
    monkeypatch.setattr(workers, "_START", start + workers._START)
    workers.stop_idle_workers()
    empty.write("papers/a.pdf", title_page(MOSS))
    empty.write("papers/b.pdf", title_page(ROOFS))
    result = empty.run("import", "papers", "--format", "json")
    workers.stop_idle_workers()
    assert [problem["path"] for problem in result.json["problems"]] == ["papers/a.pdf"]
    assert [work["title"] for work in empty.entries().values()] == [ROOFS]


def test_a_folder_that_has_moved_is_linked_again_with_update(empty):
    empty.write("old/a.pdf", title_page(ROOFS))
    empty.ok("import", "old")
    shutil.move(empty.root / "old", empty.root / "new")
    assert "whose file old/a.pdf is missing" in empty.run("import", "new").out
    empty.ok("import", "new", "--update")
    assert [work["file"] for work in empty.entries().values()] == ["new/a.pdf"]


def test_a_later_bibliography_fills_the_work_that_a_pdf_made(empty):
    empty.write("in/a.pdf", title_page(ROOFS))
    empty.write("in/a.bib", f"@article{{ek, title={{{ROOFS}}}, author={{Bo Ek}}, year=2008}}")
    empty.ok("import", "in/a.pdf")
    assert empty.json("import", "in")["added"] == 0
    assert guessed(empty.entries()["LIT-1"]) == {
        "title": ROOFS,
        "authors": ["Ek, Bo"],
        "published": "2008",
    }
    empty.write("in/b.pdf", title_page(MOSS))
    assert "passed over 1 PDF" in empty.ok("import", "in").out


LINES = [ROOFS, "Moss holds twelve times its mass."]


def import_with_comment(folder, comment, *flags):
    marked = highlight(LINES, "twelve times", extra=f"/Contents ({comment})")
    folder.write("a.pdf", pdf((LINES, [marked])))
    return folder.run("import", "a.pdf", *flags)


def test_a_comment_that_is_added_later_becomes_the_statement(empty):
    import_with_comment(empty, "")
    assert import_with_comment(empty, "Only in the laboratory").code == 0
    assert empty.json("show", "NOTE-1.C1")["statement"] == "Only in the laboratory"


@pytest.mark.parametrize("edit", [("NOTE-1.C1.statement", "Mine."), ("NOTE-1.draft", "false")])
def test_a_changed_comment_never_replaces_what_was_reworded_or_finished(empty, edit):
    import_with_comment(empty, "First.")
    empty.ok("set", *edit)
    statement = empty.json("show", "NOTE-1.C1")["statement"]
    assert import_with_comment(empty, "First.").code == 0
    assert "has a new comment" in import_with_comment(empty, "Second.").out
    for _ in range(2):
        assert import_with_comment(empty, "Second.", "--update").code == 0
    note = empty.json("show", "NOTE-1")
    assert note["claims"][0]["statement"] == statement
    assert note["sections"][0]["text"] == "p. 1, on “twelve times”: Second.\n"


def test_a_draft_of_highlights_is_finished_in_one_step_on_any_later_day(empty):
    import_with_comment(empty, "")
    empty.replace("notes/readings/NOTE-1.yaml", f"date: {TODAY}", "date: 2026-01-05")
    empty.replace("notes/works/LIT-1.yaml", f"date: {TODAY}", "date: 2026-01-05")
    empty.commit()
    empty.ok("set", "NOTE-1.draft", "false")
    assert empty.silent() == []
    assert empty.errors() == []
    assert empty.json("show", "NOTE-1", "--as-of", "2026-01-06")["draft"]
