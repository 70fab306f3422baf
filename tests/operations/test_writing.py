"""new, set and record.transaction."""

import os
import re
import shlex
import subprocess

import pytest
from samples import AWKWARD
from support import COMMAND, NOTE, TODAY, WHY

import record


@pytest.mark.parametrize("text", AWKWARD)
def test_any_text_comes_back_as_typed_and_all_other_bytes_stay(moss, text):
    claim = moss.json("new", "claim", "NOTE-4", "--statement", text, "--strength", "Weak")["id"]
    assert (claim, moss.json("show", claim)["statement"]) == ("NOTE-4.C2", text)
    head, tail = NOTE.split("bearings:")
    assert moss.read("NOTE-4").startswith(head) and moss.read("NOTE-4").endswith(tail)
    moss.ok("set", "NOTE-4.C1.support", *["--"] * (text in ("--date", "-h")), text)
    moss.ok("new", "work", "--title", text, "--id", "x")
    assert moss.json("show", "NOTE-4.C1")["support"] == text == moss.json("show", "LIT-x")["title"]
    assert moss.findings() == []


def test_a_reading_filed_by_command_passes_the_guard(moss):
    moss.commit().ok(
        "new",
        "work",
        "--title",
        "Ferns",
        "--authors",
        "Ode, Ana; Li Wei",
        "--published",
        "May 2012",
        "--doi",
        "https://doi.org/10.5555/f.1",
        "--ready",
    )
    note = moss.json(
        "new", "note", "--work", "10.5555/F.1", "--depth", "full", "--tags", "a, b", "--ready"
    )["id"]
    moss.ok(
        "new",
        "claim",
        note,
        "--statement",
        "So.",
        "--strength",
        "weak",
        "--own",
        "--rests-on",
        "NOTE-4.C1",
    )
    moss.ok("new", "erratum", note, "--text", "A slip.", "--where", "eq. 3", "--rests-on", "c1")
    assert (
        moss.ok("new", "part", "12", "--statement", "Ferns too.", "--cites", "vale2019water").out
        == "ROW-12.P3\n"
    )
    moss.ok(
        "new",
        "bearing",
        note,
        "--row",
        "12",
        "--part",
        "P1",
        "--role",
        "owns",
        "--rests-on",
        "C1",
        "--cite",
    )
    assert moss.silent() == [] and moss.findings() == []
    part, shown = moss.json("show", "ROW-12")["parts"][0], moss.json("show", note)
    assert (part["cites"], part["first"]) == (["LIT-7", "LIT-8"], ["LIT-8"])
    assert (shown["tags"], shown["claims"][0]["own"], shown["claims"][0]["date"]) == (
        ["a", "b"],
        True,
        TODAY,
    )
    assert moss.json("show", "ROW-12.P1", "--as-of", "2026-04-01")["cites"] == ["LIT-7"]
    assert moss.json("show", "LIT-8")["people"] == "Ana Ode, Li Wei"


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        ("new claim NOTE-4 --statement x", "needs --strength; --strength is strong, moderate"),
        ("new claim NOTE-4 --statement x --strength wek", "did you mean weak"),
        ("new claim NOTE-4 --statment x", "has no --statment; it takes --statement"),
        ("new claim LIT-7 --statement x --strength weak", "name NOTE-4"),
        ("new claim NOTE-4 --statement x --strength weak --rests-on C9", "did you mean NOTE-4.C1"),
        (
            "new claim NOTE-4 --statement x --strength weak --disputes LIT-7",
            "--disputes takes a claim",
        ),
        ("new claim NOTE-4 --statement x --strength weak --date 2020-01-01", "filed on 2026-03-05"),
        ("new claim NOTE-4 --statement LIT-99 --strength weak", "there is no LIT-99"),
        ("new bearing NOTE-4 --row 12 --part P9 --role owns", "there is no ROW-12.P9"),
        ("new note --ready --work LIT-7", "needs --depth"),
        ("new clam NOTE-4", "did you mean claim"),
        ("set NOTE-4.C1.suport x", "did you mean support"),
        ("set NOTE-4.id NOTE-5", "record rename NOTE-4"),
        ("set NOTE-4.summary --add x", "is not a list"),
        ("set LIT-7.tags --remove x", "does not hold x"),
        ("set LIT-7.title ''", "`title` is missing"),
    ],
)
def test_a_bad_call_writes_nothing_and_names_the_cure(moss, call, cure):
    before, result = moss.files(), moss.run(*shlex.split(call))
    assert result.code and cure in result.err and moss.files() == before


def test_set_on_lists_mappings_and_sections(moss):
    moss.commit().ok("set", "vale2019water.tags", "--add", "moss", "roofs")
    moss.ok("set", "10.5555/moss.7.tags", "moss", "--remove")
    moss.ok("set", "LIT-7.authors", "--add", "Ode, Ana", "--remove", "Ines Vale")
    moss.ok("set", "NOTE-4.key-insight", "Rewritten.")
    moss.ok("set", "NOTE-4.sections.Open questions", "None.")
    moss.ok("set", "LIT-7.extra.shelf", "B2")
    moss.ok("set", "NOTE-4.C1.support", "")
    work, note = moss.json("show", "LIT-7"), moss.json("show", "NOTE-4")
    assert (work["tags"], work["people"], work["extra"]) == (
        ["roofs"],
        "Bo de la Torre, Ana Ode",
        {"shelf": "B2"},
    )
    assert [one["text"] for one in note["sections"]] == [
        "Rewritten.",
        "None.",
    ] and "support" not in moss.read("NOTE-4")
    assert moss.silent() == []


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    "call",
    [
        ["NOTE-4.C1.statement", "It's less."],
        ["ROW-12.P2.cites", "--add", "vale2019water"],
        ["LIT-7.published", ""],
    ],
)
def test_set_refuses_what_the_guard_would_with_the_call_that_does_it(moss, call, in_git):
    before, result = (moss.commit() if in_git else moss).files(), moss.run("set", *call)
    assert result.code == 1 and moss.files() == before
    moss.ok(*shlex.split(result.err.partition("run: record ")[2]))
    assert (
        len(moss.json("log")["changes"]) == 1
        and moss.errors() == []
        and (not in_git or moss.silent() == [])
    )


def test_set_changes_what_has_no_past(moss):
    claim = moss.commit().json(
        "new", "claim", "NOTE-4", "--statement", "Tpyo.", "--strength", "weak"
    )["id"]
    moss.commit().ok("set", f"{claim}.statement", "Typo.")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "two", *WHY, "--date", "2962-01-01")
    moss.commit().ok("set", "NOTE-4.K1.date", "2026-04-01")
    assert moss.silent() == [] and moss.run("set", "NOTE-4.date", "2026-03-04").code == 1


@pytest.mark.parametrize(
    ("name", "old", "new", "rule"),
    [
        ("ROW-12", "    cites: [LIT-7]\n", "", "uncited-prior-art"),
        ("NOTE-4", "role: owns", "role: absent", "misattribution"),
        ("NOTE-4", "role: owns", "role: related", "unsupported-verdict"),
        ("NOTE-4", "depth: full", "depth: skim", "unread-source"),
        ("ROW-12", "verdict: known", "verdict: novel", "verdict-conflict"),
        ("ROW-12", "parts:", "allow: {unread-source LIT-7: Soon.}\nparts:", "unused-allow"),
        ("NOTE-4", "bearings:", "corrections: [{id: K1, date: 2026-04-01, target: key-insight, kind: wording, was: a, now: gone, why: x}]\nbearings:", "unplaced-correction"),  # noqa: E501
    ],
)  # fmt: skip
def test_the_command_in_a_warning_mends_it_and_passes_the_guard(moss, name, old, new, rule):
    moss.replace(name, old, new)
    finding = next(one for one in moss.commit().findings() if one["rule"] == rule)
    moss.ok(*shlex.split(finding["message"].partition("run: record ")[2]))
    assert rule not in moss.rules() and moss.silent() == []


def test_a_transaction_writes_all_or_nothing(moss):
    before = moss.commit().files()
    with pytest.raises(ZeroDivisionError), record.transaction(moss.root) as edit:
        edit.new("claim", "NOTE-4", statement="Lost.", strength="weak")
        raise ZeroDivisionError
    assert moss.files() == before
    with record.transaction(moss.root, date="2026-05-01") as edit:
        note = edit.new("note", work="vale2019water", depth="full", ready=True)
        claim = edit.new("claim", note, statement="So.", strength="weak", own=True)
        with pytest.raises(record.RecordError, match="record correct"):
            edit.set("NOTE-4.C1.statement", "Silently.")
        assert (
            edit.new("bearing", note, row=12, part="P2", role="supports", rests_on=[claim])
            == "NOTE-5.B1"
        )
        made = edit.correct(
            "NOTE-4.C1", was="twenty", now="twelve", kind="error", why="So.", date="2026-05-02"
        )
        edit.review("NOTE-4.B1", of=made, why="It holds.", date="2026-05-02")
        edit.set("LIT-7.tags", add=["a, b"])
        assert moss.files() == before
    assert moss.silent() == [] and moss.findings() == [] and "Silently" not in moss.read("NOTE-4")
    with pytest.raises(record.RecordError, match="has ended"):
        edit.set("LIT-7.venue", "Late")


class TestTheSameDay:
    @pytest.fixture
    def corrected(self, moss):
        moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
        return moss

    def stale(self, folder):
        return {item for _, item in folder.stale()} - {"NOTE-4.B1", "ROW-12.P1"}

    def test_what_is_added_after_an_error_is_reviewed_with_it(self, corrected):
        corrected.ok(
            "new", "claim", "NOTE-4", "--statement", "So.", "--strength", "weak", "--rests-on", "C1"
        )
        corrected.ok(
            "new", "row", "--title", "T", "--verdict", "open", "--rests-on", "NOTE-4.C1", "--ready"
        )
        assert self.stale(corrected) == set() and len(corrected.entries()["NOTE-4"]["reviews"]) == 1

    def test_not_where_a_later_day_would_not_spare_it(self, corrected):
        corrected.ok(
            "new",
            "claim",
            "NOTE-4",
            "--statement",
            "So.",
            "--strength",
            "weak",
            "--rests-on",
            "C1,B1",
        )
        assert self.stale(corrected) == {"NOTE-4.C2"}

    def test_a_bearing_on_a_row_restated_today(self, moss):
        moss.ok("correct", "ROW-12.P2", "--was", "a day", "--now", "a week", *WHY)
        moss.ok("new", "bearing", "NOTE-4", "--row", "12.P2", "--role", "related")
        assert moss.stale() == set()

    @pytest.mark.parametrize("committed", [True, False])
    def test_from_diff_does_so_if_the_challenge_was_committed(self, moss, committed):
        moss.commit().ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
        (moss.commit() if committed else moss).replace(
            "NOTE-4",
            "bearings:",
            "  - {id: C2, statement: So., strength: weak, rests_on: [C1]}\nbearings:",
        )
        moss.ok("correct", "--from-diff")
        assert self.stale(moss) == (set() if committed else {"NOTE-4.C2"})


def test_search_by_tag_alone_and_the_log_of_what_is_new(moss):
    moss.ok("set", "NOTE-4.tags", "Roofs")
    assert [one["id"] for one in moss.json("search", "--tag", "roofs")["results"]] == ["NOTE-4"]
    assert [
        one["id"] for one in moss.json("search", "--tag", "roofs", "--kind", "claim")["results"]
    ] == ["NOTE-4.C1"]
    assert moss.run("search").code == 2 and moss.json("log")["changes"] == []
    new = moss.json("log", "--new", "--since", "2026-03-02")["changes"]
    assert [one["id"] for one in new] == ["LIT-7", "NOTE-4", "NOTE-4.B1", "NOTE-4.C1"]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("show NO", {"NOTE-4"}),
        ("set NOTE-4.C1.st", {"NOTE-4.C1.statement", "NOTE-4.C1.strength"}),
        ("new claim N", {"NOTE-4"}),
    ],
)
def test_the_shell_completes_ids(moss, line, offered):
    asked = {
        "_RECORD_COMPLETE": "complete_bash",
        "COMP_WORDS": f"record {line}",
        "COMP_CWORD": str(len(line.split())),
    }
    done = subprocess.run(
        COMMAND, cwd=moss.root, env=os.environ | asked, capture_output=True, text=True
    )
    assert set(re.findall(r"\S+", done.stdout)) == offered
