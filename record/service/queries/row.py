"""One row's answer, for an agent or a program. A person uses `render`."""

from typing import Annotated

import msgspec

from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.kinds import ROW
from record.service.arguments import Argument, OnTool
from record.service.core import Service
from record.service.documents import Render, render_document
from record.service.query import Query
from record.views.contract import RowView
from record.views.row import row_view


class ReadRow(msgspec.Struct, frozen=True):
    row: Annotated[str, Argument("A row's number or id."), OnTool(str | int)]
    evidence: Annotated[bool, Argument("Also the bearings, claims and history."), OnTool(bool)] = (
        False
    )


class RowAnswer(msgspec.Struct, frozen=True):
    id: str
    view: RowView
    # Whether the text gives the bearings, claims and history too.
    with_evidence: bool


def _read_row(service: Service, record: Snapshot, request: ReadRow) -> RowAnswer:
    row = find(record, request.row, ROW, field="row")
    return RowAnswer(row, row_view(record, row), request.evidence)


def _text(record: Snapshot, row: RowAnswer) -> str:
    text, _ = render_document(record, Render(rows=[row.id], brief=not row.with_evidence))
    return text


QUERY = Query(
    name="row",
    help=(
        "Who had each part of an idea first. "
        "With `evidence`, also the bearings, claims and history."
    ),
    request=ReadRow,
    run=_read_row,
    text=_text,
    json=lambda row: dict(row.view),
    has_command=False,
)
