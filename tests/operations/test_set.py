"""`record set`, and the commands that refusals and warnings offer."""

from shlex import split

import pytest
from support import WHY

UNPLACED_CORRECTION = """\
corrections:
  - {id: K1, date: 2026-04-01, target: key-insight, kind: wording, was: a, now: gone, why: x}
"""


def offered_command(message):
    _, separator, command = message.partition("run: record ")
    assert separator, message
    return split(command)


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("NOTE-4.C1.suport x", "did you mean support"),
        ("NOTE-4.id NOTE-5", "record rename NOTE-4"),
        ("NOTE-4.summary --add x", "is not a list"),
        ("LIT-7.tags --remove x", "does not hold x"),
        ("LIT-7.title ''", "`title` is missing"),
    ],
)
def test_a_bad_call_of_set_writes_nothing_and_names_the_cure(moss, arguments, cure):
    before = moss.files()
    result = moss.run("set", *split(arguments))
    assert result.code != 0
    assert cure in result.err
    assert moss.files() == before


def test_set_changes_lists_mappings_and_sections(moss):
    moss.commit()
    moss.ok("set", "vale2019water.tags", "--add", "moss", "roofs")
    moss.ok("set", "10.5555/moss.7.tags", "moss", "--remove")
    moss.ok("set", "LIT-7.authors", "--add", "Ode, Ana", "--remove", "Ines Vale")
    moss.ok("set", "NOTE-4.key-insight", "Rewritten.")
    moss.ok("set", "NOTE-4.sections.Open questions", "None.")
    moss.ok("set", "LIT-7.extra.shelf", "B2")
    moss.ok("set", "NOTE-4.C1.support", "")

    work = moss.json("show", "LIT-7")
    assert work["tags"] == ["roofs"]
    assert work["people"] == "Bo de la Torre, Ana Ode"
    assert work["extra"] == {"shelf": "B2"}
    sections = moss.json("show", "NOTE-4")["sections"]
    assert [section["text"] for section in sections] == ["Rewritten.", "None."]
    assert "support" not in moss.read("NOTE-4")
    assert moss.silent() == []


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    "arguments",
    [
        ["NOTE-4.C1.statement", "It's less."],
        ["ROW-12.P2.cites", "--add", "vale2019water"],
        ["LIT-7.published", ""],
    ],
)
def test_set_refuses_what_has_a_past_and_offers_the_correction(moss, arguments, in_git):
    if in_git:
        moss.commit()
    before = moss.files()
    result = moss.run("set", *arguments)
    assert result.code == 1
    assert moss.files() == before

    moss.ok(*offered_command(result.err))
    (change,) = moss.json("log")["changes"]
    assert change["form"] != "remark"
    assert moss.errors() == []
    if in_git:
        assert moss.silent() == []


def test_set_changes_what_has_no_past(moss):
    moss.commit().ok("new", "claim", "NOTE-4", "--statement", "Tpyo.", "--strength", "weak")
    moss.commit().ok("set", "NOTE-4.C2.statement", "Typo.")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "two", *WHY, "--date", "2962-01-01")
    moss.commit().ok("set", "NOTE-4.K1.date", "2026-04-01")
    assert moss.silent() == []
    assert moss.run("set", "NOTE-4.date", "2026-03-04").code == 1


@pytest.mark.parametrize(
    ("name", "old", "new", "rule"),
    [
        ("ROW-12", "    cites: [LIT-7]\n", "", "uncited-prior-art"),
        ("NOTE-4", "role: owns", "role: absent", "misattribution"),
        ("NOTE-4", "role: owns", "role: related", "unsupported-verdict"),
        ("NOTE-4", "depth: full", "depth: skim", "unread-source"),
        ("ROW-12", "verdict: known", "verdict: novel", "verdict-conflict"),
        ("ROW-12", "parts:", "allow: {unread-source LIT-7: Soon.}\nparts:", "unused-allow"),
        ("NOTE-4", "bearings:", UNPLACED_CORRECTION + "bearings:", "unplaced-correction"),
    ],
)
def test_the_command_in_a_warning_mends_it_and_passes_the_guard(moss, name, old, new, rule):
    moss.replace(name, old, new)
    messages = {finding["rule"]: finding["message"] for finding in moss.commit().findings()}
    moss.ok(*offered_command(messages[rule]))
    assert rule not in moss.rules()
    assert moss.silent() == []
