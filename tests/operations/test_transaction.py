"""A transaction writes all of its changes or none, and loses nobody else's."""

import subprocess
from shlex import split

import pytest
from support import COMMAND, NOTE, WHY

import record
from record.engine.loader import load
from record.operations import transaction as transactions
from record.operations.set import Set

TWENTY_TO_TWELVE = (*split("correct NOTE-4.C1 --was twenty --now twelve"), *WHY)


def test_a_dry_run_shows_the_diff_and_writes_nothing(moss):
    before = moss.files()
    assert "+    was: twenty" in moss.ok(*TWENTY_TO_TWELVE, "--dry-run").out
    assert "+id: LIT-8" in moss.ok("rename", "LIT-7", "LIT-8", "--dry-run").out
    assert "+id: ROW-13" in moss.ok("new", "row", "--dry-run").out
    assert moss.files() == before


def test_a_file_saved_during_a_command_is_not_overwritten(moss, monkeypatch):
    write_all = transactions.write_all

    def write_all_after_a_save(*arguments):
        moss.append("NOTE-4", "summary: Typed just now.\n")
        write_all(*arguments)

    monkeypatch.setattr(transactions, "write_all", write_all_after_a_save)
    result = moss.run(*TWENTY_TO_TWELVE)
    assert result.code == 1
    assert "changed on disk" in result.err
    assert moss.read("NOTE-4") == NOTE + "summary: Typed just now.\n"
    assert len(moss.files()) == 3


def test_commands_that_run_at_once_lose_nothing(moss):
    remarks = [f"Remark {number}." for number in range(4)]
    commands = [[*split("correct NOTE-4.C1 --kind clarification --why"), why] for why in remarks]
    commands += [["new", "row"]] * 3
    processes = [
        subprocess.Popen([*COMMAND, *command], cwd=moss.root, stdout=subprocess.DEVNULL)
        for command in commands
    ]
    assert [process.wait() for process in processes] == [0] * len(commands)
    entries = moss.entries()
    assert sorted(correction["why"] for correction in entries["NOTE-4"]["corrections"]) == remarks
    assert {"ROW-13", "ROW-14", "ROW-15"} <= entries.keys()


def test_an_edited_file_that_is_a_symbolic_link_stays_one(moss):
    moss.path("NOTE-4").rename(moss.path("elsewhere.yaml"))
    moss.path("NOTE-4").symlink_to("../elsewhere.yaml")
    moss.ok(*TWENTY_TO_TWELVE)
    assert moss.path("NOTE-4").is_symlink()
    assert "twelve" in moss.read("elsewhere.yaml")


def test_a_transaction_that_is_left_by_an_exception_writes_nothing(moss):
    before = moss.files()
    with pytest.raises(ZeroDivisionError), record.transaction(moss.root) as edit:
        edit.new("claim", "NOTE-4", statement="Lost.", strength="weak")
        raise ZeroDivisionError
    assert moss.files() == before


def test_a_transaction_writes_at_its_end_all_but_the_operations_that_failed(moss):
    before = moss.commit().files()
    with record.transaction(moss.root, date="2026-05-01") as edit:
        note = edit.new("note", work="vale2019water", depth="full", ready=True)
        claim = edit.new("claim", note, statement="So.", strength="weak", own=True)
        with pytest.raises(record.RecordError, match="record correct"):
            edit.set("NOTE-4.C1.statement", "Silently.")
        bearing = edit.new("bearing", note, row=12, part="P2", role="supports", rests_on=[claim])
        correction = edit.correct(
            "NOTE-4.C1", was="twenty", now="twelve", kind="error", why="So.", date="2026-05-02"
        )
        edit.review("NOTE-4.B1", of=correction, why="It holds.", date="2026-05-02")
        edit.set("LIT-7.tags", add=["a, b"])
        assert moss.files() == before
    assert bearing == "NOTE-5.B1"
    assert "twelve" in moss.read("NOTE-4")
    assert "Silently" not in moss.read("NOTE-4")
    assert moss.silent() == []
    assert moss.findings() == []


def test_a_transaction_that_has_ended_takes_no_more_changes(moss):
    with record.transaction(moss.root) as edit:
        edit.set("LIT-7.venue", "Bryology")
    with pytest.raises(record.RecordError, match="has ended"):
        edit.set("LIT-7.venue", "Late")


def test_a_transaction_starts_from_the_snapshot_that_its_caller_supplies(moss):
    live = load(moss.root)
    day = "2026-05-01"
    with transactions.transaction(moss.root, day, today=day, snapshot=lambda: live) as transaction:
        assert transaction.base is live
        transaction.run(Set("LIT-7.venue", "Bryology"))
    assert "venue: Bryology" in moss.read("LIT-7")


def test_what_has_a_past_is_decided_by_the_today_that_is_passed_in(moss):
    moss.commit()
    filed = "2026-03-05"
    next_day = "2026-03-06"
    reworded = Set("NOTE-4.B1.text", "Reworded.")
    with (
        pytest.raises(record.RecordError, match="has a past"),
        transactions.transaction(moss.root, filed, today=next_day) as transaction,
    ):
        transaction.run(reworded)
    with transactions.transaction(moss.root, filed, today=filed) as transaction:
        transaction.run(reworded)
    assert "Reworded." in moss.read("NOTE-4")
