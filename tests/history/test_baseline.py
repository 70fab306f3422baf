"""What the guard compares with, and its refusal to pass what it cannot see."""

import pytest
from support import NOTE, WHY, Folder


def test_staged_judges_the_index_and_not_the_working_tree(moss):
    moss.commit().replace("NOTE-4", "twenty", "twelve")
    assert moss.findings("--staged") == []
    assert moss.rules("--since", "HEAD") == ["silent-edit"]
    moss.git("add", "-A")
    moss.write("NOTE-4", NOTE)
    assert moss.rules("--staged") == ["silent-edit"]


def test_staged_does_not_let_an_untracked_file_satisfy_a_link(moss):
    moss.commit().append("LIT-7", "cites: [LIT-8]\n")
    moss.git("add", "-A")
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Never added\n")
    assert moss.rules() == []
    assert moss.rules("--staged") == ["unknown-reference"]


@pytest.mark.parametrize(
    "command", ["validate --staged", "validate --since HEAD", "correct --from-diff"]
)
def test_a_comparison_outside_git_says_that_there_is_no_repository(moss, command):
    result = moss.run(*command.split())
    assert result.code == 1
    assert "not in a git repository" in result.err


def test_the_guard_works_before_the_first_commit(moss):
    moss.git("init")
    assert moss.silent() == []
    assert moss.ok("validate", "--staged").out.startswith("3 entries")
    assert moss.run("validate", "--since", "nowhere").code == 2


def test_the_guard_works_in_a_subfolder_of_a_linked_worktree(tmp_path, monkeypatch):
    top = Folder(tmp_path / "top")
    Folder(top.root / "the record").with_moss()
    top.commit().git("worktree", "add", tmp_path / "linked")
    inner = Folder(tmp_path / "linked/the record")
    inner.replace("NOTE-4", "twenty", "twelve")
    assert inner.silent() == ["NOTE-4.C1"]
    # Git sets this when it runs a hook.
    monkeypatch.setenv("GIT_DIR", str(top.root / ".git/worktrees/linked"))
    report = inner.run("validate", "--staged", "--format", "github").out
    assert "file=the record/notes/NOTE-4.yaml" in report


def test_a_branch_behind_its_base_answers_only_for_its_own_edits(moss):
    moss.commit().git("branch", "mine")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.commit().git("switch", "mine")
    moss.replace("ROW-12", "narrow", "known")
    assert [error["id"] for error in moss.errors("--since", "main")] == ["ROW-12"]


def test_unrelated_histories_are_not_compared(moss):
    moss.commit().git("checkout", "--orphan", "other")
    moss.git("commit", "-m", "Another root")
    assert "no commit in common" in moss.run("validate", "--since", "main").err


def test_a_record_that_moved_to_another_folder_is_compared_with_its_old_files(moss):
    inner = Folder(moss.commit().root / "lit")
    moss.git("mv", "notes", "record.yaml", "lit")
    assert inner.silent() == []
    inner.replace("NOTE-4", "twenty", "twelve")
    assert inner.silent() == ["NOTE-4.C1"]


@pytest.mark.parametrize("folder", ["notes", "notes/shared"])
def test_the_guard_refuses_a_repository_within_the_record(moss, folder):
    moss.commit().write("notes/shared/LIT-8.yaml", "id: LIT-8\ndraft: true\n")
    moss.git("init", folder)
    result = moss.run("validate", "--staged")
    assert result.code == 1
    assert f"{folder}/ is a link or a repository of its own" in result.err


@pytest.mark.parametrize("options", [["--staged"], ["--since", "HEAD"]])
def test_the_guard_refuses_notes_that_git_ignores(moss, options):
    moss.write(".gitignore", "notes\n")
    assert "git holds none of the files" in moss.commit().run("validate", *options).err


def test_the_guard_follows_a_file_that_is_a_symbolic_link(moss):
    moss.path("NOTE-4").rename(moss.path("elsewhere.yaml"))
    moss.path("NOTE-4").symlink_to("../elsewhere.yaml")
    moss.commit().replace("elsewhere.yaml", "twenty", "twelve")
    assert moss.silent() == ["NOTE-4.C1"]


def test_a_file_committed_with_errors_is_compared_with_its_last_sound_version(moss):
    moss.commit().append("NOTE-4", "oops: [\n")
    moss.commit().write("NOTE-4", NOTE.replace("twenty", "twelve"))
    assert moss.silent() == ["NOTE-4.C1"]
