"""The Check screen, in Chromium."""

from desks import HeldCall, assert_fit_for_people
from playwright.sync_api import expect
from support import long_run

MARK = "paper-viewer:not([inert]) .stroke.shown"
MARKUP = "Dry moss <img src=x onerror=alert(1)> gives no cooling."


def test_an_agents_reading_is_checked_by_keys(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("check", dark=True)
    card = page.locator(".check-card")
    expect(card).to_contain_text("This quotation is not in the paper")
    expect(page.locator(MARK).first).to_be_in_viewport()
    assert_fit_for_people(page)
    page.keyboard.press("j")

    # The part, the claim and the marked words are in view together.
    for words in ("A mat of moss delays the runoff", "Moss delayed the peak", "Has it"):
        expect(card.get_by_text(words).first).to_be_in_viewport(ratio=1)
    expect(page.locator(MARK).first).to_be_in_viewport()
    page.locator("paper-viewer[inert] .stroke.shown").first.wait_for(state="attached")
    assert_fit_for_people(page)

    # The next card is there before the desk has answered.
    accepting = HeldCall(page, "check/accept")
    page.keyboard.press("a")
    expect(card).to_contain_text("Dry moss does not cool a roof.")
    expect(page.locator(MARK).first).to_be_in_viewport()
    with page.expect_request_finished(lambda request: request.url.endswith("check/browse")):
        accepting.release()

    page.keyboard.press("e")
    page.get_by_label("The claim", exact=True).fill(MARKUP)
    page.reload()
    expect(page.get_by_label("The claim", exact=True)).to_have_value(MARKUP)
    expect(page.locator(MARK).first).to_be_in_viewport()
    assert_fit_for_people(page)
    page.keyboard.press("Control+Enter")
    page.get_by_label("Why?").fill("It says no more.")
    page.get_by_label("What kind of change").select_option("wording")
    page.keyboard.press("Control+Enter")
    expect(card).to_contain_text("Eight shed roofs")
    signed = [signoff["of"] for signoff in practice.entries()["NOTE-2"]["signoffs"]]
    assert signed == [["C1", "B1"], ["C3", "B2"]]

    # A key that was on its way does not accept words that came a moment before it.
    practice.replace("notes/readings/NOTE-2.yaml", "Eight shed", "Nine <b>shed</b>")
    expect(card).to_contain_text("Nine <b>shed</b> roofs")
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("nothing was done")
    page.keyboard.press("a")

    expect(card).to_contain_text("This quotation is not in the paper")
    page.keyboard.press("u")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Nothing to check")).to_be_visible()
    assert "64%" in practice.entries()["NOTE-2"]["claims"][1]["quote"]
    assert_fit_for_people(page)
    page.keyboard.press("z")
    expect(card).to_contain_text("84%")


@long_run
def test_it_leads_through_what_a_correction_made_stale(practice, desk_on):
    practice.commit()
    change = ("--was", "twenty", "--now", "twelve", "--kind", "error", "--why", "See p. 2.")
    practice.ok("correct", "NOTE-1.C1", *change, "--by", "you")
    page = desk_on(practice, "--by", "you").open("check?cause=NOTE-1.K1")
    card = page.locator(".check-card")
    expect(page.locator("#progress")).to_have_text("1 of 2")
    expect(card.locator("del")).to_have_text("twenty")
    expect(card.locator("ins")).to_have_text("twelve")
    expect(page.locator(MARK).first).to_be_in_viewport()
    assert_fit_for_people(page)

    page.keyboard.press("e")
    page.get_by_label("The claim", exact=True).fill(
        "A kilogram of dry moss could hold twelve litres of rain."
    )
    page.keyboard.press("Control+Enter")
    page.get_by_label("Why?").fill("It follows the claim.")
    page.keyboard.press("Control+Enter")
    expect(card).to_contain_text("Moss stores many times its own mass")
    page.keyboard.press("a")
    page.keyboard.type("Twelve is still many.\n")
    expect(page.get_by_role("heading", name="Nothing that rested on it")).to_be_visible()
    note = practice.entries()["NOTE-1"]
    assert note["corrections"][-1]["source"] in ("K1", "NOTE-1.K1")
    assert [(review["target"], review["why"]) for review in note["reviews"]] == [
        ("B1", "Twelve is still many.")
    ]
    assert (practice.stale(), practice.errors(), practice.silent()) == (set(), [], [])

    page.get_by_role("link", name="Go on to those").click()
    expect(card).to_contain_text("This quotation is not in the paper")
    page.keyboard.press("r")
    page.get_by_label("Why?").fill("The paper says no such thing.")
    page.keyboard.press("Control+Enter")
    expect(card).to_contain_text("Moss delayed the peak")
    page.keyboard.press("x")
    page.get_by_label("Why?").fill("These roofs are sheds.")
    page.keyboard.press("Control+Enter")
    expect(card).not_to_contain_text("Has it")
    expect(card).to_contain_text("Moss delayed the peak")
    withdrawn = [change["target"] for change in practice.entries()["NOTE-2"]["corrections"]]
    assert withdrawn == ["C2", "B1"]

    practice.replace("notes/rows/ROW-2.yaml", "verdict: open", "verdict: opne")
    broken = page.get_by_role("link", name="1 broken file")
    broken.wait_for()
    expect(page.get_by_role("button", name="Accept")).to_be_in_viewport(ratio=1)
    broken.click()
    for words in ("notes/rows/ROW-2.yaml", "Line 6", "opne"):
        expect(card).to_contain_text(words)


def test_a_card_says_when_its_claim_names_the_wrong_page(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("check?card=unchecked NOTE-2.C1")
    card = page.locator(".check-card")
    expect(card).to_contain_text("Moss delayed the peak")
    expect(card).not_to_contain_text("wrong page")

    practice.ok("set", "NOTE-2.C1.support", "Table 1, Page 1", "--by", "assistant")
    expect(card).to_contain_text("The claim names the wrong page. These words are on page 2.")
    assert_fit_for_people(page)


def test_undo_leads_back_to_its_card_from_wherever_the_person_has_gone(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("check?card=unchecked NOTE-2.C1")
    card = page.locator(".check-card")
    page.keyboard.press("a")
    page.keyboard.press("j")
    expect(card).to_contain_text("Eight shed roofs")
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    page.reload()
    expect(card).to_contain_text("Eight shed roofs")
    page.keyboard.press("z")
    expect(card).to_contain_text("Moss delayed the peak")

    # What the person does themselves does not count as a change behind their back.
    page.keyboard.press("Z")
    expect(card).to_contain_text("Dry moss does not cool a roof.")
    page.keyboard.press("z")
    expect(card).to_contain_text("Moss delayed the peak")
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("Accepted")
