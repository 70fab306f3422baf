"""The site in headless Chromium, opened from a file and under a sub-path of a host."""

import functools
import http.server
import re
import shutil
import subprocess
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from browsers import watched
from playwright.sync_api import expect
from support import COMMAND, PROJECT, Folder, scaled

# One page of each kind.
PAGES = [
    "index",
    "ROW-12",
    "ROW-12-on.2026-09-29",
    "NOTE-306",
    "NOTE-901",
    "LIT-347",
    "works",
    "claims",
    "tags",
    "corrections",
    "queue",
    "findings",
    "graph",
    "search",
    "404",
]
# The pages that between them hold most kinds of element. A short run checks only these with axe.
RICHEST_PAGES = ["index", "ROW-12", "NOTE-306"]
# Only loading depends on how the site is opened, so a short run serves it in just one test.
WAYS_OF_OPENING = scaled(usual=["file"], long=["file", "http"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("site") / "a record")
    shutil.copytree(PROJECT / "notes", folder.root / "notes")
    shutil.copy(PROJECT / "record.yaml", folder.root)
    notice = "notices: [{id: N1, date: 2026-11-01, kind: concern}]\n"
    folder.append("notes/works/LIT-347.yaml", notice)
    title = "<img src=x onerror=alert(1)> Größe 苔类植物"
    folder.add({"id": "ROW-14", "date": "2026-11-02", "title": title, "verdict": "open"})
    folder.ok("site", "-o", "public/sub/path")
    return folder


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module", params=WAYS_OF_OPENING)
def base(request, folder):
    """The address of the site's top folder."""
    if request.param == "file":
        return folder.path("public/sub/path").as_uri() + "/"
    return request.getfixturevalue("hosted")


@pytest.fixture(scope="module")
def hosted(folder):
    """The site's address under a sub-path of a local server."""
    handler = functools.partial(QuietHandler, directory=folder.path("public"))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/sub/path/"
        server.shutdown()


@pytest.fixture
def page(browser, base):
    with watched(browser, base) as page:
        yield page


def test_search_leads_to_a_single_claim_and_loads_only_when_used(page):
    page.goto("index.html")
    page.get_by_role("link", name="Search").click()
    page.wait_for_url("**/search.html")
    assert [url for url in page.requested if "/search/" in url] == []
    for words, only_result in (
        ("simsekli", "LIT-236"),
        ("grosse", "ROW-14"),
        ("植物", "ROW-14"),
        ("logically irrev step thermo", "NOTE-310.C1"),
    ):
        page.get_by_role("searchbox").fill(words)
        expect(page.locator("#results a")).to_have_text([only_result])
    expect(page.locator("#results mark").first).to_have_text("step")
    page.locator("#results a").click()
    expect(page.locator(":target")).to_contain_text("only if it is logically irreversible")


def test_the_list_of_works_filters_and_orders_under_a_sub_path_of_a_host(browser, hosted):
    with watched(browser, hosted) as page:
        page.goto("works.html")
        lines = page.locator(".line:visible")
        work_count = lines.count()
        page.get_by_label("Filter").fill("raginsky xu")
        expect(lines).to_contain_text(["LIT-347"])
        expect(page.get_by_role("status")).to_have_text("1 work")
        page.get_by_label("Filter").fill("")
        page.get_by_label("Order by").select_option("title")
        expect(page.get_by_role("status")).to_have_text(f"{work_count} works")
        expect(page).to_have_url(re.compile(r"\?order=title$"))


def test_a_works_bibtex_can_be_copied(page):
    page.goto("LIT-347.html")
    button = page.locator(".tools:has(+ [data-copy]) button")
    button.click()
    expect(button).to_have_text(re.compile("Copied|Selected"))
    assert page.evaluate("getSelection().toString()").startswith("@")


def test_the_map_filters_and_sorts(page):
    page.goto("index.html")
    rows = page.locator(".map tbody tr:visible td.id")
    for label, value, shown in (
        ("Verdict", "known", ["ROW-12"]),
        ("Tag", "thermodynamics", ["ROW-13"]),
        ("Staleness", "sound", ["ROW-14"]),
    ):
        page.get_by_label(label).select_option(value)
        expect(rows).to_have_text(shown)
        page.get_by_label(label).select_option("")
    page.get_by_role("button", name="Row").click(click_count=2)
    expect(rows).to_have_text(["ROW-14", "ROW-13", "ROW-12"])


def test_a_filter_of_the_map_is_in_the_address_and_survives_going_back(page):
    page.goto("index.html?tag=THERMODYNAMICS")
    rows = page.locator(".map tbody tr:visible td.id")
    expect(rows).to_have_text(["ROW-13"])
    page.get_by_label("Tag").select_option("")
    page.get_by_label("Verdict").select_option("known")
    rows.get_by_role("link").click()
    page.wait_for_url("**/ROW-12.html")
    page.go_back()
    expect(rows).to_have_text(["ROW-12"])
    assert page.url.endswith("?verdict=known")


def test_a_reader_goes_by_keyboard_from_a_cell_to_its_bearing_and_on_to_the_paper(page):
    page.goto("ROW-12.html")
    page.locator(".chart a.role.first").first.press("Enter")
    expect(page.locator(".bearing:target")).to_be_visible()
    page.locator(".story a").first.press("Enter")
    expect(page).to_have_url(re.compile(r"LIT-\d+\.html$"))


def test_a_printed_row_keeps_its_answer_and_story_within_the_page(page):
    page.set_viewport_size({"width": 700, "height": 900})
    page.goto("ROW-12.html")
    page.emulate_media(media="print")
    expect(page.get_by_text("First among the works read").first).to_be_visible()
    assert page.locator("svg.story:visible").bounding_box()["width"] <= 700


def test_a_reader_on_a_phone_goes_from_a_correction_to_the_day_before_and_back(browser, base):
    with watched(browser, base, viewport={"width": 360, "height": 700}) as page:
        page.goto("ROW-12.html")
        page.locator(".change", has_text="NOTE-306.K2").get_by_role(
            "link", name="the day before"
        ).click()
        expect(page.locator(".differs:target")).to_be_in_viewport()
        page.wait_for_load_state()
        banner = page.locator(".banner.past").bounding_box()
        assert page.locator(":target").bounding_box()["y"] >= banner["y"] + banner["height"]
        page.get_by_role("link", name="Back to today").click()
        expect(page).to_have_url(re.compile(r"/ROW-12\.html$"))


def test_a_large_row_can_be_read_on_a_phone_and_in_print(browser, moss):
    formula = "$" + " + ".join(f"x_{{{number}}}" for number in range(30)) + "$"
    parts = [{"id": f"P{number}", "statement": formula} for number in range(1, 10)]
    works = [f"LIT-{number}" for number in range(20, 33)]
    moss.add(*[{"id": name, "date": "2026-03-01", "title": "Turf"} for name in works])
    row = {"id": "ROW-12", "date": "2026-03-01", "title": "Roofs", "verdict": "open"}
    moss.add(row | {"cites": works, "parts": parts})
    moss.replace("NOTE-4", "    part: P1\n", "")
    moss.ok("correct", "NOTE-4.C1", "--now", "Less.", "--kind", "error", "--why", "Misread.")
    moss.ok("site")
    base = moss.path("_site").as_uri() + "/"
    with watched(browser, base, viewport={"width": 360, "height": 700}) as page:
        page.goto("ROW-12.html")
        expect(page.locator(".banner", has_text="was found wrong")).to_be_in_viewport()
        for media, width in (("screen", 360), ("print", 700)):
            page.set_viewport_size({"width": width, "height": 700})
            page.emulate_media(media=media)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            story = page.locator("svg.story:visible")
            assert story.bounding_box()["width"] > 0.85 * float(story.get_attribute("width"))
        expect(page.get_by_text("doi:10.5555/moss.7").first).to_be_visible()
        expect(page.get_by_text("This row last changed on")).to_be_visible()


def test_an_old_address_leads_to_the_renamed_entry(browser, moss):
    moss.ok("rename", "NOTE-4", "NOTE-vale")
    moss.ok("site")
    base = moss.path("_site").as_uri() + "/"
    with watched(browser, base) as page:
        page.goto("NOTE-4.html#NOTE-4.C1")
        expect(page.locator(":target")).to_contain_text("twenty times")
    with watched(browser, base, java_script_enabled=False) as page:
        page.goto("NOTE-4.html")
        expect(page).to_have_url(re.compile("NOTE-vale.html"))


def test_without_javascript_a_row_steps_through_its_dates_and_claims_filter(browser, base):
    with watched(browser, base, java_script_enabled=False) as page:
        page.goto("ROW-12.html")
        expect(page.locator(".ruling .stale")).to_be_visible()
        page.get_by_role("link", name="← earlier").click()
        expect(page.locator(".ruling .stale")).to_have_count(0)
        expect(page.locator(".bearing", has_text="NOTE-780")).to_have_count(1)
        page.get_by_role("link", name="← earlier").click()
        expect(page.locator(".bearing", has_text="try to estimate it")).to_be_visible()
        expect(page.locator(".bearing", has_text="NOTE-780")).to_have_count(0)
        expect(page.locator(".differences")).to_contain_text("NOTE-780")
        page.goto("claims.html")
        page.get_by_role("link", name="weak", exact=True).click()
        expect(page.locator(".claim .strength")).to_have_text(["weak"])


def test_the_graph_zooms_pans_filters_and_links(page):
    page.goto("graph.html")
    node = page.locator('a[data-id="LIT-347"]')
    before = node.bounding_box()
    page.get_by_role("button", name="Zoom in").click()
    assert node.bounding_box()["width"] > before["width"]
    page.reload()
    assert node.bounding_box()["width"] > before["width"]
    page.get_by_role("button", name="Reset").click()
    page.mouse.move(before["x"] + 9, before["y"] + 9)
    page.mouse.down()
    page.mouse.move(before["x"] + 69, before["y"] + 9, steps=3)
    page.mouse.up()
    assert node.bounding_box()["x"] > before["x"] + 30
    node.hover()
    expect(page.locator('[data-from="LIT-245"]').first).to_have_class("faded")
    page.get_by_label("Relation").select_option("uses")
    expect(page.locator("[data-relation]:not(.off)")).to_have_count(1)
    node.click()
    expect(page.locator("h1")).to_contain_text("Information-theoretic analysis")


def test_a_reference_shows_a_preview_on_hover_and_on_focus(page):
    page.goto("ROW-12.html")
    page.get_by_role("link", name="NOTE-308.C2").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("series of adaptive steps")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    page.get_by_role("link", name="NOTE-308.C3").focus()
    expect(page.get_by_role("tooltip")).to_contain_text("Gaussian noise")


def serious_violations(page):
    """The rule and the first element of each serious fault of accessibility."""
    report = Axe().run(page, options={"preload": False}).response
    violations = []
    for violation in report["violations"]:
        if violation["impact"] in ("serious", "critical"):
            violations.append((violation["id"], violation["nodes"][0]["html"]))
    return violations


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_every_kind_of_page_is_accessible_and_fits(browser, folder, scheme, width):
    base = folder.path("public/sub/path").as_uri() + "/"
    viewport = {"width": width, "height": 800}
    audited = scaled(usual=RICHEST_PAGES, long=PAGES)
    with watched(browser, base, color_scheme=scheme, viewport=viewport) as page:
        for name in PAGES:
            page.goto(f"{name}.html")
            assert page.evaluate("document.documentElement.scrollWidth") <= width, name
            if name in audited:
                assert serious_violations(page) == [], name


def address_printed_by(server):
    for line in server.stderr:
        address = re.search(r"http://127.0.0.1:\d+/", line)
        if address:
            return address[0]
    raise AssertionError("the server printed no address")


def test_serve_rebuilds_reloads_and_shows_findings(browser, moss):
    command = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=moss.root, stderr=subprocess.PIPE, text=True) as server:
        try:
            page = browser.new_page(viewport={"width": 800, "height": 200})
            page.goto(address_printed_by(server) + "NOTE-4.html")
            main = page.locator("main")
            page.evaluate("scrollTo(0, 300)")
            moss.replace("NOTE-4", "shoots.", "LIT-77.")
            expect(main).to_contain_text("did you mean LIT-7?", timeout=30_000)
            moss.replace("NOTE-4", "LIT-77.", "stems.")
            expect(main).to_contain_text("between stems.", timeout=30_000)
            page.wait_for_function("scrollY === 300")
            page.close()
        finally:
            # SIGINT would not do, since a process inherits that it is ignored.
            server.terminate()
        assert "Traceback" not in server.stderr.read()
