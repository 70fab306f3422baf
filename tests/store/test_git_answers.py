"""The guard and the merge work whatever git's settings are, or else stop and name the cause."""

import subprocess

import pytest
from hostile_git import sign_the_last_commit, wrap_git
from support import WHY, Folder

STAGED = ("validate", "--staged")
SINCE = ("validate", "--since", "main")


@pytest.fixture
def edited(moss):
    """A silent edit, committed on the branch `side`."""
    moss.commit().git("switch", "-c", "side")
    moss.replace("NOTE-4", "twenty", "twelve")
    return moss.commit()


def refusal(folder, *arguments):
    result = folder.run(*arguments)
    assert result.code != 0
    return result.err


def test_showing_signatures_hides_no_silent_edit(edited):
    sign_the_last_commit(edited)
    edited.git("config", "log.showSignature", "true")
    verifier = edited.write("../verifier", "#!/bin/sh\necho 'Good \"git\" signature' >&2\n")
    verifier.chmod(0o755)
    edited.git("config", "gpg.program", verifier)
    assert "silent-edit" in edited.rules("--since", "main")


def test_a_replaced_object_hides_no_silent_edit(edited):
    edited.git("config", "core.useReplaceRefs", "true")
    edited.git("replace", "main^{tree}", "side^{tree}")
    assert "silent-edit" in edited.rules("--since", "main")


def test_a_graft_hides_no_silent_edit(edited):
    main, side = edited.git("rev-parse", "main", "side").stdout.split()
    edited.write(".git/info/grafts", f"{side}\n{main} {side}\n")
    assert "silent-edit" in edited.rules("--since", "main")


def test_a_file_named_like_a_revision_is_not_taken_for_it(edited):
    edited.write("HEAD", "")
    assert "silent-edit" in edited.rules("--since", "main")


def test_a_commits_day_is_the_day_on_its_authors_clock(moss):
    moss.commit().git("switch", "-c", "side")
    moss.replace("NOTE-4", "twenty", "twelve")
    # The note is dated 5 March, and so has a past only from the day after.
    moss.git("commit", "-am", "Late", "--date", "2026-03-05T23:50:00-0930")
    moss.replace("ROW-12", "id: ROW-12", "id: ROW-12  # Touched.")
    assert "silent-edit" not in moss.rules("--since", "main")
    moss.git("commit", "--amend", "-m", "Early", "--date", "2026-03-06T00:10:00+0545")
    assert "silent-edit" in moss.rules("--since", "main")


@pytest.mark.parametrize("fault", ['echo Welcome; $GIT "$@"', "exit 2"], ids=["noise", "failure"])
@pytest.mark.parametrize(
    "command", ["rev-parse", "ls-files", "merge-base", "rev-list", "diff-index", "cat-file"]
)
def test_the_guard_stops_at_a_wrong_answer(edited, monkeypatch, tmp_path, command, fault):
    script = f'if [ "$1" = {command} ]; then {fault}; else $GIT "$@"; fi'
    wrap_git(monkeypatch, tmp_path / "bin", script)
    reason = refusal(edited, *SINCE, "--staged")
    assert f"git {command}" in reason or "git, which says" in reason


def test_a_git_that_is_too_old_is_named(edited, monkeypatch, tmp_path):
    script = """
        [ "$1" = version ] && echo "git version 2.20.1" && exit
        $GIT "$@" | sed s/^sha1$/--show-object-format/
    """
    wrap_git(monkeypatch, tmp_path / "bin", script)
    assert "needs version 2.25 or later, but this is git version 2.20.1" in refusal(edited, *STAGED)


def test_without_git_the_guard_says_so_and_writing_still_works(edited, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in refusal(edited, *STAGED)
    edited.ok("new", "work", "--title", "Ferns")


@pytest.mark.parametrize("content", ["1" * 40 + "\n", ""], ids=["lost", "empty"])
def test_an_unreadable_last_commit_is_not_taken_for_none(edited, content):
    edited.write(".git/refs/heads/side", content)
    assert "git fsck" in refusal(edited, *STAGED)


def test_a_sparse_checkout_is_guarded_by_the_hook_and_named_elsewhere(moss):
    moss.write("notes/old/LIT-1.yaml", "id: LIT-1\ndate: 2026-01-01\ntitle: Ferns\n")
    moss.commit().git("branch", "side")
    moss.commit().git("switch", "side")
    moss.git("sparse-checkout", "set", "--cone", "--sparse-index", "notes/new")
    for command in (SINCE, ("correct", "--from-diff", *WHY), ("merge", "main")):
        assert "sparse checkout leaves out notes/old/LIT-1.yaml" in refusal(moss, *command)
    moss.ok("set", "NOTE-4.C1.statement", "Cushions hold twenty  times their dry mass in water.")
    moss.replace("NOTE-4", "moderate", "weak")
    assert moss.silent() == ["NOTE-4.C1"]


def use_a_filter(folder, clean, smudge):
    folder.git("init", "-b", "main")
    folder.git("config", "filter.veil.clean", clean)
    folder.git("config", "filter.veil.smudge", smudge)
    folder.write(".gitattributes", "notes/** filter=veil\n")
    folder.commit()


def test_a_filter_that_makes_entries_unreadable_is_named(moss):
    use_a_filter(moss, "base64", "base64 -d")
    moss.git("switch", "-c", "side")
    moss.replace("NOTE-4", "twenty", "twelve")
    moss.commit()
    for command in (STAGED, SINCE):
        assert "through the filter “veil”" in refusal(moss, *command)
    moss.git("switch", "main")
    assert "through the filter “veil”" in refusal(moss, "merge", "side")


def test_a_filter_that_leaves_entries_readable_is_no_obstacle(moss):
    use_a_filter(moss, "sed 's/ *$//'", "cat")
    moss.replace("NOTE-4", "twenty", "twelve")
    assert moss.silent() == ["NOTE-4.C1"]
    moss.append("ROW-12", "[")
    moss.git("add", "-A")
    assert "yaml" in moss.rules("--staged")


def test_a_merge_sees_uncommitted_changes_that_settings_hide(moss):
    repository = Folder(moss.root.parent)
    repository.write("thesis.tex", "First draft.")
    repository.commit().git("branch", "side")
    repository.commit().git("switch", "side")
    repository.git("config", "diff.relative", "true")
    repository.write("thesis.tex", "Second draft.")
    moss.git("update-index", "--assume-unchanged", "notes/NOTE-4.yaml")
    moss.append("NOTE-4", "# Not yet committed.\n")
    reason = refusal(moss, "merge", "main")
    assert "thesis.tex" in reason
    assert "NOTE-4.yaml" in reason


def test_editing_todays_claim_runs_git_as_often_with_a_hundred_remote_branches(moss, monkeypatch):
    moss.commit()
    moss.ok("new", "claim", "NOTE-4", "--statement", "They dry slowly.", "--strength", "weak")
    moss.commit()
    moss.replace("NOTE-4", "slowly", "quickly")
    moss.git("add", "-A")
    commands = []
    run = subprocess.run

    def run_and_note(command, **options):
        commands.append(command)
        return run(command, **options)

    def processes_with(branches):
        script = ""
        for number in range(branches):
            script += f"commit refs/remotes/origin/{number}\ncommitter A <a@b> {number} +0000\n"
            script += f"data 0\nfrom main~1\nM 644 inline notes/LIT-{number + 10}.yaml\n"
            script += f"data <<END\nid: LIT-{number + 10}\ndate: 2026-01-01\ntitle: Ferns\nEND\n"
        run(["git", "fast-import"], cwd=moss.root, input=script.encode(), capture_output=True)
        assert len(moss.git("branch", "--remotes").stdout.split()) == branches
        commands.clear()
        moss.ok(*STAGED)
        moss.ok("new", "work", "--title", "Lichens", "--dry-run")
        return len(commands)

    monkeypatch.setattr(subprocess, "run", run_and_note)
    processes_with(1)
    # What a set of branches holds is remembered, so each count is of a set not seen before.
    assert processes_with(2) == processes_with(100)
    moss.git("update-ref", "refs/remotes/origin/50", "main")
    assert moss.silent() == ["NOTE-4.C2"]
