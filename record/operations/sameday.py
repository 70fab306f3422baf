"""Dates cannot order a challenge and what was written later that day. A review says which came first."""

from collections.abc import Collection

from record.analysis.challenges import challenges_in, entries_changed_on
from record.analysis.staleness import spread_if_written_later, spread_of
from record.model import ids
from record.operations.transaction import Transaction


def review_what_was_seen(work: Transaction, new: Collection[str]) -> None:
    """For each new entry or item that the next day's date would have spared. New challenges were not seen."""
    record = work.settle()
    days = {record.date_of(ref) for ref in new}
    entries = dict.fromkeys(
        outline.id for day in sorted(days) for outline in entries_changed_on(record, day)
    )
    for challenge in (one for entry in entries for one in challenges_in(record, entry).values()):
        spread = spread_of(record, challenge.id) if challenge.kind in ("error", "update") else {}
        same_day = [ref for ref in new if ref in spread and record.date_of(ref) == challenge.date]
        if same_day and challenge.id not in new:
            still_stale = spread_if_written_later(record, challenge.id, same_day)
            for ref in (
                one for one in same_day if one not in still_stale and spread[one] not in spread
            ):
                target = {"target": ids.name_of(ref)} if ids.name_of(ref) else {}
                why = "Written later that day, with this change in view."
                review = {
                    "date": challenge.date,
                    **work.signature,
                    **target,
                    "of": challenge.id,
                    "why": why,
                }
                work.edit(ids.entry_of(ref)).insert(["reviews"], review)
