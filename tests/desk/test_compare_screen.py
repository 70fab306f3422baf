"""The Compare screen, in Chromium."""

import re

from desks import assert_fit_for_people
from playwright.sync_api import expect
from selections import drag_over
from support import long_run

RECOVERY = "A dried cushion regains its full capacity to store water within one day of rain."


def cell_of(page, work, part):
    return page.locator(f"[id='cell-{work}-{part}']")


def test_a_paper_is_judged_in_three_acts(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("compare")
    expect(cell_of(page, "LIT-3", "ROW-1.P3")).to_have_text("Likely: compare")
    assert_fit_for_people(page)

    cell_of(page, "LIT-3", "ROW-1.P3").click()
    expect(page.locator(".sheet[data-page='2'] .stroke.passage").first).to_be_in_viewport()
    drag_over(page, practice, "papers/marsh2012.pdf", RECOVERY)
    page.keyboard.press("1")

    expect(page.locator(".outcome")).to_contain_text("First in Marsh 2012")
    (claim,) = practice.entries()["NOTE-3"]["claims"]
    assert (claim["quote"], claim["support"]) == (RECOVERY, "p. 2")
    assert_fit_for_people(page)

    page.keyboard.press("b")
    expect(cell_of(page, "LIT-3", "ROW-1.P3")).to_be_focused()
    expect(cell_of(page, "LIT-3", "ROW-1.P3")).to_have_text("Has it first")

    # The keyboard alone does as much. Words selected for one part are no evidence for the next.
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.locator(".stroke.passage").first).to_be_in_viewport()
    page.keyboard.press("s")
    expect(page.locator(".evidence blockquote")).to_be_visible()
    page.keyboard.press("]")
    expect(page.locator(".part-in-question")).to_contain_text("delays the runoff")
    page.keyboard.press("3")
    expect(page.locator(".outcome .role")).to_have_text("Lacks it")
    assert "rests_on" not in practice.entries()["NOTE-3"]["bearings"][1]


@long_run
def test_changing_an_old_judgement_asks_why_and_keeps_the_answer(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("compare?work=LIT-1&part=ROW-1.P1", dark=True)
    expect(page.locator(".stroke.claim.shown").first).to_be_in_viewport()
    page.keyboard.press("2")
    page.get_by_label("Why?").fill("Only in the laboratory.")
    assert_fit_for_people(page)

    page.reload()
    expect(page.get_by_label("Why?")).to_have_value("Only in the laboratory.")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".consequences")).to_contain_text("Moss stores many times")
    note = practice.entries()["NOTE-1"]
    assert note["bearings"][0]["role"] == "precedes"
    assert note["corrections"][0]["why"] == "Only in the laboratory."

    # A scan and a work with no paper say so, and are judged all the same.
    page.evaluate("location.hash = 'compare?work=LIT-6&part=ROW-1.P2'")
    expect(page.locator(".viewer-notice")).to_contain_text("is a scan")
    page.get_by_label("own words").fill("the gutter of a mossy roof is still running")
    page.get_by_role("button", name="Comes close").click()
    expect(page.locator(".outcome")).to_contain_text("the gutter of a mossy roof")
    page.evaluate("location.hash = 'compare?work=LIT-4&part=ROW-1.P2'")
    expect(page.locator("paper-viewer")).to_contain_text("A natural history of the mosses")
    page.keyboard.press("3")
    expect(page.locator(".outcome .role")).to_have_text("Lacks it")
    assert practice.entries()["NOTE-4"]["depth"] == "abstract"


@long_run
def test_empty_screens_say_what_to_do_next(empty, desk_on):
    empty.write("record.yaml", "format: 1\ncontributors:\n  you: {name: You}\n")
    page = desk_on(empty, "--by", "you").open("compare")
    expect(page.get_by_role("link", name="Write your first idea")).to_be_visible()
    empty.ok("new", "row", "--title", "Moss", "--verdict", "open", "--ready", "--by", "you")
    expect(page.get_by_role("link", name="Add papers to the Library")).to_be_visible()
    page.get_by_role("link", name="Read", exact=True).click()
    expect(page.locator(".empty")).to_contain_text("nothing to read yet")


def test_a_missing_year_is_asked_for_and_a_banner_hides_nothing(practice, desk_on):
    path = practice.path("notes/works/LIT-1.yaml")
    path.write_text(re.sub(r"published: .*\n", "", path.read_text()))
    practice.write("notes/works/broken.yaml", "title: [")
    page = desk_on(practice, "--by", "you").open("compare?work=LIT-1&part=ROW-1.P1")
    expect(page.locator(".desk-banners .banner")).to_be_visible()
    expect(page.get_by_text("Drag over words")).to_be_in_viewport(ratio=1)

    page.get_by_label("When was it published?").fill("2019")
    page.keyboard.press("Enter")
    expect(page.locator(".outcome")).to_contain_text("First in Vale & de la Torre 2019")
    expect(page.get_by_label("When was it published?")).to_have_count(0)


def test_a_work_that_names_nobody_goes_by_its_title(practice, desk_on):
    practice.add({"id": "LIT-20", "date": "2026-03-01", "title": "On peat", "published": "2007"})
    page = desk_on(practice, "--by", "you").open("compare?work=LIT-20&part=ROW-1.P2")
    expect(page.get_by_role("heading", level=1)).to_have_text("On peat")
    expect(page.locator(".work-title")).to_have_text("2007")
    page.keyboard.press("3")
    expect(page.locator(".outcome .role")).to_have_text("Lacks it")
    page.keyboard.press("b")
    expect(page.get_by_role("link", name="On peat", exact=True)).to_be_visible()

    page.evaluate("location.hash = 'library?work=LIT-20'")
    expect(page.locator(".chosen")).to_contain_text("On peat")
    expect(page.locator(".chosen").get_by_role("button", name="Save the year")).to_have_count(0)
