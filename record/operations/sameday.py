"""Reviews for what is written on the day of a challenge, but after it.

Dates cannot tell which of the two came first, so the new thing would be stale from the start. A
review records that its writer had seen the challenge.
"""

from collections.abc import Collection

from record.analysis.challenges import Challenge, challenges_in, entries_changed_on
from record.analysis.staleness import spread_if_written_later, spread_of
from record.engine.snapshot import Snapshot
from record.model.items import Review
from record.operations.review import write_review
from record.operations.transaction import Transaction

_WHY = "Written later that day, with this change in view."


def review_what_was_seen(transaction: Transaction, new_refs: Collection[str]) -> None:
    """Review each new entry or item that would not be stale if it had the next day's date."""
    record = transaction.settle()
    days = {record.date_of(ref) for ref in new_refs}
    for challenge in _challenges_in_entries_changed_on(record, days):
        # A challenge that is itself new cannot be taken as seen.
        if not challenge.rewrites or challenge.id in new_refs:
            continue
        for ref in _stale_only_by_date(record, challenge, new_refs):
            write_review(transaction, ref, challenge.id, why=_WHY, date=challenge.date)


def is_written_by_the_tool(review: Review) -> bool:
    return review.why.strip() == _WHY


def _challenges_in_entries_changed_on(record: Snapshot, days: set[str]) -> list[Challenge]:
    entries: list[str] = []
    for day in sorted(days):
        entries.extend(outline.id for outline in entries_changed_on(record, day))
    challenges: list[Challenge] = []
    for entry in dict.fromkeys(entries):
        challenges.extend(challenges_in(record, entry).values())
    return challenges


def _stale_only_by_date(
    record: Snapshot, challenge: Challenge, new_refs: Collection[str]
) -> list[str]:
    stale_via = spread_of(record, challenge.id)
    stale_refs = [ref for ref in new_refs if ref in stale_via]
    same_day = [ref for ref in stale_refs if record.date_of(ref) == challenge.date]
    if not same_day:
        return []
    stale_anyway = spread_if_written_later(record, challenge.id, same_day)
    spared = [ref for ref in same_day if ref not in stale_anyway]
    # What is stale through another stale thing is cleared by that thing's review.
    return [ref for ref in spared if stale_via[ref] not in stale_via]
