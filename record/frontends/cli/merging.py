"""The commands merge and combine."""

from typing import Annotated

import typer

from record.frontends.cli import FAILED
from record.frontends.cli.app import By, Date, DryRun, Format, app, complete_id, open_service
from record.frontends.cli.output import DRY_RUN_REMARK, print_change, print_result, remark
from record.service import restructuring
from record.service.restructuring import MergeReport
from record.service.transactions import WriteOptions
from record.text.plain import count, listing, shorten


@app.command("merge")
def merge(
    branch: Annotated[
        str | None, typer.Argument(help="Without one, mend the merge that git has begun.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the report, and leave git untouched.")
    ] = False,
    form: Format = "text",
) -> None:
    """Merge a branch, so that no id collides and no correction is lost. It stages the result, and
    commits nothing."""
    request = restructuring.Merge(branch=branch, dry_run=dry_run)
    report = restructuring.merge(open_service(), request)
    print_result(form, restructuring.merge_json(report), _merge_lines(report, dry_run=dry_run))
    if dry_run:
        remark(DRY_RUN_REMARK)
    if report.needs_a_person:
        raise typer.Exit(FAILED)


def _merge_lines(report: MergeReport, *, dry_run: bool) -> list[str]:
    if report.up_to_date:
        return [f"Already up to date with {report.branch}."]
    files = count(len(report.files), "file")
    if dry_run:
        ending = f"{files} would change."
    elif report.needs_a_person:
        ending = (
            "Settle these, `git add` the files, and run `git commit`. "
            "To give up, run `git merge --abort`."
        )
    else:
        ending = f"{files} staged. To finish, run `git commit`."
    return [*_what_was_done(report), *_what_is_left(report), ending]


def _what_was_done(report: MergeReport) -> list[str]:
    moves_by_side: dict[str, list[str]] = {}
    for move in report.renumbered:
        moves_by_side.setdefault(move.side, []).append(f"{move.old} → {move.new}")
    lines = [f"Renumbered on {side}: {listing(moves)}." for side, moves in moves_by_side.items()]
    if report.combined:
        lines.append(f"Combined both sides' changes to {listing(report.combined)}.")
    if report.kept:
        lines.append(f"Kept {listing(report.kept)}, which one side removed and the other changed.")
    for cause, refs in report.stale.items():
        lines.append(f"Now stale since {cause}: {listing(refs)}.")
    if report.saved:
        lines.append(
            "Files that you had edited were merged afresh. "
            f"Your versions are in {listing(report.saved)}."
        )
    return lines


def _what_is_left(report: MergeReport) -> list[str]:
    lines = []
    for conflict in report.conflicts:
        lines.append(f"Conflict in {conflict.path}, at {conflict.id}:")
        lines.append(_side_of_conflict("HEAD", conflict.ours, conflict.ours_why))
        lines.append(_side_of_conflict(report.branch, conflict.theirs, conflict.theirs_why))
    for error in report.errors:
        lines.append(f"{error.path}:{error.line}: error[{error.rule}]: {error.message}")
    if report.left_to_git:
        lines.append(f"Outside the record, git could not merge {listing(report.left_to_git)}.")
    return lines


def _side_of_conflict(side: str, text: str, why: str | None) -> str:
    line = f"  {side}: “{shorten(text, 300)}”"
    return f"{line} ({why})" if why else line


@app.command("combine")
def combine(
    old: Annotated[str, typer.Argument(help="The entry that goes.", autocompletion=complete_id)],
    new: Annotated[str, typer.Argument(help="The entry that stays.", autocompletion=complete_id)],
    date: Date = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Make two entries for one work into one. The old id and citation key keep working."""
    options = WriteOptions(date=date, by=by, dry_run=dry_run)
    written = restructuring.combine(open_service(), restructuring.Combine(old, new), options)
    combined = written.outcome
    files = count(len(written.receipt.files), "file")
    lines = [f"{combined.old} is now part of {combined.new}, in {combined.path}; {files} changed."]
    if combined.differing:
        fields = listing(combined.differing)
        lines.append(f"They differed in {fields}. The old values are under `extra`.")
    print_change(form, written, lines)
