"""Comparing what a record gives with its cache and without."""

import os

import pytest

_COMMANDS = (["validate"], ["validate", "--staged"], ["render"], ["search", "moss"], ["next"])


def answers(folder):
    """What the commands that lean most on the cache say. The record may have errors."""
    results = [folder.run(*command, "--format", "json") for command in _COMMANDS]
    # Were the check itself to fail, two runs would agree and show nothing.
    assert "findings" in results[0].json
    return results


def site_files(folder):
    """The files of the site, which must build. Without the cache it has a folder of its own."""
    target = "fresh" if os.environ.get("RECORD_NO_CACHE") else "_site"
    folder.ok("site", "-o", target)
    return folder.files(target)


def uncached(folder, ask):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RECORD_NO_CACHE", "1")
        return ask(folder)


def assert_the_cache_changes_nothing(folder, *questions):
    for ask in questions:
        assert ask(folder) == uncached(folder, ask)


def cache_file(folder):
    (path,) = folder.path(".record-cache").glob("cache-*.sqlite")
    return path


def treat_as_large(monkeypatch):
    """Has a small record free memory as it goes, and save its reads in many batches."""
    monkeypatch.setattr("record.engine.snapshot.LARGE", 0)
    monkeypatch.setattr("record.engine.snapshot._STEPS_BETWEEN_EVICTIONS", 3)
    monkeypatch.setattr("record.engine.readlog._VALUES_A_BATCH", 50)


def trust_file_times_at_once(monkeypatch):
    """In use, they are trusted once a file is a couple of seconds old."""
    monkeypatch.setattr("record.store.files._SETTLED_NS", 0)
