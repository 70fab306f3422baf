"""Replacing files so that each is at every moment wholly old or wholly new."""

import contextlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from record.model.errors import RecordError

_FEW = 50


def write_all(
    files: dict[Path, bytes], still_wanted: Callable[[Path], None] = lambda _: None
) -> None:
    """Nothing is replaced until all are on disk. `still_wanted` may raise to stop, and is asked just before each."""
    staged: dict[Path, tuple[Path, Path]] = {}
    path = Path()
    try:
        for path, data in files.items():
            # A link stays a link.
            target = Path(os.path.realpath(path)) if path.is_symlink() else path
            staged[path] = _temporary_beside(target), target
            _stage(*staged[path], data, durable=len(files) <= _FEW)
        for path in staged if len(staged) > 1 else ():
            still_wanted(path)
        for path in list(staged):
            still_wanted(path)
            os.replace(*staged[path])
            del staged[path]
    except OSError as error:
        raise RecordError(
            f"{path} cannot be written, and is left as it was: {error.strerror or error}"
        ) from None
    finally:
        for temporary, _ in staged.values():
            with contextlib.suppress(OSError):
                temporary.unlink()


def _temporary_beside(target: Path) -> Path:
    """The name is random, so that two writers never stage to one file."""
    return target.with_name(f".record-{os.urandom(8).hex()}.tmp")


def _stage(temporary: Path, target: Path, data: bytes, durable: bool) -> None:
    exists = target.exists()
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(0, "it is read-only")
    target.parent.mkdir(parents=True, exist_ok=True)
    with temporary.open("xb") as file:
        file.write(data)
        if exists or durable:
            file.flush()
            os.fsync(file.fileno())
    if exists:
        shutil.copymode(target, temporary)
