"""What a person has yet to check, and the rows that wait on it."""

from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.authorship import (
    author,
    is_proposed_review,
    is_unchecked,
    is_unsigned,
    unsigned_corrections,
)
from record.analysis.dependencies import gather_beneath
from record.analysis.proposals import is_proposed
from record.analysis.staleness import stale_by_entry
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import CORRECTION, ROW
from record.model.outline import CorrectionOutline, Outline
from record.text.plain import listing


class ToCheck(NamedTuple):
    id: str
    # The agent.
    by: str
    # The rows that rest on it.
    rows: list[str]
    reason: str


@derived
def unchecked_beneath(record: Snapshot, row: str) -> list[str]:
    """What a row's verdict rests on, at any depth, that no person has checked."""
    if not record.settings.has_agents:
        return []
    unchecked = _unchecked_evidence_beneath(record, [row]) - {row}
    return sorted(unchecked, key=ids.sort_key)


@gather_beneath
def _unchecked_evidence_beneath(record: Snapshot, ref: str) -> bool:
    return is_unchecked(record, ref) and is_evidence(record, ref)


def checking_queue(record: Snapshot) -> list[ToCheck]:
    """All that waits for a person, ranked by how many rows rest on it."""
    if not record.settings.has_agents:
        return []
    waiting_rows = _rows_waiting_on_each(record)
    queue: list[ToCheck] = []
    for outline in record.all_entries():
        if not outline.draft:
            queue += _unchecked_in(record, outline, waiting_rows)
            queue += _proposed_reviews_in(record, outline)
    return sorted(queue, key=lambda to_check: (-len(to_check.rows), ids.sort_key(to_check.id)))


def _rows_waiting_on_each(record: Snapshot) -> dict[str, list[str]]:
    """A row waits on itself, and on each unchecked thing beneath it."""
    rows: dict[str, list[str]] = {}
    for row in record.ids_of(ROW):
        if is_evidence(record, row):
            for ref in (row, *unchecked_beneath(record, row)):
                rows.setdefault(ref, []).append(row)
    return rows


def _unchecked_in(
    record: Snapshot, outline: Outline, waiting_rows: dict[str, list[str]]
) -> Iterator[ToCheck]:
    items = [f"{outline.id}.{name}" for name in outline.items]
    for ref in (outline.id, *items):
        if not is_unchecked(record, ref):
            continue
        # A correction needs checking even in an entry that it took out of the evidence.
        if not is_evidence(record, ref) and not CORRECTION.names(ref):
            continue

        if is_unsigned(record, ref):
            agent = author(record, ref)
            act = "proposed" if is_proposed(record, ref) else "written"
        else:
            agent = author(record, unsigned_corrections(record, ref)[0])
            act = "corrected"
        rows = waiting_rows.get(_subject_of(record, ref), [])
        yield _to_check(ref, agent, act, rows)


def _subject_of(record: Snapshot, ref: str) -> str:
    """What a correction is about. Anything else is its own subject."""
    item = record.item(ref)
    if isinstance(item, CorrectionOutline) and item.place:
        return ids.within(ids.entry_of(ref), item.place.name)
    return ref


def _proposed_reviews_in(record: Snapshot, outline: Outline) -> Iterator[ToCheck]:
    for review in outline.reviews:
        if not is_proposed_review(record, outline.id, review):
            continue
        challenge = record.resolve(review.of) or outline.id
        rows = [entry for entry in stale_by_entry(record, challenge) if ROW.names(entry)]
        yield _to_check(
            ids.within(outline.id, review.target),
            agent=review.by or outline.by,
            act=f"a review against {review.of}, proposed",
            rows=sorted(rows, key=ids.sort_key),
        )


def _to_check(ref: str, agent: str, act: str, rows: list[str]) -> ToCheck:
    reason = f"{act} by {agent}"
    if rows:
        verb = "rests" if len(rows) == 1 else "rest"
        reason += f"; {listing(rows)} {verb} on it"
    return ToCheck(ref, agent, rows, reason)
