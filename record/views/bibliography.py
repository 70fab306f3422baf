"""The works that a bibliography holds."""

from record.analysis.evidence import own_cites, works_named_by
from record.engine.snapshot import Snapshot
from record.model.entries import Work
from record.model.outline import PartOutline
from record.views.article.doubts import Doubts
from record.views.article.prose import paragraphs_of
from record.views.article.runs import works_cited_in


def works_to_export(record: Snapshot, rows: list[str]) -> list[Work]:
    """The works that these rows cite or that bear on them, or with no rows all works, by key.

    A draft is among them if a row needs it, since a rendered row cites all of its works.
    """
    names: set[str] = set()
    if rows:
        for row in rows:
            names.update(works_named_by(record, row))
            # The words of a claim or a bearing may cite any other work.
            for paragraph in paragraphs_of(record, row, Doubts(record)):
                names.update(works_cited_in([paragraph.title, *paragraph.lines]))
            # A withdrawn part is still shown, with what it cites.
            for part, _ in record.outlines[row].items_of_type(PartOutline):
                names.update(own_cites(record, f"{row}.{part}"))
    else:
        names.update(work.id for work in record.works() if not work.draft)
        for outline in record.rows():
            names.update(works_named_by(record, outline.id))
    works = [record.get(Work, name) for name in names]
    return sorted(works, key=lambda work: (work.key or work.id).lower())


def under_every_key(works: list[Work]) -> list[Work]:
    """Each work once for each of its keys.

    A manuscript may cite a work by any of them, and BibTeX and Pandoc know one key for an entry.
    """
    copies = []
    for work in works:
        copies.append(work)
        for key in work.other_keys:
            copies.append(work.replacing({"key": key}))
    return copies
