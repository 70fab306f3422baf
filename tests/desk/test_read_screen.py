"""The Read screen and its paper viewer, in Chromium."""

from desks import assert_fit_for_people
from playwright.sync_api import expect
from selections import drag_over, middle_of
from support import long_run

OKAFOR = "papers/okafor2021.pdf"
WEIGHT = "A full mat weighed eleven kilograms to the square metre."
MARKUP = "Moss <img src=x onerror=alert(1)> holds *two* & $3 of <b>water</b>."


@long_run
def test_selected_words_are_filed_as_a_claim_and_marked(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("read", dark=True)
    page.get_by_label("Find a work").fill("okafor")
    expect(page.locator(".to-read li")).to_have_count(1)
    page.get_by_role("link", name="Moss mats delay").click()

    # These words are in the second column, level with others in the first.
    drag_over(page, practice, OKAFOR, WEIGHT)
    page.get_by_label("What it claims").fill("A wet mat is light.")
    page.reload()
    expect(page.locator(".new-claim blockquote")).to_have_text(WEIGHT)
    expect(page.get_by_label("What it claims")).to_have_value("A wet mat is light.")
    assert_fit_for_people(page)
    page.get_by_role("button", name="File the claim").click()
    expect(page.locator(".claim-card")).to_have_count(4)
    (claim,) = practice.entries()["NOTE-3"]["claims"]
    assert (claim["statement"], claim["quote"]) == ("A wet mat is light.", WEIGHT)

    expect(page.get_by_role("button", name="Show p. 2")).to_have_count(3)
    page.mouse.click(*middle_of(page, practice, OKAFOR, "eleven kilograms"))
    expect(page.locator(".claim-card.on-show")).to_contain_text("A wet mat is light.")

    # The keyboard starts at the mark, and goes by sentences and by words.
    page.keyboard.press("s")
    expect(page.locator(".new-claim blockquote")).to_have_text(WEIGHT)
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Shift+ArrowLeft"):
        page.keyboard.press(key)
    words = (
        "about a tenth of the weight of a shallow planted roof, "
        "and less than the snow for which such sheds are"
    )
    expect(page.locator(".new-claim blockquote")).to_have_text(words)
    page.keyboard.press("Enter")
    expect(page.locator(".claim-card")).to_have_count(5)
    failed = [finding for finding in practice.findings() if finding["rule"] == "quote-not-found"]
    assert [finding["path"] for finding in failed] == ["notes/readings/NOTE-2.yaml"]

    page.keyboard.press("n")
    expect(page.get_by_label("Page", exact=True)).to_have_value("3")
    page.keyboard.press("/")
    page.keyboard.type("TIPPING bucket\n")
    expect(page.locator(".sheet[data-page='1'] .stroke.found").first).to_be_in_viewport()


@long_run
def test_correcting_an_old_claim_shows_what_went_stale(practice, desk_on):
    practice.commit()
    page = desk_on(practice, "--by", "you").open("read?work=LIT-1&claim=NOTE-1.C1")
    expect(page.locator(".stroke.claim.shown").first).to_be_in_viewport()
    page.keyboard.press("e")
    page.get_by_label("What it claims").fill("A cushion holds twelve times its dry mass in water.")
    page.keyboard.press("Control+Enter")
    page.get_by_label("Why?").fill("The paper says twelve.")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_in_viewport()
    page.keyboard.press("Control+Enter")

    expect(page.locator(".consequences")).to_contain_text("A kilogram of dry moss")
    expect(page.locator(".consequences li")).to_have_count(len(practice.stale()))
    onward = page.get_by_role("link", name="Go through them")
    expect(onward).to_be_focused()
    assert onward.get_attribute("href").startswith("#check")
    assert_fit_for_people(page)

    # A summary that is half written outlasts a change that is made elsewhere.
    page.keyboard.press("w")
    page.get_by_label("What it does").fill("Twelve")
    practice.ok("new", "claim", "NOTE-1", "--statement", "Dense is best.", "--by", "assistant")
    expect(page.locator(".claim-card")).to_have_count(4)
    page.keyboard.type(" times.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".summary-shown")).to_contain_text("Twelve times.")
    assert practice.silent() == []


@long_run
def test_a_papers_text_stays_text_and_a_missing_file_says_so(practice, desk_on):
    practice.write("papers/plain.txt", f"A first line.\n{MARKUP}\n")
    practice.ok("set", "LIT-4.file", "papers/plain.txt", "--by", "you")
    practice.path("papers/marsh2012.pdf").unlink()
    page = desk_on(practice, "--by", "you").open("read?work=LIT-4")
    page.locator(".sheet-text span").nth(1).wait_for()
    line = page.locator(".sheet-text span").nth(1).bounding_box()
    page.mouse.dblclick(line["x"] + 10, line["y"] + line["height"] / 2)
    page.keyboard.press("Enter")
    expect(page.locator(".claim-card blockquote")).to_have_text(MARKUP)
    expect(page.locator("main img, main b")).to_have_count(0)

    page.evaluate("location.hash = 'read?work=LIT-3'")
    expect(page.locator(".viewer-notice")).to_contain_text("the file is missing")
    page.keyboard.press("c")
    page.keyboard.type("Moss recovers in a day.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".claim-card")).to_contain_text("Moss recovers in a day.")
