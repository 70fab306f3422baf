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
from record.site.privacy import hidden_drafts, stubs_of_drafts
from record.text.plain import count

_MOST_ERRORS_SHOWN = 50


class Publication(NamedTuple):
    # The record whose findings are shown. It has the drafts without their words, so that a link to
    # one is no fault.
    judged: Snapshot
    # The record whose pages are made.
    shown: Snapshot
    warnings: list[Finding]
    drafts_left_out: list[str]


def publish(
    present: Snapshot,
    *,
    day: str | None,
    drafts: bool,
    judged_before: Snapshot | None = None,
    shown_before: Snapshot | None = None,
) -> Publication:
    """Raises if the record has errors.

    `judged_before` and `shown_before` are those of the last publication, and pass on what they
    remember. Without one, a snapshot takes over the memory of the one that it is made from.
    """
    all_findings = findings(present)
    save(present)
    _refuse_errors(all_findings)

    judged = present
    left_out = []
    if not drafts:
        left_out = [draft.id for draft in present.having(holding, DRAFT) if draft.date]
        stubs = stubs_of_drafts(present)
        if stubs:
            judged = _with_changes(present, stubs, remembering=judged_before)
    if day:
        judged = as_of(judged, day)
    if judged is not present:
        all_findings = findings(judged)

    hidden = [] if drafts else hidden_drafts(judged)
    shown = _with_changes(judged, dict.fromkeys(hidden), remembering=shown_before)
    warnings = [finding for finding in all_findings if finding.severity == "warning"]
    return Publication(judged, shown, warnings, left_out)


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
