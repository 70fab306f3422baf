"""The commands validate, manuscript and explain."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from record.frontends.cli import FAILED
from record.frontends.cli.app import (
    Format,
    app,
    date_option,
    open_service,
    program_as_called,
    word_option,
)
from record.frontends.cli.output import (
    fail_if_unsound,
    print_json,
    print_result,
    remark,
    use_colour,
)
from record.frontends.cli.queries import add_command
from record.render import findings as reports
from record.service import checking
from record.service.queries.validate import QUERY as VALIDATE
from record.text.plain import count

FindingsFormat = Annotated[
    str, word_option("--format", ("text", "json", "github", "sarif"), "The output")
]
Strict = Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")]


def _validate(context: typer.Context, request: checking.Validate, form: str) -> None:
    report = VALIDATE.ask(open_service(request.folder), request).result
    checked = count(report.checked, "entry")
    if report.refuses_commit and form == "text":
        program = program_as_called(context)
        lines = report.source_lines()
        sys.stdout.write(reports.as_refusal(report.findings, lines, checked, program, use_colour()))
    else:
        _print_report(report, form, checked)
    if report.failed:
        raise typer.Exit(FAILED)


add_command(VALIDATE, _validate, FindingsFormat)


@app.command("manuscript")
def manuscript(
    file: Annotated[
        Path, typer.Argument(help="A paper in Word, LaTeX, Markdown or Typst, or Overleaf's zip.")
    ],
    rows: Annotated[
        list[str] | None, typer.Option("--row", metavar="N", help="Only these rows.")
    ] = None,
    since: Annotated[
        str | None, date_option("--since", "Also report what has changed from this day on.")
    ] = None,
    strict: Strict = False,
    form: FindingsFormat = "text",
) -> None:
    """Check a paper's citations against the map."""
    request = checking.CheckManuscript(file=file, rows=rows or (), since=since, strict=strict)
    report = checking.check_manuscript(open_service(), request)
    _print_report(report, form, count(report.checked, "citation"))
    if report.failed:
        raise typer.Exit(FAILED)
    fail_if_unsound(report.unsound_because())


def _print_report(report: checking.Report, form: str, checked: str) -> None:
    findings = report.findings
    summary = f"{checked}: {reports.summary(findings)}"
    if form == "text":
        text = reports.as_text(findings, report.source_lines(), report.causes(), use_colour())
        sys.stdout.write(f"{text}{summary}\n")
    elif form == "json":
        print_json(report.json())
    elif form == "github":
        sys.stdout.write(reports.as_github(findings, report.repository_prefix()))
        remark(summary)
    else:
        sys.stdout.write(reports.as_sarif(findings, report.repository_prefix(), report.rules()))


@app.command("explain")
def explain(
    rule: Annotated[str | None, typer.Argument(help="Without one, list them.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Explain every rule.")] = False,
    form: Format = "text",
) -> None:
    """Explain a rule, with an example and its fix."""
    rules = checking.explain(rule)
    if rule:
        lines = [rules[0].explanation]
    elif every:
        lines = ["# Rules\n", *(explained.explanation for explained in rules)]
    else:
        lines = [f"{listed.name:<21}{listed.default:<9}{listed.summary}" for listed in rules]
    print_result(form, {"rules": [explained.data for explained in rules]}, lines)
