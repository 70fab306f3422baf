"""Running the rules. Each runs on one subject at a time, so that after an edit only those it touches run again."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from record.analysis.challenges import all_challenges
from record.analysis.standing import is_live
from record.model import ids
from record.model.findings import Finding, Span, finding_at, in_order
from record.model.outline import Outline
from record.model.places import Place
from record.model.vocabulary import AUDIT_RULES, ERROR_RULES
from record.rules import anachronisms, audit, contributors, cycles, duplicates, ownkinds, quotes, references, stale
from record.rules.allowances import Allowance, allowances_for, applies, is_on, is_reported, unused_allowances
from record.rules.fault import Fault
from record.rules.future import future_dates
from record.workspace.arguments import nearest_id
from record.workspace.snapshot import Snapshot, derived

# Finding the nearest id reads every id, so a record with very many broken links gets only the first few.
_SUGGESTIONS = 200


class Judged(NamedTuple):
    """Faults to report, and the allowances that silenced others."""

    faults: tuple[Fault, ...] = ()
    used: tuple[Allowance, ...] = ()


_CLEAN = Judged()


@derived
def errors(record: Snapshot) -> list[Finding]:
    """Findings of the rules that are always errors: those that leave the record unsound."""
    faults = [*duplicates.duplicate_aliases(record), *duplicates.duplicate_keys(record), *cycles.cycles(record)]
    faults += [fault for fault in _link_faults(record) if fault.rule in ERROR_RULES]
    faults += contributors.unknown_contributors(record)
    in_files = [finding for finding in _file_findings(record) if finding.rule in ERROR_RULES]
    return in_order([*in_files, *duplicates.duplicate_files(record), *locate(record, faults)])


def findings(record: Snapshot, *, committing: bool = False) -> list[Finding]:
    """Only when `committing` does the clock matter."""
    in_files = {one: Fault(one.rule, one.id or "", "") for one in _file_findings(record) if one.rule not in ERROR_RULES}
    judged = [*_warnings(record), _judge(record, future_dates(record) if committing else ())]
    used = {allowance for one in (*judged, _judge(record, in_files.values())) for allowance in one.used}
    faults = [fault for one in (*judged, _judge(record, unused_allowances(record, used))) for fault in one.faults]
    warnings = [*(one for one, fault in in_files.items() if is_reported(record, fault)), *locate(record, faults)]
    levels = record.settings.rules
    return in_order([*errors(record), *(replace(one, severity=levels.get(one.rule, "warning")) for one in warnings)])


def locate(record: Snapshot, faults: Iterable[Fault]) -> Iterator[Finding]:
    advice: dict[str, str] = {}
    # In order of id, so that a file is read once for all its faults.
    for fault in sorted(dict.fromkeys(faults), key=lambda fault: fault.id):
        entry, name, message = ids.entry_of(fault.id), fault.at or ids.name_of(fault.id), fault.message
        if fault.missing:
            if fault.missing not in advice:
                few = len(advice) < _SUGGESTIONS
                advice[fault.missing] = nearest_id(record, fault.missing) if few else "check the id"
            message += f"; {advice[fault.missing]}"
        if fault.field or fault.needle:
            span = _span_in_text(record, entry, Place(name, fault.field), fault.needle)
        else:
            span = record.holder(ids.within(entry, name)).span
        path = record.path_of(entry)
        yield finding_at(span, fault.rule, fault.id, path, message, cause=fault.cause, items=fault.items)


@derived
def _span_in_text(record: Snapshot, entry: str, place: Place, needle: str) -> Span:
    return record.file(record.by_id[entry]).span(place, needle)


def _warnings(record: Snapshot) -> Iterator[Judged]:
    yield _judge(record, (fault for fault in _link_faults(record) if fault.rule not in ERROR_RULES))
    if is_on(record, "duplicate-work"):
        yield _judge(record, duplicates.duplicate_works(record))
    if is_on(record, "anachronism"):
        yield _judge(record, [*anachronisms.in_relations(record), *anachronisms.in_readings(record)])
    if is_on(record, "stale") or is_on(record, "retracted-source"):
        yield from (_judged(record, stale.stale_from, challenge.id) for challenge in all_challenges(record))
    if any(is_on(record, rule) for rule in AUDIT_RULES):
        yield from (_judged(record, audit.audit_row, row.id) for row in record.rows())
    if is_on(record, "unchecked-evidence") and record.settings.has_agents:
        yield from (_judged(record, contributors.unchecked_evidence, row.id) for row in record.rows())
    yield _judge(record, [*ownkinds.retired_sources(record), *ownkinds.unknown_tags(record)])
    # It reads files outside the snapshot, and so is never remembered.
    if is_on(record, "quote-not-found"):
        yield _judge(record, quotes.quotes(record))


@derived
def _judged(record: Snapshot, rule: Callable[[Snapshot, str], Iterable[Fault]], subject: str) -> Judged:
    return _judge(record, rule(record, subject))


def _judge(record: Snapshot, faults: Iterable[Fault]) -> Judged:
    reported, used = [], []
    for fault in faults:
        if applies(record, fault):
            allowances = allowances_for(record, fault)
            used += allowances
            reported += [] if allowances else [fault]
    return Judged(tuple(reported), tuple(used)) if reported or used else _CLEAN


@derived
def _link_faults(record: Snapshot) -> list[Fault]:
    return [fault for name in references.doubtful_entries(record) for fault in _link_faults_in(record, name)]


@derived
def _link_faults_in(record: Snapshot, entry: str) -> tuple[Fault, ...]:
    return tuple(references.references(record, record.outlines[entry]))


def _has_findings(outline: Outline) -> tuple[str, ...]:
    return ("",) if outline.findings else ()


def _file_findings(record: Snapshot) -> Iterator[Finding]:
    yield from record.setting.problems
    for path, outline in record.files_having(_has_findings, ""):
        for finding in outline.findings:
            name = finding.id or outline.id or None
            if finding.rule != "failed-check" or not name or is_live(record, name):
                yield replace(finding, path=path, id=name)
