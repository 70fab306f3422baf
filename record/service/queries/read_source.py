"""The text of a work's own file, for an agent."""

from typing import Annotated

import msgspec

from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError, UsageError
from record.model.kinds import WORK
from record.service.arguments import ID_ARGUMENT, ID_ON_TOOL, Argument, OnTool
from record.service.core import Service
from record.service.query import Query


class ReadSource(msgspec.Struct, frozen=True):
    work: Annotated[str, ID_ARGUMENT, ID_ON_TOOL]
    page: Annotated[int, Argument("The page to start from.", minimum=1), OnTool(int)] = 1


class SourceText(msgspec.Struct, frozen=True):
    id: str
    # By its number, the text of each page from the one that was asked for to the last.
    pages: dict[int, str]


def _read_source(service: Service, record: Snapshot, request: ReadSource) -> SourceText:
    # The readers of papers are slow to load.
    from record.papers.pages import open_paper
    from record.papers.paths import path_of_paper

    work = find(record, request.work, WORK, field="work")
    file = record.work(work).file
    if not file:
        raise RecordError(
            f"{work} has no `file`; ask a person to add one, or read its abstract with `show`",
            field="work",
        )
    paper = open_paper(path_of_paper(record.root, file), record.cache)
    if isinstance(paper, str):
        raise RecordError(f"the file of {work} cannot be read: {paper}", field="work")
    if request.page > len(paper.pages):
        raise UsageError(f"{work} ends on page {len(paper.pages)}", field="page")
    wanted = paper.pages[request.page - 1 :]
    return SourceText(work, dict(enumerate(wanted, start=request.page)))


def _text(record: Snapshot, source: SourceText) -> str:
    last = max(source.pages)
    return "\n".join(f"[page {number} of {last}]\n{text}" for number, text in source.pages.items())


QUERY = Query(
    name="read_source",
    help=(
        "The text of a work's own file, from `page` on. "
        "To go on, give the same `page`, and `next` as `offset`."
    ),
    request=ReadSource,
    run=_read_source,
    text=_text,
    has_command=False,
)
