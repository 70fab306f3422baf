"""Findings as text, JSON, GitHub annotations or SARIF."""

import json
from collections.abc import Callable, Mapping
from posixpath import normpath
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from record import __version__
from record.model.findings import Finding
from record.model.fixes import Fix, shell_command
from record.text.plain import count, printable

# Gives the line of the file that a finding points at.
LineOf = Callable[[Finding], str]
# Of a longer line, only this many characters around the finding are shown.
_WIDEST_SOURCE = 160
# The terminal's codes for each style.
_BOLD = "1"
_BOLD_RED = "1;31"
_BOLD_YELLOW = "1;33"
_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def summary(findings: list[Finding]) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    warnings = len(findings) - errors
    return f"{count(errors, 'error')}, {count(warnings, 'warning')}"


def as_text(
    findings: list[Finding], line_of: LineOf, headings: Mapping[str, str], colour: bool = False
) -> str:
    """Findings with one cause stand under its heading, so one correction reads as one problem."""
    blocks = []
    blocks_by_cause: dict[str, list[str]] = {}
    for finding in findings:
        block = _block(finding, line_of(finding), colour)
        if finding.cause is None:
            blocks.append(block)
        else:
            blocks_by_cause.setdefault(finding.cause, []).append(block)
    for cause, group in blocks_by_cause.items():
        heading = f"{cause}: {headings.get(cause, '')}. {count(len(group), 'entry')} to look at:"
        lines = [_styled(printable(heading), _BOLD, colour)]
        for block in group:
            lines += [f"  {line}" for line in block.split("\n")]
        blocks.append("\n".join(lines))
    return "".join(f"{block}\n\n" for block in blocks)


def as_refusal(
    findings: list[Finding], line_of: LineOf, checked: str, program: str, colour: bool
) -> str:
    """Why a commit is refused: the errors alone, and then the one command to run.

    `program` is how the user calls this program, and `checked` says how much was checked.
    """
    errors = [finding for finding in findings if finding.severity == "error"]
    fix_for_all = next((error.batch.fix for error in errors if error.batch), None)
    if fix_for_all:
        advice = _advice_on(fix_for_all)
        command = shell_command(fix_for_all, program=program)
    else:
        advice = "Mend the files and add them again. For help, run:"
        command = f"{program} explain {errors[0].rule}"
    text = ""
    for error in errors:
        if error.batch:
            error = replace(error, message=error.batch.problem)
        text += f"{_block(error, line_of(error), colour)}\n\n"
    return f"{text}{checked}: {summary(findings)}\n{advice}\n\n  {printable(command)}\n"


def _advice_on(fix: Fix) -> str:
    advice = "To mend this, run the command below, and add the files again."
    if "kind" in fix.arguments:
        advice += " The kind may also be update, clarification or wording."
    return advice


def as_github(findings: list[Finding], prefix: str) -> str:
    """`prefix` leads from the top of the repository to where the findings' paths start."""
    lines = []
    for finding in findings:
        file = _escaped_for_github(normpath(prefix + finding.path), also=":,")
        properties = f"file={file},line={finding.line},col={finding.column},title={finding.rule}"
        lines.append(f"::{finding.severity} {properties}::{_escaped_for_github(finding.message)}\n")
    return "".join(lines)


def _escaped_for_github(text: str, also: str = "") -> str:
    escapes = {ord(character): f"%{ord(character):02X}" for character in "%\r\n" + also}
    return printable(text.translate(escapes))


def as_sarif(findings: list[Finding], prefix: str, rules: Mapping[str, tuple[str, str]]) -> str:
    """`rules` gives each rule's summary and its longer help. `prefix` is as for `as_github`."""
    descriptions = [
        {
            "id": name,
            "shortDescription": {"text": rule_summary},
            "fullDescription": {"text": f"{rule_summary} {rule_help}"},
            "help": {"text": rule_help},
        }
        for name, (rule_summary, rule_help) in rules.items()
    ]
    run = {
        "tool": {"driver": {"name": "record", "version": __version__, "rules": descriptions}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding, prefix) for finding in findings],
    }
    log = {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _sarif_result(finding: Finding, prefix: str) -> dict[str, Any]:
    # A region is at least one character long.
    shortest_end = (finding.line, finding.column + 1)
    end_line, end_column = max((finding.end_line, finding.end_column), shortest_end)
    uri = quote(normpath(prefix + finding.path), errors="surrogateescape")
    location = {
        "artifactLocation": {"uri": uri},
        "region": {
            "startLine": finding.line,
            "startColumn": finding.column,
            "endLine": end_line,
            "endColumn": end_column,
        },
    }
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": location}],
    }


def _block(finding: Finding, source: str, colour: bool) -> str:
    """A finding, with its line of source and a caret under the column."""
    style = _BOLD_RED if finding.severity == "error" else _BOLD_YELLOW
    level = _styled(f"{finding.severity}[{finding.rule}]", style, colour)
    position = f"{printable(finding.path)}:{finding.line}:{finding.column}"
    head = f"{position}: {level}: {printable(finding.message)}"
    if not source.strip():
        return head
    excerpt, caret_offset = _excerpt(source, finding.column)
    return f"{head}\n{finding.line:>6} | {excerpt}\n       | {' ' * caret_offset}^"


def _excerpt(source: str, column: int) -> tuple[str, int]:
    """As much of a line as is shown, and the offset in that of the character at `column`."""
    source = source.replace("\t", " ")
    start = 0
    if len(source) > _WIDEST_SOURCE:
        start = max(0, column - _WIDEST_SOURCE // 2)
    end = start + _WIDEST_SOURCE
    excerpt = printable(source[start:end])
    offset = len(printable(source[start : column - 1]))
    if start > 0:
        excerpt = f"…{excerpt}"
        offset += 1
    if end < len(source):
        excerpt += "…"
    return excerpt, offset


def _styled(text: str, style: str, colour: bool) -> str:
    if not colour:
        return text
    return f"\x1b[{style}m{text}\x1b[0m"
