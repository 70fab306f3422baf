"""Whatever is done to a record, the cache and a long-lived snapshot never change a result."""

import os
import random

import pytest
import yaml
from caching import (
    answers,
    assert_the_cache_changes_nothing,
    cache_file,
    site_files,
    treat_as_large,
    trust_file_times_at_once,
)
from edits import edited, places_in, rich_record
from generate import random_record
from support import WHY, Folder, long_run

from record.engine.loader import load, with_files
from record.rules.run import findings
from record.views.row import row_view

pytestmark = long_run


def delete_a_file(folder, path, rng):
    path.unlink()


def move_a_file(folder, path, rng):
    path.rename(path.with_name(f"moved-{rng.randrange(10**9)}.yaml"))


def change_a_setting(folder, path, rng):
    severity = rng.choice(["off", "error"])
    folder.write("record.yaml", f"rules: {{stale: {severity}}}\n")


def stage_everything(folder, path, rng):
    folder.git("add", "-A")


def damage_the_cache(folder, path, rng):
    cache = cache_file(folder)
    cache.write_bytes(cache.read_bytes().replace(b"1", b"2"))


def edit_keeping_size_and_time(folder, path, rng):
    status = path.stat()
    data = path.read_bytes().replace(b"LIT-1", b"LIT-9").replace(b"moss", b"fern")
    path.write_bytes(data.replace(b"03-0", b"03-1", 1))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


DISTURBANCES = [
    delete_a_file,
    move_a_file,
    change_a_setting,
    stage_everything,
    damage_the_cache,
    edit_keeping_size_and_time,
    edit_keeping_size_and_time,
]


@pytest.mark.parametrize("seed", range(10))
def test_the_cache_changes_no_result_after_files_are_disturbed(empty, monkeypatch, seed):
    trust_file_times_at_once(monkeypatch)
    rng = random.Random(seed)
    empty.add(*random_record(seed).values())
    answers(empty.commit())
    for _ in range(10):
        path = empty.path("notes") / rng.choice(list(empty.files()))
        disturb = rng.choice(DISTURBANCES)
        disturb(empty, path, rng)
        assert_the_cache_changes_nothing(empty, answers)


def rendered(folder):
    return folder.run("render", "--format", "json")


@pytest.mark.parametrize("seed", range(6))
def test_the_cache_changes_no_result_after_an_edit_of_any_field(empty, monkeypatch, seed):
    rng = random.Random(seed)
    entries = rich_record(seed)
    if seed % 4 in (1, 2):
        treat_as_large(monkeypatch)
    if seed % 2:
        empty.write("record.yaml", "contributors: {owner: {}, assistant: {agent: true}}\n")
        entries["NOTE-1"]["by"] = "assistant"
    empty.add(*entries.values())
    sites_compared = 0
    for _ in range(12):
        name, path, spec = rng.choice(list(places_in(entries)))
        changed = edited(entries, name, path, spec, rng)
        if name not in changed:
            empty.path(name).unlink()
        else:
            empty.add(changed[name])
            if rng.random() < 0.3:
                empty.write(name, f"# Every line moves down.\n{empty.read(name)}")
        assert_the_cache_changes_nothing(empty, Folder.findings, rendered)
        if empty.errors():
            # The edit is taken back, so that there can be a site after the next.
            empty.add(entries[name])
        else:
            entries = changed
            assert_the_cache_changes_nothing(empty, site_files)
            sites_compared += 1
    assert sites_compared > 0


@pytest.mark.parametrize("seed", range(3))
def test_the_cache_changes_no_result_after_switching_branches(empty, seed):
    rng = random.Random(seed)
    empty.add(*random_record(seed).values())
    empty.commit()
    for branch, severity in (("one", "off"), ("two", "warning")):
        empty.git("checkout", "-b", branch, "main")
        for note in rng.sample(range(1, 6), 2):
            empty.ok("correct", f"NOTE-{note}.C1", "--now", f"On {branch}.", *WHY)
        empty.ok("rename", f"LIT-{rng.randint(1, 5)}", f"LIT-{branch}")
        empty.write("record.yaml", f"rules: {{stale: {severity}}}\n")
        empty.commit()
    for branch in ("main", "one", "two", "main", "two", "one"):
        empty.git("checkout", branch)
        assert_the_cache_changes_nothing(empty, answers, site_files)


def results(snapshot):
    return findings(snapshot), [row_view(snapshot, row.id) for row in snapshot.rows()]


@pytest.mark.parametrize("seed", range(4))
def test_a_snapshot_after_any_edits_gives_what_a_fresh_load_does(empty, monkeypatch, seed):
    rng = random.Random(seed)
    entries = rich_record(seed)
    empty.add(*entries.values())
    # The snapshot starts from saved tables, which other commands then save over.
    empty.ok("render")
    snapshot = load(empty.root, in_memory=True)
    for turn in range(40):
        name, path, spec = rng.choice(list(places_in(entries)))
        entry = edited(entries, name, path, spec, rng).get(name)
        if entry and rng.random() < 0.9:
            data = yaml.safe_dump(entry).encode()
            empty.write(name, data)
        else:
            data = None
            empty.path(name).unlink(missing_ok=True)
        if turn % 5 == 0:
            empty.findings()
        snapshot = with_files(snapshot, {f"notes/{name}.yaml": data})
        with monkeypatch.context() as patch:
            patch.setenv("RECORD_NO_CACHE", "1")
            assert results(snapshot) == results(load(empty.root))
