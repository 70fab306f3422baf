"""The pages about the whole record: the map, the graph, and the lists."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from record.analysis.challenges import standing_challenges
from record.analysis.reading_queue import reading_queue, to_read, works_beneath_rows
from record.analysis.staleness import stale_things
from record.engine.tables import Table
from record.model.findings import Finding
from record.model.kinds import NOTE, ROW, WORK
from record.rules.declared import on_retired
from record.site.claimlists import claim_list_units
from record.site.corrections import correction_units, rows_by_change
from record.site.entries import picture_view
from record.site.entrylists import entry_line, entry_list, in_order_of_kind
from record.site.kindindex import kind_index_units
from record.site.memberships import TAGGED, memberships
from record.site.pages import Files, Pages, Unit, kind_stem, pattern_tabs, tag_stem
from record.site.paging import PagedList
from record.site.worklist import work_list_units
from record.text.private import public
from record.views.kinds import own_kinds, title_of_kind
from record.views.picture import works_in_rows
from record.views.row import row_summary

# What is published in place of a message that repeats text which may be private.
_PUBLIC_MESSAGES = {
    "quote-not-found": "A quotation could not be found in the owner's copy of the work.",
    "suspicious-text": "YAML may read a value here otherwise than it was meant.",
    "unplaced-correction": "The corrected passage has since been rewritten.",
}
# How many entries of each kind a home page shows.
_LATEST_OF_A_KIND = 5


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
    yield from work_list_units(pages)
    yield from kind_index_units(pages)
    yield from _reading_queue(pages)
    yield from _tag_lists(pages)
    yield from claim_list_units(pages)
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
        pattern_pages=[tab for tab in pattern_tabs(record) if tab in pages.menu],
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
        lines = [entry_line(pages, name, remark=record.date_of(name)) for name in latest]
        holdings.append({"stem": stem, "title": title, "count": len(names), "latest": lines})
    return holdings


def _graph_page(pages: Pages) -> Files:
    rows = pages.record.ids_of(ROW)
    picture = picture_view(pages, focus="")
    return pages.page("graph", "graph", title="The citation graph", picture=picture, rows=rows)


def _reading_queue(pages: Pages) -> list[Unit]:
    def line(key: tuple[str, str]) -> dict[str, object]:
        work, reason = key
        return entry_line(pages, work, remark=reason)

    queue = [(work.id, work.reason) for work in reading_queue(pages.record)]
    return entry_list(
        pages, queue, line, stem="queue", kicker="Most needed first", title="What to read next"
    )


def _tag_lists(pages: Pages) -> Iterator[Unit]:
    """The list of tags, and a list of entries for each. A tag is spelled as in its first entry."""
    record = pages.record
    entries_by_tag = {}
    for key, spellings in sorted(memberships.whole(record).items()):
        if key.startswith(TAGGED) and spellings:
            names = in_order_of_kind(record, spellings, reverse=True)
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
        return entry_line(pages, name, remark=record.kind_name(name))

    for tag, names in entries_by_tag.items():
        yield from entry_list(pages, names, line, stem=tag_stem(tag), kicker="Tagged", title=tag)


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
