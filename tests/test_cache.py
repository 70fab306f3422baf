import os
import random
import shutil
import subprocess

import pytest
from generate import random_record
from support import COMMAND

from benchmarks.reference import write_record
from record.workspace import files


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
                sorted(one for one in empty.path(".record-cache").iterdir() if not one.suffix and one.name[0] != ".")
            )
            kept.write_bytes(kept.read_bytes().replace(b"1", b"2"))
        else:
            path.write_bytes(
                path.read_bytes().replace(b"LIT-1", b"LIT-9").replace(b"moss", b"fern").replace(b"03-0", b"03-1", 1)
            )
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        with monkeypatch.context() as patch:
            patch.setenv("RECORD_NO_CACHE", "1")
            uncached = answers(empty)
        assert answers(empty) == uncached


@pytest.mark.parametrize("damage", ["garbage", "empty", "folders", "a file"])
def test_a_damaged_or_unwritable_cache_costs_only_time(moss, damage):
    expected, cache = answers(moss.commit()), moss.path(".record-cache")
    assert moss.git("status", "--short").stdout == "" and len(list(cache.iterdir())) > 2
    for path in cache.iterdir():
        path.unlink()
        path.mkdir() if damage == "folders" else path.write_bytes(b"\x80\x04junk" * 999 * (damage == "garbage"))
    if damage == "a file":
        shutil.rmtree(cache)
        cache.touch()
    assert answers(moss) == expected


def test_entries_packed_away_to_save_memory_come_back_the_same(example, monkeypatch):
    example.ok("site")
    monkeypatch.setattr("record.workspace.entries._ENTRIES_AT_HAND", 1)
    example.ok("site", "-o", "packed")
    assert example.files("packed") == example.files("_site")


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
