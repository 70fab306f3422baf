"""What holds for every kind of imported file."""

import re
import subprocess
import sys

import pytest
from imports import counts, import_file, problems
from samples import BIB, CSL, MAP, MEDLINE, READING, RIS
from support import Folder

SAMPLES = {
    "a.bib": BIB,
    "a.ris": RIS,
    "a.nbib": MEDLINE,
    "a.json": CSL,
    "a.csv": MAP,
    "a.txt": READING,
}
# Each is an encoding and a line ending.
WAYS_OF_SAVING = [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("utf-8", "\r")]


@pytest.mark.parametrize("name", SAMPLES)
def test_an_import_is_the_same_in_any_unicode_encoding_and_line_ending(tmp_path, name):
    expected = Folder(tmp_path / "expected").with_moss()
    assert import_file(expected, name, SAMPLES[name], "--work", "LIT-7").code == 0

    padded = f"\n{SAMPLES[name]}\n\n"
    for encoding, newline in WAYS_OF_SAVING:
        folder = Folder(tmp_path / encoding).with_moss()
        data = padded.replace("\n", newline).encode(encoding)
        assert import_file(folder, name, data, "--work", "LIT-7").code == 0
        assert folder.files() == expected.files(), encoding


def test_a_file_in_a_legacy_encoding_is_refused_with_the_cure(empty):
    result = import_file(empty, "a.ris", RIS.encode("cp1252"))
    assert result.code == 1
    assert "save it as UTF-8" in problems(result)[0]
    assert empty.files() == {}


@pytest.mark.parametrize("name", ["a.pdf", "a.xlsx", "a.csv", "a.json", "a.bib"])
def test_a_file_that_is_not_what_its_name_says_is_skipped(empty, name):
    assert counts(import_file(empty, name, "nothing to see")) == {"skipped": 1}


def test_a_dry_run_of_an_import_writes_nothing(empty):
    assert counts(import_file(empty, "a.bib", BIB, "--dry-run")) == {"added": 1}
    assert empty.files() == {}


@pytest.mark.parametrize("name", ["a.bib", "a.ris", "a.csv", "a.txt"])
def test_importing_again_after_an_edit_by_hand_changes_nothing(moss, name):
    text = SAMPLES[name].replace("moss.7", "moss.8")
    old_paths = moss.files().keys()
    added = counts(import_file(moss, name, text, "--work", "LIT-7"))["added"]
    as_imported = moss.files()
    for number, path in enumerate(sorted(as_imported.keys() - old_paths)):
        entry = moss.read(f"notes/{path}")
        entry = re.sub(r"(?m)^(title|doi): .*", rf"\1: 10.5555/mine{number}", entry)
        moss.write(f"notes/{path}", entry.replace("holds water", "holds rain"))
    as_edited = moss.files()
    assert as_edited != as_imported

    assert counts(import_file(moss, name, text, "--work", "LIT-7")) == {"matched": added}

    assert moss.files() == as_edited


def test_a_folder_large_enough_to_be_read_by_several_processes_comes_in_whole(empty):
    for number in range(400):
        empty.write(f"in/{number}.json", f'[{{"title": "Study {number}"}}]')
    # The pool is used only by a process that has no other thread, so the command gets its own.
    command = [sys.executable, "-m", "record", "import", "in"]
    result = subprocess.run(command, cwd=empty.root, capture_output=True, text=True, check=False)
    assert result.stdout == "400 added, 0 matched, 0 skipped\n", result.stderr
