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
