"""retired-source and unknown-tag."""

from collections.abc import Iterator

from record.analysis.dependencies import impact
from record.engine.snapshot import Snapshot, derived
from record.engine.tables import table
from record.model import ids
from record.model.findings import with_command
from record.model.outline import Outline
from record.model.terms import RETIREMENT, holding
from record.rules.fault import Fault
from record.text.plain import fold, listing, nearest, shorten


def retired_sources_of(record: Snapshot, entry: str) -> list[Fault]:
    return list(on_retired.at(record, entry).values())


def unknown_tags(record: Snapshot, outline: Outline) -> Iterator[Fault]:
    known = _known_tags(record) if record.settings.tags else {}
    for tag in (one for one in outline.tags if known and fold(one) not in known):
        best = nearest(fold(tag), list(known))
        cure = f"did you mean {known[best]}?" if best else "add it there, or take it out"
        message = f"“{shorten(tag, 60)}” is not among the `tags` in record.yaml; {cure}"
        yield Fault("unknown-tag", outline.id, message, "tags", tag)


@derived
def _known_tags(record: Snapshot) -> dict[str, str]:
    return {fold(tag): tag for tag in record.settings.tags}


def resting_on_retired(record: Snapshot, name: str) -> Iterator[Fault]:
    retired, by_entry = record.outlines[name], dict[str, list[str]]()
    for ref in impact(record, name) if not retired.draft else ():
        by_entry.setdefault(ids.entry_of(ref), []).append(ref)
    for entry, refs in by_entry.items():
        items = [ref for ref in refs if ref != entry] or refs
        cause = f"{listing(items)} depend{'s' * (len(items) == 1)} on {name}, which is {retired.retired}"
        message = with_command(
            f"{cause}. Correct the link, or to accept it",
            f"record set '{entry}.allow.retired-source {name}' \"…\"",
        )
        yield Fault(
            "retired-source",
            entry,
            message,
            subjects=(name,),
            items=tuple(items),
            at=ids.name_of(refs[0]),
        )


@table(Fault, among=(holding, RETIREMENT))
def on_retired(record: Snapshot, name: str) -> dict[str, Fault]:
    return {fault.id: fault for fault in resting_on_retired(record, name)}
