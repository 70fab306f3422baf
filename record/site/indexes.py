"""The map, the indexes and the feed."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from record.analysis.evidence import depth_read
from record.analysis.links import links_from
from record.analysis.marks import marks
from record.analysis.queue import reading_queue
from record.analysis.rowhistory import all_changes, change_date, row_changes
from record.model import ids
from record.model.outline import ClaimOutline
from record.model.text import shorten
from record.model.vocabulary import STRENGTHS
from record.rules.run import findings
from record.site.entries import picture_view
from record.site.facts import facts
from record.site.pages import Files, Pages, Unit, kind_stem, own_kinds, tag_key, tag_stem
from record.site.privacy import public, public_change
from record.site.search import script
from record.views.changes import change_view, shown_changes
from record.views.entry import standing_view
from record.views.fields import item_fields
from record.views.picture import picture
from record.views.row import row_summary
from record.workspace.snapshot import Snapshot, derived

_FEED_LENGTH = 50
# A message on a quotation names the local file, and repeats its text.
_PUBLIC_MESSAGES = {"quote-not-found": "A quotation could not be found in the owner's copy of the work."}


def index_units(pages: Pages, judged: Snapshot) -> Iterator[Unit]:
    """`judged` is the record whose findings are shown: drafts are in it, so that links to them are no fault."""
    record, known = pages.record, facts(pages.record)
    rows = [row_summary(record, row.id) for row in record.rows()]
    counts = {"notes": len(record.notes()), "works": len(record.works())}
    shown = [
        _resolving(record, name)
        for row in rows
        for name in (row["id"], *(one for part in row["parts"] for one in part["first"]))
    ]
    yield Unit(
        "index", (rows, counts, shown), lambda: pages.page("index", "index", "The novelty map", rows=rows, **counts)
    )
    names = [row["id"] for row in rows]
    yield Unit(
        "graph",
        (picture(record), shown),
        lambda: pages.page("graph", "graph", "The citation graph", picture=picture_view(pages, ""), rows=names),
    )
    yield Unit("search", "", lambda: pages.page("search", "search", "Search"))
    yield from _entry_lists(pages)
    for strength in ("", *STRENGTHS):
        notes = [
            note.id
            for note in record.all_entries()
            if any(strength in ("", claim.strength) for _, claim in note.each(ClaimOutline))
        ]
        lister = _Lister(
            pages, "claims", "What the readings found", f"{strength or 'all'} claims".capitalize(), strength=strength
        )
        yield from lister.units(
            f"claims-{strength}".rstrip("-"),
            notes,
            60 if strength else 25,
            partial(_claims, record, strength),
            partial(_resolving, record),
        )
    changes = shown_changes(record, all_changes(record))[::-1]
    lister = _Lister(pages, "corrections", "What changed, and why", "Corrections")
    yield from lister.units(
        "corrections",
        changes,
        100,
        partial(_change, record),
        lambda ref: (_resolving(record, ref), _rows_by_change(record).get(ref)),
        grows_at_start=True,
    )
    yield Unit(
        "feed",
        (_first_day(record), [(ref, known[ids.entry_of(ref)]) for ref in changes[:_FEED_LENGTH]]),
        lambda: _feed(pages, changes[:_FEED_LENGTH]),
    )
    open_findings = [
        (one.rule, one.id, _PUBLIC_MESSAGES.get(one.rule, one.message))
        for one in findings(judged)
        if one.id and one.severity == "warning"
    ]
    lister = _Lister(pages, "findings", "What validation reports", "Open findings")
    yield from lister.units("findings", open_findings, 200, depends=lambda line: pages.writer.linked(line[2]))


def _change(record: Snapshot, ref: str) -> dict[str, Any]:
    about = {"about": record.label(ref), "rows": _rows_by_change(record).get(ref, [])}
    return {**public_change(record, change_view(record, ref)), **about}


@derived
def _rows_by_change(record: Snapshot) -> dict[str, list[str]]:
    found = defaultdict(list)
    for row in record.rows():
        for ref in row_changes(record, row.id):
            found[ref].append(row.id)
    return dict(found)


def _resolving(record: Snapshot, ref: str) -> object:
    """What an entry's text depends on: the entry, and which of its references resolve."""
    name = ids.entry_of(ref)
    return facts(record)[name], " ".join([link.target for link in links_from(record, name)])


def _entry_lists(pages: Pages) -> Iterator[Unit]:
    record, known = pages.record, facts(pages.record)

    def line(pair: tuple[str, str]) -> dict[str, object]:
        name, remark = pair
        title = pages.writer.title_of(record.work_of(name) or name)
        return {
            "id": name,
            "title": shorten(title, 300),
            "label": record.label(name),
            "marks": marks(record, name),
            "remark": remark,
        }

    def entries(stem: str, kicker: str, title: str, pairs: list[tuple[str, str]]) -> Iterator[Unit]:
        return _Lister(pages, "entries", kicker, title).units(stem, pairs, 300, line, lambda pair: known[pair[0]])

    works = [
        (work.id, f"read: {depth}" if (depth := depth_read(record, work.id)) else "unread") for work in record.works()
    ]
    yield from entries("works", "The literature", "Works", works)
    every_work = [
        (
            name,
            public(shorten(one.title, 300)),
            public(one.label),
            one.published,
            " · ".join([remark, *marks(record, name)]),
        )
        for name, remark in works
        if (one := record.work(name))
    ]
    yield Unit("search/works", every_work, lambda: {"search/works.js": script("works", every_work)})
    for kind in own_kinds(record):
        listed = [(one.id, one.retired) for one in record.of_kind(kind)]
        yield from entries(kind_stem(kind), f"Each {kind.name}", kind.name.capitalize(), listed)
    yield from entries(
        "queue", "Most needed first", "What to read next", [(one.id, one.reason) for one in reading_queue(record)]
    )
    tagged: dict[str, dict[str, str]] = defaultdict(dict)
    for outline in (one for kind in reversed(record.registry.kinds) for one in record.of_kind(kind)):
        for tag in outline.tags:
            tagged[tag_key(tag)].setdefault(outline.id, tag)
    tags = [(next(iter(held.values())), list(held)) for _, held in sorted(tagged.items())]
    yield from _Lister(pages, "tags", "Subjects", "Tags").units(
        "tags", [(tag, len(names)) for tag, names in tags], 1000
    )
    for tag, names in tags:
        yield from entries(tag_stem(tag), "Tagged", tag, [(name, record.kind_name(name)) for name in names])


class _Lister:
    """A list in pages. Only the first page names all the others, so that a longer list changes few files."""

    def __init__(self, pages: Pages, template: str, kicker: str, title: str, **values: str) -> None:
        self.pages, self.template, self.title, self.values = pages, template, title, {"kicker": kicker, **values}

    def units(
        self,
        stem: str,
        keys: Sequence[Any],
        size: int,
        view: Callable[[Any], object] = lambda key: key,
        depends: Callable[[Any], object] = lambda _: "",
        *,
        grows_at_start: bool = False,
    ) -> Iterator[Unit]:
        starts = [0, *range(size + len(keys) % size * grows_at_start, len(keys), size)]
        numbers = range(len(starts) - 1, 0, -1) if grows_at_start else range(2, len(starts) + 1)
        stems = [stem, *(f"{stem}-{number}" for number in numbers)]
        for index, (start, end) in enumerate(zip(starts, [*starts[1:], len(keys)], strict=True)):
            near = [(0, "first"), (index - 1, "← previous"), (index + 1, "next →")]
            shown = near if index else [(at, str(at + 1)) for at in range(len(stems))]
            pager = [(f"{stems[at]}.html", text, at == index) for at, text in shown if at < len(stems)]
            chunk = keys[start:end]
            yield Unit(
                stems[index],
                (self.title, pager, chunk, list(map(depends, chunk))),
                partial(self._page, stems[index], pager, chunk, view),
            )

    def _page(self, stem: str, pager: object, chunk: Sequence[Any], view: Callable[[Any], object]) -> Files:
        return self.pages.page(
            stem, self.template, self.title, pages=pager, lines=list(map(view, chunk)), **self.values
        )


def _claims(record: Snapshot, strength: str, note: str) -> tuple[str, list[dict[str, Any]]]:
    chosen = (claim for claim in record.entry(note).value("claims") if strength in ("", claim.strength))
    return note, [
        {**item_fields(record, claim, note), **standing_view(record, f"{note}.{claim.id}")} for claim in chosen
    ]


def _first_day(record: Snapshot) -> str:
    return min((one.date for one in record.outlines.values() if one.date), default="")


def _feed(pages: Pages, refs: list[str]) -> Files:
    record = pages.record

    def urn(ref: str) -> str:
        """By the entry's first name and day, which neither a rename nor a new title changes."""
        outline = record.outlines[ids.entry_of(ref)]
        name = f"{(*outline.aliases, outline.id)[0]} {outline.date} {ids.name_of(ref)} {change_date(record, ref)}"
        return uuid.uuid5(uuid.NAMESPACE_URL, f"litrecord:{name}").urn

    changes = [{**_change(record, ref), "urn": urn(ref), "link": pages.href(ref)} for ref in refs]
    values = {
        "title": record.settings.title,
        "urn": uuid.uuid5(uuid.NAMESPACE_URL, f"litrecord:{_first_day(record)}").urn,
    }
    updated = changes[0]["date"] if changes else "1970-01-01"
    return {"corrections.xml": pages.templates.render("site/feed.xml", **values, updated=updated, changes=changes)}
