"""From faults to findings: which are reported, how severe they are, and where they stand."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from record.engine.naming import nearest_id
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.findings import Finding, Span, finding_at
from record.model.places import Place
from record.rules.allowances import Allowance, allowances_for, applies
from record.rules.catalogue import rule_named
from record.rules.fault import Fault

# Finding the nearest id reads every id, so only this many broken links are given one.
_MOST_SUGGESTIONS = 200


class Reported(NamedTuple):
    finding: Finding
    # The reference that names nothing, if that is the fault.
    missing: str


class CheckResults(NamedTuple):
    reported: list[Reported]
    # The allowances that silenced a fault.
    used: list[Allowance]


def judge(record: Snapshot, faults: Iterable[Fault]) -> CheckResults:
    judged = CheckResults(reported=[], used=[])
    # In order of id, so that a file is read once for all its faults.
    for fault in sorted(_without_repeats(faults), key=lambda fault: fault.id):
        if rule_named(fault.rule).can_be_silenced:
            if not applies(record, fault):
                continue
            allowances = allowances_for(record, fault)
            if allowances:
                judged.used.extend(allowances)
                continue
        judged.reported.append(Reported(_as_finding(record, fault), fault.missing))
    return judged


def with_nearest_ids(record: Snapshot, reported: list[Reported]) -> list[Finding]:
    """The findings, with advice after each reference that names nothing.

    The advice is added last and is in no table, since any new entry may change it.
    """
    findings = [finding for finding, missing in reported if not missing]
    broken_links = [report for report in reported if report.missing]
    broken_links.sort(key=lambda report: report.finding.id or "")
    advice: dict[str, str] = {}
    for finding, missing in broken_links:
        if missing not in advice and len(advice) < _MOST_SUGGESTIONS:
            advice[missing] = _nearest_id(record, missing)
        message = f"{finding.message}; {advice.get(missing, 'check the id')}"
        findings.append(replace(finding, message=message))
    return findings


_nearest_id = derived(nearest_id)


def _without_repeats(faults: Iterable[Fault]) -> list[Fault]:
    """A check may meet one fault by two routes. Faults that bring their own position all count."""
    positioned = []
    distinct: dict[Fault, None] = {}
    for fault in faults:
        if fault.span:
            positioned.append(fault)
        else:
            distinct[fault] = None
    return [*positioned, *distinct]


def _as_finding(record: Snapshot, fault: Fault) -> Finding:
    default_severity = rule_named(fault.rule).severity
    return finding_at(
        fault.span or _span_of(record, fault),
        fault.rule,
        fault.id or None,
        fault.path or record.path_of(fault.id),
        fault.message,
        severity=record.settings.rules.get(fault.rule, default_severity),
        cause=fault.cause,
        items=fault.items,
        field=fault.field,
        fixes=fault.fixes,
        batch=fault.batch,
        advice=fault.advice,
        facts=fault.facts,
    )


def _span_of(record: Snapshot, fault: Fault) -> Span:
    entry = ids.entry_of(fault.id)
    name = fault.place or ids.name_of(fault.id)
    if not fault.field and not fault.needle:
        # The outline knows where each item starts, so the file need not be parsed.
        return record.span_of(ids.within(entry, name))
    file = record.file(record.by_id[entry])
    return file.span(Place(name, fault.field), fault.needle)
