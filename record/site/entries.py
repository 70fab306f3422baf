"""The page of each entry, and a row's pages for its earlier dates."""

from functools import partial

from markupsafe import Markup

from record.analysis.evidence import cites, readings_of
from record.analysis.links import ResolvedLink, links_to
from record.analysis.rowhistory import change_date, row_changes
from record.engine.snapshot import Snapshot
from record.formats.versions import as_cited
from record.model.entries import Work
from record.model.kinds import BEARING, NOTE, ROW, WORK
from record.render.story import draw_story
from record.render.svg import draw
from record.site.pages import Files, Pages, Unit
from record.site.privacy import public, public_entry, public_work
from record.views.changes import shown_changes
from record.views.contract import BacklinkView, RowView, WorkView
from record.views.entry import backlink_views, entry_view, note_view
from record.views.picture import picture
from record.views.row import row_view
from record.views.work import work_view

# The most dates that a reader can step through on a row's page.
MOST_DATES = 60
# A work's page lists its readings and rows anyway, so these links to it are not listed again.
_SHOWN_ANYWAY = ("reads", "cites")


def entry_unit(pages: Pages, name: str) -> Unit:
    return Unit(name, partial(_entry_files, pages, name))


def picture_view(pages: Pages, focus: str) -> dict[str, object]:
    """The citation graph around a work, or with no focus the whole of it, for a template."""
    graph = picture(pages.record, focus)
    # A work that nothing is joined to makes no picture.
    is_worth_drawing = graph.edges or (graph.nodes and not focus)
    if not is_worth_drawing:
        return {"svg": "", "left_out": graph.left_out}
    nodes = [
        node._replace(label=public(node.label), title=public(node.title)) for node in graph.nodes
    ]
    svg = draw(graph._replace(nodes=nodes), pages.href)
    return {"svg": Markup(svg), "left_out": graph.left_out}


def _entry_files(pages: Pages, name: str) -> Files:
    if NOTE.names(name):
        return _note_page(pages, name)
    if WORK.names(name):
        return _work_page(pages, name)
    if ROW.names(name):
        return _row_pages(pages, name)
    return _own_entry_page(pages, name)


def _note_page(pages: Pages, name: str) -> Files:
    record = pages.record
    view = public_entry(record, note_view(record, name, wording=True))
    backlinks = backlink_views(record, links_to(record, name))
    return pages.page(name, "note", f"{name} {view['label']}", note=view, backlinks=backlinks)


def _own_entry_page(pages: Pages, name: str) -> Files:
    record = pages.record
    view = public_entry(record, entry_view(record, name, wording=True))
    backlinks = backlink_views(record, links_to(record, name))
    return pages.page(name, "own", f"{name} {view['label']}", it=view, backlinks=backlinks)


def _work_page(pages: Pages, name: str) -> Files:
    from record.formats.bibtex_writer import as_bibtex

    record = pages.record
    view = public_entry(record, work_view(record, name, wording=True))
    citations = []
    other_links = []
    for link in links_to(record, name):
        if link.relation in Work.relations() and WORK.names(link.source):
            citations.append(link)
        elif link.relation not in _SHOWN_ANYWAY:
            other_links.append(link)
    cited_form = as_cited(public_work(record.get(Work, name)))
    return pages.page(
        name,
        "work",
        title=view["title"] or name,
        work=view,
        cites=_outgoing_links(view),
        cited_by=backlink_views(record, citations),
        backlinks=backlink_views(record, other_links),
        picture=picture_view(pages, name),
        bibtex=as_bibtex(cited_form, biblatex=False),
    )


def _outgoing_links(work: WorkView) -> list[BacklinkView]:
    """A work's relations in the shape of backlinks, so that one macro lists both."""
    links = []
    for relation, refs in work["relations"].items():
        for ref in refs:
            links.append(BacklinkView(id=ref, relation=relation, target=work["id"]))
    return links


def _row_pages(pages: Pages, name: str) -> Files:
    """The row as it is, and as it stood at the end of each earlier day on which it changed."""
    record = pages.record
    view = public_entry(record, row_view(record, name))
    title = f"{name} {view['title']}"
    days = _days_shown(record, view)
    past_days = days[:-1]
    dates = [(day, f"{name}-on.{day}.html") for day in past_days]
    if days:
        dates.append((days[-1], f"{name}.html"))

    own_history = entry_view(record, name, wording=True)["history"]
    links = [link for link in links_to(record, name) if not _is_evidence_for_the_row(link)]
    files = pages.page(
        name,
        "row",
        title,
        row=view,
        dates=dates,
        day=None,
        minor=[change for change in own_history if change["kind"] == "wording"],
        backlinks=backlink_views(record, links),
        **_story_values(pages, view),
    )
    for day, past in zip(past_days, pages.pasts.of(name, past_days), strict=False):
        if name not in past.outlines:
            continue
        past_view = public_entry(past, row_view(past, name))
        files |= pages.page(
            f"{name}-on.{day}",
            "row",
            f"{title}, on {day}",
            row=past_view,
            dates=dates,
            day=day,
            **_story_values(pages, past_view),
        )
    return files


def _is_evidence_for_the_row(link: ResolvedLink) -> bool:
    """Such a bearing is shown in full on the row's page, so it is not listed as a backlink."""
    return BEARING.names(link.source) and link.relation != "rests_on"


def _story_values(pages: Pages, row: RowView) -> dict[str, object]:
    """The row's story, under its own name and as `picture`, which users' templates may use."""
    svg = Markup()
    if row["chart"]["works"]:
        svg = Markup(draw_story(row, pages.writer.label, pages.href))
    return {"story": svg, "picture": {"svg": svg, "left_out": 0}}


def _days_shown(record: Snapshot, row: RowView) -> list[str]:
    """The day on which the row was filed, and the latest days on which its page changed."""
    filed = row["date"]
    later = sorted(day for day in _days_of_change(record, row) if day > filed)
    if record.as_of:
        later = [day for day in later if day <= record.as_of]
    recent = later[-(MOST_DATES - 1) :]
    if not filed:
        return recent
    return [filed, *recent]


def _days_of_change(record: Snapshot, row: RowView) -> set[str]:
    """The days on which anything that the row's page shows was written, checked or corrected."""
    days = {part["date"] for part in row["parts"]}
    days.update(review["date"] for review in row["reviews"])
    for bearing in row["bearings"]:
        for evidence in (bearing, *bearing["claims"]):
            days.add(evidence["date"])
            days.update(check["date"] for check in evidence["checked"])
    # A reading changes how much of a cited work counts as read, even if it has no bearing.
    for work in cites(record, row["id"]):
        days.update(record.date_of(note.id) for note in readings_of(record, work))
    for ref in shown_changes(record, row_changes(record, row["id"])):
        days.add(change_date(record, ref))
    return days
