"""Whatever ordinary acts lead to an error, its fix cures it, passes the hook and loses nothing."""

import collections

import pytest
from acts import (
    WORD,
    Actor,
    commit_through_the_hook,
    cure,
    cure_the_warnings,
    errors_since,
    words_in,
)
from support import long_run

pytestmark = long_run


def write_two_branches(actor):
    """Return the words of both. `main` is checked out, and tagged `before`."""
    folder = actor.folder
    actor.start()
    folder.git("branch", "work")
    words = set()
    # The branch that goes second builds on what the first has changed, unknown to it.
    openings = actor.rng.choice(actor.meetings)
    for branch, opening in zip(actor.rng.sample(["main", "work"], 2), openings, strict=True):
        folder.git("switch", branch)
        actor.act([opening])
        for _ in range(actor.rng.randint(0, 2)):
            actor.act(actor.commands)
        words |= words_in(folder)
    folder.git("switch", "main")
    folder.git("tag", "before")
    return words


def merge_main_into_work(folder):
    """Return False if the two changed the same words, which only a person can settle."""
    folder.git("switch", "work")
    result = folder.run("merge", "main", "--format", "json").json
    if result["conflicts"]:
        folder.git("merge", "--abort")
        return False
    assert result["findings"] == []
    commit_through_the_hook(folder)
    return True


def squash_into_main(folder):
    folder.git("switch", "main")
    return folder.git("merge", "--squash", "work", check=False).returncode == 0


def join_with_plain_git(folder, way):
    """Return False if git stops at a conflict."""
    if way == "squash":
        is_clean = squash_into_main(folder)
        folder.commit()
        return is_clean
    if way == "rebase":
        folder.git("switch", "work")
    commands = {
        "merge": ("merge", "--no-edit", "work"),
        "rebase": ("rebase", "main"),
        "cherry-pick": ("cherry-pick", "--keep-redundant-commits", "main..work"),
    }
    return folder.git(*commands[way], check=False).returncode == 0


def repeated_texts(folder):
    """The titles and items that occur more than once, by their first words."""
    texts = []
    for entry in folder.entries().values():
        texts.append(entry.get("title", ""))
        for key in ("claims", "parts", "bearings", "notices", "corrections"):
            for item in entry.get(key, ()):
                texts.append(item.get("statement") or item.get("text") or item["why"])
    counts = collections.Counter(text.split()[0] for text in texts if WORD.match(text))
    return [word for word, count in counts.items() if count > 1]


@pytest.mark.parametrize("seed", range(5))
def test_hand_edits_committed_without_the_hook_are_cured(empty, seed):
    actor = Actor(empty, seed)
    actor.start()
    actor.act([actor.correct_a_claim, actor.regrade_a_claim])
    words = words_in(empty)
    empty.git("switch", "-c", "work")
    for _ in range(2):
        actor.act(actor.hand_edits)
        actor.act([*actor.hand_edits, actor.correct_a_claim, actor.regrade_a_claim, actor.rename])
    cure(empty, "main")
    assert words <= words_in(empty)
    assert squash_into_main(empty)
    commit_through_the_hook(empty)


@pytest.mark.parametrize("seed", range(5))
def test_a_sound_merge_can_be_squashed_and_merged_again_with_nothing_repeated(empty, seed):
    actor = Actor(empty, seed)
    words = write_two_branches(actor)
    if not merge_main_into_work(empty):
        return
    assert words <= words_in(empty)
    assert errors_since(empty, "main") == []
    assert squash_into_main(empty)
    commit_through_the_hook(empty)
    assert errors_since(empty, "before") == []

    repeated = repeated_texts(empty)
    for branch in ("main", "work"):
        empty.git("switch", branch)
        actor.act([actor.add_a_claim, actor.add_a_part, actor.describe_a_work])
    empty.ok("set", f"{max(empty.entries())}.title", actor.text())
    empty.commit()
    titles = len(empty.entries())
    assert merge_main_into_work(empty)
    assert (len(empty.entries()), repeated_texts(empty)) == (titles, repeated)
    assert errors_since(empty, "main") == []


@pytest.mark.parametrize("seed", range(8))
def test_branches_joined_by_plain_git_are_cured_to_what_a_merge_makes_stale(empty, seed):
    way = ("merge", "rebase", "cherry-pick", "squash")[seed % 4]
    actor = Actor(empty, seed)
    words = write_two_branches(actor)
    empty.git("tag", "unmerged", "work")
    if not merge_main_into_work(empty):
        return
    stale = empty.stale()
    empty.git("reset", "--hard", "unmerged")
    empty.git("switch", "main")
    if not join_with_plain_git(empty, way):
        return
    cure(empty, "before")
    assert words <= words_in(empty)
    assert empty.stale() == stale


@pytest.mark.parametrize("seed", range(4))
def test_a_merge_that_took_one_side_of_each_conflict_is_cured(empty, seed):
    actor = Actor(empty, seed)
    words = write_two_branches(actor)
    side = actor.rng.choice(["ours", "theirs"])
    if empty.git("merge", "--no-edit", f"-X{side}", "work", check=False).returncode:
        return
    cure(empty, "before")
    assert words <= words_in(empty)


@pytest.mark.parametrize("seed", range(5))
def test_hand_edits_beneath_a_merge_are_cured_and_then_the_warnings(empty, seed):
    actor = Actor(empty, seed)
    words = write_two_branches(actor)
    empty.git("switch", "work")
    actor.act([actor.regrade_by_hand, actor.redate_by_hand, actor.append_by_hand])
    if not merge_main_into_work(empty):
        return
    cure(empty, "main")
    cure_the_warnings(empty)
    assert errors_since(empty, "main") == []
    assert words <= words_in(empty)
    assert squash_into_main(empty)
    commit_through_the_hook(empty)
