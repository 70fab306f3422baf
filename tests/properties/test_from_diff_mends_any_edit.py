"""After any edits by hand, `correct --from-diff` leaves none unrecorded."""

import copy
import random

import pytest
from generate import in_some_style, random_record, sentence
from support import WHY, long_run

pytestmark = long_run

# For each list of items, new values for the fields that hold a judgement.
OTHER_JUDGEMENTS = {
    "claims": {"strength": "strong"},
    "bearings": {"role": "absent"},
    "parts": {"verdict": "known", "cites": []},
}


def edit_by_hand(entry, rng):
    lists = [key for key in ("claims", "bearings", "parts", "corrections") if entry.get(key)]
    key = rng.choice(lists)
    items = entry[key]
    item = rng.choice(items)
    roll = rng.random()
    if roll < 0.15:
        items.remove(item)
    elif roll < 0.25:
        item["date"] = "2026-03-09"
    elif key == "corrections":
        item["kind"] = "wording"
    elif roll < 0.35:
        item["rests_on"] = []
    elif roll < 0.45:
        items.append(undated_copy(item, number=len(items) + rng.randint(9, 9999)))
    elif roll < 0.55:
        item.update(OTHER_JUDGEMENTS[key])
    else:
        field = "text" if key == "bearings" else "statement"
        item[field] = reworded(item[field], rng)


def undated_copy(item, *, number):
    letter = item["id"][0]
    duplicate = item | {"id": f"{letter}{number}", "rests_on": []}
    duplicate.pop("date", None)
    return duplicate


def reworded(text, rng):
    words = text.split()
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(words))
        replacement = sentence(rng, 0, 2).split()
        end = start + rng.randint(0, 2)
        words[start:end] = replacement
    return " ".join(words) or "moss"


def first_claims(folder, notes, *options):
    return [folder.json("show", f"{note}.C1", *options)["statement"] for note in notes]


@pytest.mark.parametrize("seed", range(60))
def test_after_any_hand_edits_from_diff_leaves_none_and_the_past_is_unchanged(empty, seed):
    rng = random.Random(seed)
    entries = random_record(seed, size=3)
    for name, entry in entries.items():
        empty.write(name, in_some_style(entry, random.Random(seed)))
    notes = [name for name in entries if name.startswith("NOTE")]
    statements = first_claims(empty, notes)
    empty.commit()

    notes_and_rows = [name for name in entries if not name.startswith("LIT")]
    for name in rng.sample(notes_and_rows, 4):
        entry = copy.deepcopy(entries[name])
        for _ in range(2):
            edit_by_hand(entry, rng)
        empty.write(name, in_some_style(entry, random.Random(seed)))
    assert empty.silent() != []

    empty.ok("correct", "--from-diff", *WHY)
    assert empty.silent() == []
    assert empty.errors() == []
    assert first_claims(empty, notes, "--as-of", "2026-04-01") == statements
