"""The commit that the guard compares with, and the refusal to go on where git hides files."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from record.engine.settingsfile import read_settings
from record.engine.snapshot import Snapshot
from record.model.errors import RecordError
from record.model.registry import Registry
from record.model.settings import Settings
from record.store.files import SETTINGS, digest_of, is_entry_path
from record.store.git import Git, Tree
from record.text.plain import listing


@dataclass(frozen=True)
class Baseline:
    git: Git
    # None before the first commit.
    commit: str | None
    tree: Tree
    # The day on which the changes since the commit began. The days before it are the past.
    began: str
    today: str
    # The revision that was asked for, if it is not the last commit.
    since: str | None
    # The settings and the kinds of entry, as they were committed.
    settings: Settings
    registry: Registry


def baseline_for(
    record: Snapshot, git: Git, since: str | None, *, today: str, for_one_entry: bool = False
) -> Baseline:
    """The last commit, or with `since`, the commit at which this branch left that revision."""
    # A record that was loaded from the index is whole, whatever is on disk.
    if not for_one_entry and not git.has_read_its_index:
        refuse_a_sparse_checkout(git)
    refuse_unseen_files(record, git)
    began = today
    commit: str | None
    if since:
        commit = _fork_point(git, since)
        began = git.first_day_after(commit) or today
    else:
        commit = git.commit("HEAD")

    tree = git.tree(commit)
    has_no_entries = all(path == SETTINGS for path in tree)
    if commit and has_no_entries:
        tree = _tree_before_the_record_moved(record, git, commit) or tree
    settings, registry = _committed_settings(record, git, tree)
    return Baseline(git, commit, tree, began, today, since, settings, registry)


def refuse_unseen_files(record: Snapshot, git: Git) -> None:
    """The guard must never pass merely because git showed it nothing."""
    folder = _folder_outside_the_repository(record.root)
    if folder:
        raise RecordError(
            f"{folder}/ is a link or a repository of its own, so git does not hold its files here "
            f"and edits to them cannot be checked; keep {SETTINGS} and all of notes/ "
            "in one repository, which may itself be a submodule"
        )
    git_shows_nothing = not record.files or _git_ignores_all_entries(git)
    if git_shows_nothing and _has_entries(record.root):
        raise RecordError(
            "git holds none of the files in notes/, so nothing was checked; run `git add notes`"
        )


def refuse_a_sparse_checkout(git: Git) -> None:
    """An entry that is merely not checked out would seem to have been removed."""
    absent = git.left_out_of_the_checkout()
    if absent:
        raise RecordError(
            f"this sparse checkout leaves out {listing(absent)}, so the record cannot be "
            "compared as a whole; check out all of notes/, as `git sparse-checkout disable` does"
        )


def _fork_point(git: Git, revision: str) -> str:
    """Where this branch left a revision. What was committed there later is not its doing."""
    commit = git.existing_commit(revision)
    heads = list(git.merge_heads())
    if head := git.commit("HEAD"):
        heads.insert(0, head)
    if not heads:
        return commit
    base = git.merge_base(commit, *heads)
    if not base:
        raise RecordError(
            f"{revision} and HEAD have no commit in common here, so they cannot be compared; "
            "in a shallow clone, run `git fetch --unshallow`"
        )
    return base


def _committed_settings(record: Snapshot, git: Git, tree: Tree) -> tuple[Settings, Registry]:
    blob = tree.get(SETTINGS)
    if blob == digest_of(record.settings_text):
        return record.settings, record.registry
    data = git.blobs([blob])[blob] if blob else b""
    settings, registry, _ = read_settings(data)
    return settings, registry


def _git_ignores_all_entries(git: Git) -> bool:
    # A record that was loaded from the index has no files in that case, so git need not be asked.
    if git.has_read_its_index:
        return False
    return git.ignores("notes") and all(path == SETTINGS for path in git.index())


def _tree_before_the_record_moved(record: Snapshot, git: Git, commit: str) -> Tree:
    """The commit's files in the folder that this record seems to have been moved from.

    That is the folder, empty of entries since, that shares the most file names with this record.
    """
    file_names = {Path(path).name for path in record.files}
    shared_names: Counter[str] = Counter()
    for path in git.all_paths(commit):
        folder, separator, within_notes = f"/{path}".partition("/notes/")
        is_entry = separator and is_entry_path(f"notes/{within_notes}")
        if is_entry and Path(within_notes).name in file_names:
            prefix = f"{folder}/".lstrip("/")
            shared_names[prefix] += 1
    for prefix, _ in shared_names.most_common():
        if not _has_entries(git.top / prefix):
            return git.tree(commit, prefix)
    return {}


def _folder_outside_the_repository(root: Path) -> str | None:
    """A folder of entries that is a symbolic link, or a repository of its own."""
    pending = ["notes"]
    while pending:
        folder = pending.pop()
        path = root / folder
        if path.is_symlink() or os.path.lexists(path / ".git"):
            if not _links_within_notes(root, folder) and _holds_entries(path):
                return folder
        elif path.is_dir():
            pending += [f"{folder}/{name}" for name in _visible_subfolders(path)]
    return None


def _links_within_notes(root: Path, folder: str) -> bool:
    """Such a link is only a second way to files that git does hold."""
    path = root / folder
    if folder == "notes" or not path.is_symlink():
        return False
    return path.resolve().is_relative_to(root / "notes")


def _visible_subfolders(path: Path) -> list[str]:
    with os.scandir(path) as children:
        names = [child.name for child in children if child.is_dir()]
    return [name for name in names if not name.startswith((".", "_"))]


def _has_entries(root: Path) -> bool:
    return _holds_entries(root / "notes")


def _holds_entries(folder: Path) -> bool:
    for path in folder.rglob("*.y*ml"):
        if is_entry_path(f"notes/{path.relative_to(folder).as_posix()}"):
            return True
    return False
