"""A person's word that they have checked something."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from record.analysis.authorship import (
    has_changed_since_signed,
    is_proposed_review,
    is_unchecked,
    name_the_same,
    signoffs_of,
    unsigned_corrections,
)
from record.analysis.proposals import is_proposed
from record.analysis.quotations import has_failed
from record.analysis.standing import is_withdrawn
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError, UsageError, argument
from record.model.fingerprints import Fingerprint, fingerprint_of
from record.model.kinds import CORRECTION
from record.model.outline import CorrectionOutline
from record.model.places import Places
from record.model.undo import trace, undo
from record.operations.signing import write_signoff
from record.operations.transaction import Transaction


class Signed(NamedTuple):
    signed: list[str]
    # The `target` and `of` of each review that was accepted.
    accepted: list[dict[str, str]]
    # What was named, and still waits on a proposal that was not.
    unchecked: list[str]
    # The claims that were left unsigned, because their quotations have failed.
    passed_over: list[str]


@dataclass(frozen=True)
class SignOff:
    """Sign entries and items, and accept the reviews that agents proposed for them."""

    targets: Sequence[str]
    # If false, an entry stands for its own fields alone, for one who has seen only those.
    with_items: bool = True

    def apply(self, transaction: Transaction) -> Signed:
        _require_a_person(transaction)
        refs = [find(transaction.record, target, field="targets") for target in self.targets]
        refs = list(dict.fromkeys(refs))
        result = Signed(signed=[], accepted=[], unchecked=[], passed_over=[])
        for entry in dict.fromkeys(map(ids.entry_of, refs)):
            named = [ref for ref in refs if ids.entry_of(ref) == entry]
            _sign_in_entry(transaction, entry, named, result, with_items=self.with_items)
        record = transaction.settle()
        result.unchecked.extend(ref for ref in refs if is_unchecked(record, ref))
        return result


def _sign_in_entry(
    transaction: Transaction, entry: str, named: list[str], result: Signed, *, with_items: bool
) -> None:
    """Write one sign-off, for all that naming these things covers and that still needs it."""
    record = transaction.record
    covered = []
    for ref in named:
        covered += _covered_by(record, ref, with_items=with_items)
    covered += _changed_only_by(record, entry, covered)
    due = [ref for ref in dict.fromkeys(covered) if not _has_signed(transaction, ref)]

    failed = _failed_and_not_named(record, entry, named)
    # Signing a claim's correction would take the mark off the claim.
    held_back = [ref for ref in due if ref not in named and _subject_of(record, ref) in failed]
    result.passed_over.extend(dict.fromkeys(_subject_of(record, ref) for ref in held_back))
    due = [ref for ref in due if ref not in held_back]

    is_whole = with_items and entry in named
    accepted = _accept_reviews(transaction, entry, named, is_whole=is_whole, but_not_of=failed)
    result.accepted.extend(accepted)
    # The words of an accepted review are signed with what it is of.
    due = list(dict.fromkeys([*due, *[review["target"] for review in accepted]]))
    for ref in due:
        _refuse_signing_early(transaction, ref, written_on=record.date_of(ref))
    if due:
        write_signoff(transaction, entry, due, date=transaction.date)
        result.signed.extend(due)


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


def _covered_by(record: Snapshot, ref: str, *, with_items: bool) -> list[str]:
    """All that is signed by naming this.

    Whoever checks an item as it stands has checked its corrections too, but must name a proposal.
    """
    entry = ids.entry_of(ref)
    if ref == entry and with_items:
        items = [f"{entry}.{name}" for name in record.outlines[entry].items]
        return [entry, *items]
    unsigned = unsigned_corrections(record, ref)
    corrections = [correction for correction in unsigned if not is_proposed(record, correction)]
    if ref == entry or record.item(ref):
        return [ref, *corrections]
    if not corrections:
        raise UsageError(f"a section is signed off with its entry; name {entry}", field="targets")
    return corrections


def _changed_only_by(record: Snapshot, entry: str, signing: list[str]) -> list[str]:
    """What was signed, and has changed since only by corrections that are or will now be signed."""
    subjects = [_subject_of(record, ref) for ref in signing if CORRECTION.names(ref)]
    changed = [ref for ref in dict.fromkeys(subjects) if has_changed_since_signed(record, ref)]
    return [ref for ref in changed if _undoes_to_what_was_seen(record, entry, ref, signing)]


def _undoes_to_what_was_seen(record: Snapshot, entry: str, ref: str, signing: list[str]) -> bool:
    present = record.entry(entry)
    name = ids.name_of(ref)
    stored = [signoff.seen_by_name().get(name, ()) for signoff in present.signoffs]
    undone = []
    for step in trace(present):
        correction = f"{entry}.{step.correction.id}"
        if not step.changed or _subject_of(record, correction) != ref:
            continue
        if correction not in signing and not signoffs_of(record, correction):
            return False
        undone.append(step)
        earlier = Places(undo(present, undone))
        for seen in map(Fingerprint.read, stored):
            then = fingerprint_of(earlier, name, like=seen)
            if then.checksum == seen.checksum and name_the_same(record, seen.named, then.named):
                return True
    return False


def _subject_of(record: Snapshot, ref: str) -> str:
    """The item or entry that a correction is of. Anything else is its own subject."""
    item = record.item(ref)
    if not isinstance(item, CorrectionOutline) or not item.place:
        return ref
    if item.place.is_section:
        return ids.entry_of(ref)
    return ids.within(ids.entry_of(ref), item.place.name)


def _has_signed(transaction: Transaction, ref: str) -> bool:
    return any(signoff.by == transaction.by for signoff in signoffs_of(transaction.record, ref))


def _failed_and_not_named(record: Snapshot, entry: str, named: list[str]) -> set[str]:
    """A claim that is withdrawn vouches for nothing, and its withdrawal must be signed."""
    failed = set()
    for name in record.outlines[entry].items:
        ref = f"{entry}.{name}"
        if ref not in named and has_failed(record, ref) and not is_withdrawn(record, ref):
            failed.add(ref)
    return failed


def _accept_reviews(
    transaction: Transaction, entry: str, named: list[str], *, is_whole: bool, but_not_of: set[str]
) -> list[dict[str, str]]:
    record = transaction.record
    accepted = []
    for index, review in enumerate(record.outlines[entry].reviews):
        target = ids.within(entry, review.target)
        is_named = is_whole or target in named
        if is_named and target not in but_not_of and is_proposed_review(record, entry, review):
            _refuse_signing_early(transaction, f"the review of {target}", written_on=review.date)
            acceptance = {"by": transaction.by, "date": transaction.date}
            transaction.edit(entry).set(["reviews", index, "accepted"], acceptance)
            accepted.append({"target": target, "of": review.of})
    return accepted


def _refuse_signing_early(transaction: Transaction, subject: str, *, written_on: str) -> None:
    if written_on > transaction.date:
        message = f"{subject} was written on {written_on}; give that day or a later one"
        raise UsageError(message, field="date")
