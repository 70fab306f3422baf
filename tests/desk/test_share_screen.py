"""The Share screen, in Chromium."""

import zipfile

import docx
from desks import assert_fit_for_people
from playwright.sync_api import expect
from support import long_run
from wordfiles import field, paragraph, word_file, zipped, zotero

CHAPTER = (
    "Moss holds water \\cite{LIT-1}.\nIt recovers \\cite{LIT-3,<b>nobody}.\n\\input{Methods}\n"
)
THESIS = r"""\documentclass{article}
\begin{document}
A cushion holds twenty times its dry mass in water \cite{LIT-1}.
They found that ``moss delayed the peak of the runoff by an hour'' \cite{LIT-2}.
It is said that ``moss is the very best of all sponges'' \cite{LIT-4}.
\end{document}
"""
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
  document.querySelector("h1").dispatchEvent(drop);
}"""


def downloaded(page):
    with page.expect_download(timeout=60_000) as download:
        page.keyboard.press("d")
    return download.value


def choose(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)


@long_run
def test_each_document_is_the_one_that_the_command_writes(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("share", dark=True)
    preview = page.get_by_role("region", name="Preview")
    expect(preview.locator("table")).to_have_count(2)
    expect(page.locator(".share-doubts")).to_contain_text("unchecked")
    assert_fit_for_people(page)
    word_file = downloaded(page)
    assert word_file.suggested_filename == "table.docx"
    assert b"Vale" in zipfile.ZipFile(word_file.path()).read("word/document.xml")

    page.get_by_label("As it stood on").fill("2020-01-01")
    expect(page.get_by_role("button", name="Download")).to_be_disabled()
    page.get_by_label("As it stood on").fill("2026-03-06")
    page.get_by_label("Moss as a roof sponge").check()
    expect(preview.locator("table")).to_have_count(1)
    page.keyboard.press("j")
    expect(preview.locator("table")).to_have_count(0)
    page.get_by_label("LaTeX").check()
    expect(page.get_by_text("Include the file")).to_be_visible()
    flags = ("--view", "prose", "--format", "latex", "--row", "1", "--as-of", "2026-03-06")
    assert downloaded(page).path().read_text() == practice.ok("render", *flags).out

    page.keyboard.press("j")
    expect(preview).to_contain_text("@")
    assert downloaded(page).path().read_text() == practice.ok("export", "--row", "1").out
    page.keyboard.press("j")
    expect(page.get_by_text("The zip holds")).to_be_visible()
    names = zipfile.ZipFile(downloaded(page).path()).namelist()
    assert "site/index.html" in names
    assert not [name for name in names if name.endswith(".pdf")]


@long_run
def test_a_dropped_manuscript_is_checked_and_not_imported(practice, desk_on):
    before = practice.files()
    page = desk_on(practice, "--by", "you").open("share")
    page.evaluate(DROP, ["chapter.tex", CHAPTER])
    report = page.locator(".manuscript-report")
    expect(report).to_contain_text("is not cited, though it is earlier work on the part “A mat of")
    expect(report).to_contain_text("has not been read. chapter.tex, line 2")
    expect(report).to_contain_text("Methods is not there")
    assert "record-desk-" not in report.inner_text()
    assert_fit_for_people(page)
    # The writer's own words are never reworded, even if they are among the record's terms.
    page.evaluate(DROP, ["chapter.tex", "Moss holds water \\cite{erratum}."])
    expect(report).to_contain_text("No work has the key erratum; add it in the Library.")
    assert practice.files() == before


@long_run
def test_a_zip_and_a_word_file_are_checked_in_plain_words(practice, desk_on, tmp_path):
    change = ("--was", "twenty", "--now", "twelve", "--kind", "error", "--why", "See p. 2.")
    practice.ok("correct", "NOTE-1.C1", *change, "--by", "you")
    (tmp_path / "thesis.zip").write_bytes(zipped({"main.tex": THESIS}))
    document = docx.Document()
    document.add_paragraph("Moss holds water (Vale 2019).")
    document.save(tmp_path / "thesis.docx")

    page = desk_on(practice, "--by", "you").open("share?what=manuscript")
    report = page.locator(".manuscript-report")
    choose(page, tmp_path / "thesis.zip")
    expect(report).to_contain_text("Quotations that are not in the cited paper")
    expect(report).to_contain_text("the claim now says “A cushion holds twelve times")
    expect(report).to_contain_text("is not in Okafor & Lindqvist 2021; page 2 has")
    expect(report).to_contain_text("2021 was read closely only by an assistant")
    expect(report).to_contain_text("main.tex, line 4")
    assert_fit_for_people(page)
    choose(page, tmp_path / "thesis.docx")
    expect(report).to_contain_text("Nothing could be checked")
    expect(report).to_contain_text("Vale 2019")
    assert_fit_for_people(page)


@long_run
def test_with_nothing_to_share_it_says_what_to_do(empty, desk_on):
    empty.ok("init")
    page = desk_on(empty).open("share")
    expect(page.get_by_role("link", name="Write an idea")).to_be_visible()
    page.evaluate("location.hash = 'check'")
    expect(page.get_by_role("link", name="Add papers in the Library")).to_be_visible()
    assert_fit_for_people(page)


def test_a_word_file_with_zotero_citations_is_checked(empty, desk_on):
    work = "id: LIT-1\ndate: 2026-03-02\ntitle: Climate\ndoi: 10.1000/climate\n"
    empty.write("notes/LIT-1.yaml", work)
    code = zotero({"itemData": {"DOI": "10.1000/climate"}}, {"itemData": {"title": "Wall ferns"}})
    empty.write("chapter.docx", zipped(word_file(paragraph(field(code)))))
    page = desk_on(empty).open("share?what=manuscript")
    choose(page, empty.root / "chapter.docx")
    report = page.locator(".manuscript-report")
    expect(report).to_contain_text("has not been read")
    expect(report).to_contain_text("Wall ferns")
    assert_fit_for_people(page)


def test_a_skimmed_work_leads_to_its_notes_and_not_to_check(practice, desk_on):
    practice.ok("new", "row", "--title", "Drought", "--verdict", "open", "--ready", "--by", "you")
    desk = desk_on(practice, "--by", "you")
    desk.call("compare/judge", work="LIT-3", part="ROW-3", role="absent", depth="skim")

    preview = desk.call("share/browse", what="table", rows="ROW-3")["preview"]
    assert [doubt["screen"] for doubt in preview["doubts"]] == ["read"]
    assert not preview["has_cards"]
    assert desk.call("share/browse", what="table")["preview"]["has_cards"]
