"""The rules of a record's own: each pattern in record.yaml that has a `warn`."""

from collections.abc import Iterator

from record.analysis.allowances import is_on
from record.engine.settingsfile import span_of_pattern
from record.engine.snapshot import Snapshot
from record.rules.catalogue import OWN_RULE, Scope, check
from record.rules.fault import Fault
from record.store.files import SETTINGS
from record.text.plain import collapse


@check(Scope.RECORD, OWN_RULE)
def _own_rules(record: Snapshot, _: None) -> Iterator[Fault]:
    return faults_of_patterns(record)


def faults_of_patterns(record: Snapshot) -> Iterator[Fault]:
    for name in record.settings.own_rules:
        if name in record.patterns and is_on(record, name):
            yield from _faults_of_pattern(record, name)


def has_run(record: Snapshot, name: str) -> bool:
    """Whether this is the name of a pattern that warns, and all its matches are known."""
    from record.analysis.matches import matches_named

    if name not in record.patterns or name not in record.settings.own_rules:
        return False
    return is_on(record, name) and matches_named(record, name) is not None


def _faults_of_pattern(record: Snapshot, name: str) -> Iterator[Fault]:
    # The hook of a record without patterns need not wait for these modules.
    from record.analysis.matches import WAS_STOPPED, distinct, matches_named

    matches = matches_named(record, name)
    if matches is None:
        # It has the pattern's own severity, so that a rule raised to an error cannot pass unrun.
        span = span_of_pattern(record.settings_text, name)
        yield Fault(name, "", f"the pattern {name} {WAS_STOPPED}", path=SETTINGS, span=span)
        return

    pattern = record.patterns[name]
    warning = collapse(record.settings.patterns[name].warn)
    variables = list(dict.fromkeys([pattern.first.variable, *pattern.variables]))
    for refs in distinct(matches, variables):
        first, *others = refs
        message = f"{warning} ({', '.join(refs)})"
        yield Fault(name, first, message, subjects=tuple(others), items=refs)
