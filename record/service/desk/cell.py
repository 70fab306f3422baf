"""One cell of the Compare screen: a work beside a part, and the act of judging it."""

import msgspec

from record.analysis.standing import is_live
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Work
from record.model.errors import RecordError
from record.model.items import Bearing
from record.model.kinds import PART, ROW, WORK
from record.operations.versions import VersionConflict, version_of
from record.papers.values import Span
from record.service.comparing import likeliest_passages
from record.service.desk import prose
from record.service.desk.changing import Reason, versions
from record.service.desk.compare import Line, PartShown, line_of, live_novelties, part_shown
from record.service.desk.judging import Judge, bearing_to_change, bearings_in_cell
from record.service.desk.library import Undated, undated_work
from record.service.desk.noting import own_note, writer_at
from record.service.desk.prose import Prose
from record.service.desk.readings import (
    ClaimShown,
    Consequences,
    JudgementShown,
    claims_on,
    judgement_shown,
    watching_staleness,
    works_named_by,
)
from record.service.desk.session import Desk
from record.service.desk.viewer import paper_file
from record.service.desk.wording import name_of, quoted
from record.text.plain import listing, words

_MOST_PASSAGES = 4
_MOST_WORKS_OFFERED = 3
_PART_HAS_GONE = "this part is no longer in the idea; go back to Compare to see its parts"


class OfCell(msgspec.Struct, frozen=True):
    work: str
    part: str


class CellShown(msgspec.Struct, frozen=True, kw_only=True):
    row: str
    title: Prose
    part: str
    # All the idea's parts, and how the work stands to each.
    parts: list[PartShown]
    line: Line
    abstract: str
    judgements: list[JudgementShown]
    # The role and the text of the judgement that judging would change. Empty if there is none.
    role: str
    text: str
    claims: list[ClaimShown]
    # Whether judging would start a note, and so must know how much was read.
    asks_depth: bool
    # None if the work has a date.
    undated: Undated | None
    versions: dict[str, str]


class Judgement(msgspec.Struct, frozen=True, kw_only=True):
    """Its fields are those of `Judge`."""

    work: str
    part: str
    role: str
    quote: str = ""
    support: str = ""
    claim: str = ""
    # Words of the author, year or title of a work that this one credits.
    credits: str = ""
    text: str | None = None
    depth: str = ""
    based_on: dict[str, str] = {}
    reason: Reason | None = None


class Judged(msgspec.Struct, frozen=True):
    role: str
    # False if the record said just that already.
    has_changed: bool
    consequences: Consequences


def open_cell(desk: Desk, request: OfCell) -> CellShown:
    record = desk.current()
    work = find(record, request.work, WORK)
    part = _live_part(record, request.part)
    row = ids.entry_of(part)
    writer = writer_at(desk, record)
    novelties = live_novelties(record, row)
    if part not in novelties:
        raise RecordError(_PART_HAS_GONE)
    bearings = bearings_in_cell(record, work, part)
    to_change = bearing_to_change(record, work, part, writer)
    standing = record.full_item(Bearing, to_change) if to_change else None
    return CellShown(
        row=row,
        title=prose.one_line(record, record.outlines[row].title, row),
        part=part,
        parts=[part_shown(record, ref, novelty) for ref, novelty in novelties.items()],
        line=line_of(record, work, novelties),
        abstract=record.get(Work, work).abstract,
        judgements=[judgement_shown(record, bearing, writer) for bearing in bearings],
        role=standing.role if standing else "",
        text=standing.text.strip() if standing else "",
        claims=claims_on(record, work, writer),
        asks_depth=not to_change and not own_note(record, work, writer),
        undated=None if record.work(work).published else undated_work(record, work),
        versions=versions(record, part, *(bearing.id for bearing in bearings)),
    )


def passages(desk: Desk, request: OfCell) -> list[Span]:
    """Where to look in the paper, the likeliest place first."""
    if not paper_file(desk, request.work):
        return []
    likeliest = likeliest_passages(desk.service, request.work, request.part, _MOST_PASSAGES)
    spans = []
    for passage in likeliest.passages:
        spans.append(Span(passage.page, passage.start, passage.start + len(passage.text)))
    return spans


def judge(desk: Desk, request: Judgement) -> Judged:
    record = desk.current()
    work = find(record, request.work, WORK)
    part = _live_part(record, request.part)
    for bearing in bearings_in_cell(record, work, part):
        # Someone has judged this cell since the person opened it.
        if bearing.id not in request.based_on:
            raise VersionConflict(bearing.id, version_of(record, bearing.id))

    operation = Judge(
        work=work,
        part=part,
        role=request.role,
        quote=request.quote,
        support=request.support,
        claim=request.claim,
        credits=_credited_work(record, request.credits, work),
        text=request.text,
        depth=request.depth,
        reason=request.reason,
    )
    label = f"Judge {name_of(record, work)} against {name_of(record, part)}"
    acts_before = len(desk.acts)
    with watching_staleness(desk) as consequences:
        desk.run(label, operation, request.based_on)
    return Judged(request.role, len(desk.acts) > acts_before, consequences)


def _credited_work(record: Snapshot, typed: str, citing: str) -> tuple[str, ...]:
    """The one work that the words name, or none if none were typed."""
    if not words(typed):
        return ()
    named = [work for work in works_named_by(record, typed) if is_live(record, work)]
    others = [work for work in named if work != citing]
    if not others:
        message = "no other work in your library has that author or title; add it there first"
        raise RecordError(message, field="credits")
    if len(others) > 1:
        titles = [quoted(record.work(work).title) for work in others]
        offered = listing(titles, most=_MOST_WORKS_OFFERED)
        raise RecordError(f"that fits {offered}; add a word of the title", field="credits")
    return (others[0],)


def _live_part(record: Snapshot, name: str) -> str:
    part = record.resolve(name)
    if not part or not (PART.names(part) or ROW.names(part)) or not is_live(record, part):
        raise RecordError(_PART_HAS_GONE)
    return part
