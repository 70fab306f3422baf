"""A problem with its position."""

from typing import Any

import msgspec


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    """One problem. `path` is relative to the record's root; `line` and `column` count from 1."""

    rule: str
    id: str | None
    path: str
    line: int
    column: int
    message: str
    severity: str = "error"
    cause: str | None = None
    items: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        keys = ("rule", "severity", "id", "path", "line", "column", "message", "cause")
        return {**{key: getattr(self, key) for key in keys}, "items": list(self.items)}


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda one: (one.path, one.line, one.column, one.rule, one.message))
