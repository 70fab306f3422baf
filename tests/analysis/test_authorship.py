"""Who wrote each thing, and who has checked it."""

import re

import pytest
from contributors import AS_AGENT, SETTINGS
from support import NOTE


def writer_of_a_new_claim(folder, *options):
    values = ("--statement", "So.", "--strength", "weak")
    claim = folder.json("new", "claim", "NOTE-4", *values, *options)["id"]
    return folder.json("show", claim)["by"]


def test_the_writer_is_named_by_the_flag_then_the_variable_then_git(shared, monkeypatch):
    assert writer_of_a_new_claim(shared) == "owner"
    monkeypatch.setenv("RECORD_BY", "Assistant")
    assert writer_of_a_new_claim(shared) == "assistant"
    assert writer_of_a_new_claim(shared, "--by", "owner") == "owner"


def test_a_command_refuses_a_writer_whom_it_does_not_know(shared, monkeypatch):
    assert "did you mean owner" in shared.run("new", "row", "--by", "ownr").err
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", "other@example.org")
    assert "say who is writing, with --by" in shared.run("new", "row").err


def test_a_record_without_contributors_names_no_writer(moss):
    assert writer_of_a_new_claim(moss, *AS_AGENT) is None


def test_a_by_that_names_no_contributor_is_an_error(shared):
    shared.replace("NOTE-4", "    role:", "    by: asistant\n    role:")
    (finding,) = shared.errors()
    assert finding["rule"] == "schema"
    assert finding["line"] == 19
    assert "did you mean assistant" in finding["message"]


def test_an_agents_note_counts_as_evidence_but_waits_to_be_checked(drafted):
    assert drafted.rules() == ["unchecked-evidence"]
    assert drafted.json("show", "ROW-12")["parts"][0]["first"] == ["LIT-7"]
    queue = drafted.json("next", "--unchecked")["queue"]
    assert [(waiting["id"], waiting["rows"]) for waiting in queue] == [
        ("NOTE-4.B1", ["ROW-12"]),
        ("NOTE-4.C1", ["ROW-12"]),
        ("NOTE-4", []),
    ]


def test_only_a_person_signs_off_and_it_counts_from_that_day(drafted, marks):
    assert drafted.run("signoff", "NOTE-4", *AS_AGENT).code == 1
    drafted.ok("signoff", "NOTE-4", "--date", "2026-04-01")
    assert drafted.findings() == []
    assert marks("NOTE-4.C1", "--as-of", "2026-03-31") == ["unchecked"]
    (signoff,) = drafted.json("log", "--by", "owner")["changes"]
    assert signoff["why"] == "Checked NOTE-4, NOTE-4.C1 and NOTE-4.B1."


def test_an_agents_correction_makes_a_signed_claim_unchecked_again(drafted, marks):
    drafted.ok("signoff", "NOTE-4", "--date", "2026-04-01")
    rewording = ("--was", "hold", "--now", "keep", "--kind", "wording", "--why", "So.")
    drafted.ok("correct", "NOTE-4.C1", *rewording, *AS_AGENT)
    assert marks("NOTE-4.C1") == ["unchecked"]
    assert marks("NOTE-4.B1") == []
    assert drafted.json("signoff", "NOTE-4.C1")["signed"] == ["NOTE-4.C1", "NOTE-4.K1"]
    assert drafted.findings() == []


def words_of_the_row(folder, output_format):
    """The rendered row in lower case, without its style and its classes."""
    page = folder.ok("render", "--row", "12", "--format", output_format).out
    body = page.rpartition("</style>")[2].lower()
    return body.replace("mark unchecked", "").replace("-unchecked", "")


@pytest.mark.parametrize("output_format", ["text", "markdown", "pandoc", "html", "latex"])
def test_a_row_says_unchecked_once_if_all_is_and_line_by_line_if_some_is(drafted, output_format):
    words = words_of_the_row(drafted, output_format)
    # Apart from the name of the finding.
    assert words.count("unchecked") - words.count("unchecked-evidence") == 1
    assert words.count("written by assistant") == 1

    drafted.ok("signoff", "NOTE-4.B1")
    words = words_of_the_row(drafted, output_format)
    assert words.count("checked by owner") == 1
    # The row, the part and the bearing depend on the claim.
    caveats = len(re.findall(r"depends\s+on\s+unchecked\s+evidence", words))
    assert caveats == 3
    in_the_chart = 1 if output_format == "html" else 0
    assert words.count("unchecked") == 2 + caveats + in_the_chart


def test_the_unchecked_mark_is_in_tables_and_on_the_site(drafted):
    assert "unchecked,,assistant" in drafted.ok("render", "--format", "csv").out
    drafted.ok("site")
    for page in ("index", "ROW-12", "NOTE-4", "claims"):
        assert "unchecked" in drafted.read(f"_site/{page}.html"), page


def test_the_guard_asks_who_wrote_what_is_new(shared, marks):
    shared.commit()
    shared.add(NOTE.replace("NOTE-4", "NOTE-5"), "id: LIT-9\ndraft: true\n")
    new_claim = "  - {id: C2, date: 2026-04-01, statement: So., strength: weak}\n"
    shared.replace("NOTE-4", "bearings:", f"{new_claim}bearings:")
    assert shared.silent() == ["NOTE-4.C2", "NOTE-5"]

    shared.ok("correct", "--from-diff", *AS_AGENT)
    assert shared.silent() == []
    assert marks("NOTE-4.C2") == ["unchecked"]
    assert marks("NOTE-5.C1") == ["unchecked"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("by: assistant\ndepth", "by: owner\ndepth"),
        ("    role:", "    by: owner\n    role:"),
        ("    role:", "    unaware_of: [K1]\n    role:"),
        ("of: [B1]", "of: [B1, C1]"),
        ("date: 2026-04-03\n    by", "date: 2026-04-04\n    by"),
        ("    by: assistant\n    target: B1", "    by: owner\n    target: B1"),
        ("      date: 2026-04-03", "      date: 2026-04-02"),
    ],
)
def test_the_guard_restores_committed_credits_and_signoffs(drafted, correct_the_claim, old, new):
    correct_the_claim()
    review = ("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "ok")
    drafted.ok(*review, *AS_AGENT, "--date", "2026-04-02")
    drafted.ok("signoff", "NOTE-4.B1", "--date", "2026-04-03")
    drafted.commit()
    before = drafted.json("render", "--as-of", "2026-04-03")

    drafted.replace("NOTE-4", old, new)
    assert drafted.silent() != []
    drafted.ok("correct", "--from-diff")
    assert drafted.silent() == []
    assert drafted.json("render", "--as-of", "2026-04-03") == before


@pytest.mark.parametrize(
    "settings", ["format: 1\n", SETTINGS.replace("true", "false")], ids=["removed", "made a person"]
)
def test_the_guard_keeps_an_agent_listed_as_an_agent(drafted, settings):
    drafted.commit()
    drafted.write("record.yaml", settings)
    assert drafted.silent() == [None]
