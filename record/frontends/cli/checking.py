"""validate, manuscript and explain."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from record.frontends.cli.app import (
    FindingsFormat,
    Format,
    Strict,
    app,
    date_option,
    named,
    opened,
    program_as_called,
    root,
    within,
)
from record.frontends.cli.output import fail_if_unsound, remark, show, use_colour
from record.model.errors import UsageError
from record.model.kinds import ROW
from record.text.plain import count, did_you_mean

if TYPE_CHECKING:
    from record.engine.snapshot import Snapshot
    from record.model.findings import Finding


@app.command()
def validate(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Report only on these files or folders.")
    ] = None,
    strict: Strict = False,
    staged: Annotated[
        bool, typer.Option("--staged", help="Judge git's index, and look for silent edits.")
    ] = False,
    since: Annotated[
        str | None, typer.Option(metavar="REV", help="Look for silent edits since this commit.")
    ] = None,
    form: FindingsFormat = "text",
) -> None:
    """Check the whole record."""
    from record.engine.loader import load, load_tree
    from record.rules.run import findings
    from record.rules.soundness import keep_for_next_time
    from record.store.git import Git

    top = root(paths[0] if paths and paths[0].exists() else None)
    git = Git(top).require("--staged" if staged else "--since") if staged or since else None
    record = (
        load_tree(git, git.index(), is_staged=True)
        if git and staged
        else load(top, keeping="for a check")
    )
    found = findings(record, committing=bool(git))
    if git:
        from record.model.findings import in_order
        from record.rules.silent import silent_edits

        found = in_order([*found, *silent_edits(record, git, since)])
    keep_for_next_time(record)
    chosen = within(
        paths, top, known=lambda path: path in record.files or path in {one.path for one in found}
    )
    checked = count(sum(map(chosen, record.files)) if paths else len(record.files), "entry")
    found = [finding for finding in found if chosen(finding.path)]
    if (
        git
        and form == "text"
        and not strict
        and any(finding.severity == "error" for finding in found)
    ):
        _refuse(record, found, checked)
    _report(record, found, form, strict, checked)


@app.command()
def manuscript(
    file: Annotated[Path, typer.Argument(help="A paper in LaTeX, Pandoc Markdown or Typst.")],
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
    from record.manuscript.check import check_manuscript

    record, _ = opened()
    if not file.is_file():
        raise UsageError(f"there is no file {file}")
    found, cited = check_manuscript(
        record, file, [named(record, row, ROW) for row in rows or ()], since=since or ""
    )
    _report(record, found, form, strict, count(cited, "citation"))
    fail_if_unsound(record)


@app.command()
def explain(
    rule: Annotated[str | None, typer.Argument(help="Without one, list them.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Explain every rule.")] = False,
    form: Format = "text",
) -> None:
    """Explain a rule, with an example and its fix."""
    from record.rules.explanations import MANUSCRIPT_RULES, RULES, explanation

    rules = RULES | MANUSCRIPT_RULES
    if rule and rule.lower() not in rules:
        raise UsageError(f"“{rule}” is not a rule; {did_you_mean(rule, list(rules))}")
    chosen = [rules[rule.lower()]] if rule else list(rules.values())
    data = {"rules": [one._asdict() | {"default": one.default} for one in chosen]}
    listed = "\n".join(f"{one.name:<21}{one.default:<9}{one.summary}" for one in chosen)
    explained = "\n".join(["# Rules\n"] * (not rule) + [explanation(one) for one in chosen])
    show(form, data, lambda: explained if rule or every else listed)


def _refuse(record: "Snapshot", found: list["Finding"], checked: str) -> None:
    from record.engine.lines import lines_at
    from record.render.findings import as_refusal

    sys.stdout.write(
        as_refusal(found, lines_at(record, found), checked, program_as_called(), use_colour())
    )
    raise typer.Exit(1)


def _report(
    record: "Snapshot", found: list["Finding"], form: str, strict: bool, checked: str
) -> None:
    from record.analysis.challenges import all_challenges
    from record.engine.lines import lines_at
    from record.render import findings as write
    from record.rules.stale import describe
    from record.store.git import Git

    if form == "text":
        headings = {one.id: describe(one) for one in all_challenges(record)} if found else {}
        sys.stdout.write(write.as_text(found, lines_at(record, found), headings, use_colour()))
        sys.stdout.write(f"{checked}: {write.summary(found)}\n")
    elif form == "json":
        sys.stdout.write(write.as_json(found))
    elif form == "github":
        sys.stdout.write(write.as_github(found, Git(record.root).prefix))
        remark(f"{checked}: {write.summary(found)}")
    else:
        from record.rules.explanations import MANUSCRIPT_RULES, RULES

        rules = {
            name: (rule.summary, rule.why) for name, rule in (RULES | MANUSCRIPT_RULES).items()
        }
        sys.stdout.write(write.as_sarif(found, Git(record.root).prefix, rules))
    if any(strict or finding.severity == "error" for finding in found):
        raise typer.Exit(1)
