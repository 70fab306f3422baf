import random

import pytest
from generate import sentence


def state(folder, *arguments):
    shown = [
        folder.json("show", name, "--wording", *arguments) for name in ("LIT-7", "NOTE-4", "ROW-12")
    ]
    return shown, folder.json("render", *arguments)["rows"], folder.json("graph", *arguments)


@pytest.mark.parametrize("seed", range(12))
def test_the_record_as_of_each_date_is_the_record_that_existed_then(moss, seed):
    rng, states = random.Random(seed), {}
    for day in (f"2026-04-{number:02}" for number in range(1, 7)):
        for _ in range(rng.randint(1, 3)):
            text = moss.json("show", "NOTE-4.C1")["statement"]
            start = rng.randrange(len(text.split()))
            change = rng.choice(
                [
                    [
                        "NOTE-4.C1.statement",
                        "--was",
                        " ".join(text.split()[start : start + 3]),
                        "--now",
                        sentence(rng, 0, 3),
                    ],
                    ["NOTE-4.C1.statement", "--now", sentence(rng)],
                    ["NOTE-4.C1.strength", "--now", rng.choice(["weak", "strong"])],
                    ["NOTE-4.B1.part", "--now", rng.choice(["P1", "P2", ""])],
                    ["NOTE-4.summary", "--now", sentence(rng, 0, 4)],
                    ["ROW-12.P2.cites", "--now", rng.choice(["LIT-7", ""])],
                    ["ROW-12.verdict", "--now", rng.choice(["known", "open"])],
                    ["LIT-7.published", "--now", rng.choice(["2018", "2019-01-02"])],
                    ["NOTE-4.C1"],
                ]
            )
            kind = rng.choice(
                ["error", "update", "clarification"] if change[1:] else ["withdrawal"]
            )
            result = moss.run("correct", *change, "--kind", kind, "--why", "So.", "--date", day)
            assert result.code == 0 or "nothing was written" not in result.err
        if rng.random() < 0.4:
            number = int(day[-1]) + 1
            moss.replace(
                "NOTE-4",
                "bearings:\n",
                f"bearings:\n  - {{id: B{number}, date: {day}, row: 12, role: related}}\n",
            )
            moss.add({"id": f"LIT-{number}0", "date": day, "title": day, "cites": ["LIT-7"]})
        states[day] = state(moss)
    assert len(moss.json("log")["changes"]) > 2
    for day, then in states.items():
        assert state(moss, "--as-of", day) == then


def test_what_a_surviving_note_names_survives_with_it(moss):
    moss.replace("LIT-7", "2026-03-02", "2026-08-01")
    moss.replace("ROW-12", "  - id: P1\n", "  - id: P1\n    date: 2026-08-01\n")
    (row,) = moss.json("render", "--as-of", "2026-03-05")["rows"]
    assert (row["bearings"][0]["work"], row["parts"][0]["id"]) == ("LIT-7", "ROW-12.P1")
    assert moss.run("render", "--row", "12", "--as-of", "2026-02-01").code == 2


def test_rewrapping_does_no_harm_and_an_unplaced_passage_is_a_remark(moss):
    moss.ok(
        "correct",
        "NOTE-4.key-insight",
        "--was",
        "hold",
        "--now",
        "keep their",
        "--kind",
        "error",
        "--why",
        "So.",
        "--date",
        "2026-04-01",
    )
    moss.replace("NOTE-4", "Cushions keep their", "Cushions keep\n    their")
    assert (
        "Cushions hold water"
        in moss.json("show", "NOTE-4.key-insight", "--as-of", "2026-03-31")["text"]
    )
    moss.replace("NOTE-4", "Cushions keep\n", "Cushions store\n")
    assert moss.rules() == ["unplaced-correction"]
    assert moss.json("log")["changes"][0]["form"] == "unplaced"


@pytest.mark.parametrize(
    ("text", "now", "cure"),
    [
        ("Wet moss, wet moss.", "et moss", "occurs more than once; add neighbouring words"),
        ("It went so so so.", "so so", "occurs more than once; add neighbouring words"),
        ("It is aaa.", "aa", "occurs more than once; add neighbouring words"),
        ("Wet moss.", "Dry", "is not there; copy it from the text"),
    ],
)
def test_a_passage_that_cannot_be_placed_says_why(moss, text, now, cure):
    moss.replace("NOTE-4", "Cushions hold twenty times their dry mass in water.", text)
    moss.append(
        "NOTE-4",
        f"corrections: [{{id: K1, date: 2026-04-01, target: C1.statement, kind: error, was: x, now: {now}, why: So.}}]",
    )
    assert [f"“{now}” {cure}" in one["message"] for one in moss.errors()] == [True]


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ("kind: error", "`target` is missing"),
        (
            "kind: error, target: C1, date: 2026-03-04",
            "it is dated 2026-03-04, before its target (2026-03-05)",
        ),
        ("kind: error, target: K1", "its target K1 is not an earlier correction"),
        ("kind: error, target: C1.statement, now: twenty", "it has `now` but no `was`"),
        ("kind: withdrawal, was: So.", "`was` needs a field or a section as target"),
        (
            "kind: error, target: C1.statement, was: ' ', now: twenty",
            "`was` and `now` must both hold words",
        ),
        (
            "kind: error, target: C1.statement, was: null, now: twenty",
            "`was` and `now` must both hold words",
        ),
        (
            "kind: error, target: C1.statement, was: ten, now: ' '",
            "`was` and `now` must both hold words",
        ),
        ("kind: error, target: C1.statement, was: ' '", "`was` is empty"),
        ("kind: error, target: B1.rests_on, was: C2, now: C1", "B1.rests_on is not text"),
        (
            "kind: error, target: C1.strength, was: vast",
            "`was` is not a value that C1.strength can hold",
        ),
        ("kind: error, target: C9", "C9"),
        ("kind: withdrawal", ""),
        ("kind: error, target: C1, date: 2026-03-05", ""),
    ],
)
def test_each_way_in_which_a_correction_is_misformed(moss, keys, fault):
    date = "" if "date" in keys else ", date: 2026-04-01"
    moss.append("NOTE-4", f"corrections: [{{id: K1, why: So.{date}, {keys}}}]")
    assert [(one["rule"], fault in one["message"]) for one in moss.errors()] == [
        ("bad-correction", True)
    ] * bool(fault)


def test_a_correction_under_a_broken_one_is_not_blamed_too(moss):
    first = "{id: K1, date: 2026-04-01, target: C1.statement, kind: error, was: ten, now: twelve, why: So.}"
    moss.append(
        "NOTE-4", f"corrections: [{first}, {first.replace('K1', 'K2').replace('twelve', 'thirty')}]"
    )
    assert [one["id"] for one in moss.errors()] == ["NOTE-4.K2"]


def test_a_rewritten_section_only_warns_and_says_how_to_accept_that(moss):
    lost = "{id: K1, date: 2026-04-01, target: key-insight, kind: error, was: ten, now: twelve, why: So.}"
    moss.append("NOTE-4", f"corrections: [{lost}, {lost.replace('K1', 'K2')}]")
    found = [one for one in moss.findings() if one["rule"] == "unplaced-correction"]
    assert [(one["id"], one["severity"]) for one in found] == [
        ("NOTE-4.K1", "warning"),
        ("NOTE-4.K2", "warning"),
    ]
    assert "“twelve” no longer stands once in key-insight" in found[0]["message"]
    assert "record set NOTE-4.allow.unplaced-correction" in found[0]["message"]
