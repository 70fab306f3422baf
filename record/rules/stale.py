"""The rules about what depends on something that has been challenged."""

from collections.abc import Iterator

from record.analysis.challenges import challenges_in
from record.analysis.staleness import challenges_reaching, path_to, spread_of, stale_by_entry
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.fixes import REASON, TEXT, VERDICT, Fix, shell_command
from record.model.kinds import NOTE, ROW, WORK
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
    advice = f" {advice_on(record, challenge_id, entry)}"
    message = (
        f"{listing(items)} {verb} stale, since {challenge.describe()}: "
        f"{path_to(record, challenge_id, stale[0])}.{advice}"
    )
    fixes = [_review(challenge_id, entry)]
    first, *others = _first_reached(record, challenge_id, entry)
    if not others:
        fixes.append(_correction(challenge_id, first))
    rule = RETRACTED_SOURCE if challenge.kind == "retraction" else STALE
    return Fault(
        rule.name,
        entry,
        message,
        place=ids.name_of(stale[0]),
        subjects=(challenge_id, challenger, *challenge.targets),
        cause=challenge_id,
        items=tuple(items),
        fixes=tuple(fixes),
        advice=advice,
    )


def advice_on(record: Snapshot, challenge_id: str, entry: str) -> str:
    """The two ways to end the staleness that a challenge has brought to an entry."""
    first, *others = _first_reached(record, challenge_id, entry)
    correcting = f"`{shell_command(_correction(challenge_id, first))}`"
    if others:
        correcting += f", and likewise {listing(others)}"
    reviewing = shell_command(_review(challenge_id, entry))
    return f"Correct what no longer holds, as with {correcting}; or run: {reviewing}"


def _first_reached(record: Snapshot, challenge_id: str, entry: str) -> list[str]:
    """The stale things by way of which the rest of the entry is stale."""
    spread = spread_of(record, challenge_id)
    stale = stale_by_entry(record, challenge_id)[entry]
    within_the_entry = set(stale)
    return [ref for ref in stale if spread[ref] not in within_the_entry] or stale


def _review(challenge_id: str, entry: str) -> Fix:
    return Fix(
        "AddReview",
        f"Review: {entry} still holds despite {challenge_id}",
        {"target": entry, "of": challenge_id},
        needs={"why": REASON},
    )


def _correction(challenge_id: str, ref: str) -> Fix:
    """A correction whose source is the challenge serves as a review."""
    target = ref
    placeholder = TEXT
    if ROW.holds(ref):
        # Evidence bears on the verdict. Restating the idea would make its bearings stale.
        target = f"{ref}.verdict"
        placeholder = VERDICT
    elif NOTE.names(ref) or WORK.names(ref):
        target = f"{ref}.summary"
    elif not ids.name_of(ref):
        target = f"{ref}.statement"
    return Fix(
        "Correct",
        f"Correct {ref}, in view of {challenge_id}",
        {"target": target, "kind": "update", "source": challenge_id},
        needs={"now": placeholder, "why": REASON},
    )


def items_or_entry(refs: list[str], entry: str) -> list[str]:
    """What a message names of one entry's refs: the entry itself only if there is nothing else."""
    items = [ref for ref in refs if ref != entry]
    return items or refs
