"""Replacing files so that each is at every moment wholly old or wholly new."""

import contextlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from record.model.errors import RecordError
from record.store.portable import move_over

# Of more files than this, the new ones are not forced to disk, since that would slow an import.
_MOST_NEW_FILES_SYNCED = 50


class _Staged(NamedTuple):
    temporary: Path
    target: Path


def write_all(
    files: dict[Path, bytes], still_wanted: Callable[[Path], None] = lambda _: None
) -> None:
    """Nothing is replaced until all are on disk.

    `still_wanted` may raise to stop. It is asked about every file before any is replaced, and about
    each again just before its turn.
    """
    staged: dict[Path, _Staged] = {}
    path = Path()
    try:
        for path, data in files.items():
            staged[path] = _staging_for(path)
            _write_aside(staged[path], data, sync_if_new=len(files) <= _MOST_NEW_FILES_SYNCED)
        if len(files) > 1:
            for path in files:
                still_wanted(path)
        for path in files:
            still_wanted(path)
            move_over(staged[path].temporary, staged[path].target)
            del staged[path]
    except OSError as error:
        raise RecordError(
            f"{path} cannot be written, and is left as it was: {error.strerror or error}"
        ) from None
    finally:
        for leftover in staged.values():
            with contextlib.suppress(OSError):
                leftover.temporary.unlink()


def _staging_for(path: Path) -> _Staged:
    target = path
    if path.is_symlink():
        # The file that it points at is replaced, so that a link stays a link.
        target = Path(os.path.realpath(path))
    # The name is random, so that two writers never stage to one file.
    temporary = target.with_name(f".record-{os.urandom(8).hex()}.tmp")
    return _Staged(temporary, target)


def _write_aside(staged: _Staged, data: bytes, *, sync_if_new: bool) -> None:
    exists = staged.target.exists()
    if exists and not os.access(staged.target, os.W_OK):
        raise PermissionError(0, "it is read-only")
    staged.target.parent.mkdir(parents=True, exist_ok=True)
    with staged.temporary.open("xb") as file:
        file.write(data)
        if exists or sync_if_new:
            file.flush()
            os.fsync(file.fileno())
    if exists:
        shutil.copymode(staged.target, staged.temporary)
