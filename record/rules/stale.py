"""stale and retracted-source."""

from collections.abc import Iterator

from record.analysis.challenges import Challenge, challenges_in
from record.analysis.staleness import challenges_reaching, path_to, stale_by_entry
from record.engine.snapshot import Snapshot
from record.model import ids
from record.rules.fault import Fault
from record.text.plain import listing

_DESCRIPTIONS = {
    "error": "was found wrong",
    "update": "was updated",
    "withdrawal": "was withdrawn",
    "retraction": "was retracted",
    "concern": "is under an expression of concern",
    "dispute": "is disputed",
    "supersession": "was superseded",
}


def describe(challenge: Challenge) -> str:
    """Such as `NOTE-4.C1 was found wrong`."""
    return f"{listing(challenge.targets)} {what_happened(challenge)}"


def what_happened(challenge: Challenge) -> str:
    return _DESCRIPTIONS[challenge.kind]


def stale_from(record: Snapshot, raiser: str) -> Iterator[Fault]:
    """From the challenges that are written in one entry."""
    challenges = challenges_in(record, raiser)
    return (
        _fault(record, name, entry) for name in challenges for entry in stale_by_entry(record, name)
    )


def stale_in(record: Snapshot, entry: str) -> Iterator[Fault]:
    return (_fault(record, challenge, entry) for challenge in challenges_reaching(record, entry))


def _fault(record: Snapshot, name: str, entry: str) -> Fault:
    challenge, refs = (
        challenges_in(record, ids.entry_of(name))[name],
        stale_by_entry(record, name)[entry],
    )
    items = sorted([ref for ref in refs if ref != entry] or refs, key=ids.sort_key)
    message = (
        f"{listing(items)} {'is' if len(items) == 1 else 'are'} stale, since {describe(challenge)}: "
        f"{path_to(record, name, refs[0])}. Correct what no longer holds, or run: "
        f'record review {entry} --of {name} --why "…"'
    )
    rule = "retracted-source" if challenge.kind == "retraction" else "stale"
    subjects = (name, ids.entry_of(name), *challenge.targets)
    return Fault(
        rule,
        entry,
        message,
        subjects=subjects,
        cause=name,
        items=tuple(items),
        at=ids.name_of(refs[0]),
    )
