"""The files that `mentions_in` names. They are no part of the record, and are only read."""

import glob
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from record.model.limits import ENTRY_BYTES, too_large
from record.store.files import is_record_file
from record.store.git import Git
from record.syntax.decoding import UnreadableError, decode, read_bytes, with_unix_line_ends


class OtherFiles(NamedTuple):
    # By path from the record's root.
    texts: dict[str, str]
    # Why each of the rest could not be read, by path.
    unreadable: dict[str, str]
    # The globs that name no file.
    unmatched: list[str]


def read_other_files(root: Path, globs: Iterable[str], staged_in: Git | None = None) -> OtherFiles:
    """With `staged_in`, the files are as they would be committed, and any other is left out."""
    files = OtherFiles(texts={}, unreadable={}, unmatched=[])
    paths: set[str] = set()
    for pattern in globs:
        named = _files_named(root, pattern)
        if not named:
            files.unmatched.append(pattern)
        paths.update(path for path in named if not is_record_file(path))

    staged = staged_in.staged_files(paths) if staged_in else {}
    for path in sorted(staged if staged_in else paths):
        try:
            files.texts[path] = _text_of(root / path, staged.get(path))
        except UnreadableError as error:
            files.unreadable[path] = str(error)
    return files


def _files_named(root: Path, pattern: str) -> list[str]:
    """As in a shell, a star passes over hidden names, and so keeps out of .git and the cache."""
    paths = map(Path, glob.glob(pattern, root_dir=root, recursive=True))
    return [path.as_posix() for path in paths if (root / path).is_file()]


def _text_of(file: Path, staged: bytes | None) -> str:
    # Git holds only where a link points, so a linked file is judged as it is on disk.
    if staged is None or file.is_symlink():
        return with_unix_line_ends(decode(read_bytes(file, ENTRY_BYTES)))
    if len(staged) > ENTRY_BYTES:
        raise UnreadableError(too_large(ENTRY_BYTES))
    return with_unix_line_ends(decode(staged))
