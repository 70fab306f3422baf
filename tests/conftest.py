import shutil

import pytest
from samples import HOSTILE
from support import PROJECT, Folder


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the user's git settings, nor reaches a real service."""
    monkeypatch.chdir(tmp_path)
    for name in (
        "GIT_DIR",
        "GIT_INDEX_FILE",
        "GIT_WORK_TREE",
        "RECORD_BY",
        "RECORD_MAILTO",
        "RECORD_OPENALEX_KEY",
        "RECORD_NO_CACHE",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("RECORD_MODEL", "none")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    for service in ("CROSSREF", "DOI", "ARXIV", "OPENALEX"):
        monkeypatch.setenv(f"RECORD_{service}_URL", "unset://")


@pytest.fixture
def empty(tmp_path):
    folder = Folder(tmp_path / "my récord")
    folder.write("record.yaml", "format: 1\n")
    return folder


@pytest.fixture
def moss(empty):
    return empty.with_moss()


@pytest.fixture
def example(empty):
    shutil.copytree(PROJECT / "notes", empty.root / "notes")
    shutil.copy(PROJECT / "record.yaml", empty.root)
    return empty


@pytest.fixture
def hostile(empty):
    bearing = {
        "id": "B1",
        "row": 1,
        "role": "owns",
        "text": HOSTILE + "\n\n```\nopen",
        "rests_on": "C1",
    }
    common = {
        "date": "2026-01-01",
        "tags": [HOSTILE],
        "sections": {HOSTILE: HOSTILE},
        "extra": {HOSTILE: HOSTILE},
    }
    claim = {
        "id": "C1",
        "strength": "weak",
        **dict.fromkeys(("statement", "basis", "support", "quote"), HOSTILE),
    }
    part = {"id": "P1", "statement": HOSTILE, "cites": "LIT-1"}
    empty.add(
        {"id": "LIT-1", **common, "title": HOSTILE, "url": "javascript:alert(1)"},
        {
            "id": "NOTE-1",
            **common,
            "work": "LIT-1",
            "depth": "full",
            "claims": [claim],
            "bearings": [bearing],
        },
        {
            "id": "ROW-1",
            **common,
            "title": HOSTILE,
            "verdict": "open",
            "location": HOSTILE,
            "parts": [part],
        },
    )
    empty.ok("correct", "NOTE-1.C1", "--now", HOSTILE + "!", "--kind", "error", "--why", HOSTILE)
    return empty
