"""An agent lifts no challenge: what would do so is only proposed, until a person signs it off."""

from record.analysis.authorship import is_unsigned
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import NOTE
from record.model.outline import (
    ClaimOutline,
    CorrectionOutline,
    NoteOutline,
    NoticeOutline,
    Outline,
)
from record.model.places import WHOLE_ENTRY
from record.model.vocabulary import CHALLENGING_KINDS, CHALLENGING_NOTICES


def is_proposed(record: Snapshot, ref: str) -> bool:
    """Of a correction, a notice, or a note as regards what it supersedes."""
    if not is_unsigned(record, ref):
        return False
    holder = record.holder(ref)
    if isinstance(holder, NoteOutline) and NOTE.names(ref):
        return any(
            is_proposed_supersession(record, ref, old)
            for old in record.resolve_all(holder.supersedes)
        )
    if isinstance(holder, CorrectionOutline):
        return is_proposed_withdrawal(record, ref) or _serves_as_a_review(record, holder)
    return isinstance(holder, NoticeOutline) and holder.kind == "reinstatement"


def is_proposed_withdrawal(record: Snapshot, ref: str) -> bool:
    correction = record.item(ref)
    if (
        not isinstance(correction, CorrectionOutline)
        or correction.kind != "withdrawal"
        or correction.place is None
    ):
        return False
    withdraws = bool(correction.place.name) or correction.place == WHOLE_ENTRY
    target = ids.within(ids.entry_of(ref), correction.place.name)
    return withdraws and is_unsigned(record, ref) and raises_a_challenge(record, target)


def is_proposed_supersession(record: Snapshot, note: str, replaced: str) -> bool:
    """The link is an agent's if it wrote the note, or added the link by a correction."""
    if not record.settings.has_agents or not raises_a_challenge(record, replaced):
        return False
    added = [
        f"{note}.{name}"
        for name, correction in record.outlines[note].corrections()
        if "supersedes" in correction.former
        and replaced not in record.resolve_all(correction.former["supersedes"])
    ]
    return is_unsigned(record, added[-1] if added else note)


def raises_a_challenge(record: Snapshot, ref: str) -> bool:
    holder = record.holder(ref)
    if isinstance(holder, Outline) and not ids.name_of(ref):
        supersedes = isinstance(holder, NoteOutline) and bool(holder.supersedes)
        return supersedes or any(claim.disputes for _, claim in holder.each(ClaimOutline))
    if isinstance(holder, CorrectionOutline | NoticeOutline):
        return holder.kind in (*CHALLENGING_KINDS, *CHALLENGING_NOTICES)
    return isinstance(holder, ClaimOutline) and bool(holder.disputes)


def _serves_as_a_review(record: Snapshot, correction: CorrectionOutline) -> bool:
    source = record.resolve(correction.source)
    return bool(source and raises_a_challenge(record, source))
