"""What the guard protects, and what it lets through."""

import shlex

import pytest
import yaml
from edits import rich_record
from support import NOTE, TODAY, WHY, Folder

from record.model.registry import BUILT_IN
from record.model.traits import GUARDED

# A record in which every guarded field has a value.
GUARDED_RECORD = """\
- id: LIT-1
  title: A
  published: "2000"
  notices: [{id: N1, kind: erratum, issued: "2020", doi: 10.5555/a, text: So.}]
- {id: LIT-2, title: B}
- {id: NOTE-1, work: LIT-1, depth: full, claims: [{id: C1, statement: So., strength: weak}]}
- id: NOTE-2
  work: LIT-1
  depth: full
  supersedes: [NOTE-1]
  summary: b y
  version: b
  claims: [{id: C1, statement: So., strength: weak, rests_on: [NOTE-1.C1], disputes: [NOTE-1.C1]}]
  errata: [{id: E1, rests_on: [NOTE-1.C1]}]
  bearings:
    - {id: B1, row: 1, part: P1, role: owns, text: So., rests_on: [NOTE-1.C1], credits: [LIT-2]}
  corrections:
    - {id: K1, date: "2026-03-01", target: summary, kind: error, source: LIT-1, was: a, now: b,
       why: So.}
- id: ROW-1
  title: A
  verdict: open
  statement: So.
  cites: [LIT-1]
  rests_on: [NOTE-1.C1]
  parts:
    - {id: P1, statement: So., cites: [LIT-1], rests_on: [NOTE-1.C1]}
    - {id: P2, statement: So.}
- {id: ROW-2, title: B, verdict: open, parts: [{id: P1, statement: So.}]}
"""
# The guarded fields as docs/history.md lists them, each with another value than it has above.
OTHER_VALUES = yaml.safe_load("""\
LIT-1: {published: "1980", draft: true}
LIT-1.N1: {kind: concern, issued: "2021", doi: 10.5555/b, text: Other.}
NOTE-2: {work: LIT-2, depth: skim, supersedes: [], draft: true}
NOTE-2.C1: {statement: Other., strength: strong, rests_on: [], disputes: []}
NOTE-2.B1: {row: 2, part: P2, role: absent, text: Other., rests_on: [], credits: []}
NOTE-2.E1: {rests_on: []}
NOTE-2.K1: {date: "2026-03-08", target: version, kind: update, source: LIT-2, was: x, now: "y"}
ROW-1: {statement: Other., verdict: known, cites: [], rests_on: [], draft: true}
ROW-1.P1: {statement: Other., verdict: known, cites: [], rests_on: []}
""")
SECOND_NOTE = NOTE.replace("NOTE-4", "NOTE-5")


def guarded_entries():
    entries = yaml.safe_load(GUARDED_RECORD)
    return {entry["id"]: entry | {"date": "2026-03-01"} for entry in entries}


def model_of(ref):
    entry, _, item = ref.partition(".")
    entry_model = BUILT_IN.model_of(entry)
    for item_model in entry_model.item_models().values():
        if item.startswith(item_model.KIND.letter):
            return item_model
    return entry_model


def logged_ids(folder, *options):
    return [change["id"] for change in folder.json("log", *options)["changes"]]


def test_the_schema_guards_just_the_fields_that_the_manual_lists():
    for ref, values in OTHER_VALUES.items():
        assert {spec.name for spec in model_of(ref).fields_with(GUARDED)} == set(values), ref
    all_models = set(BUILT_IN.models.values())
    for model in BUILT_IN.models.values():
        all_models.update(model.item_models().values())
    assert set(map(model_of, OTHER_VALUES)) == all_models


@pytest.mark.parametrize("ref", OTHER_VALUES)
def test_the_guard_finds_an_edit_of_each_guarded_field(empty, ref):
    empty.add(*guarded_entries().values())
    assert empty.commit().errors() == []
    entry_id, _, item = ref.partition(".")
    for field, value in OTHER_VALUES[ref].items():
        entry = guarded_entries()[entry_id]
        holder = entry[model_of(ref).KIND.key][0] if item else entry
        holder[field] = value
        empty.add(entry)
        assert empty.silent() == [ref], field


def test_the_guard_passes_drafts_rewrapping_sections_moved_files_and_renames(moss):
    moss.add("id: ROW-2\ndraft: true\nstatement: Anything.\n")
    moss.commit().replace("ROW-2", "Anything", "Something")
    moss.replace("NOTE-4", "hold twenty", "hold\n      twenty")
    moss.replace("NOTE-4", "between shoots", "among shoots")
    moss.path("NOTE-4").rename(moss.path("notes/moved.yml"))
    moss.ok("rename", "LIT-7", "LIT-vale")
    moss.ok("rename", "ROW-12", "14")
    assert moss.silent() == []


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("NOTE-4", "support: Table 2", "support: Table 2\n    rests_on: [LIT-7]"),
        ("NOTE-4", "depth: partial", "depth: full"),
        ("LIT-7", "2019-05", "2019-05-02"),
        ("ROW-12", "verdict: novel", "verdict: novel, cites: [LIT-7]"),
        ("NOTE-5", "draft: true\n", ""),
    ],
)
def test_new_knowledge_is_dated_without_a_reason_and_challenges_nothing(moss, name, old, new):
    moss.replace("NOTE-4", "depth: full", "depth: partial")
    moss.add(SECOND_NOTE + "draft: true\n")
    past = moss.commit().json("render", "--as-of", "2026-04-01")
    moss.replace(name, old, new)
    moss.git("add", "-A")
    assert moss.run("validate", "--staged").out.endswith("\n  record correct --from-diff\n")

    assert moss.json("correct", "--from-diff")["stale"] == []
    assert moss.silent() == []
    assert moss.json("render", "--as-of", "2026-04-01") == past
    (change,) = moss.json("log")["changes"]
    assert (change["date"], change["kind"]) == (TODAY, "clarification")


def test_a_dispute_added_later_is_dated_by_its_link(moss):
    moss.add(SECOND_NOTE.partition("bearings")[0])
    moss.commit().replace("NOTE-5", "Table 2", "Table 2\n    disputes: [NOTE-4.C1]")
    moss.ok("correct", "--from-diff")
    changes = moss.json("log", "--row", "12")["changes"]
    dates = {change["id"]: change["date"] for change in changes}
    assert dates == {"NOTE-5.C1": TODAY, "NOTE-5.K1": TODAY}


def test_facts_filled_in_and_drafts_finished_today_need_no_correction(moss):
    moss.replace("LIT-7", "published: 2019-05\n", "")
    moss.add(SECOND_NOTE + "draft: true\n")
    moss.commit().append("LIT-7", "published: 2019\n")
    moss.add(SECOND_NOTE.replace("2026-03-05", TODAY))
    assert moss.silent() == []


def test_an_entry_that_went_back_to_draft_is_still_guarded(moss):
    moss.ok("correct", "NOTE-4.draft", "--now", "true", *WHY, "--date", "2026-04-01")
    assert ("NOTE-4.K1", "ROW-12.P1") in moss.stale()
    moss.commit().replace("NOTE-4", "owns", "related")
    assert moss.silent() == ["NOTE-4.B1"]


@pytest.mark.parametrize(
    ("place", "value"),
    [("B1.part", "P2"), ("work", "LIT-8"), ("depth", "skim"), ("B1.row", "ROW-13")],
)
def test_an_error_in_where_a_bearing_belongs_makes_its_old_part_stale(moss, place, value):
    moss.add({"id": "LIT-8", "date": "2026-03-01", "title": "Ferns"})
    moss.add(moss.read("ROW-12").replace("ROW-12", "ROW-13"))
    moss.ok("correct", f"NOTE-4.{place}", "--now", value, *WHY, "--date", "2026-04-01")
    assert ("NOTE-4.K1", "ROW-12.P1") in moss.stale()
    moss.ok("review", "ROW-12", "--of", "NOTE-4.K1", "--why", "It holds.")
    assert logged_ids(moss, "--row", "12") == ["NOTE-4.K1"]


def test_a_rows_history_keeps_what_came_before_an_unlinking_and_nothing_after(moss):
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "two", *WHY, "--date", "2026-04-01")
    moss.ok("correct", "NOTE-4.B1.rests_on", "--now", "", *WHY, "--date", "2026-04-02")
    moss.ok("correct", "NOTE-4.C1", "--was", "two", "--now", "ten", *WHY, "--date", "2026-04-03")
    assert logged_ids(moss, "--row", "12") == ["NOTE-4.K1", "NOTE-4.K2"]


def test_a_linked_section_may_get_another_heading_but_comes_back_if_removed(moss):
    moss.replace("NOTE-4", "rests_on: [C1]", "rests_on: [NOTE-4.key-insight]")
    moss.commit().replace("NOTE-4", "Key insight", "Gist")
    moss.replace("NOTE-4", "key-insight", "gist")
    assert moss.silent() == []
    moss.write("NOTE-4", NOTE.replace("Key insight", "Other").replace("between", "among"))
    moss.ok("correct", "--from-diff", *WHY)
    assert moss.silent() == []
    assert not moss.json("show", "NOTE-4.key-insight")["live"]


def test_an_alias_cannot_be_handed_to_another_entry(empty):
    entries = rich_record(0)
    empty.add(*entries.values())
    empty.commit()
    entries["LIT-3"]["aliases"] = entries["LIT-1"].pop("aliases")
    empty.add(entries["LIT-1"], entries["LIT-3"])
    assert empty.silent() == ["LIT-1"]
    assert "LIT-one was committed as an alias of LIT-1" in empty.run("correct", "--from-diff").err


def test_the_guards_refusal_says_each_thing_once_and_ends_with_one_command(tmp_path):
    top = Folder(tmp_path / "top")
    inner = Folder(top.root / "the record").with_moss()
    top.commit()
    inner.replace("NOTE-4", "twenty", "twelve")
    inner.replace("ROW-12", "verdict: novel", "verdict: known")
    top.git("add", "-A")
    report = top.run("-C", "the record", "validate", "--staged").out
    assert report.count("--from-diff") == 1
    assert report.count("error[") == 2
    assert "warning[" not in report

    _, *arguments = shlex.split(report.splitlines()[-1])
    top.ok(*arguments)
    assert inner.silent() == []


def test_the_guard_passes_citing_the_prior_art_that_a_warning_names(moss):
    moss.replace("ROW-12", "    cites: [LIT-7]\n", "")
    assert moss.commit().rules() == ["uncited-prior-art"]
    moss.replace("ROW-12", "verdict: known\n", "verdict: known\n    cites: [LIT-7]\n")
    assert moss.silent() == []
    assert moss.findings() == []
