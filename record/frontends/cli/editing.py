"""init, schema, rename, correct and review."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from record.frontends.cli.app import (
    By,
    Date,
    DryRun,
    Format,
    app,
    changing,
    relative,
    root,
    within,
    word_option,
)
from record.frontends.cli.completion import complete_id
from record.frontends.cli.output import remark, show, show_change
from record.model import ids
from record.model.errors import UsageError
from record.model.vocabulary import CORRECTION_KINDS
from record.text.plain import count, listing

if TYPE_CHECKING:
    from record.engine.snapshot import Snapshot


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Where to start it.")] = Path(),
    title: Annotated[str | None, typer.Option(help="The record's name.")] = None,
    hook: Annotated[bool, typer.Option("--hook", help="Add a pre-commit configuration.")] = False,
    pages: Annotated[
        bool, typer.Option("--pages", help="Add a workflow for pull requests and GitHub Pages.")
    ] = False,
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Start a record. Files that are already there are left alone."""
    from record.operations.init import start_record

    top = folder.resolve()
    started = start_record(
        top, title or "Literature record", hook=hook, pages=pages, dry_run=dry_run
    )
    created, kept = ([relative(path, top) for path in group] for group in started)
    lines = [f"{'would create' if dry_run else 'created'} {name}" for name in created] + [
        f"kept {name}" for name in kept
    ]
    show(form, {"files": created, "kept": kept}, lambda: "\n".join(lines))
    remark("Next: `record new row`, `record import library.bib` or `record add DOI`.")


@app.command()
def schema(
    folder: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="By default, schemas/.")
    ] = None,
    form: Format = "text",
) -> None:
    """Write the JSON Schemas, which give editors completion."""
    from record.frontends.cli.fieldflags import registry_here
    from record.model.schemas import schema_files
    from record.store.atomic import write_all

    files = {
        (folder or root() / "schemas") / name: text.encode()
        for name, text in schema_files(registry_here()).items()
    }
    write_all(files)
    names = [os.path.relpath(path) for path in files]
    show(form, {"files": names}, lambda: "\n".join(names))


@app.command()
def rename(
    old: Annotated[
        str, typer.Argument(help="An entry's id, or its file.", autocompletion=complete_id)
    ],
    new: Annotated[str, typer.Argument(help="The new id.")],
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Change an id everywhere, leaving an alias."""
    from record.operations.rename import Rename

    with changing(None, dry_run) as work:
        path = relative(Path(old), work.record.root)
        done = work.run(Rename(path if path in work.record.files else old, new))
    lines = [
        f"{done.old} is now {done.new}, in {done.path}; {count(len(work.files()), 'file')} changed."
    ]
    if done.unattributed:
        lines.append(
            f"These references to {done.old} could not be attributed, and are left as they were:"
        )
    show_change(
        work, form, dry_run, done._asdict(), lines + [f"  {place}" for place in done.unattributed]
    )


@app.command()
def correct(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ID.PLACE | PATH…", help="What to correct.", autocompletion=complete_id
        ),
    ] = None,
    was: Annotated[str | None, typer.Option(help="The passage to replace.")] = None,
    now: Annotated[
        str | None, typer.Option(help="Its replacement; alone, the whole new value.")
    ] = None,
    kind: Annotated[
        str | None, word_option("--kind", CORRECTION_KINDS, "The kind of change")
    ] = None,
    why: Annotated[str, typer.Option(help="The reason.")] = "",
    source: Annotated[
        str | None, typer.Option(metavar="ID", help="What prompted it.", autocompletion=complete_id)
    ] = None,
    add: Annotated[
        list[str] | None, typer.Option(metavar="VALUE", help="Add this to a list.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="VALUE", help="Take this out of a list.")
    ] = None,
    date: Date = None,
    by: By = "",
    by_hand: Annotated[
        bool, typer.Option("--from-diff", help="Record the edits already made by hand.")
    ] = False,
    since: Annotated[
        str | None, typer.Option(metavar="REV", help="With --from-diff: compare with this commit.")
    ] = None,
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Change a text and record the correction, then show what has gone stale."""
    from record.operations.correct import Correct

    if by_hand and (was is not None or now is not None or add or remove):
        raise UsageError(
            "--from-diff finds the changes itself; leave out --was, --now, --add and --remove"
        )
    if not by_hand and (len(targets or ()) != 1 or not kind or not why.strip() or since):
        raise UsageError(
            'write `record correct ID.PLACE --kind KIND --why "…"`, or use --from-diff'
        )
    with changing(date, dry_run, by) as work:
        if by_hand:
            from record.operations.fromdiff import RecordEdits

            chosen = _chosen_files(work.record.root, targets or [], since)
            made, mended = work.run(RecordEdits(kind or "", why, source or "", since, chosen))
        else:
            made, mended = work.run(
                Correct(
                    (targets or [""])[0],
                    kind or "",
                    why,
                    was,
                    now,
                    source or "",
                    add or (),
                    remove or (),
                )
            )
    record = work.record
    stale, lines = _gone_stale(record, made)
    lines = [*mended, *lines] or ["No edit needs a correction."]
    show_change(work, form, dry_run, {"corrections": made, "mended": mended, "stale": stale}, lines)
    if unread := by_hand and [
        one.path for one in record.files.values() if one.outline.damaged and chosen(one.path)
    ]:
        remark(
            f"record: edits in {listing(unread)} were not looked at, because of errors; run `record validate`"
        )
        raise typer.Exit(1)


@app.command()
def review(
    name: Annotated[
        str,
        typer.Argument(metavar="ID", help="The stale entry or item.", autocompletion=complete_id),
    ],
    of: Annotated[
        str,
        typer.Option(
            metavar="CHALLENGE",
            help="The challenge, such as NOTE-4.K1.",
            autocompletion=complete_id,
        ),
    ],
    why: Annotated[str, typer.Option(help="Why it still holds.")],
    date: Date = None,
    by: By = "",
    dry_run: DryRun = False,
    form: Format = "text",
) -> None:
    """Record that something stale still holds."""
    from record.operations.review import AddReview

    with changing(date, dry_run, by) as work:
        ref, challenge, added, left, proposed = work.run(AddReview(name, of, why))
    lines = [f"{ref} {'is now' if added else 'was already'} reviewed against {challenge}."]
    if proposed:
        lines = [
            f"A review of {ref} against {challenge} is proposed. A person accepts it with: record signoff {ref}"
        ]
    lines.append(
        f"Still stale from it: {listing(left)}." if left else "Nothing else is stale from it."
    )
    show_change(
        work,
        form,
        dry_run,
        {"id": ref, "of": challenge, "stale": left, "proposed": proposed},
        lines,
    )


def _chosen_files(top: Path, paths: list[str], since: str | None) -> Callable[[str], bool]:
    from record.store.git import Git

    def was_committed(path: str) -> bool:
        git = Git(top)
        return path in git.tree(git.commit(since or "HEAD"))

    return within([Path(one) for one in paths], top, known=was_committed)


def _gone_stale(
    record: "Snapshot", corrections: list[str]
) -> tuple[list[dict[str, str]], list[str]]:
    from record.analysis.staleness import path_to, spread_of
    from record.text.plain import as_text, shorten
    from record.views.changes import change_view

    stale, lines = [], []
    for name in corrections:
        change, spread = change_view(record, name), spread_of(record, name)
        was, now = (shorten(as_text(side), 50) for side in (change["was"], change["now"]))
        lines.append(
            f"Recorded {name} ({change['kind']}) on {change['target']}"
            + f": “{was}” → “{now}”" * (change["form"] != "remark")
        )
        lines += [f"  It is only proposed, until a person runs: record signoff {name}"] * (
            "proposed" in change["marks"]
        )
        stale += [{"id": ref, "cause": name, "via": via} for ref, via in spread.items()]
        lines += [f"  stale: {path_to(record, name, ref)}" for ref in spread]
        if spread:
            first = ids.entry_of(next(iter(spread)))
            lines.append(
                f'  Correct what no longer holds, or run: record review {first} --of {name} --why "…"'
            )
    return stale, [*lines, *(["Nothing has gone stale."] if corrections and not stale else [])]
