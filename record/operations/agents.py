"""The limits on what an agent may write. Above all, it lifts no challenge by any means."""

from typing import NamedTuple

from record.analysis.challenges import all_challenges
from record.analysis.staleness import all_stale
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.places import Place

# These fields say what has been looked at, and by whom.
_FIELDS_FOR_PEOPLE = ("allow", "by", "signoffs", "unaware_of")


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


def is_for_people(place: Place) -> bool:
    return place.field in _FIELDS_FOR_PEOPLE


def only_a_person_may_change(place: Place) -> RecordError:
    return RecordError(f"only a person may change `{place.field}`", field="target")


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
