import os
import random
import re
import subprocess

import pytest
import yaml
from generate import in_some_style, random_record, sentence
from rapidfuzz.distance import LCSseq
from support import COMMAND, NOTE, Folder

from record.operations import transaction

WHY = ("--kind", "error", "--why", "Misread.", "--date", "2026-04-10")
TWELVE = ("correct", "NOTE-4.C1.statement", "--was", "twenty", "--now", "twelve", *WHY)
RECORDED = """\
corrections:
  - id: K1
    date: 2026-04-10
    target: C1.statement
    kind: error
    was: twenty
    now: twelve
    why: Misread.
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_correction_changes_only_the_bytes_it_must(moss, encoding, newline):
    moss.write("NOTE-4", NOTE.replace("\n", newline).encode(encoding)).chmod(0o640)
    assert "NOTE-4.K1 → NOTE-4.B1 → ROW-12.P1" in moss.ok(*TWELVE).out
    assert moss.path("NOTE-4").read_bytes() == (
        NOTE.replace("twenty", "twelve") + RECORDED
    ).replace("\n", newline).encode(encoding)
    assert moss.path("NOTE-4").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("seed", range(80))
def test_in_any_style_an_edit_leaves_every_other_byte_alone(empty, seed):
    rng, entries = random.Random(seed), random_record(seed, size=2)
    words = sentence(rng, 6).split()
    words.insert(rng.randint(0, 5), "OLDWORD")
    entries["NOTE-1"]["claims"][0]["statement"] = " ".join(words)
    empty.add(*entries.values())
    before = empty.write("NOTE-1", in_some_style(entries["NOTE-1"], rng)).read_bytes()
    others = empty.files() | {"NOTE-1.yaml": None}
    empty.ok("correct", "NOTE-1.C1", "--was", "OLDWORD", "--now", "replacement", *WHY)
    encoding = "utf-16" if b"\0" in before else "utf-8"
    old, new = (
        before.decode(encoding).replace("OLDWORD", "replacement"),
        empty.path("NOTE-1").read_bytes().decode(encoding),
    )
    kept = len(os.path.commonprefix([old, new]))  # noqa: RUF071
    assert new.endswith(old[kept:]), "all else that differs is one insertion"
    assert empty.files() | {"NOTE-1.yaml": None} == others


@pytest.mark.parametrize("seed", range(80))
def test_in_any_style_any_value_reads_back_and_comments_stay(empty, seed):
    rng, entries = random.Random(seed), random_record(seed, size=2)
    empty.add(*entries.values())
    before = empty.write("ROW-1", in_some_style(entries["ROW-1"], rng)).read_bytes()
    text = rng.choice(
        [
            sentence(rng),
            f"{sentence(rng)}\n\n- {sentence(rng)}",
            "No",
            "1.10",
            "a\tb",
            "null",
            "\x07 \u2028!",
        ]
    )
    cites = rng.choice([[], ["LIT-1", "LIT-2"], ["LIT-2", "LIT-1"]])
    empty.ok("correct", "ROW-1.P1.statement", "--now", text, *WHY)
    empty.ok("correct", "ROW-1.summary", "--now", text, *WHY)
    empty.ok("correct", "ROW-1.P2.cites", "--now", ", ".join(cites), *WHY)
    after = empty.path("ROW-1").read_bytes()
    row = yaml.safe_load(after)
    assert (row["parts"][0]["statement"], row["summary"], row["parts"][1].get("cites", [])) == (
        text,
        text,
        cites,
    )
    old, new = (one.decode("utf-16" if b"\0" in one else "utf-8") for one in (before, after))
    assert sorted(re.findall(r"# comment \d+", new)) == sorted(re.findall(r"# comment \d+", old))
    assert before[:2] == after[:2] and new.count("\r\n") in (0, new.count("\n"))


def test_a_passage_is_widened_until_it_can_be_placed(moss):
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "water", *WHY)
    moss.ok("correct", "NOTE-4.C1", "--was", "dry", "--now", "", *WHY)
    made = moss.entries()["NOTE-4"]["corrections"]
    assert [(one["was"], one["now"]) for one in made] == [
        ("hold twenty", "hold water"),
        ("their dry", "their"),
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["NOTE-4.C1", "--was", "thirty", "--now", "x"], 1, "is not there"),
        (["NOTE-4.C1", "--was", "t", "--now", "x"], 1, "more than once"),
        (["NOTE-4.C1.strength", "--now", "firm"], 1, "not allowed"),
        (["NOTE-4.C1.strength", "--was", "weak", "--now", "strong"], 1, "the value is moderate"),
        (["NOTE-4.C1", "--now", "See LIT-99."], 1, "there is no LIT-99"),
        (["NOTE-4.C1.rests_on", "--now", "B1"], 1, "circle"),
        (["NOTE-4.C1", "--now", ""], 1, "`statement` is missing"),
        (
            ["NOTE-4.C1", "--now", "Earlier.", "--date", "2026-04-09"],
            1,
            "last corrected on 2026-04-10",
        ),
        (["NOTE-4.B1", "--now", "Early.", "--date", "2026-01-01"], 1, "before its target"),
        (["NOTE-4.C9", "--now", "x"], 2, "not a place"),
        (["NOTE-4.C1", "--now", "x", "--source", "NOTE-9"], 2, "there is no NOTE-9"),
    ],
)
def test_a_refused_correction_writes_nothing(moss, arguments, code, words):
    moss.ok(*TWELVE)
    before, result = moss.files(), moss.run("correct", *WHY, *arguments)
    assert (result.code, moss.files()) == (code, before) and words in result.err


def test_a_dry_run_shows_the_diff(moss):
    before = moss.files()
    assert "+    was: twenty" in moss.ok(*TWELVE, "--dry-run").out
    assert "+id: LIT-8" in moss.ok("rename", "LIT-7", "LIT-8", "--dry-run").out
    assert "+id: ROW-13" in moss.ok("new", "row", "--dry-run").out
    assert moss.files() == before


def test_a_single_value_that_stood_for_a_list_gains_a_second(moss):
    moss.append(
        "NOTE-4",
        "corrections:\n  id: K1\n  date: 2026-04-01  # first\n  target: C1\n  kind: clarification\n  why: So.\n",
    )
    moss.ok(*TWELVE)
    assert [one["id"] for one in moss.entries()["NOTE-4"]["corrections"]] == [
        "K1",
        "K2",
    ] and "# first" in moss.read("NOTE-4")


def test_a_file_saved_meanwhile_is_not_overwritten(moss, monkeypatch):
    write_all = transaction.write_all

    def after_a_save(*arguments):
        moss.append("NOTE-4", "summary: Typed just now.\n")
        write_all(*arguments)

    monkeypatch.setattr(transaction, "write_all", after_a_save)
    result = moss.run(*TWELVE)
    assert result.code == 1 and "changed on disk" in result.err
    assert moss.read("NOTE-4") == NOTE + "summary: Typed just now.\n" and len(moss.files()) == 3


def test_commands_at_once_lose_nothing(moss):
    commands = [
        ["correct", "NOTE-4.C1", "--kind", "clarification", "--why", f"Remark {n}."]
        for n in range(4)
    ] + [["new", "row"]] * 3
    running = [
        subprocess.Popen([*COMMAND, *one], cwd=moss.root, stdout=subprocess.DEVNULL)
        for one in commands
    ]
    assert [process.wait() for process in running] == [0] * 7
    assert sorted(one["why"] for one in moss.entries()["NOTE-4"]["corrections"]) == [
        f"Remark {n}." for n in range(4)
    ]
    assert {"ROW-13", "ROW-14", "ROW-15"} <= moss.entries().keys()


def test_a_linked_file_stays_a_link(moss):
    moss.path("NOTE-4").rename(moss.path("elsewhere.yaml"))
    moss.path("NOTE-4").symlink_to("../elsewhere.yaml")
    moss.ok(*TWELVE)
    assert moss.path("NOTE-4").is_symlink() and "twelve" in moss.read("elsewhere.yaml")


def test_init_and_new_give_a_working_record(tmp_path):
    folder = Folder(tmp_path / "fresh")
    folder.write(".gitignore", "mine\n")
    folder.ok("init", "--title", "Moss: notes", "--hook", "--pages")
    made = [
        folder.json("new", "work", "--title", "No"),
        folder.json("new", "note", "--work", "lit-1"),
        folder.json("new", "row", "--id", "Sponge"),
    ]
    assert [one["id"] for one in made] == [
        "LIT-1",
        "NOTE-1",
        "ROW-sponge",
    ] and folder.findings() == []
    for one in made:
        schema = re.search(r"\$schema=(\S+)", folder.read(one["path"]))[1]
        assert (folder.path(one["path"]).parent / schema).is_file()
    assert folder.read(".gitignore") == "mine\n" and folder.json("render")["title"] == "Moss: notes"
    steps = yaml.safe_load(folder.read(".github/workflows/record.yml"))["jobs"]["validate"]["steps"]
    assert any("record validate --since" in step.get("run", "") for step in steps)
    assert (
        folder.json("init")["files"] == [] and folder.run("new", "row", "--id", "sponge").code == 1
    )


def test_the_next_number_is_free_on_every_branch(moss):
    moss.commit().git("switch", "-c", "side")
    moss.write("notes/any name.yaml", "id: LIT-20\naliases: [LIT-30]\ndraft: true\n")
    moss.commit().git("switch", "main")
    moss.git("update-ref", "refs/remotes/origin/side", "side")
    moss.git("branch", "-D", "side")
    assert moss.json("new", "work")["id"] == "LIT-31"


def test_rename_changes_an_id_everywhere_and_nothing_else(moss):
    moss.replace("NOTE-4", "shoots.", "shoots: LIT-07, `LIT-7`, ANTH-LIT-7, LIT-70 and row 12.")
    moss.add(
        "id: LIT-70\ndate: 2026-03-02\ntitle: On LIT-7\ncites: lit-7\nallow: {anachronism LIT-7: So.}\n"
    )
    moss.ok("correct", "NOTE-4.B1", "--was", "here", "--now", "in LIT-7", *WHY)
    moss.ok("correct", "ROW-12.P1.cites", "--now", "LIT-70", *WHY)
    moss.ok("rename", "LIT-7", "LIT-vale")
    moss.ok("rename", "ROW-12", "ROW-3")
    entries = moss.entries()
    assert "shoots: LIT-vale, `LIT-7`, ANTH-LIT-7, LIT-70 and row 3." in moss.read("NOTE-4")
    assert (
        entries["NOTE-4"]["corrections"][0]["now"],
        entries["NOTE-4"]["bearings"][0]["row"],
    ) == ("in LIT-vale", "3")
    assert entries["ROW-3"]["corrections"][0]["was"] == ["LIT-vale"] and entries["LIT-vale"][
        "aliases"
    ] == ["LIT-7"]
    assert moss.read("LIT-70").endswith(
        "title: On LIT-7\ncites: LIT-vale\nallow: {anachronism LIT-vale: So.}\n"
    )
    assert (
        moss.errors() == []
        and moss.path("LIT-vale").exists()
        and moss.json("show", "LIT-7")["id"] == "LIT-vale"
    )
    assert [moss.run("rename", "LIT-70", new).code for new in ("LIT-7", "NOTE-9", "../x")] == [
        1,
        2,
        2,
    ]


@pytest.mark.parametrize("seed", range(20))
def test_renaming_there_and_back_only_adds_an_alias(empty, seed):
    rng = random.Random(seed)
    for name, entry in random_record(seed, size=3).items():
        empty.write(name, in_some_style(entry, rng))
    before, name = empty.files(), rng.choice(["LIT-1", "NOTE-1", "ROW-1"])
    empty.ok("rename", name, "77")
    assert not [
        file
        for file, entry in empty.entries().items()
        if re.search(rf"{name}\b", str(entry | {"aliases": ""}))
    ]
    empty.ok("rename", name.replace("1", "77"), name)
    after = empty.files()
    assert LCSseq.similarity(before[f"{name}.yaml"], after[f"{name}.yaml"]) == len(
        before.pop(f"{name}.yaml")
    )
    assert before.items() <= after.items()
