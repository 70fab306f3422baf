"""No output destroys a file that the tool did not write."""

import os
import shutil

import pytest
from samples import OWN_KINDS
from support import Folder

MINE = "@book{mine, title={Kept by hand}}\n"
EXPORT = ("export", "-o", "refs.bib")


def copies(folder):
    return {name: data.decode() for name, data in folder.files("").items() if name.endswith(".bak")}


@pytest.mark.parametrize("command", ["export", "render", "graph"])
def test_a_replaced_file_is_kept_beside_the_output_and_named(moss, command):
    moss.write("out.txt", MINE).chmod(0o600)
    assert "kept what it held as out.txt.bak" in moss.ok(command, "-o", "out.txt").err
    assert "Vale" in moss.read("out.txt")
    assert copies(moss) == {"out.txt.bak": MINE}
    assert moss.path("out.txt.bak").stat().st_mode & 0o777 == 0o600


def test_a_copy_never_replaces_an_earlier_one_or_follows_a_link(moss):
    moss.write("refs.bib.bak", "Older.")
    moss.path("refs.bib.2.bak").symlink_to("nowhere")
    moss.write("refs.bib", MINE)
    moss.ok(*EXPORT)
    assert copies(moss) == {"refs.bib.bak": "Older.", "refs.bib.3.bak": MINE}
    assert not moss.path("nowhere").exists()


def test_exporting_again_makes_a_copy_only_of_edited_output(moss):
    moss.ok(*EXPORT)
    moss.replace("LIT-7", "Water", "Rain")
    assert moss.ok(*EXPORT).err == ""
    shutil.rmtree(moss.path(".record-cache"))
    assert moss.ok(*EXPORT).err == ""
    assert copies(moss) == {}
    moss.append("refs.bib", MINE)
    moss.ok(*EXPORT)
    assert moss.read("refs.bib.bak").endswith(MINE)


def test_nothing_is_replaced_if_no_copy_can_be_made(moss):
    longest_name = "a" * 251 + ".bib"
    moss.write(longest_name, MINE)
    assert "is left as it was" in moss.run("export", "-o", longest_name).err
    assert moss.read(longest_name) == MINE


@pytest.mark.parametrize(
    "path",
    [
        "notes/../record.yaml",
        "Notes/lit-7.YAML",
        "notes/new.yaml",
        "link/LIT-7.yaml",
        "hard.txt",
        "outside/idea.txt",
        "papers/vale.txt",
        "soft.txt",
        "../other/notes/LIT-1.yaml",
    ],
)
def test_output_never_replaces_an_entry_the_settings_or_a_paper(moss, path):
    moss.write("papers/vale.txt", "Cushions hold water.")
    moss.append("LIT-7", "file: papers/vale.txt\n")
    moss.path("soft.txt").symlink_to("papers/vale.txt")
    moss.path("link").symlink_to("notes")
    os.link(moss.path("NOTE-4"), moss.path("hard.txt"))
    moss.path("ROW-13").symlink_to(moss.write("outside/idea.txt", "id: ROW-13\ndraft: true\n"))
    moss.write("../other/record.yaml", "format: 1\n")

    def user_files():
        return {name: data for name, data in moss.files("..").items() if "-cache" not in name}

    before = user_files()
    assert "write to another file" in moss.run("render", "-o", path).err
    assert user_files() == before


def test_schema_keeps_a_hand_written_file_and_no_copy_of_its_own(tmp_path):
    folder = Folder(tmp_path / "fresh")
    folder.ok("init")
    folder.write("schemas/row.schema.json", "{}")
    folder.write("record.yaml", OWN_KINDS)
    assert "row.schema.json.bak" in folder.ok("schema").err
    folder.write("record.yaml", "format: 1\n")
    folder.ok("schema")
    assert copies(folder) == {"schemas/row.schema.json.bak": "{}"}


def test_with_no_cache_schema_still_tells_its_own_files_from_an_edited_one(moss):
    moss.write("record.yaml", OWN_KINDS)
    moss.ok("schema")
    shutil.rmtree(moss.path(".record-cache"))
    edited = moss.read("schemas/row.schema.json").replace("false", "true", 1)
    moss.write("schemas/row.schema.json", edited)
    note_schema = moss.path("schemas/note.schema.json")
    note_schema.write_bytes(note_schema.read_bytes().replace(b"\n", b"\r\n"))
    moss.write("record.yaml", "format: 1\nkinds: {THEORY: {fields: {mood: {}}}}\n")

    moss.ok("schema")

    assert copies(moss) == {"schemas/row.schema.json.bak": edited}


@pytest.mark.parametrize("ignored", ["papers/vale.txt", "notes/LIT-8.yaml"])
def test_a_merge_never_replaces_a_file_that_git_ignores(moss, ignored):
    moss.commit().git("switch", "-c", "side")
    moss.write(ignored, "id: LIT-8\ndate: 2026-04-01\ntitle: Theirs\n")
    moss.commit().git("switch", "main")
    moss.write(".git/info/exclude", ignored)
    moss.write(ignored, "id: LIT-8\ndate: 2026-04-02\ntitle: Mine\n")
    assert f"would replace {ignored}" in moss.run("merge", "side").err
    assert "Mine" in moss.read(ignored)
