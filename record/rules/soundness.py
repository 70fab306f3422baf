"""The errors that leave a record unsound. Every command that reads one must know of them."""

from record.analysis.challenges import standing_challenges
from record.analysis.staleness import stale_things
from record.engine.saving import save
from record.engine.snapshot import Snapshot
from record.model.findings import Finding
from record.rules.run import errors


def errors_and_save(record: Snapshot) -> list[Finding]:
    """The record's errors. All that has been worked out so far is cached for the next run."""
    findings = errors(record)
    save_with_common_tables(record)
    return findings


def save_with_common_tables(record: Snapshot) -> None:
    """Caches the snapshot, with the tables that nearly every command reads.

    A command that writes caches nothing after its change, so it would else make them every time.
    """
    if record.will_be_saved:
        standing_challenges.up_to_date(record)
        stale_things.up_to_date(record)
    save(record)
