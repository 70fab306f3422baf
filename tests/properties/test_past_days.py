"""`--as-of` gives the record that existed on that day, after any corrections."""

import random

import pytest
from generate import sentence
from support import long_run

pytestmark = long_run


def all_answers(folder, *options):
    names = ("LIT-7", "NOTE-4", "ROW-12")
    return {
        "entries": [folder.json("show", name, "--wording", *options) for name in names],
        "rows": folder.json("render", *options)["rows"],
        "graph": folder.json("graph", *options),
    }


def some_change(folder, rng):
    """The arguments of `correct` that say what changes. A target alone is a withdrawal."""
    words = folder.json("show", "NOTE-4.C1")["statement"].split()
    start = rng.randrange(len(words))
    passage = " ".join(words[start : start + 3])
    changes = [
        ["NOTE-4.C1.statement", "--was", passage, "--now", sentence(rng, 0, 3)],
        ["NOTE-4.C1.statement", "--now", sentence(rng)],
        ["NOTE-4.C1.strength", "--now", rng.choice(["weak", "strong"])],
        ["NOTE-4.B1.part", "--now", rng.choice(["P1", "P2", ""])],
        ["NOTE-4.summary", "--now", sentence(rng, 0, 4)],
        ["ROW-12.P2.cites", "--now", rng.choice(["LIT-7", ""])],
        ["ROW-12.verdict", "--now", rng.choice(["known", "open"])],
        ["LIT-7.published", "--now", rng.choice(["2018", "2019-01-02"])],
        ["NOTE-4.C1"],
    ]
    return rng.choice(changes)


def try_a_correction(folder, day, rng):
    change = some_change(folder, rng)
    kinds = ["error", "update", "clarification"] if len(change) > 1 else ["withdrawal"]
    kind = rng.choice(kinds)
    result = folder.run("correct", *change, "--kind", kind, "--why", "So.", "--date", day)
    # It may be refused, as when it changes nothing, but it never makes an unsound record.
    assert "nothing was written" not in result.err


def add_a_bearing_and_a_work(folder, day, number):
    bearing = f"  - {{id: B{number}, date: {day}, row: 12, role: related}}\n"
    folder.replace("NOTE-4", "bearings:\n", "bearings:\n" + bearing)
    folder.add({"id": f"LIT-{number}0", "date": day, "title": day, "cites": ["LIT-7"]})


@pytest.mark.parametrize("seed", range(12))
def test_the_record_as_of_each_date_is_the_record_that_existed_then(moss, seed):
    rng = random.Random(seed)
    answers_by_day = {}
    for number in range(1, 7):
        day = f"2026-04-{number:02}"
        for _ in range(rng.randint(1, 3)):
            try_a_correction(moss, day, rng)
        if rng.random() < 0.4:
            add_a_bearing_and_a_work(moss, day, number + 1)
        answers_by_day[day] = all_answers(moss)

    assert len(moss.json("log")["changes"]) > 2
    for day, answers in answers_by_day.items():
        assert all_answers(moss, "--as-of", day) == answers
