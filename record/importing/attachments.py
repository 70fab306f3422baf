"""The PDF that a bibliography's `file` field names."""

import os
import re
from pathlib import Path

# Zotero and JabRef write `title:path:type`, with a backslash before a colon or semicolon within a part.
_PDF = re.compile(
    r"(?:^|(?<!\\)[:;])((?:[A-Za-z]:(?=[\\/]))?(?:[^:;\\]|\\.)+?\.pdf)(?=$|[:;])", re.I
)


def attached_pdf(field: str, bibliography: Path, root: Path) -> str:
    """The first that is on this machine; from the record's root if it lies within."""
    for name in (re.sub(r"\\([:;\\])", r"\1", one) for one in _PDF.findall(field[:5000])):
        for folder in (bibliography.parent, root):
            if os.path.isfile(path := Path(os.path.abspath(folder / os.path.expanduser(name)))):
                return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    return ""
