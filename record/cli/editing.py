"""Commands that start or change entries."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from record.cli.app import DryRun, Format, app, date_option, one_of, relative, root, today, within, word_option
from record.cli.output import remark, show, show_change
from record.model import ids
from record.model.errors import UsageError
from record.model.text import count, listing
from record.model.vocabulary import CORRECTION_KINDS

if TYPE_CHECKING:
    from record.loading.record import Record

Date = Annotated[str | None, date_option("--date", "The day to record. Today by default.")]


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Where to start it.")] = Path(),
    title: Annotated[str | None, typer.Option(help="The record's name.")] = None,
    hook: Annotated[bool, typer.Option("--hook", help="Add a pre-commit configuration.")] = False,
    pages: Annotated[bool, typer.Option("--pages", help="Add a workflow for pull requests and GitHub Pages.")] = False,
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Start a record. Files that are already there are left alone."""
    from record.edit.files import write_all
    from record.edit.init import starting_files

    top = folder.resolve()
    if not dry_run:
        top.mkdir(parents=True, exist_ok=True)
    files = starting_files(top, title or "Literature record", hook=hook, pages=pages)
    missing = {path: data for path, data in files.items() if not os.path.lexists(path)}
    if not dry_run:
        write_all(missing)
    created, kept = (
        [relative(path, top) for path in group] for group in (missing, [p for p in files if p not in missing])
    )
    lines = [f"{'would create' if dry_run else 'created'} {name}" for name in created] + [
        f"kept {name}" for name in kept
    ]
    show(form, {"files": created, "kept": kept}, lambda: "\n".join(lines))
    remark("Next: `record new row`, `record import library.bib` or `record add DOI`.")


@app.command()
def schema(
    folder: Annotated[Path | None, typer.Option("-o", "--output", metavar="DIR", help="By default, schemas/.")] = None,
    form: Format = "text",
) -> None:
    """Write the JSON Schemas, which give editors completion."""
    from record.edit.files import write_all
    from record.model.schemas import schema_files

    files = {(folder or root() / "schemas") / name: text.encode() for name, text in schema_files().items()}
    write_all(files)
    names = [os.path.relpath(path) for path in files]
    show(form, {"files": names}, lambda: "\n".join(names))


@app.command()
def new(
    kind: Annotated[str, typer.Argument(parser=one_of(tuple(ids.PREFIXES)), metavar="work|note|row")],
    wanted: Annotated[str | None, typer.Option("--id", metavar="SLUG", help="Instead of the next number.")] = None,
    title: Annotated[str, typer.Option(help="A work's or row's title.")] = "",
    read: Annotated[str, typer.Option("--work", metavar="ID", help="The work that a note is a reading of.")] = "",
    date: Date = None,
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Start an entry, as a draft to fill in."""
    from record.edit.new import new_entry
    from record.edit.transaction import transaction

    with transaction(root()) as work:
        name, path = new_entry(work, kind, wanted, date or today(), title, read)
        work.commit(dry_run=dry_run)
    show_change(work, form, dry_run, {"id": name, "path": path}, [os.path.relpath(work.record.root / path)])


@app.command()
def rename(
    old: Annotated[str, typer.Argument(help="An entry's id, or its file.")],
    new: Annotated[str, typer.Argument(help="The new id.")],
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Change an id everywhere, leaving an alias."""
    from record.edit.rename import find_entry
    from record.edit.rename import rename as change_id
    from record.edit.transaction import transaction

    with transaction(root()) as work:
        done = change_id(work, *find_entry(work.record, old, relative(Path(old), work.record.root)), new)
        work.commit(dry_run=dry_run)
    lines = [f"{done.old} is now {done.new}, in {done.path}; {count(len(work.files()), 'file')} changed."]
    if done.unattributed:
        lines.append(f"These references to {done.old} could not be attributed, and are left as they were:")
    show_change(work, form, dry_run, done._asdict(), lines + [f"  {place}" for place in done.unattributed])


@app.command()
def correct(
    targets: Annotated[list[str] | None, typer.Argument(metavar="ID.PLACE | PATH…", help="What to correct.")] = None,
    was: Annotated[str | None, typer.Option(help="The passage to replace.")] = None,
    now: Annotated[str | None, typer.Option(help="Its replacement; alone, the whole new value.")] = None,
    kind: Annotated[str | None, word_option("--kind", CORRECTION_KINDS, "The kind of change")] = None,
    why: Annotated[str, typer.Option(help="The reason.")] = "",
    source: Annotated[str | None, typer.Option(metavar="ID", help="What prompted it.")] = None,
    date: Date = None,
    by_hand: Annotated[bool, typer.Option("--from-diff", help="Record the edits already made by hand.")] = False,
    since: Annotated[
        str | None, typer.Option(metavar="REV", help="With --from-diff: compare with this commit.")
    ] = None,
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Change a text and record the correction, then show what has gone stale."""
    from record.edit.correct import Reason
    from record.edit.correct import correct as correct_one
    from record.edit.transaction import transaction

    if by_hand and (was is not None or now is not None):
        raise UsageError("--from-diff finds the changes itself; leave out --was and --now")
    if not by_hand and (len(targets or ()) != 1 or not kind or not why.strip() or since):
        raise UsageError('write `record correct ID.PLACE --kind KIND --why "…"`, or use --from-diff')
    with transaction(root()) as work:
        record, mended = work.record, list[str]()
        cited = ids.reference(source or "") or ""
        cited = cited if "-" in cited and ids.is_remote(cited) else record.lookup(source) if source else ""
        reason = Reason(date or today(), kind or "", why.strip(), cited)
        if by_hand:
            from record.edit.fromdiff import from_diff
            from record.loading.git import Git

            git = Git(record.root).require("--from-diff")
            chosen = within(
                [Path(one) for one in targets or ()],
                record.root,
                known=lambda path: path in git.tree(git.commit(since or "HEAD")),
            )
            done = from_diff(work, git, since, chosen, reason)
            made, mended = done.corrections, done.mended
        else:
            made = correct_one(work, (targets or [""])[0], was, now, reason)
        after = work.commit(dry_run=dry_run)
    stale, lines = _gone_stale(after, made)
    lines = [*mended, *lines] or ["No edit needs a correction."]
    show_change(work, form, dry_run, {"corrections": made, "mended": mended, "stale": stale}, lines)
    if unread := by_hand and [one.path for one in record.sources if one.outline.damaged and chosen(one.path)]:
        remark(f"record: edits in {listing(unread)} were not looked at, because of errors; run `record validate`")
        raise typer.Exit(1)


@app.command()
def review(
    name: Annotated[str, typer.Argument(metavar="ID", help="The stale entry or item.")],
    of: Annotated[str, typer.Option(metavar="CHALLENGE", help="The challenge, such as NOTE-4.K1.")],
    why: Annotated[str, typer.Option(help="Why it still holds.")],
    date: Date = None,
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Record that something stale still holds."""
    from record.analysis.staleness import staleness_of
    from record.edit.correct import review as add_review
    from record.edit.transaction import transaction

    if not why.strip():
        raise UsageError("say with --why why it still holds")
    with transaction(root()) as work:
        added = add_review(work, name, of, why.strip(), date or today())
        after = work.commit(dry_run=dry_run)
    ref, challenge = after.lookup(name), after.lookup(of)
    left = list(staleness_of(after).spread(challenge))
    lines = [f"{ref} {'is now' if added else 'was already'} reviewed against {challenge}."]
    lines.append(f"Still stale from it: {listing(left)}." if left else "Nothing else is stale from it.")
    show_change(work, form, dry_run, {"id": ref, "of": challenge, "stale": left}, lines)


def _gone_stale(record: "Record", corrections: list[str]) -> tuple[list[dict[str, str]], list[str]]:
    from record.analysis.staleness import staleness_of
    from record.model.text import as_text, shorten
    from record.views.changes import change_view

    staleness, stale, lines = staleness_of(record), [], []
    for name in corrections:
        change, spread = change_view(record, name), staleness.spread(name)
        was, now = (shorten(as_text(change[side]), 50) for side in ("was", "now"))
        lines.append(
            f"Recorded {name} ({change['kind']}) on {change['target']}"
            + f": “{was}” → “{now}”" * (change["form"] != "remark")
        )
        stale += [{"id": ref, "cause": name, "via": reached.via} for ref, reached in spread.items()]
        lines += [f"  stale: {staleness.path(name, ref)}" for ref in spread]
        if spread:
            first = ids.entry_of(next(iter(spread)))
            lines.append(f'  Correct what no longer holds, or run: record review {first} --of {name} --why "…"')
    return stale, [*lines, *(["Nothing has gone stale."] if corrections and not stale else [])]
