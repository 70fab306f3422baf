"""Running the rules, and applying `rules:` and `allow:` to what they find."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from record.analysis.standing import standing_of
from record.checks import audit, quotes, references, stale, works
from record.checks.fault import Fault
from record.loading.record import Record, per_record
from record.model import ids
from record.model.findings import Finding, in_order
from record.model.undo import Place
from record.model.vocabulary import AUDIT_RULES, ERROR_RULES

_WARNING_CHECKS: dict[Callable[[Record], Iterable[Fault]], tuple[str, ...]] = {
    works.duplicate_works: ("duplicate-work",),
    works.anachronisms: ("anachronism",),
    stale.stale: ("stale", "retracted-source"),
    audit.audit: AUDIT_RULES,
    quotes.quotes: ("quote-not-found",),
}


@per_record
def _link_faults(record: Record) -> list[Fault]:
    return [*works.duplicate_names(record), *references.references(record), *references.cycles(record)]


def _file_findings(record: Record) -> Iterator[Finding]:
    yield from record.problems
    yield from works.duplicate_files(record)
    for source in record.sources:
        for finding in source.outline.findings:
            name = finding.id or source.outline.id or None
            if finding.rule != "failed-check" or standing_of(record).is_live(name or ""):
                yield replace(finding, path=source.path, id=name)


@per_record
def errors(record: Record) -> list[Finding]:
    """Findings of the rules that are always errors: those that leave the record unsound."""
    faults = [fault for fault in _link_faults(record) if fault.rule in ERROR_RULES]
    found = [finding for finding in _file_findings(record) if finding.rule in ERROR_RULES]
    return in_order([*found, *locate(record, faults)])


@per_record
def findings(record: Record) -> list[Finding]:
    levels, judge = record.settings.rules, Judge(record)
    faults = [fault for fault in _link_faults(record) if fault.rule not in ERROR_RULES]
    for check, rules in _WARNING_CHECKS.items():
        if any(levels.get(rule) != "off" for rule in rules):
            faults += check(record)
    own = [one for one in _file_findings(record) if one.rule not in ERROR_RULES]
    warnings = [one for one in own if judge.reports(Fault(one.rule, one.id or "", ""))]
    faults = list(filter(judge.reports, faults))
    warnings += locate(record, [*faults, *filter(judge.reports, list(judge.unused()))])
    return in_order([*errors(record), *(replace(one, severity=levels.get(one.rule, "warning")) for one in warnings)])


class Judge:
    """Decides which warnings are reported, and keeps note of the allowances that silenced one."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.standing = standing_of(record)
        self.used: set[tuple[str, str]] = set()

    def reports(self, fault: Fault) -> bool:
        if self.record.settings.rules.get(fault.rule) == "off":
            return False
        if not fault.id:
            return True
        if not self.standing.is_evidence(fault.id):
            return False
        # Either of two duplicates may accept the warning.
        holders = [ids.entry_of(fault.id), *(fault.subjects if fault.rule == "duplicate-work" else ())]
        matching = {
            (one, key) for one in holders for key in self.record.outlines[one].allow if self._covers(key, one, fault)
        }
        self.used |= matching
        return not matching

    def unused(self) -> Iterator[Fault]:
        record = self.record
        damaged = any(source.outline.damaged for source in record.sources)
        for outline in record.outlines.values():
            for key in outline.allow:
                rule = key.partition(" ")[0]
                # A broken file may be what hides the warning.
                unsure = outline.damaged or outline.id in audit.unauditable(record)
                unsure |= damaged and rule in ("stale", "retracted-source", "duplicate-work", "anachronism")
                if (outline.id, key) not in self.used and not unsure and record.settings.rules.get(rule) != "off":
                    message = f"“{key}” no longer silences anything; remove it from `allow`"
                    if rule != "unused-allow":
                        yield Fault("unused-allow", outline.id, message, "allow", key)

    def _covers(self, key: str, holder: str, fault: Fault) -> bool:
        rule, _, subject = key.partition(" ")
        if rule != fault.rule or not subject:
            return rule == fault.rule
        subject = ids.whole(subject, holder)
        return (self.record.resolve(subject) or subject) in (fault.id, *fault.subjects)


def locate(record: Record, faults: list[Fault]) -> Iterator[Finding]:
    # In order of id, so that a file is read once for all its faults.
    for fault in sorted(dict.fromkeys(faults), key=lambda fault: fault.id):
        entry, _, name = fault.id.partition(".")
        source, name = record.by_id[entry], fault.at or name
        if fault.field or fault.needle:
            position = record.file(source).position(Place(name, fault.field), fault.needle)
        else:
            item = source.outline.items.get(name)
            position = (item.line, item.column) if item else (source.outline.line, 1)
        yield Finding(fault.rule, fault.id, source.path, *position, fault.message, "error", fault.cause, fault.items)
