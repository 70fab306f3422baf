"""A row as the table that papers print: works against parts, with ticks."""

from typing import NamedTuple

from record.analysis.evidence import live_parts
from record.analysis.novelty import Novelty, State, novelty_of_parts, works_behind
from record.engine.snapshot import Snapshot
from record.model.vocabulary import COMPARING_ROLES
from record.views.article.doubts import Doubts, raised
from record.views.article.prose import beyond_the_works_compared
from record.views.article.runs import Line, citing, from_markdown, idea_of, line_of

NOT_COMPARED = "not-compared"
# What each symbol of a cell stands for, in the order of the legend.
MEANINGS = {
    "owns": "has it",
    "precedes": "has an earlier or partial form",
    "contradicts": "contradicts it",
    "absent": "lacks it",
    NOT_COMPARED: "not compared",
}


class Cell(NamedTuple):
    # Keys of `MEANINGS`. There are several where readings differ.
    symbols: list[str]
    signs: Line


class Column(NamedTuple):
    statement: Line
    signs: Line
    # Sentences on what the record knows and the cells cannot show, such as an unread source.
    notes: list[Line]


class WorkLine(NamedTuple):
    work: str
    name: Line
    cells: list[Cell]


class Table(NamedTuple):
    row: str
    title: Line
    # The signs of the row itself.
    signs: Line
    columns: list[Column]
    # In order of time.
    lines: list[WorkLine]

    def every_line(self) -> list[Line]:
        """All of its text that may hold a citation."""
        lines = [self.title]
        for column in self.columns:
            lines += [column.statement, *column.notes]
        return lines + [line.name for line in self.lines]


def table_of(record: Snapshot, row: str, doubts: Doubts) -> Table:
    """A work whose comparison has gone stale keeps its line, and the cell is marked."""
    signs = raised(doubts.signs_of_idea(row))
    of_every_part = novelty_of_parts(record, row)
    novelties = {part: of_every_part[part] for part in live_parts(record, row)}
    columns = []
    comparing = []
    for part, novelty in novelties.items():
        columns.append(_column(record, part, novelty, doubts))
        comparing += [bearing for bearing in novelty.bearings if bearing.role in COMPARING_ROLES]

    lines = []
    for work in works_behind(record, comparing):
        name = line_of(citing(work), doubts.after_work(work))
        cells = [_cell(work, novelty, doubts) for novelty in novelties.values()]
        lines.append(WorkLine(work, name, cells))
    title = from_markdown(record, idea_of(record, row), row)
    return Table(row, title, signs, columns, lines)


def _column(record: Snapshot, part: str, novelty: Novelty, doubts: Doubts) -> Column:
    if novelty.state is State.NOT_COMPARED:
        doubts.about_idea(part, "not looked into")
    return Column(
        statement=from_markdown(record, idea_of(record, part), part),
        signs=raised(doubts.signs_of_idea(part)),
        notes=beyond_the_works_compared(record, part, novelty, doubts),
    )


def _cell(work: str, novelty: Novelty, doubts: Doubts) -> Cell:
    bearings = []
    for bearing in novelty.bearings:
        if bearing.work == work and bearing.role in COMPARING_ROLES:
            bearings.append(bearing)
    roles = {bearing.role for bearing in bearings}
    symbols = [symbol for symbol in MEANINGS if symbol in roles]
    return Cell(symbols or [NOT_COMPARED], raised(doubts.signs_of_bearings(bearings, novelty)))
