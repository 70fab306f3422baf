"""The pages about the whole record: the map, the graph, and the lists."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from record.analysis.authorship import is_unchecked
from record.analysis.caveats import caveats
from record.analysis.challenges import standing_challenges
from record.analysis.evidence import depth_read
from record.analysis.marks import marks
from record.analysis.reading_queue import reading_queue, to_read, works_beneath_rows
from record.analysis.staleness import stale_things
from record.engine.snapshot import Snapshot
from record.engine.tables import Table
from record.model.entries import Work
from record.model.findings import Finding
from record.model.kinds import NOTE, ROW, WORK
from record.model.vocabulary import STRENGTHS
from record.render.plaintext import PlainTextWriter
from record.rules.declared import on_retired
from record.site.corrections import correction_units, rows_by_change
from record.site.entries import picture_view
from record.site.kindindex import kind_index_units
from record.site.memberships import ANY_STRENGTH, CLAIMS, TAGGED, UNCHECKED, memberships
from record.site.pages import Files, Pages, Unit, kind_stem, label_beside, pattern_tabs, tag_stem
from record.site.paging import PagedList
from record.site.search import data_script
from record.text.plain import shorten
from record.text.private import public
from record.views.entry import standing_view
from record.views.fields import item_fields
from record.views.kinds import own_kinds, title_of_kind
from record.views.picture import works_in_rows
from record.views.row import row_summary

# What is published in place of a message that repeats text which may be private.
_PUBLIC_MESSAGES = {
    "quote-not-found": "A quotation could not be found in the owner's copy of the work.",
    "suspicious-text": "YAML may read a value here otherwise than it was meant.",
    "unplaced-correction": "The corrected passage has since been rewritten.",
}
# A title in a list is cut to this many characters.
_LONGEST_TITLE = 300
# How many entries of each kind a home page shows.
_LATEST_OF_A_KIND = 5
# The data behind the filter on the list of works: what it shows, and what else it looks in.
_WORKS_FILE = "search/works.js"
_WORK_DETAILS_FILE = "search/work-details.js"


def tables_read() -> list[Table[Any]]:
    """Every table that any page reads, so that they can be filled before the pages are made."""
    return [
        standing_challenges,
        stale_things,
        on_retired,
        works_beneath_rows,
        works_in_rows,
        to_read,
        memberships,
        rows_by_change,
    ]


def index_units(pages: Pages, warnings: list[Finding]) -> Iterator[Unit]:
    yield Unit("index", partial(_map_page, pages))
    yield Unit("graph", partial(_graph_page, pages))
    yield Unit("search", partial(pages.page, "search", "search", "Search"))
    yield from _work_list(pages)
    yield from kind_index_units(pages)
    yield from _reading_queue(pages)
    yield from _tag_lists(pages)
    yield from _claim_lists(pages)
    yield from correction_units(pages)
    yield from _finding_list(pages, warnings)


def _map_page(pages: Pages) -> Files:
    """With no rows there is no map, and the page shows what the record does hold."""
    record = pages.record
    rows = record.ids_of(ROW)
    return pages.whole_page(
        "index",
        "index",
        title="The novelty map" if rows else "Contents",
        rows=[row_summary(record, row) for row in record.with_eviction(rows)],
        notes=len(record.ids_of(NOTE)),
        works=len(record.ids_of(WORK)),
        holdings=[] if rows else _holdings(pages),
        pattern_pages=pattern_tabs(record),
    )


def _holdings(pages: Pages) -> list[dict[str, object]]:
    """Each kind that has entries, with the latest of them. A note is reached by its work."""
    record = pages.record
    lists = [(kind, kind_stem(kind), title_of_kind(record, kind)) for kind in own_kinds(record)]
    lists.append((WORK, "works", title_of_kind(record, WORK, otherwise="Works")))
    holdings: list[dict[str, object]] = []
    for kind, stem, title in lists:
        names = record.ids_of(kind)
        if not names:
            continue
        by_date = sorted(names, key=record.date_of)
        latest = reversed(by_date[-_LATEST_OF_A_KIND:])
        lines = [_entry_line(pages, name, remark=record.date_of(name)) for name in latest]
        holdings.append({"stem": stem, "title": title, "count": len(names), "latest": lines})
    return holdings


def _graph_page(pages: Pages) -> Files:
    rows = pages.record.ids_of(ROW)
    picture = picture_view(pages, focus="")
    return pages.page("graph", "graph", title="The citation graph", picture=picture, rows=rows)


def _work_list(pages: Pages) -> list[Unit]:
    record = pages.record

    def line(work: str) -> dict[str, object]:
        return _entry_line(pages, work, remark=_how_read(record, work))

    works = record.ids_of(WORK)
    title = title_of_kind(record, WORK, otherwise="Works")
    units = _entry_list(pages, works, line, stem="works", kicker="The literature", title=title)
    units.append(Unit(_WORKS_FILE, partial(_works_data, record)))
    units.append(Unit(_WORK_DETAILS_FILE, partial(_work_details, record)))
    return units


def _works_data(record: Snapshot) -> Files:
    """Every work's line, since the list's filter and order go over all of its pages."""
    writer = PlainTextWriter(record)
    lines = []
    for name in record.with_eviction(record.ids_of(WORK)):
        work = record.work(name)
        title = shorten(writer.title(work.title, name), _LONGEST_TITLE)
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
        if len(work.title) > _LONGEST_TITLE:
            texts.append(work.title)
        names = [name, *work.aliases, work.doi, work.arxiv]
        details[name] = (" ".join(texts), work.venue_date, [key for key in names if key])
    return {_WORK_DETAILS_FILE: data_script("work-details", details)}


def _how_read(record: Snapshot, work: str) -> str:
    depth = depth_read(record, work)
    return f"read: {depth}" if depth else "unread"


def _reading_queue(pages: Pages) -> list[Unit]:
    def line(key: tuple[str, str]) -> dict[str, object]:
        work, reason = key
        return _entry_line(pages, work, remark=reason)

    queue = [(work.id, work.reason) for work in reading_queue(pages.record)]
    return _entry_list(
        pages, queue, line, stem="queue", kicker="Most needed first", title="What to read next"
    )


def _tag_lists(pages: Pages) -> Iterator[Unit]:
    """The list of tags, and a list of entries for each. A tag is spelled as in its first entry."""
    record = pages.record
    entries_by_tag = {}
    for key, spellings in sorted(memberships.whole(record).items()):
        if key.startswith(TAGGED) and spellings:
            names = _in_order_of_kind(record, spellings, reverse=True)
            entries_by_tag[spellings[names[0]]] = names
    tags = PagedList(
        stem="tags",
        template="tags",
        kicker="Subjects",
        title="Tags",
        keys=[(tag, len(names)) for tag, names in entries_by_tag.items()],
        page_size=1000,
    )
    yield from tags.units(pages)

    def line(name: str) -> dict[str, object]:
        return _entry_line(pages, name, remark=record.kind_name(name))

    for tag, names in entries_by_tag.items():
        yield from _entry_list(pages, names, line, stem=tag_stem(tag), kicker="Tagged", title=tag)


def _entry_list(
    pages: Pages,
    keys: Sequence[Any],
    line_view: Callable[[Any], object],
    *,
    stem: str,
    kicker: str,
    title: str,
) -> list[Unit]:
    entries = PagedList(
        stem=stem,
        template="entries",
        kicker=kicker,
        title=title,
        keys=keys,
        page_size=300,
        line_view=line_view,
        values={"list_name": stem},
    )
    return entries.units(pages)


def _entry_line(pages: Pages, name: str, *, remark: str) -> dict[str, object]:
    """A note is listed under the title of its work."""
    record = pages.record
    title = pages.writer.title_of(record.work_of(name) or name)
    return {
        "id": name,
        "title": shorten(title, _LONGEST_TITLE),
        "label": label_beside(title, record.label(name)),
        "marks": marks(record, name),
        "caveats": caveats(record, name),
        "remark": remark,
    }


def _claim_lists(pages: Pages) -> list[Unit]:
    """A list of all claims, one for each strength, and where agents write, one of the unchecked.

    Their pages are interleaved by how far through its list each is. Pages on the same notes are
    then made together, so each note is read once for all the lists.
    """
    record = pages.record
    units = []
    progress = {}
    choices = [ANY_STRENGTH, *STRENGTHS]
    if record.settings.has_agents:
        choices.append(UNCHECKED)
    for strength in choices:
        claims = PagedList(
            stem=f"claims-{strength}" if strength else "claims",
            template="claims",
            kicker="What the readings found",
            title=f"{strength or 'all'} claims".capitalize(),
            keys=_in_order_of_kind(record, memberships.at(record, CLAIMS + strength)),
            page_size=60 if strength else 25,
            line_view=partial(_claims_of, record, strength),
            values={"strength": strength, "choices": choices},
        )
        pages_of_list = claims.units(pages)
        for index, unit in enumerate(pages_of_list):
            units.append(unit)
            progress[unit.name] = index / len(pages_of_list)
    return sorted(units, key=lambda unit: progress[unit.name])


def _claims_of(record: Snapshot, strength: str, entry: str) -> tuple[str, list[dict[str, Any]]]:
    """An entry's id, with the views of its claims of one strength."""
    views = []
    for claim in record.entry(entry).value("claims"):
        ref = f"{entry}.{claim.id}"
        is_wanted = strength in (ANY_STRENGTH, claim.strength)
        if is_wanted or (strength == UNCHECKED and is_unchecked(record, ref)):
            standing = standing_view(record, ref)
            views.append({**item_fields(record, claim, entry), **standing})
    return entry, views


def _finding_list(pages: Pages, warnings: list[Finding]) -> list[Unit]:
    lines = []
    for finding in warnings:
        if finding.id:
            message = _PUBLIC_MESSAGES.get(finding.rule, finding.problem)
            lines.append((finding.rule, finding.id, public(message)))
    findings = PagedList(
        stem="findings",
        template="findings",
        kicker="What validation reports",
        title="Open findings",
        keys=lines,
        page_size=200,
    )
    return findings.units(pages)


def _in_order_of_kind(
    record: Snapshot, names: Iterable[str], *, reverse: bool = False
) -> list[str]:
    """Works, notes, rows and then declared kinds, or the reverse. A kind keeps its own order."""
    ranks = {kind.prefix: rank for rank, kind in enumerate(record.registry.kinds)}
    return sorted(names, key=lambda name: ranks[name.partition("-")[0]], reverse=reverse)
