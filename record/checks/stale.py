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
def _stale_places(record: Record) -> dict[str, dict[str, list[str]]]:
    """For each entry and challenge, what is stale there, nearest first."""
    found: dict[str, dict[str, list[str]]] = {}
    for name, spread in staleness_of(record).spreads.items():
        for ref in spread:
            found.setdefault(ref.partition(".")[0], {}).setdefault(name, []).append(ref)
    return found


def stale(record: Record) -> Iterator[Fault]:
    for entry in _stale_places(record):
        yield from stale_in(record, entry)


def stale_in(record: Record, entry: str) -> Iterator[Fault]:
    staleness = staleness_of(record)
    for name, refs in _stale_places(record).get(entry, {}).items():
        challenge = staleness.standing.challenges[name]
        items = sorted([ref for ref in refs if ref != entry] or refs, key=ids.sort_key)
        message = (
            f"{listing(items)} {'is' if len(items) == 1 else 'are'} stale, since {describe(record, name)}: "
            f"{staleness.path(name, refs[0])}. Correct what no longer holds, or run: "
            f'record review {entry} --of {name} --why "…"'
        )
        rule = "retracted-source" if challenge.kind == "retraction" else "stale"
        subjects = (name, ids.entry_of(name), *challenge.targets)
        yield Fault(rule, entry, message, "", "", subjects, name, tuple(items), ids.name_of(refs[0]))
