"""What to read, or to check, next."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import msgspec

from record.analysis.checking_queue import ToCheck, checking_queue
from record.analysis.evidence import depth_read
from record.analysis.reading_queue import Queued, credited_parts, reading_queue
from record.engine.snapshot import Snapshot
from record.model.kinds import WORK
from record.model.vocabulary import READ_DEPTHS
from record.search.hits import marks_shown
from record.service.arguments import Argument, OnTool
from record.service.core import Service
from record.service.describing import described
from record.service.query import Listed, Query, Tool
from record.text.plain import bracketed, shorten
from record.views.log import gist

if TYPE_CHECKING:
    from record.search.leads import Lead
    from record.search.library import Library
    from record.search.paper_passages import PaperPassage

# Each part is a search of all the papers, and a large record has thousands.
_MOST_PARTS_SOUGHT = 40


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
    # By id, the passage of its paper that is like a part with no owner.
    passages: dict[str, list["PaperPassage"]]
    # Sentences that say which unread papers were not looked in.
    not_searched: list[str]
    # How many more there are, past the limit.
    left_out: int
    is_for_checking: bool


class _Likeness(NamedTuple):
    # By work, best first.
    leads: dict[str, "Lead"]
    not_searched: list[str]


def _next(service: Service, record: Snapshot, request: Next) -> Queue:
    queue: Sequence[Queued | ToCheck]
    likeness = _Likeness({}, [])
    if request.unchecked:
        queue = checking_queue(record)
    else:
        to_read = reading_queue(record)
        if any(record.work(task.id).file for task in to_read):
            likeness = _likeness(service, record, {task.id for task in to_read})
        queue = _with_leads(record, to_read, likeness.leads)
    waiting = queue[: request.limit]
    return Queue(
        waiting,
        titles={task.id: gist(record, task.id) for task in waiting},
        marks={task.id: marks_shown(record, task.id) for task in waiting},
        passages={work: [lead.passage] for work, lead in likeness.leads.items()},
        not_searched=likeness.not_searched,
        left_out=len(queue) - len(waiting),
        is_for_checking=request.unchecked,
    )


def _likeness(service: Service, record: Snapshot, unread: set[str]) -> _Likeness:
    """Which of the unread papers are like a part that has no owner."""
    # A record with no papers should not pay for loading these.
    from record.search.leads import leads_among, unowned_parts
    from record.search.paper_ranking import PaperRanker
    from record.service.indexing import with_library

    unowned = unowned_parts(record)
    if not unowned:
        return _Likeness({}, [])
    sought = dict(islice(unowned.items(), _MOST_PARTS_SOUGHT))

    def ask(library: "Library") -> _Likeness:
        leads = leads_among(record, PaperRanker(library), sought, unread)
        not_searched = library.unsearched.sentences(unread.__contains__)
        if len(unowned) > len(sought):
            not_searched.append(
                f"Of {len(unowned):,} parts with no owner, only {len(sought)} in the last rows "
                "were sought in the papers. For another row, use `suggest`."
            )
        return _Likeness(leads, not_searched)

    return with_library(service, record, ask)


def _with_leads(record: Snapshot, queue: list[Queued], leads: dict[str, "Lead"]) -> list[Queued]:
    """The works with a lead move up, to just after those that a row depends on or credits."""
    if not leads:
        return queue
    pressing = []
    others = {}
    for task in queue:
        if task.id in leads:
            reason = f"{task.reason}; {leads[task.id].reason}, which has no owner"
            task = task._replace(reason=reason)
        if task.rows or credited_parts.at(record, task.id):
            pressing.append(task)
        else:
            others[task.id] = task
    alike = [others.pop(work) for work in leads if work in others]
    return [*pressing, *alike, *others.values()]


def _passages_json(queue: Queue, task: Queued | ToCheck) -> Listed:
    if queue.is_for_checking:
        return {}
    return {"passages": [passage.as_json() for passage in queue.passages.get(task.id, ())]}


def _json(queue: Queue) -> dict[str, Any]:
    tasks = []
    for task in queue.waiting:
        shown = {**task._asdict(), "title": queue.titles[task.id], "marks": queue.marks[task.id]}
        tasks.append(shown | _passages_json(queue, task))
    return {"queue": tasks, "not_searched": queue.not_searched}


def _why_empty(record: Snapshot, queue: Queue) -> str:
    if queue.is_for_checking:
        return "Nothing is unchecked."
    works = record.ids_of(WORK)
    if not works:
        return "The record has no works yet. Add some with `record import` or `record add`."
    if all(depth_read(record, work) in READ_DEPTHS for work in works):
        return "Every work has been read."
    return "Nothing is left to read but drafts, and works that are rejected or no longer held."


def _text(record: Snapshot, queue: Queue) -> str:
    if not queue.waiting:
        return _why_empty(record, queue)
    lines = []
    for rank, task in enumerate(queue.waiting, start=1):
        marks = queue.marks[task.id]
        if queue.is_for_checking:
            # There it goes without saying.
            marks = [mark for mark in marks if mark != "unchecked"]
        lines.append(f"{rank}. {task.id}{bracketed(marks)}  {shorten(queue.titles[task.id], 90)}")
        lines.append(f"    {task.reason}")
        lines += [f"    {passage}" for passage in queue.passages.get(task.id, ())]
    return "\n".join(lines)


def _remarks(queue: Queue) -> list[str]:
    if not queue.left_out:
        return queue.not_searched
    return [*queue.not_searched, f"{queue.left_out:,} more; see them with --limit."]


def _listing(record: Snapshot, queue: Queue) -> list[Listed]:
    listed = []
    for task in queue.waiting:
        shown = {**described(record, task.id), "reason": task.reason}
        if task.id in queue.passages:
            shown |= _passages_json(queue, task)
        listed.append(shown)
    return listed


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
        remarks=lambda queue: queue.not_searched,
    ),
)
