"""What an agent may write, by routes other than its own tools."""

import pytest
from contributors import AS_AGENT, SETTINGS
from support import TODAY, WHY

BIBLIOGRAPHY = "@article{a, title={Water}, journal={Bryology}, doi={10.5555/moss.7}}"
CLARIFICATION = ("--kind", "clarification", "--why", "So.")
READ_IN_FULL = ("--depth", "full", "--ready")
STATEMENT = "Cushions hold twenty times their dry mass in water."


@pytest.fixture
def shared(moss):
    moss.write("record.yaml", SETTINGS)
    return moss.commit()


def test_what_an_agents_import_fills_is_its_correction_until_it_is_signed(shared):
    shared.ok("import", shared.write("a.bib", BIBLIOGRAPHY), *AS_AGENT)
    assert shared.json("show", "LIT-7")["credit"] == "corrected since by assistant"
    assert shared.rules() == ["unchecked-evidence"]
    assert shared.silent() == []
    shared.ok("signoff", "LIT-7")
    assert shared.rules() == []


def test_a_field_that_an_agents_import_filled_stays_free_to_change(shared):
    shared.ok("import", shared.write("a.bib", BIBLIOGRAPHY), *AS_AGENT)
    shared.replace("LIT-7", TODAY, "2026-04-01")
    shared.commit()
    shared.ok("set", "LIT-7.venue", "")
    shared.ok("import", shared.write("a.bib", BIBLIOGRAPHY.replace("{a,", "{b,")))
    assert shared.json("show", "LIT-7")["venue"] == "Bryology"
    assert shared.silent() == []


def test_a_row_that_an_agent_took_a_bearing_from_is_marked(shared):
    shared.add("id: ROW-13\ndate: 2026-03-01\ntitle: Other\nverdict: open\n")
    shared.replace("NOTE-4", "    part: P1\n", "")
    reason = ("--kind", "clarification", "--why", "So.")
    shared.ok("correct", "NOTE-4.B1.row", "--now", "13", *reason, *AS_AGENT)
    marked = [found["id"] for found in shared.findings() if found["rule"] == "unchecked-evidence"]
    assert marked == ["ROW-12", "ROW-13"]


def test_an_agent_imports_no_vault_of_other_writers_entries(shared, tmp_path):
    shared.ok("export", "--format", "markdown", "-o", tmp_path / "vault")
    shared.path("NOTE-4").unlink()
    refusal = shared.run("import", tmp_path / "vault", *AS_AGENT)
    assert "only a person may add NOTE-4" in refusal.err


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Key insight\n%% section %%\n\nCushions hold water between shoots.\n\n", ""),
        ("date: 2026-03-05", "date: 2026-03-06"),
        ("C1: '000000000000'", "C1: '111111111111'"),
        ("why: Still so.", "why: No matter."),
    ],
)
def test_an_agents_edit_to_a_vault_page_alters_nothing_that_it_cannot_mark(
    moss, tmp_path, old, new
):
    moss.write("record.yaml", SETTINGS)
    moss.ok("correct", "NOTE-4.C1", *WHY)
    moss.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Still so.")
    signoff = f"{{date: {TODAY}, by: owner, of: [C1], seen: {{C1: '000000000000'}}}}"
    moss.append("NOTE-4", f"signoffs: [{signoff}]\n")
    moss.ok("export", "--format", "markdown", "-o", tmp_path / "vault")
    page = tmp_path / "vault" / "NOTE-4.md"
    assert old in page.read_text()
    page.write_text(page.read_text().replace(old, new))
    files = moss.files()
    # The import is refused, or it puts back what had a past.
    moss.run("import", tmp_path / "vault", *AS_AGENT)
    assert moss.files() == files


def test_an_agent_turns_no_rule_off_through_a_vaults_settings(shared, tmp_path):
    shared.ok("export", "--format", "markdown", "-o", tmp_path / "vault")
    (tmp_path / "vault" / "record-settings.yaml").write_text(SETTINGS + "rules: {stale: off}\n")
    assert "change `rules`" in shared.run("import", tmp_path / "vault", *AS_AGENT).err


def test_an_agent_combines_away_only_its_own_unchecked_work(shared):
    twin = shared.json("new", "work", "--title", "Moss", "--venue", "Roofs", "--ready", *AS_AGENT)
    assert "only a person" in shared.run("combine", "LIT-7", twin["id"], *AS_AGENT).err
    shared.ok("combine", twin["id"], "LIT-7", *AS_AGENT)
    assert shared.json("show", "LIT-7")["marks"] == ["unchecked"]


def test_an_agent_may_put_back_what_an_edit_took_of_a_persons(shared):
    shared.ok("signoff", "NOTE-4", "--date", "2026-04-01")
    files = shared.commit().files()
    shared.write("NOTE-4", shared.read("NOTE-4").partition("signoffs:")[0])
    shared.path("ROW-12").unlink()
    shared.ok("correct", "--from-diff", *WHY, *AS_AGENT)
    assert shared.files()["NOTE-4.yaml"] == files["NOTE-4.yaml"]
    assert "ROW-12" in shared.entries()


def test_an_agent_may_date_and_own_what_it_added_by_hand(shared):
    shared.replace("NOTE-4", "bearings:", "  - {id: C2, statement: So., strength: weak}\nbearings:")
    shared.ok("correct", "--from-diff", *AS_AGENT)
    assert shared.json("show", "NOTE-4.C2")["marks"] == ["unchecked"]


def test_an_agent_records_no_edit_that_makes_a_persons_entry_a_draft(shared):
    shared.append("NOTE-4", "draft: true\n")
    assert "a draft" in shared.run("correct", "--from-diff", *WHY, *AS_AGENT).err


def test_an_agent_is_told_that_a_person_withdrew_the_claim_which_it_files(shared):
    shared.ok("correct", "NOTE-4.C1", "--kind", "withdrawal", "--why", "Not in the paper.")
    note = shared.json("new", "note", "--work", "LIT-7", "--depth", "full", "--ready", *AS_AGENT)
    claim = ("new", "claim", note["id"], "--strength", "weak", "--statement", STATEMENT)
    refusal = shared.run(*claim, *AS_AGENT).err
    assert "repeats NOTE-4.C1, which owner withdrew" in refusal
    assert "Not in the paper." in refusal
    shared.ok(*claim, "--quote", "held twenty times", *AS_AGENT)
    shared.ok(*claim)


def unchecked_beneath_rows(folder):
    found = [finding for finding in folder.findings() if finding["rule"] == "unchecked-evidence"]
    return [ref for finding in found for ref in finding["items"]]


@pytest.mark.parametrize(
    "command",
    [
        ("remove", "LIT-7.K2"),
        ("set", "LIT-7.K2.target", "title"),
        ("set", "LIT-7.K2.why", "A remark."),
        ("remove", "NOTE-4.K1"),
        ("set", "NOTE-4.K1.target", "C2.support"),
    ],
)
def test_an_agent_cannot_take_the_mark_off_its_own_change(shared, command):
    shared.ok("import", shared.write("a.bib", BIBLIOGRAPHY), *AS_AGENT)
    shared.ok("new", "claim", "NOTE-4", "--statement", "So.", "--strength", "weak", *AS_AGENT)
    shared.ok("correct", "NOTE-4.C1.support", "--now", "Table 9", *CLARIFICATION, *AS_AGENT)
    assert "only a person may remove or repoint" in shared.run(*command, *AS_AGENT).err


def test_an_agent_may_reword_its_reason_and_remove_its_remark(shared):
    shared.ok("correct", "NOTE-4.C1.support", "--now", "Table 9", *CLARIFICATION, *AS_AGENT)
    shared.ok("set", "NOTE-4.K1.why", "It is on page 9.", *AS_AGENT)
    shared.ok("correct", "NOTE-4.B1", *CLARIFICATION, *AS_AGENT)
    shared.ok("remove", "NOTE-4.K2", *AS_AGENT)
    assert unchecked_beneath_rows(shared) == ["NOTE-4.C1"]


@pytest.mark.parametrize("is_a_persons_skim", [False, True])
def test_a_row_is_marked_while_only_an_agent_says_that_its_source_was_read(
    shared, is_a_persons_skim
):
    shared.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\npublished: 2001\n")
    shared.replace("ROW-12", "[LIT-7]", "[LIT-7, LIT-8]")
    if is_a_persons_skim:
        shared.add("id: NOTE-5\ndate: 2026-03-05\nwork: LIT-8\ndepth: skim\n")
        shared.ok("correct", "NOTE-5.depth", "--now", "full", *CLARIFICATION, *AS_AGENT)
    else:
        shared.ok("new", "note", "--work", "LIT-8", *READ_IN_FULL, *AS_AGENT)
    assert unchecked_beneath_rows(shared) == ["NOTE-5"]
    parts = shared.json("show", "ROW-12")["parts"]
    assert [part["caveats"] for part in parts] == [["depends on unchecked evidence"], []]
    assert shared.json("next", "--unchecked")["queue"][0]["rows"] == ["ROW-12"]
    shared.ok("signoff", "NOTE-5")
    assert shared.rules() == []


def test_an_agents_reading_of_what_a_person_has_read_marks_no_row(shared):
    shared.ok("new", "note", "--work", "LIT-7", *READ_IN_FULL, *AS_AGENT)
    assert shared.rules() == []


def test_a_row_is_marked_whose_owner_an_agent_superseded_before_the_row_was_written(shared):
    note = ("new", "note", "--work", "LIT-7", *READ_IN_FULL, "--date", "2026-02-01", *AS_AGENT)
    shared.ok("new", "note", "--work", "LIT-7", *READ_IN_FULL)
    shared.ok(*note, "--supersedes", "NOTE-4")
    assert unchecked_beneath_rows(shared) == ["NOTE-6"]
    assert shared.json("show", "ROW-12")["caveats"] == ["depends on unchecked evidence"]
    shared.ok("signoff", "NOTE-6")
    assert unchecked_beneath_rows(shared) == []


def test_an_agents_values_stay_unchecked_in_the_work_that_a_person_combines_them_into(shared):
    shared.ok("new", "work", "--title", "Moss", "--published", "1990", "--ready", *AS_AGENT)
    shared.commit().ok("combine", "LIT-8", "LIT-7")
    assert unchecked_beneath_rows(shared) == ["LIT-7"]
    assert shared.silent() == []
    shared.ok("signoff", "LIT-7")
    assert shared.rules() == []


def test_an_agent_does_not_rename_a_persons_work_to_an_id_that_a_row_cites(shared, monkeypatch):
    shared.replace("ROW-12", "verdict: novel", "verdict: novel, cites: [LIT-9]")
    monkeypatch.setenv("RECORD_BY", "assistant")
    assert "only a person may give LIT-7 the id LIT-9" in shared.run("rename", "LIT-7", "LIT-9").err
    shared.ok("rename", "LIT-7", "LIT-vale")


def test_an_agent_mends_the_path_of_its_own_paper_unless_a_quotation_has_failed(shared):
    shared.write("ferns.txt", "Ferns grow on walls.")
    shared.ok("new", "work", "--title", "Ferns", "--file", "fern.txt", "--ready", *AS_AGENT)
    shared.ok("new", "note", "--work", "LIT-8", *READ_IN_FULL, *AS_AGENT)
    claim = ("--statement", "So.", "--strength", "weak", "--quote", "Ferns never grow")
    shared.ok("new", "claim", "NOTE-5", *claim, *AS_AGENT)
    shared.ok("set", "LIT-8.file", "ferns.txt", *AS_AGENT)
    assert "only a person" in shared.run("set", "LIT-8.file", "fern.txt", *AS_AGENT).err


@pytest.mark.parametrize(
    ("entry", "old", "new", "field"),
    [
        ("ROW-12", "unread-source LIT-7", "unread-source", "allow"),
        ("NOTE-5", "depth:", "unaware_of: [ROW-12.P2]\ndepth:", "unaware_of"),
    ],
)
def test_an_agent_widens_no_allowance_and_adds_no_unaware_of_through_a_vault(
    shared, tmp_path, entry, old, new, field
):
    shared.append("ROW-12", "allow: {unread-source LIT-7: So.}\n")
    shared.ok("new", "note", "--work", "LIT-7", *READ_IN_FULL, *AS_AGENT)
    shared.ok("export", "--format", "markdown", "-o", tmp_path / "vault")
    (page,) = (tmp_path / "vault").rglob(f"{entry}.md")
    page.write_text(page.read_text().replace(old, new))
    assert f"change `{field}`" in shared.run("import", tmp_path / "vault", *AS_AGENT).err
