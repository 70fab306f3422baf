import re
import shlex

import pytest
from generate import random_record
from support import PROJECT

LISTS = ("claims", "bearings", "parts", "notices", "corrections")


def plain_staleness(entries):
    """The rules of docs/staleness.md, written out with no thought for speed."""
    items = {
        f"{name}.{one['id']}": one for name, entry in entries.items() for key in LISTS for one in entry.get(key, ())
    }

    def entry_of(ref):
        return ref.partition(".")[0]

    def date(ref):
        return (items.get(ref) or entries[entry_of(ref)])["date"]

    def within(ref):
        return {ref, f"{ref}.gist", *(one for one in items if entry_of(one) == ref)}

    corrections = {ref: one for ref, one in items.items() if ".K" in ref}
    targets = {ref: f"{entry_of(ref)}.{one['target'].partition('.')[0]}" for ref, one in corrections.items()}
    gone = {targets[ref] for ref, one in corrections.items() if one["kind"] == "withdrawal"}
    gone |= {ref for entry in entries.values() for old in entry.get("supersedes", ()) for ref in within(old)}

    def judged(bearing):
        row = entries[f"ROW-{items[bearing]['row']}"]
        had = [one["id"] for one in row["parts"] if one["date"] <= max(date(bearing), row["date"])]
        return [f"{row['id']}.{part}" for part in ([items[bearing]["part"]] if "part" in items[bearing] else had)] or [
            row["id"]
        ]

    edges = set()
    for ref, one in items.items():
        edges |= {(inner, ref, "rests") for ground in one.get("rests_on", ()) for inner in within(ground)}
        if ".C" in ref or ".B" in ref:
            edges.add((entries[entry_of(ref)]["work"], ref, "work"))
        if ".B" in ref:
            edges |= {(ref, part, "judges") for part in judged(ref)}
        if ".P" in ref:
            edges |= {(ref, entry_of(ref), "part"), *((work, ref, "cites") for work in one["cites"])}

    challenges = {
        ref: (one["kind"], {targets[ref]}, entry_of(one.get("source", "")))
        for ref, one in corrections.items()
        if one["kind"] != "clarification"
    }
    for ref, one in items.items():
        order = sorted(within(entry_of(ref)) & items.keys(), key=lambda other: (date(other), other))
        lifted = any(items[other].get("kind") == "reinstatement" for other in order[order.index(ref) :])
        if one.get("kind") == "concern" or (one.get("kind") == "retraction" and not lifted):
            challenges[ref] = "notice", {entry_of(ref)}, ""
        if one.get("disputes") and ref not in gone:
            challenges[ref] = "dispute", set(one["disputes"]), entry_of(ref)
    challenges |= {
        name: ("supersession", set(one["supersedes"]), name) for name, one in entries.items() if "supersedes" in one
    }

    result = set()
    for name, (kind, challenged, raiser) in challenges.items():
        seeds = {inner for ref in challenged for inner in within(ref)}
        barred = gone | seeds | {targets[ref] for ref, one in corrections.items() if one.get("source") == name}
        for holder, entry in entries.items():
            for review in entry.get("reviews", ()):
                barred |= (
                    set()
                    if review["of"] != name
                    else {f"{holder}.{review['target']}"}
                    if "target" in review
                    else within(holder)
                )
        if raiser.startswith("NOTE") and raiser not in map(entry_of, challenged):
            barred |= within(raiser)
        stale = set()
        if name.startswith("ROW") and kind != "withdrawal":
            stale = {
                ref for ref in items if ".B" in ref and challenged & set(judged(ref)) and date(ref) <= date(name)
            } - barred
        for _ in items:
            for ground, dependent, how in edges:
                forgiving = kind in ("error", "update") or (how == "judges" and kind in ("withdrawal", "supersession"))
                direct = ground in seeds and not (forgiving and date(dependent) > date(name))
                own = name.startswith("ROW") and entry_of(dependent) == entry_of(name) and how != "rests"
                if (direct or ground in stale) and dependent not in barred and not own:
                    stale.add(dependent)
        result |= {(name, ref) for ref in stale if "." in ref or not any(entry_of(one) == ref != one for one in stale)}
    return result


@pytest.mark.parametrize("seed", range(150))
def test_staleness_agrees_with_a_plain_reading_of_the_rules(empty, seed):
    entries = random_record(seed)
    empty.add(*entries.values())
    assert empty.errors() == []
    assert empty.stale() == plain_staleness(entries)


def test_the_random_records_are_not_trivial():
    assert sum(len(plain_staleness(random_record(seed))) for seed in range(10)) > 100


@pytest.fixture
def corrected(moss):
    moss.ok(
        "correct",
        "NOTE-4.C1",
        "--was",
        "twenty",
        "--now",
        "twelve",
        "--kind",
        "error",
        "--why",
        "So.",
        "--date",
        "2026-04-10",
    )
    return moss


def test_one_correction_reads_as_one_problem_with_its_path_and_its_cure(corrected):
    text = corrected.ok("validate").out
    assert text.startswith("NOTE-4.K1: NOTE-4.C1 was found wrong. 2 entries to look at:")
    assert "NOTE-4.K1 → NOTE-4.B1 → ROW-12.P1" in text and "record review ROW-12 --of NOTE-4.K1" in text
    assert corrected.json("impact", "NOTE-4.C1")["dependents"] == [
        {"id": "NOTE-4.B1", "via": "NOTE-4.C1"},
        {"id": "ROW-12.P1", "via": "NOTE-4.B1"},
        {"id": "ROW-12", "via": "ROW-12.P1"},
    ]
    assert "**[stale]**" in corrected.ok("render", "--row", "12").out


def test_a_review_clears_downstream_and_is_shown(corrected):
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Twelve will do.")
    assert corrected.findings() == [] and "Twelve will do." in corrected.ok("render", "--row", "12").out
    before = corrected.files()
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "Again.")
    assert corrected.run("review", "ROW-12.P2", "--of", "NOTE-4.K1", "--why", "Never stale.").code == 1
    assert corrected.files() == before


def test_withdrawing_a_withdrawal_reinstates(moss):
    moss.ok("correct", "NOTE-4", "--kind", "withdrawal", "--why", "Wrong paper.")
    assert {"stale", "unread-source", "unsupported-verdict"} == set(moss.rules())
    assert "~~The mechanism is measured here.~~" in moss.ok("render").out
    moss.ok("correct", "NOTE-4.K1", "--kind", "withdrawal", "--why", "Right paper.")
    assert moss.findings() == []


def test_the_publishers_dates_order_a_retraction_against_a_reinstatement(moss):
    moss.append(
        "LIT-7",
        """\
        notices:
          - {id: N1, date: 2026-06-01, issued: 2025, kind: reinstatement}
          - {id: N2, date: 2026-06-02, issued: 2024-11, kind: retraction}
        """,
    )
    assert moss.findings() == []
    moss.replace("LIT-7", "2024-11", "2026-01")
    assert moss.rules() == ["retracted-source"] * 2 and "**[retracted]**" in moss.ok("render").out


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("verdict: novel", "verdict: known", [("verdict-conflict", "ROW-12"), ("unsupported-verdict", "ROW-12.P2")]),
        ("verdict: known", "verdict: narrow", [("verdict-conflict", "ROW-12.P1")]),
        ("role: owns", "role: contradicts", [("verdict-conflict", "ROW-12.P1"), ("unsupported-verdict", "ROW-12.P1")]),
        (
            "    part: P1\n",
            "",
            [("verdict-conflict", "ROW-12"), ("uncited-prior-art", "ROW-12.P2"), ("verdict-conflict", "ROW-12.P2")],
        ),
    ],
)
def test_the_audit(moss, old, new, expected):
    moss.replace("ROW-12" if "verdict" in old else "NOTE-4", old, new)
    assert sorted((one["rule"], one["id"]) for one in moss.findings()) == sorted(expected)


START, *EXAMPLES = re.findall(r"(?s)```console\n(.*?)```", (PROJECT / "docs/staleness.md").read_text())


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_examples(empty, example):
    for command, shown in re.findall(r"(?m)^\$ record (.*)\n((?:(?!\$ ).*\n)*)", START + example):
        said = empty.ok(*shlex.split(command)).out
        assert [line for line in shown.splitlines() if line not in said] == []


def test_what_is_reviewed_can_be_reviewed_again_but_not_what_was_never_reached(corrected):
    corrected.add({"id": "ROW-1", "date": "2026-03-01", "title": "Apart", "verdict": "open"})
    corrected.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "It holds.")
    corrected.ok("review", "ROW-12", "--of", "NOTE-4.K1", "--why", "So does this.")
    assert corrected.run("review", "ROW-1", "--of", "NOTE-4.K1", "--why", "So.").code


def test_a_rows_own_correction_reaches_a_part_that_rests_on_it_but_never_the_row(moss):
    moss.replace("ROW-12", "verdict: novel}", "verdict: novel, rests_on: [P1]}")
    moss.ok("correct", "ROW-12.P1.verdict", "--now", "open", "--kind", "error", "--why", "So.")
    assert moss.stale() == {("ROW-12.K1", "ROW-12.P2")}
    assert "stale" not in moss.json("show", "ROW-12")["marks"]
