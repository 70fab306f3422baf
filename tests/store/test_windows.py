"""What Windows does differently, imitated as far as another system can."""

import ntpath
import os
import time

import pytest

from record.store import portable
from record.store.files import signature


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(portable, "IS_WINDOWS", True)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)


def hold_files_open(monkeypatch, *, tries):
    replace = os.replace
    refusals = [PermissionError(13, "Access is denied")] * tries

    def replace_unless_open(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_open)


def test_a_path_on_another_drive_is_given_in_full(moss, monkeypatch, tmp_path):
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:\\a", "C:\\b"))
    assert moss.ok("new", "work", "--title", "Ferns").out.startswith(str(moss.root))
    assert moss.ok("schema").out.startswith(str(moss.root))
    manuscript = moss.write("../main.tex", r"\cite{nobody}")
    assert str(tmp_path / "main.tex") in moss.ok("manuscript", manuscript).out
    assert "is outside the record" in moss.run("validate", ".", manuscript).err


def test_a_file_that_is_open_for_a_moment_is_replaced_afterwards(moss, windows, monkeypatch):
    hold_files_open(monkeypatch, tries=3)
    moss.ok("set", "LIT-7.tags", "moss")
    assert "tags" in moss.read("LIT-7")


def test_a_file_that_stays_open_is_left_as_it_was(moss, windows, monkeypatch):
    before = moss.files()
    hold_files_open(monkeypatch, tries=99)
    assert "another program has it open" in moss.run("set", "LIT-7.tags", "moss").err
    assert moss.files() == before


def test_the_time_of_creation_is_not_trusted_to_show_a_change(moss, monkeypatch):
    status = moss.path("LIT-7").stat()
    an_hour_later = status.st_ctime_ns + 3600 * 10**9
    assert signature(status, an_hour_later)
    monkeypatch.setattr(portable, "IS_WINDOWS", True)
    assert not signature(status, an_hour_later)
