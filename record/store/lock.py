"""The lock that makes the writers of one folder take turns."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from record.model.errors import RecordError

# Each folder that is locked in this process, with the thread that holds it.
_holders: dict[Path, int] = {}


@contextlib.contextmanager
def lock_on(folder: Path) -> Iterator[None]:
    """Waits until no other writer holds the folder. A process that dies gives up its lock."""
    folder = folder.resolve()
    if _holders.get(folder) == threading.get_ident():
        raise RecordError(
            f"a transaction on {folder} is still open; end it before you start another"
        )
    with _system_lock(folder):
        _holders[folder] = threading.get_ident()
        try:
            yield
        finally:
            del _holders[folder]


if sys.platform == "win32":
    from filelock import FileLock

    def _system_lock(folder: Path) -> contextlib.AbstractContextManager[object]:
        """Windows cannot lock a folder, so the lock is a file in it."""
        return FileLock(folder / ".record-lock")

else:
    import fcntl

    @contextlib.contextmanager
    def _system_lock(folder: Path) -> Iterator[None]:
        """The folder itself is locked.

        Every writer therefore finds the same lock, whatever its user or environment, and there is
        no lock file to be cleaned away, committed or published.
        """
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            # A forked process shares the descriptor, so closing it would not be enough.
            fcntl.flock(descriptor, fcntl.LOCK_UN)
            os.close(descriptor)
