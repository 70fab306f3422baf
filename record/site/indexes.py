"""The map, the indexes and the feed."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from record.analysis.challenges import standing_challenges
from record.analysis.evidence import depth_read
from record.analysis.marks import marks
from record.analysis.queue import reading_queue, to_read, works_beneath_rows
from record.analysis.rowhistory import all_changes, change_date, row_changes
from record.analysis.staleness import stale_things
from record.engine.snapshot import Snapshot
from record.engine.tables import EACH_ENTRY, Table, table
from record.model import ids
from record.model.findings import Finding
from record.model.kinds import NOTE, ROW, WORK
from record.model.outline import ClaimOutline
from record.model.terms import prefix
from record.model.vocabulary import STRENGTHS
from record.rules.ownkinds import on_retired
from record.site.entries import picture_view
from record.site.pages import Files, Pages, Unit, kind_stem, own_kinds, tag_key, tag_stem
from record.site.privacy import public, public_change
from record.site.search import script
from record.text.plain import shorten
from record.views.changes import change_view, shown_changes
from record.views.entry import standing_view
from record.views.fields import item_fields
from record.views.picture import works_in_rows
from record.views.row import row_summary

T = TypeVar("T")
_FEED_LENGTH = 50
# A message on a quotation names the local file, and repeats its text.
_PUBLIC_MESSAGES = {
    "quote-not-found": "A quotation could not be found in the owner's copy of the work."
}


def tables_read() -> list[Table[Any]]:
    """By any page."""
    return [
        standing_challenges,
        stale_things,
        on_retired,
        works_beneath_rows,
        works_in_rows,
        to_read,
        _listed,
        _changes,
    ]


def index_units(pages: Pages, warnings: list[Finding]) -> Iterator[Unit]:
    record = pages.record
    yield Unit("index", partial(_map, pages))
    yield Unit("graph", partial(_graph, pages))
    yield Unit("search", lambda: pages.page("search", "search", "Search"))
    yield from _entry_lists(pages)
    yield from _claim_lists(pages)
    changes = shown_changes(record, all_changes(record))[::-1]
    lister = _Lister(pages, "corrections", "What changed, and why", "Corrections")
    yield from lister.units(
        "corrections", changes, 100, partial(_change, record), grows_at_start=True
    )
    latest, first_day = changes[:_FEED_LENGTH], min(filter(None, _days_filed(record)), default="")
    yield Unit("corrections.xml", partial(_feed, pages, latest, first_day), (latest, first_day))
    lines = [
        (one.rule, one.id, _PUBLIC_MESSAGES.get(one.rule, one.message))
        for one in warnings
        if one.id
    ]
    yield from _Lister(pages, "findings", "What validation reports", "Open findings").units(
        "findings", lines, 200
    )


@table(str, among=EACH_ENTRY)
def _listed(record: Snapshot, name: str) -> dict[str, str]:
    """The lists that an entry is in. Under a tag, its own spelling of it."""
    outline = record.outlines[name]
    strengths = {claim.strength for _, claim in outline.each(ClaimOutline)}
    found = dict.fromkeys([f"claims {one}" for one in (strengths and ("", *strengths))], "")
    return (
        found
        | {f"tag {tag_key(tag)}": tag for tag in reversed(outline.tags)}
        | {f"filed {outline.date}": ""}
    )


@table(bool, among=(prefix, ROW.prefix))
def _changes(record: Snapshot, row: str) -> dict[str, bool]:
    return dict.fromkeys(row_changes(record, row), True)


def _days_filed(record: Snapshot) -> list[str]:
    return [key.removeprefix("filed ") for key in _listed.whole(record) if key.startswith("filed ")]


def _in_order_of_kind(
    record: Snapshot, names: Iterable[str], *, last_first: bool = False
) -> list[str]:
    ranks = {
        kind.prefix: -at if last_first else at for at, kind in enumerate(record.registry.kinds)
    }
    return sorted(names, key=lambda name: ranks[name.partition("-")[0]])


def _map(pages: Pages) -> Files:
    record = pages.record
    rows = [row_summary(record, row) for row in record.with_eviction(record.ids_of(ROW))]
    counts = {"notes": len(record.ids_of(NOTE)), "works": len(record.ids_of(WORK))}
    return pages.page("index", "index", "The novelty map", rows=rows, **counts)


def _graph(pages: Pages) -> Files:
    rows = pages.record.ids_of(ROW)
    return pages.page(
        "graph", "graph", "The citation graph", picture=picture_view(pages, ""), rows=rows
    )


def _change(record: Snapshot, ref: str) -> dict[str, Any]:
    about = {"about": record.label(ref), "rows": list(_changes.at(record, ref))}
    return {**public_change(record, change_view(record, ref)), **about}


def _entry_lists(pages: Pages) -> Iterator[Unit]:
    record = pages.record

    def entries(
        stem: str, kicker: str, title: str, keys: Sequence[T], line: Callable[[T], tuple[str, str]]
    ) -> Iterator[Unit]:
        return _Lister(pages, "entries", kicker, title).units(
            stem, keys, 300, lambda key: _line(pages, *line(key))
        )

    yield from entries(
        "works",
        "The literature",
        "Works",
        record.ids_of(WORK),
        lambda one: (one, _how_read(record, one)),
    )
    yield Unit("search/works.js", partial(_every_work, record))
    for kind in own_kinds(record):
        yield from entries(
            kind_stem(kind),
            f"Each {kind.name}",
            kind.name.capitalize(),
            record.ids_of(kind),
            lambda one: (one, record.outlines[one].retired),
        )
    queue = [(one.id, one.reason) for one in reading_queue(record)]
    yield from entries("queue", "Most needed first", "What to read next", queue, lambda pair: pair)
    tagged = (
        spelled for key, spelled in sorted(_listed.whole(record).items()) if key.startswith("tag ")
    )
    tags = [
        (spelled[names[0]], names)
        for spelled in tagged
        if (names := _in_order_of_kind(record, spelled, last_first=True))
    ]
    yield from _Lister(pages, "tags", "Subjects", "Tags").units(
        "tags", [(tag, len(names)) for tag, names in tags], 1000
    )
    for tag, names in tags:
        yield from entries(
            tag_stem(tag), "Tagged", tag, names, lambda one: (one, record.kind_name(one))
        )


def _claim_lists(pages: Pages) -> list[Unit]:
    """Pages on the same notes come together, so that each note is fetched once for all its lists."""
    record, by_progress = pages.record, list[tuple[float, Unit]]()
    for strength in ("", *STRENGTHS):
        title = f"{strength or 'all'} claims".capitalize()
        units = list(
            _Lister(pages, "claims", "What the readings found", title, strength=strength).units(
                f"claims-{strength}".rstrip("-"),
                _in_order_of_kind(record, _listed.at(record, f"claims {strength}")),
                60 if strength else 25,
                partial(_claims, record, strength),
            )
        )
        by_progress += [(at / len(units), unit) for at, unit in enumerate(units)]
    return [unit for _, unit in sorted(by_progress, key=lambda pair: pair[0])]


def _line(pages: Pages, name: str, remark: str) -> dict[str, object]:
    record = pages.record
    title = shorten(pages.writer.title_of(record.work_of(name) or name), 300)
    return {
        "id": name,
        "title": title,
        "label": record.label(name),
        "marks": marks(record, name),
        "remark": remark,
    }


def _how_read(record: Snapshot, work: str) -> str:
    return f"read: {depth}" if (depth := depth_read(record, work)) else "unread"


def _every_work(record: Snapshot) -> Files:
    lines = [
        (
            work.id,
            public(shorten(work.title, 300)),
            public(work.label),
            work.published,
            " · ".join([_how_read(record, work.id), *marks(record, work.id)]),
        )
        for work in map(record.work, record.with_eviction(record.ids_of(WORK)))
    ]
    return {"search/works.js": script("works", lines)}


class _Lister:
    """A list in pages. Only the first page names all the others, so that a longer list changes few files."""

    def __init__(self, pages: Pages, template: str, kicker: str, title: str, **values: str) -> None:
        self.pages, self.template, self.title, self.values = (
            pages,
            template,
            title,
            {"kicker": kicker, **values},
        )

    def units(
        self,
        stem: str,
        keys: Sequence[Any],
        size: int,
        view: Callable[[Any], object] = lambda key: key,
        *,
        grows_at_start: bool = False,
    ) -> Iterator[Unit]:
        starts = [0, *range(size + len(keys) % size * grows_at_start, len(keys), size)]
        numbers = range(len(starts) - 1, 0, -1) if grows_at_start else range(2, len(starts) + 1)
        stems = [stem, *(f"{stem}-{number}" for number in numbers)]
        for index, (start, end) in enumerate(zip(starts, [*starts[1:], len(keys)], strict=True)):
            near = [(0, "first"), (index - 1, "← previous"), (index + 1, "next →")]
            shown = near if index else [(at, str(at + 1)) for at in range(len(stems))]
            pager = [
                (f"{stems[at]}.html", text, at == index) for at, text in shown if at < len(stems)
            ]
            chunk = keys[start:end]
            yield Unit(
                stems[index],
                partial(self._page, stems[index], pager, chunk, view),
                (self.title, pager, chunk),
            )

    def _page(
        self, stem: str, pager: object, chunk: Sequence[Any], view: Callable[[Any], object]
    ) -> Files:
        return self.pages.page(
            stem,
            self.template,
            self.title,
            pages=pager,
            lines=list(map(view, chunk)),
            **self.values,
        )


def _claims(record: Snapshot, strength: str, note: str) -> tuple[str, list[dict[str, Any]]]:
    chosen = (
        claim for claim in record.entry(note).value("claims") if strength in ("", claim.strength)
    )
    return note, [
        {**item_fields(record, claim, note), **standing_view(record, f"{note}.{claim.id}")}
        for claim in chosen
    ]


def _feed(pages: Pages, refs: list[str], first_day: str) -> Files:
    record = pages.record

    def urn(ref: str) -> str:
        """By the entry's first name and day, which neither a rename nor a new title changes."""
        outline = record.outlines[ids.entry_of(ref)]
        name = f"{(*outline.aliases, outline.id)[0]} {outline.date} {ids.name_of(ref)} {change_date(record, ref)}"
        return uuid.uuid5(uuid.NAMESPACE_URL, f"litrecord:{name}").urn

    changes = [{**_change(record, ref), "urn": urn(ref), "link": pages.href(ref)} for ref in refs]
    values = {
        "title": record.settings.title,
        "urn": uuid.uuid5(uuid.NAMESPACE_URL, f"litrecord:{first_day}").urn,
    }
    updated = changes[0]["date"] if changes else "1970-01-01"
    return {
        "corrections.xml": pages.templates.render(
            "site/feed.xml", **values, updated=updated, changes=changes
        )
    }
