"""Recording that something stale still holds."""

from dataclasses import dataclass
from typing import NamedTuple

from record.analysis.edges import contents
from record.analysis.reviews import cleared
from record.analysis.staleness import spread_of, stale_since, unreviewed_spread
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError, UsageError, argument
from record.operations.arguments import errors_about
from record.operations.transaction import Transaction
from record.text.plain import listing


class Reviewed(NamedTuple):
    id: str
    of: str
    # False if that review was already there.
    is_new: bool
    # What is still stale from the challenge.
    stale: list[str]
    # An agent wrote it, so it waits for a person.
    is_proposed: bool


@dataclass(frozen=True)
class AddReview:
    """Say why `target` still holds, despite the challenge `of`."""

    target: str
    of: str
    why: str

    def apply(self, transaction: Transaction) -> Reviewed:
        why = self.why.strip()
        if not why:
            raise UsageError(f"say with {argument('why')} why it still holds", field="why")
        record = transaction.record
        ref = find(record, self.target, field="target")
        challenge = find(record, self.of, field="of")
        with errors_about("target"):
            # This refuses a file that has errors or shares its id.
            transaction.edit(ids.entry_of(ref))

        is_new = not _is_cleared(record, ref, challenge)
        is_proposed = is_new and transaction.is_by_an_agent
        if is_proposed and _has_a_review(record, ref, challenge):
            is_new = False
        if is_new:
            _require_stale(record, ref, challenge)
            write_review(transaction, ref, challenge, why=why, date=transaction.date)
        still_stale = list(spread_of(transaction.settle(), challenge))
        return Reviewed(ref, challenge, is_new, still_stale, is_proposed)


def write_review(
    transaction: Transaction, ref: str, challenge: str, *, why: str, date: str
) -> None:
    review = {"date": date, **transaction.signature}
    if item := ids.name_of(ref):
        review["target"] = item
    review["of"] = challenge
    review["why"] = why
    transaction.edit(ids.entry_of(ref)).insert(["reviews"], review)


def _is_cleared(record: Snapshot, ref: str, challenge: str) -> bool:
    reviewed = cleared(record, challenge)
    if ids.name_of(ref):
        return reviewed.covers(ref)
    return ref in reviewed.whole_entries


def _has_a_review(record: Snapshot, ref: str, challenge: str) -> bool:
    """Whether one is written, even if it is only proposed and so clears nothing."""
    for review in record.outlines[ids.entry_of(ref)].reviews:
        if review.target == ids.name_of(ref) and record.resolve(review.of) == challenge:
            return True
    return False


def _require_stale(record: Snapshot, ref: str, challenge: str) -> None:
    covered = contents(record, ref)
    stale = unreviewed_spread(record, challenge)
    if any(inner in stale for inner in covered):
        return
    causes: list[str] = []
    for inner in covered:
        causes.extend(stale_since(record, inner))
    state = "it is not stale"
    if causes:
        state = f"it is stale since {listing(dict.fromkeys(causes))}"
    raise RecordError(
        f"{challenge} does not make {ref} stale, so there is nothing to review; {state}",
        field="of",
    )
