"""The page of each entry."""

from functools import partial

from markupsafe import Markup

from record.analysis.links import links_to
from record.formats.versions import as_cited
from record.model.entries import Work
from record.model.kinds import NOTE, ROW, WORK
from record.render.svg import draw
from record.site.pages import Files, Pages, Unit
from record.site.privacy import public_entry, public_work
from record.site.rows import row_pages
from record.views.contract import BacklinkView, FindingView, WorkView
from record.views.entry import backlink_views, entry_view, note_view
from record.views.kinds import title_of_kind
from record.views.picture import picture
from record.views.work import work_view

# A work's page lists its readings and rows anyway, so these links to it are not listed again.
_SHOWN_ANYWAY = ("reads", "cites")


def entry_unit(pages: Pages, name: str, warnings: list[FindingView]) -> Unit:
    """`warnings` are those of the record's own patterns, which join the entry's open findings."""
    return Unit(name, partial(_entry_files, pages, name, warnings), given=warnings)


def picture_view(pages: Pages, focus: str) -> dict[str, object]:
    """The citation graph around an entry, or with no focus the whole of it, for a template."""
    graph = picture(pages.record, focus)
    # An entry that nothing is joined to makes no picture.
    is_worth_drawing = graph.edges or (graph.nodes and not focus)
    if not is_worth_drawing:
        return {"svg": "", "left_out": graph.left_out}
    svg = draw(graph, pages.href)
    return {"svg": Markup(svg), "left_out": graph.left_out}


def _entry_files(pages: Pages, name: str, warnings: list[FindingView]) -> Files:
    if NOTE.names(name):
        return _note_page(pages, name, warnings)
    if WORK.names(name):
        return _work_page(pages, name, warnings)
    if ROW.names(name):
        return row_pages(pages, name, warnings)
    return _own_entry_page(pages, name, warnings)


def _note_page(pages: Pages, name: str, warnings: list[FindingView]) -> Files:
    record = pages.record
    view = public_entry(record, note_view(record, name, wording=True))
    view["findings"] = view["findings"] + warnings
    backlinks = backlink_views(record, links_to(record, name))
    return pages.page(name, "note", f"{name} {view['label']}", note=view, backlinks=backlinks)


def _own_entry_page(pages: Pages, name: str, warnings: list[FindingView]) -> Files:
    record = pages.record
    view = public_entry(record, entry_view(record, name, wording=True))
    view["findings"] = view["findings"] + warnings
    backlinks = backlink_views(record, links_to(record, name))
    title = f"{name} {view['label']}"
    graph = picture_view(pages, name)
    kind = record.registry.model_of(name).KIND
    kind_title = title_of_kind(record, kind, otherwise=kind.name)
    return pages.page(
        name, "own", title, it=view, kind_title=kind_title, backlinks=backlinks, picture=graph
    )


def _work_page(pages: Pages, name: str, warnings: list[FindingView]) -> Files:
    from record.formats.bibtex_vocabulary import TYPES
    from record.formats.bibtex_writer import as_bibtex

    record = pages.record
    view = public_entry(record, work_view(record, name, wording=True))
    view["findings"] = view["findings"] + warnings
    citations = []
    other_links = []
    for link in links_to(record, name):
        if link.relation in Work.relations() and WORK.names(link.source):
            citations.append(link)
        elif link.relation not in _SHOWN_ANYWAY:
            other_links.append(link)
    cited_form = as_cited(public_work(record.get(Work, name)))
    # An export notes that a work has no type, so as to be read back. A reader has no use for that.
    cited_form = cited_form.replacing({"type": cited_form.type or TYPES["misc"]})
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
