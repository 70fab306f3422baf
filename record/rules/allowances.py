"""Which warnings are reported, under `rules` in record.yaml and `allow` in an entry."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from record.analysis.allowances import accepts, is_on
from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.fixes import Fix, with_fix
from record.model.outline import Outline
from record.model.terms import ALLOWANCES, DAMAGE, holding
from record.rules.audit import is_unauditable
from record.rules.catalogue import OWN_RULE, Rule, Scope, check, declare, rule_named
from record.rules.examples import Example, work
from record.rules.fault import Fault
from record.rules.patterns import has_run


class Allowance(NamedTuple):
    entry: str
    # A key of the entry's `allow`: a rule's name, and perhaps an id after it.
    key: str


def applies(record: Snapshot, fault: Fault) -> bool:
    """Drafts, and what is withdrawn or superseded, get no warnings.

    A pattern is the exception, since it can say for itself whether its nodes must be live.
    """
    if not is_on(record, fault.rule):
        return False
    if fault.rule in record.patterns:
        return True
    return not fault.id or is_evidence(record, fault.id)


def is_reported(record: Snapshot, fault: Fault) -> bool:
    return applies(record, fault) and not allowances_for(record, fault)


def allowances_for(record: Snapshot, fault: Fault) -> list[Allowance]:
    """Those that accept this fault."""
    if not fault.id:
        return []
    allowances = []
    for entry in (ids.entry_of(fault.id), *fault.shared_with):
        for key in record.outlines[entry].allow:
            if accepts(record, entry, key, fault.rule, (fault.id, *fault.subjects)):
                allowances.append(Allowance(entry, key))
    return allowances


UNUSED_ALLOW = declare(
    Rule(
        name="unused-allow",
        number=220,
        summary="An `allow` no longer silences anything.",
        why="Left in place, it would hide the next real warning.",
        example=Example(
            work("title: Moss", "allow: {anachronism: The date is as printed.}"),
            wrong="allow: {anachronism: The date is as printed.}",
            right="allow: {}",
        ),
    )
)


@check(Scope.ALLOWANCES, UNUSED_ALLOW)
def _unused_allowances(record: Snapshot, used: set[Allowance]) -> Iterator[Fault]:
    # Many entries may allow one pattern, and each asking goes through all its matches.
    has_surely_run = functools.cache(functools.partial(_has_surely_run, record))
    for outline in record.having(holding, ALLOWANCES):
        for key in outline.allow:
            if Allowance(outline.id, key) in used:
                continue
            name = key.partition(" ")[0]
            if not has_surely_run(name):
                continue
            if _may_be_hidden_by_damage(record, outline, rule_named(name)):
                continue
            arguments = {"target": f"{outline.id}.allow.{key}", "value": ""}
            fix = Fix("Set", f"Take “{key}” out of `allow`", arguments)
            message = with_fix(f"“{key}” no longer silences anything", fix)
            yield Fault(
                UNUSED_ALLOW.name, outline.id, message, field="allow", needle=key, fixes=(fix,)
            )


def _has_surely_run(record: Snapshot, name: str) -> bool:
    """An allowance may yet be needed if its rule is off, runs only sometimes, or runs last."""
    rule = rule_named(name)
    if rule is OWN_RULE:
        return has_run(record, name)
    uncertain_scopes = {Scope.DAY, Scope.COMMIT, Scope.ALLOWANCES}
    return is_on(record, rule.name) and rule.scopes.isdisjoint(uncertain_scopes)


def _may_be_hidden_by_damage(record: Snapshot, outline: Outline, rule: Rule) -> bool:
    if outline.damaged or is_unauditable(record, outline.id):
        return True
    return rule.looks_in_any_file and bool(record.files_having(holding, DAMAGE))
