"""The pages that the site's menu offers."""

from record.analysis.matches import matches_named
from record.analysis.reading_queue import reading_queue
from record.analysis.rowhistory import all_changes
from record.engine.snapshot import Snapshot
from record.model.findings import Finding
from record.model.kinds import ROW, WORK
from record.site.memberships import ANY_STRENGTH, CLAIMS, TAGGED, memberships
from record.site.pages import Tab, kind_stem, pattern_stem, pattern_tabs, pattern_titles
from record.views.changes import shown_changes
from record.views.kinds import own_kinds, title_of_kind


def menu_of(record: Snapshot, warnings: list[Finding]) -> list[Tab]:
    """A map keeps its tabs even when they are empty, since a new menu makes every page again."""
    has_a_map = bool(record.ids_of(ROW))
    tabs = [
        Tab("index", "Map" if has_a_map else "Home"),
        Tab("works", title_of_kind(record, WORK, otherwise="Works")),
    ]
    for kind in own_kinds(record):
        if record.ids_of(kind):
            tabs.append(Tab(kind_stem(kind), title_of_kind(record, kind)))
    tabs += [
        *pattern_tabs(record),
        Tab("claims", "Claims"),
        Tab("tags", "Tags"),
        Tab("corrections", "Corrections"),
        Tab("graph", "Graph"),
        Tab("queue", "To read"),
        Tab("findings", "Findings"),
        Tab("search", "Search"),
    ]
    if has_a_map:
        return tabs
    empty = _empty_pages(record, warnings)
    return [tab for tab in tabs if tab.stem not in empty]


def _empty_pages(record: Snapshot, warnings: list[Finding]) -> set[str]:
    lists = memberships.whole(record)
    contents = {
        "works": record.ids_of(WORK),
        "claims": lists.get(CLAIMS + ANY_STRENGTH),
        "tags": [key for key, entries in lists.items() if key.startswith(TAGGED) and entries],
        "corrections": shown_changes(record, all_changes(record)),
        "graph": record.outlines,
        "queue": reading_queue(record),
        "findings": [finding for finding in warnings if finding.id],
        "search": record.outlines,
    }
    empty = {stem for stem, content in contents.items() if not content}
    for name in pattern_titles(record):
        # A pattern that was stopped gives None, and keeps the page that says so.
        if matches_named(record, name) == []:
            empty.add(pattern_stem(name))
    return empty
