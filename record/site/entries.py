"""The page of each row, note and work."""

import gc
from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from record.analysis.dependencies import dependencies_of
from record.analysis.history import row_changes, row_context
from record.analysis.links import Link, all_links, backlinks
from record.analysis.past import as_of
from record.analysis.queue import rows_by_work
from record.loading.record import Record
from record.model import ids
from record.model.entries import Work
from record.model.vocabulary import RELATIONS
from record.site.facts import facts
from record.site.pages import Files, Pages, Unit, digest
from record.site.privacy import public_entry, public_work
from record.views.changes import View, shown_changes
from record.views.entry import backlink_views, entry_view
from record.views.picture import direct_rows, picture, relations
from record.views.row import row_view

MOST_DATES = 60


def entry_units(pages: Pages) -> Iterator[Unit]:
    record = pages.record
    known, incoming = facts(record), backlinks(record)
    drawn = {row.id: digest((known[row.id], relations(record, row.id))) for row in record.of_kind("row")}
    for name, outgoing in all_links(record).items():
        # The sources of incoming links say what those links are. Outgoing ones may start or cease to resolve.
        targets = [link.target for link in outgoing]
        near = [*targets, *(link.source for link in incoming.get(name, ()))]
        depends: list[object] = [known[name], targets, "".join([known[ref.partition(".")[0]] for ref in near])]
        if name.startswith("NOTE-"):
            yield Unit(name, depends, partial(_note, pages, name))
        elif name.startswith("LIT-"):
            depends += [drawn[row] for row in (*direct_rows(record).get(name, ()), *rows_by_work(record).get(name, ()))]
            yield Unit(name, depends, partial(_work, pages, name))
        else:
            context = sorted(row_context(record, name))
            mentioned = [[link.target for link in all_links(record)[one]] for one in context]
            depends += [[known[one] for one in context], mentioned, picture(record, name)]
            yield Unit(name, depends, partial(_row, pages, name, context))


def picture_view(pages: Pages, focus: str) -> View:
    from record.render.svg import draw

    shown = picture(pages.record, focus)
    return {
        "svg": Markup(draw(shown, pages.href)) if shown.edges or (shown.nodes and not focus) else "",
        "left_out": shown.left_out,
    }


def _incoming(record: Record, name: str) -> list[Link]:
    return [link for link in backlinks(record).get(name, ()) if ids.entry_of(link.source) != name]


def _note(pages: Pages, name: str) -> Files:
    view = public_entry(entry_view(pages.record, name, wording=True))
    return pages.page(
        name, "note", f"{name} {view['label']}", note=view, backlinks=backlink_views(_incoming(pages.record, name))
    )


def _work(pages: Pages, name: str) -> Files:
    from record.exchange.tobibtex import as_bibtex

    record = pages.record
    view, incoming = public_entry(entry_view(record, name, wording=True)), _incoming(record, name)
    citing = [link for link in incoming if link.relation in RELATIONS and link.source.startswith("LIT-")]
    return pages.page(
        name,
        "work",
        view["title"] or name,
        work=view,
        cites=[
            {"id": ref, "relation": relation, "target": name}
            for relation, refs in view["relations"].items()
            for ref in refs
        ],
        cited_by=backlink_views(citing),
        backlinks=backlink_views(
            [link for link in incoming if link.relation == "mentions" or link.relation in ("rests_on", "source")]
        ),
        picture=picture_view(pages, name),
        bibtex=as_bibtex(public_work(record.get(Work, name)), biblatex=False),
    )


def _row(pages: Pages, name: str, context: list[str]) -> Files:
    record = pages.record
    view = public_entry(row_view(record, name))
    days = _dates(record, name, view)
    dates = [(day, f"{name}.html" if day == days[-1] else f"{name}-on.{day}.html") for day in days]
    minor = [one for one in entry_view(record, name, wording=True)["history"] if one["kind"] == "wording"]
    mentions = [
        link for link in _incoming(record, name) if ids.kind_of(link.source) != "bearing" or link.relation == "rests_on"
    ]
    title = f"{name} {view['title']}"
    files = pages.page(
        name,
        "row",
        title,
        row=view,
        dates=dates,
        day=None,
        minor=minor,
        picture=picture_view(pages, name),
        backlinks=backlink_views(mentions),
    )
    # The command runs with the collector off, and the past records of earlier rows hold cycles.
    gc.collect(0)
    around = record.only(context)
    for day, file in dates[:-1]:
        past = as_of(around, day)
        if name in past.outlines:
            files |= pages.page(
                file.removesuffix(".html"),
                "row",
                f"{title}, on {day}",
                row=public_entry(row_view(past, name)),
                dates=dates,
                day=day,
            )
    return files


def _dates(record: Record, row: str, view: View) -> list[str]:
    """The days on which the row's page changed: the first, and the latest few."""
    shown = [
        *view["parts"],
        *view["bearings"],
        *view["reviews"],
        *(one for bearing in view["bearings"] for one in bearing["claims"]),
    ]
    readings = (
        note.id
        for work in dependencies_of(record).cites(row)
        for note in dependencies_of(record).readings.get(work, ())
    )
    days = {one["date"] for one in shown} | set(
        map(record.date_of, [*shown_changes(record, row_changes(record, row)), *readings])
    )
    later = sorted(day for day in days if day > view["date"] and day <= (record.as_of or day))
    return [view["date"]] * bool(view["date"]) + later[1 - MOST_DATES :]
