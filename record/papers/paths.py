"""Where a work's paper is.

The hook asks this of papers that it need not open, so this module imports nothing slow.
"""

import os
from pathlib import Path


def path_of_paper(root: Path, file: str) -> Path:
    """The path for a work's `file`, which may be relative to the record's root or start with ~."""
    # The system refuses a path that holds a zero byte.
    return root / os.path.expanduser(file.replace("\0", ""))
