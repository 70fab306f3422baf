"""On random records, staleness is what a plain reading of the rules gives."""

import random

import pytest
import yaml
from generate import DRAWN_KINDS, drawn_theories, random_record
from plain_staleness import items_of, plain_staleness
from support import seeds


@pytest.mark.parametrize("seed", seeds(usual=30, long=150))
def test_staleness_agrees_with_a_plain_reading_of_the_rules(empty, seed):
    entries = random_record(seed)
    empty.add(*entries.values())
    assert empty.errors() == []
    assert empty.stale() == plain_staleness(entries)


def test_the_random_records_have_much_that_is_stale():
    counts = [len(plain_staleness(random_record(seed))) for seed in range(10)]
    assert sum(counts) > 100


def test_an_error_reaches_just_what_was_drawn_from_the_work_while_the_claim_stood(empty):
    empty.write("record.yaml", DRAWN_KINDS)
    reached_in_all = 0
    for seed in seeds(usual=15, long=100):
        entries = random_record(seed)
        theories = drawn_theories(seed)
        empty.add(*entries.values(), *theories)
        items = items_of(entries)
        expected = set()
        for ref, item in items.items():
            if item.get("kind") != "error" or not item["target"].startswith("C"):
                continue
            note = entries[ref.partition(".")[0]]
            claim = items[f"{note['id']}.{item['target'][:2]}"]
            for theory in theories:
                is_between = claim["date"] <= theory["date"] <= item["date"]
                if is_between and note["work"] in theory["source"]:
                    expected.add((ref, theory["id"]))
        stale = {(cause, ref) for cause, ref in empty.stale() if ref.startswith("THEORY")}
        assert {(cause, ref) for cause, ref in stale if ".N" not in cause} == expected
        reached_in_all += len(expected)
    assert reached_in_all > 5


def note_with_a_twin_of(claim, name):
    """A note on an unchallenged work, whose one claim has the same date and grounds."""
    twin = {"id": "C1", "statement": "So.", "strength": "weak"}
    twin |= {"date": claim["date"], "rests_on": claim["rests_on"]}
    return {"id": name, "date": "2026-03-01", "work": "LIT-99", "depth": "full", "claims": [twin]}


@pytest.mark.parametrize("seed", seeds(usual=5, long=20))
def test_a_declared_dependency_link_goes_stale_just_as_rests_on_does(empty, seed):
    """Each claim gets two twins with its grounds: an entry of a declared kind, and a claim."""
    rng = random.Random(seed)
    # These prefixes and link names resemble built-in ones, with which they must not be confused.
    prefix = rng.choice(["C", "CASE", "LITX"])
    link = rng.choice(["source", "work", "cites", "supersedes", "row"])
    kind = {"name": "own", "links": {link: {"depends": True}}}
    empty.write("record.yaml", yaml.safe_dump({"kinds": {prefix: kind}}))

    entries = random_record(seed)
    claims = [item for ref, item in items_of(entries).items() if ".C" in ref]
    entries["LIT-99"] = {"id": "LIT-99", "date": "2026-03-01", "title": "Unchallenged"}
    twin_claims = {}
    for number, claim in enumerate(claims, start=100):
        own = f"{prefix}-{number}"
        empty.add({"id": own, "date": claim["date"], "title": "Twin", link: claim["rests_on"]})
        note = f"NOTE-{number}"
        entries[note] = note_with_a_twin_of(claim, note)
        twin_claims[own] = f"{note}.C1"
    empty.add(*entries.values())

    assert empty.errors() == []
    stale = {(cause, twin_claims[ref]) for cause, ref in empty.stale() if ref in twin_claims}
    twins = set(twin_claims.values())
    expected = {(cause, ref) for cause, ref in plain_staleness(entries) if ref in twins}
    assert stale == expected
    assert expected
