import os
import random
import shutil
import signal
import subprocess
import sys

import pytest
from edits import edited, places_in, rich_record
from generate import random_record
from pdfs import pdf
from support import COMMAND, WHY

from benchmarks.reference import write_chain, write_record
from record.engine import outlines
from record.engine.loader import load
from record.engine.memo import TrackingMemo
from record.engine.shelf import Shelf
from record.engine.snapshot import derived
from record.site.build import build
from record.store import files


def answers(folder):
    commands = (["validate"], ["validate", "--staged"], ["render"], ["search", "moss"], ["next"])
    return [folder.run(*command, "--format", "json") for command in commands]


@pytest.mark.parametrize("seed", range(10))
def test_the_cache_never_changes_a_result(empty, monkeypatch, seed):
    # A file's times are trusted at once, as they are in use after a couple of seconds.
    monkeypatch.setattr(files, "_SETTLED_NS", 0)
    rng = random.Random(seed)
    empty.add(*random_record(seed).values())
    empty.commit()
    for turn in range(10):
        answers(empty)
        path = empty.path("notes") / rng.choice(list(empty.files()))
        kind, status = rng.randrange(7), path.stat()
        if kind == 0:
            path.unlink()
        elif kind == 1:
            path.rename(path.with_name(f"moved-{turn}.yaml"))
        elif kind == 2:
            empty.write("record.yaml", f"rules: {{stale: {rng.choice(['off', 'error'])}}}\n")
        elif kind == 3:
            empty.git("add", "-A")
        elif kind == 4:
            kept = rng.choice(
                sorted(
                    one
                    for one in empty.path(".record-cache").iterdir()
                    if not one.suffix and one.name[0] != "."
                )
            )
            kept.write_bytes(kept.read_bytes().replace(b"1", b"2"))
        else:
            path.write_bytes(
                path.read_bytes()
                .replace(b"LIT-1", b"LIT-9")
                .replace(b"moss", b"fern")
                .replace(b"03-0", b"03-1", 1)
            )
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert answers(empty) == uncached(empty)


def uncached(folder, ask=answers):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RECORD_NO_CACHE", "1")
        return ask(folder)


def site(folder):
    target = "fresh" if os.environ.get("RECORD_NO_CACHE") else "_site"
    return folder.files(target) if folder.run("site", "-o", target).code == 0 else None


@pytest.mark.parametrize("seed", range(6))
def test_nor_after_an_edit_of_any_field(empty, monkeypatch, seed):
    def ask(folder):
        return folder.findings(), folder.run("render", "--format", "json"), site(folder)

    rng, entries = random.Random(seed), rich_record(seed)
    if seed >= 3:
        # As in a large record, which frees memory as it goes.
        monkeypatch.setattr("record.engine.snapshot.LARGE", 0)
        monkeypatch.setattr("record.engine.memo._LEAST_ROOM", 9)
        monkeypatch.setattr("record.engine.memo._VALUES_A_PILE", 7)
    if seed % 2:
        empty.write("record.yaml", "contributors: {owner: {}, assistant: {agent: true}}\n")
        entries["NOTE-1"]["by"] = "assistant"
    empty.add(*entries.values())
    for _ in range(12):
        name, path, spec = rng.choice(list(places_in(entries)))
        changed = edited(entries, name, path, spec, rng)
        empty.add(changed[name]) if name in changed else empty.path(name).unlink()
        if rng.random() < 0.3 and name in changed:
            empty.write(name, f"# Every line moves down.\n{empty.read(name)}")
        found = ask(empty)
        assert found == uncached(empty, ask)
        # An edit that leaves an error is taken back, so that the site can go on.
        entries = changed if found[2] else entries
        empty.add(entries[name]) if name in entries else None


@pytest.mark.parametrize("seed", range(3))
def test_nor_after_switching_branches(empty, seed):
    rng = random.Random(seed)
    empty.add(*random_record(seed).values())
    empty.commit()
    for branch in ("one", "two"):
        empty.git("checkout", "-b", branch, "main")
        for note in rng.sample(range(1, 6), 2):
            empty.run("correct", f"NOTE-{note}.C1", "--now", f"On {branch}.", *WHY)
        empty.ok("rename", f"LIT-{rng.randint(1, 5)}", f"LIT-{branch}")
        empty.write("record.yaml", f"rules: {{stale: {'off' if branch == 'one' else 'warning'}}}\n")
        empty.commit()
    for branch in ("main", "one", "two", "main", "two", "one"):
        empty.git("checkout", branch)
        assert (answers(empty), site(empty)) == (uncached(empty), uncached(empty, site))


def test_nor_after_a_change_of_declared_kinds(moss):
    moss.write("THEORY-1", "id: THEORY-1\ndate: 2026-03-01\ntitle: Sponges\n")
    seen = []
    for kinds in ("{}", "{THEORY: {}}", "{THEORY: {fields: {size: {required: true}}}}", "{}"):
        moss.write("record.yaml", f"kinds: {kinds}\n")
        seen.append(moss.rules())
        assert seen[-1] == uncached(moss, lambda folder: folder.rules())
    assert seen == [["schema"], [], ["schema"], ["schema"]]


def test_nor_after_a_change_of_a_paper(moss, monkeypatch):
    monkeypatch.setattr(files, "_SETTLED_NS", 0)
    moss.append("LIT-7", "file: paper.pdf\n")
    moss.replace("NOTE-4", "    support:", "    quote: twenty times\n    support:")
    for text, rules in (
        ("twenty times", []),
        ("twelve times", ["quote-not-found"]),
        ("twenty times", []),
    ):
        paper = moss.write("paper.pdf", pdf(([text], [])))
        os.utime(paper, ns=(1, 1))
        assert moss.rules() == rules
        assert site(moss) == uncached(moss, site)


_KILLED = """
import os, signal, sys
from record.frontends.cli import main
replace, left = os.replace, int(sys.argv.pop(1))
def dying(*paths):
    global left
    if (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    replace(*paths)
os.replace = dying
main()
"""


@pytest.mark.parametrize("command", ["validate", "site"])
def test_nor_after_a_kill_at_any_file_that_it_replaces(moss, command):
    answers(moss.commit()), site(moss)
    for turn in range(100):
        moss.ok("correct", "NOTE-4.C1", "--now", f"Turn {turn}.", *WHY)
        step = 1 if command == "validate" else 3
        ended = subprocess.run(
            [sys.executable, "-c", _KILLED, str(turn * step), command], cwd=moss.root
        ).returncode
        assert (moss.findings(), site(moss)) == (
            uncached(moss, lambda one: one.findings()),
            uncached(moss, site),
        )
        if ended != -signal.SIGKILL:
            break
    assert turn > 0 and ended == 0


def test_nor_does_a_cache_that_can_be_read_but_not_written(moss, monkeypatch):
    def refuse(*_):
        raise PermissionError

    answers(moss.commit())
    kept = moss.files(".record-cache")
    monkeypatch.setattr("record.store.cache.Path.replace", refuse)
    for turn in range(2):
        moss.ok("correct", "NOTE-4.C1", "--now", f"Turn {turn}.", *WHY)
        assert answers(moss) == uncached(moss)
    assert moss.files(".record-cache")["disk"] == kept["disk"]


def test_the_hook_reads_only_the_file_that_changed(empty, monkeypatch):
    write_record(empty.root, 120)
    before = empty.commit().findings("--staged")
    empty.replace("notes/readings/NOTE-7.yaml", "claims:", "summary: As LIT-999 says.\nclaims:")
    empty.git("add", "-A")
    read, summarise = [], outlines.summarise
    monkeypatch.setattr(
        outlines,
        "summarise",
        lambda file, kinds: read.append(file.entry.id) or summarise(file, kinds),
    )
    assert len(empty.findings("--staged")) == len(before) + 1 and read == ["NOTE-7"]


@pytest.mark.parametrize("damage", ["garbage", "empty", "folders", "a file"])
def test_a_damaged_or_unwritable_cache_costs_only_time(moss, damage):
    expected, cache = answers(moss.commit()), moss.path(".record-cache")
    assert moss.git("status", "--short").stdout == "" and len(list(cache.iterdir())) > 2
    for path in cache.iterdir():
        path.unlink()
        path.mkdir() if damage == "folders" else path.write_bytes(
            b"\x80\x04junk" * 999 * (damage == "garbage")
        )
    if damage == "a file":
        shutil.rmtree(cache)
        cache.touch()
    assert answers(moss) == expected


def test_entries_packed_away_to_save_memory_come_back_the_same(example, monkeypatch):
    example.ok("site")
    whole = example.ok("render").out
    monkeypatch.setattr("record.engine.entries._ENTRIES_AT_HAND", 1)
    assert example.ok("render").out == whole
    example.ok("site", "-o", "packed")
    assert example.files("packed") == example.files("_site")


def test_a_large_site_that_is_prepared_in_another_process_is_the_same(example):
    script = (
        "from record.engine import memo, snapshot; snapshot.LARGE = 0; memo._LEAST_ROOM = 9;"
        "from record.frontends import cli; cli.main()"
    )
    subprocess.run([sys.executable, "-c", script, "site"], cwd=example.root, check=True)
    assert example.files("_site") == uncached(example, site)
    example.ok("correct", "NOTE-306.C1", "--now", "Other.", "--by", "owner", *WHY)
    assert site(example) == uncached(example, site)


def test_processes_that_share_the_work_and_the_cache_agree(empty):
    write_record(empty.root, 400)
    commands = [["validate"], ["search", "twelve"], ["site", "-o", "shared"]] * 2
    running = [
        subprocess.Popen([*COMMAND, *one], cwd=empty.root, stdout=empty.path(f"out{n}").open("w"))
        for n, one in enumerate(commands)
    ]
    assert [process.wait() for process in running] == [0] * 6
    shutil.rmtree(empty.path(".record-cache"))
    assert empty.read("out0") == empty.read("out3") == empty.ok("validate").out
    assert empty.read("out1") == empty.read("out4") == empty.ok("search", "twelve").out
    empty.ok("site")
    assert empty.files("shared") == empty.files("_site")


_HELPERS_DIE = """
import os, signal, time
from record.frontends import cli
from record.site import folder
from record.engine import outlines
from record.store import parallel
parent, calls, parallel._cores = os.getpid(), [], lambda: 3
def dying(work):
    def call(*arguments):
        calls.append(os.getpid())
        if os.getpid() != parent and calls.count(os.getpid()) == 40:
            open("died", "ab", 0).write(work.__name__.encode() + b" ")
            os.kill(os.getpid(), signal.SIGKILL)
        # However busy the machine, the parent leaves work for a helper.
        while os.getpid() == parent and work.__name__ not in open("died").read():
            time.sleep(0.01)
        return work(*arguments)
    return call
outlines.summarise, folder.Folder.stage = dying(outlines.summarise), dying(folder.Folder.stage)
cli.main()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="helpers are forks")
def test_what_a_killed_helper_leaves_undone_is_done_again(empty):
    write_record(empty.root, 500)
    empty.write("died", "")
    subprocess.run(
        [sys.executable, "-c", _HELPERS_DIE, "site"], cwd=empty.root, check=True, timeout=300
    )
    assert set(empty.read("died").split()) == {"summarise", "stage"}
    empty.ok("correct", "NOTE-2.C1", "--now", "Other.", *WHY)
    assert site(empty) == uncached(empty, site)


@pytest.mark.parametrize("kept", [0, 30, 100])
def test_a_site_is_the_same_when_the_temporary_disk_cuts_writes_short(example, monkeypatch, kept):
    expected, put = uncached(example, site), Shelf.put

    def cut_short(shelf, digest, entry):
        start = os.path.getsize(shelf._path) if os.path.exists(shelf._path) else 0
        put(shelf, digest, entry)
        if digest < "8":
            os.truncate(shelf._path, start + kept)

    monkeypatch.setattr(Shelf, "put", cut_short)
    assert site(example) == expected


def test_a_long_chain_in_a_large_record_is_not_worked_out_again_for_each_row(tmp_path, monkeypatch):
    monkeypatch.setattr("record.engine.snapshot.LARGE", 0)
    monkeypatch.setattr("record.engine.memo._LEAST_ROOM", 9)
    monkeypatch.setattr("record.store.parallel._MOST_PROCESSES", 1)
    worked_out, watch = [], TrackingMemo.watch
    monkeypatch.setattr(
        TrackingMemo, "watch", lambda *call: worked_out.append(call[1]) or watch(*call)
    )

    def effort(rows):
        write_chain(root := tmp_path / str(rows), rows)
        worked_out.clear()
        build(root, root / "_site", day=None, drafts=False, progress=lambda *_: None)
        return len(worked_out)

    assert effort(160) < 5 * effort(40)


def test_memory_is_still_freed_after_a_page_that_goes_through_the_whole_record(
    example, monkeypatch
):
    monkeypatch.setattr("record.engine.snapshot.LARGE", 0)
    monkeypatch.setattr("record.engine.memo._LEAST_ROOM", 9)
    record, small, large = load(example.root), derived(lambda *_: None), derived(lambda *_: "large")
    for page in record.with_eviction(range(200)):
        for row in record.with_eviction(range(100)) if page == 0 else ():
            small(record, "row", row)
        large(record, "page", page)
    assert list(record.memo.values.values()).count("large") < 50
