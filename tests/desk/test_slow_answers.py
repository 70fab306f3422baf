"""The screen and the record stay right however long each of the desk's answers takes."""

from desks import HeldCall, let_the_page_act
from playwright.sync_api import expect

# It scrolls a pixel in each frame, so that there is always a scroll which is not yet reported.
KEEP_SCROLLING = """(pages) => {
    window.setbacks = [];
    let reached = pages.scrollTop;
    const step = () => {
        if (pages.scrollTop < reached) setbacks.push(reached - pages.scrollTop);
        pages.scrollTop += 1;
        reached = pages.scrollTop;
        requestAnimationFrame(step);
    };
    step();
}"""

# It presses a key once a card says some words, and before the browser's next frame.
PRESS_AT_ONCE = """([words, key]) => {
    const press = async () => {
        // The page's own promises settle first, as they would before a real key.
        for (let turn = 0; turn < 100; turn += 1) await null;
        const event = new KeyboardEvent("keydown", { key, bubbles: true });
        document.activeElement.dispatchEvent(event);
    };
    new MutationObserver((_, observer) => {
        if (!document.querySelector(".check-card").textContent.includes(words)) return;
        observer.disconnect();
        press();
    }).observe(document.body, { childList: true, subtree: true });
}"""


def add_claim(practice, statement, *arguments):
    practice.ok("new", "claim", "NOTE-1", "--statement", statement, "--by", "assistant", *arguments)


def arrive_as_the_record_changes(page, practice, place):
    """The page hears of a change while it draws a place on Check. Gives its held call for cards."""
    news = HeldCall(page, "frame/status")
    add_claim(practice, "Dense is best.")
    news.wait_until_made()
    cards = HeldCall(page, "check/browse")
    page.evaluate("(place) => (location.hash = place)", place)
    let_the_page_act(page)
    news.release()
    cards.wait_until_made()
    return cards


def test_a_change_elsewhere_does_not_undo_scrolling(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("read?work=LIT-1")
    expect(page.get_by_role("button", name="Show p.").first).to_be_visible()
    page.locator(".sheet[data-page='2'] .sheet-text span").first.wait_for(state="attached")
    marked = page.get_by_role("button", name="Show ").count()
    page.locator(".viewer-pages").evaluate(KEEP_SCROLLING)

    quote = practice.entries()["NOTE-1"]["claims"][0]["quote"]
    add_claim(practice, "Dense is best.", "--quote", quote)
    expect(page.get_by_role("button", name="Show ")).to_have_count(marked + 1)
    page.evaluate("new Promise((resolve) => requestAnimationFrame(resolve))")
    assert page.evaluate("setbacks") == []


def test_a_paper_is_never_shown_beside_the_notes_of_another(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("read?work=LIT-1")
    picture = page.locator(".sheet img").first
    expect(picture).to_be_visible()
    first_picture = picture.get_attribute("src")

    notes = HeldCall(page, "read/open")
    with page.expect_request_finished(lambda request: request.url.endswith("viewer/paper")):
        page.evaluate("location.hash = 'read?work=LIT-3'")
    let_the_page_act(page)
    assert picture.get_attribute("src") == first_picture

    notes.release()
    expect(page.get_by_role("heading", level=1)).to_contain_text("How dried moss recovers")
    assert "LIT-3" in picture.get_attribute("src")


def test_a_claim_is_brought_into_view_though_the_record_changes_meanwhile(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("ideas")
    places = HeldCall(page, "viewer/places")
    page.evaluate("location.hash = 'read?work=LIT-1&claim=NOTE-1.C1'")
    places.wait_until_made()

    add_claim(practice, "Dense is best.")
    expect(page.locator(".claim-card").last).to_contain_text("Dense is best.")
    expect(page.get_by_role("button", name="Show p.").first).to_be_visible()
    places.release()
    expect(page.locator(".stroke.claim.shown").first).to_be_in_viewport()


def test_undo_takes_back_the_last_answer_though_earlier_ones_are_not_yet_written(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("check")
    card = page.locator(".check-card")
    page.keyboard.press("j")
    expect(card).to_contain_text("Moss delayed the peak")
    first_answer = HeldCall(page, "check/accept")
    page.keyboard.press("a")
    expect(card).to_contain_text("Dry moss does not cool a roof.")
    page.keyboard.press("a")
    page.keyboard.press("z")
    let_the_page_act(page)
    first_answer.release()

    expect(page.locator("#toast")).to_contain_text("Undone")
    expect(card).to_contain_text("Dry moss does not cool a roof.")
    signed = [signoff["of"] for signoff in practice.entries()["NOTE-2"]["signoffs"]]
    assert signed == [["C1", "B1"]]


def test_a_screen_is_drawn_though_the_record_changes_as_it_is_arrived_at(practice, desk_on):
    desk = desk_on(practice, "--by", "you")
    page = desk.open("check")
    cards = arrive_as_the_record_changes(page, practice, "check?only=failed")
    let_the_page_act(page)
    cards.release()

    expect(page.locator("#progress")).to_have_text("1 of 1")
    assert desk.faults == []


def test_a_card_that_changes_just_after_it_is_drawn_is_not_accepted_unseen(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("check")
    card = page.locator(".check-card")
    first_cards = arrive_as_the_record_changes(page, practice, "check?card=unchecked NOTE-2.C1")
    next_cards = HeldCall(page, "check/browse")
    first_cards.release()
    expect(card).to_contain_text("Moss delayed the peak")

    practice.replace("notes/readings/NOTE-2.yaml", "statement: Moss delayed", "statement: It hid")
    let_the_page_act(page)
    next_cards.release()
    expect(card).to_contain_text("It hid the peak")
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("nothing was done")


def test_a_slow_refresh_does_not_put_back_older_notes(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("read?work=LIT-1")
    paper = HeldCall(page, "viewer/paper")
    add_claim(practice, "Dense is best.")
    paper.wait_until_made()
    page.keyboard.press("c")
    page.keyboard.type("A claim of my own.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("Claim filed")
    let_the_page_act(page)
    paper.release()
    let_the_page_act(page)
    expect(page.locator(".claim-card").last).to_contain_text("A claim of my own.")


def test_the_page_asks_before_it_is_left_with_an_answer_unwritten(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("check?card=unchecked NOTE-2.C1")
    accepting = HeldCall(page, "check/accept")
    page.keyboard.press("a")
    accepting.wait_until_made()
    with page.expect_event("dialog") as asking:
        page.close(run_before_unload=True)
    assert asking.value.type == "beforeunload"
    asking.value.dismiss()


def test_words_stay_selected_in_a_field_that_is_drawn_again(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("read?work=LIT-1")
    page.keyboard.press("w")
    summary = page.get_by_label("What it does")
    page.keyboard.press("Control+Home")
    for _ in "Weighs":
        page.keyboard.press("Shift+ArrowRight")
    add_claim(practice, "Dense is best.")
    expect(page.locator(".claim-card")).to_have_count(4)
    page.keyboard.type("Measures")
    assert summary.input_value().startswith("Measures soaked cushions")


def test_the_card_after_a_question_can_be_answered_at_once(practice, desk_on):
    practice.commit()
    page = desk_on(practice, "--by", "you").open("check")
    page.get_by_role("button", name="Reject").click()
    page.get_by_label("Why?").fill("The paper says no such thing.")
    page.evaluate(PRESS_AT_ONCE, ["Moss delayed the peak", "a"])
    page.keyboard.press("Control+Enter")
    expect(page.locator(".check-card")).to_contain_text("Dry moss does not cool a roof.")


def test_each_step_back_counts_though_its_card_has_not_come(practice, desk_on):
    page = desk_on(practice, "--by", "you").open("check?card=unchecked NOTE-2")
    expect(page.locator("#progress")).to_have_text("4 of 4")
    cards = HeldCall(page, "check/browse")
    page.keyboard.press("k")
    page.keyboard.press("k")
    cards.release()
    expect(page.locator("#progress")).to_have_text("2 of 4")
