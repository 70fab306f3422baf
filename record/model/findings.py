"""A problem with its position."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from record.model.fixes import Fix, shell_command, without_commands


class Span(NamedTuple):
    """Lines and columns count from 1. The end lies just past the last character."""

    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1


class BulkFix(msgspec.Struct, frozen=True):
    """Says that one operation cures a finding along with the others of its kind."""

    fix: Fix
    # The finding's message without the command, for a report that gives the command only once.
    problem: str


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    """One problem. `path` is relative to the record's root. Its position is that of a `Span`."""

    rule: str
    # The entry or item at fault, if there is one.
    id: str | None
    path: str
    line: int
    column: int
    message: str
    severity: str = "error"
    # The challenge that it comes from.
    cause: str | None = None
    # The ids that it is about.
    items: tuple[str, ...] = ()
    end_line: int = 0
    end_column: int = 0
    # The field of the entry or item that is at fault, if one is.
    field: str = ""
    # Operations that would each cure it.
    fixes: tuple[Fix, ...] = ()
    batch: BulkFix | None = None
    # The end of the message, where that gives commands and `with_fix` did not write it.
    advice: str = ""
    # The pieces of the message, by name, for a front end that words it in its own way.
    facts: tuple[tuple[str, str], ...] = ()

    @property
    def problem(self) -> str:
        """The message without the commands that would cure it."""
        return without_commands(self.message, self.advice, self.fixes)

    @property
    def span(self) -> Span:
        return Span(self.line, self.column, self.end_line, self.end_column)

    @property
    def command(self) -> str:
        """The command that cures it along with the others of its kind, if there is one."""
        if not self.batch:
            return ""
        return shell_command(self.batch.fix)

    def as_json(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "id": self.id,
            "path": self.path,
            "line": self.line,
            "column": self.column,
            "end_line": self.end_line,
            "end_column": self.end_column,
            "message": self.message,
            "cause": self.cause,
            "items": list(self.items),
        }


def finding_at(
    span: Span, rule: str, ref: str | None, path: str, message: str, **optional_fields: Any
) -> Finding:
    return Finding(
        rule=rule,
        id=ref,
        path=path,
        line=span.line,
        column=span.column,
        end_line=span.end_line,
        end_column=span.end_column,
        message=message,
        **optional_fields,
    )


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    def position(finding: Finding) -> tuple[str, int, int, str, str]:
        return finding.path, finding.line, finding.column, finding.rule, finding.message

    return sorted(findings, key=position)
