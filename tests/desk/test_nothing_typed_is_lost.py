"""Each way in which typed words could be lost, in a real browser."""

import signal

from desks import HeldCall, assert_fit_for_people
from playwright.sync_api import expect
from support import WHY, long_run

WORDS = "Storage <b>recovers</b> in 雨 & sun."


def start_to_edit_part_two(desk, words=WORDS):
    page = desk.open("ideas")
    page.get_by_role("button", name="Edit part 2").click()
    part_field(page).fill(words)
    return page


def part_field(page):
    return page.get_by_label("The part", exact=True)


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()


def save_with_a_reason(page):
    save(page)
    page.get_by_label("Why?").fill("Too vague.")
    save(page)


def assert_saved(folder, page, words=WORDS):
    expect(part_field(page)).to_have_count(0)
    assert folder.entries()["ROW-12"]["parts"][1]["statement"] == words
    expect(page.get_by_role("button", name="not saved")).to_be_hidden()


def test_a_reload_keeps_the_words_and_the_reason(moss, desk_on):
    page = start_to_edit_part_two(desk_on(moss))
    save(page)
    page.get_by_label("Why?").fill("Too vague.")
    page.reload()
    expect(part_field(page)).to_have_value(WORDS)
    expect(page.get_by_label("Why?")).to_have_value("Too vague.")
    save(page)
    assert_saved(moss, page)
    assert moss.entries()["ROW-12"]["corrections"][0]["why"] == "Too vague."
    page.reload()
    expect(page.get_by_text(WORDS)).to_be_visible()
    expect(page.get_by_role("button", name="not saved")).to_be_hidden()


def test_two_tabs_each_keep_their_own_words(moss, desk_on):
    desk = desk_on(moss)
    first = start_to_edit_part_two(desk)
    second = start_to_edit_part_two(desk, "From the second tab.")
    first.reload()
    expect(part_field(first)).to_have_value(WORDS)
    save_with_a_reason(second)
    assert_saved(moss, second, "From the second tab.")

    # The version that the first tab began from outlasts a reload too.
    first.reload()
    save(first)
    expect(first.get_by_text("It now says: From the second tab.")).to_be_visible()
    expect(part_field(first)).to_have_value(WORDS)
    assert moss.entries()["ROW-12"]["parts"][1]["statement"] == "From the second tab."
    save(first)
    assert_saved(moss, first)


@long_run
def test_an_agent_writing_meanwhile_takes_neither_words_nor_focus(moss, desk_on):
    moss.append("record.yaml", "contributors: {ann: {}, bot: {agent: true}}\n")
    page = start_to_edit_part_two(desk_on(moss, "--by", "ann"), "Storage")
    moss.ok("new", "part", "ROW-12", "--statement", "Roofs stay cool.", "--by", "bot")
    expect(page.get_by_text("Roofs stay cool.")).to_be_visible()
    page.keyboard.type(" returns.")
    expect(part_field(page)).to_have_value("Storage returns.")

    moss.ok("correct", "ROW-12.P2", "--now", "The agent's words.", *WHY, "--by", "bot")
    save(page)
    expect(page.get_by_text("It now says: The agent's words.")).to_be_visible()
    assert_fit_for_people(page)
    save(page)
    assert_saved(moss, page, "Storage returns.")
    assert len(moss.entries()["ROW-12"]["parts"]) == 3


@long_run
def test_a_broken_file_elsewhere_is_told_and_stops_nothing(moss, desk_on):
    page = start_to_edit_part_two(desk_on(moss))
    moss.append("NOTE-4", "claims: [unclosed\n")
    expect(page.get_by_text("1 file has an error")).to_be_visible()
    assert_fit_for_people(page)
    save_with_a_reason(page)
    expect(page.get_by_text(WORDS)).to_be_visible()
    expect(part_field(page)).to_have_count(0)
    assert "recovers</b> in 雨" in moss.read("ROW-12")


@long_run
def test_a_refused_write_keeps_every_field_and_says_why_beside_its_own(moss, desk_on):
    page = desk_on(moss).open("library?work=LIT-7")
    page.keyboard.press("e")
    page.get_by_label("Abstract").fill(WORDS)
    page.get_by_label("DOI").fill("not a doi")
    before = moss.files()
    save(page)
    expect(page.get_by_label("DOI")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("DOI")).to_be_focused()
    expect(page.get_by_label("Abstract")).to_have_value(WORDS)
    assert moss.files() == before
    assert_fit_for_people(page)


@long_run
def test_the_words_outlast_the_desk(moss, desk_on):
    desk = desk_on(moss)
    first_port = desk.port
    page = start_to_edit_part_two(desk, "Before")
    desk.stop(signal.SIGKILL)
    expect(page.get_by_text("The desk has stopped.")).to_be_visible()
    part_field(page).fill("Typed while it was stopped.")
    save(page)
    expect(page.get_by_text("so nothing was saved")).to_be_visible()
    assert_fit_for_people(page)

    # It comes back on its old port, where the browser has the words.
    desk.start()
    assert desk.port == first_port
    page = desk.open("ideas")
    expect(part_field(page)).to_have_value("Typed while it was stopped.")
    with page.expect_response(lambda response: "Sent." in (response.request.post_data or "")):
        part_field(page).fill("Sent.")

    # On another port, the desk has what was sent, and the old page hands over the rest.
    desk.stop()
    page.get_by_label("Another part").fill(WORDS)
    desk.start("--port", "0")
    assert [draft["values"] for draft in desk.call("frame/drafts")] == [{"statement": "Sent."}]
    page.get_by_label("its new address").fill(desk.address)
    page.get_by_role("button", name="Carry on").click()
    page.wait_for_url(f"{desk.address}#ideas")
    expect(page.get_by_label("Another part")).to_have_value(WORDS)
    expect(part_field(page)).to_have_value("Sent.")


@long_run
def test_words_about_a_thing_that_has_gone_can_still_be_read(moss, desk_on):
    moss.ok("new", "part", "ROW-12", "--statement", "A slip.")
    page = desk_on(moss).open("ideas")
    page.get_by_role("button", name="Edit part 3").click()
    part_field(page).fill(WORDS)
    moss.ok("remove", "ROW-12.P3")
    expect(part_field(page)).to_have_count(0)
    page.get_by_role("button", name="1 not saved").click()
    expect(page.get_by_role("dialog")).to_contain_text(WORDS)
    assert_fit_for_people(page)


@long_run
def test_two_tabs_that_find_the_same_words_do_not_write_over_each_other(moss, desk_on):
    desk = desk_on(moss)
    start_to_edit_part_two(desk, "Begun.").close()
    first = desk.open("library")
    second = desk.open("library")
    first.get_by_role("link", name="Ideas").click()
    expect(part_field(first)).to_have_value("Begun.")
    with first.expect_response(lambda response: "Ended." in (response.request.post_data or "")):
        part_field(first).fill("Begun. Ended.")
    with second.expect_response("**/keep-draft"):
        second.get_by_role("link", name="Ideas").click()
    first.reload()
    expect(part_field(first)).to_have_value("Begun. Ended.")


@long_run
def test_a_typed_quotation_stays_when_its_work_gains_a_paper(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("compare?work=LIT-4&part=ROW-1.P2")
    page.get_by_label("own words").fill(WORDS)
    practice.append("notes/works/LIT-4.yaml", "file: papers/marsh2012.pdf\n")
    page.reload()
    expect(page.locator(".sheet").first).to_be_visible()
    expect(page.get_by_label("own words")).to_have_value(WORDS)


@long_run
def test_a_role_that_is_refused_for_a_newer_judgement_says_so(practice, desk_on):
    desk = desk_on(practice, "--by", "you")
    page = desk.open("compare?work=LIT-4&part=ROW-1.P2")

    def judge_first(route):
        desk.call("compare/judge", work="LIT-4", part="ROW-1.P2", role="absent", depth="skim")
        route.continue_()

    page.route("**/compare/judge", judge_first, times=1)
    page.keyboard.press("1")
    expect(page.get_by_text("This was changed elsewhere")).to_be_visible()
    expect(page.locator(".outcome .role")).to_have_text("Lacks it")
    page.keyboard.press("1")
    expect(page.locator(".outcome .role")).to_have_text("Has it")


@long_run
def test_what_is_typed_before_a_form_is_drawn_goes_into_it(moss, desk_on):
    desk = desk_on(moss)
    desk.call("ideas/add", title="Ferns")
    page = desk.open("ideas")
    drawing = HeldCall(page, "ideas/browse")
    page.keyboard.press("n")
    drawing.wait_until_made()
    page.keyboard.type("Frozen moss")
    drawing.release()
    expect(page.get_by_label("A short name")).to_have_value("Frozen moss")
    # The z was no undo.
    assert "ROW-13" in moss.entries()


@long_run
def test_a_remark_on_a_judgement_that_has_gone_can_still_be_saved(practice, desk_on):
    desk = desk_on(practice, "--by", "you")
    desk.call("compare/judge", work="LIT-4", part="ROW-1.P2", role="absent", depth="skim")
    page = desk.open("compare?work=LIT-4&part=ROW-1.P2")
    page.get_by_label("A remark").fill(WORDS)
    practice.ok("remove", "NOTE-3.B1", "--by", "you")
    page.get_by_role("button", name="Has it").click()
    expect(page.get_by_text("This was removed elsewhere")).to_be_visible()
    page.get_by_role("button", name="Has it").click()
    expect(page.locator(".outcome .role")).to_have_text("Has it")
    assert practice.entries()["NOTE-3"]["bearings"][0]["text"] == WORDS
