"""Each rule of the guard at its edges: what it says, and at which line."""

import datetime

import pytest
from support import TODAY

DAY, LATER = "2026-03-01", "2026-03-09"
YESTERDAY = (datetime.date.today() - datetime.timedelta(days=1)).isoformat()
CLAIM = {"id": "C1", "statement": "So.", "strength": "weak"}
WORK, NOTE = {"title": "A"}, {"work": "LIT-1", "depth": "full"}
ROW = {"title": "A", "verdict": "open"}
CHANGED, LEARNED, REMOVED = "was changed, and no", "says more than it did", "is now removed"
FIXED, FINISHED = "may not change", "no longer a draft"


def corrected(target, was, **more):
    return {
        "corrections": [
            {
                "id": "K1",
                "date": LATER,
                "target": target,
                "kind": "update",
                "was": was,
                "why": "So.",
            }
            | more
        ]
    }


def notice(**more):
    return {"notices": [{"id": "N1", "kind": "erratum"} | more]}


def bearing(**more):
    return {"bearings": [{"id": "B1", "row": 1, "role": "owns"} | more]}


REVIEWED = ROW | {
    "rests_on": ["NOTE-1.C1"],
    "reviews": [{"date": LATER, "of": "NOTE-1.K1", "why": "So."}],
}
MENDED = NOTE | {"claims": [CLAIM]} | corrected("C1.statement", "Not so.")
SIGNED = NOTE | {
    "claims": [CLAIM],
    "signoffs": [{"date": LATER, "by": "owner", "of": ["NOTE-1", "C1"]}],
}
DRAFT = WORK | {"draft": True, "published": "2001"}
# The entries committed beside LIT-1; what they become, or None; and the finding's id, words and line, if there is one.
CASES = {
    "a plain reading may go": ({"NOTE-1": NOTE}, {"NOTE-1": None}, None),
    "one with a claim stays": (
        {"NOTE-1": NOTE | {"claims": [CLAIM]}},
        {"NOTE-1": None},
        ("NOTE-1", REMOVED, ""),
    ),
    "a row stays": ({"ROW-1": ROW}, {"ROW-1": None}, ("ROW-1", REMOVED, "")),
    "a draft row may go": ({"ROW-1": ROW | {"draft": True}}, {"ROW-1": None}, None),
    "a reading that supersedes stays": (
        {"NOTE-1": NOTE, "NOTE-2": NOTE | {"supersedes": ["NOTE-1"]}},
        {"NOTE-2": None},
        ("NOTE-2", REMOVED, ""),
    ),
    "a work that a row once cited stays": (
        {"LIT-2": {"title": "B"}, "ROW-1": ROW | corrected("cites", ["LIT-2"])},
        {"LIT-2": None},
        ("LIT-2", REMOVED, ""),
    ),
    "a value that a correction shows whole": (
        {"LIT-1": WORK | {"venue": "J"} | corrected("venue", "I")},
        {"LIT-1": WORK | {"venue": "K"} | corrected("venue", "I")},
        ("LIT-1", CHANGED, "venue"),
    ),
    "the text around a corrected passage": (
        {"LIT-1": WORK | {"summary": "Now so."} | corrected("summary", "Then", now="Now")},
        {"LIT-1": WORK | {"summary": "Now so, truly."} | corrected("summary", "Then", now="Now")},
        None,
    ),
    "a first date": ({}, {"LIT-1": WORK | {"published": "2001"}}, None),
    "a first date, beside a correction of something else": (
        {"LIT-1": WORK | corrected("title", "B")},
        {"LIT-1": WORK | corrected("title", "B") | {"published": "2001"}},
        None,
    ),
    "a date where a correction took one away": (
        {"LIT-1": WORK | corrected("published", "1999")},
        {"LIT-1": WORK | corrected("published", "1999") | {"published": "2001"}},
        ("LIT-1", LEARNED, "published"),
    ),
    "a more exact day of issue": (
        {"LIT-1": WORK | notice(issued="2020")},
        {"LIT-1": WORK | notice(issued="2020-05")},
        ("LIT-1.N1", LEARNED, "issued"),
    ),
    "a text where there was none": (
        {"ROW-1": ROW, "NOTE-1": NOTE | bearing()},
        {"NOTE-1": NOTE | bearing(text="So.")},
        ("NOTE-1.B1", LEARNED, "text"),
    ),
    "a verdict where there was none": (
        {"ROW-1": ROW | {"parts": [{"id": "P1", "statement": "So."}]}},
        {"ROW-1": ROW | {"parts": [{"id": "P1", "statement": "So.", "verdict": "known"}]}},
        ("ROW-1.P1", CHANGED, "verdict"),
    ),
    "one ground for another": (
        {
            "NOTE-1": NOTE
            | {"claims": [CLAIM, CLAIM | {"id": "C2"}, CLAIM | {"id": "C3", "rests_on": ["C1"]}]}
        },
        {
            "NOTE-1": NOTE
            | {"claims": [CLAIM, CLAIM | {"id": "C2"}, CLAIM | {"id": "C3", "rests_on": ["C2"]}]}
        },
        ("NOTE-1.C3", CHANGED, "C2"),
    ),
    "one more ground": (
        {
            "NOTE-1": NOTE
            | {"claims": [CLAIM, CLAIM | {"id": "C2"}, CLAIM | {"id": "C3", "rests_on": ["C1"]}]}
        },
        {
            "NOTE-1": NOTE
            | {
                "claims": [
                    CLAIM,
                    CLAIM | {"id": "C2"},
                    CLAIM | {"id": "C3", "rests_on": ["C1", "C2"]},
                ]
            }
        },
        ("NOTE-1.C3", LEARNED, "C1"),
    ),
    "a ground spelled in full": (
        {"NOTE-1": NOTE | {"claims": [CLAIM, CLAIM | {"id": "C2", "rests_on": ["C1"]}]}},
        {"NOTE-1": NOTE | {"claims": [CLAIM, CLAIM | {"id": "C2", "rests_on": ["NOTE-1.C1"]}]}},
        None,
    ),
    "citing known prior art": (
        {"ROW-1": ROW, "NOTE-1": NOTE | bearing()},
        {"ROW-1": ROW | {"cites": ["LIT-1"]}},
        None,
    ),
    "citing prior art that has a history": (
        {"LIT-1": WORK | notice(), "ROW-1": ROW, "NOTE-1": NOTE | bearing()},
        {"ROW-1": ROW | {"cites": ["LIT-1"]}},
        ("ROW-1", LEARNED, "LIT-1"),
    ),
    "an earlier date": ({}, {"LIT-1": WORK | {"date": "2026-02-01"}}, ("LIT-1", FIXED, "date")),
    "an item's date": (
        {"NOTE-1": NOTE | {"claims": [CLAIM]}},
        {"NOTE-1": NOTE | {"claims": [CLAIM | {"date": LATER}]}},
        ("NOTE-1.C1", FIXED, LATER),
    ),
    "an item's date spelled out": (
        {"NOTE-1": NOTE | {"claims": [CLAIM]}},
        {"NOTE-1": NOTE | {"claims": [CLAIM | {"date": DAY}]}},
        None,
    ),
    "an item's date left to its entry": (
        {"NOTE-1": NOTE | {"claims": [CLAIM | {"date": DAY}]}},
        {"NOTE-1": NOTE | {"claims": [CLAIM]}},
        None,
    ),
    "an undated item in yesterday's entry": (
        {"NOTE-1": NOTE | {"date": YESTERDAY}},
        {"NOTE-1": NOTE | {"date": YESTERDAY, "claims": [CLAIM]}},
        ("NOTE-1.C1", "has no `date`", "C1"),
    ),
    "an undated item in today's entry, which another names": (
        {
            "NOTE-1": NOTE | {"date": TODAY},
            "ROW-1": ROW | {"date": TODAY, "summary": "See NOTE-1."},
        },
        {"NOTE-1": NOTE | {"date": TODAY, "claims": [CLAIM]}},
        None,
    ),
    "a review": (
        {"NOTE-1": MENDED, "ROW-1": REVIEWED},
        {
            "ROW-1": REVIEWED
            | {"reviews": [{"date": "2026-03-10", "of": "NOTE-1.K1", "why": "So."}]}
        },
        ("ROW-1", "a committed review in ROW-1", "2026-03-10"),
    ),
    "a sign-off": (
        {"NOTE-1": SIGNED},
        {"NOTE-1": SIGNED | {"signoffs": [{"date": LATER, "by": "owner", "of": ["C1"]}]}},
        ("NOTE-1", "a committed sign-off in NOTE-1", LATER),
    ),
    "a sign-off that stays": ({"NOTE-1": SIGNED}, {"NOTE-1": SIGNED | {"summary": "So."}}, None),
    "an alias that no link used": (
        {"LIT-1": WORK | {"aliases": ["LIT-old"]}},
        {"LIT-1": WORK},
        None,
    ),
    "an alias that a link once used": (
        {
            "LIT-1": WORK | {"aliases": ["LIT-old", "LIT-x"]},
            "ROW-1": ROW | corrected("cites", ["LIT-old"]),
        },
        {"LIT-1": WORK | {"aliases": ["LIT-x"]}},
        ("LIT-1", "has lost an alias", "LIT-x"),
    ),
    "finishing a plain work": ({"LIT-1": DRAFT}, {"LIT-1": DRAFT | {"draft": False}}, None),
    "finishing a work with a notice": (
        {"LIT-1": DRAFT | notice()},
        {"LIT-1": DRAFT | notice() | {"draft": False}},
        ("LIT-1", FINISHED, "draft"),
    ),
    "finishing a work with a correction": (
        {"LIT-1": DRAFT | corrected("title", "B")},
        {"LIT-1": DRAFT | corrected("title", "B") | {"draft": False}},
        ("LIT-1", FINISHED, "draft"),
    ),
    "finishing a reading again": (
        {"NOTE-1": NOTE | {"draft": True} | corrected("draft", "false")},
        {"NOTE-1": NOTE | {"draft": False} | corrected("draft", "false")},
        ("NOTE-1", FINISHED, "draft"),
    ),
    "the date of a draft that nothing names": (
        {"LIT-1": DRAFT},
        {"LIT-1": DRAFT | {"published": "1990"}},
        None,
    ),
    "the date of a draft that is read": (
        {"LIT-1": DRAFT, "NOTE-1": NOTE},
        {"LIT-1": DRAFT | {"published": "1990"}},
        ("LIT-1", CHANGED, "published"),
    ),
    "a more exact one": (
        {"LIT-1": DRAFT, "NOTE-1": NOTE},
        {"LIT-1": DRAFT | {"published": "2001-05"}},
        ("LIT-1", LEARNED, "published"),
    ),
    "a first one": ({"LIT-1": WORK | {"draft": True}, "NOTE-1": NOTE}, {"LIT-1": DRAFT}, None),
    "its title": ({"LIT-1": DRAFT, "NOTE-1": NOTE}, {"LIT-1": DRAFT | {"title": "B"}}, None),
    "the day it was filed": (
        {"LIT-1": DRAFT, "NOTE-1": NOTE},
        {"LIT-1": DRAFT | {"date": "2026-02-01"}},
        ("LIT-1", FIXED, "date"),
    ),
}


def write(folder, entries):
    for name, fields in entries.items():
        folder.add({"id": name, "date": DAY} | fields) if fields else folder.path(name).unlink()


@pytest.mark.parametrize("case", CASES)
def test_the_guard_at_its_edges(empty, case):
    before, after, expected = CASES[case]
    write(empty, {"LIT-1": WORK} | before)
    assert empty.commit().errors() == []
    write(empty, after)
    empty.git("add", "-A")
    found = [one for one in empty.findings("--staged") if one["severity"] == "error"]
    assert [(one["rule"], one["id"]) for one in found] == (
        [("silent-edit", expected[0])] if expected else []
    )
    if expected:
        (finding,), (_, words, on_its_line) = found, expected
        assert words in finding["message"]
        assert (
            not on_its_line
            or on_its_line in empty.read(finding["path"]).splitlines()[finding["line"] - 1]
        )
