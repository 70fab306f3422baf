"""From faults to findings: which are reported, how severe they are, and where they stand."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from record.engine.arguments import nearest_id
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.findings import Finding, finding_at
from record.model.places import Place
from record.model.vocabulary import ERROR_RULES
from record.rules.allowances import Allowance, allowances_for, applies
from record.rules.fault import Fault

# Finding the nearest id reads every id, so a record with very many broken links gets only the first few.
_SUGGESTIONS = 200


class Judged(NamedTuple):
    # Each with the reference, if any, that names nothing.
    reported: list[tuple[Finding, str]]
    # Those that silenced a fault.
    used: list[Allowance]


def judge(record: Snapshot, faults: Iterable[Fault]) -> Judged:
    judged = Judged([], [])
    # In order of id, so that a file is read once for all its faults.
    for fault in sorted(dict.fromkeys(faults), key=lambda fault: fault.id):
        if fault.rule in ERROR_RULES:
            judged.reported.append((located(record, fault), fault.missing))
        elif applies(record, fault):
            if allowances := allowances_for(record, fault):
                judged.used.extend(allowances)
            else:
                judged.reported.append(
                    (as_a_warning(record, located(record, fault)), fault.missing)
                )
    return judged


def as_cell(record: Snapshot, faults: Iterable[Fault]) -> dict[str, Judged]:
    """Most subjects have no fault, and so an empty cell."""
    faults = list(faults)
    return {"": judged} if faults and any(judged := judge(record, faults)) else {}


def as_a_warning(record: Snapshot, finding: Finding) -> Finding:
    """Unless record.yaml makes it an error."""
    return replace(finding, severity=record.settings.rules.get(finding.rule, "warning"))


def advised(record: Snapshot, reported: list[tuple[Finding, str]]) -> Iterator[Finding]:
    """With the nearest id to each that names nothing. No table holds that, since any new entry may change it."""
    yield from (finding for finding, missing in reported if not missing)
    advice: dict[str, str] = {}
    for finding, missing in sorted(
        (pair for pair in reported if pair[1]), key=lambda pair: pair[0].id or ""
    ):
        if missing not in advice:
            advice[missing] = (
                _nearest(record, missing) if len(advice) < _SUGGESTIONS else "check the id"
            )
        yield replace(finding, message=f"{finding.message}; {advice[missing]}")


_nearest = derived(nearest_id)


def located(record: Snapshot, fault: Fault) -> Finding:
    entry, name = ids.entry_of(fault.id), fault.at or ids.name_of(fault.id)
    if fault.field or fault.needle:
        span = record.file(record.by_id[entry]).span(Place(name, fault.field), fault.needle)
    else:
        span = record.span_of(ids.within(entry, name))
    path = record.path_of(entry)
    return finding_at(
        span, fault.rule, fault.id, path, fault.message, cause=fault.cause, items=fault.items
    )
