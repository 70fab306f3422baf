"""Tables as one grid of CSV, whose cells are words and so need no legend."""

from record.render.article.setters import Setter
from record.render.templates import csv_line
from record.views.article.doubts import signs_used
from record.views.article.runs import Kind, Line, line_of, without_full_stop
from record.views.article.table import MEANINGS, NOT_COMPARED, Table, WorkLine


def as_csv(tables: list[Table], works: list[str], setter: Setter) -> str:
    """A line for each of the works, and a column for each part of each table."""
    headings = ["Work"]
    for table in tables:
        for column in table.columns:
            heading = line_of(without_full_stop(column.statement), table.signs, column.signs)
            if len(tables) > 1 and column.statement != table.title:
                heading = line_of(table.title, ": ", heading)
            for note in column.notes:
                heading += line_of(" [", note, "]")
            headings.append(_in_words(heading, setter))

    names = {}
    cells_by_work: dict[str, list[str]] = {work: [] for work in works}
    for table in tables:
        lines = {line.work: line for line in table.lines}
        for work, cells in cells_by_work.items():
            if work in lines:
                names[work] = _in_words(lines[work].name, setter)
                cells += _cells(lines[work], setter)
            else:
                cells += [MEANINGS[NOT_COMPARED]] * len(table.columns)
    grid = [headings, *([names[work], *cells] for work, cells in cells_by_work.items())]
    return "".join(f"{csv_line(cells)}\n" for cells in grid)


def _cells(line: WorkLine, setter: Setter) -> list[str]:
    cells = []
    for cell in line.cells:
        meanings = "; ".join(MEANINGS[symbol] for symbol in cell.symbols)
        cells.append(_in_words(line_of(meanings, cell.signs), setter))
    return cells


def _in_words(line: Line, setter: Setter) -> str:
    """The line with its signs spelled out at the end."""
    text = setter.line([run for run in line if run.kind is not Kind.SIGNS])
    return text + "".join(f" [{sign.meaning}]" for sign in signs_used([line]))
