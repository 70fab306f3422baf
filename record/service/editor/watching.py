"""Which record an editor's folder means, and which changes on disk matter to it."""

import os
from itertools import islice
from pathlib import Path

from record.manuscript.citations import MANUSCRIPTS
from record.model.errors import RecordError
from record.store.files import SETTINGS, find_root
from record.store.git import Git

# The endings of the files on which a finding may depend.
_WATCHED = (".yaml", ".yml", ".pdf", ".txt", *MANUSCRIPTS)
# Besides those under refs/, the files in which git says which commit is the last.
_GIT_REF_FILES = ("HEAD", "packed-refs", "tables.list")
# A search for a record looks in no more folders than this, since it may start at a home folder.
_MOST_FOLDERS = 2000


def root_around(folder: Path) -> Path | None:
    try:
        return find_root(folder)
    except RecordError:
        return None


def root_for_workspace(folder: Path) -> Path | None:
    """The record around the folder, or else the only one below it."""
    around = root_around(folder)
    # A folder that merely holds notes/ counts as a record, but one with record.yaml is likelier.
    if around and (around / SETTINGS).is_file():
        return around
    below = _roots_below(folder)
    if not below:
        return around
    return below[0].resolve() if len(below) == 1 else None


def _roots_below(folder: Path) -> list[Path]:
    roots = []
    for parent, subfolders, files in islice(os.walk(folder), _MOST_FOLDERS):
        if SETTINGS in files:
            roots.append(Path(parent))
            subfolders.clear()
        subfolders[:] = [name for name in subfolders if not _is_a_tools_folder(name)]
    return roots


def _is_a_tools_folder(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"


def folders_to_watch(root: Path) -> list[Path]:
    """For a record in a subfolder or in a linked worktree, git keeps its commits elsewhere."""
    git = Git(root)
    if not git.exists:
        return [root]
    git_folder = git.shared_folder()
    if git_folder.is_relative_to(root):
        return [root]
    return [root, git_folder]


def may_change_findings(file: str) -> bool:
    """Whether a change on disk to this file or folder is worth a look."""
    path = Path(file)
    is_a_folder_of_entries = "notes" in path.parts and not path.suffix
    may_move_the_last_commit = path.name in _GIT_REF_FILES or "/refs/heads/" in path.as_posix()
    return is_a_folder_of_entries or may_move_the_last_commit or file.lower().endswith(_WATCHED)
