"""The cards of the Check screen and their answers, through the desk's calls."""

import pytest

AGENT = ("--by", "assistant")


@pytest.fixture
def desk(practice, desk_on):
    return desk_on(practice, "--by", "you")


def card_of(desk, key, **request):
    card = desk.call("check/browse", wanted=[key], **request)["cards"][0]
    assert card["key"] == key
    return card


def shown(card):
    """What the page sends back of a card."""
    return {
        "things": [thing["id"] for thing in card["things"]],
        "causes": [cause["id"] for cause in card["causes"]],
        "proposals": [one["why"] for thing in card["things"] for one in thing["proposals"]],
        "based_on": card["versions"],
    }


def waiting(desk):
    counts = desk.call("check/browse")["counts"]
    return {kind: number for kind, number in counts.items() if number}


def correct_the_old_claim(practice, *flags):
    change = ("--was", "twenty", "--now", "twelve", "--kind", "error", "--why", "See p. 2.")
    practice.ok("correct", "NOTE-1.C1", *change, *flags)


def test_accepting_signs_only_what_was_seen_as_the_command_would(practice, desk):
    deck = desk.call("check/browse")
    assert [shown(card)["things"] for card in deck["cards"]] == [
        ["NOTE-2.C2"],
        ["NOTE-2.C1", "NOTE-2.B1"],
        ["NOTE-2.C3", "NOTE-2.B2"],
        ["NOTE-2"],
    ]
    failed, first, second, note = deck["cards"]
    assert failed["closest"]["quote"] == (
        "In showers of less than five millimetres, the covered roofs kept back 64% of the rain."
    )
    assert desk.refusal("check/accept", **shown(failed))["field"] == "because"

    desk.call("check/accept", **shown(first))
    by_the_desk = practice.files()
    desk.call("frame/undo")
    practice.ok("signoff", "NOTE-2.C1", "NOTE-2.B1", "--by", "you")
    assert practice.files() == by_the_desk

    # The note's card does not show its claims, so they stay unchecked.
    desk.call("check/accept", **shown(note))
    assert practice.entries()["NOTE-2"]["signoffs"][-1]["of"] == ["NOTE-2"]
    assert waiting(desk) == {"failed": 1, "unchecked": 1}

    practice.replace("notes/readings/NOTE-2.yaml", "Dry moss does not", "Dry moss does")
    assert desk.refusal("check/accept", **shown(second))["needs"] == "newer version"
    desk.call("check/accept", **shown(failed), because="It is in a figure.")
    assert "quote-not-found" not in practice.rules()
    assert waiting(desk) == {"unchecked": 1}


def test_rejecting_removes_or_else_withdraws(practice, desk):
    practice.commit()
    practice.ok("new", "claim", "NOTE-2", "--statement", "Moss is blue.", *AGENT)
    desk.call("frame/look-again")
    answer = desk.call("check/reject", **shown(card_of(desk, "unchecked NOTE-2.C4")))
    assert answer["outcome"] == "Removed."
    assert "blue" not in practice.read("notes/readings/NOTE-2.yaml")

    old = shown(card_of(desk, "unchecked NOTE-2.C1"))
    assert desk.refusal("check/reject", **old)["needs"] == "reason"
    desk.call("check/reject", **old, reason={"why": "One storm only."})
    corrections = practice.entries()["NOTE-2"]["corrections"]
    assert {(one["target"], one["kind"]) for one in corrections} == {
        ("C1", "withdrawal"),
        ("B1", "withdrawal"),
    }
    assert (practice.errors(), practice.silent()) == ([], [])


@pytest.mark.parametrize("is_committed", [False, True])
def test_rejecting_an_agents_change_brings_back_the_persons_words(practice, desk, is_committed):
    practice.commit()
    before = practice.entries()["NOTE-1"]["claims"]
    correct_the_old_claim(practice, *AGENT, "--date", "2026-03-10")
    if is_committed:
        practice.commit()
    desk.call("frame/look-again")
    card = card_of(desk, "unchecked NOTE-1.C1")
    (change,) = card["things"][0]["changes"]
    assert (change["was"], change["now"]) == ("twenty", "twelve")

    answer = desk.call("check/reject", **shown(card), reason={"why": "I meant it."})
    assert answer["is_settled"]
    note = practice.entries()["NOTE-1"]
    assert note["claims"] == before
    assert ("corrections" in note) == is_committed
    assert waiting(desk)["unchecked"] == 3
    assert (practice.errors(), practice.silent()) == ([], [])


def test_a_review_that_an_agent_proposed_is_accepted_only_once_it_was_shown(practice, desk):
    correct_the_old_claim(practice, "--by", "you")
    desk.call("frame/look-again")
    earlier = card_of(desk, "stale NOTE-1.B1")
    practice.ok("review", "NOTE-1.B1", "--of", "NOTE-1.K1", "--why", "Twelve is many.", *AGENT)
    assert "meanwhile" in desk.refusal("check/accept", **shown(earlier), because="So.")["message"]

    desk.call("frame/look-again")
    desk.call("check/accept", **shown(card_of(desk, "stale NOTE-1.B1")))
    (review,) = practice.entries()["NOTE-1"]["reviews"]
    assert review["accepted"]["by"] == "you"
    assert practice.stale() == {("NOTE-1.K1", "NOTE-1.C3")}


def test_every_kind_of_thing_has_a_card_that_settles_it(practice, desk):
    practice.ok("new", "row", "--title", "Moss bricks", "--verdict", "open", "--ready", *AGENT)
    practice.ok("new", "part", "ROW-3", "--statement", "Bricks can be grown.", *AGENT)
    practice.ok("new", "work", "--title", "On bricks", "--published", "2001", "--ready", *AGENT)
    practice.ok("new", "notice", "LIT-1", "--kind", "retraction", *AGENT)
    practice.ok("new", "erratum", "NOTE-1", "--text", "A sign is wrong.", *AGENT)
    practice.ok("correct", "NOTE-1.C2", "--kind", "withdrawal", "--why", "Unclear.", *AGENT)
    practice.commit()
    desk.call("frame/look-again")
    for _ in range(20):
        cards = desk.call("check/browse")["cards"]
        if not cards:
            break
        assert desk.call("check/accept", **shown(cards[0]), because="I looked.")["is_settled"]
    assert waiting(desk) == {}
    assert practice.stale() == set()
    assert "unchecked" not in practice.ok("render").out
    assert (practice.errors(), practice.silent()) == ([], [])


def test_a_broken_file_is_told_in_the_words_that_must_be_typed(practice, desk):
    practice.replace("notes/readings/NOTE-1.yaml", "work: LIT-1", "work: LIT-99")
    desk.call("frame/look-again")
    card = card_of(desk, "broken notes/readings/NOTE-1.yaml")
    assert "LIT-99" in card["faults"][0]["problem"]
