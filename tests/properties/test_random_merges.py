"""Random branches, merged with real git in several orders, say what their writers meant."""

import itertools

import pytest
from branches import DAYS, Writer, ids_by_token
from support import long_run

from record.analysis.evidence import bearings_on
from record.engine.loader import load
from record.history.past import as_of

pytestmark = long_run


def assert_says_what_was_meant(folder, meant):
    id_of = ids_by_token(folder)
    token_of = {ref: token for token, ref in id_of.items()}
    assert {*meant.things, *meant.corrections} <= id_of.keys()
    all_text = b"".join(folder.files().values()).decode()
    for words in meant.words:
        assert all_text.count(words) == 1, words

    snapshot = load(folder.root)
    assert_links_are_as_meant(snapshot, meant, id_of, token_of)
    for day in DAYS:
        assert_claims_are_as_meant(as_of(snapshot, day), meant, id_of, day)
    stale = {(token_of[cause], token_of[ref]) for cause, ref in folder.stale()}
    assert stale == meant.stale()


def assert_links_are_as_meant(snapshot, meant, id_of, token_of):
    parts_judged = {}
    for bearing in bearings_on(snapshot, "ROW-1"):
        parts_judged[token_of[bearing.id]] = sorted(token_of[part] for part in bearing.on)
    for token, thing in meant.things.items():
        ref = id_of[token]
        grounds = snapshot.holder(ref).references.get("rests_on", ())
        assert [token_of[ground] for ground in grounds] == thing.grounds
        assert parts_judged.get(token, []) == thing.judges
        assert (token in parts_judged) == (thing.kind == "bearing")
        if thing.mentions:
            assert claim_in(snapshot, ref).basis == f"As in {id_of[thing.mentions]}."


def assert_claims_are_as_meant(past, meant, id_of, day):
    for token in meant.of_kind("claim"):
        if meant.things[token].day <= day:
            assert claim_in(past, id_of[token]).statement == meant.statement(token, day)


def claim_in(snapshot, ref):
    entry, name = ref.split(".")
    (claim,) = [claim for claim in snapshot.entry(entry).claims if claim.id == name]
    return claim


def merge(folder, branch, ours, theirs):
    """Merge and check a branch. Return what is then meant, or None after a true conflict."""
    result = folder.run("merge", branch)
    if ours.clashes_with(theirs):
        assert result.code == 1, result.out + result.err
        folder.git("merge", "--abort")
        return None
    assert result.code == 0, result.out + result.err
    assert folder.errors("--staged") == []
    assert_says_what_was_meant(folder.commit(), ours | theirs)
    return ours | theirs


def write_branches(writer, names):
    """Return what each branch means, by its name."""
    base = writer.start()
    writer.folder.git("tag", "base")
    meant = {}
    for name in names:
        writer.folder.git("switch", "-C", name, "base")
        meant[name] = writer.go_on_from(base)
    return meant


@pytest.mark.parametrize("seed", range(6))
def test_branches_merged_in_any_order_say_what_was_meant(empty, seed):
    # Three branches have six orders, so only some of the seeds take three.
    names = ["main", "a", "b"] if seed % 3 == 0 else ["main", "a"]
    meant = write_branches(Writer(empty, seed), names)
    for first, *others in itertools.permutations(names):
        empty.git("switch", "-C", "trial", first)
        merged = meant[first]
        for other in others:
            merged = merge(empty, other, merged, meant[other])
            if not merged:
                break
        else:
            assert empty.errors("--since", "main") == []


@pytest.mark.parametrize("seed", range(4))
def test_branches_that_go_on_merging_each_other_say_what_was_meant(empty, seed):
    writer = Writer(empty, seed)
    meant = write_branches(writer, ["main", "a", "b"])
    for turn in range(3):
        # Each takes the other as it was before this turn, which makes a criss-cross.
        first, second = writer.rng.sample(sorted(meant), 2)
        meant_before = dict(meant)
        commits = {name: empty.git("rev-parse", name).stdout.strip() for name in (first, second)}
        for name, other in ((first, second), (second, first)):
            empty.git("switch", name)
            merged = merge(empty, commits[other], meant[name], meant_before[other])
            meant[name] = writer.go_on_from(merged or meant[name], first_day=turn + 2)
