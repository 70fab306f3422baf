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
from record.engine.naming import find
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
    """Sign entries and items, and accept the reviews that agents proposed for them."""

    targets: Sequence[str]

    def apply(self, transaction: Transaction) -> Signed:
        _require_a_person(transaction)
        record = transaction.record
        refs = [find(record, target, field="targets") for target in self.targets]
        refs = list(dict.fromkeys(refs))
        signed = []
        accepted = []
        for entry in dict.fromkeys(map(ids.entry_of, refs)):
            named = [ref for ref in refs if ids.entry_of(ref) == entry]
            covered = []
            for ref in named:
                covered += _covered_by(record, ref)
            signed += _sign(transaction, entry, covered)
            accepted += _accept_reviews(transaction, entry, named)
        record = transaction.settle()
        unchecked = [ref for ref in refs if is_unchecked(record, ref)]
        return Signed(signed, accepted, unchecked)


def _require_a_person(transaction: Transaction) -> None:
    if not transaction.by:
        raise UsageError(
            "a sign-off names who gave it; list the `contributors` in record.yaml first", field="by"
        )
    if transaction.is_by_an_agent:
        raise RecordError(
            f"{transaction.by} is an agent, and only a person signs off; "
            f"if that is you, give {argument('by')}",
            field="by",
        )


def _covered_by(record: Snapshot, ref: str) -> list[str]:
    """All that is signed by naming this.

    Whoever checks an item as it stands has checked its corrections too, but must name a proposal.
    """
    entry = ids.entry_of(ref)
    if ref == entry:
        items = [f"{entry}.{name}" for name in record.outlines[entry].items]
        return [entry, *items]
    unsigned = unsigned_corrections(record, ref)
    corrections = [correction for correction in unsigned if not is_proposed(record, correction)]
    if record.item(ref):
        return [ref, *corrections]
    if not corrections:
        raise UsageError(f"a section is signed off with its entry; name {entry}", field="targets")
    return corrections


def _sign(transaction: Transaction, entry: str, refs: list[str]) -> list[str]:
    """Write one sign-off for those that this person has not signed yet, and return them."""
    record = transaction.record
    unsigned = []
    for ref in dict.fromkeys(refs):
        if not any(signoff.by == transaction.by for signoff in signoffs_of(record, ref)):
            _refuse_signing_early(transaction, ref, written_on=record.date_of(ref))
            unsigned.append(ref)
    if unsigned:
        names = [ids.name_of(ref) or entry for ref in unsigned]
        fields = {"date": transaction.date, "by": transaction.by, "of": names}
        transaction.edit(entry).insert(["signoffs"], fields)
    return unsigned


def _accept_reviews(transaction: Transaction, entry: str, named: list[str]) -> list[dict[str, str]]:
    record = transaction.record
    accepted = []
    for index, review in enumerate(record.outlines[entry].reviews):
        target = ids.within(entry, review.target)
        is_named = entry in named or target in named
        if is_named and is_proposed_review(record, entry, review):
            _refuse_signing_early(transaction, f"the review of {target}", written_on=review.date)
            acceptance = {"by": transaction.by, "date": transaction.date}
            transaction.edit(entry).set(["reviews", index, "accepted"], acceptance)
            accepted.append({"target": target, "of": review.of})
    return accepted


def _refuse_signing_early(transaction: Transaction, subject: str, *, written_on: str) -> None:
    if written_on > transaction.date:
        message = f"{subject} was written on {written_on}; give that day or a later one"
        raise UsageError(message, field="date")
