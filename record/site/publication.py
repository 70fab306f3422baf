"""What of a record goes on its site."""

from collections.abc import Mapping
from typing import NamedTuple

from record.engine.index import Source
from record.engine.kept import keep
from record.engine.snapshot import Snapshot
from record.history.past import as_of
from record.model.errors import RecordError
from record.model.findings import Finding
from record.model.terms import DRAFT, holding
from record.rules.run import findings
from record.site.privacy import hidden_drafts, stubs_of_drafts
from record.text.plain import count


class Publication(NamedTuple):
    # The record whose findings are shown. Drafts are in it, without their words, so that links to them are no fault.
    judged: Snapshot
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
    """Each snapshot remembers what its forerunner did. Without one, it takes what the snapshot before it here knows."""
    found = findings(present)
    keep(present)
    if errors := [one for one in found if one.severity == "error"]:
        lines = "".join(
            f"\n{one.path}:{one.line}:{one.column}: error[{one.rule}]: {one.message}"
            for one in errors[:50]
        )
        raise RecordError(
            f"the site is left as it was, since the record has {count(len(errors), 'error')}:{lines}"
        )
    left_out = [] if drafts else [one.id for one in present.having(holding, DRAFT) if one.date]
    stubs = {} if drafts else stubs_of_drafts(present)
    judged = _following(judged_before, present, stubs) if stubs else present
    judged = as_of(judged, day) if day else judged
    found = found if judged is present else findings(judged)
    shown = _following(shown_before, judged, dict.fromkeys(() if drafts else hidden_drafts(judged)))
    return Publication(judged, shown, [one for one in found if one.severity == "warning"], left_out)


def _following(
    before: Snapshot | None, record: Snapshot, changes: Mapping[str, Source | None]
) -> Snapshot:
    if not before:
        return record.changed(changes)
    if before.settings_text != record.settings_text:
        return record.afresh().changed(changes)
    return before.caught_up_with(record, changes)
