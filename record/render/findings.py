"""Findings as text, JSON, GitHub annotations or SARIF."""

import json
from collections.abc import Callable, Mapping
from posixpath import normpath
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from record import __version__
from record.model.findings import Finding, with_command
from record.text.plain import count, printable

LineOf = Callable[[Finding], str]
_WIDEST_SOURCE = 160


def summary(findings: list[Finding]) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    return f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}"


def as_text(
    findings: list[Finding], line_of: LineOf, headings: Mapping[str, str], colour: bool = False
) -> str:
    """Findings with one cause stand together under its heading, so that one correction reads as one problem."""
    groups: dict[str | None, list[Finding]] = {None: []}
    for finding in findings:
        groups.setdefault(finding.cause, []).append(finding)
    blocks = [_block(finding, line_of(finding), colour) for finding in groups.pop(None)]
    for cause, group in groups.items():
        lines = (
            line
            for finding in group
            for line in _block(finding, line_of(finding), colour).split("\n")
        )
        heading = (
            f"{cause}: {headings.get(cause or '', '')}. {count(len(group), 'entry')} to look at:"
        )
        blocks.append(
            "\n".join([_styled(printable(heading), "1", colour), *(f"  {line}" for line in lines)])
        )
    return "".join(f"{block}\n\n" for block in blocks)


def as_refusal(
    findings: list[Finding], line_of: LineOf, checked: str, program: str, colour: bool
) -> str:
    """Why a commit is refused: the errors alone, and then the one command to run."""
    errors = [one for one in findings if one.severity == "error"]
    command = next(
        (one.command for one in errors if one.command), f"record explain {errors[0].rule}"
    )
    told_once = (
        replace(one, message=one.message.removesuffix(with_command("", command))) for one in errors
    )
    blocks = "".join(f"{_block(one, line_of(one), colour)}\n\n" for one in told_once)
    advice = "To mend this, run the command below, and add the files again."
    advice += " The kind may also be update, clarification or wording." * (
        "--kind" in command.split()
    )
    advice = (
        advice
        if any(one.command for one in errors)
        else "Mend the files and add them again. For help, run:"
    )
    return f"{blocks}{checked}: {summary(findings)}\n{advice}\n\n  {program}{printable(command.removeprefix('record'))}\n"


def as_json(findings: list[Finding]) -> str:
    return json.dumps({"findings": [finding.as_json() for finding in findings]}, indent=2) + "\n"


def as_github(findings: list[Finding], prefix: str) -> str:
    """`prefix` leads from the top of the repository to where the findings' paths start."""

    def escaped(text: str, also: str = "") -> str:
        return printable("".join(f"%{ord(c):02X}" if c in "%\r\n" + also else c for c in text))

    return "".join(
        f"::{one.severity} file={escaped(normpath(prefix + one.path), ':,')},line={one.line},col={one.column},"
        f"title={one.rule}::{escaped(one.message)}\n"
        for one in findings
    )


def as_sarif(findings: list[Finding], prefix: str, rules: Mapping[str, tuple[str, str]]) -> str:
    """`rules` gives each rule's summary and its longer help."""

    def result(one: Finding) -> dict[str, Any]:
        end = max((one.end_line, one.end_column), (one.line, one.column + 1))
        region = {
            "startLine": one.line,
            "startColumn": one.column,
            "endLine": end[0],
            "endColumn": end[1],
        }
        place = {
            "artifactLocation": {
                "uri": quote(normpath(prefix + one.path), errors="surrogateescape")
            },
            "region": region,
        }
        locations = [{"physicalLocation": place}]
        return {
            "ruleId": one.rule,
            "level": one.severity,
            "message": {"text": one.message},
            "locations": locations,
        }

    described = [
        {
            "id": name,
            "shortDescription": {"text": short},
            "fullDescription": {"text": f"{short} {long}"},
            "help": {"text": long},
        }
        for name, (short, long) in rules.items()
    ]
    run = {
        "tool": {"driver": {"name": "record", "version": __version__, "rules": described}},
        "columnKind": "unicodeCodePoints",
        "results": [result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _styled(text: str, code: str, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour else text


def _block(finding: Finding, source: str, colour: bool) -> str:
    level = _styled(
        f"{finding.severity}[{finding.rule}]",
        "1;31" if finding.severity == "error" else "1;33",
        colour,
    )
    head = f"{printable(finding.path)}:{finding.line}:{finding.column}: {level}: {printable(finding.message)}"
    if not source.strip():
        return head
    start = max(0, finding.column - _WIDEST_SOURCE // 2) if len(source) > _WIDEST_SOURCE else 0
    source = source.replace("\t", " ")
    shown = (
        "…" * bool(start)
        + printable(source[start : start + _WIDEST_SOURCE])
        + "…" * (len(source) > start + _WIDEST_SOURCE)
    )
    offset = bool(start) + len(printable(source[start : finding.column - 1]))
    return f"{head}\n{finding.line:>6} | {shown}\n       | {' ' * offset}^"
