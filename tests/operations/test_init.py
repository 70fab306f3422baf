"""`record init`."""

import re

import pytest
import yaml
from support import Folder


@pytest.fixture
def started(tmp_path):
    folder = Folder(tmp_path / "fresh")
    folder.write(".gitignore", "mine\n")
    folder.ok("init", "--title", "Moss: notes", "--hook", "--pages")
    return folder


def test_a_new_record_takes_drafts_that_point_to_its_schemas(started):
    drafts = [
        started.json("new", "work", "--title", "No"),
        started.json("new", "note", "--work", "lit-1"),
        started.json("new", "row", "--id", "Sponge"),
    ]
    assert [draft["id"] for draft in drafts] == ["LIT-1", "NOTE-1", "ROW-sponge"]
    assert started.findings() == []
    for draft in drafts:
        schema = re.search(r"\$schema=(\S+)", started.read(draft["path"]))[1]
        assert (started.path(draft["path"]).parent / schema).is_file()
    assert started.run("new", "row", "--id", "sponge").code == 1


def test_init_writes_the_title_and_a_workflow_that_validates(started):
    assert started.json("render")["title"] == "Moss: notes"
    workflow = yaml.safe_load(started.read(".github/workflows/record.yml"))
    steps = workflow["jobs"]["validate"]["steps"]
    assert any("record validate --since" in step.get("run", "") for step in steps)


def test_init_leaves_the_files_that_exist_alone(started):
    assert started.read(".gitignore") == "mine\n"
    assert started.json("init")["files"] == []
