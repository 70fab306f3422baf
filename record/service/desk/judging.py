"""The act of judging: saying how one work stands to one part of an idea."""

from dataclasses import dataclass
from typing import Any

from record.analysis.authorship import author
from record.analysis.dependencies import rests_on
from record.analysis.evidence import BearingLink, live_bearings
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.errors import RecordError
from record.model.items import Bearing
from record.model.kinds import CLAIM
from record.model.vocabulary import PRIOR_ART_ROLES
from record.operations.new import New, cite_its_work
from record.operations.transaction import Transaction
from record.service.desk.changing import Change, Reason
from record.service.desk.noting import claim_quoting, note_to_write_in

# With no kind, this reason serves only for what adds knowledge. Anything else still asks why.
_MORE_WAS_FOUND = Reason("Added on comparing the work with the idea again.")


def bearings_in_cell(record: Snapshot, work: str, part: str) -> list[BearingLink]:
    """The live bearings of a work on a part, among them any on the part's whole row."""
    bearings = live_bearings(record, ids.entry_of(part))
    return [bearing for bearing in bearings if bearing.work == work and part in bearing.on]


def bearing_to_change(record: Snapshot, work: str, part: str, writer: str) -> str | None:
    """Of those that judge this part alone, the writer's own if there is one."""
    refs = [bearing.id for bearing in bearings_in_cell(record, work, part) if len(bearing.on) == 1]
    own = [ref for ref in refs if author(record, ref) == writer]
    return next(iter(own + refs), None)


@dataclass(frozen=True, kw_only=True)
class Judge:
    """File or change a bearing, with the note and the claim that it needs."""

    work: str
    # A part, or a row that has none.
    part: str
    role: str
    # The paper's words, and where they stand. They become a claim that the bearing rests on.
    quote: str = ""
    support: str = ""
    # A claim that is filed already, to rest on as well.
    claim: str = ""
    # Works that this one says had the idea, besides any that the bearing credits already.
    credits: tuple[str, ...] = ()
    # None leaves the bearing's text as it is.
    text: str | None = None
    # How much was read. It counts only if the note must be started.
    depth: str = ""
    reason: Reason | None = None

    def apply(self, transaction: Transaction) -> str:
        """Returns the bearing's id."""
        self._refuse_to_leave_a_contradiction(transaction.record)
        bearing = bearing_to_change(transaction.record, self.work, self.part, transaction.by)
        if not bearing:
            return self._file(transaction)
        self._change(transaction, bearing)
        return bearing

    def _refuse_to_leave_a_contradiction(self, record: Snapshot) -> None:
        """A bearing on several parts cannot be changed for one, and would stand against the new."""
        for bearing in bearings_in_cell(record, self.work, self.part):
            if len(bearing.on) > 1 and bearing.role not in (self.role, "related"):
                raise RecordError(
                    "this work was judged against the whole idea at once; "
                    "take that judgement back, and then judge each part"
                )

    def _file(self, transaction: Transaction) -> str:
        note = note_to_write_in(transaction, self.work, self.depth)
        values = {
            "row": self.part,
            "role": self.role,
            "text": self.text or "",
            "rests_on": self._claims(transaction, note),
            "credits": list(self.credits),
        }
        is_prior_art = self.role in PRIOR_ART_ROLES
        return transaction.run(New("bearing", note, values, cite=is_prior_art)).id

    def _change(self, transaction: Transaction, bearing: str) -> None:
        earlier = transaction.record.full_item(Bearing, bearing)
        earlier_grounds = rests_on(transaction.record, bearing)
        note = ids.entry_of(bearing)
        claims = self._claims(transaction, note)
        # Evidence for one verdict is no evidence for another, but a `related` one gave none.
        is_reversed = earlier.role not in (self.role, "related")

        values: dict[str, Any] = {}
        if self.role != earlier.role:
            values["role"] = self.role
        if claims and is_reversed:
            values["rests_on"] = _as_written_in(note, claims)
        elif new_claims := [claim for claim in claims if claim not in earlier_grounds]:
            values["rests_on"] = _as_written_in(note, [*earlier.rests_on, *new_claims])
        credited = transaction.record.resolve_all(earlier.credits)
        if new_credits := [work for work in self.credits if work not in credited]:
            values["credits"] = [*earlier.credits, *new_credits]
        if self.text is not None:
            values["text"] = self.text
        transaction.run(Change(bearing, values, self.reason or _MORE_WAS_FOUND))
        if self.role in PRIOR_ART_ROLES:
            cite_its_work(transaction, bearing, self.part)

    def _claims(self, transaction: Transaction, note: str) -> list[str]:
        """Words that a claim quotes already are not filed again."""
        claims = [self.claim] if self.claim else []
        if not self.quote.strip():
            return claims
        quoting = claim_quoting(transaction.record, note, self.quote)
        if not quoting:
            values = {"quote": self.quote, "support": self.support}
            quoting = transaction.run(New("claim", note, values)).id
        if quoting not in claims:
            claims.append(quoting)
        return claims


def _as_written_in(note: str, refs: list[str]) -> list[str]:
    """Within a note, its own claims go by their short names."""
    return [ref.removeprefix(f"{note}.") if CLAIM.names(ref) else ref for ref in refs]
