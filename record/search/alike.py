"""Claims that are like an idea, a part or a claim.

Alike is all that is said of them, and never that they agree.
"""

import shlex
from collections.abc import Callable
from typing import NamedTuple

from record.analysis.dependencies import rests_on
from record.analysis.edges import contents
from record.analysis.evidence import live_bearings, live_parts
from record.analysis.standing import is_evidence, is_live
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Row
from record.model.errors import UsageError, argument
from record.model.items import Claim, Part
from record.model.kinds import CLAIM, ROW
from record.model.outline import ClaimOutline
from record.search.meaning import Match, Ranker
from record.text.plain import collapse

# The most claims that are suggested for each part of a row.
CLAIMS_A_PART = 3


class AlikeClaim(NamedTuple):
    id: str
    statement: str
    work: str | None
    label: str
    published: str
    marks: list[str]
    score: float
    reason: str
    # The part that it is like, if it was sought for a row.
    part: str | None
    # The command that files it as a bearing. It is None where the claim can be no evidence.
    command: str | None


def claims_like_idea(ranker: Ranker, idea: str, limit: int) -> list[AlikeClaim]:
    return _claims_like(ranker, idea, limit, admit=lambda ref: True)


def claims_like_claim(ranker: Ranker, claim: str, limit: int) -> list[AlikeClaim]:
    """Only those from other works."""
    record = ranker.record
    if not CLAIM.names(claim):
        raise UsageError(
            f"{claim} is a {record.kind_name(claim)}, "
            f"and {argument('claim')} needs one such as NOTE-4.C1",
            field="claim",
        )
    own_source = _source_of(record, claim)
    statement = _words_of(record.full_item(Claim, claim))
    return _claims_like(
        ranker, statement, limit, admit=lambda ref: _source_of(record, ref) != own_source
    )


def _words_of(claim: Claim) -> str:
    """A highlight in a draft may have only its quotation."""
    return claim.statement or claim.quote


def _source_of(record: Snapshot, claim: str) -> str:
    """The work that a claim is read from, or else the entry that holds it."""
    return record.work_of(claim) or ids.entry_of(claim)


def claims_for_row(ranker: Ranker, row: str, limit: int) -> list[AlikeClaim]:
    """For each part, the nearest claims that no bearing on it uses yet."""
    claims = []
    for part in live_parts(ranker.record, row):
        claims += _unused_claims_like(ranker, part, words_of_part(ranker.record, part), limit)
    return claims


def words_of_part(record: Snapshot, part: str) -> str:
    """A row with no parts stands as its own."""
    if ROW.names(part):
        row = record.get(Row, part)
        return f"{row.title}. {row.statement}"
    return record.full_item(Part, part).statement


def _unused_claims_like(ranker: Ranker, part: str, statement: str, limit: int) -> list[AlikeClaim]:
    record = ranker.record
    used: set[str] = set()
    for bearing in live_bearings(record, ids.entry_of(part)):
        if part in bearing.on:
            for ground in rests_on(record, bearing.id):
                used.update(contents(record, ground))

    # A draft's claim is offered too, since highlights come in as drafts. Its reason says so.
    def is_unused(ref: str) -> bool:
        return ref not in used and is_live(record, ref)

    return _claims_like(ranker, statement, limit, admit=is_unused, part=part)


def _claims_like(
    ranker: Ranker, text: str, limit: int, *, admit: Callable[[str], bool], part: str | None = None
) -> list[AlikeClaim]:
    record = ranker.record

    def is_an_admitted_claim(ref: str) -> bool:
        return isinstance(record.item(ref), ClaimOutline) and admit(ref)

    matches = ranker.rank(text, is_an_admitted_claim, limit)
    return [_alike_claim(record, match, part) for match in matches]


def _alike_claim(record: Snapshot, match: Match, part: str | None) -> AlikeClaim:
    ref = match.hit.id
    claim = record.full_item(Claim, ref)
    reason = match.reason
    if claim.own:
        reason += "; it is the reader's own, and not the work's"
    if record.outlines[ids.entry_of(ref)].draft:
        reason += "; its note is a draft, and no evidence until it is ready"
    return AlikeClaim(
        id=ref,
        statement=collapse(_words_of(claim)),
        work=match.hit.work,
        label=record.label(ref),
        published=match.hit.published,
        marks=match.hit.marks,
        score=match.score,
        reason=reason,
        part=part,
        command=_command_to_file(ref, part) if is_evidence(record, ref) else None,
    )


def _command_to_file(claim: str, part: str | None) -> str:
    """The command that adds a bearing which rests on the claim."""
    command = ["record", "new", "bearing", ids.entry_of(claim)]
    if part is None:
        # The user has yet to choose a row.
        command += ["--row", "N"]
    elif ROW.names(part):
        command += ["--row", part]
    else:
        command += ["--row", ids.entry_of(part), "--part", ids.name_of(part)]
    # This role asserts the least. Only a reader can judge whether another fits.
    command += ["--role", "related", "--rests-on", ids.name_of(claim)]
    return shlex.join(command)
