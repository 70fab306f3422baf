"""A snapshot that lives long, while other threads and processes go on working."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import NOTE, ROW, WHY

import record
from benchmarks.reference import write_record
from record.engine.loader import load, with_files
from record.rules.run import findings


def delete_the_cache(folder):
    shutil.rmtree(folder.path(".record-cache"))


def make_the_cache_again(folder):
    delete_the_cache(folder)
    folder.path("ROW-12").unlink()
    folder.run("render")


def save_over_the_cache(folder):
    folder.ok("correct", "ROW-12.P1.cites", "--now", "", *WHY)
    folder.ok("rename", "LIT-7", "LIT-vale")
    folder.ok("render")


@pytest.mark.parametrize("meddle", [delete_the_cache, make_the_cache_again, save_over_the_cache])
def test_a_snapshot_follows_an_edit_whatever_has_become_of_its_cache(moss, meddle):
    moss.ok("render")
    snapshot = load(moss.root, in_memory=True)
    assert findings(snapshot) == []
    meddle(moss)
    snapshot = with_files(snapshot, {"notes/LIT-7.yaml": None})
    errors = [finding for finding in findings(snapshot) if finding.severity == "error"]
    assert {error.path for error in errors} == {"notes/NOTE-4.yaml", "notes/ROW-12.yaml"}


def test_a_snapshot_whose_cache_goes_between_an_edit_and_a_question_answers_rightly(moss):
    correction = "{id: K1, date: 2026-04-01, target: C1.statement, kind: error, was: A., why: B.}"
    corrected = f"{NOTE}corrections: [{correction}]\n".encode()
    moss.add(ROW + "rests_on: [NOTE-4.C1]\n")
    moss.ok("render")
    snapshot = with_files(load(moss.root, in_memory=True), {"notes/NOTE-4.yaml": corrected})
    delete_the_cache(moss)
    moss.write("NOTE-4", corrected)
    assert "stale" in moss.rules()
    assert [finding.rule for finding in findings(snapshot)] == moss.rules()
    assert findings(with_files(snapshot, {"notes/NOTE-4.yaml": NOTE.encode()})) == []


def test_a_finding_ends_where_its_text_does(moss):
    moss.replace("NOTE-4", "between shoots.", "as LIT-77 says.")
    (finding,) = moss.findings()
    line = moss.read("NOTE-4").splitlines()[finding["line"] - 1]
    assert finding["end_line"] == finding["line"]
    assert line[finding["column"] - 1 : finding["end_column"] - 1] == "LIT-77"


def test_one_record_serves_several_threads(empty):
    write_record(empty.root, 200)
    rows = range(1, 6)
    expected = list(map(record.load(empty.root).row, rows))
    shared = record.load(empty.root)
    with ThreadPoolExecutor(5) as threads:
        assert list(threads.map(shared.row, rows)) == expected
