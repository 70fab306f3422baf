"""The second promise of docs/history.md: what changes a row's evidence stays in its history."""

import random

import pytest
from edits import rich_record
from support import long_run

import record

pytestmark = long_run

ROWS = ["ROW-1", "ROW-2"]
NOTES = ["NOTE-1", "NOTE-2", "NOTE-3", "NOTE-4"]
BEARING_KEYS = ("id", "live", "work", "depth", "part", "role", "text")
CLAIM_KEYS = ("id", "live", "statement", "work")


def chart_and_evidence(row):
    evidence = []
    for bearing in row["bearings"]:
        evidence.append({key: bearing[key] for key in BEARING_KEYS})
        for claim in bearing["claims"]:
            evidence.append({key: claim[key] for key in CLAIM_KEYS})
    works = [line | {"marks": None} for line in row["chart"]["works"]]
    return row["chart"]["parts"], works, evidence


def history_ids(row):
    return {line["id"] for line in row["history"]}


def some_change(entries, rng):
    """The arguments of `correct` that say what changes. A target alone is a withdrawal."""
    note = rng.choice(NOTES)
    row = rng.choice(ROWS)
    work = f"LIT-{rng.randint(1, 4)}"
    claim = f"NOTE-{rng.randint(1, 4)}.C1"
    withdrawable = [note, f"{note}.B1", f"{note}.C2", f"{row}.P1"]
    for correction in entries[note].get("corrections", ()):
        withdrawable.append(f"{note}.{correction['id']}")
    changes = [
        [f"{note}.B1.row", "--now", row],
        [f"{note}.B1.part", "--now", rng.choice(["P1", "P2", ""])],
        [f"{note}.B1.rests_on", "--now", rng.choice([claim, ""])],
        [f"{note}.B1.credits", "--now", rng.choice([work, work, ""])],
        [f"{note}.C2.rests_on", "--now", rng.choice([claim, ""])],
        [f"{note}.C2.disputes", "--now", rng.choice([claim, ""])],
        [f"{note}.C1.statement", "--now", str(rng.random())],
        [f"{note}.work", "--now", work],
        [f"{note}.depth", "--now", rng.choice(["skim", "full"])],
        [f"{note}.draft", "--now", rng.choice(["true", "false"])],
        [f"{note}.supersedes", "--now", rng.choice(["NOTE-1", ""])],
        [f"{row}.P1.cites", "--now", rng.choice([work, ""])],
        [f"{work}.published", "--now", str(rng.randint(1990, 2010))],
        [rng.choice(withdrawable)],
    ]
    return rng.choice(changes)


def try_a_correction(folder, day, rng):
    """The id of a random correction, or None if it was refused."""
    change = some_change(folder.entries(), rng)
    kind = rng.choice(["error", "clarification"]) if len(change) > 1 else "withdrawal"
    reason = ("--kind", kind, "--why", "So.", "--date", day)
    result = folder.run("correct", *change, *reason, "--format", "json")
    if result.code != 0:
        return None
    (correction,) = result.json["corrections"]
    return correction


def rows_of(folder):
    loaded = record.load(folder.root)
    return {name: loaded.row(name) for name in ROWS}


@pytest.mark.parametrize("seed", range(8))
def test_what_changes_a_rows_chart_or_evidence_is_in_its_history_for_good(empty, seed):
    rng = random.Random(seed)
    empty.add(*rich_record(seed).values())
    before = rows_of(empty)
    rows_changed = 0
    for step in range(30):
        correction = try_a_correction(empty, f"2026-04-{step // 2 + 1:02}", rng)
        if not correction:
            continue
        after = rows_of(empty)
        for name in ROWS:
            expected = history_ids(before[name])
            if chart_and_evidence(after[name]) != chart_and_evidence(before[name]):
                expected.add(correction)
                rows_changed += 1
            assert expected <= history_ids(after[name]), (name, correction)
        before = after
    assert rows_changed > 3
