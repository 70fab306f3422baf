"""Starting a record, knowing who writes, undoing, and committing."""

import os
import shlex

import pytest
from desks import assert_fit_for_people
from playwright.sync_api import expect
from support import COMMAND, PROJECT, TODAY, Folder, long_run

from record.model.errors import RecordError
from record.operations.set import Set
from record.service.desk import committing, ideas
from record.service.desk.folders import AllowedFolders, FolderNotAllowed
from record.service.desk.keeping import Keeping
from record.service.desk.session import Desk
from record.service.transactions import write


@long_run
def test_a_record_is_started_in_an_empty_folder_without_git(tmp_path, desk_on, monkeypatch):
    # A folder of other notes, further up, is no record.
    (tmp_path / "notes").mkdir()
    folder = Folder(tmp_path / "thèse")
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", str(tmp_path / "nowhere"))
        desk = desk_on(folder)
    page = desk.open()
    assert_fit_for_people(page)
    page.keyboard.type("Green: roofs")
    page.get_by_label("Your name").fill("Inès Vale")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Add the papers that you read")
    expect(page.get_by_role("banner")).to_contain_text("Green: roofs")
    desk.call("ideas/add", title="Moss")
    assert folder.entries()["ROW-1"]["by"] == "ines"
    assert folder.errors() == []

    desk.stop()
    desk.start()
    assert desk.call("frame/status")["person"] == "Inès Vale"


@long_run
def test_it_asks_who_is_writing_and_takes_no_agent(moss, desk_on):
    moss.append("record.yaml", "contributors: {ann: {name: Ann Doe}, bot: {agent: true}}\n")
    assert "the desk is for people" in moss.run("desk", "--no-browser", "--by", "bot").err
    desk = desk_on(moss)
    assert desk.call("frame/status")["choose_from"] == {"ann": "Ann Doe"}
    desk.refusal("frame/introduce", person="bot")
    desk.call("frame/introduce", name="Ann Other")
    desk.call("ideas/add", title="Ferns")
    assert moss.entries()["ROW-13"]["by"] == "ann2"


def test_undo_stops_at_a_file_that_changed_since_or_has_a_past(moss):
    desk = Desk(moss.root)
    before = moss.files()
    ideas.add_idea(desk, ideas.AddIdea(title="Ferns"))
    after = moss.files()

    path = "notes/rows/ROW-13.yaml"
    as_written = moss.read(path)
    moss.append(path, "# Mine.\n")
    with pytest.raises(RecordError, match="has changed since"):
        desk.undo()
    assert moss.read(path).endswith("# Mine.\n")

    moss.write(path, as_written)
    desk.service.today = lambda: "2999-01-01"
    with pytest.raises(RecordError, match="part of the record's history"):
        desk.undo()
    desk.service.today = lambda: TODAY
    desk.undo()
    assert moss.files() == before
    assert desk.redo() == "Add the idea “Ferns”"
    assert moss.files() == after


def test_undo_spares_an_edit_that_came_between_two_writes_of_one_act(moss):
    desk = Desk(moss.root)
    with desk.act("Mend it twice") as options:
        write(desk.service, Set("LIT-7.volume", "3"), options)
        moss.append("LIT-7", "# Mine.\n")
        write(desk.service, Set("LIT-7.issue", "4"), options)
    with pytest.raises(RecordError, match="has changed since"):
        desk.undo()
    assert "# Mine." in moss.read("LIT-7")


def test_other_files_among_the_entries_are_not_committed(moss):
    desk = Desk(moss.commit().root)
    moss.write("notes/diary.md", "Private.")
    ideas.add_idea(desk, ideas.AddIdea(title="Ferns"))
    assert [thing.name for thing in committing.uncommitted(desk).things] == ["“Ferns”"]
    committing.commit(desk, committing.Commit("Think of ferns"))
    assert moss.git("status", "--porcelain").stdout == "?? notes/diary.md\n"


@long_run
def test_it_commits_its_own_files_through_the_hook(moss, desk_on):
    moss.commit()
    hook = moss.root / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\necho 'Not on a Friday.'\nexit 1\n")
    hook.chmod(0o755)
    moss.write("thesis.tex", "Mine.")
    moss.git("add", "thesis.tex")
    desk = desk_on(moss)
    page = desk.open("ideas")
    expect(page.get_by_role("button", name="All committed")).to_be_disabled()
    desk.call("ideas/add", title="Ferns")
    page.get_by_role("button", name="1 uncommitted").click()
    expect(page.get_by_role("dialog")).to_contain_text("new “Ferns”")
    page.keyboard.type("Think of ferns")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Not on a Friday.")).to_be_visible()
    assert_fit_for_people(page)

    validate = shlex.join(["env", f"PYTHONPATH={PROJECT}", *COMMAND, "validate", "--staged"])
    hook.write_text(f"#!/bin/sh\n{validate}\n")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("button", name="All committed")).to_be_visible()
    shown = moss.git("show", "--name-only", "--format=%s").stdout
    assert shown.split("\n") == ["Think of ferns", "", "notes/rows/ROW-13.yaml", ""]
    assert moss.git("status", "--porcelain").stdout == "A  thesis.tex\n"


@long_run
def test_a_silent_edit_is_not_committed_even_with_no_hook(moss, desk_on):
    desk = desk_on(moss.commit())
    moss.replace("NOTE-4", "twenty", "twelve")
    message = desk.refusal("frame/commit", message="Quietly")["message"]
    assert "the claim “Cushions hold twelve" in message
    assert "record " not in message
    assert moss.git("rev-list", "--count", "HEAD").stdout == "1\n"


def test_a_folder_outside_the_record_is_asked_about_once(empty, tmp_path):
    def folders(root):
        return AllowedFolders(root, Keeping(root))

    outside = tmp_path / "elsewhere"
    outside.mkdir()
    os.symlink(outside / "a.pdf", empty.root / "link.pdf")
    folders(empty.root).require(empty.root / "papers/a.pdf")
    with pytest.raises(FolderNotAllowed) as asked:
        folders(empty.root).require(empty.root / "link.pdf")
    assert asked.value.folder == outside
    folders(empty.root).allow(outside)
    folders(empty.root).require(outside / "b.pdf")

    # Somebody else's yes does not come with their record.
    elsewhere = empty.root.rename(tmp_path / "sent on")
    with pytest.raises(FolderNotAllowed):
        folders(elsewhere).require(outside / "b.pdf")


@long_run
def test_a_large_record_misses_no_write_made_elsewhere(moss, desk_on):
    for number in range(100, 650):
        moss.write(f"LIT-{number}", f"id: LIT-{number}\ndate: 2026-01-01\ntitle: Work {number}\n")
    desk = desk_on(moss)
    for round_number in range(3):
        own = desk.call("ideas/add", title="From the desk")
        other = moss.json("new", "row", "--title", "By command", "--verdict", "open", "--ready")
        assert (own, other["id"]) == (
            f"ROW-{13 + 2 * round_number}",
            f"ROW-{14 + 2 * round_number}",
        )

    # A write that was refused leaves nothing behind.
    desk.refusal("library/mend", work="LIT-100", values={"title": "New", "key": "vale2019water"})
    assert desk.call("library/open", work="LIT-100")["values"]["title"] == "Work 100"
    page = desk.open("library?work=LIT-100")
    moss.replace("LIT-100", "Work 100", "Edited in place")
    expect(page.get_by_role("heading", name="Edited in place")).to_be_visible()
    expect(page.get_by_text("Page 1 of 12")).to_be_visible()
