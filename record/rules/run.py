"""Running the checks, each on the subjects of its scope."""

from collections.abc import Iterable, Iterator

from record.analysis.allowances import is_on
from record.engine.snapshot import Snapshot
from record.engine.tables import EACH_ENTRY, table
from record.model import ids
from record.model.findings import Finding, in_order
from record.model.kinds import ROW
from record.model.terms import CHANGES, RETIREMENT, holding, prefix
from record.rules.allowances import is_reported
from record.rules.audit import audit_row
from record.rules.catalogue import Check, Scope, checks_in, rule_named
from record.rules.citing import Manuscript
from record.rules.fault import Fault
from record.rules.judging import CheckResults, Reported, judge, with_nearest_ids
from record.rules.patterns import faults_of_patterns
from record.rules.silent import Commit
from record.rules.wellformed import found_by_the_reader
from record.store.git import Git
from record.store.otherfiles import read_other_files


def findings(record: Snapshot, *, today: str = "") -> list[Finding]:
    """All that is wrong with the record. The rules about the clock run only if `today` is given."""
    results = [judge(record, found_by_the_reader(record))]
    for scope_table in _TABLES.values():
        results += scope_table.at(record).values()
    results.append(_run(record, Scope.RECORD, None))
    if today:
        results.append(_run(record, Scope.DAY, today))
    used = set()
    for judged in results:
        used.update(judged.used)
    results.append(_run(record, Scope.ALLOWANCES, used))
    return _as_findings(record, results)


def errors(record: Snapshot) -> list[Finding]:
    """The findings of the rules that are always errors. No other check is run for them."""
    faults = list(found_by_the_reader(record))
    for check in filter(_finds_errors, checks_in(Scope.RECORD)):
        faults += check.function(record, None)
    results = [judge(record, [fault for fault in faults if rule_named(fault.rule).is_error])]
    for scope, scope_table in _TABLES.items():
        if any(map(_finds_errors, checks_in(scope))):
            results += scope_table.at(record).values()
    return in_order(with_nearest_ids(record, _reported(results, errors=True)))


def commit_findings(record: Snapshot, git: Git, since: str | None, *, today: str) -> list[Finding]:
    """What is wrong with the changes since the last commit, or since the revision `since`."""
    return _as_findings(record, [_run(record, Scope.COMMIT, Commit(git, since, today))])


def other_file_findings(
    record: Snapshot, globs: Iterable[str], *, staged_in: Git | None
) -> list[Finding]:
    """What is wrong in files that are no entries. None of it stops a write."""
    others = read_other_files(record.root, globs, staged_in)
    return _as_findings(record, [_run(record, Scope.OTHER_FILES, others)])


def manuscript_findings(record: Snapshot, manuscript: Manuscript) -> list[Finding]:
    return _as_findings(record, [_run(record, Scope.MANUSCRIPT, manuscript)])


def faults_of_entry(record: Snapshot, entry: str) -> list[Fault]:
    """The warnings that readers are shown with an entry: those about its evidence.

    They have no positions, so a page does not depend on how a file is laid out.
    """
    checks = [*checks_in(Scope.CHALLENGE), *checks_in(Scope.ROW), *checks_in(Scope.RETIRED)]
    checks.sort(key=lambda check: check.shown_last)
    faults: list[Fault] = []
    for check in checks:
        if check.against_entry:
            faults += check.against_entry(record, entry)
        elif ROW.names(entry) and check in checks_in(Scope.ROW):
            faults += check.function(record, entry)
    return [fault for fault in faults if is_reported(record, fault)]


def pattern_faults_of_entry(record: Snapshot, entry: str) -> list[Fault]:
    """The warnings of the record's own patterns. Finding them may read the whole record."""
    faults = [fault for fault in faults_of_patterns(record) if ids.entry_of(fault.id) == entry]
    return [fault for fault in faults if is_reported(record, fault)]


def audit_of_row(record: Snapshot, row: str) -> list[Fault]:
    """What the map audit reports against a row and its parts."""
    return [fault for fault in audit_row(record, row) if is_reported(record, fault)]


@table(CheckResults, among=EACH_ENTRY)
def _of_entries(record: Snapshot, entry: str) -> dict[str, CheckResults]:
    return _cell(record, Scope.ENTRY, entry)


@table(CheckResults, among=(prefix, ROW.prefix))
def _of_rows(record: Snapshot, row: str) -> dict[str, CheckResults]:
    return _cell(record, Scope.ROW, row)


@table(CheckResults, among=(holding, CHANGES))
def _of_challenges(record: Snapshot, entry: str) -> dict[str, CheckResults]:
    return _cell(record, Scope.CHALLENGE, entry)


@table(CheckResults, among=(holding, RETIREMENT))
def _of_retired(record: Snapshot, entry: str) -> dict[str, CheckResults]:
    return _cell(record, Scope.RETIRED, entry)


# The scopes whose results are cached by subject.
_TABLES = {
    Scope.ENTRY: _of_entries,
    Scope.CHALLENGE: _of_challenges,
    Scope.ROW: _of_rows,
    Scope.RETIRED: _of_retired,
}


def _cell(record: Snapshot, scope: Scope, subject: str) -> dict[str, CheckResults]:
    """Most subjects have no fault. Their cells are empty, and cost nothing to read."""
    faults = list(_faults(record, scope, subject))
    if not faults:
        return {}
    judged = judge(record, faults)
    if not judged.reported and not judged.used:
        return {}
    return {"": judged}


def _run(record: Snapshot, scope: Scope, subject: object) -> CheckResults:
    return judge(record, _faults(record, scope, subject))


def _faults(record: Snapshot, scope: Scope, subject: object) -> Iterator[Fault]:
    has_settings = bool(record.settings.rules)
    for check in checks_in(scope):
        if not has_settings or any(is_on(record, rule.name) for rule in check.rules):
            yield from check.function(record, subject)


def _finds_errors(check: Check) -> bool:
    return any(rule.is_error for rule in check.rules)


def _as_findings(record: Snapshot, results: list[CheckResults]) -> list[Finding]:
    # The errors are advised on their own, so that they read the same here as in `errors`.
    from_errors = with_nearest_ids(record, _reported(results, errors=True))
    from_warnings = with_nearest_ids(record, _reported(results, errors=False))
    return in_order([*from_errors, *from_warnings])


def _reported(results: Iterable[CheckResults], *, errors: bool) -> list[Reported]:
    """From the rules that are always errors, or else from the others."""
    chosen = []
    for judged in results:
        for report in judged.reported:
            if rule_named(report.finding.rule).is_error == errors:
                chosen.append(report)
    return chosen
