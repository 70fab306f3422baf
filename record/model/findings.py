"""A problem with its position."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from record.model.fixes import Fix


class Span(NamedTuple):
    """Lines and columns count from 1. The end lies just past the last character."""

    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    """One problem. `path` is relative to the record's root. Its position is that of a `Span`."""

    rule: str
    id: str | None
    path: str
    line: int
    column: int
    message: str
    severity: str = "error"
    cause: str | None = None
    items: tuple[str, ...] = ()
    end_line: int = 0
    end_column: int = 0
    # What mends it along with others of its kind. The message ends with it too.
    command: str = ""
    # The field of the entry or item that is at fault, if one is.
    field: str = ""
    # Operations that would each cure it.
    fixes: tuple[Fix, ...] = ()

    def as_json(self) -> dict[str, Any]:
        keys = (
            "rule",
            "severity",
            "id",
            "path",
            "line",
            "column",
            "end_line",
            "end_column",
            "message",
            "cause",
        )
        return {**{key: getattr(self, key) for key in keys}, "items": list(self.items)}


def finding_at(
    span: Span, rule: str, ref: str | None, path: str, message: str, **more: Any
) -> Finding:
    line, column, end_line, end_column = span
    return Finding(
        rule, ref, path, line, column, message, end_line=end_line, end_column=end_column, **more
    )


def with_command(message: str, command: str) -> str:
    return f"{message}; run: {command}"


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda one: (one.path, one.line, one.column, one.rule, one.message))
