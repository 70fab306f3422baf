"""Rejecting an agent's corrections, so that what they changed says again what it said."""

from dataclasses import dataclass

from record.model import ids
from record.model.errors import RecordError
from record.model.places import Places
from record.model.undo import Step
from record.operations.assigning import assign
from record.operations.correct import Correct
from record.operations.guarding import refused_edits
from record.operations.remove import Remove, withdrawal_of
from record.operations.signoff import SignOff
from record.operations.transaction import Transaction
from record.service.desk.changing import Reason, ReasonNeeded
from record.syntax.emit import flow
from record.text.plain import as_text
from record.views.changes import steps_by_correction


@dataclass(frozen=True)
class Revert:
    """A correction leaves no trace where the guard allows that, and is else withdrawn."""

    # Oldest first.
    corrections: list[str]
    reason: Reason | None = None

    def apply(self, transaction: Transaction) -> None:
        for correction in reversed(self.corrections):
            _refuse_to_undo_later_words(transaction, correction)
            try:
                transaction.run(_Erase(correction))
            except RecordError as refusal:
                if not refusal.fix or refusal.fix.operation != "Correct":
                    raise
                self._withdraw(transaction, correction)

    def _withdraw(self, transaction: Transaction, correction: str) -> None:
        if not self.reason or not self.reason.why.strip():
            raise ReasonNeeded(with_kind=False)
        why = self.reason.why
        step = _step_of(transaction, correction)
        if step.changed:
            is_a_list = isinstance(step.before, tuple)
            earlier = flow(list(map(str, step.before))) if is_a_list else as_text(step.before)
            # To undo a change of wording is itself no more than that.
            is_harmless = step.correction.kind in ("wording", "clarification")
            kind = step.correction.kind if is_harmless else "error"
            target = f"{ids.entry_of(correction)}.{step.place}"
            transaction.run(Correct(target, kind, why, now=earlier))
        transaction.run(Correct(correction, "withdrawal", why))
        # It has been looked at, and being withdrawn it gains no force from a sign-off.
        transaction.run(SignOff([correction]))


@dataclass(frozen=True)
class _Erase:
    correction: str

    def apply(self, transaction: Transaction) -> None:
        entry = ids.entry_of(self.correction)
        step = _step_of(transaction, self.correction)
        # `Remove` judges only its own edit, and not the words that are put back before it.
        refused_already = set(refused_edits(transaction, entry))
        if step.changed and step.place:
            editor = transaction.edit(entry)
            earlier = list(map(str, step.before)) if isinstance(step.before, tuple) else step.before
            assign(editor, transaction.reread(editor), step.place, earlier or None)
        transaction.run(Remove(self.correction))
        if not refused_already.issuperset(refused_edits(transaction, entry)):
            raise RecordError(f"{self.correction} has a past", fix=withdrawal_of(self.correction))


def _step_of(transaction: Transaction, correction: str) -> Step:
    steps = steps_by_correction(transaction.record, ids.entry_of(correction))
    return steps[ids.name_of(correction)]


def _refuse_to_undo_later_words(transaction: Transaction, correction: str) -> None:
    step = _step_of(transaction, correction)
    is_overwritten = step.unplaced
    if step.changed and step.place:
        present = Places(transaction.record.entry(ids.entry_of(correction))).value(step.place)
        is_overwritten = present != step.after
    if is_overwritten:
        raise RecordError("it has been changed again since, so edit it instead")
