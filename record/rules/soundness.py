"""The errors that leave a record unsound. Every command that reads one must know of them."""

from record.analysis.challenges import standing_challenges
from record.analysis.staleness import stale_things
from record.engine.kept import keep
from record.engine.snapshot import Snapshot
from record.model.findings import Finding
from record.rules.run import errors

__all__ = ["errors", "errors_for_next_time", "keep_for_next_time"]


def errors_for_next_time(record: Snapshot) -> list[Finding]:
    """The record's errors. All that has been worked out so far is cached for the next run."""
    findings = errors(record)
    keep_for_next_time(record)
    return findings


def keep_for_next_time(record: Snapshot) -> None:
    """Caches the snapshot, with the tables that nearly every command reads.

    A command that writes caches nothing after its change, so it would else make them every time.
    """
    if record.will_be_saved:
        standing_challenges.up_to_date(record)
        stale_things.up_to_date(record)
    keep(record)
