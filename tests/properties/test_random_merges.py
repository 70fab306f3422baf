"""Random branches, merged with real git in several orders."""

import itertools

import pytest
from branches import DAYS, Writer, ids_by_token

from record.analysis.evidence import bearings_on
from record.engine.loader import load
from record.history.past import as_of


def check(folder, meant):
    known, loaded = ids_by_token(folder), load(folder.root)
    tokens, text = (
        {ref: token for token, ref in known.items()},
        b"".join(folder.files().values()).decode(),
    )
    assert {*meant.things, *meant.corrections} <= known.keys() and all(
        text.count(one) == 1 for one in meant.words
    )
    judged = {
        tokens[one.id]: sorted(map(tokens.get, one.on)) for one in bearings_on(loaded, "ROW-1")
    }
    items = {
        f"{name}.{one.id}": one for name in loaded.outlines for one in loaded.entry(name).items()
    }
    for token, thing in meant.things.items():
        ref = known[token]
        assert [tokens[one] for one in loaded.holder(ref).references.get("rests_on", ())] == list(
            thing["grounds"]
        )
        assert not thing["mentions"] or items[ref].basis == f"As in {known[thing['mentions']]}."
        assert judged.get(token) == thing.get("judges")
    for day in DAYS:
        past = as_of(loaded, day)
        for claim in (one for one in meant.of_kind("claim") if meant.things[one]["day"] <= day):
            entry, name = known[claim].split(".")
            assert {one.id: one.statement for one in past.entry(entry).claims}[
                name
            ] == meant.statement(claim, day)
    assert {(tokens[cause], tokens[ref]) for cause, ref in folder.stale()} == meant.stale()


def merged(folder, ours, theirs, branch):
    """What is then meant, or None after a true conflict."""
    result = folder.run("merge", branch)
    assert result.code == ours.clashes_with(theirs), result.out + result.err
    if result.code:
        folder.git("merge", "--abort")
        return None
    assert folder.errors("--staged") == []
    check(folder.commit(), ours | theirs)
    return ours | theirs


def branches(folder, seed, names):
    writer, meant = Writer(folder, seed), {}
    base = writer.start()
    folder.git("tag", "base")
    for name in names:
        folder.git("switch", "-C", name, "base")
        meant[name] = writer.work_on(base)
    return writer, meant


@pytest.mark.parametrize("seed", range(6))
def test_branches_merged_in_each_order(empty, seed):
    _, meant = branches(empty, seed, ["main", "a", "b"][: 2 + (seed < 2)])
    for first, *others in itertools.permutations(meant):
        empty.git("switch", "-C", "trial", first)
        so_far = meant[first]
        for other in others:
            so_far = so_far and merged(empty, so_far, meant[other], other)
        assert empty.errors("--since", "main") == [] or not so_far


@pytest.mark.parametrize("seed", range(4))
def test_branches_that_go_on_merging_each_other(empty, seed):
    writer, meant = branches(empty, seed, ["main", "a", "b"])
    for turn in range(3):
        # Each takes the other as it was before this round, which makes a criss-cross.
        first, second = writer.rng.sample(sorted(meant), 2)
        before = {
            name: (empty.git("rev-parse", name).stdout.strip(), meant[name])
            for name in (first, second)
        }
        for name, other in ((first, second), (second, first)):
            empty.git("switch", name)
            so_far = merged(empty, meant[name], before[other][1], before[other][0]) or meant[name]
            meant[name] = writer.work_on(so_far, first_day=turn + 2)
