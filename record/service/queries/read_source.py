"""The text or the outline of a work's paper, for an agent."""

from typing import Annotated

import msgspec

from record.engine.snapshot import Snapshot
from record.model.errors import UsageError, argument
from record.papers.values import Heading
from record.service.arguments import ID_ARGUMENT, ID_ON_TOOL, Argument, OnTool
from record.service.core import Service
from record.service.query import Query, Tool
from record.service.sources import naming_the_work, paper_of, require_page


class ReadSource(msgspec.Struct, frozen=True):
    work: Annotated[str, ID_ARGUMENT, ID_ON_TOOL]
    page: Annotated[int, Argument("The page to start from.", minimum=1), OnTool(int)] = 1
    last_page: Annotated[
        int, Argument("The page to stop after. With 0, the paper's last.", minimum=0)
    ] = 0
    outline: Annotated[bool, Argument("Give only the headings, with their pages.")] = False


class SourceText(msgspec.Struct, frozen=True):
    id: str
    page_count: int
    # By its number, the text of each page that was asked for.
    pages: dict[int, str] = {}
    # None unless the outline was asked for.
    headings: list[Heading] | None = None


def _read_source(service: Service, record: Snapshot, request: ReadSource) -> SourceText:
    # The reader of papers is slow to load.
    from record.papers.reader import outline_of, read_paper

    work, path = paper_of(record, request.work)
    with naming_the_work(work):
        pages = read_paper(path, record.cache).pages
        if request.outline:
            return SourceText(work, len(pages), headings=outline_of(path, record.cache))
    require_page(work, request.page, len(pages))
    last = request.last_page or len(pages)
    if last < request.page:
        message = f"{argument('last_page')} is before {argument('page')}"
        raise UsageError(message, field="last_page")
    wanted = pages[request.page - 1 : last]
    return SourceText(work, len(pages), dict(enumerate(wanted, start=request.page)))


def _text(record: Snapshot, source: SourceText) -> str:
    lines = []
    if source.headings is not None:
        lines.append(f"[outline; the last page is {source.page_count}]")
        for heading in source.headings:
            indent = "  " * (heading.level - 1)
            lines.append(f"{indent}{heading.title}, p. {heading.page}")
    for number, text in source.pages.items():
        lines.append(f"[page {number} of {source.page_count}]\n{text}")
    return "\n".join(lines)


def _remarks(source: SourceText) -> list[str]:
    if source.headings == []:
        return ["No headings were found."]
    blank = [str(number) for number, text in source.pages.items() if not text.strip()]
    if blank:
        return [f"Pages with no text, which `page_picture` can show: {', '.join(blank)}."]
    return []


QUERY = Query(
    name="read_source",
    help=(
        "The text of a work's paper, from `page` to `last_page`; or its `outline`. "
        "To go on, give the same pages, and `next` as `offset`."
    ),
    request=ReadSource,
    run=_read_source,
    text=_text,
    has_command=False,
    tool=Tool(remarks=_remarks),
)
