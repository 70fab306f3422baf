"""The list of works, and the data behind its filter."""

from functools import partial

from record.analysis.evidence import depth_read
from record.analysis.marks import marks
from record.engine.snapshot import Snapshot
from record.model.entries import Work
from record.model.kinds import WORK
from record.render.plaintext import PlainTextWriter
from record.site.entrylists import LONGEST_TITLE, entry_line, entry_list
from record.site.pages import Files, Pages, Unit
from record.site.search import data_script
from record.text.plain import shorten
from record.views.kinds import title_of_kind

# The data behind the filter on the list of works: what it shows, and what else it looks in.
_WORKS_FILE = "search/works.js"
_WORK_DETAILS_FILE = "search/work-details.js"


def work_list_units(pages: Pages) -> list[Unit]:
    record = pages.record

    def line(work: str) -> dict[str, object]:
        return entry_line(pages, work, remark=_how_read(record, work))

    works = record.ids_of(WORK)
    title = title_of_kind(record, WORK, otherwise="Works")
    units = entry_list(pages, works, line, stem="works", kicker="The literature", title=title)
    units.append(Unit(_WORKS_FILE, partial(_works_data, record)))
    units.append(Unit(_WORK_DETAILS_FILE, partial(_work_details, record)))
    return units


def _works_data(record: Snapshot) -> Files:
    """Every work's line, since the list's filter and order go over all of its pages."""
    writer = PlainTextWriter(record)
    lines = []
    for name in record.with_eviction(record.ids_of(WORK)):
        work = record.work(name)
        title = shorten(writer.title(work.title, name), LONGEST_TITLE)
        remark = " · ".join([_how_read(record, name), *marks(record, name)])
        lines.append((name, title, work.label, work.published, remark))
    return {_WORKS_FILE: data_script("works", lines)}


def _work_details(record: Snapshot) -> Files:
    """This reads every work in full, so it has its own file, which no edit of a note remakes."""
    details = {}
    for name in record.with_eviction(record.ids_of(WORK)):
        work = record.get(Work, name)
        people = [str(person) for person in (*work.authors, *work.editors)]
        texts = [*people, work.venue, *work.tags, work.key, *work.other_keys]
        if len(work.title) > LONGEST_TITLE:
            texts.append(work.title)
        names = [name, *work.aliases, work.doi, work.arxiv]
        details[name] = (" ".join(texts), work.venue_date, [key for key in names if key])
    return {_WORK_DETAILS_FILE: data_script("work-details", details)}


def _how_read(record: Snapshot, work: str) -> str:
    depth = depth_read(record, work)
    return f"read: {depth}" if depth else "unread"
