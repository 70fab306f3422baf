"""Claims and works that are like an idea, a part or a claim. Alike is all that is said: never that they agree."""

import shlex
from collections.abc import Callable
from typing import NamedTuple

from record.analysis.dependencies import contents, rests_on
from record.analysis.evidence import live_bearings, live_parts
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Row
from record.model.errors import UsageError, argument
from record.model.items import Claim
from record.model.kinds import CLAIM, ROW
from record.model.outline import ClaimOutline
from record.search.hits import hit, work_behind
from record.search.meaning import Match, Ranker
from record.text.plain import collapse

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
    part: str | None
    # None where the claim can be no evidence.
    command: str | None


class AlikeWork(NamedTuple):
    id: str
    title: str
    work: str
    label: str
    published: str
    marks: list[str]
    score: float
    reason: str


def claims_like_idea(ranker: Ranker, idea: str, limit: int) -> list[AlikeClaim]:
    return _claims(ranker, idea, lambda _: True, limit, None)


def claims_like_claim(ranker: Ranker, claim: str, limit: int) -> list[AlikeClaim]:
    record = ranker.record
    if not CLAIM.names(claim):
        raise UsageError(
            f"{claim} is a {record.kind_name(claim)}, and {argument('claim')} needs one such as NOTE-4.C1"
        )

    def source(ref: str) -> str:
        return record.work_of(ref) or ids.entry_of(ref)

    return _claims(
        ranker,
        _claim(record, claim).statement,
        lambda ref: source(ref) != source(claim),
        limit,
        None,
    )


def claims_for_row(ranker: Ranker, row: str, limit: int) -> list[AlikeClaim]:
    """For each part, the nearest that no bearing on it uses yet."""
    record, entry = ranker.record, ranker.record.get(Row, row)
    statements = {f"{row}.{part.id}": part.statement for part in entry.parts} | {
        row: f"{entry.title} {entry.statement}"
    }

    def unused_by(part: str) -> Callable[[str], bool]:
        grounds = (
            ref
            for one in live_bearings(record, row)
            if part in one.on
            for ref in rests_on(record, one.id)
        )
        used = {inner for ground in grounds for inner in contents(record, ground)}
        return lambda ref: ref not in used and is_evidence(record, ref)

    parts = live_parts(record, row)
    return [
        one
        for part in parts
        for one in _claims(ranker, statements[part], unused_by(part), limit, part)
    ]


def works_like_idea(ranker: Ranker, idea: str, limit: int) -> list[AlikeWork]:
    """A work is as near as the nearest passage in it or in a reading of it."""
    record = ranker.record

    def alike(match: Match) -> AlikeWork:
        name = match.hit.work or ""
        work, place = hit(record, name, ()), f"in {match.hit.id}: " * (match.hit.id != name)
        reason = place + match.reason
        return AlikeWork(
            name,
            work.title,
            name,
            record.label(name),
            work.published,
            work.marks,
            match.score,
            reason,
        )

    def work_of(ref: str) -> str | None:
        return work_behind(record, ref)

    return list(map(alike, ranker.rank(idea, lambda ref: bool(work_of(ref)), limit, work_of)))


def _claims(
    ranker: Ranker, text: str, admit: Callable[[str], bool], limit: int, part: str | None
) -> list[AlikeClaim]:
    record = ranker.record

    def alike(match: Match) -> AlikeClaim:
        found, claim = match.hit, _claim(record, match.hit.id)
        return AlikeClaim(
            id=found.id,
            statement=collapse(claim.statement),
            work=found.work,
            label=record.label(found.id),
            published=found.published,
            marks=found.marks,
            score=match.score,
            reason=match.reason + "; it is the reader's own, and not the work's" * claim.own,
            part=part,
            command=_filing(found.id, part) if is_evidence(record, found.id) else None,
        )

    matches = ranker.rank(
        text, lambda ref: isinstance(record.item(ref), ClaimOutline) and admit(ref), limit
    )
    return list(map(alike, matches))


def _claim(record: Snapshot, ref: str) -> Claim:
    items = record.entry(ids.entry_of(ref)).items()
    return next(one for one in items if isinstance(one, Claim) and one.id == ids.name_of(ref))


def _filing(claim: str, part: str | None) -> str:
    """The role asserts least, since only a reader can judge it. N stands for a row that is yet to be chosen."""
    subject = ["--row", ids.entry_of(part) if part else "N"]
    subject += ["--part", ids.name_of(part)] if part and not ROW.names(part) else []
    grounds = ["--rests-on", ids.name_of(claim)]
    return shlex.join(
        ["record", "new", "bearing", ids.entry_of(claim), *subject, "--role", "related", *grounds]
    )
