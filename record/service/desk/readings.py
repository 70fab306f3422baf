"""What the Read and Compare screens both show of works, claims and judgements."""

import contextlib
from collections.abc import Iterator

import msgspec

from record.analysis.authorship import author
from record.analysis.evidence import BearingLink
from record.analysis.marks import marks
from record.analysis.novelty import claims_beneath
from record.analysis.staleness import all_stale
from record.analysis.standing import is_live
from record.engine.naming import find
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.entries import Note, Row
from record.model.items import Bearing, Claim, Part
from record.model.kinds import BEARING, ROW
from record.service.desk import prose
from record.service.desk.changing import Drop, Reason, versions
from record.service.desk.noting import live_notes
from record.service.desk.prose import Prose
from record.service.desk.session import Desk
from record.service.desk.wording import name_of, plain_marks
from record.service.gonestale import newly_stale
from record.text.plain import collapse, fold, shorten, words

# How many characters of a claim serve to name it in a list of choices.
_CHOICE_LENGTH = 90


class ClaimShown(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    statement: Prose
    # The start of its statement, as plain text.
    name: str
    # Whether the statement is only the quotation again.
    only_quotes: bool
    is_inference: bool
    # What can be changed, as it was typed.
    values: dict[str, str]
    versions: dict[str, str]
    marks: list[str]
    # Who wrote it, unless that is the person at the desk.
    by: str


class JudgementShown(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    role: str
    text: Prose
    # The ids of the claims that it rests on.
    claims: list[str]
    # The names of the works that this one says had the idea.
    credits: list[str]
    is_of_several_parts: bool
    versions: dict[str, str]
    marks: list[str]
    by: str


class Consequences(msgspec.Struct):
    """What an act has made stale."""

    # The correction that did so.
    cause: str = ""
    names: list[str] = []


class DropItem(msgspec.Struct, frozen=True, kw_only=True):
    item: str
    based_on: dict[str, str] = {}
    reason: Reason | None = None


def drop_item(desk: Desk, request: DropItem) -> Consequences:
    """Takes back a claim or a judgement."""
    record = desk.current()
    item = find(record, request.item)
    with watching_staleness(desk) as consequences:
        desk.run(f"Take back {name_of(record, item)}", Drop(item, request.reason), request.based_on)
    return consequences


@contextlib.contextmanager
def watching_staleness(desk: Desk) -> Iterator[Consequences]:
    """What it gives is filled in when the block ends."""
    consequences = Consequences()
    stale_before = all_stale(desk.current())
    yield consequences
    record = desk.current()
    refs: list[str] = []
    for gone_stale in newly_stale(record, stale_before):
        consequences.cause = gone_stale.cause
        for dependent in gone_stale.dependents:
            # An idea that is stale only through one of its parts needs no look of its own.
            if not (ROW.names(dependent.id) and ids.entry_of(dependent.via) == dependent.id):
                refs.append(dependent.id)
    consequences.names = [_name_with_subject(record, ref) for ref in dict.fromkeys(refs)]


def _name_with_subject(record: Snapshot, ref: str) -> str:
    """A work may have several judgements, which only their parts tell apart."""
    name = name_of(record, ref)
    if not BEARING.names(ref):
        return name
    (subject,) = record.holder(ref).references["row"]
    return f"{name} on {name_of(record, subject)}"


def claims_on(record: Snapshot, work: str, writer: str) -> list[ClaimShown]:
    """The live claims of all the live notes on a work."""
    claims = []
    for note in live_notes(record, work):
        refs = [f"{note}.{claim.id}" for claim in record.get(Note, note).claims]
        claims += [_claim_shown(record, ref, writer) for ref in refs if is_live(record, ref)]
    return claims


def _claim_shown(record: Snapshot, ref: str, writer: str) -> ClaimShown:
    claim = record.full_item(Claim, ref)
    fields = ("statement", "quote", "strength", "support", "basis")
    # A statement that was taken from the quotation has its signs escaped, as Markdown needs.
    unescaped = collapse(claim.statement.replace("\\", ""))
    return ClaimShown(
        id=ref,
        statement=prose.paragraphs(record, claim.statement, ids.entry_of(ref)),
        name=shorten(unescaped, _CHOICE_LENGTH),
        only_quotes=unescaped == collapse(claim.quote.replace("\\", "")),
        is_inference=claim.own,
        values={field: claim.value(field).strip() for field in fields},
        versions=versions(record, ref),
        marks=plain_marks(marks(record, ref)),
        by=other_author(record, ref, writer),
    )


def judgement_shown(record: Snapshot, bearing: BearingLink, writer: str) -> JudgementShown:
    ref = bearing.id
    return JudgementShown(
        id=ref,
        role=bearing.role,
        text=prose.paragraphs(record, record.full_item(Bearing, ref).text, ids.entry_of(ref)),
        claims=claims_beneath(record, ref),
        credits=[name_of(record, work) for work in bearing.credits],
        is_of_several_parts=len(bearing.on) > 1,
        versions=versions(record, ref),
        marks=plain_marks(marks(record, ref)),
        by=other_author(record, ref, writer),
    )


def other_author(record: Snapshot, ref: str, writer: str) -> str:
    """The name of whoever wrote it. Empty if that is the writer, or is not known."""
    by = author(record, ref)
    if by == writer:
        return ""
    contributor = record.settings.contributors.get(by)
    return contributor.name if contributor and contributor.name else by


def statement_of_part(record: Snapshot, part: str) -> Prose:
    """A row with no parts stands as its own."""
    row = ids.entry_of(part)
    if part != row:
        return prose.one_line(record, record.full_item(Part, part).statement, row)
    idea = record.get(Row, row)
    return prose.one_line(record, idea.statement or idea.title, row)


def works_named_by(record: Snapshot, typed: str) -> list[str]:
    """The works whose short citation and title hold each of these words, or its start."""
    sought = words(typed)
    names = _names_of_works(record)
    return [work for work, name in names.items() if all(word in name for word in sought)]


@derived
def _names_of_works(record: Snapshot) -> dict[str, str]:
    return {work.id: fold(f"{work.label} {work.title}") for work in record.works()}
