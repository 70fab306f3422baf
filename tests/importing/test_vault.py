"""Exporting a record as an Obsidian vault, and importing the vault again."""

import random
import shutil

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


def test_an_export_removes_only_its_own_page_of_an_entry_that_is_gone(moss, vault, second_record):
    second_record.add("id: LIT-1\ndate: 2026-01-01\ntitle: Ferns\n")
    second_record.ok("export", "--format", "markdown", "-o", vault.path("ferns"))
    export(moss, vault)
    vault.write("as sent/NOTE-4.md", vault.read("NOTE-4.md"))
    moss.ok("schema", "-o", vault.root)
    before = set(vault.files(""))
    moss.ok("rename", "NOTE-4", "NOTE-5")
    assert export(moss, vault).code == 0
    assert set(vault.files("")) == before - {"NOTE-4.md"} | {"NOTE-5.md"}


def test_an_export_never_replaces_another_records_page(moss, vault, second_record):
    second_record.add("id: LIT-7\ndate: 2026-03-02\ntitle: Ferns\n")
    export(second_record, vault)
    before = vault.files("")
    assert "another record's pages" in export(moss, vault).err
    assert vault.files("") == before


def test_an_export_never_replaces_edited_settings(moss, vault):
    export(moss, vault)
    vault.append("record-settings.yaml", "title: Mine\n")
    assert "record-settings.yaml" in export(moss, vault).err
    assert "Mine" in vault.read("record-settings.yaml")


def test_an_export_that_has_forgotten_its_pages_keeps_copies_and_removes_none(moss, vault):
    export(moss, vault)
    shutil.rmtree(moss.path(".record-cache"))
    moss.replace("LIT-7", "Water", "Rain")
    moss.ok("rename", "NOTE-4", "NOTE-5")
    assert "NOTE-4.md" in export(moss, vault).err
    assert "Rain" in vault.read("LIT-7.md")
    assert "Water" in vault.read("LIT-7.md.bak")
    assert vault.path("NOTE-4.md").exists()


def test_edits_to_a_page_are_imported_into_its_own_record(moss, vault):
    export(moss.commit(), vault)
    vault.replace("NOTE-4.md", "between shoots.", "among shoots.")
    vault.replace("NOTE-4.md", "statement: Cushions hold twenty", "statement: Cushions hold twelve")
    assert moss.json("import", vault.root)["updated"] == ["NOTE-4"]
    note = moss.entries()["NOTE-4"]
    assert "among shoots" in note["sections"]["Key insight"]
    assert "twelve" in note["claims"][0]["statement"]
    assert "# check this" in moss.read("NOTE-4")
    assert moss.silent() == []
    assert moss.json("import", vault.root)["updated"] == []
    assert export(moss, vault).code == 0
    assert "corrections" in vault.read("NOTE-4.md")


def test_a_comment_that_was_added_to_a_page_is_an_edit_too(moss, vault):
    moss.replace("NOTE-4", "sections:\n", "sections:\n  # Rough.\n")
    expected = moss.read("NOTE-4").replace("# check this", "# checked twice")
    export(moss, vault)
    vault.replace("NOTE-4.md", "# check this", "# checked twice")
    assert export(moss, vault).code == 1
    moss.ok("import", vault.root)
    assert moss.read("NOTE-4") == expected


@pytest.mark.parametrize("typed", ["between", "among"], ids=["unedited", "edited"])
def test_a_page_never_undoes_a_later_change_to_its_entry(moss, vault, typed):
    export(moss, vault)
    vault.replace("NOTE-4.md", "between", typed)
    moss.replace("NOTE-4", "Table 2", "Table 3")
    before = moss.files()
    assert "make the change there" in moss.run("import", vault.root).out
    assert moss.files() == before
