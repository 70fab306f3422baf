import copy
import random

import pytest
from generate import in_some_style, random_record, sentence
from support import NOTE, WHY, WORK, Folder


@pytest.mark.parametrize(
    ("name", "old", "new", "at"),
    [
        ("NOTE-4", "twenty", "twelve", "NOTE-4.C1"),
        ("NOTE-4", "moderate", "weak", "NOTE-4.C1"),
        ("NOTE-4", "owns", "related", "NOTE-4.B1"),
        ("NOTE-4", "    part: P1\n", "", "NOTE-4.B1"),
        ("NOTE-4", "    rests_on: [C1]\n", "", "NOTE-4.B1"),
        ("NOTE-4", "2026-03-05", "2026-03-06", "NOTE-4"),
        (
            "NOTE-4",
            "bearings:",
            "  - {id: C2, statement: New., strength: weak}\nbearings:",
            "NOTE-4.C2",
        ),
        ("NOTE-4", "depth: full", "depth: full\ndraft: true", "NOTE-4"),
        ("ROW-12", "narrow", "known", "ROW-12"),
        ("ROW-12", "[LIT-7]", "[]", "ROW-12.P1"),
        ("ROW-12", "  - {id: P2", "  # {id: P2", "ROW-12.P2"),
    ],
)
def test_a_guarded_edit_is_found_and_from_diff_mends_it(moss, name, old, new, at):
    before = moss.commit().json("render", "--as-of", "2026-04-01")
    moss.replace(name, old, new)
    assert moss.silent() == [at]
    moss.ok("correct", "--from-diff", *WHY)
    assert moss.silent() == [] and moss.errors() == []
    assert moss.json("render", "--as-of", "2026-04-01") == before


def test_what_is_no_change(moss):
    moss.add("id: ROW-2\ndraft: true\nstatement: Anything.\n")
    moss.commit().replace("ROW-2", "Anything", "Something")
    moss.replace(
        "NOTE-4", "statement: Cushions hold twenty", "statement: Cushions hold\n      twenty"
    )
    moss.replace("NOTE-4", "between shoots", "among shoots")
    moss.path("NOTE-4").rename(moss.path("notes/moved.yml"))
    moss.ok("rename", "LIT-7", "LIT-vale")
    moss.ok("rename", "ROW-12", "14")
    assert moss.silent() == []


def test_staged_judges_the_index_and_not_the_working_tree(moss):
    moss.commit().replace("NOTE-4", "twenty", "twelve")
    assert moss.findings("--staged") == [] and moss.rules("--since", "HEAD") == ["silent-edit"]
    moss.git("add", "-A")
    moss.write("NOTE-4", NOTE)
    assert moss.rules("--staged") == ["silent-edit"]
    moss.append("LIT-7", "cites: [LIT-8]\n")
    moss.git("add", "-A")
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Never added\n")
    assert (moss.rules(), moss.rules("--staged")) == ([], ["unknown-reference"])


def test_outside_git_it_says_so_and_before_the_first_commit_it_works(moss):
    for arguments in (
        ["validate", "--staged"],
        ["validate", "--since", "HEAD"],
        ["correct", "--from-diff"],
    ):
        result = moss.run(*arguments)
        assert result.code == 1 and "not in a git repository" in result.err
    moss.git("init")
    assert moss.silent() == [] and moss.ok("validate", "--staged").out.startswith("3 entries")
    assert moss.run("validate", "--since", "nowhere").code == 2


def test_in_a_subfolder_of_a_linked_worktree(tmp_path, monkeypatch):
    top = Folder(tmp_path / "top")
    Folder(top.root / "the record").with_moss()
    top.commit().git("worktree", "add", tmp_path / "linked")
    inner = Folder(tmp_path / "linked/the record")
    inner.replace("NOTE-4", "twenty", "twelve")
    assert inner.silent() == ["NOTE-4.C1"]
    monkeypatch.setenv("GIT_DIR", str(top.root / ".git/worktrees/linked"))
    assert (
        "file=the record/notes/NOTE-4.yaml"
        in inner.run("validate", "--staged", "--format", "github").out
    )


def test_during_a_merge_each_branchs_corrections_count(moss):
    moss.commit().git("switch", "-c", "side")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.commit().git("switch", "main")
    moss.ok("correct", "ROW-12.verdict", "--now", "open", *WHY)
    moss.commit().git("merge", "--no-commit", "side")
    assert moss.silent() == []
    moss.write("NOTE-4", NOTE)
    assert "NOTE-4.K1" in moss.silent()


def test_a_correction_may_be_renumbered_in_a_merge_where_both_branches_used_its_number(moss):
    moss.commit().git("switch", "-c", "side")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.commit().git("switch", "main")
    moss.ok("correct", "NOTE-4.B1", "--was", "here", "--now", "there", *WHY)
    moss.commit().git("merge", "--no-commit", "--strategy", "ours", "side")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    assert moss.silent() == []
    assert moss.commit().silent("--since", "side") == []


def test_from_diff_writes_the_smallest_passages(moss):
    moss.commit().replace(
        "NOTE-4",
        "twenty times their dry mass in water",
        "twelve times their dry mass in rain water",
    )
    assert moss.run("correct", "--from-diff").code == 2
    assert "NOTE-4.K1 → NOTE-4.B1 → ROW-12.P1" in moss.ok("correct", "--from-diff", *WHY).out
    made = moss.entries()["NOTE-4"]["corrections"]
    assert [(one["was"], one["now"]) for one in made] == [("twenty", "twelve"), ("in", "in rain")]


def test_from_diff_restores_what_was_removed_with_its_comments(moss):
    moss.commit().write("NOTE-4", NOTE[: NOTE.index("claims:")] + NOTE[NOTE.index("bearings:") :])
    moss.path("ROW-12").unlink()
    moss.ok("correct", "--from-diff", "--why", "Dropped.")
    assert "# From the abstract." in moss.read("NOTE-4") and "# check this" in moss.read("NOTE-4")
    assert not moss.json("show", "NOTE-4.C1")["live"] and not moss.json("show", "ROW-12")["live"]
    assert moss.silent() == []


def test_a_committed_correction_keeps_all_but_its_reason(moss):
    moss.ok(
        "correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY, "--date", "2026-04-01"
    )
    moss.commit().replace("NOTE-4", "Misread.", "Misread the table.")
    expected = moss.read("NOTE-4")
    assert moss.silent() == []
    moss.replace("NOTE-4", "kind: error", "kind: wording")
    assert moss.silent() == ["NOTE-4.K1"]
    moss.ok("correct", "--from-diff")
    assert moss.read("NOTE-4") == expected


@pytest.mark.parametrize("hand_edit", [("twenty", "ten"), ("Cushions hold t", "Mats hold t")])
@pytest.mark.parametrize("hand_first", [True, False])
def test_hand_edits_mixed_with_uncommitted_corrections(moss, hand_edit, hand_first):
    moss.commit()
    if hand_first:
        moss.replace("NOTE-4", *hand_edit)
    passage = "ten" if hand_first and "ten" in hand_edit else "twenty"
    moss.ok("correct", "NOTE-4.C1", "--was", passage, "--now", "twelve", *WHY)
    if not hand_first:
        moss.replace("NOTE-4", *(("hold twelve", "hold ten") if "ten" in hand_edit else hand_edit))
    moss.ok("correct", "--from-diff", *WHY)
    assert moss.silent() == [] and moss.errors() == []
    assert moss.json("show", "NOTE-4.C1", "--as-of", "2026-04-01")["statement"].startswith(
        "Cushions hold twenty times"
    )


def test_wording_is_refused_for_a_judgement(moss):
    moss.commit().replace("NOTE-4", "moderate", "weak")
    before = moss.files()
    assert moss.run("correct", "--from-diff", "--kind", "wording", "--why", "Typo.").code == 1
    assert moss.files() == before


def test_two_branches_that_each_add_one_id(moss):
    moss.write("notes/ferns.yaml", "id: LIT-7\ndate: 2026-03-09\ntitle: Ferns\n")
    (finding,) = moss.commit().errors()
    assert "notes/ferns.yaml" in finding["message"] and "notes/LIT-7.yaml" in finding["message"]
    assert moss.run("rename", "LIT-7", "LIT-8").code == 2
    assert moss.json("rename", "notes/ferns.yaml", "LIT-8")["unattributed"] == [
        "notes/NOTE-4.yaml:4",
        "notes/ROW-12.yaml:9",
    ]
    assert "aliases" not in moss.read("notes/ferns.yaml") and moss.read("LIT-7") == WORK
    assert moss.silent() == [] and moss.errors() == []


def edit_by_hand(entry, rng):
    key = rng.choice(
        [key for key in ("claims", "bearings", "parts", "corrections") if entry.get(key)]
    )
    item, choice = rng.choice(entry[key]), rng.random()
    field = "text" if key == "bearings" else "statement"
    if choice < 0.15:
        entry[key].remove(item)
    elif choice < 0.25:
        item["date"] = "2026-03-09"
    elif key == "corrections":
        item["kind"] = "wording"
    elif choice < 0.35:
        item["rests_on"] = []
    elif choice < 0.45:
        entry[key].append(
            {name: value for name, value in item.items() if name != "date"}
            | {"id": f"{item['id'][0]}{len(entry[key]) + rng.randint(9, 9999)}", "rests_on": []}
        )
    elif choice < 0.55:
        item.update(
            {
                "claims": {"strength": "strong"},
                "bearings": {"role": "absent"},
                "parts": {"verdict": "known", "cites": []},
            }[key]
        )
    else:
        words = item[field].split()
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(words))
            words[at : at + rng.randint(0, 2)] = sentence(rng, 0, 2).split()
        item[field] = " ".join(words) or "moss"


@pytest.mark.parametrize("seed", range(60))
def test_after_any_hand_edits_from_diff_leaves_none(empty, seed):
    rng, entries = random.Random(seed), random_record(seed, size=3)
    for name, entry in entries.items():
        empty.write(name, in_some_style(entry, random.Random(seed)))
    claims = {
        name: empty.json("show", f"{name}.C1")["statement"]
        for name in entries
        if name.startswith("NOTE")
    }
    empty.commit()
    for name in rng.sample([name for name in entries if not name.startswith("LIT")], 4):
        edited = copy.deepcopy(entries[name])
        for _ in range(2):
            edit_by_hand(edited, rng)
        empty.write(name, in_some_style(edited, random.Random(seed)))
    assert empty.silent()
    empty.ok("correct", "--from-diff", *WHY)
    assert empty.silent() == [] and empty.errors() == []
    assert claims == {
        name: empty.json("show", f"{name}.C1", "--as-of", "2026-04-01")["statement"]
        for name in claims
    }
