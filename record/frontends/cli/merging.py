"""merge and combine."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from record.frontends.cli.app import By, Date, DryRun, Format, app, changing, root
from record.frontends.cli.completion import complete_id
from record.frontends.cli.output import remark, show, show_change
from record.text.plain import count, listing, shorten

if TYPE_CHECKING:
    from record.operations.merge import MergeReport


@app.command()
def merge(
    branch: Annotated[
        str | None, typer.Argument(help="Without one, mend the merge that git has begun.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the report, and leave git untouched.")
    ] = False,
    form: Format = "text",
) -> None:
    """Merge a branch, so that no id collides and no correction is lost. It stages the result, and commits nothing."""
    from record.operations.merge import merge_branch

    report = merge_branch(root(), branch, dry_run=dry_run)
    show(form, _as_json(report), lambda: "\n".join(_lines(report, dry_run)))
    if dry_run:
        remark("Dry run: nothing was written.")
    if report.needs_a_person:
        raise typer.Exit(1)


@app.command()
def combine(
    old: Annotated[str, typer.Argument(help="The entry that goes.", autocompletion=complete_id)],
    new: Annotated[str, typer.Argument(help="The entry that stays.", autocompletion=complete_id)],
    date: Date = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Make two entries for one work into one. The old id and citation key keep working."""
    from record.operations.combine import Combine

    with changing(date, dry_run, by) as work:
        done = work.run(Combine(old, new))
    lines = [
        f"{done.old} is now part of {done.new}, in {done.path}; {count(len(work.changed_paths()), 'file')} changed."
    ]
    lines += [
        f"They differed in {listing(done.differing)}. The old values are under `extra`."
    ] * bool(done.differing)
    show_change(work, form, dry_run, done._asdict(), lines)


def _as_json(report: "MergeReport") -> dict[str, Any]:
    return {
        "renumbered": [one._asdict() for one in report.renumbered],
        "combined": report.combined,
        "kept": report.kept,
        "stale": [
            {"id": ref, "cause": cause} for cause, refs in report.stale.items() for ref in refs
        ],
        "conflicts": [one._asdict() for one in report.conflicts],
        "findings": [one.as_json() for one in report.errors],
        "left_to_git": report.left_to_git,
        "saved": report.saved,
        "files": report.files,
    }


def _lines(report: "MergeReport", dry_run: bool) -> Iterator[str]:
    if report.up_to_date:
        yield f"Already up to date with {report.branch}."
        return
    for side in dict.fromkeys(one.side for one in report.renumbered):
        moves = (f"{one.old} → {one.new}" for one in report.renumbered if one.side == side)
        yield f"Renumbered on {side}: {listing(moves)}."
    if report.combined:
        yield f"Combined both sides' changes to {listing(report.combined)}."
    if report.kept:
        yield f"Kept {listing(report.kept)}, which one side removed and the other changed."
    yield from (
        f"Now stale since {cause}: {listing(refs)}." for cause, refs in report.stale.items()
    )
    if report.saved:
        yield f"Files that you had edited were merged afresh. Your versions are in {listing(report.saved)}."
    for one in report.conflicts:
        yield f"Conflict in {one.path}, at {one.id}:"
        for side, said, why in (
            ("HEAD", one.ours, one.ours_why),
            (report.branch, one.theirs, one.theirs_why),
        ):
            yield f"  {side}: “{shorten(said, 300)}”{f' ({why})' if why else ''}"
    yield from (f"{one.path}:{one.line}: error[{one.rule}]: {one.message}" for one in report.errors)
    if report.left_to_git:
        yield f"Outside the record, git could not merge {listing(report.left_to_git)}."
    if not dry_run and report.needs_a_person:
        yield "Settle these, `git add` the files, and run `git commit`. To give up, run `git merge --abort`."
    else:
        outcome = "would change" if dry_run else "staged. To finish, run `git commit`"
        yield f"{count(len(report.files), 'file')} {outcome}."
