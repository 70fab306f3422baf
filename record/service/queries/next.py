"""What to read, or to check, next."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from record.analysis.checking_queue import ToCheck, checking_queue
from record.analysis.reading_queue import Queued, reading_queue
from record.engine.snapshot import Snapshot
from record.search.hits import marks_shown
from record.service.arguments import Argument, OnTool
from record.service.core import Service
from record.service.describing import described
from record.service.query import Listed, Query, Tool
from record.text.plain import bracketed, shorten
from record.views.log import gist


class Next(msgspec.Struct, frozen=True):
    limit: Annotated[
        int | None,
        Argument(
            "The most works to show. Text shows 20 unless told.", minimum=1, default_for_text=20
        ),
    ] = None
    unchecked: Annotated[bool, Argument("List what agents wrote, to check."), OnTool(bool)] = False


class Queue(msgspec.Struct, frozen=True):
    # The most urgent first.
    waiting: Sequence[Queued | ToCheck]
    # By id, a few of each one's own words.
    titles: dict[str, str]
    # By id, each one's marks and caveats.
    marks: dict[str, list[str]]
    # How many more there are, past the limit.
    left_out: int
    is_for_checking: bool


def _next(service: Service, record: Snapshot, request: Next) -> Queue:
    queue: Sequence[Queued | ToCheck]
    queue = checking_queue(record) if request.unchecked else reading_queue(record)
    waiting = queue[: request.limit]
    titles = {task.id: gist(record, task.id) for task in waiting}
    marks = {task.id: marks_shown(record, task.id) for task in waiting}
    return Queue(waiting, titles, marks, len(queue) - len(waiting), request.unchecked)


def _json(queue: Queue) -> dict[str, Any]:
    tasks = [
        {**task._asdict(), "title": queue.titles[task.id], "marks": queue.marks[task.id]}
        for task in queue.waiting
    ]
    return {"queue": tasks}


def _text(record: Snapshot, queue: Queue) -> str:
    if not queue.waiting:
        return "Nothing is unchecked." if queue.is_for_checking else "Every work has been read."
    lines = []
    for rank, task in enumerate(queue.waiting, start=1):
        marks = queue.marks[task.id]
        if queue.is_for_checking:
            # There it goes without saying.
            marks = [mark for mark in marks if mark != "unchecked"]
        lines.append(f"{rank}. {task.id}{bracketed(marks)}  {shorten(queue.titles[task.id], 90)}")
        lines.append(f"    {task.reason}")
    return "\n".join(lines)


def _remarks(queue: Queue) -> list[str]:
    if not queue.left_out:
        return []
    return [f"{queue.left_out:,} more; see them with --limit."]


def _listing(record: Snapshot, queue: Queue) -> list[Listed]:
    return [{**described(record, task.id), "reason": task.reason} for task in queue.waiting]


QUERY = Query(
    name="next",
    help="List what to read or check next, and why.",
    request=Next,
    run=_next,
    text=_text,
    json=_json,
    remarks=_remarks,
    tool=Tool(
        description=(
            "The works to read next, and why. "
            "With `unchecked`, what waits for a person to check it."
        ),
        listing=_listing,
    ),
)
