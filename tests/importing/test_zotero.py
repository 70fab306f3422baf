"""Importing Zotero's data folder. Each test runs on a database of our own, and on a real one."""

import json
import sqlite3
import subprocess
import sys

import pytest
from pdfs import pdf
from support import needs_shared
from zotero import empty_folder, real_folder

PAPER = pdf((["Ferns on walls", "Walls hold water for a day. Ferns do not."], []), first_label=41)
# It stands in for Zotero: it holds the lock, and has written a change that it has not committed.
LOCK_HOLDER = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("PRAGMA locking_mode = EXCLUSIVE")
database.execute(f"PRAGMA journal_mode = {sys.argv[2]}")
database.execute("PRAGMA cache_size = 1")
database.execute("UPDATE itemDataValues SET value = 'Committed' WHERE value = 'Ferns on walls'")
database.execute("BEGIN")
database.execute("UPDATE itemDataValues SET value = 'Unfinished' WHERE value = 'Committed'")
database.execute("CREATE TABLE filler AS SELECT zeroblob(2000000)")
print("ready", flush=True)
sys.stdin.read()
"""


@pytest.fixture(params=["our own", pytest.param("real", marks=needs_shared)])
def zotero(request, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    if request.param == "real":
        folder = real_folder(tmp_path / "Zotero")
        folder.run("INSERT INTO deletedItems (itemID) SELECT itemID FROM items")
    else:
        folder = empty_folder(tmp_path / "Zotero")
    yield folder
    folder.database.close()


@pytest.fixture
def ferns(zotero):
    item = zotero.item(title="Ferns on walls", date="2012-05-00 May 2012", volume=7)
    zotero.creator(item, "Ana", "Ode")
    return item


def titles(folder):
    return sorted(entry["title"] for entry in folder.entries().values() if "title" in entry)


def claims(folder, note="NOTE-1"):
    return [(claim["statement"], claim["support"]) for claim in folder.json("show", note)["claims"]]


@needs_shared
def test_the_real_folder_comes_in_whole_and_is_not_touched(empty, tmp_path):
    real_folder(tmp_path / "Zotero").database.close()
    before = {path: path.read_bytes() for path in (tmp_path / "Zotero").rglob("*.*")}
    assert empty.json("import", str(tmp_path / "Zotero"))["added"] == 5
    works = empty.entries()
    assert works["LIT-2"]["authors"] == ["De Lellis, Camillo", "Székelyhidi, László"]
    assert (works["LIT-2"]["published"], works["LIT-1"]["published"]) == ("2009-11-01", "2013-03")
    assert works["LIT-2"]["venue"] == "Annals of Mathematics"
    assert sum("file" in work for work in works.values()) == 4
    assert empty.errors() == []
    assert empty.json("import", str(tmp_path / "Zotero"), "--update")["files"] == []
    assert {path: path.read_bytes() for path in (tmp_path / "Zotero").rglob("*.*")} == before


def test_each_type_s_own_fields_and_roles_are_understood(empty, zotero):
    thesis = zotero.item("thesis", title="Roofs", university="Ghent", date="0000-00-00 in press")
    zotero.creator(thesis, "", "The Roof Group")
    zotero.creator(thesis, "Li", "Wei", "translator")
    zotero.tag(thesis, "moss, wet")
    patent = zotero.item("patent", title="A mat", extra="DOI: 10.5555/mat.1\nPMID: 77\nLent out.")
    zotero.creator(patent, "Bo", "de la Torre", "inventor")
    zotero.item("preprint", title="Bounds", archiveID="arXiv:1705.07809")
    zotero.item("book")
    report = empty.run("import", str(zotero.path), "--format", "json").json
    works = empty.entries()
    assert works["LIT-1"]["authors"] == [{"organization": "The Roof Group"}]
    assert (works["LIT-1"]["publisher"], works["LIT-1"]["tags"]) == ("Ghent", ["moss, wet"])
    assert works["LIT-1"]["extra"] == {"date-as-given": "in press", "translator": "Li Wei"}
    assert works["LIT-2"]["authors"] == ["de la Torre, Bo"]
    assert "Lent out" not in str(works)
    assert (works["LIT-2"]["doi"], str(works["LIT-2"]["pmid"])) == ("10.5555/mat.1", "77")
    assert str(works["LIT-3"]["arxiv"]) == "1705.07809"
    assert [(problem["path"], problem["message"]) for problem in report["problems"]] == [
        ("zotero://select/library/items/KEY00003", "skipped: it has no title; add one")
    ]


def test_a_key_comes_from_its_field_from_extra_or_from_better_bibtex(empty, zotero):
    zotero.item(title="One", citationKey="native", extra="Citation Key: older")
    zotero.item(title="Two", extra="Citation Key: pinned")
    third = zotero.item(title="Three")
    keys = sqlite3.connect(zotero.path / "better-bibtex.sqlite", isolation_level=None)
    keys.execute("CREATE TABLE citationkey (itemID, itemKey, libraryID, citationKey, pinned)")
    keys.execute("INSERT INTO citationkey VALUES (?, ?, 1, 'made', 0)", (third, zotero.keys[third]))
    keys.close()
    empty.ok("import", str(zotero.path))
    assert [work["key"] for work in empty.entries().values()] == ["native", "pinned", "made"]


def test_the_bin_feeds_and_notes_stay_behind(empty, zotero, ferns):
    zotero.bin(zotero.item(title="Secret work"))
    zotero.insert("libraries", libraryID=5, type="feed", editable=0, filesEditable=0)
    zotero.item(title="Secret news", library=5)
    zotero.insert("itemNotes", itemID=zotero.item("note"), parentItemID=ferns, note="Secret note")
    zotero.bin(zotero.annotate(zotero.attach(ferns, "storage:a.pdf", PAPER), "Secret words"))
    binned = zotero.attach(ferns, "storage:Secret.pdf", PAPER)
    zotero.annotate(binned, "Secret too")
    zotero.bin(binned)
    empty.ok("import", str(zotero.path))
    assert list(empty.entries()) == ["LIT-1"]
    assert "Secret" not in str(empty.files())


def test_highlights_become_claims_in_the_order_of_reading(empty, zotero, ferns):
    zotero.attach(ferns, "storage:older.pdf", pdf((["Another version"], [])))
    paper = zotero.attach(ferns, "storage:a.pdf", PAPER)
    zotero.annotate(paper, "Ferns do not.", "Only <b>10<sup>-8</sup></b> g.", kind=5, offset=40)
    zotero.annotate(paper, "Walls hold <i>water</i>", label="", offset=15)
    zotero.annotate(paper, None, "Ask about roofs.", kind=2)
    zotero.annotate(paper, None, kind=4)
    empty.ok("import", str(zotero.path))
    assert empty.json("show", "LIT-1")["file"] == "~/Zotero/storage/KEY00002/a.pdf"
    assert claims(empty) == [("Walls hold water", "p. 1"), ("Only 10⁻⁸ g.", "p. 41")]
    assert empty.json("show", "NOTE-1")["sections"][0]["text"] == "p. 41: Ask about roofs.\n"
    assert empty.json("show", "NOTE-1.C2")["quotation"]["found"]
    assert empty.json("import", str(zotero.path), "--update")["files"] == []


def test_what_others_marked_in_a_group_is_not_filed_as_yours(empty, zotero):
    zotero.insert("libraries", libraryID=2, type="group", editable=1, filesEditable=1)
    zotero.insert("groups", groupID=90, libraryID=2, name="Lab", description="", version=1)
    zotero.insert("settings", setting="account", key="userID", value=11)
    zotero.item(title="Mine alone")
    paper = zotero.attach(zotero.item(title="Shared", library=2), "storage:a.pdf", PAPER)
    zotero.insert("groupItems", itemID=zotero.annotate(paper, "Walls hold"), createdByUserID=11)
    zotero.insert("groupItems", itemID=zotero.annotate(paper, "Ferns do"), createdByUserID=12)
    assert "left out 1 highlight" in empty.ok("import", str(zotero.path), "--collection", "lab").out
    assert (titles(empty), claims(empty)) == (["Shared"], [("Walls hold", "p. 41")])


def test_linked_files_are_found_and_absent_ones_are_named(empty, zotero, tmp_path):
    base = tmp_path / "My papers"
    base.mkdir()
    for name in ("a.pdf", "b.pdf"):
        (base / name).write_bytes(PAPER)
    profile = tmp_path / ".zotero/zotero/x.default"
    profile.mkdir(parents=True)
    preference = f'user_pref("extensions.zotero.baseAttachmentPath", {json.dumps(str(base))});\n'
    (profile / "prefs.js").write_text(preference)
    (base / "in").mkdir()
    (base / "in/c.pdf").write_bytes(PAPER)
    from_windows = "attachments:in\\c.pdf"
    for path in (str(base / "a.pdf"), "attachments:b.pdf", "storage:unsynced.pdf", from_windows):
        zotero.attach(zotero.item(title=path[-9:]), path)
    assert "no PDF was found on this machine for LIT-3" in empty.ok("import", str(zotero.path)).out
    files = [work.get("file") for work in empty.entries().values()]
    assert files == ["~/My papers/a.pdf", "~/My papers/b.pdf", None, "~/My papers/in/c.pdf"]


def test_a_pdf_that_belongs_to_no_item_is_a_work_too(empty, zotero):
    zotero.annotate(zotero.attach(None, "storage:a.pdf", PAPER), "Walls hold")
    empty.ok("import", str(zotero.path))
    assert (titles(empty), claims(empty)) == (["Ferns on walls"], [("Walls hold", "p. 41")])
    assert empty.json("import", str(zotero.path))["files"] == []


def test_a_collection_comes_with_those_within_it(empty, zotero):
    thesis = zotero.collection("Thesis", zotero.item(title="Top"))
    zotero.collection("Methods", zotero.item(title="Within"), parent=thesis)
    binned = zotero.collection("Old", zotero.item(title="Binned"), parent=thesis)
    zotero.insert("deletedCollections", collectionID=binned)
    zotero.collection("Methods", zotero.item(title="Other"), parent=zotero.collection("Thesis 2"))
    for name, cure in [("methods", "Thesis 2/Methods or Thesis/Methods"), ("Thess", "mean Thesis")]:
        assert cure in empty.run("import", str(zotero.path), "--collection", name).err
    empty.ok("import", str(zotero.path), "--collection", "thesis")
    assert titles(empty) == ["Top", "Within"]


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_a_library_that_is_open_gives_what_was_committed(empty, zotero, ferns, journal):
    zotero.database.close()
    command = [sys.executable, "-c", LOCK_HOLDER, zotero.path / "zotero.sqlite", journal]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"ready\n"
        empty.ok("import", str(zotero.path))
    assert titles(empty) == ["Committed"]


def test_a_file_that_is_no_zotero_database_is_refused(empty):
    empty.write("Zotero/zotero.sqlite", "Not a database. " * 100)
    assert "is damaged, or is not from Zotero" in empty.run("import", "Zotero").err
    assert "goes with Zotero's data folder" in empty.run("import", ".", "--collection", "x").err


def test_update_follows_zotero_and_leaves_what_was_changed_here(empty, zotero, ferns):
    empty.ok("import", str(zotero.path))
    empty.ok("set", "LIT-1.date", "2026-01-01")
    empty.ok("set", "LIT-1.volume", "70")
    empty.ok("set", "LIT-1.tags", "mine")
    empty.commit()
    zotero.set(ferns, title="Ferns upon walls", date="2011-00-00 2011", citationKey="new")
    zotero.tag(ferns, "theirs")
    waiting = empty.run("import", str(zotero.path))
    assert (waiting.code, titles(empty)) == (1, ["Ferns on walls"])
    assert "LIT-1 has changed in Zotero, in its title, published" in waiting.out

    assert empty.json("import", str(zotero.path), "--update")["updated"] == ["LIT-1"]
    work = empty.json("show", "LIT-1")
    assert (work["title"], work["published"], work["volume"]) == ("Ferns upon walls", "2011", "70")
    assert (work["key"], work["tags"]) == ("ode2012ferns", ["mine", "theirs"])
    assert empty.json("show", "new")["id"] == "LIT-1"
    assert empty.silent() == []
    assert empty.json("import", str(zotero.path), "--update")["files"] == []

    zotero.set(ferns, volume=8)
    clash = empty.run("import", str(zotero.path), "--update")
    assert (clash.code, empty.json("show", "LIT-1")["volume"]) == (1, "70")
    assert "LIT-1.volume was changed both here and there" in clash.out
    zotero.bin(ferns)
    assert "in Zotero's bin, but kept here: LIT-1" in empty.ok("import", str(zotero.path)).out


def test_a_held_work_is_matched_filled_and_known_again(moss, zotero):
    item = zotero.item(title="Another spelling", DOI="10.5555/moss.7")
    assert moss.json("import", str(zotero.path))["matched"] == 1
    zotero.run("DELETE FROM itemData WHERE fieldID = ?", zotero.field_id("DOI"))
    zotero.attach(item, "storage:a.pdf", PAPER)
    assert moss.run("import", str(zotero.path), "--format", "json").json["added"] == 0
    work = moss.json("show", "LIT-7")
    assert (work["title"][:5], work["doi"], work["file"][-5:]) == (
        "Water",
        "10.5555/moss.7",
        "a.pdf",
    )


def test_works_that_were_combined_stay_one(empty, zotero, ferns):
    zotero.item(title="Ferns upon walls")
    empty.ok("import", str(zotero.path))
    empty.ok("combine", "LIT-2", "LIT-1")
    assert empty.json("import", str(zotero.path), "--update")["files"] == []


def test_a_file_that_is_not_on_this_machine_changes_nothing(empty, zotero, ferns):
    zotero.attach(ferns, "storage:a.pdf", PAPER)
    empty.ok("import", str(zotero.path))
    next(zotero.path.rglob("a.pdf")).unlink()
    assert empty.json("import", str(zotero.path), "--update")["files"] == []


def test_a_preprint_that_is_published_keeps_its_first_date(empty, zotero):
    item = zotero.item("preprint", title="Bounds", archiveID="arXiv:1705.07809", date="2017")
    empty.ok("import", str(zotero.path))
    zotero.run("DELETE FROM itemData WHERE fieldID = ?", zotero.field_id("archiveID"))
    zotero.run("UPDATE items SET itemTypeID = ?", zotero.type_id("journalArticle"))
    zotero.set(item, publicationTitle="Roofs", date="2019-00-00 2019")
    empty.ok("import", str(zotero.path), "--update")
    work = empty.json("show", "LIT-1")
    assert (work["published"], work["venue"], work["arxiv"]) == ("2017", "Roofs", "1705.07809")
    assert str(empty.entries()["LIT-1"]["venue_date"]) == "2019"


def test_update_follows_highlights_but_keeps_what_was_worked_on(empty, zotero, ferns):
    paper = zotero.attach(ferns, "storage:a.pdf", PAPER)
    reworded = zotero.annotate(paper, "Walls", "First thought.", offset=1)
    dropped = zotero.annotate(paper, "hold water", offset=2)
    graded = zotero.annotate(paper, "a day", offset=3)
    empty.ok("import", str(zotero.path))
    empty.ok("set", "NOTE-1.C3.strength", "weak")
    zotero.run("UPDATE itemAnnotations SET comment = 'Second.' WHERE itemID = ?", reworded)
    zotero.bin(dropped)
    zotero.bin(graded)
    before = empty.files()
    assert empty.run("import", str(zotero.path)).code == 1
    assert empty.files() == before
    assert "NOTE-1.C3 is gone from Zotero" in empty.ok("import", str(zotero.path), "--update").out
    assert claims(empty) == [("Second.", "p. 41"), ("a day", "p. 41")]
    assert empty.json("import", str(zotero.path), "--update")["problems"] == []
