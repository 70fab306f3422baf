"""The writes that change which entries there are: rename, combine and merge."""

from pathlib import Path
from typing import Any

import msgspec

from record.operations.combine import Combine, Combined
from record.operations.merge import MergeReport, merge_branch
from record.operations.rename import Rename, Renamed
from record.service.core import Service
from record.service.paths import path_in_record
from record.service.transactions import WriteOptions, Written, open_transaction, receipt_of, write

# The operations that front ends make as requests, and the report that they present.
__all__ = ["Combine", "MergeReport", "Rename"]


def rename(service: Service, request: Rename, options: WriteOptions) -> Written[Renamed]:
    """The entry may be named by its id, or by its file as seen from the working folder."""
    with open_transaction(service, options) as opened:
        path = path_in_record(Path(request.old), service.root)
        if path in opened.record.files:
            request = Rename(path, request.new)
        renamed = opened.run(request)
    return Written(renamed, receipt_of(opened, options), renamed._asdict())


def combine(service: Service, request: Combine, options: WriteOptions) -> Written[Combined]:
    written, _ = write(service, request, options)
    return Written(written.outcome, written.receipt, written.outcome._asdict())


class Merge(msgspec.Struct, frozen=True, kw_only=True):
    # With None, the merge that git has begun is mended.
    branch: str | None = None
    dry_run: bool = False


def merge(service: Service, request: Merge) -> MergeReport:
    return merge_branch(
        service.root, request.branch, dry_run=request.dry_run, today=service.today()
    )


def merge_json(report: MergeReport) -> dict[str, Any]:
    """The report for a program."""
    stale = []
    for cause, refs in report.stale.items():
        stale += [{"id": ref, "cause": cause} for ref in refs]
    return {
        "renumbered": [move._asdict() for move in report.renumbered],
        "combined": report.combined,
        "kept": report.kept,
        "stale": stale,
        "conflicts": [conflict._asdict() for conflict in report.conflicts],
        "findings": [error.as_json() for error in report.errors],
        "left_to_git": report.left_to_git,
        "saved": report.saved,
        "files": report.files,
    }
