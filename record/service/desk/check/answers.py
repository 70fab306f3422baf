"""Accepting, editing and rejecting what a card shows. An answer covers only what was shown."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from record.analysis.allowances import QUOTE_NOT_FOUND
from record.analysis.authorship import is_unchecked, is_unsigned
from record.analysis.challenges import all_challenges
from record.analysis.novelty import claims_beneath
from record.analysis.quotations import has_failed
from record.analysis.staleness import spread_of, stale_since
from record.analysis.standing import is_withdrawn
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError, UsageError
from record.model.kinds import BEARING, CLAIM
from record.operations.review import AddReview
from record.operations.set import Set
from record.operations.signoff import SignOff
from record.operations.transaction import Transaction
from record.service.desk.changing import Change, Drop, Reason
from record.service.desk.check.reverting import Revert
from record.service.desk.check.tasks import checking_in
from record.service.desk.check.things import (
    changes_to,
    editable_fields,
    is_only_changed,
    proposals_for,
)
from record.service.desk.session import Desk
from record.service.desk.wording import name_of

# With no kind, this reason serves only for what fills a blank. Anything else still asks why.
_ADDED_ON_CHECKING = Reason("Added on checking it.")
_REWRITTEN = "Rewritten with this change in view."


class Answer(msgspec.Struct, frozen=True, kw_only=True):
    # The card's things, the subject first.
    things: list[str]
    # The challenges that the card showed, if it is of a stale thing.
    causes: list[str] = []
    # The words of each proposed review that it showed.
    proposals: list[str] = []
    # Why a stale thing still holds, or why a failed quotation is right.
    because: str = ""
    # For an edit, the new values of each thing.
    values: dict[str, dict[str, str]] = {}
    based_on: dict[str, str] = {}
    reason: Reason | None = None


class Answered(msgspec.Struct, frozen=True):
    # What was done, as a sentence.
    outcome: str
    # The challenges that the answer itself raised.
    causes: list[str]
    # Whether the subject has a card of this kind no longer.
    is_settled: bool


@dataclass(frozen=True)
class _Answering:
    """One operation, so that an answer is written whole or not at all."""

    steps: Callable[[Transaction, Answer], str]
    answer: Answer

    def apply(self, transaction: Transaction) -> str:
        _refuse_what_was_not_shown(transaction.record, self.answer)
        return self.steps(transaction, self.answer)


def accept(desk: Desk, request: Answer) -> Answered:
    return _run(desk, "Accept", _still_holds if request.causes else _accept, request)


def edit(desk: Desk, request: Answer) -> Answered:
    return _run(desk, "Edit", _edit, request)


def reject(desk: Desk, request: Answer) -> Answered:
    return _run(desk, "Reject", _reject, request)


def _run(
    desk: Desk, verb: str, steps: Callable[[Transaction, Answer], str], answer: Answer
) -> Answered:
    if not answer.things or not set(answer.things).issubset(answer.based_on):
        raise UsageError("an answer must say which words were seen; reload the page")
    record = desk.current()
    label = f"{verb} {name_of(record, answer.things[0])}"
    before = {challenge.id for challenge in all_challenges(record)}
    outcome = desk.run(label, _Answering(steps, answer), answer.based_on, subject=answer.things[0])
    record = desk.current()
    raised = [challenge.id for challenge in all_challenges(record) if challenge.id not in before]
    return Answered(outcome, raised, is_settled=not _still_waits(record, answer))


def _still_waits(record: Snapshot, answer: Answer) -> bool:
    subject = answer.things[0]
    if not record.resolve(subject):
        return False
    if answer.causes:
        return bool(stale_since(record, subject))
    return any(subject in task.refs for task in checking_in(record, ids.entry_of(subject)))


def _refuse_what_was_not_shown(record: Snapshot, answer: Answer) -> None:
    """A remark or a review changes no version, but a sign-off would cover it all the same."""
    for ref in answer.things:
        find(record, ref)
        changes = changes_to(record, ref)
        proposals = [review.why for review in proposals_for(record, ref)]
        if set(changes).difference(answer.based_on) or set(proposals).difference(answer.proposals):
            raise RecordError("more was written about this meanwhile, so read it again")


def _accept(transaction: Transaction, answer: Answer) -> str:
    for ref in answer.things:
        if has_failed(transaction.record, ref) and not is_withdrawn(transaction.record, ref):
            _allow_its_quotation(transaction, ref, answer.because)
    _sign(transaction, answer.things)
    return "Accepted."


def _allow_its_quotation(transaction: Transaction, claim: str, why: str) -> None:
    if not why.strip():
        message = "its quotation is not in the paper, so say why it is right all the same"
        raise UsageError(message, field="because")
    note = ids.entry_of(claim)
    transaction.run(Set(f"{note}.allow.{QUOTE_NOT_FOUND} {ids.name_of(claim)}", why))


def _sign(transaction: Transaction, refs: list[str]) -> None:
    """What a person wrote and nobody has changed needs no sign-off."""
    record = transaction.record
    targets = []
    for ref in refs:
        if is_unchecked(record, ref) or proposals_for(record, ref):
            targets += [ref, *changes_to(record, ref)]
    if targets:
        transaction.run(SignOff(targets, with_items=False))


def _still_holds(transaction: Transaction, answer: Answer) -> str:
    subject = answer.things[0]
    if proposals_for(transaction.record, subject):
        _sign(transaction, [subject])
    for cause in answer.causes:
        if not set(answer.things).intersection(spread_of(transaction.record, cause)):
            continue
        if not answer.because.strip():
            raise UsageError("say why it still holds", field="because")
        transaction.run(AddReview(subject, cause, answer.because))
    return "Noted that it still holds."


def _edit(transaction: Transaction, answer: Answer) -> str:
    changed = [ref for ref in answer.things if answer.values.get(ref)]
    if not changed:
        raise UsageError("nothing was changed")
    for ref in changed:
        _change(transaction, ref, answer)
    if answer.causes:
        _review_what_is_still_stale(transaction, changed, answer)
        return "Saved."
    record = transaction.record
    if any(has_failed(record, ref) for ref in answer.things):
        return "Saved, but the quotation is not in the paper, so it is not yet accepted."
    # An agent's review was of the earlier words, and a sign-off would accept it.
    if any(proposals_for(record, ref) for ref in changed):
        return "Saved."
    _sign(transaction, answer.things)
    return "Saved and accepted."


def _change(transaction: Transaction, ref: str, answer: Answer) -> None:
    values = answer.values[ref]
    if not set(values).issubset(editable_fields(transaction.record, ref)):
        raise UsageError("that cannot be edited here")
    source = answer.causes[0] if answer.causes else ""
    try:
        transaction.run(Change(ref, values, answer.reason or _ADDED_ON_CHECKING, source))
    except RecordError as error:
        # One form holds the fields of several things.
        error.field = f"{ref} {error.field}"
        raise


def _review_what_is_still_stale(transaction: Transaction, refs: list[str], answer: Answer) -> None:
    """A correction answers only its one source, and a change to what has no past makes none."""
    why = answer.reason.why if answer.reason else _REWRITTEN
    for ref in refs:
        for cause in answer.causes:
            if ref in spread_of(transaction.record, cause):
                transaction.run(AddReview(ref, cause, why))


def _reject(transaction: Transaction, answer: Answer) -> str:
    record = transaction.record
    subject, *companions = answer.things
    # To reject an agent's change must not cost the words that it changed.
    if is_only_changed(record, subject) and not answer.causes:
        transaction.run(Revert(changes_to(record, subject), answer.reason))
        return "The change is taken back."

    if CLAIM.names(subject):
        for bearing in filter(BEARING.names, companions):
            if claims_beneath(record, bearing) == [subject] and is_unsigned(record, bearing):
                transaction.run(Drop(bearing, answer.reason))
    return f"{transaction.run(Drop(subject, answer.reason)).capitalize()}."
