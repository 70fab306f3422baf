"""Commands that are killed, run out of room, or lose their reader."""

import os
import resource
import signal
import subprocess
import sys

import pytest
from samples import RIS, note_of_claims
from support import COMMAND, PROJECT, WHY, Folder

DATED_WHY = [*WHY, "--date", "2026-04-10"]
WRITERS = {
    "correct": ["correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *DATED_WHY],
    "from-diff": ["correct", "--from-diff", *DATED_WHY],
    "review": ["review", "ROW-12", "--of", "LIT-7.N1", "--why", "So."],
    "new": ["new", "row"],
    "rename": ["rename", "LIT-7", "LIT-8"],
    "import": ["import", "a.ris", "a.txt", "--work", "LIT-7"],
    "refresh": ["refresh", "--retractions", "retractions.csv"],
}
RETRACTIONS = """\
OriginalPaperDOI,RetractionNature,RetractionDate
10.5555/moss.7,Retraction,1/2/2024
"""


@pytest.fixture
def busy(moss):
    """A record in which each of the writers has something to write."""
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-03-09, kind: concern}]\n")
    moss.write("a.ris", RIS)
    moss.write("a.txt", "Gist\nAs LIT-3 says.\n")
    moss.write("retractions.csv", RETRACTIONS)
    moss.commit()
    moss.replace("ROW-12", "store", "keep")
    return moss


def entry_files(folder):
    """The files in notes/, without the hidden ones that a killed writer may leave."""
    files = folder.files()
    return {name: files[name] for name in files if not os.path.basename(name).startswith(".")}


@pytest.mark.parametrize("name", WRITERS)
def test_a_writer_killed_at_any_step_leaves_each_file_wholly_old_or_new(busy, tmp_path, name):
    copies = tmp_path / "copies"
    script = PROJECT / "tests/helpers/kill_at_each_step.py"
    subprocess.run([sys.executable, script, busy.root, copies, *WRITERS[name]], check=True)
    before = entry_files(busy)
    after = entry_files(Folder(copies / "finished"))
    assert after != before

    stopped = [Folder(path) for path in copies.glob("[0-9]*")]
    assert len(stopped) > 2
    for folder in stopped:
        files = entry_files(folder)
        assert set(files.values()) <= {*before.values(), *after.values()}
        assert len(files) >= len(before)
        assert folder.errors() == []
        if name == "rename":
            folder.ok(*WRITERS[name])
            assert entry_files(folder) == after


def allow_only_tiny_files():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


@pytest.mark.parametrize("name", WRITERS)
def test_a_writer_with_no_room_changes_nothing_and_says_so_in_one_line(busy, name):
    before = busy.files()
    process = subprocess.run(
        [*COMMAND, *WRITERS[name]],
        cwd=busy.root,
        capture_output=True,
        text=True,
        preexec_fn=allow_only_tiny_files,
        # Bytecode would be cut short too.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert process.returncode == 1
    assert process.stderr.count("\n") == 1
    assert "cannot be written" in process.stderr
    assert busy.files() == before


@pytest.fixture
def printing(moss):
    """A command that has begun to print more than a pipe holds."""
    moss.add(note_of_claims(["NOTE-4.C1"] * 3000))
    with subprocess.Popen(
        [*COMMAND, "graph"], cwd=moss.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.read(1)
        yield process


def test_a_command_whose_reader_goes_away_ends_quietly(printing):
    printing.stdout.close()
    assert printing.wait() in (0, 1)
    assert printing.stderr.read() == b""


def test_ctrl_c_ends_a_command_quietly(printing):
    printing.send_signal(signal.SIGINT)
    assert printing.wait() == 130
    assert printing.stderr.read() == b""
