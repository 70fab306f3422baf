"""The two promises of docs/history.md, as properties."""

import random

import pytest
from edits import edited, places_in, rich_record
from support import WHY

import record
from record.model.registry import BUILT_IN
from record.model.traits import FACT

DAYS = [f"2026-03-{number:02}" for number in (2, 4, 6, 8, 9)]


def answers(loaded, rows=("ROW-1", "ROW-2")):
    """Each row's verdicts, owners, firsts, marks and history. A correction's reason may be reworded."""
    found = {}
    for name in rows:
        try:
            row = loaded.row(name)
        except record.RecordError:
            continue
        found[name] = {
            "row": (row["verdict"], row["marks"]),
            "parts": [
                [part[key] for key in ("id", "verdict", "owners", "first", "marks")]
                for part in row["parts"]
            ],
            "history": [
                {**line, "why": "" if ".K" in line["id"] else line["why"]}
                for line in row["history"]
            ],
        }
    return found


def past(folder):
    loaded = record.load(folder.root)
    return [answers(loaded.as_of(day)) for day in DAYS]


def put(folder, entries, name):
    if name in entries:
        folder.write(name, "")
        folder.add({"id": name} | entries[name])
    else:
        folder.path(name).unlink()


@pytest.mark.parametrize("seed", range(2))
def test_no_edit_that_the_guard_passes_changes_an_earlier_day(empty, seed):
    rng, entries = random.Random(seed), rich_record(seed)
    empty.add(*entries.values())
    assert empty.commit().errors() == []
    before, by_field, outcomes = past(empty), {}, set()
    for name, path, spec in places_in(entries):
        by_field.setdefault((BUILT_IN.kind_name(name), path[:1], spec.name), []).append(
            (name, path, spec)
        )
    for name, path, spec in map(rng.choice, by_field.values()):
        is_first_fact = spec.has(FACT) and not path and spec.name not in entries[name]
        put(empty, edited(entries, name, path, spec, rng), name)
        broken = {one["rule"] for one in empty.errors("--since", "HEAD")}
        if broken == {"silent-edit"}:
            empty.ok("correct", "--from-diff", *WHY)
            assert empty.errors("--since", "HEAD") == [], (name, path, spec.name)
        if broken <= {"silent-edit"} and not is_first_fact:
            outcomes.add(bool(broken))
            assert past(empty) == before, (name, path, spec.name, empty.git("diff").stdout)
        empty.git("checkout", "--", ".")
    assert outcomes == {True, False}


def chart_and_evidence(row):
    bearings = [
        [one[key] for key in ("id", "live", "work", "depth", "part", "role", "text")]
        + [
            (claim["id"], claim["live"], claim["statement"], claim["work"])
            for claim in one["claims"]
        ]
        for one in row["bearings"]
    ]
    works = [
        {key: value for key, value in line.items() if key != "marks"}
        for line in row["chart"]["works"]
    ]
    return row["chart"]["parts"], works, bearings


def some_correction(entries, rng):
    note, row = rng.choice(["NOTE-1", "NOTE-2", "NOTE-3", "NOTE-4"]), rng.choice(["ROW-1", "ROW-2"])
    work, claim = f"LIT-{rng.randint(1, 4)}", f"NOTE-{rng.randint(1, 4)}.C1"
    corrections = [f"{note}.{one['id']}" for one in entries[note].get("corrections", ())]
    return rng.choice(
        [
            [f"{note}.B1.row", "--now", row],
            [f"{note}.B1.part", "--now", rng.choice(["P1", "P2", ""])],
            [f"{note}.B1.rests_on", "--now", rng.choice([claim, ""])],
            [f"{note}.C2.rests_on", "--now", rng.choice([claim, ""])],
            [f"{note}.C2.disputes", "--now", rng.choice([claim, ""])],
            [f"{note}.C1.statement", "--now", str(rng.random())],
            [f"{note}.work", "--now", work],
            [f"{note}.depth", "--now", rng.choice(["skim", "full"])],
            [f"{note}.draft", "--now", rng.choice(["true", "false"])],
            [f"{note}.supersedes", "--now", rng.choice(["NOTE-1", ""])],
            [f"{row}.P1.cites", "--now", rng.choice([work, ""])],
            [f"{work}.published", "--now", str(rng.randint(1990, 2010))],
            [rng.choice([note, f"{note}.B1", f"{note}.C2", f"{row}.P1", *corrections])],
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_what_changes_a_rows_chart_or_evidence_is_in_its_history_for_good(empty, seed):
    rng, kept, seen = random.Random(seed), {"ROW-1": set(), "ROW-2": set()}, 0
    empty.add(*rich_record(seed).values())
    rows = {name: record.load(empty.root).row(name) for name in kept}
    for step in range(30):
        change = some_correction(empty.entries(), rng)
        kind = rng.choice(["error", "clarification"]) if change[1:] else "withdrawal"
        arguments = (
            "--kind",
            kind,
            "--why",
            "So.",
            "--date",
            f"2026-04-{step // 2 + 1:02}",
            "--format",
            "json",
        )
        if (result := empty.run("correct", *change, *arguments)).code:
            continue
        (made,), loaded = result.json["corrections"], record.load(empty.root)
        for name, before in rows.items():
            kept[name] |= {line["id"] for line in before["history"]}
            rows[name] = loaded.row(name)
            if chart_and_evidence(rows[name]) != chart_and_evidence(before):
                kept[name].add(made)
                seen += 1
            assert kept[name] <= {line["id"] for line in rows[name]["history"]}, (name, change)
    assert seen > 3
