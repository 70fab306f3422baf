"""Search, the filters and the lists in Chromium, on a record of several shards."""

import functools
import http.server
import re
import threading

import pytest
from browsers import watched
from playwright.sync_api import expect
from support import Folder

VALE = {
    "title": r"Moss and $\frac{\beta^2}{n}$",
    "authors": ["Vale, Ines", "Orsk, Bo", "Quill, Ada"],
    "published": "2017",
    "venue_date": "2019",
    "arxiv": "1705.00007",
    "doi": "10.5555/moss.7",
}
CLAIMS = {
    "C1": r"Cushions **hold** water, as $\sqrt{\epsilon}$ does.",
    "C14": "Water and cushions hold, says LIT-77.",
}
# What a reader may type to mean LIT-7.
NAMES_OF_THE_WORK = [
    "LIT-7",
    "lit-007",
    "Vale et al",
    "Vale et al. (2019)",
    "arXiv:1705.00007v2",
    "https://arxiv.org/pdf/1705.00007v1.pdf",
    "https://doi.org/10.5555%2Fmoss.7",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("many") / "record")
    folder.write("record.yaml", "format: 1\n")
    filed = {"date": "2026-03-01"}
    folder.add({"id": "LIT-7", **filed, **VALE})
    folder.add({"id": "LIT-2017", **filed, "title": "Undated, by the vale"})
    for number in range(70, 80):
        folder.add(
            {"id": f"LIT-{number}", **filed, "title": f"Fern 7{number}", "published": 1900 + number}
        )
    claims = [{"id": name, "statement": text, "strength": "weak"} for name, text in CLAIMS.items()]
    for name in ("NOTE-4", "NOTE-40"):
        folder.add({"id": name, **filed, "work": "LIT-70", "depth": "full", "claims": claims})
    for number in range(1, 123):
        verdict = "known" if number == 122 else "open"
        folder.add({"id": f"ROW-{number}", **filed, "title": "Idea", "verdict": verdict})
    folder.write("templates/custom.css", ":root { --paper: #fff; }")
    # The pages of the rows are not what is tested, and would take most of the time.
    folder.write("templates/site/row.html.j2", "A row.")
    folder.ok("site", "-o", "public/sub")
    return folder


@pytest.fixture
def page(browser, folder):
    with watched(browser, folder.path("public/sub").as_uri() + "/") as page:
        yield page


def results(page, query):
    page.goto("search.html")
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("result")
    return page.locator("#results a").all_inner_texts()


def test_search_gives_first_what_is_named_and_takes_no_id_for_a_longer_one(page):
    for name in NAMES_OF_THE_WORK:
        assert results(page, name)[:1] == ["LIT-7"], name
    assert results(page, "LIT-7") == ["LIT-7"]
    assert results(page, "NOTE-4.C1") == ["NOTE-4.C1"]
    assert results(page, "LIT-077") == ["LIT-77", "NOTE-4.C14", "NOTE-40.C14"]


def test_record_search_takes_the_same_names(folder):
    for name in NAMES_OF_THE_WORK:
        assert folder.json("search", name)["results"][0]["id"] == "LIT-7", name
    assert [hit["id"] for hit in folder.json("search", "LIT-7")["results"]] == ["LIT-7"]


def test_quotation_marks_make_a_phrase_and_a_snippet_has_no_markup(page):
    assert len(results(page, "hold water")) == 4
    assert results(page, '"hold water" epsilon') == ["NOTE-4.C1", "NOTE-40.C1"]
    assert results(page, "“water hold”") == []
    results(page, "beta")
    expect(page.locator("#results")).to_contain_text("Moss and (β^2)/n")
    results(page, "NOTE-4.C1")
    expect(page.locator("#results")).to_contain_text("Cushions hold water, as √ϵ does.")


def test_the_works_are_filtered_by_any_author_or_year_and_ordered_both_ways(page):
    page.goto("works.html")
    lines = page.locator(".line:visible .meta")
    for words in ("quill", "2017", "2019", "7", *NAMES_OF_THE_WORK):
        page.get_by_label("Filter").fill(words)
        expect(lines.first).to_contain_text("LIT-7 ")
        if words != "Vale et al" and words != "7":
            expect(page.get_by_role("status")).to_have_text("1 work")

    page.goto("works.html?order=year&shown=3")
    expect(lines).to_contain_text(["LIT-70", "LIT-71", "LIT-72"])
    page.get_by_role("button", name="Show more").click()
    expect(lines.last).to_contain_text("LIT-2017")
    page.get_by_label("Reverse").check()
    expect(lines.first).to_contain_text("LIT-7 ")
    expect(lines.last).to_contain_text("LIT-2017")


def test_a_filter_of_a_long_map_leaves_no_empty_table(page):
    page.goto("index.html?verdict=known")
    tables = page.locator(".map:visible")
    expect(tables).to_have_count(1)
    tables.get_by_role("button", name="Row").click()
    tables.get_by_role("button", name="Row").click()
    expect(tables).to_have_count(1)
    expect(tables).to_contain_text("ROW-122")


def test_a_paper_colour_of_the_records_own_keeps_dark_ink_in_dark_mode(page):
    page.emulate_media(color_scheme="dark")
    page.goto("works.html")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("body")).to_have_css("color", "rgb(33, 31, 28)")


class HostWithAPageForMissingFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send_error(self, code, *_):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        with open(f"{self.directory}/sub/404.html", "rb") as file:
            self.wfile.write(file.read())


def test_the_page_for_a_missing_address_finds_its_style_and_the_map_from_any_depth(browser, folder):
    handler = functools.partial(HostWithAPageForMissingFiles, directory=folder.path("public"))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/sub/old/rows/12.html")
        expect(page.locator("main")).to_have_css("max-width", "800px")
        page.get_by_role("link", name="the map").click()
        expect(page).to_have_url(re.compile(r"/sub/index\.html$"))
        page.close()
        server.shutdown()
