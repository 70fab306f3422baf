"""The Read screen: a work's notes beside its paper."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from record.analysis.evidence import bearings_in
from record.analysis.standing import is_live
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.entries import Note, Work
from record.model.kinds import WORK
from record.operations.transaction import Transaction
from record.operations.versions import VersionConflict, version_of
from record.service.desk import prose
from record.service.desk.changing import Change, Reason, versions
from record.service.desk.library import WorkInBrief, in_brief
from record.service.desk.noting import FileClaim, live_notes, note_to_write_in, own_note, writer_at
from record.service.desk.paging import Paging, page_of
from record.service.desk.prose import Prose
from record.service.desk.readings import (
    ClaimShown,
    Consequences,
    JudgementShown,
    claims_on,
    judgement_shown,
    other_author,
    statement_of_part,
    watching_staleness,
    works_named_by,
)
from record.service.desk.session import Desk
from record.service.desk.wording import name_of

_WORKS_ON_A_PAGE = 30
# With no kind, this reason serves only for what adds knowledge, such as a first grade or a deeper
# reading. Anything else still asks why.
_MORE_WAS_READ = Reason("Added on reading the work again.")

ClaimField = Literal["statement", "quote", "strength", "support", "basis"]
NoteField = Literal["summary", "depth"]


class Browse(msgspec.Struct, frozen=True, kw_only=True):
    words: str = ""
    page: int = 1


class Works(msgspec.Struct, frozen=True, kw_only=True):
    has_works: bool
    listed: list[WorkInBrief]
    paging: Paging


class OfWork(msgspec.Struct, frozen=True):
    work: str


class NoteShown(msgspec.Struct, frozen=True, kw_only=True):
    is_own: bool
    by: str
    summary: Prose
    # Each heading with its text. Faults found in the work are listed among them.
    sections: list[tuple[str, Prose]]
    values: dict[str, str]
    versions: dict[str, str]


class JudgedPart(msgspec.Struct, frozen=True):
    part: str
    statement: Prose
    judgement: JudgementShown


class Reading(msgspec.Struct, frozen=True, kw_only=True):
    work: WorkInBrief
    # They find it on the Compare screen.
    search_words: str
    abstract: str
    notes: list[NoteShown]
    claims: list[ClaimShown]
    judged: list[JudgedPart]


class AddClaim(msgspec.Struct, frozen=True, kw_only=True):
    work: str
    values: dict[ClaimField, str]
    depth: str = ""


class ChangeClaim(msgspec.Struct, frozen=True, kw_only=True):
    claim: str
    values: dict[ClaimField, str]
    based_on: dict[str, str] = {}
    reason: Reason | None = None


class ChangeNote(msgspec.Struct, frozen=True, kw_only=True):
    work: str
    values: dict[NoteField, str]
    based_on: dict[str, str] = {}
    reason: Reason | None = None


def browse(desk: Desk, request: Browse) -> Works:
    """The newest first."""
    record = desk.current()
    every_work = record.ids_of(WORK)
    works = works_named_by(record, request.words) if request.words.strip() else every_work
    listed, paging = page_of(works[::-1], request.page, _WORKS_ON_A_PAGE)
    briefs = [in_brief(record, work) for work in listed]
    return Works(has_works=bool(every_work), listed=briefs, paging=paging)


def open_work(desk: Desk, request: OfWork) -> Reading:
    record = desk.current()
    work = find(record, request.work, WORK)
    writer = writer_at(desk, record)
    notes = live_notes(record, work)
    own = own_note(record, work, writer)
    judged = []
    for note in notes:
        judged += _judged_in(record, note, writer)
    return Reading(
        work=in_brief(record, work),
        search_words=record.work(work).title,
        abstract=record.get(Work, work).abstract,
        notes=[_note_shown(record, note, writer, is_own=note == own) for note in notes],
        claims=claims_on(record, work, writer),
        judged=judged,
    )


def _note_shown(record: Snapshot, ref: str, writer: str, *, is_own: bool) -> NoteShown:
    note = record.get(Note, ref)
    sections = list(note.sections.items())
    for erratum in note.errata:
        if is_live(record, f"{ref}.{erratum.id}"):
            sections.append((f"A fault in {erratum.where or 'the work'}", erratum.text))
    return NoteShown(
        is_own=is_own,
        by=other_author(record, ref, writer),
        summary=prose.paragraphs(record, note.summary, ref),
        sections=[(heading, prose.paragraphs(record, text, ref)) for heading, text in sections],
        values={"summary": note.summary.strip(), "depth": note.depth},
        versions=versions(record, ref),
    )


def _judged_in(record: Snapshot, note: str, writer: str) -> list[JudgedPart]:
    judged = []
    for bearings in bearings_in(record, note).values():
        for bearing in bearings:
            if not is_live(record, bearing.id):
                continue
            shown = judgement_shown(record, bearing, writer)
            parts = [part for part in bearing.on if is_live(record, part)]
            judged += [JudgedPart(part, statement_of_part(record, part), shown) for part in parts]
    return judged


def add_claim(desk: Desk, request: AddClaim) -> str:
    record = desk.current()
    work = find(record, request.work, WORK)
    operation = FileClaim(work, dict(request.values.items()), request.depth)
    return desk.run(f"File a claim on {name_of(record, work)}", operation)


def change_claim(desk: Desk, request: ChangeClaim) -> Consequences:
    record = desk.current()
    claim = find(record, request.claim)
    operation = Change(claim, dict(request.values.items()), request.reason or _MORE_WAS_READ)
    with watching_staleness(desk) as consequences:
        desk.run(f"Change {name_of(record, claim)}", operation, request.based_on)
    return consequences


def change_note(desk: Desk, request: ChangeNote) -> Consequences:
    record = desk.current()
    work = find(record, request.work, WORK)
    note = own_note(record, work, writer_at(desk, record))
    if note and note not in request.based_on:
        # The note was started since the form was drawn, and may have a summary by now.
        raise VersionConflict(note, version_of(record, note))
    label = f"Write the notes on {name_of(record, work)}"
    with watching_staleness(desk) as consequences:
        desk.run(label, _WriteNote(work, request), request.based_on)
    return consequences


@dataclass(frozen=True)
class _WriteNote:
    work: str
    request: ChangeNote

    def apply(self, transaction: Transaction) -> None:
        values: dict[str, str] = dict(self.request.values.items())
        note = note_to_write_in(transaction, self.work, values.get("depth", ""))
        transaction.run(Change(note, values, self.request.reason or _MORE_WAS_READ))
