"""Writers take turns, whatever their environment."""

import os
import subprocess

import pytest
from support import COMMAND

import record


def test_writers_with_different_temporary_folders_all_keep_their_claim(moss, tmp_path):
    statements = [f"Finding {number}." for number in range(6)]
    writers = []
    for number, statement in enumerate(statements):
        temporary_folder = tmp_path / f"temporary-{number}"
        temporary_folder.mkdir()
        arguments = ["new", "claim", "NOTE-4", "--statement", statement, "--strength", "weak"]
        environment = os.environ | {"TMPDIR": str(temporary_folder)}
        writers.append(subprocess.Popen([*COMMAND, *arguments], cwd=moss.root, env=environment))

    assert [writer.wait() for writer in writers] == [0] * len(writers)
    new_claims = moss.entries()["NOTE-4"]["claims"][1:]
    assert sorted(claim["statement"] for claim in new_claims) == statements


def test_a_writer_waits_until_an_open_transaction_ends(moss):
    arguments = ["new", "claim", "NOTE-4", "--statement", "Second.", "--strength", "weak"]
    with record.transaction(moss.root) as edit:
        writer = subprocess.Popen([*COMMAND, *arguments], cwd=moss.root)
        with pytest.raises(subprocess.TimeoutExpired):
            writer.wait(timeout=1.5)
        edit.new("claim", "NOTE-4", statement="First.", strength="weak")

    assert writer.wait() == 0
    new_claims = moss.entries()["NOTE-4"]["claims"][1:]
    assert [claim["statement"] for claim in new_claims] == ["First.", "Second."]


def test_a_transaction_inside_another_is_refused_and_does_not_hang(moss):
    with (
        record.transaction(moss.root),
        pytest.raises(record.RecordError, match="still open"),
        record.transaction(moss.root),
    ):
        pass
