"""Running the rules. Each runs on one subject at a time, so that after an edit only those it touches run again."""

from record.engine.snapshot import Snapshot
from record.engine.tables import table
from record.model.findings import Finding, in_order
from record.model.kinds import ROW
from record.model.terms import CHANGES, RETIREMENT, holding, prefix
from record.model.vocabulary import AUDIT_RULES, ERROR_RULES
from record.rules import audit, contributors, ownkinds, quotes, stale
from record.rules.allowances import allowances_for, applies, is_on, is_reported, unused_allowances
from record.rules.fault import Fault
from record.rules.future import future_dates
from record.rules.judging import Judged, advised, as_a_warning, as_cell, judge
from record.rules.soundness import errors, file_findings, of_entries


def findings(record: Snapshot, *, committing: bool = False) -> list[Finding]:
    """Only when `committing` does the clock matter."""
    judged = [
        one
        for rules in (of_entries, _of_challenges, _of_rows, _of_retired)
        for one in rules.at(record).values()
    ]
    # These two look beyond the snapshot, at the papers and the clock, and so are in no table.
    judged.append(judge(record, quotes.quotes(record) if is_on(record, "quote-not-found") else ()))
    judged.append(judge(record, future_dates(record) if committing else ()))
    in_files = {
        one: Fault(one.rule, one.id or "", "")
        for one in file_findings(record)
        if one.rule not in ERROR_RULES
    }
    used = {allowance for one in judged for allowance in one.used}
    used.update(
        one
        for fault in in_files.values()
        if applies(record, fault)
        for one in allowances_for(record, fault)
    )
    judged.append(judge(record, unused_allowances(record, used)))
    warnings = [pair for one in judged for pair in one.reported if pair[0].rule not in ERROR_RULES]
    warnings += [
        (as_a_warning(record, one), "")
        for one, fault in in_files.items()
        if is_reported(record, fault)
    ]
    return in_order([*errors(record), *advised(record, warnings)])


@table(Judged, among=(holding, CHANGES))
def _of_challenges(record: Snapshot, entry: str) -> dict[str, Judged]:
    is_wanted = is_on(record, "stale") or is_on(record, "retracted-source")
    return as_cell(record, stale.stale_from(record, entry) if is_wanted else ())


@table(Judged, among=(prefix, ROW.prefix))
def _of_rows(record: Snapshot, row: str) -> dict[str, Judged]:
    faults = (
        list(audit.audit_row(record, row))
        if any(is_on(record, rule) for rule in AUDIT_RULES)
        else []
    )
    if is_on(record, "unchecked-evidence") and record.settings.has_agents:
        faults += contributors.unchecked_evidence(record, row)
    return as_cell(record, faults)


@table(Judged, among=(holding, RETIREMENT))
def _of_retired(record: Snapshot, entry: str) -> dict[str, Judged]:
    return as_cell(record, ownkinds.resting_on_retired(record, entry))
