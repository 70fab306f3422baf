"""What Windows does differently with files."""

import os
import time
from pathlib import Path

IS_WINDOWS = os.name == "nt"
# The seconds to wait before each new try at a file that another program has open.
_PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0)


def relative_path(path: str | Path, start: str | Path = ".") -> str:
    """The way from `start`. There is none to another drive, so that path is given in full."""
    try:
        return os.path.relpath(path, start)
    except ValueError:
        return os.path.abspath(path)


def posix_path_from(root: Path, path: str | Path) -> str:
    """The same with forward slashes, as a record names its files on every system."""
    return Path(relative_path(path, root)).as_posix()


def changed_at(status: os.stat_result) -> int | None:
    """When a file last changed, by a time that no program can set back.

    Windows has no such time, and gives that of the file's creation in its place.
    """
    if IS_WINDOWS:
        return None
    return status.st_ctime_ns


def move_over(source: str | Path, target: str | Path) -> None:
    """Renames a file, in place of any other. Windows refuses while either of them is open.

    That is mostly for a moment, by a virus scanner or an indexer, so it is tried again.
    """
    for pause in _PAUSES:
        try:
            os.replace(source, target)
            return
        except PermissionError:
            if not IS_WINDOWS:
                raise
        time.sleep(pause)
    raise PermissionError(0, "another program has it open, or it is protected", str(target))
