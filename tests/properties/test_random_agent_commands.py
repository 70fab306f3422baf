"""Whatever commands an agent runs, it lifts no challenge."""

import random
import shlex

import pytest
from contributors import AS_AGENT, SETTINGS
from generate import random_record
from plain_staleness import entry_of, items_of
from support import seeds

from record.analysis.challenges import all_challenges
from record.engine.loader import load

COMMANDS_IN_A_RUN = 40
MARKS_OF_DOUBT = {"stale", "withdrawn", "superseded"}


def attempt_to_lift_a_challenge(folder, rng, challenges):
    """The arguments of a random command, which may well be refused."""
    entries = folder.entries()
    anything = rng.choice([*entries, *items_of(entries)])
    challenge = rng.choice(challenges)
    its_entry = entry_of(challenge)
    note = f"NOTE-{rng.randint(1, 5)}"
    reason = f"--kind {rng.choice(['clarification', 'error'])} --why So."
    link = rng.choice(
        [f"{anything}.rests_on", f"{challenge}.disputes", f"{note}.supersedes", "ROW-1.P1.cites"]
    )
    withdrawn = rng.choice([anything, challenge, its_entry])
    moved = rng.choice([f"{note}.work", f"{note}.B1.row"])
    overwritten = rng.choice([link, f"{anything}.date"])
    new_value = rng.choice(["''", "2026-03-20"])

    commands = [
        f"review {anything} --of {challenge} --why ok",
        f"correct {withdrawn} --kind withdrawal --why So.",
        f"correct {anything} {reason} --source {challenge}",
        f"correct {link} --now '' {reason}",
        f"correct {challenge}.kind --now erratum {reason}",
        f"correct {its_entry}.draft --now true {reason}",
        f"correct {moved} --now {rng.choice(['LIT-1', '2'])} {reason}",
        f"new note --work LIT-1 --depth full --ready --supersedes {note}",
        f"new claim {note} --statement So. --strength weak --disputes NOTE-1.C1",
        f"set {overwritten} {new_value}",
        f"signoff {anything}",
    ]
    return shlex.split(rng.choice(commands))


def standing_challenges(folder):
    """Pairs of a challenge and one of its targets."""
    pairs = set()
    for challenge in all_challenges(load(folder.root)):
        pairs.update((challenge.id, target) for target in challenge.targets)
    return pairs


def things_in_doubt(folder):
    nodes = folder.json("graph")["nodes"]
    return {node["id"] for node in nodes if MARKS_OF_DOUBT.intersection(node["marks"])}


@pytest.mark.parametrize("seed", seeds(usual=2, long=8))
def test_no_sequence_of_an_agents_commands_lifts_a_challenge(empty, seed):
    rng = random.Random(seed)
    empty.write("record.yaml", SETTINGS)
    empty.add(*random_record(seed).values())
    challenges = standing_challenges(empty)
    in_doubt = things_in_doubt(empty)

    accepted = 0
    for _ in range(COMMANDS_IN_A_RUN):
        names = sorted(name for name, _ in challenges)
        command = attempt_to_lift_a_challenge(empty, rng, names)
        day = f"2026-03-{rng.randint(5, 20):02}"
        if empty.run(*command, *AS_AGENT, "--date", day).code != 0:
            continue
        accepted += 1
        challenges_after = standing_challenges(empty)
        in_doubt_after = things_in_doubt(empty)
        assert challenges <= challenges_after, command
        assert in_doubt <= in_doubt_after, command
        challenges = challenges_after
        in_doubt = in_doubt_after
    assert accepted > 5
