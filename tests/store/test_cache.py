"""Whatever is wrong with the cache, it costs only time."""

import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess
import sys

import pytest
from caching import answers, assert_the_cache_changes_nothing, cache_file, site_files, uncached
from support import COMMAND, PROJECT, WHY, Folder, scaled

from benchmarks.reference import write_record
from record.store.cache import Cache, CacheUnavailableError
from record.store.readers import ReadersTable


def fill_with_garbage(path):
    path.write_bytes(b"\x80\x04junk" * 999)


def cut_in_half(path):
    os.truncate(path, path.stat().st_size // 2)


def make_empty(path):
    path.write_bytes(b"")


def replace_with_a_folder(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize(
    "damage", [fill_with_garbage, cut_in_half, make_empty, replace_with_a_folder]
)
def test_damaged_cache_files_change_no_answer(moss, damage):
    expected = answers(moss.commit())
    assert cache_file(moss).exists()
    for path in moss.path(".record-cache").iterdir():
        damage(path)
    assert answers(moss) == expected


def test_a_damaged_cache_is_made_again(tmp_path):
    cache = Cache(tmp_path)
    cache.write("answer", 41)
    fill_with_garbage(cache_file(Folder(tmp_path)))
    assert cache.read("answer", int) is None
    cache.write("answer", 42)
    assert cache.read("answer", int) == 42


def test_a_value_with_one_byte_changed_is_not_believed(tmp_path):
    cache = Cache(tmp_path)
    cache.write("answer", "twenty times")
    path = cache_file(Folder(tmp_path))
    path.write_bytes(path.read_bytes().replace(b"twenty", b"twenny"))
    assert cache.read("answer", str) is None


@pytest.mark.parametrize("damaged", [b"KEY-0", b"KEY-4", b"KEY-9"])
def test_a_damaged_key_does_not_pass_for_one_that_nothing_read(tmp_path, damaged):
    table = ReadersTable.create(Cache(tmp_path), "test", copy_of=None)
    table.add({f"KEY-{number}": ["reader"] for number in range(1, 9)})
    assert table.readers_of(["KEY-5"]) == {"reader"}
    path = cache_file(Folder(tmp_path))
    path.write_bytes(path.read_bytes().replace(b"KEY-5", damaged))
    with pytest.raises(CacheUnavailableError):
        table.readers_of(["KEY-5"])


def test_a_file_in_place_of_the_cache_changes_no_answer(moss):
    moss.commit().write(".record-cache", "")
    assert_the_cache_changes_nothing(moss, answers, site_files)


def test_nothing_is_written_through_a_link_in_place_of_the_cache_or_its_database(moss):
    answers(moss.commit())
    database = cache_file(moss)
    database.unlink()
    database.symlink_to(moss.write("elsewhere/empty", ""))
    assert_the_cache_changes_nothing(moss, answers)
    shutil.rmtree(moss.path(".record-cache"))
    moss.path(".record-cache").symlink_to("elsewhere")
    assert_the_cache_changes_nothing(moss, answers)
    assert moss.files("elsewhere") == {"empty": b""}


def test_a_cache_that_can_be_read_but_not_written_changes_no_answer(moss, monkeypatch):
    monkeypatch.setattr("record.store.cache._BUSY_SECONDS", 0)
    answers(moss.commit())
    site_files(moss)
    with contextlib.closing(sqlite3.connect(cache_file(moss))) as other_writer:
        other_writer.execute("begin immediate")
        moss.ok("correct", "NOTE-4.C1", "--now", "While it is busy.", *WHY)
        assert_the_cache_changes_nothing(moss, answers, site_files)
    moss.ok("correct", "NOTE-4.C1", "--now", "Once it is free.", *WHY)
    assert_the_cache_changes_nothing(moss, answers, site_files)


def test_a_cache_that_is_deleted_during_a_build_changes_no_page(moss, monkeypatch):
    def delete_the_cache(writer):
        shutil.rmtree(moss.path(".record-cache"), ignore_errors=True)
        return []

    with monkeypatch.context() as patch:
        patch.setattr("record.site.build.formula_remarks", delete_the_cache)
        assert_the_cache_changes_nothing(moss, site_files)
    moss.ok("correct", "NOTE-4.C1", "--now", "Other.", *WHY)
    assert_the_cache_changes_nothing(moss, site_files)


def test_git_ignores_the_cache(moss):
    answers(moss.commit())
    assert cache_file(moss).exists()
    assert moss.git("status", "--short").stdout == ""


def test_the_files_of_a_version_long_unused_are_removed_except_its_vectors(moss):
    for name in ("disk", "text-0a", "search-0a.sqlite", "cache-0a.sqlite", "vectors-0a.sqlite"):
        long_unused = moss.write(f".record-cache/{name}", "old")
        os.utime(long_unused, times=(0, 0))
    moss.ok("validate")
    expected = {".gitignore", cache_file(moss).name, "vectors-0a.sqlite"}
    assert moss.files(".record-cache").keys() == expected


def test_the_files_of_another_version_that_is_in_use_stay(moss):
    in_use = [
        moss.write(f".record-cache/{name}", "recent")
        for name in ("cache-0a.sqlite", "search-0a.sqlite")
    ]
    moss.ok("search", "cushions")
    assert [path.read_text() for path in in_use] == ["recent", "recent"]


def test_the_stamp_follows_the_content_of_code_and_templates_wherever_they_are_installed(tmp_path):
    def stamp_of_the_copy():
        script = "from record.store.stamps import code_stamp; print(code_stamp())"
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)

    package = tmp_path / "record"
    shutil.copytree(PROJECT / "record", package)
    # A wheel holds the templates inside the package.
    shutil.copytree(PROJECT / "templates", package / "templates")
    stamps = [stamp_of_the_copy()]
    assert Cache(tmp_path).stamp.startswith(stamps[0].strip())
    for changed in ("site/build.py", "templates/style.css"):
        with (package / changed).open("a") as file:
            file.write("\n")
        stamps.append(stamp_of_the_copy())
    assert len(set(stamps)) == 3


# Kills the command at its nth write to the cache, before that is committed, or to the site.
KILLED_AT_A_WRITE = """
import contextlib, itertools, os, signal, sys
from record.frontends.cli import main
from record.store.cache import Cache

fatal_write = int(sys.argv.pop(1))
writes = itertools.count()
replace = os.replace
writing = Cache.writing

def count_a_write():
    if next(writes) == fatal_write:
        os.kill(os.getpid(), signal.SIGKILL)

def counted_replace(*paths):
    count_a_write()
    replace(*paths)

@contextlib.contextmanager
def counted_writing(cache):
    with writing(cache) as database:
        yield database
        count_a_write()

os.replace = counted_replace
Cache.writing = counted_writing
main()
"""


@pytest.mark.parametrize(
    ("command", "stride", "ask"),
    [("validate", 1, Folder.findings), ("site", scaled(usual=7, long=3), site_files)],
)
def test_a_command_that_is_killed_at_a_write_changes_no_later_result(moss, command, stride, ask):
    moss.ok("render")
    ask(moss)
    kills = 0
    for write in range(0, 100, stride):
        moss.ok("correct", "NOTE-4.C1", "--now", f"Turn {write}.", *WHY)
        script = [sys.executable, "-c", KILLED_AT_A_WRITE, str(write), command]
        code = subprocess.run(script, cwd=moss.root).returncode
        assert_the_cache_changes_nothing(moss, ask)
        if code != -signal.SIGKILL:
            break
        kills += 1
    assert kills > 0
    assert code == 0


def test_processes_that_share_the_cache_agree(empty):
    write_record(empty.root, 40)
    commands = [["validate"], ["search", "twelve"], ["site", "-o", "shared"]] * 2
    processes = [
        subprocess.Popen([*COMMAND, *command], cwd=empty.root, stdout=subprocess.PIPE, text=True)
        for command in commands
    ]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0] * len(commands)
    shutil.rmtree(empty.path(".record-cache"))
    for command, output in zip(commands, outputs, strict=True):
        if command[0] != "site":
            assert output == empty.ok(*command).out
    assert empty.files("shared") == uncached(empty, site_files)
