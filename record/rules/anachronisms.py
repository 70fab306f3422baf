"""anachronism."""

from record.model.dates import wholly_later
from record.model.entries import Work
from record.model.findings import with_command
from record.model.kinds import WORK
from record.rules.fault import Fault
from record.workspace.snapshot import Snapshot, derived


@derived
def in_relations(record: Snapshot) -> list[Fault]:
    # A journal's version adds citations, so `cites` is exempt.
    relations, faults = [name for name in Work.relations() if name != "cites"], []
    for work in record.works():
        for relation in (name for name in work.references if name in relations):
            for name in filter(WORK.names, record.resolve_all(work.references[relation])):
                if wholly_later(later := record.work(name).published, work.published):
                    message = (
                        f"{work.id} ({work.published}) {relation} {name}, which appeared later ({later}); "
                        f"check both dates, or else run: record set {work.id}.{relation} --remove {name}"
                    )
                    faults.append(Fault("anachronism", work.id, message, relation, name, (name,)))
    return faults


@derived
def in_readings(record: Snapshot) -> list[Fault]:
    faults = []
    for note in record.notes():
        read = record.work_of(note.id)
        if read and wholly_later(published := record.work(read).published, note.date):
            message = with_command(
                f"{note.id} is dated {note.date}, before {read} was published ({published})",
                f'record correct {read}.published --now DATE --kind error --why "…"',
            )
            faults.append(Fault("anachronism", note.id, message, "date", subjects=(read,)))
    return faults
