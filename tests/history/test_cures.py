"""The cures for what was committed without the hook, merged by plain git, rebased or squashed."""

from shlex import split

import pytest
from acts import CONTRIBUTORS, commit_through_the_hook, cure, errors_since, run_fix
from support import WHY, Folder

MISREAD = ("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
NEW_ROW = split("new row --title Tank --verdict open --rests-on NOTE-4.C1 --ready")
STALE_ROW = ("NOTE-4.K1", "ROW-13")
FERNS = """\
id: LIT-8
date: 2026-03-03
title: Ferns
notices: [{id: N1, kind: concern, text: A doubt.}]
"""


def on_work(folder):
    folder.commit().git("switch", "-c", "work")
    return folder


@pytest.fixture
def built_unaware(moss, monkeypatch):
    """`work` built ROW-13 on a claim, and an hour later `main` committed its correction."""
    on_work(moss).ok(*NEW_ROW, "--date", "2026-05-01")
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2026-05-01T10:00:00Z")
    moss.commit().git("switch", "main")
    moss.ok(*MISREAD, "--date", "2026-04-01")
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2026-05-01T11:00:00Z")
    moss.commit().git("tag", "before")
    monkeypatch.delenv("GIT_AUTHOR_DATE")
    return moss


def test_a_rebase_is_found_and_cured_in_a_clone_that_lacks_the_original(built_unaware, tmp_path):
    built_unaware.git("rebase", "main", "work")
    built_unaware.git("clone", "--no-local", ".", tmp_path / "clone")
    clone = Folder(tmp_path / "clone")
    assert STALE_ROW not in clone.stale()
    assert cure(clone, "origin/main")
    assert STALE_ROW in clone.stale()


def test_a_correction_that_is_rebased_onto_its_dependent_makes_it_stale(built_unaware):
    built_unaware.git("rebase", "work")
    assert cure(built_unaware, "work")
    assert STALE_ROW in built_unaware.stale()


def test_what_was_written_with_a_correction_in_view_is_not_blamed_for_a_rebase(moss):
    on_work(moss).ok(*MISREAD, "--date", "2026-04-01")
    moss.commit().ok(*NEW_ROW, "--date", "2026-05-01")
    moss.commit().git("switch", "main")
    moss.ok("set", "LIT-7.venue", "Bryology")
    moss.commit().git("rebase", "main", "work")
    assert errors_since(moss, "main") == []


def test_unaware_of_may_not_be_added_where_the_writer_saw_the_correction(moss):
    moss.ok(*MISREAD, "--date", "2026-04-01")
    moss.ok(*NEW_ROW, "--date", "2026-05-01")
    moss.commit().append("notes/rows/ROW-13.yaml", "unaware_of: [NOTE-4.K1]\n")
    assert moss.silent() == ["ROW-13"]


def test_a_correction_whose_reason_is_reworded_was_still_seen(moss):
    moss.ok(*MISREAD, "--date", "2026-04-01")
    on_work(moss).ok(*NEW_ROW, "--date", "2026-05-01")
    moss.commit().git("switch", "main")
    moss.replace("NOTE-4", "Misread.", "Misjudged.")
    moss.commit().git("rebase", "main", "work")
    assert errors_since(moss, "main") == []

    moss.git("switch", "-c", "later", "ORIG_HEAD")
    moss.replace("NOTE-4", "Misread.", "Mistaken.")
    moss.append("notes/rows/ROW-13.yaml", "unaware_of: [NOTE-4.K1]\n")
    assert moss.silent() == ["ROW-13"]


def test_a_fixup_that_moves_a_row_before_a_correction_that_it_saw_is_no_fault(moss, monkeypatch):
    on_work(moss).ok("set", "LIT-7.venue", "Bryology")
    moss.commit().ok(*MISREAD, "--date", "2026-04-01")
    moss.commit().ok(*NEW_ROW, "--date", "2026-05-01")
    moss.git("add", "-A")
    moss.git("commit", "--fixup", "HEAD^")
    monkeypatch.setenv("GIT_SEQUENCE_EDITOR", "true")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2090-01-01T10:00:00Z")
    moss.git("rebase", "--interactive", "--autosquash", "main")
    assert errors_since(moss, "main") == []


@pytest.mark.parametrize(("base", "rebased"), [("main", "work"), ("work", "main")])
def test_a_work_that_a_rebase_leaves_removed_but_cited_is_put_back(moss, base, rebased):
    moss.add({"id": "LIT-8", "date": "2026-03-03", "title": "Ferns"})
    on_work(moss).append("LIT-7", "cites: [LIT-8]\n")
    moss.commit().git("switch", "main")
    moss.ok("remove", "LIT-8")
    moss.commit().git("rebase", base, rebased)
    assert cure(moss, base)
    assert moss.json("show", "LIT-8")["live"]


@pytest.fixture(params=["correction", "review", "review before its target"])
def misdated(request, moss):
    """The entry that has the impossible date 2026-02-01 or 2026-03-20, and that date."""
    moss.ok(*MISREAD, "--date", "2026-04-01")
    if request.param == "correction":
        moss.replace("NOTE-4", "2026-04-01", "2026-02-01")
        return "NOTE-4", "2026-02-01"
    day = "2026-03-20" if request.param == "review" else "2026-02-01"
    moss.append("ROW-12", f"reviews: [{{date: {day}, of: NOTE-4.K1, why: It holds.}}]\n")
    return "ROW-12", day


def test_a_committed_date_that_is_impossible_is_moved_by_its_fix(moss, misdated):
    assert cure(moss.commit(), "HEAD")


def test_an_impossible_date_is_moved_outside_git_too(moss, misdated):
    moss.ok("correct", "--from-diff")
    assert moss.errors() == []


def test_an_impossible_date_may_be_mended_by_hand_once(moss, misdated):
    entry, day = misdated
    moss.commit().replace(entry, day, "2026-04-10")
    commit_through_the_hook(moss)
    moss.replace(entry, "2026-04-10", "2026-04-11")
    assert moss.silent() != []


def test_a_correction_keeps_its_date_when_its_target_was_redated_past_it(moss):
    moss.ok(*MISREAD, "--date", "2026-04-01")
    committed = moss.commit().read("NOTE-4")
    moss.replace("NOTE-4", "2026-03-05", "2026-05-05")
    moss.ok("correct", "--from-diff")
    assert moss.read("NOTE-4") == committed


def test_a_committed_author_who_is_no_contributor_may_be_mended(moss):
    moss.append("record.yaml", "contributors: {ines: {}, bo: {}}\n")
    moss.append("LIT-7", "by: inez\n")
    moss.commit().ok("set", "LIT-7.by", "ines", "--by", "ines")
    commit_through_the_hook(moss)
    moss.replace("LIT-7", "by: ines", "by: bo")
    assert moss.silent() == ["LIT-7"]


def test_the_cure_of_a_committed_edit_gives_the_past_back_and_no_other_past_passes(moss):
    on_work(moss).replace("NOTE-4", "twenty", "twelve")
    moss.commit().ok("correct", "--from-diff", "--since", "main", *WHY)
    assert moss.silent() == []
    assert "twenty" in moss.json("show", "NOTE-4.C1", "--as-of", "2026-04-01")["statement"]
    moss.replace("NOTE-4", "was: twenty", "was: thirty")
    assert moss.silent() == ["NOTE-4.C1"]


def test_a_correction_that_followed_a_committed_edit_keeps_its_number(moss):
    on_work(moss).replace("NOTE-4", "moderate", "weak")
    moss.commit().ok("correct", "NOTE-4.C1.strength", "--now", "strong", *WHY)
    assert cure(moss.commit(), "main")
    first, remark = moss.entries()["NOTE-4"]["corrections"]
    assert (first["id"], first["was"]) == ("K1", "moderate")
    assert "“weak”" in remark["why"]


def test_a_row_with_no_author_that_was_removed_comes_back_with_none(moss):
    moss.append("record.yaml", CONTRIBUTORS)
    moss.add({"id": "ROW-13", "date": "2026-03-01", "title": "Tank", "verdict": "open"})
    on_work(moss).path("ROW-13").unlink()
    assert cure(moss.commit(), "main")
    assert "by" not in moss.entries()["ROW-13"]


def test_a_merge_that_dropped_one_of_two_entries_with_one_id_is_cured(moss):
    on_work(moss).add(FERNS)
    moss.append("LIT-7", "cites: [LIT-8]\n")
    moss.commit().git("switch", "main")
    moss.add({"id": "LIT-8", "date": "2026-03-04", "title": "Lichens"})
    moss.commit().git("tag", "before")
    moss.git("merge", "--no-edit", "-Xours", "work")
    assert cure(moss, "before")
    (cited,) = moss.entries()["LIT-7"]["cites"]
    assert moss.entries()[cited]["title"] == "Ferns"


def test_what_is_reworded_after_a_squash_is_not_repeated_by_the_next_merge(moss):
    on_work(moss).ok(*NEW_ROW)
    moss.ok(*split("new claim NOTE-4 --strength weak --statement Dries."))
    moss.commit().git("switch", "main")
    moss.replace("NOTE-4", "on the train", "on the bus")
    moss.commit().git("merge", "--squash", "work")
    moss.commit().git("switch", "work")
    moss.ok("set", "ROW-13.title", "A cistern")
    moss.ok("set", "NOTE-4.C2.statement", "It shrinks.")
    assert moss.commit().json("merge", "main")["renumbered"] == []
    entries = moss.entries()
    assert sorted(entries) == ["LIT-7", "NOTE-4", "ROW-12", "ROW-13"]
    assert [claim["statement"] for claim in entries["NOTE-4"]["claims"][1:]] == ["It shrinks."]
    assert "on the bus" in moss.read("NOTE-4")


@pytest.mark.parametrize(("here", "other"), [("work", "main"), ("main", "work")])
def test_what_one_side_wrote_of_a_work_follows_it_into_a_combination(moss, here, other):
    moss.add(FERNS)
    moss.append("LIT-7", "notices: [{id: N1, kind: erratum, text: A slip.}]\n")
    on_work(moss).ok("set", "LIT-8.summary", "See the appendix.")
    moss.ok("set", "ROW-12.summary", "Mind LIT-8.N1.")
    moss.ok("correct", "LIT-8", "--kind", "withdrawal", "--why", "A duplicate.")
    moss.commit().git("switch", "main")
    moss.ok("combine", "LIT-8", "LIT-7")
    moss.commit().git("switch", here)
    moss.ok("merge", other)
    commit_through_the_hook(moss)
    assert errors_since(moss, other) == []
    work = moss.json("show", "LIT-8")
    assert (work["id"], work["live"]) == ("LIT-7", True)
    assert "See the appendix." in moss.read("LIT-7")
    assert "A duplicate." in moss.read("LIT-7")
    assert "Mind LIT-7.N2." in moss.read("ROW-12")


@pytest.mark.parametrize("is_in_git", [True, False])
def test_an_alias_that_another_entry_answers_to_can_be_removed(moss, is_in_git):
    moss.add(FERNS)
    moss.append("LIT-7", "aliases: [LIT-8]\n")
    if is_in_git:
        moss.commit()
    (error,) = moss.errors()
    assert error["message"].endswith("record set LIT-7.aliases --remove LIT-8")
    moss.ok(*split("set LIT-7.aliases --remove LIT-8"))
    assert moss.errors() == []
    if is_in_git:
        commit_through_the_hook(moss)


def test_a_combined_work_that_a_plain_merge_brought_back_is_combined_again(moss):
    moss.add({"id": "LIT-8", "date": "2026-03-03", "title": "Ferns"})
    on_work(moss).ok("set", "LIT-8.summary", "See the appendix.")
    moss.commit().git("switch", "main")
    moss.ok("combine", "LIT-8", "LIT-7")
    moss.commit().git("merge", "work", check=False)
    (duplicate,) = errors_since(moss.commit(), "HEAD")
    run_fix(moss, duplicate.fixes[0])
    commit_through_the_hook(moss)
    assert errors_since(moss, "HEAD~2") == []
    assert "See the appendix." in moss.read("LIT-7")


def test_a_committed_circle_is_broken_by_its_fix(moss):
    moss.replace("NOTE-4", "    support:", "    rests_on: [B1]\n    support:")
    assert cure(moss.commit(), "HEAD")


def test_a_correction_that_was_removed_in_a_commit_is_put_back(moss):
    moss.ok(*MISREAD, "--date", "2026-04-01")
    text, _, _ = on_work(moss).read("NOTE-4").partition("corrections:")
    moss.write("NOTE-4", text)
    assert cure(moss.commit(), "main")
    assert "was: twenty" in moss.read("NOTE-4")


def test_a_slip_that_was_mended_while_it_had_no_past_may_not_come_back(moss):
    moss.add({"id": "ROW-13", "date": "2926-03-01", "title": "Tank", "verdict": "open"})
    moss.commit().replace("ROW-13", "2926", "2026")
    moss.commit().replace("ROW-13", "2026", "2926")
    assert moss.silent() == ["ROW-13"]


def test_a_committed_change_of_who_is_an_agent_may_be_put_back_but_not_made_again(moss):
    moss.append("record.yaml", "contributors: {scribe: {agent: true}}\n")
    moss.commit().replace("record.yaml", "true", "false")
    moss.commit().replace("record.yaml", "false", "true")
    commit_through_the_hook(moss)
    moss.replace("record.yaml", "true", "false")
    assert moss.silent() == [None]


@pytest.mark.parametrize("is_merged_by_git", [True, False])
def test_a_work_that_one_side_removed_and_the_other_came_to_cite_is_kept(moss, is_merged_by_git):
    moss.add({"id": "LIT-8", "date": "2026-03-03", "title": "Ferns"})
    on_work(moss).append("LIT-7", "cites: [LIT-8]\n")
    moss.commit().git("switch", "main")
    moss.ok("remove", "LIT-8")
    moss.commit().git("tag", "before")
    if is_merged_by_git:
        moss.git("merge", "--no-edit", "work")
        moss.ok("correct", "--from-diff", "--since", "before")
    else:
        assert moss.json("merge", "work")["kept"] == ["LIT-8"]
    commit_through_the_hook(moss)
    assert errors_since(moss, "before") == []


def test_a_work_may_be_renamed_and_then_combined_in_one_commit(moss):
    moss.append("record.yaml", CONTRIBUTORS)
    moss.commit().ok("rename", "LIT-7", "LIT-vale")
    moss.ok(*split("new work --title Preprint --published 2018 --ready"))
    moss.ok("combine", "LIT-vale", "LIT-8")
    assert moss.silent() == []


def test_a_work_that_took_in_another_and_was_renamed_is_still_guarded(moss):
    moss.add({"id": "LIT-8", "date": "2026-03-03", "title": "Ferns"})
    moss.commit().ok("combine", "LIT-8", "LIT-7")
    moss.ok("rename", "LIT-7", "LIT-vale")
    assert moss.silent() == []
    moss.replace("LIT-vale", "2019-05", "2017")
    assert moss.silent() == ["LIT-vale"]
