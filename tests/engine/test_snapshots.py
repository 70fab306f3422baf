"""A workspace that lives long."""

import gc
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from edits import edited, places_in, rich_record
from support import NOTE

import record
from benchmarks.reference import write_record
from record.engine.loader import load, with_files
from record.rules.run import findings
from record.views.row import row_view


def results(snapshot):
    return findings(snapshot), [row_view(snapshot, row.id) for row in snapshot.rows()]


@pytest.mark.parametrize("seed", range(4))
def test_a_snapshot_after_any_edits_gives_what_a_fresh_load_does(empty, seed):
    rng, entries = random.Random(seed), rich_record(seed)
    empty.add(*entries.values())
    snapshot = load(empty.root, in_memory=True)
    for _ in range(40):
        name, path, spec = rng.choice(list(places_in(entries)))
        entry = edited(entries, name, path, spec, rng).get(name) if rng.random() < 0.9 else None
        data = yaml.safe_dump(entry).encode() if entry else None
        empty.write(name, data) if data else empty.path(name).unlink(missing_ok=True)
        snapshot = with_files(snapshot, {f"notes/{name}.yaml": data})
        assert results(snapshot) == results(load(empty.root))


def test_ten_thousand_edits_leave_memory_flat(moss):
    snapshot, held = load(moss.root), []
    for number in range(10_001):
        text = NOTE.replace("twenty", str(number)).replace("[C1]", f"[C{number % 3}]")
        snapshot = with_files(
            snapshot, {"notes/NOTE-4.yaml": text.encode() if number % 50 != 7 else None}
        )
        if number % 10 == 0:
            findings(snapshot)
        if number in (2_000, 10_000):
            gc.collect()
            held.append(sys.getallocatedblocks())
    assert held[1] - held[0] < 1_000


def test_a_finding_ends_where_its_text_does(moss):
    moss.replace("NOTE-4", "between shoots.", "as LIT-77 says.")
    (one,) = moss.findings()
    line = moss.read("NOTE-4").splitlines()[one["line"] - 1]
    assert (one["end_line"], line[one["column"] - 1 : one["end_column"] - 1]) == (
        one["line"],
        "LIT-77",
    )


def test_one_record_serves_several_threads(empty):
    write_record(empty.root, 200)
    expected = [record.load(empty.root).row(row) for row in range(1, 6)]
    shared = record.load(empty.root)
    with ThreadPoolExecutor(5) as threads:
        assert list(threads.map(shared.row, range(1, 6))) == expected
