"""What has changed in the record, by date."""

from typing import Annotated

import msgspec

from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.errors import UsageError
from record.model.kinds import ROW
from record.service.arguments import WORDING_ARGUMENT, Argument
from record.service.core import Service
from record.service.query import Query
from record.text.plain import did_you_mean
from record.views.contract import ChangeView
from record.views.log import log


class Log(msgspec.Struct, frozen=True):
    row: Annotated[str | None, Argument("Only this row.", metavar="N")] = None
    since: Annotated[str | None, Argument("Only changes from this day on.", is_date=True)] = None
    wording: Annotated[bool, WORDING_ARGUMENT] = False
    new: Annotated[bool, Argument("Also list new entries and items.")] = False
    by: Annotated[str, Argument("Only this contributor's.", metavar="NAME")] = ""


class Changes(msgspec.Struct, frozen=True):
    # Oldest first.
    changes: list[ChangeView]


def _log(service: Service, record: Snapshot, request: Log) -> Changes:
    settings = record.settings
    if request.by and settings.contributors and not settings.contributor_named(request.by):
        advice = did_you_mean(request.by, list(settings.contributors))
        raise UsageError(f"“{request.by}” is not a contributor; {advice}", field="by")
    row = find(record, request.row, ROW, field="row") if request.row else None
    changes = log(
        record,
        row,
        wording=request.wording,
        since=request.since or "",
        new=request.new,
        by=request.by,
    )
    return Changes(changes)


def _text(record: Snapshot, result: Changes) -> str:
    # Jinja is slow to load, and only the text needs it.
    from record.render.documents import as_terminal_text

    return as_terminal_text(record, "log", changes=result.changes)


QUERY = Query(
    name="log",
    help="List corrections, notices, disputes, supersessions and sign-offs by date.",
    request=Log,
    run=_log,
    text=_text,
    json=lambda result: {"changes": result.changes},
    tool=None,
)
