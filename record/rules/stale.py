"""The rules about what depends on something that has been challenged."""

from collections.abc import Iterator

from record.analysis.challenges import challenges_in
from record.analysis.staleness import challenges_reaching, path_to, stale_by_entry
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.fixes import REASON, Fix, shell_command
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import (
    MISREAD,
    MOSS,
    RESTS_ON_CLAIM,
    RESTS_ON_MOSS,
    RETRACTED_MOSS,
    Example,
    claim,
    files,
    note,
    review,
    row,
)
from record.rules.fault import Fault
from record.text.plain import listing

STALE = declare(
    Rule(
        name="stale",
        number=140,
        summary="Something depends on what has been corrected, withdrawn, disputed, superseded or "
        "put under concern.",
        why="There is one finding for each challenge and entry. Correct what no longer holds, with "
        "the challenge as `source`, or record with `record review` that it still does.",
        example=Example(
            files(MOSS, note(claim(), MISREAD), row("open", RESTS_ON_CLAIM)),
            wrong=RESTS_ON_CLAIM,
            right=f"{RESTS_ON_CLAIM}\n{review('NOTE-1.K1')}",
        ),
        looks_in_any_file=True,
    )
)

RETRACTED_SOURCE = declare(
    Rule(
        name="retracted-source",
        number=150,
        summary="Something depends on a retracted work.",
        why="As `stale`, under its own name so that it can be made an error on its own.",
        example=Example(
            files(RETRACTED_MOSS, row("open", RESTS_ON_MOSS)),
            wrong=RESTS_ON_MOSS,
            right=f"{RESTS_ON_MOSS}\n{review('LIT-1.N1')}",
        ),
        looks_in_any_file=True,
    )
)


def stale_in(record: Snapshot, entry: str) -> Iterator[Fault]:
    """A fault for each challenge that has left something in this entry stale."""
    for challenge_id in challenges_reaching(record, entry):
        yield _fault(record, challenge_id, entry)


@check(Scope.CHALLENGE, STALE, RETRACTED_SOURCE, against_entry=stale_in)
def _stale_from(record: Snapshot, challenger: str) -> Iterator[Fault]:
    for challenge_id in challenges_in(record, challenger):
        for entry in stale_by_entry(record, challenge_id):
            yield _fault(record, challenge_id, entry)


def _fault(record: Snapshot, challenge_id: str, entry: str) -> Fault:
    challenger = ids.entry_of(challenge_id)
    challenge = challenges_in(record, challenger)[challenge_id]
    stale = stale_by_entry(record, challenge_id)[entry]
    items = sorted(items_or_entry(stale, entry), key=ids.sort_key)
    verb = "is" if len(items) == 1 else "are"
    fix = Fix(
        "AddReview",
        f"Review: {entry} still holds despite {challenge_id}",
        {"target": entry, "of": challenge_id},
        needs={"why": REASON},
    )
    message = (
        f"{listing(items)} {verb} stale, since {challenge.describe()}: "
        f"{path_to(record, challenge_id, stale[0])}. "
        f"Correct what no longer holds, or run: {shell_command(fix)}"
    )
    rule = RETRACTED_SOURCE if challenge.kind == "retraction" else STALE
    return Fault(
        rule.name,
        entry,
        message,
        place=ids.name_of(stale[0]),
        subjects=(challenge_id, challenger, *challenge.targets),
        cause=challenge_id,
        items=tuple(items),
        fixes=(fix,),
    )


def items_or_entry(refs: list[str], entry: str) -> list[str]:
    """What a message names of one entry's refs: the entry itself only if there is nothing else."""
    items = [ref for ref in refs if ref != entry]
    return items or refs
