"""One row's answer, for an agent. A person uses `render`."""

from typing import Annotated

import msgspec

from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.kinds import ROW
from record.service.arguments import Argument, OnTool
from record.service.core import Service
from record.service.documents import Render, render_document
from record.service.query import Query


class ReadRow(msgspec.Struct, frozen=True):
    row: Annotated[str, Argument("A row's number or id."), OnTool(str | int)]
    evidence: Annotated[bool, Argument("Also the bearings, claims and history."), OnTool(bool)] = (
        False
    )


class RowText(msgspec.Struct, frozen=True):
    id: str
    text: str


def _read_row(service: Service, record: Snapshot, request: ReadRow) -> RowText:
    row = find(record, request.row, ROW, field="row")
    text, _ = render_document(record, Render(rows=[row], brief=not request.evidence))
    return RowText(row, text)


QUERY = Query(
    name="row",
    help=(
        "Who had each part of an idea first. "
        "With `evidence`, also the bearings, claims and history."
    ),
    request=ReadRow,
    run=_read_row,
    text=lambda record, row: row.text,
    has_command=False,
)
