"""The Ideas screen: the person's ideas, their parts, and each part's answer."""

import re

import msgspec

from record.analysis.evidence import live_parts, verdict_of
from record.analysis.marks import marks
from record.analysis.novelty import Novelty, novelty_of_parts
from record.analysis.standing import is_live
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Row
from record.model.errors import RecordError
from record.model.items import Part
from record.model.kinds import ROW, WORK
from record.operations.new import New
from record.service.desk import prose
from record.service.desk.changing import Change, Drop, Reason, versions
from record.service.desk.evidence import Evidence, evidence_for
from record.service.desk.paging import Paging, page_of
from record.service.desk.prose import Prose
from record.service.desk.session import Desk
from record.service.desk.wording import (
    Phrase,
    name_of,
    part_number,
    phrases_of,
    plain_marks,
    quoted,
)
from record.service.transactions import open_batch
from record.text.plain import words
from record.views.answer import answer_view
from record.views.part_answer import part_answer

_IDEAS_ON_A_PAGE = 20
# What people put before each line of a list.
_BULLET = re.compile(r"^\s*(?:[-*•]|\(?\d{1,2}[.)])\s+")


class Browse(msgspec.Struct, frozen=True, kw_only=True):
    # The idea to show in full. By default, the first that is listed.
    row: str = ""
    words: str = ""
    # By default, the page that holds `row`.
    page: int = 0


class IdeaInBrief(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    title: Prose
    is_dropped: bool
    # Of each live part.
    states: list[str]


class Answered(msgspec.Struct, frozen=True, kw_only=True):
    state: str
    answer: list[Phrase]
    evidence: Evidence


class PartInFull(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    number: int
    statement: Prose
    # What can be changed, as it was typed.
    values: dict[str, str]
    versions: dict[str, str]
    marks: list[str]
    answered: Answered


class IdeaInFull(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    title: Prose
    statement: Prose
    values: dict[str, str]
    versions: dict[str, str]
    marks: list[str]
    is_dropped: bool
    parts: list[PartInFull]
    # An idea with no live part is answered as a whole.
    answered: Answered | None
    conclusion: list[Phrase]
    warnings: list[list[Phrase]]


class Ideas(msgspec.Struct, frozen=True, kw_only=True):
    has_ideas: bool
    has_works: bool
    listed: list[IdeaInBrief]
    paging: Paging
    chosen: IdeaInFull | None


def browse(desk: Desk, request: Browse) -> Ideas:
    record = desk.current()
    every_row = record.ids_of(ROW)
    rows = [row for row in every_row if _has_words(record, row, request.words)]
    rows.sort(key=lambda row: not is_live(record, row))
    chosen = record.resolve(request.row)
    if chosen not in every_row:
        chosen = None
    page = request.page
    if not page and chosen in rows:
        page = rows.index(chosen) // _IDEAS_ON_A_PAGE + 1
    listed, paging = page_of(rows, page, _IDEAS_ON_A_PAGE)
    if listed and not chosen:
        chosen = listed[0]
    return Ideas(
        has_ideas=bool(every_row),
        has_works=bool(record.ids_of(WORK)),
        listed=[_in_brief(record, row) for row in listed],
        paging=paging,
        chosen=_in_full(record, chosen) if chosen else None,
    )


def _has_words(record: Snapshot, row: str, wanted: str) -> bool:
    if not wanted.strip():
        return True
    idea = record.get(Row, row)
    texts = [idea.title, idea.statement, *(part.statement for part in idea.parts)]
    held = " ".join(words(" ".join(texts)))
    return all(word in held for word in words(wanted))


def _in_brief(record: Snapshot, row: str) -> IdeaInBrief:
    novelties = novelty_of_parts(record, row)
    return IdeaInBrief(
        id=row,
        title=prose.one_line(record, record.outlines[row].title or "Untitled", row),
        is_dropped=not is_live(record, row),
        states=[novelties[part].state.value for part in live_parts(record, row)],
    )


def _in_full(record: Snapshot, row: str) -> IdeaInFull:
    idea = record.get(Row, row)
    novelties = novelty_of_parts(record, row)
    answer = answer_view(record, row, novelties)
    parts = [_part(record, ref, novelty) for ref, novelty in novelties.items() if ref != row]
    return IdeaInFull(
        id=row,
        title=prose.one_line(record, idea.title or "Untitled", row),
        statement=prose.paragraphs(record, idea.statement, row),
        values={
            "title": idea.title,
            "statement": idea.statement,
            "location": idea.location,
            "verdict": verdict_of(record, row),
        },
        versions=versions(record, row),
        marks=plain_marks(marks(record, row)),
        is_dropped=not is_live(record, row),
        parts=parts,
        answered=_answered(record, row, novelties[row]) if row in novelties else None,
        conclusion=phrases_of(record, answer["left"], row),
        warnings=[phrases_of(record, warning, row) for warning in answer["again"]],
    )


def _part(record: Snapshot, ref: str, novelty: Novelty) -> PartInFull:
    part = record.full_item(Part, ref)
    return PartInFull(
        id=ref,
        number=part_number(ref),
        statement=prose.paragraphs(record, part.statement, ref),
        values={"statement": part.statement, "verdict": part.verdict},
        versions=versions(record, ref),
        marks=plain_marks([mark for mark in marks(record, ref) if mark != "withdrawn"]),
        answered=_answered(record, ref, novelty),
    )


def _answered(record: Snapshot, ref: str, novelty: Novelty) -> Answered:
    sentence = part_answer(record, ref, novelty)["full"]
    phrases = phrases_of(record, sentence, ids.entry_of(ref))
    return Answered(
        state=novelty.state.value, answer=phrases, evidence=evidence_for(record, novelty)
    )


class AddIdea(msgspec.Struct, frozen=True, kw_only=True):
    title: str
    statement: str = ""
    # One to a line.
    parts: str = ""


def add_idea(desk: Desk, request: AddIdea) -> str:
    """Returns its id."""
    title = request.title.strip()
    values = {"title": title, "statement": request.statement.strip(), "verdict": "open"}
    with (
        desk.act(f"Add the idea {quoted(title)}") as options,
        open_batch(desk.service, options) as batch,
    ):
        row = batch.run(New("row", values=values, ready=True)).id
        for statement in _statements_in(request.parts):
            batch.run(New("part", row, {"statement": statement}))
    return row


class AddParts(msgspec.Struct, frozen=True, kw_only=True):
    row: str
    # One to a line.
    parts: str


def add_parts(desk: Desk, request: AddParts) -> None:
    statements = _statements_in(request.parts)
    if not statements:
        raise RecordError("write the part first", field="parts")
    record = desk.current()
    row = find(record, request.row, ROW)
    with (
        desk.act(f"Add to the parts of {name_of(record, row)}") as options,
        open_batch(desk.service, options) as batch,
    ):
        for statement in statements:
            batch.run(New("part", row, {"statement": statement}))


def _statements_in(text: str) -> list[str]:
    lines = [_BULLET.sub("", line).strip() for line in text.splitlines()]
    return [line for line in lines if line]


class ChangeIdea(msgspec.Struct, frozen=True, kw_only=True):
    # The idea, or one of its parts.
    id: str
    values: dict[str, str]
    based_on: dict[str, str] = {}
    reason: Reason | None = None


def change(desk: Desk, request: ChangeIdea) -> None:
    name = name_of(desk.current(), request.id)
    is_a_verdict = list(request.values) == ["verdict"]
    label = f"Set the verdict on {name}" if is_a_verdict else f"Change {name}"
    desk.run(label, Change(request.id, request.values, request.reason), request.based_on)


class DropIdea(msgspec.Struct, frozen=True, kw_only=True):
    # The idea, or one of its parts.
    id: str
    based_on: dict[str, str] = {}
    reason: Reason | None = None


def drop(desk: Desk, request: DropIdea) -> str:
    """Returns whether it was removed or withdrawn."""
    label = f"Drop {name_of(desk.current(), request.id)}"
    return desk.run(label, Drop(request.id, request.reason), request.based_on)
