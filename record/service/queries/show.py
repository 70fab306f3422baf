"""Whatever an id names, with what points at it."""

from typing import Annotated, Any

import msgspec

from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.service.arguments import (
    ID_ARGUMENT,
    ID_ON_TOOL,
    NOT_ON_TOOL,
    WORDING_ARGUMENT,
    Argument,
)
from record.service.core import Service
from record.service.query import Query, Tool


class Show(msgspec.Struct, frozen=True):
    id: Annotated[str, ID_ARGUMENT, ID_ON_TOOL]
    as_of: Annotated[
        str | None,
        Argument("Show the record as it stood at the end of that day.", is_date=True),
        NOT_ON_TOOL,
    ] = None
    wording: Annotated[bool, WORDING_ARGUMENT, NOT_ON_TOOL] = False


class Shown(msgspec.Struct, frozen=True):
    id: str
    kind: str
    view: dict[str, Any]


def _show(service: Service, record: Snapshot, request: Show) -> Shown:
    # This module is loaded with those of other queries, which should not wait for the views.
    from record.views.show import show_view

    ref = find(record, request.id, field="id")
    return Shown(ref, record.kind_name(ref), show_view(record, ref, wording=request.wording))


def _text(record: Snapshot, shown: Shown) -> str:
    # Jinja is slow to load, and only the text needs it.
    from record.render.documents import as_terminal_text

    return as_terminal_text(record, "show", kind=shown.kind, it=shown.view)


QUERY = Query(
    name="show",
    help="Print one entry or item, with what points at it.",
    request=Show,
    run=_show,
    text=_text,
    json=lambda shown: shown.view,
    tool=Tool(description="An entry, item or section, with its corrections and what points at it."),
)
