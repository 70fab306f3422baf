"""Importing a whole luria record with its configuration, and following its later changes."""

import pytest
from support import Folder

CONFIG = """\
vocabularies:
  topics: {terms: {moss: {label: Moss}, roofs: {}}}
  standing: {Active: {}, Proposed: {}, Superseded: {}}
schemes:
  LIT:
    dir: record/literature.d
    fields: {status: {vocabulary: standing}, tags: {vocabulary: topics, many: true, closed: true}}
    references:
      corrects: {scheme: LIT, many: true, required: false, converse: corrected_by}
      corrected_by: {scheme: LIT, many: true, required: false, converse: corrects}
      compared_against: {scheme: LIT, many: true, required: false, converse: compared_against}
  NOTE:
    dir: record/notes.d
    references: {paper: {scheme: LIT}}
  THEORY:
    dir: record/theory.d
    retires_on: Superseded
    fields: {status: {vocabulary: standing, required: true}}
    references:
      source: {scheme: [LIT, NOTE], many: true}
      extends: {scheme: THEORY, many: true, required: false, converse: extended_by}
      extended_by: {scheme: THEORY, many: true, required: false, converse: extends, derived: true}
  CLAIM:
    dir: record/claims.d
    references: {rests_on: {scheme: THEORY, many: true, required: false}}
remotes:
  ANTH: {repo: someone/anthology, dir: record/literature.d}
  DOI: {uid: '10\\.\\S+', url: 'https://doi.org/{uid}'}
journals: {devlog: {dir: record/devlog.d}}
"""
NOTE = """\
paper: LIT-001
status: Read
---

## Findings

It holds twenty times its mass.

Correction (2026-04-01): It is twelve.

It dries in a day.

## Claims

| id | claim | strength | support |
|---|---|---|---|
| C1 | It is wet. | weak | p. 1 |

## Bearing on the record

### Row 12

The mechanism is here.

So is its size.

### Elsewhere

Nothing.
"""
THEORY = """\
title: Capillarity
status: Active
source: [NOTE-001]
extended_by: [THEORY-002]
history:
- {version: 2, date: '2026-03-20', note: A caveat was added.}
---

## Account

See [the paper](https://example.org/a)/LIT-002, [THEORY-002](THEORY-002.md) and ANTH-THEORY-4.
"""
# Each file's text, after the opening of its front matter and its date.
FILES = {
    "literature.d/LIT-001.md": (
        "title: Moss\nstatus: Proposed\nkeywords: [bryophyte]\n"
        "corrected_by: [LIT-002]\ntags: [moss]\n---\n"
    ),
    "literature.d/LIT-002.md": "title: Ferns\nstatus: Active\ncompared_against: [LIT-001]\n---\n",
    "notes.d/NOTE-001.md": NOTE,
    "theory.d/THEORY-001.md": THEORY,
    "theory.d/THEORY-002.md": (
        "title: Swelling\nstatus: Superseded\nsource: [LIT-002]\nformerly: [THEORY-tmpab]\n---\n"
    ),
    "theory.d/_template.md": "title: Template\n---\n",
    "claims.d/CLAIM-001.md": (
        "title: Roofs stay dry\nrests_on: [THEORY-001]\ndefeated_if: A roof leaks.\n---\n"
    ),
}


@pytest.fixture
def luria(tmp_path):
    folder = Folder(tmp_path / "luria")
    folder.write("luria.yaml", CONFIG)
    folder.write("docs/literature/README-2.md", "# A generated view\n")
    for name, text in FILES.items():
        folder.write(f"record/{name}", f"---\ndate: '2026-03-01'\n{text}")
    return folder


@pytest.fixture
def imported(empty, luria):
    empty.ok("import", luria.root)
    return empty


def ids_of(things):
    return [thing["id"] for thing in things]


def test_every_luria_entry_comes_in_with_its_id_and_the_guesses_are_reported(empty, luria):
    output = empty.ok("import", luria.root).out

    entry_ids = {"CLAIM-1", "LIT-1", "LIT-2", "NOTE-1", "ROW-12", "THEORY-1", "THEORY-2"}
    assert set(empty.entries()) == entry_ids
    assert "`rests_on` is taken as a dependency, since" in output
    assert "`vocabularies.topics.terms.moss.label`" in output
    assert empty.rules() == ["stale", "stale"]


def test_each_luria_link_is_stored_at_one_end_and_nothing_is_left_over(imported):
    entries = imported.entries()
    assert entries["LIT-2"]["corrects"] == ["LIT-1"]
    assert entries["LIT-2"]["compared_against"] == ["LIT-1"]
    assert entries["THEORY-2"]["extends"] == ["THEORY-1"]
    all_text = b"".join(imported.files().values()).decode()
    assert "extra" not in all_text
    assert "_by" not in all_text
    assert "cites" not in all_text


def test_luria_fields_and_links_take_part_in_search_impact_and_backlinks(imported):
    assert ids_of(imported.json("search", "bryophyte", "proposed")["results"]) == ["LIT-1"]
    dependents = ids_of(imported.json("impact", "NOTE-1")["dependents"])
    assert "THEORY-1" in dependents
    assert "CLAIM-1" in dependents
    assert "THEORY-1.account" in ids_of(imported.json("show", "LIT-2")["backlinks"])


def test_a_luria_scheme_becomes_a_kind_with_its_statuses_and_history(imported):
    assert imported.json("show", "THEORY-tmpab")["marks"] == ["retired"]
    assert imported.json("show", "CLAIM-1")["kind"] == "own-claim"
    (remark,) = imported.json("show", "THEORY-1")["history"]
    assert remark["date"] == "2026-03-20"
    assert remark["why"] == "Version 2. A caveat was added."


def test_importing_a_luria_record_again_changes_nothing(imported, luria):
    files = imported.files()
    settings = imported.read("record.yaml")
    assert imported.json("import", luria.root)["matched"] == 6
    assert imported.files() == files
    assert imported.read("record.yaml") == settings


def test_a_correction_paragraph_stays_in_place_but_is_absent_on_earlier_days(imported):
    today = imported.json("show", "NOTE-1.findings")["text"]
    earlier = imported.json("show", "NOTE-1.findings", "--as-of", "2026-03-31")["text"]
    assert today.index("It is twelve") < today.index("It dries")
    assert earlier == "It holds twenty times its mass.\n\nIt dries in a day.\n"


def test_a_bearing_takes_the_text_under_its_rows_subheading(imported):
    text = imported.json("show", "NOTE-1.B1")["text"]
    assert text == "Row 12\n\nThe mechanism is here.\n\nSo is its size."


def test_an_older_luria_configuration_has_its_vocabularies_beside_the_entries(empty, luria):
    config = """
        [luria.schemes.LIT]
        dir = "record/literature.d"
        [luria.schemes.NOTE]
        dir = "record/notes.d"
        [luria.schemes.THEORY]
        dir = "record/theory.d"
        """
    luria.path("luria.yaml").unlink()
    luria.write("luria.toml", config)
    luria.write("record/theory.d/statuses.yaml", "Active: {}\nDeferred: {}\n")

    empty.ok("import", luria.root)

    assert "deferred" in empty.read("record.yaml")
    assert empty.json("show", "THEORY-1")["status"] == "active"


def change_three_sources(luria):
    luria.replace("record/literature.d/LIT-001.md", "Proposed", "Active")
    luria.replace("record/literature.d/LIT-001.md", "[bryophyte]", "[bryophyte, sponge]")
    claims = "It is damp. | weak | p. 9 |\n| C2 | New. | weak | |"
    luria.replace("record/notes.d/NOTE-001.md", "It is wet. | weak | p. 1 |", claims)
    luria.append("record/theory.d/THEORY-001.md", "\n## Limits\n\nNone yet.\n")


def test_a_changed_source_is_reported_and_not_taken_without_update(imported, luria):
    change_three_sources(luria)
    before = imported.files()

    result = imported.run("import", luria.root)

    assert result.code == 1
    assert result.out.count("--update") == 3
    assert imported.files() == before


def test_update_takes_the_sources_changes_and_keeps_what_was_added_here(imported, luria):
    imported.commit()
    imported.ok("set", "LIT-1.tags", "--add", "roofs")
    imported.ok("new", "claim", "THEORY-1", "--statement", "Added here.", "--strength", "weak")
    change_three_sources(luria)

    imported.ok("import", luria.root, "--update")

    work = imported.json("show", "LIT-1")
    assert work["status"] == "active"
    assert work["keywords"] == ["bryophyte", "sponge"]
    assert work["tags"] == ["moss", "roofs"]
    claims = imported.json("show", "NOTE-1")["claims"]
    assert [claim["statement"] for claim in claims] == ["It is damp.", "New."]
    theory = imported.json("show", "THEORY-1")
    assert len(theory["sections"]) == 2
    assert len(theory["claims"]) == 1
    assert imported.silent() == []
    earlier = imported.json("show", "NOTE-1.C1", "--as-of", "2026-04-02")
    assert earlier["statement"] == "It is wet."


def test_update_leaves_a_value_that_both_sides_changed_until_they_agree(imported, luria):
    imported.ok("set", "NOTE-1.C1.support", "Table 2")
    change_three_sources(luria)

    result = imported.run("import", luria.root, "--update")

    assert result.code == 1
    assert "NOTE-1.C1.support was changed both here and there" in result.out
    claim = imported.json("show", "NOTE-1.C1")
    assert claim["statement"] == "It is damp."
    assert claim["support"] == "Table 2"

    imported.ok("set", "NOTE-1.C1.support", "p. 9")
    imported.ok("import", luria.root, "--update")
    imported.ok("import", luria.root)
