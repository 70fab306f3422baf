"""The record's findings, for an agent.

The command has more formats and flags than a query can declare, so it calls `checking.validate`
itself.
"""

import msgspec

from record.engine.snapshot import Snapshot
from record.render.findings import summary
from record.service.checking import Report, Validate, validate
from record.service.core import Service
from record.service.query import Listed, Query, Tool


class ValidateAll(msgspec.Struct, frozen=True):
    pass


def _validate(service: Service, record: Snapshot, request: ValidateAll) -> Report:
    return validate(service, Validate())


def _errors_first(record: Snapshot, report: Report) -> list[Listed]:
    ordered = sorted(report.findings, key=lambda finding: finding.severity != "error")
    return [finding.as_json() for finding in ordered]


QUERY = Query(
    name="validate",
    help="The record's faults, errors first.",
    request=ValidateAll,
    run=_validate,
    text=lambda record, report: summary(report.findings),
    json=lambda report: {"findings": [finding.as_json() for finding in report.findings]},
    has_command=False,
    tool=Tool(listing=_errors_first, page_size=20),
)
