"""The files that no output may replace: the entries, record.yaml and the papers."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from record.engine.snapshot import Snapshot
from record.model.errors import UsageError
from record.papers.paths import path_of_paper
from record.store.files import SETTINGS, is_record_file

# A file's device and number, which are the same by every path, link and letter case.
_Identity = tuple[int, int]


def refuse_protected(record: Snapshot, paths: Collection[Path]) -> None:
    """Raises if writing to any of the paths would replace such a file, or make a new entry."""
    existing = {}
    for path in paths:
        if _is_named_like_a_record_file(record.root, path):
            raise _refusal(path, "part of the record")
        if identity := _identity(path):
            existing[identity] = path
    if not existing:
        return
    for file, description in _protected_files(record):
        identity = _identity(file)
        if identity in existing:
            raise _refusal(existing[identity], description)


def _protected_files(record: Snapshot) -> Iterator[tuple[Path, str]]:
    for file in (SETTINGS, *record.files):
        yield record.root / file, "part of the record"
    for work in record.works():
        if work.file:
            yield path_of_paper(record.root, work.file), f"the paper of {work.id}"


def _is_named_like_a_record_file(root: Path, path: Path) -> bool:
    """Of this record or another, in any letter case, since a clone may be on a disk with none."""
    for spelling in {Path(os.path.abspath(path)), Path(os.path.realpath(path))}:
        for folder in spelling.parents:
            is_a_record_file = is_record_file(spelling.relative_to(folder).as_posix().lower())
            if is_a_record_file and (folder == root or os.path.isfile(folder / SETTINGS)):
                return True
    return False


def _identity(path: Path) -> _Identity | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _refusal(path: Path, description: str) -> UsageError:
    return UsageError(f"{path} is {description}; write to another file", field="output")
