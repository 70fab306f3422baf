"""What a person has yet to check, and the rows that wait on it."""

from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.authorship import (
    all_signoffs_of,
    author,
    is_proposed_review,
    is_unchecked,
    is_unsigned,
    may_hold_unchecked,
    unsigned_corrections,
)
from record.analysis.dependencies import gather_beneath
from record.analysis.proposals import is_proposed
from record.analysis.quotations import has_failed
from record.analysis.staleness import stale_by_entry
from record.analysis.standing import is_evidence
from record.analysis.unchecked_readings import (
    has_unchecked_footing,
    unchecked_sole_readings,
    unchecked_successors,
)
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.kinds import CORRECTION, NOTE, ROW
from record.model.outline import CorrectionOutline, Outline
from record.text.plain import listing


class ToCheck(NamedTuple):
    id: str
    # Who wrote or corrected it. Who made an edit without a correction is not known.
    by: str
    # The rows that rest on it.
    rows: list[str]
    reason: str


@derived
def unchecked_beneath(record: Snapshot, row: str) -> list[str]:
    """What a row's verdict rests on, at any depth, that no person has checked."""
    if not may_hold_unchecked(record):
        return []
    unchecked = set(_unchecked_evidence_beneath(record, [row]))
    unchecked.update(map(ids.entry_of, _on_unchecked_footing_beneath(record, [row])))
    unchecked.update(unchecked_sole_readings(record, row))
    for superseded in _superseded_unchecked_beneath(record, [row]):
        unchecked.update(unchecked_successors(record, superseded))
    return sorted(unchecked - {row}, key=ids.sort_key)


@gather_beneath
def _unchecked_evidence_beneath(record: Snapshot, ref: str) -> bool:
    if is_evidence(record, ref):
        return is_unchecked(record, ref)
    # An agent's correction may be the very thing that took it out of the evidence.
    return record.settings.has_agents and bool(unsigned_corrections(record, ref))


@gather_beneath
def _on_unchecked_footing_beneath(record: Snapshot, ref: str) -> bool:
    return NOTE.holds(ref) and has_unchecked_footing(record, ids.entry_of(ref))


@gather_beneath
def _superseded_unchecked_beneath(record: Snapshot, ref: str) -> bool:
    return bool(unchecked_successors(record, ref))


def checking_queue(record: Snapshot) -> list[ToCheck]:
    """All that waits for a person, ranked by how many rows rest on it."""
    if not may_hold_unchecked(record):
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

        writer, reason = _why_unchecked(record, ref)
        if has_failed(record, ref):
            reason += "; its quotation was not found in the paper"
        rows = waiting_rows.get(_subject_of(record, ref), [])
        yield _to_check(ref, writer, reason, rows)


def _why_unchecked(record: Snapshot, ref: str) -> tuple[str, str]:
    """Whose words wait to be checked, and why."""
    writer = author(record, ref)
    if is_unsigned(record, ref):
        act = "proposed" if is_proposed(record, ref) else "written"
        return writer, f"{act} by {writer}"
    if corrections := unsigned_corrections(record, ref):
        agent = author(record, corrections[0])
        return agent, f"corrected by {agent}"
    return writer, f"changed since {all_signoffs_of(record, ref)[-1].by} checked it"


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
        agent = review.by or outline.by
        yield _to_check(
            ids.within(outline.id, review.target),
            writer=agent,
            reason=f"a review against {review.of}, proposed by {agent}",
            rows=sorted(rows, key=ids.sort_key),
        )


def _to_check(ref: str, writer: str, reason: str, rows: list[str]) -> ToCheck:
    other_rows = [row for row in rows if row != ref]
    if other_rows:
        verb = "rests" if len(other_rows) == 1 else "rest"
        reason += f"; {listing(other_rows)} {verb} on it"
    return ToCheck(ref, writer, rows, reason)
