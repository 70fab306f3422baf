"""A `by` that names nobody, and unchecked-evidence."""

from collections.abc import Iterator

from record.analysis.standing import is_evidence
from record.analysis.tocheck import unchecked_beneath
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.findings import with_command
from record.model.outline import Outline
from record.rules.fault import Fault
from record.text.plain import count, did_you_mean, listing, shorten

_LISTED = 6


def unknown_contributors(record: Snapshot, outline: Outline) -> Iterator[Fault]:
    settings = record.settings
    if not settings.contributors or any(
        problem.rule != "suspicious-text" for problem in record.settings_findings
    ):
        return
    for name, field, by in outline.contributors():
        if not settings.contributor_named(by):
            cure = did_you_mean(by, list(settings.contributors))
            message = f"“{shorten(by, 60)}” is not among the contributors in record.yaml; {cure}"
            yield Fault("schema", ids.within(outline.id, name), message, field, by)


def unchecked_evidence(record: Snapshot, row: str) -> Iterator[Fault]:
    if is_evidence(record, row) and (found := unchecked_beneath(record, row)):
        entries = list(dict.fromkeys(map(ids.entry_of, found)))
        what = (
            listing(found)
            if len(found) <= _LISTED
            else f"{count(len(found), 'thing')} in {listing(entries, most=_LISTED)}"
        )
        message = with_command(
            f"{row} rests on {what}, which no person has checked", "record next --unchecked"
        )
        yield Fault(
            "unchecked-evidence", row, message, subjects=(*found, *entries), items=tuple(found)
        )
