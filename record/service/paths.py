"""The paths that a user gives, as the record knows them."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from record.model.errors import UsageError
from record.store.portable import posix_path_from, relative_path


def path_in_record(path: Path, root: Path) -> str:
    """The path from the record's root.

    Links inside the record are not followed, since a file is known by the link's name.
    """
    absolute = Path(os.path.abspath(path))
    if not absolute.is_relative_to(root):
        absolute = absolute.resolve()
    return posix_path_from(root, absolute)


def shown_path(path: Path) -> str:
    """The path from the current folder, as the user would type it."""
    return relative_path(path)


def chosen_paths(paths: Iterable[Path], root: Path, is_known: Callable[[str], bool]) -> list[str]:
    """Each file or folder, from the root. One that is not on disk must at least be known."""
    chosen = []
    for path in paths:
        from_root = path_in_record(path, root)
        if not os.path.lexists(path) and not is_known(from_root):
            raise UsageError(f"there is no file or folder {path}", field="paths")
        if from_root.startswith("../") or os.path.isabs(from_root):
            raise UsageError(f"{path} is outside the record in {root}", field="paths")
        chosen.append(from_root)
    return chosen


def is_under(file: str, chosen: Sequence[str]) -> bool:
    """Whether the file is one of the chosen paths, or lies in one."""
    return any(path in (".", file) or file.startswith(f"{path}/") for path in chosen)
