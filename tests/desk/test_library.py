"""The Library screen."""

import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import zotero
from desks import JARGON, assert_fit_for_people
from fake_services import SILENCE, FakeServices, crossref_work
from playwright.sync_api import expect
from support import PROJECT, long_run

from record.service.desk import works
from record.service.desk.session import Desk

TO_ADD = PROJECT / "practice/to-add"
A_PAPER = PROJECT / "practice/papers/vale2019.pdf"
DROP = """async (target, [name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def choose_files(page, button, files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).press("Enter")
    chooser.value.set_files(files)


def upload(desk, name, content):
    address = f"{desk.address}upload"
    return httpx.post(address, params={"name": name}, content=content, timeout=60).json()["result"]


@long_run
def test_files_are_added_searched_and_kept_out_of_git(empty, desk_on):
    desk = desk_on(empty.commit())
    page = desk.open(dark=True)
    expect(page.get_by_text("Up to 200 MB a file.")).to_be_visible()
    choose_files(page, "Choose files", [TO_ADD / "quill2016.pdf", TO_ADD / "more.bib"])
    expect(page.locator(".choice")).to_have_count(2)
    expect(page.get_by_role("link", name="write down an idea")).to_be_visible()
    assert empty.entries()["LIT-1"]["file"] == "papers/quill2016.pdf"
    assert "papers" not in empty.git("status", "--porcelain").stdout
    assert_fit_for_people(page)

    page.keyboard.press("/")
    page.keyboard.type("rain barrel")
    expect(page.locator(".choice")).to_have_count(1)
    expect(page.get_by_role("link", name="Quill 2016, page 1").first).to_be_visible()
    expect(page.get_by_text("Not searched: 1 work with no paper.")).to_be_visible()
    assert_fit_for_people(page)

    page = desk.open("ideas")
    page.locator("main").evaluate(DROP, ["one.ris", "TY  - JOUR\nTI  - Ferns\nER  - \n"])
    expect(page.locator(".choice").first).to_contain_text("Ferns")


@long_run
def test_a_work_is_mended_given_its_paper_and_retracted(moss, desk_on):
    page = desk_on(moss.commit()).open("library")
    page.keyboard.press("j")
    expect(page.get_by_text("It has no paper yet.")).to_be_visible()
    choose_files(page, "Attach a PDF", [A_PAPER])
    expect(page.get_by_text("Its paper is papers/vale2019.pdf.")).to_be_visible()

    page.keyboard.press("e")
    page.get_by_label("Authors").fill("Vale, Ines\n{Moss, Fern and Co}")
    page.get_by_label("First published").fill("2018")
    page.keyboard.press("Enter")
    page.get_by_label("Why?").fill("There was a preprint.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Ines Vale, Moss, Fern and Co")).to_be_visible()

    page.get_by_role("button", name="File a retraction").press("Enter")
    page.get_by_label("When").fill("2026-04")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Retracted, 2026-04.")).to_be_visible()
    assert_fit_for_people(page)
    work = moss.entries()["LIT-7"]
    assert work["authors"][1] == {"organization": "Moss, Fern and Co"}
    assert [correction["target"] for correction in work["corrections"]] == ["published"]
    assert ("LIT-7.N1", "NOTE-4.B1") in moss.stale()
    assert moss.silent() == []


@long_run
def test_duplicates_are_combined_and_that_is_undone(moss, desk_on):
    moss.write("LIT-8", "id: LIT-8\ndate: 2026-03-09\ntitle: Mosses\ndoi: 10.5555/MOSS.7\n")
    before = moss.files()
    page = desk_on(moss).open("library?show=duplicates&work=LIT-8")
    expect(page.locator(".choice")).to_have_count(2)
    page.get_by_role("button", name="Combine them").click()
    expect(page.get_by_text("No two works share")).to_be_visible()
    assert moss.entries()["LIT-8"]["aliases"] == ["LIT-7"]
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".choice")).to_have_count(2)
    assert moss.files() == before


@long_run
def test_uploads_stay_in_their_place_and_within_their_limit(moss, desk_on):
    desk = desk_on(moss)
    moss.write("papers/a.pdf", "Another file of the same name.")
    uploads = [
        upload(desk, "a.PDF", A_PAPER.read_bytes()),
        upload(desk, "../../b.pdf", b"This is no PDF."),
    ]
    report = desk.call("library/take-uploads", uploads=uploads)
    assert report["skipped"] == 1
    assert not JARGON.search(str(report))
    assert sorted(path.name for path in (moss.root / "papers").glob("*.pdf")) == [
        "a-2.pdf",
        "a.pdf",
    ]
    assert moss.read("papers/a.pdf") == "Another file of the same name."

    megabytes = (bytes(2**20) for _ in range(201))
    answer = httpx.post(f"{desk.address}upload?name=big.pdf", content=megabytes, timeout=60).json()
    assert "larger than the limit of 200 MB" in answer["refusal"]["message"]


@long_run
def test_papers_outside_the_record_are_shown_only_once_their_folder_is_named(
    moss, desk_on, tmp_path
):
    library = zotero.empty_folder(tmp_path / "Zotero")
    library.attach(
        library.item(title="Barrels"), "storage:q.pdf", (TO_ADD / "quill2016.pdf").read_bytes()
    )
    library.database.commit()
    (tmp_path / "private").mkdir()
    moss.append("LIT-7", f"file: {shutil.copy(A_PAPER, tmp_path / 'private')}\n")
    desk = desk_on(moss)
    assert desk.refusal("library/take-folder", folder="~/no such folder")["field"] == "folder"
    assert desk.call("library/take-folder", folder=f'"{tmp_path / "Zotero"}"')["added"] == 1

    def search():
        while (found := desk.call("library/search-papers", words="water"))["is_indexing"]:
            pass
        return {passage["work"] for passage in found["passages"]}, found["folders_to_allow"]

    assert search() == ({"LIT-8"}, [str(tmp_path / "private")])
    desk.call("frame/allow-folder", folder=str(tmp_path / "private"))
    assert search() == ({"LIT-7", "LIT-8"}, [])


def test_the_check_of_a_manuscript_quotes_no_paper_from_a_folder_not_yet_allowed(
    moss, desk_on, tmp_path
):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/vale.txt").write_text("A dry cushion holds twelve times its own mass.")
    moss.append("LIT-7", f"file: {tmp_path / 'private/vale.txt'}\n")
    chapter = b'It says "a dry cushion holds twenty times its own mass" [@LIT-7].'
    desk = desk_on(moss)

    def report():
        dropped = upload(desk, "chapter.md", chapter)
        return str(desk.call("share/check-manuscript", upload=dropped))

    assert "is not in Vale" in report()
    assert "twelve" not in report()
    desk.call("frame/allow-folder", folder=str(tmp_path / "private"))
    assert "twelve" in report()


@long_run
def test_a_work_is_added_by_its_doi(empty, desk_on, monkeypatch):
    with FakeServices() as services:
        threading.Thread(target=services.serve_forever, daemon=True).start()
        services.answer("moss.7", crossref_work())
        monkeypatch.setenv("RECORD_CROSSREF_URL", f"{services.url}/crossref")
        monkeypatch.setenv("RECORD_DOI_URL", f"{services.url}/doi")
        desk = desk_on(empty)
        refusal = desk.refusal("library/look-up", identifiers="10.5555/moss.7, 10.5555/none")
        services.shutdown()
    assert refusal["field"] == "identifiers"
    assert "10.5555/none was not found" in refusal["message"]
    assert empty.entries()["LIT-1"]["doi"] == "10.5555/moss.7"


@long_run
def test_the_desk_answers_while_a_doi_is_looked_up(empty, desk_on, monkeypatch):
    with FakeServices() as services, ThreadPoolExecutor() as pool:
        pool.submit(services.serve_forever)
        services.answer("moss.7", SILENCE, crossref_work())
        monkeypatch.setenv("RECORD_CROSSREF_URL", f"{services.url}/crossref")
        monkeypatch.setenv("RECORD_DOI_URL", f"{services.url}/doi")
        try:
            desk = desk_on(empty)
            looking_up = pool.submit(desk.call, "library/look-up", identifiers="10.5555/moss.7")
            while not services.requests and not looking_up.done():
                time.sleep(0.05)
            desk.call("ideas/add", title="Ferns")
            assert list(empty.entries()) == ["ROW-1"]
            services.stopped.set()
            assert looking_up.result()["added"] == 1
        finally:
            services.stopped.set()
            services.shutdown()


def test_a_semicolon_parts_authors_but_not_an_organisations_name(empty):
    values = {"title": "Ferns", "authors": "Vale, Ines; {Moss; Fern and Co}\n\nQuill, Ada"}
    works.add_by_hand(Desk(empty.root), works.AddByHand(values))
    authors = empty.entries()["LIT-1"]["authors"]
    assert authors == ["Vale, Ines", {"organization": "Moss; Fern and Co"}, "Quill, Ada"]


@long_run
def test_a_work_is_typed_in_and_removed_and_one_with_a_past_is_withdrawn(moss, desk_on):
    before = moss.files()
    page = desk_on(moss).open("library")
    page.get_by_role("button", name="Type one in").click()
    page.keyboard.type("Ferns: a history")
    page.get_by_label("First published").fill("some day")
    page.keyboard.press("Enter")
    expect(page.get_by_label("First published")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("First published").fill("1999")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Ferns: a history")).to_be_visible()
    assert str(moss.entries()["LIT-8"]["published"]) == "1999"

    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".choice")).to_have_count(1)
    assert moss.files() == before

    page.locator(".choice").click()
    page.get_by_role("button", name="Remove").click()
    page.get_by_label("Why?").fill("It is not about roofs.")
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_text("marked as withdrawn")).to_be_visible()
    assert moss.entries()["LIT-7"]["corrections"][0]["kind"] == "withdrawal"


@long_run
def test_a_dropped_folder_stands_for_its_files_but_not_the_hidden_ones(empty, desk_on, tmp_path):
    folder = tmp_path / "reading"
    shutil.copytree(TO_ADD, folder / "roofs")
    shutil.copy(A_PAPER, folder / ".hidden.pdf")
    page = desk_on(empty).open()
    # Only the browser itself can make a drop that holds a folder.
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 300, "data": data})
    expect(page.locator(".choice")).to_have_count(2)
    assert [path.name for path in (empty.root / "papers").glob("*.pdf")] == ["quill2016.pdf"]


def test_a_scan_is_left_out_with_advice_that_works(empty, desk_on):
    scan = (PROJECT / "practice/papers/hale1987.pdf").read_bytes()
    desk = desk_on(empty)
    report = desk.call("library/take-uploads", uploads=[upload(desk, "hale.pdf", scan)])
    assert "press “Type one in”, and then attach the PDF" in report["problems"][0]["text"]

    work = desk.call("library/add-by-hand", values={"title": "A note on moss and slate"})
    report = desk.call("library/take-uploads", uploads=[upload(desk, "hale.pdf", scan)], work=work)
    assert report["skipped"] == 0
    assert empty.path(empty.entries()[work]["file"]).read_bytes() == scan
