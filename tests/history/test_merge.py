"""record merge, record combine, and the guard's knowledge of them."""

import os
import subprocess
import sys

import pytest
from support import NOTE, WHY, WORK, Folder

CLAIM = "new", "claim", "NOTE-4", "--strength", "weak", "--statement"


def diverge(folder, on_side, on_main):
    """Leaves main checked out."""
    folder.commit().git("switch", "-c", "side")
    on_side()
    folder.commit().git("switch", "main")
    on_main()
    return folder.commit()


def correcting(folder, was, now, day, target="NOTE-4.C1"):
    return lambda: folder.ok(
        "correct",
        target,
        "--was",
        was,
        "--now",
        now,
        "--kind",
        "error",
        "--why",
        f"It is {now}.",
        "--date",
        day,
    )


def statement(folder, ref="NOTE-4.C1", day="2027-01-01"):
    return folder.json("show", ref, "--as-of", day)["statement"]


@pytest.fixture
def collided(moss):
    def on_side():
        moss.ok(*CLAIM, "Side's.")
        moss.ok(
            "new", "bearing", "NOTE-4", "--row", "12.P2", "--role", "related", "--rests-on", "C2"
        )
        moss.add(
            "id: LIT-8\ndate: 2026-04-01\ntitle: Side's work  # from a talk\nsummary: See NOTE-4 C2.\n"
        )
        moss.append("LIT-7", "cites: [LIT-8]\n")

    def on_main():
        moss.ok(*CLAIM, "Main's.")
        moss.add("id: LIT-8\ndate: 2026-04-02\ntitle: Main's work\n")

    return diverge(moss, on_side, on_main)


@pytest.mark.parametrize(("here", "other"), [("main", "side"), ("side", "main")])
def test_the_default_branchs_ids_stay_and_the_others_follow(collided, here, other):
    collided.git("switch", here)
    before, head = collided.files(), collided.git("rev-parse", "HEAD").stdout
    assert "LIT-8 → LIT-9 and NOTE-4.C2 → NOTE-4.C3" in collided.ok("merge", other, "--dry-run").out
    assert collided.files() == before and not collided.path(".git/MERGE_HEAD").exists()
    collided.ok("merge", other)
    assert collided.git("rev-parse", "HEAD").stdout == head and not collided.git("diff").stdout
    assert (statement(collided, "NOTE-4.C2"), collided.json("show", "NOTE-4.B2")["rests_on"]) == (
        "Main's.",
        ["NOTE-4.C3"],
    )
    assert (
        collided.read("LIT-9")
        == "id: LIT-9\ndate: 2026-04-01\ntitle: Side's work  # from a talk\nsummary: See NOTE-4 C3.\n"
    )
    assert collided.json("show", "LIT-7")["cites"] == ["LIT-9"] and collided.silent() == []
    collided.git("merge", "--abort")
    assert collided.files() == before


def test_it_mends_a_merge_that_git_began_and_saves_what_was_edited(collided):
    collided.git("merge", "side", check=False)
    collided.append("NOTE-4", "# Half done.\n")
    (saved,) = collided.json("merge")["saved"]
    assert "# Half done." in collided.read(saved) and collided.errors("--staged") == []
    collided.ok("set", "NOTE-4.version", "Preprint")
    collided.ok("merge")
    assert "Preprint" in collided.read("NOTE-4")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("NOTE-4", "rests_on: [C3]", "rests_on: [C2]"),
        ("LIT-9", "NOTE-4 C3", "NOTE-4 C2"),
        ("LIT-7", "cites: [LIT-9]", "cites: [LIT-8]"),
        ("LIT-7", "cites: [LIT-9]", ""),
        ("LIT-8", "", None),
    ],
)
def test_the_guard_refuses_a_merge_that_lost_or_repointed_something(collided, name, old, new):
    collided.ok("merge", "side")
    collided.path(name).unlink() if new is None else collided.replace(name, old, new)
    assert collided.silent() and collided.run("validate", "--staged").out.endswith(
        "\n  record merge\n"
    )
    assert "silent-edit" in collided.commit().rules("--since", "HEAD^")


def test_uncommitted_changes_are_refused(collided):
    collided.append("ROW-12", "location: here\n")
    assert "uncommitted changes in notes/ROW-12.yaml" in collided.run("merge", "side").err
    assert not collided.path(".git/MERGE_HEAD").exists()


@pytest.mark.parametrize("step", range(1, 5))
def test_killed_at_any_step_git_can_abort(collided, step):
    killer = f"""
import os, subprocess
from record.frontends.cli import run
real, steps = subprocess.run, iter(range(1, 99))
def counted(call, **more):
    done = real(call, **more)
    if call[1] in ("merge", "update-index", "checkout-index") and next(steps) == {step}:
        os._exit(9)
    return done
subprocess.run = counted
run(["merge", "side"])
"""
    before = collided.files()
    assert (
        subprocess.run([sys.executable, "-c", killer], cwd=collided.root, env=os.environ).returncode
        == 9
    )
    collided.git("merge", "--abort")
    assert collided.files() == before and not collided.git("status", "--short").stdout


def test_corrections_of_different_passages_are_replayed_by_date(moss):
    diverge(
        moss,
        correcting(moss, "twenty times", "twelve times", "2026-04-01"),
        correcting(moss, "times their", "fold their", "2026-04-05"),
    )
    moss.ok("merge", "side")
    assert "twenty times" in statement(moss, day="2026-03-31") and "twelve times" in statement(
        moss, day="2026-04-02"
    )
    assert "twelve fold" in statement(moss) and "# check this" in moss.read("NOTE-4")
    assert moss.silent() == [] and moss.commit().errors("--since", "HEAD^") == []


def test_a_conflict_is_around_that_value_alone_and_what_is_settled_is_the_later_correction(moss):
    diverge(
        moss,
        correcting(moss, "twenty", "twelve", "2026-04-05"),
        correcting(moss, "twenty", "ten", "2026-04-01"),
    )
    result, lines = moss.run("merge", "side"), moss.read("NOTE-4").splitlines(True)
    at = next(index for index, line in enumerate(lines) if line.startswith("<<<<<<<"))
    assert result.code == 1 and "It is ten." in result.out and "It is twelve." in lines[at + 4]
    assert (
        "hold ten" in lines[at + 1]
        and "hold twelve" in lines[at + 3]
        and moss.git("ls-files", "-u").stdout
    )
    lines[at : at + 5] = [lines[at + 1].replace("ten", "eleven")]
    moss.write("NOTE-4", "".join(lines).encode())
    assert moss.silent() == [] and moss.run("merge").code == 0
    said = [
        statement(moss, day=day).split()[2] for day in ("2026-03-31", "2026-04-01", "2026-04-05")
    ]
    assert said == ["twenty", "ten", "eleven"] and moss.commit().errors("--since", "HEAD^") == []


def test_both_sides_add_to_one_guarded_list_and_make_one_change(moss):
    def citing(work, day):
        moss.ok(
            "correct",
            "ROW-12.P2.cites",
            "--add",
            work,
            "--kind",
            "clarification",
            "--why",
            "So.",
            "--date",
            day,
        )
        moss.ok("correct", "ROW-12.verdict", "--now", "open", *WHY, "--date", day)

    moss.add({"id": "LIT-8", "date": "2026-03-01", "title": "Ferns"})
    diverge(moss, lambda: citing("LIT-8", "2026-04-01"), lambda: citing("LIT-7", "2026-04-03")).ok(
        "merge", "side"
    )
    days = "2026-03-31", "2026-04-01", "2026-04-03"
    rows = [moss.json("show", "ROW-12", "--as-of", day) for day in days]
    assert [(row["verdict"], sorted(row["parts"][1]["cites"])) for row in rows] == [
        ("narrow", []),
        ("open", ["LIT-8"]),
        ("open", ["LIT-7", "LIT-8"]),
    ]
    assert moss.silent() == []


@pytest.fixture
def built_unaware(moss):
    def on_side():
        moss.ok(
            "new",
            "row",
            "--title",
            "On it",
            "--verdict",
            "open",
            "--rests-on",
            "NOTE-4.C1",
            "--ready",
            "--date",
            "2026-04-09",
        )

    return diverge(moss, on_side, correcting(moss, "twenty", "twelve", "2026-04-01"))


def test_what_was_built_without_sight_of_a_correction_is_stale(built_unaware):
    assert "Now stale since NOTE-4.K1: ROW-13." in built_unaware.ok("merge", "side").out
    assert (
        built_unaware.entries()["ROW-13"]["unaware_of"] == ["NOTE-4.K1"]
        and built_unaware.silent() == []
    )
    built_unaware.commit().ok("review", "ROW-13", "--of", "NOTE-4.K1", "--why", "It holds.")
    assert ("NOTE-4.K1", "ROW-13") not in built_unaware.stale()


def test_a_pull_requests_merge_commit_that_lacks_it_is_refused(built_unaware):
    built_unaware.git("merge", "side")
    (finding,) = built_unaware.errors("--since", "HEAD^")
    assert (
        finding["id"] == "ROW-13"
        and "unaware_of" in finding["message"]
        and "record merge" in finding["message"]
    )


def test_gits_pre_merge_commit_hook_stops_it(built_unaware):
    hook = built_unaware.write(
        ".git/hooks/pre-merge-commit",
        f"#!/bin/sh\nexec '{sys.executable}' -m record validate --staged\n",
    )
    hook.chmod(0o755)
    done = built_unaware.git("merge", "side", check=False)
    assert done.returncode and "record merge" in done.stderr + done.stdout
    built_unaware.ok("merge")
    assert built_unaware.commit().errors("--since", "HEAD^") == []


def test_a_record_in_a_subfolder_with_renames_on_one_side_and_files_outside(tmp_path):
    top = Folder(tmp_path / "top")
    inner = Folder(top.root / "the record").with_moss()
    top.write("paper.tex", "One.\n")

    def on_side():
        inner.ok("rename", "LIT-7", "LIT-vale")
        inner.path("NOTE-4").rename(inner.path("notes/moved.yml"))
        top.write("paper.tex", "Side.\n")

    def on_main():
        inner.ok(*CLAIM, "As LIT-7 says.")
        inner.ok("set", "LIT-7.venue", "Bryology")
        top.write("paper.tex", "Main.\n")

    diverge(top, on_side, on_main)
    assert inner.run("merge", "side", "--format", "json").json["left_to_git"] == ["../paper.tex"]
    assert sorted(inner.files()) == [
        "LIT-vale.yaml",
        "ROW-12.yaml",
        "moved.yml",
    ] and "Bryology" in inner.read("LIT-vale")
    assert "As LIT-vale says." in inner.read("notes/moved.yml") and "<<<<<<<" in top.read(
        "paper.tex"
    )
    assert inner.errors("--staged") == []


def test_layout_survives_from_both_sides(moss):
    def on_side():
        moss.replace(
            "NOTE-4",
            "    text: The mechanism is measured here.",
            "    text: >-\n      The mechanism\n      is measured here.",
        )
        moss.replace("NOTE-4", "# check this", "# checked")
        moss.append("record.yaml", "remotes: {A: 'https://example.org/{id}'}\n")

    def on_main():
        moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
        moss.write("NOTE-4", moss.read("NOTE-4").replace("\n", "\r\n").encode())
        moss.append("record.yaml", "title: Roofs\n")

    diverge(moss, on_side, on_main).ok("merge", "side")
    text = moss.read("NOTE-4")
    assert (
        "text: >-\r\n      The mechanism\r\n" in text
        and "# checked" in text
        and "check this" not in text
    )
    assert (
        "Roofs" in moss.read("record.yaml")
        and "remotes" in moss.read("record.yaml")
        and "twelve" in statement(moss)
    )


def test_a_squashed_branch_can_go_on(moss):
    diverge(moss, lambda: moss.ok(*CLAIM, "Side's.", "--date", "2026-04-01"), lambda: None).git(
        "merge", "--squash", "side"
    )
    moss.commit().git("switch", "side")
    moss.ok("correct", "NOTE-4.C2", "--now", "Mended.", *WHY)
    assert (
        moss.commit().json("merge", "main")["renumbered"] == []
        and statement(moss, "NOTE-4.C2") == "Mended."
    )


def test_new_avoids_the_numbers_of_other_worktrees(moss, tmp_path):
    moss.commit().git("worktree", "add", "--detach", tmp_path / "other")
    assert (
        Folder(tmp_path / "other").json("new", "row")["id"] == "ROW-13"
        and moss.json("new", "row")["id"] == "ROW-14"
    )


class TestCombine:
    @pytest.fixture
    def twice(self, moss):
        twin = (
            WORK.replace("LIT-7", "LIT-3")
            .replace("vale2019water", "vale18")
            .replace("2019-05", "2018")
            .replace("03-02", "03-01")
        )
        moss.add(
            twin.replace("Water storage", "Storing water")
            + "summary: The preprint.  # from arXiv\ntags: [moss]\n"
        )
        moss.append("LIT-3", "notices: [{id: N1, date: 2026-04-01, kind: concern}]\n")
        moss.append(
            "LIT-7", "summary: The article.\nnotices: [{id: N1, date: 2026-04-02, kind: erratum}]\n"
        )
        moss.add(NOTE.replace("NOTE-4", "NOTE-5").replace("LIT-7", "LIT-3"))
        moss.ok(
            "correct",
            "LIT-3.title",
            "--was",
            "Storing",
            "--now",
            "Holding",
            *WHY,
            "--date",
            "2026-04-03",
        )
        moss.ok(
            "review", "NOTE-5", "--of", "LIT-3.N1", "--why", "See LIT-3.N1.", "--date", "2026-04-04"
        )
        return moss.commit()

    def test_nothing_is_lost_and_the_guard_passes(self, twice):
        assert any(
            one["message"].endswith("record combine LIT-7 LIT-3") for one in twice.findings()
        )
        twice.ok("combine", "vale18", "LIT-7")
        work, text = twice.json("show", "LIT-3"), twice.read("LIT-7")
        assert (work["id"], work["published"], work["marks"], work["tags"]) == (
            "LIT-7",
            "2018",
            ["concern"],
            ["moss"],
        )
        assert all(
            words in text
            for words in (
                "The preprint.",
                "The article.",
                "# from arXiv",
                "Holding water",
                "Storing",
            )
        )
        assert (
            twice.json("show", "NOTE-5")["reviews"][0]["of"] == "LIT-7.N2"
            and not twice.path("LIT-3").exists()
        )
        assert twice.errors() == [] and twice.silent() == []
        twice.replace("LIT-7", "kind: concern", "kind: erratum")
        assert twice.silent()

    def test_both_keys_keep_working(self, twice):
        twice.ok("combine", "LIT-3", "LIT-7")
        twice.write("paper.tex", "\\cite{vale18} \\cite{vale2019water}\n")
        assert "unknown-citation" not in twice.run("manuscript", "paper.tex").out
        assert all(f"{{{key}," in twice.ok("export").out for key in ("vale18", "vale2019water"))
        assert twice.json("show", "vale18")["id"] == "LIT-7"

    def test_an_alias_alone_does_not_excuse_a_removal(self, twice):
        twice.path("LIT-3").unlink()
        twice.append("LIT-7", "aliases: [LIT-3]\n")
        assert twice.silent()
