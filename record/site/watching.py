"""Watching the files from which a site is made."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import watchfiles

from record.store.portable import posix_path_from

_WATCHED = ("notes", "templates", "record.yaml")
# Swap files, backups, and the file with which Vim tests whether it can write to a folder.
_EDITORS_FILE = re.compile(r"^[.#]|~$|^4913$")


def saves(root: Path, also_read: Callable[[], set[str]]) -> Iterator[list[str] | None]:
    """The paths that changed, from the root. A few times a second it gives an empty list.

    It gives None whenever a watch has just begun, since anything may have changed before that.
    `also_read` gives the real paths of other files that matter, which may change at each save.
    """

    def matters(change: watchfiles.Change, path: str) -> bool:
        real_path = os.path.realpath(path)
        if real_path in also_read() or _is_a_source(root, Path(path)):
            return True
        # When a whole folder is moved, nothing is said of the files in it.
        is_moved = change != watchfiles.Change.modified
        return is_moved and any(file.startswith(real_path + os.sep) for file in also_read())

    def watch(other_files: set[str]) -> Iterator[list[str] | None]:
        """A watch cannot be given other folders, so it ends once it needs them."""
        other_folders = _folders_outside(root, other_files)
        batches = watchfiles.watch(
            root,
            *other_folders,
            watch_filter=matters,
            debounce=400,
            step=20,
            rust_timeout=200,
            yield_on_timeout=True,
        )
        next(batches, None)
        yield None
        for changes in batches:
            yield [posix_path_from(root, path) for _, path in changes]
            if also_read() != other_files:
                other_files = also_read()
                if _folders_outside(root, other_files) != other_folders:
                    return

    while True:
        try:
            yield from watch(also_read())
        except FileNotFoundError:
            # A switch of branch may remove a folder just as the watch is being set on it.
            if not root.is_dir():
                raise


def _is_a_source(root: Path, path: Path) -> bool:
    if root not in path.parents:
        # It may be a new entry in a linked folder.
        return path.name.endswith((".yaml", ".yml"))
    top = path.relative_to(root).parts[0]
    return top in _WATCHED and not _EDITORS_FILE.search(path.name)


def _folders_outside(root: Path, files: set[str]) -> set[str]:
    folders = {os.path.dirname(file) for file in files}
    outside = [folder for folder in folders if not Path(folder).is_relative_to(root)]
    return set(filter(os.path.isdir, outside))
