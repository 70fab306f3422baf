"""Memory is freed as a job goes on, and that changes no result."""

import gc
import sys

from caching import site_files, treat_as_large, uncached
from support import NOTE

from benchmarks.reference import write_chain
from record.engine.loader import load, with_files
from record.engine.memo import Memo
from record.engine.snapshot import derived
from record.rules.run import findings
from record.site.build import build


def test_thousands_of_edits_leave_memory_flat(moss):
    snapshot = load(moss.root)
    blocks = {}
    for number in range(3_001):
        text = NOTE.replace("twenty", str(number)).replace("[C1]", f"[C{number % 3}]")
        is_deleted = number % 50 == 7
        data = None if is_deleted else text.encode()
        snapshot = with_files(snapshot, {"notes/NOTE-4.yaml": data})
        if number % 10 == 0:
            findings(snapshot)
        if number in (600, 3_000):
            gc.collect()
            blocks[number] = sys.getallocatedblocks()
    assert blocks[3_000] - blocks[600] < 300


def test_entries_that_are_evicted_come_back_the_same(example, monkeypatch):
    rendered = example.ok("render").out
    site = uncached(example, site_files)
    monkeypatch.setattr("record.engine.entries._MOST_IN_MEMORY", 1)
    monkeypatch.setattr("record.engine.entries._MOST_BESIDE_THE_CACHE", 1)
    treat_as_large(monkeypatch)
    assert example.ok("render").out == rendered
    assert site_files(example) == site


def test_a_long_chain_in_a_large_record_is_not_worked_out_again_for_each_row(tmp_path, monkeypatch):
    monkeypatch.setattr("record.engine.snapshot.LARGE", 0)
    monkeypatch.setattr("record.store.parallel._MOST_PROCESSES", 1)
    worked_out = []
    run = Memo.run_recording_reads

    def note_and_run(memo, key, *arguments):
        worked_out.append(key)
        return run(memo, key, *arguments)

    def values_worked_out(rows):
        root = tmp_path / str(rows)
        write_chain(root, rows)
        worked_out.clear()
        build(root, root / "_site", day=None, drafts=False, progress=lambda *_: None)
        return len(worked_out)

    monkeypatch.setattr(Memo, "run_recording_reads", note_and_run)
    assert values_worked_out(160) < 6 * values_worked_out(40)


def test_values_are_still_evicted_after_a_step_that_goes_through_the_whole_record(
    moss, monkeypatch
):
    treat_as_large(monkeypatch)
    worked_out = []

    @derived
    def small(snapshot, row):
        return None

    @derived
    def large(snapshot, page):
        worked_out.append(page)
        return "large"

    snapshot = load(moss.root)
    for page in snapshot.with_eviction(range(200)):
        if page == 0:
            for row in snapshot.with_eviction(range(100)):
                small(snapshot, row)
        large(snapshot, page)
    worked_out.clear()
    for page in range(200):
        large(snapshot, page)
    assert len(worked_out) > 150
