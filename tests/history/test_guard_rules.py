"""Each rule of the guard at its edges: whether it objects, in what words, and at which line."""

import datetime
from typing import NamedTuple

import pytest
from support import TODAY

DAY = "2026-03-01"
LATER = "2026-03-09"
YESTERDAY = (datetime.date.fromisoformat(TODAY) - datetime.timedelta(days=1)).isoformat()

# Words from the message of each kind of breach.
CHANGED = "was changed, and no"
LEARNED = "says more than it did"
REMOVED = "is now removed"
FIXED = "may not change"
FINISHED = "no longer a draft"


class Case(NamedTuple):
    # The entries that are committed. LIT-1 is a plain work unless it is given.
    before: dict
    # What they become. None removes an entry.
    after: dict


class Refusal(NamedTuple):
    before: dict
    after: dict
    ref: str
    words: str
    # Text on the line that the finding points at. A removed file has no line.
    on_its_line: str | None = None


def work(**fields):
    return {"title": "A", **fields}


def draft(**fields):
    return work(draft=True, published="2001") | fields


def note(**fields):
    return {"work": "LIT-1", "depth": "full", **fields}


def row(**fields):
    return {"title": "A", "verdict": "open", **fields}


def claim(name="C1", **fields):
    return {"id": name, "statement": "So.", "strength": "weak", **fields}


def note_whose_c3_rests_on(*grounds):
    return note(claims=[claim("C1"), claim("C2"), claim("C3", rests_on=list(grounds))])


def corrected(target, was, **fields):
    head = {"id": "K1", "date": LATER, "target": target, "kind": "update"}
    return [{**head, "was": was, "why": "So.", **fields}]


def notices(**fields):
    return [{"id": "N1", "kind": "erratum", **fields}]


def owning(**fields):
    return note(bearings=[{"id": "B1", "row": 1, "role": "owns", **fields}])


def row_reviewed_on(day):
    return row(rests_on=["NOTE-1.C1"], reviews=[{"date": day, "of": "NOTE-1.K1", "why": "So."}])


def note_signing(*names, **fields):
    signoff = {"date": LATER, "by": "owner", "of": list(names)}
    return note(claims=[claim()], signoffs=[signoff], **fields)


PASSED = {
    "removing a plain reading": Case({"NOTE-1": note()}, {"NOTE-1": None}),
    "removing a draft row": Case({"ROW-1": row(draft=True)}, {"ROW-1": None}),
    "editing the text around a corrected passage": Case(
        {"LIT-1": work(summary="Now so.", corrections=corrected("summary", "Then", now="Now"))},
        {
            "LIT-1": work(
                summary="Now so, yes.", corrections=corrected("summary", "Then", now="Now")
            )
        },
    ),
    "a first date of publication": Case({}, {"LIT-1": work(published="2001")}),
    "a first date of publication, beside a correction of something else": Case(
        {"LIT-1": work(corrections=corrected("title", "B"))},
        {"LIT-1": work(corrections=corrected("title", "B"), published="2001")},
    ),
    "spelling a ground in full": Case(
        {"NOTE-1": note_whose_c3_rests_on("C1")},
        {"NOTE-1": note_whose_c3_rests_on("NOTE-1.C1")},
    ),
    "citing known prior art": Case(
        {"ROW-1": row(), "NOTE-1": owning()},
        {"ROW-1": row(cites=["LIT-1"])},
    ),
    "spelling out an item's date": Case(
        {"NOTE-1": note(claims=[claim()])},
        {"NOTE-1": note(claims=[claim(date=DAY)])},
    ),
    "leaving an item's date to its entry": Case(
        {"NOTE-1": note(claims=[claim(date=DAY)])},
        {"NOTE-1": note(claims=[claim()])},
    ),
    "an undated item in today's entry, which another names": Case(
        {"NOTE-1": note(date=TODAY), "ROW-1": row(date=TODAY, summary="See NOTE-1.")},
        {"NOTE-1": note(date=TODAY, claims=[claim()])},
    ),
    "an edit beside a sign-off": Case(
        {"NOTE-1": note_signing("NOTE-1", "C1")},
        {"NOTE-1": note_signing("NOTE-1", "C1", summary="So.")},
    ),
    "dropping an alias that no link used": Case(
        {"LIT-1": work(aliases=["LIT-old"])},
        {"LIT-1": work()},
    ),
    "finishing a plain work": Case({"LIT-1": draft()}, {"LIT-1": draft(draft=False)}),
    "another date of publication for a draft that nothing names": Case(
        {"LIT-1": draft()},
        {"LIT-1": draft(published="1990")},
    ),
    "a first date of publication for a draft that is read": Case(
        {"LIT-1": work(draft=True), "NOTE-1": note()},
        {"LIT-1": draft()},
    ),
    "another title for a draft that is read": Case(
        {"LIT-1": draft(), "NOTE-1": note()},
        {"LIT-1": draft(title="B")},
    ),
}
REFUSED = {
    "removing a reading with a claim": Refusal(
        {"NOTE-1": note(claims=[claim()])},
        {"NOTE-1": None},
        "NOTE-1",
        REMOVED,
    ),
    "removing a row": Refusal({"ROW-1": row()}, {"ROW-1": None}, "ROW-1", REMOVED),
    "removing a reading that supersedes": Refusal(
        {"NOTE-1": note(), "NOTE-2": note(supersedes=["NOTE-1"])},
        {"NOTE-2": None},
        "NOTE-2",
        REMOVED,
    ),
    "removing a work that a row once cited": Refusal(
        {"LIT-2": work(title="B"), "ROW-1": row(corrections=corrected("cites", ["LIT-2"]))},
        {"LIT-2": None},
        "LIT-2",
        REMOVED,
    ),
    "editing a value that a correction replaced whole": Refusal(
        {"LIT-1": work(venue="J", corrections=corrected("venue", "I"))},
        {"LIT-1": work(venue="K", corrections=corrected("venue", "I"))},
        "LIT-1",
        CHANGED,
        "venue",
    ),
    "a date of publication where a correction took one away": Refusal(
        {"LIT-1": work(corrections=corrected("published", "1999"))},
        {"LIT-1": work(corrections=corrected("published", "1999"), published="2001")},
        "LIT-1",
        LEARNED,
        "published",
    ),
    "a more exact day of issue": Refusal(
        {"LIT-1": work(notices=notices(issued="2020"))},
        {"LIT-1": work(notices=notices(issued="2020-05"))},
        "LIT-1.N1",
        LEARNED,
        "issued",
    ),
    "a text where there was none": Refusal(
        {"ROW-1": row(), "NOTE-1": owning()},
        {"NOTE-1": owning(text="So.")},
        "NOTE-1.B1",
        LEARNED,
        "text",
    ),
    "a verdict where there was none": Refusal(
        {"ROW-1": row(parts=[{"id": "P1", "statement": "So."}])},
        {"ROW-1": row(parts=[{"id": "P1", "statement": "So.", "verdict": "known"}])},
        "ROW-1.P1",
        CHANGED,
        "verdict",
    ),
    "one ground for another": Refusal(
        {"NOTE-1": note_whose_c3_rests_on("C1")},
        {"NOTE-1": note_whose_c3_rests_on("C2")},
        "NOTE-1.C3",
        CHANGED,
        "C2",
    ),
    "one more ground": Refusal(
        {"NOTE-1": note_whose_c3_rests_on("C1")},
        {"NOTE-1": note_whose_c3_rests_on("C1", "C2")},
        "NOTE-1.C3",
        LEARNED,
        "C1",
    ),
    "citing prior art that has a history": Refusal(
        {"LIT-1": work(notices=notices()), "ROW-1": row(), "NOTE-1": owning()},
        {"ROW-1": row(cites=["LIT-1"])},
        "ROW-1",
        LEARNED,
        "LIT-1",
    ),
    "an earlier date for an entry": Refusal(
        {},
        {"LIT-1": work(date="2026-02-01")},
        "LIT-1",
        FIXED,
        "date",
    ),
    "a later date for an item": Refusal(
        {"NOTE-1": note(claims=[claim()])},
        {"NOTE-1": note(claims=[claim(date=LATER)])},
        "NOTE-1.C1",
        FIXED,
        LATER,
    ),
    "an undated item in yesterday's entry": Refusal(
        {"NOTE-1": note(date=YESTERDAY)},
        {"NOTE-1": note(date=YESTERDAY, claims=[claim()])},
        "NOTE-1.C1",
        "has no `date`",
        "C1",
    ),
    "another date for a review": Refusal(
        {
            "NOTE-1": note(claims=[claim()], corrections=corrected("C1.statement", "Not so.")),
            "ROW-1": row_reviewed_on(LATER),
        },
        {"ROW-1": row_reviewed_on("2026-03-10")},
        "ROW-1",
        "a committed review in ROW-1",
        "2026-03-10",
    ),
    "a name taken out of a sign-off": Refusal(
        {"NOTE-1": note_signing("NOTE-1", "C1")},
        {"NOTE-1": note_signing("C1")},
        "NOTE-1",
        "a committed sign-off in NOTE-1",
        LATER,
    ),
    "dropping an alias that a link once used": Refusal(
        {
            "LIT-1": work(aliases=["LIT-old", "LIT-x"]),
            "ROW-1": row(corrections=corrected("cites", ["LIT-old"])),
        },
        {"LIT-1": work(aliases=["LIT-x"])},
        "LIT-1",
        "has lost an alias",
        "LIT-x",
    ),
    "finishing a work with a notice": Refusal(
        {"LIT-1": draft(notices=notices())},
        {"LIT-1": draft(notices=notices(), draft=False)},
        "LIT-1",
        FINISHED,
        "draft",
    ),
    "finishing a work with a correction": Refusal(
        {"LIT-1": draft(corrections=corrected("title", "B"))},
        {"LIT-1": draft(corrections=corrected("title", "B"), draft=False)},
        "LIT-1",
        FINISHED,
        "draft",
    ),
    "finishing a reading for the second time": Refusal(
        {"NOTE-1": note(draft=True, corrections=corrected("draft", "false"))},
        {"NOTE-1": note(draft=False, corrections=corrected("draft", "false"))},
        "NOTE-1",
        FINISHED,
        "draft",
    ),
    "another date of publication for a draft that is read": Refusal(
        {"LIT-1": draft(), "NOTE-1": note()},
        {"LIT-1": draft(published="1990")},
        "LIT-1",
        CHANGED,
        "published",
    ),
    "a more exact date of publication for a draft that is read": Refusal(
        {"LIT-1": draft(), "NOTE-1": note()},
        {"LIT-1": draft(published="2001-05")},
        "LIT-1",
        LEARNED,
        "published",
    ),
    "another day of filing for a draft that is read": Refusal(
        {"LIT-1": draft(), "NOTE-1": note()},
        {"LIT-1": draft(date="2026-02-01")},
        "LIT-1",
        FIXED,
        "date",
    ),
}


def write(folder, entries):
    for name, fields in entries.items():
        if fields is None:
            folder.path(name).unlink()
        else:
            folder.add({"id": name, "date": DAY, **fields})


def errors_after_the_edit(folder, case):
    write(folder, {"LIT-1": work(), **case.before})
    assert folder.commit().errors() == []
    write(folder, case.after)
    folder.git("add", "-A")
    return folder.errors("--staged")


@pytest.mark.parametrize("edit", PASSED)
def test_the_guard_passes(empty, edit):
    assert errors_after_the_edit(empty, PASSED[edit]) == []


@pytest.mark.parametrize("edit", REFUSED)
def test_the_guard_refuses(empty, edit):
    refusal = REFUSED[edit]
    (error,) = errors_after_the_edit(empty, refusal)
    assert error["rule"] == "silent-edit"
    assert error["id"] == refusal.ref
    assert refusal.words in error["message"]
    if refusal.on_its_line:
        lines = empty.read(error["path"]).splitlines()
        assert refusal.on_its_line in lines[error["line"] - 1]
