"""Changing and dropping things for a person who need not know which of them have a past."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.operations.correct import Correct
from record.operations.remove import Remove
from record.operations.set import Set
from record.operations.transaction import Transaction
from record.operations.versions import version_of


class Reason(msgspec.Struct, frozen=True):
    why: str
    # It is empty if the person was not asked.
    kind: Literal["", "error", "update", "clarification", "wording"] = ""


class ReasonNeeded(RecordError):
    """The form asks why, and sends its request again with a `reason`."""

    def __init__(self, *, with_kind: bool = True) -> None:
        super().__init__("this is already part of your record's history, so say why it changes")
        self.with_kind = with_kind


def versions(record: Snapshot, *refs: str) -> dict[str, str]:
    """What a form sends back as `based_on`, when it changes these entries, items or sections."""
    return {ref: version_of(record, ref) or "" for ref in refs}


@dataclass(frozen=True)
class Change:
    """Give fields new values: as `set` does where that is allowed, and else by corrections."""

    # The entry or item.
    ref: str
    values: Mapping[str, Any]
    reason: Reason | None = None
    # The entry or item that prompted it, for any correction.
    source: str = ""

    def apply(self, transaction: Transaction) -> list[str]:
        """Returns the ids of the corrections that it took."""
        corrections = []
        for field, value in self.values.items():
            try:
                corrections += self._change_field(transaction, field, value)
            except RecordError as error:
                # The operations blame their own arguments, but the form knows only its fields.
                error.field = field
                raise
        return corrections

    def _change_field(self, transaction: Transaction, field: str, value: Any) -> list[str]:
        try:
            transaction.run(Set(f"{self.ref}.{field}", value))
        except RecordError as refusal:
            if not refusal.fix or refusal.fix.operation != "Correct":
                raise
            arguments = refusal.fix.arguments
        else:
            return []
        reason = self.reason or Reason(why="")
        # To fill in a blank takes nothing back, so the person is not asked what kind it is.
        fills_a_blank = arguments["kind"] == "clarification"
        kind = "clarification" if fills_a_blank else reason.kind
        if not kind or not reason.why.strip():
            raise ReasonNeeded(with_kind=not fills_a_blank)
        correction = Correct(
            arguments["target"], kind, reason.why, now=arguments["now"], source=self.source
        )
        return transaction.run(correction).corrections


@dataclass(frozen=True)
class Drop:
    """Remove an entry or item where that is allowed, and else withdraw it."""

    ref: str
    reason: Reason | None = None

    def apply(self, transaction: Transaction) -> Literal["removed", "withdrawn"]:
        try:
            transaction.run(Remove(self.ref))
        except RecordError as refusal:
            if not refusal.fix or refusal.fix.operation != "Correct":
                raise
        else:
            return "removed"
        if not self.reason or not self.reason.why.strip():
            raise ReasonNeeded(with_kind=False)
        transaction.run(Correct(self.ref, "withdrawal", self.reason.why))
        return "withdrawn"
