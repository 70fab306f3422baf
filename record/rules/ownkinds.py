"""retired-source and unknown-tag."""

from collections.abc import Iterator

from record.analysis.dependencies import impact
from record.model import ids
from record.model.findings import with_command
from record.model.outline import Outline
from record.model.text import fold, listing, nearest, shorten
from record.rules.fault import Fault
from record.workspace.snapshot import Snapshot, derived


def retired_sources(record: Snapshot) -> Iterator[Fault]:
    return (fault for faults in _by_dependent(record).values() for fault in faults)


def retired_sources_of(record: Snapshot, entry: str) -> list[Fault]:
    return _by_dependent(record).get(entry, [])


def unknown_tags(record: Snapshot) -> Iterator[Fault]:
    known = {fold(tag): tag for tag in record.settings.tags}
    for outline in record.all_entries() if known else ():
        for tag in (one for one in outline.tags if fold(one) not in known):
            best = nearest(fold(tag), list(known))
            cure = f"did you mean {known[best]}?" if best else "add it there, or take it out"
            yield Fault(
                "unknown-tag",
                outline.id,
                f"“{shorten(tag, 60)}” is not among the `tags` in record.yaml; {cure}",
                "tags",
                tag,
            )


@derived
def _by_dependent(record: Snapshot) -> dict[str, list[Fault]]:
    found: dict[str, list[Fault]] = {}
    for retired in (one for one in record.having(_is_retired, "") if not one.draft):
        by_entry: dict[str, list[str]] = {}
        for ref in impact(record, retired.id):
            by_entry.setdefault(ids.entry_of(ref), []).append(ref)
        for entry, refs in by_entry.items():
            items = [ref for ref in refs if ref != entry] or refs
            cause = f"{listing(items)} depend{'s' * (len(items) == 1)} on {retired.id}, which is {retired.retired}"
            message = with_command(
                f"{cause}. Correct the link, or to accept it",
                f"record set '{entry}.allow.retired-source {retired.id}' \"…\"",
            )
            fault = Fault(
                "retired-source", entry, message, subjects=(retired.id,), items=tuple(items), at=ids.name_of(refs[0])
            )
            found.setdefault(entry, []).append(fault)
    return found


def _is_retired(outline: Outline) -> tuple[str, ...]:
    return ("",) if outline.retired else ()
