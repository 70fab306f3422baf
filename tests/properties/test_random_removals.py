"""`remove` either removes cleanly and prints what is gone, or gives a withdrawal that works."""

import random
import shlex

import pytest
from support import seeds

ITEM_KEYS = ("claims", "bearings", "errata", "parts", "notices", "corrections")
ACTS = (
    "new work --title Draft",
    "new note --work LIT-7",
    "new note --work LIT-7 --depth full --supersedes NOTE-4 --ready",
    "new row --title Idea --verdict open --rests-on {ref} --ready",
    "new claim NOTE-4 --statement 'As {ref} says.' --strength weak",
    "new erratum NOTE-4 --text Wrong. --rests-on {ref}",
    "new bearing NOTE-4 --row 12 --part P2 --role owns --cite",
    "new part ROW-12 --statement More.",
    "new notice LIT-7 --kind concern",
    "correct {ref} --now Mended. --kind error --why Misread.",
    "correct {ref} --kind withdrawal --why Mistaken.",
    "signoff {ref}",
)


def things(folder):
    refs = []
    for entry_id, entry in folder.entries().items():
        refs.append(entry_id)
        for key in ITEM_KEYS:
            refs += [f"{entry_id}.{item['id']}" for item in entry.get(key, ())]
    return refs


@pytest.mark.parametrize("seed", seeds(usual=2, long=12))
def test_a_removal_passes_the_guard_or_its_withdrawal_does(moss, seed):
    rng = random.Random(seed)
    in_git = seed % 2 == 0
    moss.append("record.yaml", "contributors: {ana: {email: test@example.org}}\n")
    if in_git:
        moss.commit()
    for _ in range(12):
        act = rng.choice(ACTS).format(ref=rng.choice(things(moss)))
        date = rng.choice([[], [], ["--date", "2026-04-01"]])
        # An act that makes no sense for the thing that was drawn is refused, and changes nothing.
        moss.run(*shlex.split(act), *date, "--by", "ana")
        if in_git and rng.random() < 0.2:
            moss.commit()

    for ref in rng.sample(things(moss), 8):
        if ref not in things(moss):
            continue
        before = moss.files()
        result = moss.run("remove", ref, "--by", "ana")
        if result.code == 0:
            assert ref not in things(moss)
            assert f"id: {ref.rpartition('.')[2]}" in result.out
        elif "withdrawn already" not in result.err:
            assert moss.files() == before
            moss.ok(*shlex.split(result.err.partition("run: record ")[2]), "--by", "ana")
        assert moss.errors() == []
    if in_git:
        assert moss.silent() == []
