"""Importing luria's works and notes without their configuration."""

from imports import counts, import_path

MOSSES = """\
---
number: 10
title: Mosses
status: Unavailable
date: '2026-01-05'
published: '2019'
arxiv: 1705.07800
first_author: Vale
formerly: [LIT-tmp63648]
superseded_by: [LIT-011]
rivals: [THEORY-012]
---

# LIT-010: Mosses

By Ines Vale.
"""
MOSSES_AGAIN = """\
---
title: Mosses again
date: '2026-01-06'
extends: [LIT-tmp63648]
---
# LIT-011: Mosses again
"""
READING = """\
---
title: On mosses
paper: LIT-010
status: Skimmed
date: 2026-02-01
---
# NOTE-003: On mosses

<!-- luria: x -->

## Summary

See [LIT-011](../literature.d/LIT-011.md) and ADR-002.

*Corrected 2026-02-01 by NOTE-004: not so.*

## Bearing on the record

It touches rows 1, 4.

## Note of 2026-03-01: later

More.
"""


def import_three_entries(folder):
    folder.write("old/literature.d/LIT-010.md", MOSSES)
    folder.write("old/literature.d/LIT-011.md", MOSSES_AGAIN)
    folder.write("old/notes.d/NOTE-003.md", READING)
    return counts(import_path(folder, "old"))


def test_a_luria_work_keeps_its_id_former_ids_and_relations(empty):
    assert import_three_entries(empty) == {"added": 3}

    assert empty.findings() == []
    work = empty.json("show", "LIT-tmp63648")
    assert work["id"] == "LIT-10"
    assert work["status"] == "unreachable"
    assert work["arxiv"] == "1705.07800"
    assert work["extra"]["rivals"] == ["THEORY-012"]
    relations = empty.json("show", "LIT-11")["relations"]
    assert relations == {"extends": ["LIT-10"], "supersedes": ["LIT-10"]}


def test_a_luria_note_keeps_its_depth_corrections_and_bearings(empty):
    import_three_entries(empty)

    note = empty.json("show", "NOTE-3")
    assert note["work"] == "LIT-10"
    assert note["depth"] == "skim"
    assert note["sections"][0]["text"] == "See LIT-011 and ADR-002.\n"
    assert [(event["date"], event["place"], event["source"]) for event in note["history"]] == [
        ("2026-02-01", "NOTE-3.section-summary", "NOTE-4"),
        ("2026-03-01", "NOTE-3.note-of-2026-03-01-later", None),
    ]
    assert [bearing["row"] for bearing in note["bearings"]] == ["ROW-1", "ROW-4"]


def test_importing_luria_files_again_changes_nothing(empty):
    import_three_entries(empty)
    before = empty.files()
    assert import_three_entries(empty) == {"matched": 3}
    assert empty.files() == before


def test_a_work_whose_id_is_another_works_here_is_skipped_with_its_readings(moss):
    moss.write("old/LIT-007.md", "---\ntitle: Quite another\n---\n")
    moss.write("old/NOTE-001.md", "---\npaper: LIT-007\n---\n## A\n\nText.\n")
    before = moss.files()
    assert counts(import_path(moss, "old")) == {"skipped": 2}
    assert moss.files() == before


def test_a_held_work_gains_the_id_and_text_of_its_luria_twin(moss):
    work = "---\ntitle: Mosses\ndoi: 10.5555/moss.7\n---\n## Why\n\nIt matters.\n"
    moss.write("old/LIT-020.md", work)
    moss.write("old/NOTE-001.md", "---\npaper: LIT-020\n---\n## A\n\nText.\n")

    assert counts(import_path(moss, "old")) == {"added": 1, "matched": 1}

    held = moss.json("show", "LIT-20")
    assert held["id"] == "LIT-7"
    assert held["sections"][0]["text"] == "It matters.\n"
    assert len(held["readings"]) == 2


def test_a_second_luria_record_with_the_same_ids_is_not_taken_for_the_first(empty):
    empty.write("mosses/LIT-001.md", "---\ntitle: Mosses\n---\n")
    empty.write("ferns/LIT-001.md", "---\ntitle: Ferns\n---\n")
    assert counts(import_path(empty, "mosses")) == {"added": 1}
    assert counts(import_path(empty, "ferns")) == {"skipped": 1}


def test_a_luria_entry_of_an_undeclared_kind_is_not_taken_for_a_paper(empty):
    text = "---\ntitle: An account\npublished: 2020\n---\n\n# THEORY-012: An account\n\nText.\n"
    empty.write("THEORY-012.md", text)

    result = empty.run("import", "THEORY-012.md")

    assert result.code == 1
    assert "THEORY is no kind of entry here" in result.out
    assert empty.entries() == {}
