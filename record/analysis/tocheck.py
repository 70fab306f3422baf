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
from record.analysis.dependencies import just_beneath
from record.analysis.proposals import is_proposed
from record.analysis.staleness import stale_by_entry
from record.analysis.standing import is_evidence
from record.engine.closure import Nearby, closure
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import CORRECTION, ROW
from record.model.outline import CorrectionOutline, Outline
from record.text.plain import listing


class ToCheck(NamedTuple):
    id: str
    by: str
    rows: list[str]
    reason: str


@derived
def unchecked_beneath(record: Snapshot, row: str) -> list[str]:
    """What a row's verdict rests on, at any depth, that no person has checked."""
    return (
        sorted(_unchecked_beneath(record, [row]) - {row}, key=ids.sort_key)
        if record.settings.has_agents
        else []
    )


@closure
def _unchecked_beneath(record: Snapshot, ref: str) -> Nearby:
    found, onward = just_beneath(record, ref)
    return Nearby(
        frozenset(one for one in found if is_unchecked(record, one) and is_evidence(record, one)),
        onward,
    )


def checking_queue(record: Snapshot) -> list[ToCheck]:
    """Ranked by the rows that rest on each."""
    rows: dict[str, list[str]] = {}
    for row in (one.id for one in record.rows() if is_evidence(record, one.id)):
        for ref in (row, *unchecked_beneath(record, row)):
            rows.setdefault(ref, []).append(row)
    entries = (
        outline
        for outline in record.all_entries()
        if not outline.draft and record.settings.has_agents
    )
    found = [
        one
        for outline in entries
        for one in (*_unchecked(record, outline, rows), *_reviews(record, outline))
    ]
    return sorted(found, key=lambda one: (-len(one.rows), ids.sort_key(one.id)))


def _unchecked(record: Snapshot, outline: Outline, rows: dict[str, list[str]]) -> Iterator[ToCheck]:
    for ref in (outline.id, *(f"{outline.id}.{name}" for name in outline.items)):
        if is_unchecked(record, ref) and (is_evidence(record, ref) or CORRECTION.names(ref)):
            item, unsigned = (
                record.item(ref),
                ref if is_unsigned(record, ref) else unsigned_corrections(record, ref)[0],
            )
            subject = (
                ids.within(outline.id, item.place.name)
                if isinstance(item, CorrectionOutline) and item.place
                else ref
            )
            done = (
                "proposed"
                if is_proposed(record, ref)
                else "written"
                if unsigned == ref
                else "corrected"
            )
            yield _to_check(ref, author(record, unsigned), done, rows.get(subject, []))


def _reviews(record: Snapshot, outline: Outline) -> Iterator[ToCheck]:
    for review in (one for one in outline.reviews if is_proposed_review(record, outline.id, one)):
        waiting = filter(ROW.names, stale_by_entry(record, record.resolve(review.of) or outline.id))
        by, done = review.by or outline.by, f"a review against {review.of}, proposed"
        yield _to_check(
            ids.within(outline.id, review.target), by, done, sorted(waiting, key=ids.sort_key)
        )


def _to_check(ref: str, by: str, done: str, rows: list[str]) -> ToCheck:
    resting = f"; {listing(rows)} rest{'s' * (len(rows) == 1)} on it" if rows else ""
    return ToCheck(ref, by, rows, f"{done} by {by}{resting}")
