"""What of a record goes on its site."""

from collections.abc import Mapping
from typing import NamedTuple

from record.engine.index import Source
from record.engine.saving import save
from record.engine.snapshot import Snapshot
from record.history.past import as_of
from record.model.errors import RecordError
from record.model.findings import Finding
from record.model.terms import DRAFT, holding
from record.rules.run import findings
from record.site.privacy import hidden_drafts, stubs_of_drafts, stubs_of_the_unpublished
from record.site.redaction import redacted_sources, redactions, redactions_of_the_title
from record.text.plain import count

_MOST_ERRORS_SHOWN = 50


class Publication(NamedTuple):
    # The record whose warnings are shown. It has the drafts without their words, so that a link to
    # one is no fault.
    with_stubs: Snapshot
    # The record whose pages are made.
    shown: Snapshot
    warnings: list[Finding]
    drafts_left_out: list[str]
    # `path:line: change` for each comment and path that is taken out.
    redactions: list[str]


def publish(
    present: Snapshot,
    *,
    day: str | None,
    drafts: bool,
    last_with_stubs: Snapshot | None = None,
    last_shown: Snapshot | None = None,
) -> Publication:
    """Raises if the record has errors.

    The snapshots of the last publication pass on what they remember. Without one, a snapshot takes
    over the memory of the one that it is made from.
    """
    all_findings = findings(present)
    remarks_by_entry = {}
    if not any(finding.severity == "error" for finding in all_findings):
        remarks_by_entry = dict(redactions.at(present))
    save(present)
    _refuse_errors(all_findings)

    unpublished = stubs_of_the_unpublished(present)
    for stub in unpublished.values():
        remarks_by_entry.pop(stub.id, None)
    stand_ins = redacted_sources(present) | unpublished
    left_out = []
    if not drafts:
        left_out = [draft.id for draft in present.having(holding, DRAFT) if draft.date]
        stand_ins |= stubs_of_drafts(present)
        for draft in present.ids_having(holding, DRAFT):
            remarks_by_entry.pop(draft, None)
    with_stubs = present
    if stand_ins:
        with_stubs = _with_changes(present, stand_ins, remembering=last_with_stubs)
    if day:
        with_stubs = as_of(with_stubs, day)
    if with_stubs is not present:
        in_the_whole = {(finding.rule, finding.items) for finding in all_findings}
        all_findings = findings(with_stubs)
        if not day:
            # A pattern that asks for a link to be absent may match only because its other end is
            # unpublished.
            all_findings = [
                finding
                for finding in all_findings
                if finding.rule not in present.patterns
                or (finding.rule, finding.items) in in_the_whole
            ]

    hidden = [] if drafts else hidden_drafts(with_stubs)
    shown = _with_changes(with_stubs, dict.fromkeys(hidden), remembering=last_shown)
    warnings = [finding for finding in all_findings if finding.severity == "warning"]
    remarks = redactions_of_the_title(present)
    if unpublished:
        remarks.append(f"record.yaml: `unpublished` leaves out {count(len(unpublished), 'entry')}")
    for name, entry_remarks in remarks_by_entry.items():
        if name in shown.outlines:
            remarks += entry_remarks
    return Publication(with_stubs, shown, warnings, left_out, remarks)


def _refuse_errors(all_findings: list[Finding]) -> None:
    errors = [finding for finding in all_findings if finding.severity == "error"]
    if not errors:
        return
    lines = [f"the site is left as it was, since the record has {count(len(errors), 'error')}:"]
    for error in errors[:_MOST_ERRORS_SHOWN]:
        position = f"{error.path}:{error.line}:{error.column}"
        lines.append(f"{position}: error[{error.rule}]: {error.message}")
    raise RecordError("\n".join(lines))


def _with_changes(
    record: Snapshot, changes: Mapping[str, Source | None], *, remembering: Snapshot | None
) -> Snapshot:
    if not remembering:
        return record.changed(changes)
    if remembering.settings_text != record.settings_text:
        return record.afresh().changed(changes)
    return remembering.caught_up_with(record, changes)
