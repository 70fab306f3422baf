"""The last check on an agent's command: it must lift no challenge, by whatever way."""

from typing import NamedTuple

from record.analysis.challenges import all_challenges
from record.analysis.staleness import all_stale
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError

# The fields that say what has been looked at, and by whom.
FOR_PEOPLE = ("allow", "by", "signoffs", "unaware_of")


class Doubts(NamedTuple):
    # Each standing challenge with each of its targets.
    challenges: set[tuple[str, str]]
    # Each stale thing with one of its causes.
    stale: dict[str, str]


def doubts_in(record: Snapshot) -> Doubts:
    standing = all_challenges(record)
    stale = {
        ref: challenge for challenge, refs in all_stale(record).items() for ref in sorted(refs)
    }
    return Doubts({(one.id, target) for one in standing for target in one.targets}, stale)


def refuse_lifting(before: Doubts, record: Snapshot) -> None:
    after = doubts_in(record)

    def now(ref: str) -> str:
        return record.resolve(ref) or ref

    lifted = [
        f"lift {name} from {target}"
        for name, target in sorted(before.challenges)
        if (now(name), now(target)) not in after.challenges
    ]
    cleared = (
        ref
        for ref in before.stale
        if now(ref) not in after.stale and record.resolve(ref) and is_live(record, now(ref))
    )
    lifted += [f"clear {ref}, which is stale since {before.stale[ref]}" for ref in cleared]
    if lifted:
        raise RecordError(
            f"this would {lifted[0]}, and an agent lifts no challenge; leave it to a person, "
            "or propose a review or a withdrawal for one to sign off"
        )
