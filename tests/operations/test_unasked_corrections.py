"""Only what has a past gets a correction that nobody asked for."""

import shlex

import pytest

CITING = "new bearing NOTE-4 --row 3 --role owns --cite"


def run(folder, command):
    return folder.ok(*shlex.split(command))


def new_row(folder, options=""):
    run(folder, f"new row --id 3 --title Slates --verdict known --ready {options}")


@pytest.mark.parametrize("in_git", [False, True])
def test_cite_adds_no_correction_to_todays_row(moss, in_git):
    new_row(moss)
    if in_git:
        moss.commit()

    run(moss, CITING)

    assert moss.entries()["ROW-3"]["cites"] == ["LIT-7"]
    assert "corrections" not in moss.entries()["ROW-3"]


def test_cite_adds_no_correction_to_a_backdated_row_that_is_not_committed(moss):
    moss.commit()
    new_row(moss, "--date 2026-03-01")
    run(moss, CITING)
    assert "corrections" not in moss.entries()["ROW-3"]


@pytest.mark.parametrize("in_git", [False, True])
def test_cite_is_a_correction_of_an_older_row_even_when_backdated(moss, in_git):
    new_row(moss, "--date 2026-03-05")
    if in_git:
        moss.commit()
    run(moss, f"{CITING} --date 2026-03-05")
    assert len(moss.entries()["ROW-3"]["corrections"]) == 1


def test_an_agent_that_cites_in_a_persons_new_row_leaves_it_unchecked(moss):
    moss.append("record.yaml", "contributors: {ana: {name: Ana}, bot: {agent: true}}\n")
    new_row(moss, "--by ana")
    run(moss, f"{CITING} --by bot")
    assert "unchecked" in moss.json("show", "ROW-3")["marks"]


def test_outside_git_a_backdated_set_does_not_rewrite_the_past(moss):
    result = moss.run("set", "NOTE-4.C1.strength", "weak", "--date", "2026-03-05")
    assert "has a past" in result.err


def audit_a_new_row(folder):
    """The row is held novel and cites nothing, though a reading owns it."""
    run(folder, "new row --id 3 --title Slates --verdict novel --ready")
    run(folder, "new bearing NOTE-4 --row 3 --role owns")


def obey_the_audit(folder):
    calls = [finding["message"].partition("run: record ")[2] for finding in folder.findings()]
    assert len(calls) == 2
    for call in calls:
        run(folder, call)
    assert folder.findings() == []


@pytest.mark.parametrize("in_git", [False, True])
def test_the_fix_of_a_finding_on_todays_row_writes_no_correction(moss, in_git):
    if in_git:
        moss.commit()
    audit_a_new_row(moss)
    obey_the_audit(moss)
    assert "corrections" not in moss.entries()["ROW-3"]


def test_the_fix_is_a_correction_once_a_committed_note_names_todays_row(moss):
    audit_a_new_row(moss)
    moss.commit()
    obey_the_audit(moss)
    assert moss.entries()["ROW-3"]["corrections"]
    assert moss.silent() == []


@pytest.mark.parametrize("is_committed", [False, True])
def test_combining_two_of_todays_works_writes_no_correction(moss, is_committed):
    moss.commit()
    run(moss, "new work --title Ferns --published 2011 --ready")
    run(moss, "new work --title 'On ferns' --published 2012 --ready")
    if is_committed:
        moss.commit()

    run(moss, "combine LIT-8 LIT-9")

    work = moss.entries()["LIT-9"]
    assert "corrections" not in work
    assert work["published"] == "2011"
    assert "2012" in work["extra"].values()
    assert moss.silent() == []


def test_a_branch_that_read_one_of_two_works_merges_after_they_are_combined_with_no_past(moss):
    run(moss, "new work --title Ferns --ready")
    run(moss, "new work --title 'On ferns' --ready")
    moss.commit().git("checkout", "-b", "reading")
    run(moss, "new note --work LIT-8 --depth full --ready")
    moss.commit().git("checkout", "main")
    run(moss, "combine LIT-8 LIT-9")
    moss.commit()

    run(moss, "merge reading")

    assert moss.errors() == []
    assert moss.silent() == []
