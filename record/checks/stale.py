"""stale and retracted-source."""

from collections.abc import Iterator

from record.analysis.staleness import staleness_of
from record.checks.fault import Fault
from record.loading.record import Record, per_record
from record.model import ids
from record.model.text import listing

_DESCRIPTIONS = {
    "error": "was found wrong",
    "update": "was updated",
    "withdrawal": "was withdrawn",
    "retraction": "was retracted",
    "concern": "is under an expression of concern",
    "dispute": "is disputed",
    "supersession": "was superseded",
}


def describe(record: Record, name: str) -> str:
    """Such as `NOTE-4.C1 was found wrong`."""
    challenge = staleness_of(record).standing.challenges[name]
    return f"{listing(challenge.targets)} {_DESCRIPTIONS[challenge.kind]}"


@per_record
def stale_by_entry(record: Record) -> dict[str, list[Fault]]:
    found: dict[str, list[Fault]] = {}
    for fault in stale(record):
        found.setdefault(fault.id, []).append(fault)
    return found


def stale(record: Record) -> Iterator[Fault]:
    staleness = staleness_of(record)
    for name, spread in staleness.spreads.items():
        challenge = staleness.standing.challenges[name]
        rule = "retracted-source" if challenge.kind == "retraction" else "stale"
        by_entry: dict[str, list[str]] = {}
        for ref in spread:
            by_entry.setdefault(ref.partition(".")[0], []).append(ref)
        for entry, refs in by_entry.items():
            nearest = refs[0]
            items = sorted([ref for ref in refs if ref != entry] or refs, key=ids.sort_key)
            message = (
                f"{listing(items)} {'is' if len(items) == 1 else 'are'} stale, since {describe(record, name)}: "
                f"{staleness.path(name, nearest)}. Correct what no longer holds, or run: "
                f'record review {entry} --of {name} --why "…"'
            )
            subjects = (name, ids.entry_of(name), *challenge.targets)
            yield Fault(rule, entry, message, "", "", subjects, name, tuple(items), ids.name_of(nearest))
