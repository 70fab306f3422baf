import shutil

import pytest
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
