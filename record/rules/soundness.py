"""The errors that leave a record unsound. Every command that reads one must know of them."""

from collections.abc import Iterator

from msgspec.structs import replace

from record.analysis.challenges import standing_challenges
from record.analysis.staleness import stale_things
from record.analysis.standing import is_live
from record.engine.kept import keep
from record.engine.snapshot import Snapshot
from record.engine.tables import EACH_ENTRY, THE_RECORD, table
from record.model.findings import Finding, in_order
from record.model.outline import WorkOutline
from record.model.terms import FINDINGS, holding
from record.model.vocabulary import ERROR_RULES
from record.rules import anachronisms, contributors, cycles, duplicates, ownkinds, references
from record.rules.fault import Fault
from record.rules.judging import Judged, advised, as_cell


def errors(record: Snapshot) -> list[Finding]:
    """Findings of the rules that are always errors."""
    judged = (*of_entries.at(record).values(), *_circles.at(record).values())
    reported = [pair for one in judged for pair in one.reported if pair[0].rule in ERROR_RULES]
    in_files = [finding for finding in file_findings(record) if finding.rule in ERROR_RULES]
    return in_order([*in_files, *duplicates.duplicate_files(record), *advised(record, reported)])


def errors_for_next_time(record: Snapshot) -> list[Finding]:
    """`errors`, with all that has been worked out so far kept for the next run."""
    found = errors(record)
    keep_for_next_time(record)
    return found


def keep_for_next_time(record: Snapshot) -> None:
    """With the tables that nearly every command reads. One that writes would else make them anew each time."""
    if record.kept_as and record.cache.enabled and record.memo.is_tracking:
        standing_challenges.up_to_date(record)
        stale_things.up_to_date(record)
    keep(record)


def file_findings(record: Snapshot) -> Iterator[Finding]:
    """Those that need no other file, errors or not."""
    yield from record.settings_findings
    for path, outline in record.files_having(holding, FINDINGS):
        for finding in outline.findings:
            name = finding.id or outline.id or None
            if finding.rule != "failed-check" or not name or is_live(record, name):
                yield replace(finding, path=path, id=name)


@table(Judged, among=EACH_ENTRY)
def of_entries(record: Snapshot, entry: str) -> dict[str, Judged]:
    """The rules that look at an entry and at what it names. Some only warn."""
    outline = record.outlines[entry]
    faults: list[Fault] = [
        *references.references(record, outline),
        *duplicates.duplicate_aliases(record, outline),
        *contributors.unknown_contributors(record, outline),
        *anachronisms.anachronisms(record, outline),
        *ownkinds.unknown_tags(record, outline),
    ]
    if isinstance(outline, WorkOutline):
        faults += [
            *duplicates.duplicate_keys(record, outline),
            *duplicates.duplicate_works(record, outline),
        ]
    return as_cell(record, faults)


@table(Judged, among=THE_RECORD, after=[cycles.looking_ahead])
def _circles(record: Snapshot, _: str) -> dict[str, Judged]:
    return as_cell(record, cycles.cycles(record))
