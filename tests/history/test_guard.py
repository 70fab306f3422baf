"""What the guard protects, what it lets through, and what it compares with."""

import json
import shlex

import pytest
from edits import rich_record
from support import NOTE, TODAY, WHY, Folder

from record.model.registry import BUILT_IN
from record.model.traits import GUARDED

# As docs/history.md lists them. Each has a value other than the one in `guarded`.
OTHER_VALUES = {
    "LIT-1": {"published": "1980", "draft": True},
    "LIT-1.N1": {"kind": "concern", "issued": "2021", "doi": "10.5555/b", "text": "Other."},
    "NOTE-2": {"work": "LIT-2", "depth": "skim", "supersedes": [], "draft": True},
    "NOTE-2.C1": {"statement": "Other.", "strength": "strong", "rests_on": [], "disputes": []},
    "NOTE-2.B1": {"row": 2, "part": "P2", "role": "absent", "text": "Other.", "rests_on": []},
    "NOTE-2.E1": {"rests_on": []},
    "NOTE-2.K1": {"date": "2026-03-08", "target": "version", "kind": "update", "source": "LIT-2"}
    | {"was": "x", "now": "y"},
    "ROW-1": {"statement": "Other.", "verdict": "known", "cites": [], "rests_on": [], "draft": True},
    "ROW-1.P1": {"statement": "Other.", "verdict": "known", "cites": [], "rests_on": []},
}  # fmt: skip


def guarded():
    day, rests = {"date": "2026-03-01"}, {"rests_on": ["NOTE-1.C1"]}
    claim, idea = (
        {"id": "C1", "statement": "So.", "strength": "weak"},
        {"statement": "So.", "cites": ["LIT-1"]},
    )
    notice = {"id": "N1", "kind": "erratum", "issued": "2020", "doi": "10.5555/a", "text": "So."}
    correction = {
        "id": "K1",
        **day,
        "target": "summary",
        "kind": "error",
        "source": "LIT-1",
        "was": "a",
        "now": "b",
    }
    parts = [{"id": "P1", **idea, **rests}, {"id": "P2", "statement": "So."}]
    entries = [
        {"id": "LIT-1", "title": "A", "published": "2000", "notices": [notice]},
        {"id": "LIT-2", "title": "B"},
        {"id": "NOTE-1", "work": "LIT-1", "depth": "full", "claims": [claim]},
        {
            "id": "NOTE-2",
            "work": "LIT-1",
            "depth": "full",
            "supersedes": ["NOTE-1"],
            "summary": "b y",
            "version": "b",
        }
        | {
            "claims": [claim | rests | {"disputes": ["NOTE-1.C1"]}],
            "errata": [{"id": "E1", **rests}],
        }
        | {
            "bearings": [
                {"id": "B1", "row": 1, "part": "P1", "role": "owns", "text": "So.", **rests}
            ]
        }
        | {"corrections": [correction | {"why": "So."}]},
        {"id": "ROW-1", "title": "A", "verdict": "open", **idea, **rests, "parts": parts},
        {
            "id": "ROW-2",
            "title": "B",
            "verdict": "open",
            "parts": [{"id": "P1", "statement": "So."}],
        },
    ]
    return json.loads(json.dumps({entry["id"]: entry | day for entry in entries}))


def test_the_schema_guards_just_what_the_manual_lists():
    def model_of(ref):
        entry, _, item = ref.partition(".")
        models = BUILT_IN.model_of(entry).item_models().values()
        return next(
            (one for one in models if one.KIND.letter == item[:1]), BUILT_IN.model_of(entry)
        )

    declared = {
        ref: {spec.name for spec in model_of(ref).fields_with(GUARDED)} for ref in OTHER_VALUES
    }
    assert declared == {ref: set(values) for ref, values in OTHER_VALUES.items()}
    everything = {
        one for model in BUILT_IN.models.values() for one in (model, *model.item_models().values())
    }
    assert set(map(model_of, OTHER_VALUES)) == everything


@pytest.mark.parametrize("ref", OTHER_VALUES)
def test_each_guarded_field_is_guarded(empty, ref):
    empty.add(*guarded().values())
    assert empty.commit().errors() == []
    name, _, item = ref.partition(".")
    for field, value in OTHER_VALUES[ref].items():
        entry = guarded()[name]
        items = (one for listed in entry.values() if isinstance(listed, list) for one in listed)
        next((one for one in items if isinstance(one, dict) and one["id"] == item), entry)[
            field
        ] = value
        empty.add(entry)
        assert empty.silent() == [ref], field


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
def test_new_knowledge_is_dated_with_no_fuss(moss, name, old, new):
    moss.replace("NOTE-4", "depth: full", "depth: partial")
    moss.add(NOTE.replace("NOTE-4", "NOTE-5") + "draft: true\n")
    before = moss.commit().json("render", "--as-of", "2026-04-01")
    moss.replace(name, old, new)
    moss.git("add", "-A")
    assert moss.run("validate", "--staged").out.endswith("\n  record correct --from-diff\n")
    assert moss.json("correct", "--from-diff")["stale"] == []
    assert moss.silent() == [] and moss.json("render", "--as-of", "2026-04-01") == before
    assert [(one["date"], one["kind"]) for one in moss.json("log")["changes"]] == [
        (TODAY, "clarification")
    ]


def test_a_dispute_added_later_is_dated_by_its_link(moss):
    moss.add(NOTE.replace("NOTE-4", "NOTE-5").partition("bearings")[0])
    moss.commit().replace("NOTE-5", "Table 2", "Table 2\n    disputes: [NOTE-4.C1]")
    moss.ok("correct", "--from-diff")
    assert {(one["id"], one["date"]) for one in moss.json("log", "--row", "12")["changes"]} == {
        ("NOTE-5.C1", TODAY),
        ("NOTE-5.K1", TODAY),
    }


def test_facts_filled_in_and_drafts_finished_today_need_nothing(moss):
    moss.replace("LIT-7", "published: 2019-05\n", "")
    moss.add(NOTE.replace("NOTE-4", "NOTE-5") + "draft: true\n")
    moss.commit().append("LIT-7", "published: 2019\n")
    moss.add(NOTE.replace("NOTE-4", "NOTE-5").replace("2026-03-05", TODAY))
    assert moss.silent() == []


def test_an_entry_that_went_back_to_draft_is_still_guarded(moss):
    moss.ok("correct", "NOTE-4.draft", "--now", "true", *WHY, "--date", "2026-04-01")
    assert ("NOTE-4.K1", "ROW-12.P1") in moss.stale()
    moss.commit().replace("NOTE-4", "owns", "related")
    assert moss.silent() == ["NOTE-4.B1"]


@pytest.mark.parametrize(
    "change", [("B1.part", "P2"), ("work", "LIT-8"), ("depth", "skim"), ("B1.row", "ROW-13")]
)
def test_an_error_in_where_a_finding_belongs_makes_the_old_part_stale(moss, change):
    moss.add(
        {"id": "LIT-8", "date": "2026-03-01", "title": "Ferns"},
        moss.read("ROW-12").replace("ROW-12", "ROW-13"),
    )
    moss.ok("correct", f"NOTE-4.{change[0]}", "--now", change[1], *WHY, "--date", "2026-04-01")
    assert ("NOTE-4.K1", "ROW-12.P1") in moss.stale()
    moss.ok("review", "ROW-12", "--of", "NOTE-4.K1", "--why", "It holds.")
    assert [one["id"] for one in moss.json("log", "--row", "12")["changes"]] == ["NOTE-4.K1"]


def test_a_history_keeps_what_came_before_an_unlinking_and_nothing_after(moss):
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "two", *WHY, "--date", "2026-04-01")
    moss.ok("correct", "NOTE-4.B1.rests_on", "--now", "", *WHY, "--date", "2026-04-02")
    moss.ok("correct", "NOTE-4.C1", "--was", "two", "--now", "ten", *WHY, "--date", "2026-04-03")
    assert [one["id"] for one in moss.json("log", "--row", "12")["changes"]] == [
        "NOTE-4.K1",
        "NOTE-4.K2",
    ]


def test_what_a_former_link_names_comes_back(moss):
    moss.replace("NOTE-4", "rests_on: [C1]", "rests_on: [NOTE-4.key-insight]")
    moss.commit().replace("NOTE-4", "Key insight", "Gist")
    moss.replace("NOTE-4", "key-insight", "gist")
    assert moss.silent() == []
    moss.write("NOTE-4", NOTE.replace("Key insight", "Other").replace("between", "among"))
    moss.ok("correct", "--from-diff", *WHY)
    assert moss.silent() == [] and not moss.json("show", "NOTE-4.key-insight")["live"]


def test_an_alias_cannot_be_handed_to_another_entry(empty):
    entries = rich_record(0)
    empty.add(*entries.values())
    empty.commit().add(
        entries["LIT-3"] | {"aliases": entries["LIT-1"].pop("aliases")}, entries["LIT-1"]
    )
    assert empty.silent() == ["LIT-1"]
    assert "LIT-one was committed as an alias of LIT-1" in empty.run("correct", "--from-diff").err


class TestNoPast:
    @pytest.fixture
    def fresh(self, moss):
        moss.replace(
            "NOTE-4",
            "bearings:",
            f"  - {{id: C2, date: {TODAY}, statement: Tpyo., strength: weak}}\nbearings:",
        )
        moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "tweleve", *WHY)
        return moss.commit()

    def test_what_is_dated_today_may_be_edited_or_removed(self, fresh):
        fresh.replace("NOTE-4", "Tpyo", "Typo")
        fresh.replace("NOTE-4", "tweleve", "twelve")
        assert fresh.silent() == []
        fresh.write("NOTE-4", NOTE)
        assert fresh.silent() == []

    def test_the_text_beneath_a_fresh_correction_is_still_guarded(self, fresh):
        fresh.write("NOTE-4", NOTE.replace("twenty", "tweleve"))
        assert fresh.silent() == ["NOTE-4.C1"]
        fresh.ok("correct", "--from-diff", *WHY)
        assert "twenty" in fresh.json("show", "NOTE-4.C1", "--as-of", "2026-04-01")["statement"]

    def test_not_once_it_is_pushed(self, fresh):
        fresh.git("update-ref", "refs/remotes/origin/main", "HEAD")
        fresh.git("mv", "notes/NOTE-4.yaml", "notes/moved.yaml")
        fresh.commit().replace("notes/moved.yaml", "Tpyo", "Typo")
        assert fresh.silent() == ["NOTE-4.C2"]

    def test_not_once_another_entry_names_it(self, fresh):
        fresh.append("LIT-7", "summary: See NOTE-4.C2.\n")
        fresh.commit().replace("NOTE-4", "Tpyo", "Typo")
        assert fresh.silent() == ["NOTE-4.C2"]

    def test_a_mistyped_year_is_pointed_out_and_can_be_mended_even_when_pushed(self, moss):
        done = moss.ok(
            "correct", "NOTE-4.C1", "--was", "twenty", "--now", "two", *WHY, "--date", "2962-02-01"
        )
        moss.commit().git("update-ref", "refs/remotes/origin/main", "HEAD")
        assert "in the future" in done.err and "future-date" in moss.rules("--staged")
        moss.replace("NOTE-4", "2962-02-01", "2026-04-01")
        assert moss.silent() == []


class TestWhatIsCompared:
    def test_a_branch_behind_its_base_answers_only_for_its_own_edits(self, moss):
        moss.commit().git("branch", "mine")
        moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
        moss.commit().git("switch", "mine")
        moss.replace("ROW-12", "narrow", "known")
        assert [one["id"] for one in moss.errors("--since", "main")] == ["ROW-12"]

    def test_unrelated_histories_are_not_compared(self, moss):
        moss.commit().git("checkout", "--orphan", "other")
        moss.git("commit", "-m", "Another root")
        assert "no commit in common" in moss.run("validate", "--since", "main").err

    def test_a_record_that_moved_to_another_folder(self, moss):
        inner = Folder(moss.commit().root / "lit")
        moss.git("mv", "notes", "record.yaml", "lit")
        assert inner.silent() == []
        inner.replace("NOTE-4", "twenty", "twelve")
        assert inner.silent() == ["NOTE-4.C1"]

    @pytest.mark.parametrize("folder", ["notes", "notes/shared"])
    def test_a_repository_within_the_record_is_refused(self, moss, folder):
        moss.commit().write("notes/shared/LIT-8.yaml", "id: LIT-8\ndraft: true\n")
        moss.git("init", folder)
        result = moss.run("validate", "--staged")
        assert result.code == 1 and f"{folder}/ is a link or a repository of its own" in result.err

    def test_ignored_notes_are_refused(self, moss):
        moss.write(".gitignore", "notes\n")
        for arguments in (["--staged"], ["--since", "HEAD"]):
            assert "git holds none of the files" in moss.commit().run("validate", *arguments).err

    def test_a_linked_file_is_followed(self, moss):
        moss.path("NOTE-4").rename(moss.path("elsewhere.yaml"))
        moss.path("NOTE-4").symlink_to("../elsewhere.yaml")
        moss.commit().replace("elsewhere.yaml", "twenty", "twelve")
        assert moss.silent() == ["NOTE-4.C1"]

    def test_a_file_committed_with_errors_is_compared_with_its_last_sound_version(self, moss):
        moss.commit().append("NOTE-4", "oops: [\n")
        moss.commit().write("NOTE-4", NOTE.replace("twenty", "twelve"))
        assert moss.silent() == ["NOTE-4.C1"]


def test_a_refusal_says_each_thing_once_and_ends_with_one_command(tmp_path):
    top = Folder(tmp_path / "top")
    inner = Folder(top.root / "the record").with_moss()
    top.commit()
    inner.replace("NOTE-4", "twenty", "twelve")
    inner.replace("ROW-12", "verdict: novel", "verdict: known")
    top.git("add", "-A")
    said = top.run("-C", "the record", "validate", "--staged").out
    assert said.count("--from-diff") == 1 and said.count("error[") == 2 and "warning[" not in said
    top.ok(*shlex.split(said.splitlines()[-1])[1:])
    assert inner.silent() == []


def test_citing_the_prior_art_that_a_warning_names_passes(moss):
    moss.replace("ROW-12", "    cites: [LIT-7]\n", "")
    assert moss.commit().rules() == ["uncited-prior-art"]
    moss.replace("ROW-12", "verdict: known\n", "verdict: known\n    cites: [LIT-7]\n")
    assert moss.silent() == [] and moss.findings() == []
