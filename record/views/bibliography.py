"""The works that a bibliography holds."""

from record.analysis.evidence import own_cites, works_of
from record.engine.snapshot import Snapshot
from record.model.entries import Work
from record.model.outline import PartOutline


def works_to_export(record: Snapshot, rows: list[str]) -> list[Work]:
    """With rows: the works that they cite or that bear on them, drafts among them, since a rendered row cites all."""
    cited = {
        work for row in rows or [one.id for one in record.rows()] for work in works_of(record, row)
    }
    parts = (f"{row}.{name}" for row in rows for name, _ in record.outlines[row].each(PartOutline))
    cited.update(work for part in parts for work in own_cites(record, part))
    names = cited if rows else cited | {work.id for work in record.works() if not work.draft}
    return sorted(
        (record.get(Work, name) for name in names), key=lambda work: (work.key or work.id).lower()
    )


def under_every_key(works: list[Work]) -> list[Work]:
    """A manuscript may cite a work by any of its keys, and BibTeX and Pandoc know one key for each entry."""
    return [
        one
        for work in works
        for one in (work, *(work.replacing({"key": key}) for key in work.other_keys))
    ]
