"""Where a work's paper is, and whether it has changed.

The hook asks this of papers that it need not open, so this module imports nothing slow.
"""

import hashlib
import os
import time
from pathlib import Path

from record.model.limits import PAPER_BYTES
from record.store.files import signature


def path_of_paper(root: Path, file: str) -> Path:
    """The path for a work's `file`, which may be relative to the record's root or start with ~."""
    # The system refuses a path that holds a zero byte.
    return root / os.path.expanduser(file.replace("\0", ""))


def version_of_paper(path: Path) -> str:
    """Text that changes whenever the file changes, appears or goes."""
    if not os.path.isfile(path):
        return "missing"
    try:
        status = path.stat()
        if file_signature := signature(status, time.time_ns()):
            return str(file_signature)
        if status.st_size > PAPER_BYTES:
            return "too large"
        # Its times cannot be trusted, so only its bytes can tell.
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"
