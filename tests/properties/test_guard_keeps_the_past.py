"""The first promise of docs/history.md: no edit that the guard passes changes an earlier day."""

import random

import pytest
from edits import edited, places_in, rich_record
from support import WHY, long_run

import record
from record.model.registry import BUILT_IN
from record.model.traits import FACT

pytestmark = long_run

PAST_DAYS = ["2026-03-02", "2026-03-04", "2026-03-06", "2026-03-08", "2026-03-09"]
PART_ANSWERS = ("id", "verdict", "owners", "first", "marks")


def answers_of(row):
    """A row's verdicts, owners, firsts, marks and history."""
    parts = []
    for part in row["parts"]:
        parts.append({key: part[key] for key in PART_ANSWERS})
    history = []
    for line in row["history"]:
        is_correction = ".K" in line["id"]
        if is_correction:
            # Its reason may be reworded.
            line = line | {"why": ""}
        history.append(line)
    return {"verdict": row["verdict"], "marks": row["marks"], "parts": parts, "history": history}


def past_answers(folder):
    loaded = record.load(folder.root)
    answers = {}
    for day in PAST_DAYS:
        past = loaded.as_of(day)
        for name in ("ROW-1", "ROW-2"):
            try:
                row = past.row(name)
            except record.RecordError:
                # The row did not exist yet.
                continue
            answers[day, name] = answers_of(row)
    assert answers
    return answers


def one_place_for_each_field(entries, rng):
    places_by_field = {}
    for name, path, spec in places_in(entries):
        field = (BUILT_IN.kind_name(name), path[:1], spec.name)
        places_by_field.setdefault(field, []).append((name, path, spec))
    for places in places_by_field.values():
        yield rng.choice(places)


def write_or_remove(folder, entries, name):
    if name in entries:
        folder.add({"id": name} | entries[name])
    else:
        folder.path(name).unlink()


@pytest.mark.parametrize("seed", range(2))
def test_no_edit_that_the_guard_passes_changes_an_earlier_day(empty, seed):
    rng = random.Random(seed)
    entries = rich_record(seed)
    empty.add(*entries.values())
    assert empty.commit().errors() == []
    before = past_answers(empty)

    outcomes = set()
    for name, path, spec in one_place_for_each_field(entries, rng):
        where = (name, path, spec.name)
        write_or_remove(empty, edited(entries, name, path, spec, rng), name)
        broken_rules = {error["rule"] for error in empty.errors("--since", "HEAD")}
        if broken_rules == {"silent-edit"}:
            empty.ok("correct", "--from-diff", *WHY)
            assert empty.errors("--since", "HEAD") == [], where
        # The manual allows one exception: a missing fact may be filled in for all days.
        fills_in_a_fact = spec.has(FACT) and not path and spec.name not in entries[name]
        if broken_rules <= {"silent-edit"} and not fills_in_a_fact:
            outcomes.add("mended" if broken_rules else "passed")
            assert past_answers(empty) == before, (where, empty.git("diff").stdout)
        empty.git("checkout", "--", ".")
    assert outcomes == {"mended", "passed"}
