"""A luria record moving in, and a record moving out to a vault and back."""

import random

import pytest
from edits import rich_record
from generate import in_some_style
from samples import AWKWARD, OWN_KINDS
from support import Folder

from record.engine.loader import load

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
FILES = {
    "literature.d/LIT-001.md": "title: Moss\nstatus: Proposed\nkeywords: [bryophyte]\n"
    "corrected_by: [LIT-002]\ntags: [moss]\n---\n",
    "literature.d/LIT-002.md": "title: Ferns\nstatus: Active\ncompared_against: [LIT-001]\n---\n",
    "notes.d/NOTE-001.md": """paper: LIT-001\nstatus: Read\n---\n
## Findings\n\nIt holds twenty times its mass.\n\nCorrection (2026-04-01): It is twelve.\n\nIt dries in a day.\n
## Claims\n\n| id | claim | strength | support |\n|---|---|---|---|\n| C1 | It is wet. | weak | p. 1 |\n
## Bearing on the record\n\n### Row 12\n\nThe mechanism is here.\n\nSo is its size.\n\n### Elsewhere\n\nNothing.\n""",
    "theory.d/THEORY-001.md": """title: Capillarity\nstatus: Active\nsource: [NOTE-001]\nextended_by: [THEORY-002]
history:\n- {version: 2, date: '2026-03-20', note: A caveat was added.}\n---\n
## Account\n\nSee [the paper](https://example.org/a)/LIT-002, [THEORY-002](THEORY-002.md) and ANTH-THEORY-4.\n""",
    "theory.d/THEORY-002.md": "title: Swelling\nstatus: Superseded\nsource: [LIT-002]\nformerly: [THEORY-tmpab]\n---\n",
    "theory.d/_template.md": "title: Template\n---\n",
    "claims.d/CLAIM-001.md": "title: Roofs stay dry\nrests_on: [THEORY-001]\ndefeated_if: A roof leaks.\n---\n",
}


@pytest.fixture
def luria(tmp_path):
    folder = Folder(tmp_path / "luria")
    folder.write("luria.yaml", CONFIG)
    folder.write("docs/literature/README-2.md", "# A generated view\n")
    for name, text in FILES.items():
        folder.write(f"record/{name}", f"---\ndate: '2026-03-01'\n{text}".encode())
    return folder


def test_a_whole_record_comes_in_with_its_kinds_ids_and_links(empty, luria):
    said = empty.ok("import", luria.root).out
    entries = empty.entries()
    assert sorted(entries) == [
        "CLAIM-1",
        "LIT-1",
        "LIT-2",
        "NOTE-1",
        "ROW-12",
        "THEORY-1",
        "THEORY-2",
    ]
    assert (
        "THEORY.source is taken as a dependency, since" in said
        and "devlog" in said
        and empty.rules() == ["stale"] * 2
    )
    assert (
        entries["LIT-2"]["corrects"],
        entries["LIT-2"]["compared_against"],
        entries["THEORY-2"]["extends"],
    ) == (
        ["LIT-1"],
        ["LIT-1"],
        ["THEORY-1"],
    )
    assert not any(
        key in empty.read(f"notes/{path}")
        for path in empty.files()
        for key in ("extra", "_by", "cites")
    )
    assert [one["id"] for one in empty.json("search", "bryophyte", "proposed")["results"]] == [
        "LIT-1"
    ]
    assert {"THEORY-1", "CLAIM-1"} <= {
        one["id"] for one in empty.json("impact", "NOTE-1")["dependents"]
    }
    assert (
        empty.json("show", "THEORY-tmpab")["marks"] == ["retired"]
        and empty.json("show", "CLAIM-1")["kind"] == "own-claim"
    )
    assert [(one["date"], one["why"]) for one in empty.json("show", "THEORY-1")["history"]] == [
        ("2026-03-20", "Version 2. A caveat was added.")
    ]
    assert "THEORY-1.account" in [one["id"] for one in empty.json("show", "LIT-2")["backlinks"]]
    before = empty.files(), empty.read("record.yaml")
    assert (
        empty.json("import", luria.root)["matched"] == 6
        and (empty.files(), empty.read("record.yaml")) == before
    )


def test_a_correction_stays_beside_what_it_corrects_and_a_bearing_keeps_its_text(empty, luria):
    empty.ok("import", luria.root)
    now, then = (
        empty.json("show", "NOTE-1.findings", *more)["text"]
        for more in ((), ("--as-of", "2026-03-31"))
    )
    assert (
        now.index("It is twelve") < now.index("It dries")
        and then == "It holds twenty times its mass.\n\nIt dries in a day.\n"
    )
    assert (
        empty.json("show", "NOTE-1.B1")["text"]
        == "Row 12\n\nThe mechanism is here.\n\nSo is its size."
    )


def test_the_older_configuration(empty, luria):
    luria.path("luria.yaml").unlink()
    schemes = {"LIT": "literature", "NOTE": "notes", "THEORY": "theory"}
    luria.write(
        "luria.toml",
        "".join(
            f'[luria.schemes.{prefix}]\ndir = "record/{name}.d"\n'
            for prefix, name in schemes.items()
        ),
    )
    luria.write("record/theory.d/statuses.yaml", "Active: {}\nDeferred: {}\n")
    empty.ok("import", luria.root)
    assert (
        "deferred" in empty.read("record.yaml")
        and empty.json("show", "THEORY-1")["status"] == "active"
    )


def test_a_file_of_an_unknown_kind_invents_no_paper(empty):
    empty.write(
        "THEORY-012.md",
        "---\ntitle: An account\npublished: 2020\n---\n\n# THEORY-012: An account\n\nText.\n",
    )
    result = empty.run("import", "THEORY-012.md")
    assert (
        result.code == 1 and "THEORY is no kind of entry here" in result.out and not empty.entries()
    )


def test_a_changed_source_is_exit_1_and_update_takes_each_change(empty, luria):
    empty.ok("import", luria.root)
    empty.commit().ok("set", "LIT-1.tags", "--add", "roofs")
    empty.ok("set", "NOTE-1.C1.support", "Table 2")
    empty.ok("new", "claim", "THEORY-1", "--statement", "Added here.", "--strength", "weak")
    luria.replace(
        "record/literature.d/LIT-001.md",
        "Proposed\nkeywords: [bryophyte]",
        "Active\nkeywords: [bryophyte, sponge]",
    )
    luria.replace(
        "record/notes.d/NOTE-001.md",
        "It is wet. | weak | p. 1 |",
        "It is damp. | weak | p. 9 |\n| C2 | New. | weak | |",
    )
    luria.append("record/theory.d/THEORY-001.md", "\n## Limits\n\nNone yet.\n")
    before, result = empty.files(), empty.run("import", luria.root)
    assert result.code == 1 and result.out.count("--update") == 3 and empty.files() == before
    result = empty.run("import", luria.root, "--update")
    assert result.code == 1 and "NOTE-1.C1.support was changed both here and there" in result.out
    work, note, theory = (empty.json("show", name) for name in ("LIT-1", "NOTE-1", "THEORY-1"))
    assert (work["status"], work["keywords"], work["tags"]) == (
        "active",
        ["bryophyte", "sponge"],
        ["moss", "roofs"],
    )
    assert [(one["statement"], one["support"]) for one in note["claims"]] == [
        ("It is damp.", "Table 2"),
        ("New.", ""),
    ]
    assert (len(theory["sections"]), len(theory["claims"])) == (2, 1) and empty.silent() == []
    assert empty.json("show", "NOTE-1.C1", "--as-of", "2026-04-02")["statement"] == "It is wet."
    empty.ok("set", "NOTE-1.C1.support", "p. 9")
    empty.ok("import", luria.root, "--update")
    empty.ok("import", luria.root)


def there_and_back(folder, tmp_path):
    folder.ok("export", "--format", "markdown", "-o", tmp_path / "vault")
    again = Folder(tmp_path / "again")
    again.write("record.yaml", "format: 1\n")
    again.ok("import", tmp_path / "vault")
    first, second = load(folder.root), load(again.root)
    assert first.settings == second.settings
    assert {name: first.entry(name) for name in first.outlines} == {
        name: second.entry(name) for name in second.outlines
    }
    return again


def test_the_example_goes_to_a_vault_and_comes_back(example, tmp_path):
    there_and_back(example, tmp_path)
    page = (tmp_path / "vault/readings/NOTE-306.md").read_text()
    assert (
        page.startswith("---\n")
        and "work: '[[LIT-347]]'" in page
        and "\n## Claims\n" in page
        and "\nsections:" not in page
    )


@pytest.mark.parametrize("seed", range(6))
def test_any_record_comes_back_the_same(empty, tmp_path, seed):
    rng, entries = random.Random(seed), rich_record(seed)
    empty.write("record.yaml", OWN_KINDS)
    entries["THEORY-1"] = {
        "id": "THEORY-1",
        "date": "2026-03-01",
        "title": "T",
        "status": "active",
        "source": ["LIT-1", "NOTE-1.C1"],
    }
    for name, entry in entries.items():
        awkward = [
            *AWKWARD,
            "[[LIT-1]]",
            "## Not a section\n\n| a | NOTE-1 C1 |\n",
            "%% summary %%\n\n",
        ]
        entry["sections"] = entry.get("sections", {}) | {
            "More": rng.choice(awkward),
            "Last": "See row 1.\n",
        }
        empty.write(name, in_some_style(entry, rng))
    again = there_and_back(empty, tmp_path)
    assert "# top" in again.read("LIT-1")


def test_edits_in_a_vault_are_taken_or_refused_and_never_replaced(moss, tmp_path):
    moss.ok("export", "--format", "markdown", "-o", tmp_path / "vault")
    vault, again = Folder(tmp_path / "vault"), Folder(tmp_path / "again")
    vault.replace("NOTE-4.md", "between shoots.", "as [[LIT-7|Vale]] says.")
    assert (
        "would replace edits in" in moss.run("export", "--format", "markdown", "-o", vault.root).err
    )
    again.write("record.yaml", "format: 1\n")
    again.ok("import", vault.root)
    assert "as Vale (LIT-7) says." in again.read("NOTE-4")
    vault.replace("NOTE-4.md", "**C1** Cushions", "**C1** Mats")
    assert "is not read back" in again.run("import", vault.root).out
