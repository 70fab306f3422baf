"""Which warnings are reported, under `rules` in record.yaml and `allow` in an entry."""

from collections.abc import Iterator

from record.analysis.standing import is_evidence
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.findings import with_command
from record.model.outline import Outline
from record.model.terms import ALLOWANCES, holding
from record.rules import audit
from record.rules.fault import Fault

# An entry, and a key of its `allow`.
Allowance = tuple[str, str]
_ACROSS_FILES = ("stale", "retracted-source", "retired-source", "duplicate-work", "anachronism")


def is_on(record: Snapshot, rule: str) -> bool:
    return record.settings.rules.get(rule) != "off"


def applies(record: Snapshot, fault: Fault) -> bool:
    """Drafts, and what is withdrawn or superseded, get no warnings."""
    return is_on(record, fault.rule) and (not fault.id or is_evidence(record, fault.id))


def is_reported(record: Snapshot, fault: Fault) -> bool:
    return applies(record, fault) and not allowances_for(record, fault)


def allowances_for(record: Snapshot, fault: Fault) -> list[Allowance]:
    # Either of two duplicates may accept the warning.
    holders = (
        [ids.entry_of(fault.id), *(fault.subjects if fault.rule == "duplicate-work" else ())]
        if fault.id
        else []
    )
    return [
        (one, key)
        for one in holders
        for key in record.outlines[one].allow
        if _covers(record, one, key, fault)
    ]


def unused_allowances(record: Snapshot, used: set[Allowance]) -> Iterator[Fault]:
    for outline in record.having(holding, ALLOWANCES):
        for key in outline.allow:
            rule = key.partition(" ")[0]
            is_unused = (
                (outline.id, key) not in used
                and is_on(record, rule)
                and rule not in ("unused-allow", "future-date")
            )
            if is_unused and not _may_be_hidden_by_damage(record, outline, rule):
                message = with_command(
                    f"“{key}” no longer silences anything",
                    f"record set '{outline.id}.allow.{key}' ''",
                )
                yield Fault("unused-allow", outline.id, message, "allow", key)


def _may_be_hidden_by_damage(record: Snapshot, outline: Outline, rule: str) -> bool:
    if outline.damaged or audit.is_unauditable(record, outline.id):
        return True
    return rule in _ACROSS_FILES and bool(audit.damaged_files(record))


def _covers(record: Snapshot, holder: str, key: str, fault: Fault) -> bool:
    rule, _, subject = key.partition(" ")
    if rule != fault.rule or not subject:
        return rule == fault.rule
    subject = ids.whole(subject, holder)
    return (record.resolve(subject) or subject) in (fault.id, *fault.subjects)
