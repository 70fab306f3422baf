"""The record's findings. The command has more formats than text and JSON, and adds those itself."""

from record.engine.snapshot import Snapshot
from record.render.findings import summary
from record.service.checking import Report, Validate, validate
from record.service.query import Listed, LoadsItsRecord, Query, Tool


def _errors_first(record: Snapshot, report: Report) -> list[Listed]:
    ordered = sorted(report.findings, key=lambda finding: finding.severity != "error")
    return [finding.as_json() for finding in ordered]


QUERY = Query(
    name="validate",
    help="Check the whole record.",
    request=Validate,
    run=LoadsItsRecord(validate, record_of=lambda report: report.record),
    text=lambda record, report: summary(report.findings),
    json=Report.json,
    tool=Tool(
        description="The record's faults, errors first.", listing=_errors_first, page_size=20
    ),
)
