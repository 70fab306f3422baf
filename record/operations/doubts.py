"""What is challenged or stale before an operation, and whether that has been lifted after it."""

from typing import NamedTuple

from record.analysis.challenges import all_challenges
from record.analysis.staleness import all_stale
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError


class Doubts(NamedTuple):
    """All that is challenged or stale in a record."""

    # The id of each standing challenge, paired with each of its targets.
    challenges: set[tuple[str, str]]
    # For each stale thing, one of the challenges that make it stale.
    stale: dict[str, str]


def doubts_in(record: Snapshot) -> Doubts:
    doubts = Doubts(challenges=set(), stale={})
    for challenge in all_challenges(record):
        for target in challenge.targets:
            doubts.challenges.add((challenge.id, target))
    for cause, refs in all_stale(record).items():
        for ref in sorted(refs):
            doubts.stale[ref] = cause
    return doubts


def refuse_lifting(before: Doubts, record: Snapshot) -> None:
    """Raise an error if the record has lost any of the doubts that it had before."""
    lifted = _first_doubt_lifted(before, record)
    if lifted:
        raise RecordError(
            f"this would {lifted}, and an agent lifts no challenge; leave it to a person, "
            "or propose a review or a withdrawal for one to sign off"
        )


def _first_doubt_lifted(before: Doubts, record: Snapshot) -> str | None:
    """What was lifted, in words that follow "this would"."""
    after = doubts_in(record)
    for challenge, target in sorted(before.challenges):
        # Either may have been renamed by the change.
        present_challenge = record.resolve(challenge) or challenge
        present_target = record.resolve(target) or target
        if (present_challenge, present_target) not in after.challenges:
            return f"lift {challenge} from {target}"
    for ref, cause in before.stale.items():
        present = record.resolve(ref)
        if present and present not in after.stale and is_live(record, present):
            return f"clear {ref}, which is stale since {cause}"
    return None
