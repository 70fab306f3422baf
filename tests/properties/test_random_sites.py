"""The sites of random records."""

import random
import shutil

import pytest
from generate import random_record, sentence
from sites import built, dead_links
from support import long_run

pytestmark = long_run


def random_command(rng, turn):
    """An edit that may change pages other than that of the entry that it edits."""
    note = f"NOTE-{rng.randint(1, 5)}"
    work = f"LIT-{rng.randint(1, 5)}"
    row = f"ROW-{rng.randint(1, 2)}"
    kind = rng.choice(["error", "wording", "update"])
    reason = ["--kind", kind, "--why", f"See LIT-later and {work}."]
    commands = [
        ["correct", f"{note}.C1", "--now", sentence(rng), *reason],
        ["correct", f"{work}.title", "--now", sentence(rng), *reason],
        ["correct", f"{note}.work", "--now", work, *reason],
        ["correct", f"{row}.P1.cites", "--now", work, *reason],
        ["correct", f"{note}.depth", "--now", "skim", *reason],
        ["correct", f"{note}.B1.role", "--now", "absent", *reason],
        ["correct", note, "--kind", "withdrawal", "--why", "So."],
        ["correct", f"{row}.title", "--now", f"On {note}", *reason],
        ["rename", work, f"LIT-{turn + 10}"],
        ["rename", work, "LIT-later"],
        ["new", "note", "--work", work],
    ]
    return rng.choice(commands), work


@pytest.mark.parametrize("seed", range(8))
def test_a_rebuild_gives_what_a_fresh_build_does(empty, seed):
    rng = random.Random(seed)
    empty.add(*random_record(seed).values())
    built(empty)
    exit_codes = []
    for turn in range(6):
        command, work = random_command(rng, turn)
        exit_codes.append(empty.run(*command).code)
        if rng.random() < 0.3:
            new_work = {"id": f"LIT-{turn + 20}", "date": "2026-03-01", "title": "New"}
            empty.add(new_work | {"cites": work, "tags": ["A"]})
        shutil.rmtree(empty.path("fresh"), ignore_errors=True)
        fresh = built(empty, into="fresh")
        assert built(empty) == fresh
        assert dead_links(fresh) == []
    assert 0 in exit_codes, "every edit was refused"
