"""Exporting a record as an Obsidian vault, and importing the vault again."""

import random

import pytest
from edits import rich_record
from generate import in_some_style
from samples import AWKWARD, OWN_KINDS
from support import Folder, seeds

from record.engine.loader import load

# Texts that could be mistaken for the vault's own markup.
AWKWARD_SECTIONS = [
    *AWKWARD,
    "[[LIT-1]]",
    "## Not a section\n\n| a | NOTE-1 C1 |\n",
    "%% summary %%\n\n",
]


@pytest.fixture
def vault(tmp_path):
    return Folder(tmp_path / "vault")


@pytest.fixture
def second_record(tmp_path):
    folder = Folder(tmp_path / "second")
    folder.write("record.yaml", "format: 1\n")
    return folder


def export(folder, vault):
    return folder.run("export", "--format", "markdown", "-o", vault.root)


def assert_survives_the_round_trip(folder, vault, second_record):
    assert export(folder, vault).code == 0
    second_record.ok("import", vault.root)
    original = load(folder.root)
    copy = load(second_record.root)
    assert copy.settings == original.settings
    assert set(copy.outlines) == set(folder.entries())
    for entry_id in copy.outlines:
        assert copy.entry(entry_id) == original.entry(entry_id)


def test_the_example_record_comes_back_the_same_from_a_vault(example, vault, second_record):
    assert_survives_the_round_trip(example, vault, second_record)

    page = vault.read("readings/NOTE-306.md")
    assert page.startswith("---\n")
    assert "work: '[[LIT-347]]'" in page
    assert "\n## Claims\n" in page
    assert "\nsections:" not in page


@pytest.mark.parametrize("seed", seeds(usual=2, long=6))
def test_a_random_record_comes_back_the_same_from_a_vault(empty, vault, second_record, seed):
    rng = random.Random(seed)
    entries = rich_record(seed)
    entries["THEORY-1"] = {
        "id": "THEORY-1",
        "date": "2026-03-01",
        "title": "T",
        "status": "active",
        "source": ["LIT-1", "NOTE-1.C1"],
    }
    empty.write("record.yaml", OWN_KINDS)
    for entry_id, entry in entries.items():
        more_sections = {"More": rng.choice(AWKWARD_SECTIONS), "Last": "See row 1.\n"}
        entry["sections"] = entry.get("sections", {}) | more_sections
        empty.write(entry_id, in_some_style(entry, rng))

    assert_survives_the_round_trip(empty, vault, second_record)

    assert "# top" in second_record.read("LIT-1")


def test_an_export_never_replaces_a_page_that_was_edited_in_the_vault(moss, vault):
    export(moss, vault)
    vault.replace("NOTE-4.md", "between shoots.", "as Vale says.")

    assert "would replace edits in" in export(moss, vault).err
    assert "as Vale says." in vault.read("NOTE-4.md")


def test_an_edit_to_a_pages_text_is_imported_from_the_vault(moss, vault, second_record):
    export(moss, vault)
    vault.replace("NOTE-4.md", "between shoots.", "as [[LIT-7|Vale]] says.")
    second_record.ok("import", vault.root)
    assert "as Vale (LIT-7) says." in second_record.read("NOTE-4")


def test_an_edit_to_the_items_listed_below_a_pages_text_is_refused(moss, vault, second_record):
    export(moss, vault)
    second_record.ok("import", vault.root)
    vault.replace("NOTE-4.md", "**C1** Cushions", "**C1** Mats")
    assert "is not read back" in second_record.run("import", vault.root).out
