"""The rule that a person checks what an agent wrote."""

from collections.abc import Iterator

from record.analysis.authorship import may_hold_unchecked
from record.analysis.checking_queue import unchecked_beneath
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.fixes import Fix
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.examples import MOSS, RESTS_ON_CLAIM, Example, claim, files, note, row, settings
from record.rules.fault import Fault
from record.text.plain import count, listing

# A message names no more ids than this.
_MOST_LISTED = 6

UNCHECKED_EVIDENCE = declare(
    Rule(
        name="unchecked-evidence",
        number=240,
        summary="A row's verdict rests, at any depth, on something that an agent wrote and no "
        "person has signed off, or that has changed since it was signed off.",
        why="`record next --unchecked` lists what to check, and `record signoff` records that you "
        "have.",
        example=Example(
            files(
                settings("contributors: {owner: {}, assistant: {agent: true}}"),
                MOSS,
                note(claim("by: assistant"), "signoffs: []"),
                row("open", RESTS_ON_CLAIM),
            ),
            wrong="signoffs: []",
            right="signoffs: [{date: 2026-03-06, by: owner, of: [C1]}]",
        ),
    )
)


@check(Scope.ROW, UNCHECKED_EVIDENCE, shown_last=True)
def _unchecked_evidence(record: Snapshot, row_id: str) -> Iterator[Fault]:
    if not may_hold_unchecked(record) or not is_evidence(record, row_id):
        return
    unchecked = unchecked_beneath(record, row_id)
    if not unchecked:
        return
    entries = list(dict.fromkeys(map(ids.entry_of, unchecked)))
    if len(unchecked) <= _MOST_LISTED:
        named = listing(unchecked)
    else:
        named = f"{count(len(unchecked), 'thing')} in {listing(entries, most=_MOST_LISTED)}"
    # The message sends the person to read these things, since that must come before the sign-off.
    problem = f"{row_id} rests on {named}, which no person has checked"
    advice = "; run: record next --unchecked"
    yield Fault(
        UNCHECKED_EVIDENCE.name,
        row_id,
        problem + advice,
        advice=advice,
        subjects=(*unchecked, *entries),
        items=tuple(unchecked),
        fixes=(Fix("SignOff", f"Sign off {named}, once checked", {"targets": list(unchecked)}),),
    )
