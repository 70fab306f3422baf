"""Telling an agent that a person has withdrawn the very claim which it is filing."""

from collections.abc import Iterator

from record.analysis.authorship import author, is_unsigned
from record.analysis.evidence import readings_of
from record.analysis.standing import is_withdrawn
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.items import Claim, Correction
from record.model.kinds import CLAIM
from record.model.outline import ClaimOutline
from record.model.places import WHOLE_ENTRY
from record.operations.difference import Difference
from record.text.plain import collapse, shorten


def refuse_refiling(difference: Difference) -> None:
    """Raise if a claim that was added or reworded repeats a withdrawn one about the same work."""
    record = difference.after
    for entry in difference.entries:
        withdrawals = dict(_withdrawn_by_people(record, entry))
        if not withdrawals:
            continue
        written = [*difference.added_in(entry), *difference.reworded_in(entry)]
        for ref in filter(CLAIM.names, written):
            for withdrawn, withdrawal in withdrawals.items():
                if ref not in withdrawals and _repeats(record, ref, withdrawn):
                    raise _refusal(record, withdrawn, withdrawal)


def _withdrawn_by_people(record: Snapshot, entry: str) -> Iterator[tuple[str, str]]:
    """Each such claim in the entry or in another reading of its work, with its withdrawal."""
    entries = {entry: None}
    if work := record.work_of(entry):
        entries |= dict.fromkeys(note.id for note in readings_of(record, work))
    for name in entries:
        outline = record.outlines[name]
        for correction_name, correction in outline.corrections():
            withdrawal = f"{name}.{correction_name}"
            if correction.kind != "withdrawal" or correction.place is None:
                continue
            if is_unsigned(record, withdrawal) or is_withdrawn(record, withdrawal):
                continue
            for claim, _ in outline.items_of_type(ClaimOutline):
                if correction.place == WHOLE_ENTRY or correction.place.name == claim:
                    yield f"{name}.{claim}", withdrawal


def _repeats(record: Snapshot, ref: str, withdrawn: str) -> bool:
    """The same statement with another quotation may be the mended claim, and is let through."""
    claim = record.full_item(Claim, ref)
    earlier = record.full_item(Claim, withdrawn)
    if _words(claim.statement) != _words(earlier.statement):
        return False
    return not claim.quote or _words(claim.quote) == _words(earlier.quote)


def _words(text: str) -> str:
    return collapse(text).casefold().removesuffix(".")


def _refusal(record: Snapshot, withdrawn: str, withdrawal: str) -> RecordError:
    correction = record.full_item(Correction, withdrawal)
    why = shorten(collapse(correction.why), 200)
    writer = author(record, withdrawal) or "a person"
    return RecordError(
        f"this repeats {withdrawn}, which {writer} withdrew on {correction.date}: “{why}”; "
        "only a person may file it again",
        field="statement",
    )
