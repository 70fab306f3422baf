"""What follows once Zotero's items have their works: their highlights, and what was left behind."""

from record.importing.highlights import HighlightFiler
from record.importing.report import Location, Report
from record.importing.zotero.attachments import Attachment
from record.importing.zotero.library import Item, Library
from record.model import origins
from record.model.outline import WorkOutline
from record.text.plain import count, listing


def file_highlights(library: Library, filer: HighlightFiler, report: Report) -> None:
    """Two items may be one work, so all that a work has in Zotero is filed together."""
    locations: dict[str, Location] = {}
    attachments: dict[str, list[Attachment]] = {}
    for item in library.items:
        if work_id := report.works_of_items.get(item.key):
            locations.setdefault(work_id, Location(item.citation.path))
            attachments.setdefault(work_id, []).extend(item.attachments)
            _report_other_files(item, work_id, report)
    for pdf in library.loose_pdfs:
        if work_id := report.works_of_pdfs.get(str(pdf.path)):
            locations.setdefault(work_id, Location(str(pdf.path)))
            attachments.setdefault(work_id, []).append(pdf)

    of_others = 0
    for work_id, location in locations.items():
        highlights = []
        for attachment in attachments[work_id]:
            highlights += attachment.highlights
            of_others += attachment.highlights_of_others
        filer.file(work_id, highlights, location, from_zotero=True)
    if of_others:
        outcome = f"left out {count(of_others, 'highlight')} by other members of your groups"
        report.add_outcome(Location(str(library.database)), outcome)


def report_what_is_absent(library: Library, works: list[WorkOutline], report: Report) -> None:
    location = Location(str(library.database))
    has_a_paper = {work.id for work in works if work.file}
    without_paper = []
    for item in library.items:
        work_id = report.works_of_items.get(item.key)
        if item.paper and work_id and work_id not in has_a_paper:
            without_paper.append(work_id)
    if without_paper:
        report.add_problem(
            location,
            f"no PDF was found on this machine for {listing(without_paper)}; "
            "open each in Zotero, which fetches it, and import again",
        )
    for pdf in library.loose_pdfs:
        if not pdf.path:
            report.skip(location, f"{pdf.name} belongs to no item, and is not on this machine")

    binned = []
    for work in works:
        keys = origins.read_zotero_items(work.origin).keys()
        if keys and keys <= library.keys_in_the_bin:
            binned.append(work.id)
    if binned:
        report.add_outcome(location, f"in Zotero's bin, but kept here: {listing(binned)}")


def _report_other_files(item: Item, work_id: str, report: Report) -> None:
    for attachment in item.attachments:
        if attachment.highlights and item.paper and attachment is not item.paper:
            report.add_problem(
                Location(item.citation.path),
                f"{work_id} has highlights in {attachment.name} too, "
                "but its quotations are checked only against its own file",
            )
