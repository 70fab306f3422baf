"""The page of each row, note and work."""

from functools import partial

from markupsafe import Markup

from record.analysis.evidence import cites, readings_of
from record.analysis.links import links_to
from record.analysis.rowhistory import change_date, row_changes
from record.engine.snapshot import Snapshot
from record.formats.versions import as_cited
from record.model.entries import Work
from record.model.kinds import BEARING, NOTE, ROW, WORK
from record.render.story import draw_story
from record.site.pages import Files, Pages, Unit
from record.site.privacy import public, public_entry, public_work
from record.views.changes import shown_changes
from record.views.contract import ItemFields, ReviewView, RowView
from record.views.entry import backlink_views, entry_view, note_view
from record.views.picture import picture
from record.views.row import row_view
from record.views.work import work_view

MOST_DATES = 60


def entry_unit(pages: Pages, name: str) -> Unit:
    make = (
        _note
        if NOTE.names(name)
        else _work
        if WORK.names(name)
        else _row
        if ROW.names(name)
        else _own
    )
    return Unit(name, partial(make, pages, name))


def picture_view(pages: Pages, focus: str) -> dict[str, object]:
    from record.render.svg import draw

    shown = picture(pages.record, focus)
    shown = shown._replace(
        nodes=[
            one._replace(label=public(one.label), title=public(one.title)) for one in shown.nodes
        ]
    )
    return {
        "svg": Markup(draw(shown, pages.href))
        if shown.edges or (shown.nodes and not focus)
        else "",
        "left_out": shown.left_out,
    }


def _note(pages: Pages, name: str) -> Files:
    view = public_entry(pages.record, note_view(pages.record, name, wording=True))
    return pages.page(
        name,
        "note",
        f"{name} {view['label']}",
        note=view,
        backlinks=backlink_views(pages.record, links_to(pages.record, name)),
    )


def _own(pages: Pages, name: str) -> Files:
    record = pages.record
    view, backlinks = (
        public_entry(record, entry_view(record, name, wording=True)),
        links_to(record, name),
    )
    return pages.page(
        name, "own", f"{name} {view['label']}", it=view, backlinks=backlink_views(record, backlinks)
    )


def _work(pages: Pages, name: str) -> Files:
    from record.formats.tobibtex import as_bibtex

    record = pages.record
    view, incoming = (
        public_entry(record, work_view(record, name, wording=True)),
        links_to(record, name),
    )
    citing = [
        link for link in incoming if link.relation in Work.relations() and WORK.names(link.source)
    ]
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
        cited_by=backlink_views(pages.record, citing),
        backlinks=backlink_views(
            pages.record,
            [
                link
                for link in incoming
                if link not in citing and link.relation not in ("reads", "cites")
            ],
        ),
        picture=picture_view(pages, name),
        bibtex=as_bibtex(as_cited(public_work(record.get(Work, name))), biblatex=False),
    )


def _row(pages: Pages, name: str) -> Files:
    record = pages.record
    view = public_entry(record, row_view(record, name))
    days = _dates(record, name, view)
    dates = [(day, f"{name}.html" if day == days[-1] else f"{name}-on.{day}.html") for day in days]
    minor = [
        one for one in entry_view(record, name, wording=True)["history"] if one["kind"] == "wording"
    ]
    mentions = [
        link
        for link in links_to(record, name)
        if not BEARING.names(link.source) or link.relation == "rests_on"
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
        **_story(pages, view),
        backlinks=backlink_views(pages.record, mentions),
    )
    for (day, file), past in zip(dates, pages.pasts.of(name, days[:-1]), strict=False):
        if name in past.outlines:
            then = public_entry(past, row_view(past, name))
            files |= pages.page(
                file.removesuffix(".html"),
                "row",
                f"{title}, on {day}",
                row=then,
                dates=dates,
                day=day,
                **_story(pages, then),
            )
    return files


def _story(pages: Pages, row: RowView) -> dict[str, object]:
    """Users' templates may know it as `picture`."""
    drawn = Markup(draw_story(row, pages.writer.label, pages.href) if row["chart"]["works"] else "")
    return {"story": drawn, "picture": {"svg": drawn, "left_out": 0}}


def _dates(record: Snapshot, row: str, view: RowView) -> list[str]:
    """The days on which the row's page changed: the first, and the latest few."""
    shown: list[ItemFields | ReviewView] = [
        *view["parts"],
        *view["bearings"],
        *view["reviews"],
        *(one for bearing in view["bearings"] for one in bearing["claims"]),
    ]
    readings = (note.id for work in cites(record, row) for note in readings_of(record, work))
    days = {one["date"] for one in shown} | set(map(record.date_of, readings))
    days |= {change_date(record, ref) for ref in shown_changes(record, row_changes(record, row))}
    days |= {
        check["date"]
        for one in view["bearings"]
        for line in (one, *one["claims"])
        for check in line["checked"]
    }
    later = sorted(day for day in days if day > view["date"] and day <= (record.as_of or day))
    return [view["date"]] * bool(view["date"]) + later[1 - MOST_DATES :]
