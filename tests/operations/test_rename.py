"""`record rename`."""

import pytest
from support import WHY, WORK

CITING_WORK = """\
id: LIT-70
date: 2026-03-02
title: On LIT-7
cites: lit-7
allow: {anachronism LIT-7: So.}
"""
CORRECTION_WITHIN_AN_ID = """\
corrections:
  - {id: K1, date: 2026-04-01, target: B1.text, kind: wording, was: 6, now: 7, why: x}
"""


def test_rename_changes_an_id_everywhere_and_nothing_else(moss):
    moss.replace("NOTE-4", "shoots.", "shoots: LIT-07, `LIT-7`, ANTH-LIT-7, LIT-70 and row 12.")
    moss.add(CITING_WORK)
    moss.ok("correct", "NOTE-4.B1", "--was", "here", "--now", "in LIT-7", *WHY)
    moss.ok("correct", "ROW-12.P1.cites", "--now", "LIT-70", *WHY)
    moss.ok("rename", "LIT-7", "LIT-vale")
    moss.ok("rename", "ROW-12", "ROW-3")

    assert "shoots: LIT-vale, `LIT-7`, ANTH-LIT-7, LIT-70 and row 3." in moss.read("NOTE-4")
    entries = moss.entries()
    assert entries["NOTE-4"]["corrections"][0]["now"] == "in LIT-vale"
    assert entries["NOTE-4"]["bearings"][0]["row"] == "3"
    assert entries["ROW-3"]["corrections"][0]["was"] == ["LIT-vale"]
    assert entries["LIT-vale"]["aliases"] == ["LIT-7"]
    assert moss.read("LIT-70").endswith(
        "title: On LIT-7\ncites: LIT-vale\nallow: {anachronism LIT-vale: So.}\n"
    )
    assert moss.errors() == []
    assert moss.path("LIT-vale").exists()
    assert moss.json("show", "LIT-7")["id"] == "LIT-vale"


@pytest.mark.parametrize(("new", "code"), [("LIT-7", 1), ("NOTE-9", 2), ("../x", 2)])
def test_rename_refuses_an_alias_of_another_entry_and_an_id_of_the_wrong_form(moss, new, code):
    moss.add(CITING_WORK)
    moss.ok("rename", "LIT-7", "LIT-vale")
    assert moss.run("rename", "LIT-70", new).code == code


@pytest.mark.parametrize(
    "place",
    [
        "Table 2, row 12",
        "Tab. S1 (row 12)",
        "row 12 of Table 3",
        "row 12, column 2",
        "the matrix's row 12",
    ],
)
def test_renaming_a_row_leaves_the_rows_of_tables_alone(moss, place):
    moss.replace("NOTE-4", "between shoots.", f"between shoots, says {place}. So row 12 holds.")
    moss.replace("NOTE-4", "support: Table 2", "support: p. 3, row 12")
    moss.ok("rename", "ROW-12", "5")
    assert f"says {place}. So row 5 holds." in moss.read("NOTE-4")
    assert "p. 3, row 12" in moss.read("NOTE-4")


def test_an_item_cannot_be_renamed(moss):
    moss.ok("correct", "ROW-12.verdict", "--now", "open", *WHY)
    before = moss.files()
    result = moss.run("rename", "ROW-12.K1", "K9")
    assert result.code == 2
    assert "only an entry can be renamed" in result.err
    assert moss.files() == before


@pytest.mark.parametrize("new", ["LIT-lichen", "LIT-70"])
def test_a_correction_within_an_id_neither_blocks_a_rename_nor_changes_the_past(moss, new):
    moss.add({"id": "LIT-6", "date": "2026-03-01", "title": "Ferns"})
    moss.replace("NOTE-4", "measured here", "as in LIT-7")
    moss.append("NOTE-4", CORRECTION_WITHIN_AN_ID)
    moss.commit().ok("rename", "LIT-7", new)
    past = moss.json("show", "NOTE-4.B1", "--as-of", "2026-03-31")
    assert past["text"] == "The mechanism is as in LIT-6."
    assert f"work: {new}" in moss.read("NOTE-4")
    assert moss.silent() == []


def test_one_of_two_files_that_share_an_id_is_renamed_by_its_path(moss):
    moss.write("notes/ferns.yaml", "id: LIT-7\ndate: 2026-03-09\ntitle: Ferns\n")
    (finding,) = moss.commit().errors()
    assert "notes/ferns.yaml" in finding["message"]
    assert "notes/LIT-7.yaml" in finding["message"]
    assert moss.run("rename", "LIT-7", "LIT-8").code == 2

    renamed = moss.json("rename", "notes/ferns.yaml", "LIT-8")
    assert renamed["unattributed"] == ["notes/NOTE-4.yaml:4", "notes/ROW-12.yaml:9"]
    assert "aliases" not in moss.read("notes/ferns.yaml")
    assert moss.read("LIT-7") == WORK
    assert moss.silent() == []
    assert moss.errors() == []
