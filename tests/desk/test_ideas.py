"""The Ideas screen."""

from desks import assert_fit_for_people
from playwright.sync_api import expect
from support import WHY, long_run


@long_run
def test_an_idea_is_written_split_judged_and_dropped_by_keyboard(empty, desk_on):
    page = desk_on(empty).open("ideas", dark=True)
    expect(page.get_by_role("heading", level=1)).to_have_text("Write your first idea")
    keyboard = page.keyboard
    keyboard.type("Moss on roofs")
    keyboard.press("Tab")
    keyboard.press("Tab")
    keyboard.type("- It stores $10^2$ litres.\n\n2. It dries in a day.")
    keyboard.press("Control+Enter")
    expect(page.locator(".parts > li")).to_have_count(2)
    expect(page.locator(".parts math")).to_be_visible()
    assert_fit_for_people(page)

    keyboard.press("p")
    keyboard.type("It is light.")
    keyboard.press("Control+Enter")
    expect(page.locator(".parts > li")).to_have_count(3)
    page.get_by_role("button", name="Undecided, on part 1").press("Enter")
    page.get_by_role("button", name="Somebody had it").press("Enter")
    expect(page.locator(".parts > li").first).to_contain_text("Held to be known")
    expect(page.get_by_role("button", name="Known, on part 1")).to_be_focused()
    page.get_by_role("button", name="Drop part 2").press("Enter")
    expect(page.locator(".parts > li")).to_have_count(2)

    row = empty.entries()["ROW-1"]
    parts = [(part["statement"], part.get("verdict")) for part in row["parts"]]
    assert parts == [("It stores $10^2$ litres.", "known"), ("It is light.", None)]
    assert "corrections" not in row
    assert empty.errors() == []
    keyboard.press("z")
    expect(page.locator(".parts > li")).to_have_count(3)


def test_the_focus_comes_back_from_a_dialog_though_the_screen_was_drawn_meanwhile(moss, desk_on):
    page = desk_on(moss).open("ideas")
    verdict = page.get_by_role("button", name="on part 1")
    verdict.press("Enter")
    moss.ok("new", "part", "ROW-12", "--statement", "It is light.")
    expect(page.locator(".parts > li")).to_have_count(3)
    page.keyboard.press("Escape")
    expect(verdict).to_be_focused()


@long_run
def test_to_drop_what_has_a_past_asks_why(moss, desk_on):
    page = desk_on(moss.commit()).open("ideas")
    page.get_by_role("button", name="Drop part 2").click()
    page.get_by_role("button", name="Drop it").click()
    expect(page.get_by_text("Say why, in a few words.")).to_be_visible()
    page.get_by_label("Why?").fill("I cannot test it.")
    page.get_by_role("button", name="Drop it").click()
    expect(page.locator(".parts > .gone")).to_contain_text("Storage recovers")
    (correction,) = moss.entries()["ROW-12"]["corrections"]
    assert (correction["kind"], correction["why"]) == ("withdrawal", "I cannot test it.")
    assert moss.silent() == []


def test_it_writes_what_the_commands_write(moss, desk_on):
    before = moss.files()
    desk = desk_on(moss)
    desk.call("ideas/add", title="Ferns", parts="They unfurl.")
    change = {"id": "ROW-12.P2", "values": {"verdict": "known"}}
    assert desk.refusal("ideas/change", **change)["needs"] == "reason"
    desk.call("ideas/change", **change, reason={"kind": "error", "why": "Misread."})
    by_the_desk = moss.files()

    for _ in range(2):
        desk.call("frame/undo")
    assert moss.files() == before
    moss.ok("new", "row", "--title", "Ferns", "--verdict", "open", "--ready")
    moss.ok("new", "part", "ROW-13", "--statement", "They unfurl.")
    moss.ok("correct", "ROW-12.P2.verdict", "--now", "known", *WHY)
    assert moss.files() == by_the_desk


@long_run
def test_an_answer_follows_a_correction_and_names_no_id(moss, desk_on):
    page = desk_on(moss).open("ideas")
    first_part = page.locator(".parts > li").first
    expect(first_part).to_contain_text("First in Vale & de la Torre 2019.")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    expect(first_part).to_contain_text("in doubt: the claim “Cushions hold twelve times")
    expect(page.locator(".idea-summary")).to_contain_text("Look again at part 1.")
    assert_fit_for_people(page)


def test_users_text_stays_text(hostile, desk_on):
    desk = desk_on(hostile)
    for place in ("ideas", "library?work=LIT-1", "library?words=script"):
        page = desk.open(place)
        expect(page.locator("main")).to_contain_text("<script>")
        assert page.locator("main :is(script, img, [href^=javascript])").count() == 0


@long_run
def test_a_long_list_is_paged_and_searched(empty, desk_on):
    common = {"date": "2026-01-01", "verdict": "open"}
    empty.add(*({"id": f"ROW-{n}", "title": f"Idea {n} é", **common} for n in range(1, 51)))
    desk = desk_on(empty)
    ideas = desk.call("ideas/browse", row="ROW-45")
    assert ideas["paging"] == {"page": 3, "pages": 3, "total": 50}
    found = desk.call("ideas/browse", words="IDEA 33")
    assert [idea["id"] for idea in found["listed"]] == ["ROW-33"]
