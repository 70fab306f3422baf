"""What every test runs in, and the records that tests start from."""

import shutil
import signal

import pytest
from samples import HOSTILE
from support import PROJECT, Folder

CLEARED_VARIABLES = (
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_WORK_TREE",
    "RECORD_BY",
    "RECORD_MAILTO",
    "RECORD_OPENALEX_KEY",
    "RECORD_NO_CACHE",
    # With this set, each command that a test starts would compile the package again.
    "PYTHONDONTWRITEBYTECODE",
)
ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": "/dev/null",
    # Otherwise every commit starts one more process, to see whether housekeeping is due.
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "maintenance.auto",
    "GIT_CONFIG_VALUE_0": "false",
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.org",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.org",
    "NO_PROXY": "127.0.0.1",
    "RECORD_MODEL": "none",
    "RECORD_CROSSREF_URL": "unset://",
    "RECORD_DOI_URL": "unset://",
    "RECORD_ARXIV_URL": "unset://",
    "RECORD_OPENALEX_URL": "unset://",
}


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would each command that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the user's settings or reaches a real service."""
    monkeypatch.chdir(tmp_path)
    for name in CLEARED_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def empty(tmp_path):
    """A record with no entries, whose path has a space and an accent."""
    folder = Folder(tmp_path / "my récord")
    folder.write("record.yaml", "format: 1\n")
    return folder


@pytest.fixture
def moss(empty):
    """One work, one note and one row: LIT-7, NOTE-4 and ROW-12."""
    return empty.with_moss()


@pytest.fixture
def example(empty):
    """A copy of the project's own example."""
    shutil.copytree(PROJECT / "notes", empty.root / "notes")
    shutil.copy(PROJECT / "record.yaml", empty.root)
    return empty


@pytest.fixture
def practice(empty):
    """A copy of the practice record, with its PDFs. Its person is called `you`."""
    shutil.copytree(PROJECT / "practice", empty.root, dirs_exist_ok=True)
    return empty


@pytest.fixture
def hostile(empty):
    """A record in which every text is one that some output format must escape."""
    common = {
        "date": "2026-01-01",
        "tags": [HOSTILE],
        "sections": {HOSTILE: HOSTILE},
        "extra": {HOSTILE: HOSTILE},
    }
    claim = {
        "id": "C1",
        "strength": "weak",
        "statement": HOSTILE,
        "basis": HOSTILE,
        "support": HOSTILE,
        "quote": HOSTILE,
    }
    bearing = {
        "id": "B1",
        "row": 1,
        "role": "owns",
        "text": HOSTILE + "\n\n```\nopen",
        "rests_on": "C1",
    }
    work = {"id": "LIT-1", **common, "title": HOSTILE, "url": "javascript:alert(1)"}
    note = {
        "id": "NOTE-1",
        **common,
        "work": "LIT-1",
        "depth": "full",
        "claims": [claim],
        "bearings": [bearing],
    }
    row = {
        "id": "ROW-1",
        **common,
        "title": HOSTILE,
        "verdict": "open",
        "location": HOSTILE,
        "parts": [{"id": "P1", "statement": HOSTILE, "cites": "LIT-1"}],
    }
    empty.add(work, note, row)
    empty.ok("correct", "NOTE-1.C1", "--now", HOSTILE + "!", "--kind", "error", "--why", HOSTILE)
    return empty
