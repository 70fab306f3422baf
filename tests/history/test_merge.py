"""`record merge`, and what the guard knows of merges."""

import contextlib
import subprocess
import sys
from shlex import split

import pytest
from support import NOTE, WHY, Folder

NEW_CLAIM = split("new claim NOTE-4 --strength weak --statement")
SIDES_WORK = """\
id: LIT-8
date: 2026-04-01
title: Side's work  # from a talk
summary: See NOTE-4 C2.
"""
# Merges the branch `side`, but dies after as many of git's writing steps as its argument says.
INTERRUPTED_MERGE = """
import os, subprocess, sys
from record.frontends.cli import run

real_run = subprocess.run
steps_left = int(sys.argv[1])

def run_and_count(command, **options):
    global steps_left
    result = real_run(command, **options)
    if command[1] in ("merge", "update-index", "checkout-index") and "--refresh" not in command:
        steps_left -= 1
        if steps_left == 0:
            os._exit(9)
    return result

subprocess.run = run_and_count
run(["merge", "side"])
"""


@contextlib.contextmanager
def on_a_side_branch(folder):
    """Commit the block's changes to a new branch `side`, and go back to `main`."""
    folder.commit().git("switch", "-c", "side")
    yield
    folder.commit().git("switch", "main")


def correct_the_claim(folder, was, now, day):
    reason = ("--kind", "error", "--why", f"It is {now}.")
    folder.ok("correct", "NOTE-4.C1", "--was", was, "--now", now, *reason, "--date", day)


def statement(folder, ref="NOTE-4.C1", *, on=None):
    options = ("--as-of", on) if on else ()
    return folder.json("show", ref, *options)["statement"]


@pytest.fixture
def collided(moss):
    """Each of two branches has added a NOTE-4.C2 and a LIT-8."""
    with on_a_side_branch(moss):
        moss.ok(*NEW_CLAIM, "Side's.")
        moss.ok(*split("new bearing NOTE-4 --row 12.P2 --role related --rests-on C2"))
        moss.add(SIDES_WORK)
        moss.append("LIT-7", "cites: [LIT-8]\n")
    moss.ok(*NEW_CLAIM, "Main's.")
    moss.add("id: LIT-8\ndate: 2026-04-02\ntitle: Main's work\n")
    return moss.commit()


@pytest.fixture
def built_unaware(moss):
    """One branch corrected a claim, and the other later built ROW-13 on it."""
    with on_a_side_branch(moss):
        new_row = split("new row --title 'On it' --verdict open --rests-on NOTE-4.C1 --ready")
        moss.ok(*new_row, "--date", "2026-04-09")
    correct_the_claim(moss, "twenty", "twelve", "2026-04-01")
    return moss.commit()


@pytest.mark.parametrize(("here", "other"), [("main", "side"), ("side", "main")])
def test_a_merge_keeps_the_default_branchs_ids_and_renumbers_the_others(collided, here, other):
    collided.git("switch", here)
    before = collided.files()
    head = collided.git("rev-parse", "HEAD").stdout
    assert "LIT-8 → LIT-9 and NOTE-4.C2 → NOTE-4.C3" in collided.ok("merge", other, "--dry-run").out
    assert collided.files() == before
    assert not collided.path(".git/MERGE_HEAD").exists()

    collided.ok("merge", other)
    assert collided.git("rev-parse", "HEAD").stdout == head
    assert collided.git("diff").stdout == ""
    assert statement(collided, "NOTE-4.C2") == "Main's."
    assert collided.json("show", "NOTE-4.B2")["rests_on"] == ["NOTE-4.C3"]
    assert collided.read("LIT-9") == SIDES_WORK.replace("LIT-8", "LIT-9").replace("C2", "C3")
    assert collided.json("show", "LIT-7")["cites"] == ["LIT-9"]
    assert collided.silent() == []

    collided.git("merge", "--abort")
    assert collided.files() == before


def test_a_merge_that_git_began_is_mended_and_what_was_edited_is_saved(collided):
    collided.git("merge", "side", check=False)
    collided.append("NOTE-4", "# Half done.\n")
    (saved,) = collided.json("merge")["saved"]
    assert "# Half done." in collided.read(saved)
    assert collided.errors("--staged") == []
    collided.ok("set", "NOTE-4.version", "Preprint")
    collided.ok("merge")
    assert "Preprint" in collided.read("NOTE-4")


def assert_the_guard_refuses_the_merge(folder):
    assert folder.silent() != []
    assert folder.run("validate", "--staged").out.endswith("\n  record merge\n")
    assert "silent-edit" in folder.commit().rules("--since", "HEAD^")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("NOTE-4", "rests_on: [C3]", "rests_on: [C2]"),
        ("LIT-9", "NOTE-4 C3", "NOTE-4 C2"),
        ("LIT-7", "cites: [LIT-9]", "cites: [LIT-8]"),
        ("LIT-7", "cites: [LIT-9]", ""),
    ],
)
def test_the_guard_refuses_a_merge_that_lost_or_repointed_a_reference(collided, name, old, new):
    collided.ok("merge", "side")
    collided.replace(name, old, new)
    assert_the_guard_refuses_the_merge(collided)


def test_the_guard_refuses_a_merge_that_lost_an_entry(collided):
    collided.ok("merge", "side")
    collided.path("LIT-8").unlink()
    assert_the_guard_refuses_the_merge(collided)


def test_a_merge_is_refused_while_there_are_uncommitted_changes(collided):
    collided.append("ROW-12", "location: here\n")
    assert "uncommitted changes in notes/ROW-12.yaml" in collided.run("merge", "side").err
    assert not collided.path(".git/MERGE_HEAD").exists()


@pytest.mark.parametrize("steps", ["1", "2", "3", "4"])
def test_git_can_abort_a_merge_that_was_killed_at_any_step(collided, steps):
    before = collided.files()
    process = subprocess.run([sys.executable, "-c", INTERRUPTED_MERGE, steps], cwd=collided.root)
    assert process.returncode == 9
    collided.git("merge", "--abort")
    assert collided.files() == before
    assert collided.git("status", "--short").stdout == ""


def test_a_merge_replays_corrections_of_different_passages_by_date(moss):
    with on_a_side_branch(moss):
        correct_the_claim(moss, "twenty times", "twelve times", "2026-04-01")
    correct_the_claim(moss, "times their", "fold their", "2026-04-05")
    moss.commit().ok("merge", "side")
    assert "twenty times" in statement(moss, on="2026-03-31")
    assert "twelve times" in statement(moss, on="2026-04-02")
    assert "twelve fold" in statement(moss)
    assert "# check this" in moss.read("NOTE-4")
    assert moss.silent() == []
    assert moss.commit().errors("--since", "HEAD^") == []


def test_a_conflict_marks_only_its_value_and_the_later_correction_records_the_outcome(moss):
    with on_a_side_branch(moss):
        correct_the_claim(moss, "twenty", "twelve", "2026-04-05")
    correct_the_claim(moss, "twenty", "ten", "2026-04-01")
    result = moss.commit().run("merge", "side")
    assert result.code == 1
    assert "It is ten." in result.out
    assert moss.git("ls-files", "--unmerged").stdout != ""

    lines = moss.read("NOTE-4").splitlines(keepends=True)
    (start,) = [index for index, line in enumerate(lines) if line.startswith("<<<<<<<")]
    _, ours, _, theirs, closing_marker = lines[start : start + 5]
    assert "hold ten" in ours
    assert "hold twelve" in theirs
    assert "It is twelve." in closing_marker

    lines[start : start + 5] = [ours.replace("ten", "eleven")]
    moss.write("NOTE-4", "".join(lines).encode())
    assert moss.silent() == []
    moss.ok("merge")
    assert "hold twenty" in statement(moss, on="2026-03-31")
    assert "hold ten" in statement(moss, on="2026-04-01")
    assert "hold eleven" in statement(moss, on="2026-04-05")
    assert moss.commit().errors("--since", "HEAD^") == []


def test_a_merge_keeps_both_additions_to_a_list_and_a_change_that_both_sides_made(moss):
    def cite_and_reopen(work, day):
        reason = ("--kind", "clarification", "--why", "So.")
        moss.ok("correct", "ROW-12.P2.cites", "--add", work, *reason, "--date", day)
        moss.ok("correct", "ROW-12.verdict", "--now", "open", *WHY, "--date", day)

    def verdict_and_citations(day):
        row = moss.json("show", "ROW-12", "--as-of", day)
        return row["verdict"], sorted(row["parts"][1]["cites"])

    moss.add({"id": "LIT-8", "date": "2026-03-01", "title": "Ferns"})
    with on_a_side_branch(moss):
        cite_and_reopen("LIT-8", "2026-04-01")
    cite_and_reopen("LIT-7", "2026-04-03")
    moss.commit().ok("merge", "side")
    assert verdict_and_citations("2026-03-31") == ("narrow", [])
    assert verdict_and_citations("2026-04-01") == ("open", ["LIT-8"])
    assert verdict_and_citations("2026-04-03") == ("open", ["LIT-7", "LIT-8"])
    assert moss.silent() == []


def test_what_was_built_without_sight_of_a_correction_is_stale_after_the_merge(built_unaware):
    assert "Now stale since NOTE-4.K1: ROW-13." in built_unaware.ok("merge", "side").out
    assert built_unaware.entries()["ROW-13"]["unaware_of"] == ["NOTE-4.K1"]
    assert built_unaware.silent() == []
    assert ("NOTE-4.K1", "ROW-13") in built_unaware.stale()
    built_unaware.commit().ok("review", "ROW-13", "--of", "NOTE-4.K1", "--why", "It holds.")
    assert ("NOTE-4.K1", "ROW-13") not in built_unaware.stale()


def test_a_merge_commit_made_by_git_that_lacks_unaware_of_is_refused(built_unaware):
    built_unaware.git("merge", "side")
    (finding,) = built_unaware.errors("--since", "HEAD^")
    assert finding["id"] == "ROW-13"
    assert "unaware_of" in finding["message"]
    assert "record correct --from-diff --since" in finding["message"]


def test_the_pre_merge_commit_hook_stops_a_merge_that_lacks_unaware_of(built_unaware):
    script = f"#!/bin/sh\nexec '{sys.executable}' -m record validate --staged\n"
    built_unaware.write(".git/hooks/pre-merge-commit", script).chmod(0o755)
    process = built_unaware.git("merge", "side", check=False)
    assert process.returncode != 0
    assert "record merge" in process.stderr + process.stdout
    built_unaware.ok("merge")
    assert built_unaware.commit().errors("--since", "HEAD^") == []


def test_a_merge_in_a_subfolder_follows_renames_and_leaves_other_files_to_git(tmp_path):
    top = Folder(tmp_path / "top")
    inner = Folder(top.root / "the record").with_moss()
    top.write("paper.tex", "One.\n")
    with on_a_side_branch(top):
        inner.ok("rename", "LIT-7", "LIT-vale")
        inner.path("NOTE-4").rename(inner.path("notes/moved.yml"))
        top.write("paper.tex", "Side.\n")
    inner.ok(*NEW_CLAIM, "As LIT-7 says.")
    inner.ok("set", "LIT-7.venue", "Bryology")
    top.write("paper.tex", "Main.\n")
    top.commit()

    assert inner.run("merge", "side", "--format", "json").json["left_to_git"] == ["../paper.tex"]
    assert sorted(inner.files()) == ["LIT-vale.yaml", "ROW-12.yaml", "moved.yml"]
    assert "Bryology" in inner.read("LIT-vale")
    assert "As LIT-vale says." in inner.read("notes/moved.yml")
    assert "<<<<<<<" in top.read("paper.tex")
    assert inner.errors("--staged") == []


def test_a_merge_keeps_the_layout_and_settings_of_both_sides(moss):
    with on_a_side_branch(moss):
        moss.replace("NOTE-4", "text: The mechanism is", "text: >-\n      The mechanism\n      is")
        moss.replace("NOTE-4", "# check this", "# checked")
        moss.append("record.yaml", "remotes: {A: 'https://example.org/{id}'}\n")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.replace("NOTE-4", "\n", "\r\n")
    moss.append("record.yaml", "title: Roofs\n")
    moss.commit().ok("merge", "side")

    text = moss.read("NOTE-4")
    assert "text: >-\r\n      The mechanism\r\n" in text
    assert "# checked" in text
    assert "check this" not in text
    assert "twelve" in statement(moss)
    assert "Roofs" in moss.read("record.yaml")
    assert "remotes" in moss.read("record.yaml")


def test_a_branch_that_was_squashed_into_main_can_merge_main_without_renumbering(moss):
    with on_a_side_branch(moss):
        moss.ok(*NEW_CLAIM, "Side's.", "--date", "2026-04-01")
    moss.commit().git("merge", "--squash", "side")
    moss.commit().git("switch", "side")
    moss.ok("correct", "NOTE-4.C2", "--now", "Mended.", *WHY)
    assert moss.commit().json("merge", "main")["renumbered"] == []
    assert statement(moss, "NOTE-4.C2") == "Mended."


def test_during_a_merge_the_guard_protects_the_corrections_of_both_branches(moss):
    with on_a_side_branch(moss):
        moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.ok("correct", "ROW-12.verdict", "--now", "open", *WHY)
    moss.commit().git("merge", "--no-commit", "side")
    assert moss.silent() == []
    moss.write("NOTE-4", NOTE)
    assert "NOTE-4.K1" in moss.silent()


def test_a_correction_may_be_renumbered_by_hand_where_both_branches_used_its_number(moss):
    with on_a_side_branch(moss):
        moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.ok("correct", "NOTE-4.B1", "--was", "here", "--now", "there", *WHY)
    moss.commit().git("merge", "--no-commit", "--strategy", "ours", "side")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    assert moss.silent() == []
    assert moss.commit().silent("--since", "side") == []
