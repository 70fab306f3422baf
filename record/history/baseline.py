"""The commit, and the files in it, that the guard compares with. Where it cannot see them, it says so."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from record.engine.settingsfile import read_settings
from record.engine.snapshot import Snapshot
from record.model import dates
from record.model.errors import RecordError
from record.model.registry import Registry
from record.model.settings import Settings
from record.store.files import SETTINGS, digest_of, is_entry_path
from record.store.git import Git, Tree


@dataclass(frozen=True)
class Baseline:
    git: Git
    # None before the first commit.
    commit: str | None
    tree: Tree
    # The day on which the changes began. The days before it are the past.
    began: str
    today: str
    # The revision that was asked for, if it is not the last commit.
    since: str | None
    # As committed.
    settings: Settings
    registry: Registry


def baseline_for(record: Snapshot, git: Git, since: str | None, *, today: str = "") -> Baseline:
    today = today or dates.today()
    refuse_unseen_files(record, git)
    commit = _fork_point(git, since) if since else git.commit("HEAD")
    tree = git.tree(commit)
    if commit and all(path == SETTINGS for path in tree):
        tree = _before_it_moved(record, git, commit) or tree
    settings, registry, blob = record.settings, record.registry, tree.get(SETTINGS)
    if blob != digest_of(record.settings_text):
        settings, registry, _ = read_settings(git.blobs([blob])[blob] if blob else b"")
    day = (since and commit and git.first_day_after(commit)) or today
    return Baseline(git, commit, tree, day, today, since, settings, registry)


def _fork_point(git: Git, revision: str) -> str:
    """Where this branch left the revision. What was committed there since is not this branch's doing."""
    commit, heads = (
        git.existing_commit(revision),
        [*filter(None, [git.commit("HEAD")]), *git.merge_heads()],
    )
    if base := git.merge_base(commit, *heads) if heads else commit:
        return base
    raise RecordError(
        f"{revision} and HEAD have no commit in common here, so they cannot be compared; "
        "in a shallow clone, run `git fetch --unshallow`"
    )


def refuse_unseen_files(record: Snapshot, git: Git) -> None:
    """The guard must never pass because git showed it nothing."""
    if folder := _folder_outside_the_repository(record.root):
        raise RecordError(
            f"{folder}/ is a link or a repository of its own, so git does not hold its files here and edits to them "
            f"cannot be checked; keep {SETTINGS} and all of notes/ in one repository, which may itself be a submodule"
        )
    is_unseen = not record.files or (
        not git.has_read_its_index and git.ignores("notes") and not git.index().keys() - {SETTINGS}
    )
    if is_unseen and _has_entries(record.root):
        raise RecordError(
            "git holds none of the files in notes/, so nothing was checked; run `git add notes`"
        )


def _before_it_moved(record: Snapshot, git: Git, commit: str) -> Tree:
    """The files of the record that has left another folder since then, and shares the most names with this one."""
    names, shared = {Path(path).name for path in record.files}, Counter[str]()
    for path in git.all_paths(commit):
        folder, notes, rest = f"/{path}".partition("/notes/")
        if notes and is_entry_path(f"notes/{rest}") and Path(rest).name in names:
            shared[f"{folder[1:]}/".lstrip("/")] += 1
    left = (folder for folder, _ in shared.most_common() if not _has_entries(git.top / folder))
    return next((git.tree(commit, folder) for folder in left), {})


def _folder_outside_the_repository(root: Path) -> str:
    pending = ["notes"]
    while pending:
        folder = pending.pop()
        path = root / folder
        if path.is_symlink() or os.path.lexists(path / ".git"):
            is_a_second_way_in = (
                folder != "notes"
                and path.is_symlink()
                and path.resolve().is_relative_to(root / "notes")
            )
            if not is_a_second_way_in and _holds_yaml(path):
                return folder
        elif path.is_dir():
            with os.scandir(path) as listing:
                pending += [
                    f"{folder}/{one.name}"
                    for one in listing
                    if one.is_dir() and one.name[0] not in "._"
                ]
    return ""


def _has_entries(root: Path) -> bool:
    return _holds_yaml(root / "notes")


def _holds_yaml(folder: Path) -> bool:
    return any(
        is_entry_path(f"notes/{path.relative_to(folder).as_posix()}")
        for path in folder.rglob("*.y*ml")
    )
