"""Files that were dropped on the desk, from their arrival until they are imported."""

import filecmp
import re
import secrets
import shutil
import tempfile
from pathlib import Path

from record.model.errors import RecordError
from record.model.limits import MEGABYTE, UPLOAD_BYTES
from record.store.atomic import write_all

PAPERS = "papers"
# The file ignores itself too, so that dropping a paper leaves nothing to commit but its work.
_IGNORE_PAPERS = b"# Papers are seldom yours to publish.\n*.pdf\n/.gitignore\n"
# What some file system does not allow in a name.
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_LONGEST_STEM_BYTES = 150
_LONGEST_SUFFIX = 12


class Uploads:
    """Each lies in a temporary folder of its own, and the page knows it by a token."""

    def __init__(self) -> None:
        self._paths: dict[str, Path] = {}

    def begin(self, name: str) -> tuple[str, Path]:
        """The token of a new upload, and the path to which to write it."""
        token = secrets.token_hex(8)
        path = Path(tempfile.mkdtemp(prefix="record-desk-"), _fit_name(name))
        self._paths[token] = path
        return token, path

    def path_of(self, token: str) -> Path:
        if token not in self._paths:
            raise RecordError("that file did not arrive; drop it again")
        return self._paths[token]

    def discard(self, token: str) -> None:
        if path := self._paths.pop(token, None):
            shutil.rmtree(path.parent, ignore_errors=True)

    def close(self) -> None:
        for token in list(self._paths):
            self.discard(token)


def refuse_too_large(name: str, size: int) -> None:
    if size > UPLOAD_BYTES:
        limit = UPLOAD_BYTES // MEGABYTE
        raise RecordError(f"“{name}” is larger than the limit of {limit} MB for a dropped file")


def put_among_papers(root: Path, upload: Path) -> tuple[Path, bool]:
    """Where the PDF now is, and whether it is new there. No other file is ever replaced."""
    folder = root / PAPERS
    _have_git_ignore_papers(folder)
    path = folder / upload.name
    number = 1
    while path.exists() or path.is_symlink():
        if path.is_file() and filecmp.cmp(path, upload, shallow=False):
            return path, False
        number += 1
        path = folder / f"{upload.stem}-{number}.pdf"
    shutil.move(upload, path)
    return path, True


def _have_git_ignore_papers(folder: Path) -> None:
    """A .gitignore of the user's own is their decision, and is left as it is."""
    ignore_file = folder / ".gitignore"
    if not ignore_file.exists():
        write_all({ignore_file: _IGNORE_PAPERS})


def _fit_name(name: str) -> str:
    """The name comes from the browser, and so is never itself a path."""
    fit = Path(_UNFIT_FOR_A_NAME.sub("-", name).strip(". ") or "file")
    stem = fit.stem.encode(errors="replace")[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return stem + fit.suffix.lower()[:_LONGEST_SUFFIX]
