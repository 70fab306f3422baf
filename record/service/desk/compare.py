"""The Compare screen's grid: the parts of one idea against works."""

import msgspec

from record.analysis.evidence import cites, live_parts
from record.analysis.marks import marks
from record.analysis.novelty import Novelty, in_order_of_time, novelty_of_parts
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.kinds import ROW, WORK
from record.service.desk import prose
from record.service.desk.library import WorkInBrief, in_brief
from record.service.desk.paging import Paging, page_of
from record.service.desk.prose import Prose
from record.service.desk.readings import statement_of_part, works_named_by
from record.service.desk.session import Desk
from record.service.desk.wording import (
    Phrase,
    part_number,
    phrases_of,
    plain_marks,
)
from record.text.plain import shorten
from record.views.part_answer import part_answer

_WORKS_ON_A_PAGE = 40
# How many characters of an idea's title stand in the list of ideas.
_TITLE_LENGTH = 70


class Browse(msgspec.Struct, frozen=True, kw_only=True):
    # By default, the first live idea.
    row: str = ""
    # With these, the grid has the works that they name, whether compared or not.
    words: str = ""
    page: int = 1


class PartShown(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    # Zero for an idea that has no parts.
    number: int
    statement: Prose
    state: str
    answer: list[Phrase]


class Cell(msgspec.Struct, frozen=True, kw_only=True):
    # Empty if the work has not been judged against the part.
    roles: list[str]
    is_first: bool
    marks: list[str]


class Line(msgspec.Struct, frozen=True, kw_only=True):
    work: WorkInBrief
    # One for each part.
    cells: list[Cell]


class Grid(msgspec.Struct, frozen=True, kw_only=True):
    row: str
    title: Prose
    parts: list[PartShown]
    # The ids of the works on all its pages, unless they are those that a search found.
    works: list[str]
    lines: list[Line]
    paging: Paging


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    # The id and title of each live idea.
    ideas: list[tuple[str, str]]
    work_count: int
    grid: Grid | None


def browse(desk: Desk, request: Browse) -> Comparison:
    record = desk.current()
    rows = [row for row in record.ids_of(ROW) if is_evidence(record, row)]
    ideas = [(row, shorten(record.outlines[row].title, _TITLE_LENGTH)) for row in rows]
    work_count = len(record.ids_of(WORK))
    if not rows:
        return Comparison(ideas=ideas, work_count=work_count, grid=None)
    row = record.resolve(request.row) or ""
    if row not in rows:
        row = rows[0]
    return Comparison(ideas=ideas, work_count=work_count, grid=_grid(record, row, request))


def _grid(record: Snapshot, row: str, request: Browse) -> Grid:
    novelties = live_novelties(record, row)
    if request.words.strip():
        works = works_named_by(record, request.words)
    else:
        works = works_in_the_grid(record, row, novelties)
    listed, paging = page_of(works, request.page, _WORKS_ON_A_PAGE)
    return Grid(
        row=row,
        title=prose.one_line(record, record.outlines[row].title, row),
        parts=[part_shown(record, part, novelty) for part, novelty in novelties.items()],
        works=[] if request.words.strip() else works,
        lines=[line_of(record, work, novelties) for work in listed],
        paging=paging,
    )


def live_novelties(record: Snapshot, row: str) -> dict[str, Novelty]:
    novelties = novelty_of_parts(record, row)
    return {part: novelties[part] for part in live_parts(record, row)}


def works_in_the_grid(record: Snapshot, row: str, novelties: dict[str, Novelty]) -> list[str]:
    """Those that are judged, cited or credited, the earliest first."""
    works = cites(record, row)
    for novelty in novelties.values():
        works += [bearing.work for bearing in novelty.bearings if bearing.work]
        works += novelty.credited
    return in_order_of_time(record, works)


def part_shown(record: Snapshot, part: str, novelty: Novelty) -> PartShown:
    row = ids.entry_of(part)
    return PartShown(
        id=part,
        number=0 if part == row else part_number(part),
        statement=statement_of_part(record, part),
        state=novelty.state.value,
        answer=phrases_of(record, part_answer(record, part, novelty)["brief"], row),
    )


def line_of(record: Snapshot, work: str, novelties: dict[str, Novelty]) -> Line:
    cells = [_cell(record, work, novelty) for novelty in novelties.values()]
    return Line(work=in_brief(record, work), cells=cells)


def _cell(record: Snapshot, work: str, novelty: Novelty) -> Cell:
    bearings = [bearing for bearing in novelty.bearings if bearing.work == work]
    words = []
    for bearing in bearings:
        words += marks(record, bearing.id)
        doubt = novelty.doubts.get(bearing.id)
        if doubt and not doubt.challenges:
            words.append("in doubt")
    return Cell(
        roles=list(dict.fromkeys(bearing.role for bearing in bearings)),
        is_first=novelty.first == [work] and work in novelty.sure_owners,
        marks=plain_marks(list(dict.fromkeys(words))),
    )
