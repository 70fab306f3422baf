"""Recording that something stale still holds."""

from dataclasses import dataclass
from typing import NamedTuple

from record.analysis.dependencies import contents
from record.analysis.reviews import cleared
from record.analysis.staleness import spread_of, stale_since, unreviewed_spread
from record.engine.arguments import find
from record.model import ids
from record.model.errors import RecordError, UsageError, argument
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
    target: str
    of: str
    why: str

    def apply(self, work: Transaction) -> Reviewed:
        if not self.why.strip():
            raise UsageError(f"say with {argument('why')} why it still holds")
        record = work.record
        ref, challenge = find(record, self.target), find(record, self.of)
        editor, item, reviewed = (
            work.edit(ids.entry_of(ref)),
            ids.name_of(ref),
            cleared(record, challenge),
        )
        is_new = not reviewed.covers(ref) if item else ref not in reviewed.whole_entries
        proposals = (
            one for one in record.outlines[ids.entry_of(ref)].reviews if one.target == item
        )
        is_proposed = is_new and work.is_by_an_agent
        is_new &= not (
            is_proposed and any(record.resolve(one.of) == challenge for one in proposals)
        )
        if is_new:
            inside = contents(record, ref)
            if unreviewed_spread(record, challenge).keys().isdisjoint(inside):
                causes = dict.fromkeys(
                    cause for one in inside for cause in stale_since(record, one)
                )
                state = f"it is stale since {listing(causes)}" if causes else "it is not stale"
                raise RecordError(
                    f"{challenge} does not make {ref} stale, so there is nothing to review; {state}"
                )
            target = {"target": item} if item else {}
            editor.insert(
                ["reviews"],
                {
                    "date": work.date,
                    **work.signature,
                    **target,
                    "of": challenge,
                    "why": self.why.strip(),
                },
            )
        return Reviewed(
            ref, challenge, is_new, list(spread_of(work.settle(), challenge)), is_proposed
        )
