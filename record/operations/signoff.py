"""A person's word that they have checked something."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from record.analysis.authorship import (
    is_proposed_review,
    is_unchecked,
    signoffs_of,
    unsigned_corrections,
)
from record.analysis.proposals import is_proposed
from record.engine.arguments import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError, UsageError, argument
from record.operations.transaction import Transaction


class Signed(NamedTuple):
    signed: list[str]
    # The `target` and `of` of each review that was accepted.
    accepted: list[dict[str, str]]
    # What was named, and still waits on a proposal that was not.
    unchecked: list[str]


@dataclass(frozen=True)
class SignOff:
    targets: Sequence[str]

    def apply(self, work: Transaction) -> Signed:
        record, done = work.record, Signed([], [], [])
        if not work.by:
            raise UsageError(
                "a sign-off names who gave it; list the `contributors` in record.yaml first"
            )
        if work.is_by_an_agent:
            raise RecordError(
                f"{work.by} is an agent, and only a person signs off; if that is you, give {argument('by')}"
            )
        named = list(dict.fromkeys(find(record, target) for target in self.targets))
        for entry in dict.fromkeys(map(ids.entry_of, named)):
            chosen = [ref for ref in named if ids.entry_of(ref) == entry]
            done.signed.extend(
                _sign(work, entry, [one for ref in chosen for one in _covered_by(record, ref)])
            )
            done.accepted.extend(_accept_reviews(work, entry, chosen))
        done.unchecked.extend(ref for ref in named if is_unchecked(work.settle(), ref))
        return done


def _covered_by(record: Snapshot, ref: str) -> list[str]:
    """Whoever checks an item as it stands has checked its corrections too, but must name a proposal."""
    entry = ids.entry_of(ref)
    if ref == entry:
        return [entry, *(f"{entry}.{name}" for name in record.outlines[entry].items)]
    corrections = [one for one in unsigned_corrections(record, ref) if not is_proposed(record, one)]
    if not record.item(ref) and not corrections:
        raise UsageError(f"a section is signed off with its entry; name {entry}")
    return [ref] * bool(record.item(ref)) + corrections


def _sign(work: Transaction, entry: str, refs: list[str]) -> list[str]:
    record = work.record
    refs = [
        ref
        for ref in dict.fromkeys(refs)
        if all(one.by != work.by for one in signoffs_of(record, ref))
    ]
    if later := next((ref for ref in refs if record.date_of(ref) > work.date), None):
        raise UsageError(
            f"{later} was written on {record.date_of(later)}; give that day or a later one"
        )
    if refs:
        signoff = {
            "date": work.date,
            "by": work.by,
            "of": [ids.name_of(ref) or entry for ref in refs],
        }
        work.edit(entry).insert(["signoffs"], signoff)
    return refs


def _accept_reviews(work: Transaction, entry: str, chosen: list[str]) -> list[dict[str, str]]:
    accepted = []
    for index, review in enumerate(work.record.outlines[entry].reviews):
        target = ids.within(entry, review.target)
        if is_proposed_review(work.record, entry, review) and (entry in chosen or target in chosen):
            if review.date > work.date:
                raise UsageError(
                    f"the review of {target} was written on {review.date}; give that day or a later one"
                )
            work.edit(entry).set(["reviews", index, "accepted"], {"by": work.by, "date": work.date})
            accepted.append({"target": target, "of": review.of})
    return accepted
