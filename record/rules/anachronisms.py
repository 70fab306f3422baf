"""anachronism."""

from collections.abc import Iterator

from record.engine.snapshot import Snapshot
from record.model.dates import wholly_later
from record.model.entries import Work
from record.model.findings import with_command
from record.model.kinds import WORK
from record.model.outline import Outline, WorkOutline
from record.rules.fault import Fault


def anachronisms(record: Snapshot, outline: Outline) -> Iterator[Fault]:
    if isinstance(outline, WorkOutline):
        yield from _in_relations(record, outline)
    elif (read := record.work_of(outline.id)) and wholly_later(
        published := record.work(read).published, outline.date
    ):
        message = with_command(
            f"{outline.id} is dated {outline.date}, before {read} was published ({published})",
            f'record correct {read}.published --now DATE --kind error --why "…"',
        )
        yield Fault("anachronism", outline.id, message, "date", subjects=(read,))


def _in_relations(record: Snapshot, work: WorkOutline) -> Iterator[Fault]:
    # A journal's version adds citations, so `cites` is exempt.
    for relation in (
        name for name in work.references if name != "cites" and name in Work.relations()
    ):
        for name in filter(WORK.names, record.resolve_all(work.references[relation])):
            if wholly_later(later := record.work(name).published, work.published):
                message = (
                    f"{work.id} ({work.published}) {relation} {name}, which appeared later ({later}); "
                    f"check both dates, or else run: record set {work.id}.{relation} --remove {name}"
                )
                yield Fault("anachronism", work.id, message, relation, name, (name,))
