"""The entry files on disk, and their digests."""

import hashlib
import operator
import os
import stat
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.store.cache import Cache
from record.syntax.decoding import UnreadableError, read_bytes

SETTINGS = "record.yaml"
# A file changed this recently may change again within one tick of the file system's clock.
_SETTLED_NS = 2_000_000_000
_SIGNS_OF_CHANGE = operator.attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")


def find_root(start: Path) -> Path:
    start = start.resolve()
    if not start.exists():
        raise RecordError(f"there is no folder {start}")
    folders = [start, *start.parents]
    for marks_root in (
        lambda folder: (folder / SETTINGS).is_file(),
        lambda folder: (folder / "notes").is_dir(),
    ):
        if root := next(filter(marks_root, folders), None):
            return root
    raise RecordError(
        f"no record here: neither {start} nor a folder above holds {SETTINGS} or notes/. Run `record init`."
    )


def is_entry_path(path: str) -> bool:
    is_hidden = "/." in path or "/_" in path
    return path.startswith("notes/") and not is_hidden and path.lower().endswith((".yaml", ".yml"))


def digest_of(data: bytes) -> str:
    """The name that git gives these bytes, so that the index and the working tree share one cache."""
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def signature(status: os.stat_result, now: int) -> int:
    """Zero where it cannot be trusted yet. The change time catches an edit that keeps size and modification time."""
    return (
        hash(_SIGNS_OF_CHANGE(status))
        if now - status.st_ctime_ns >= _SETTLED_NS and os.name != "nt"
        else 0
    )


def scan(
    root: Path, cache: Cache, read_ahead: Callable[[list[str]], Mapping[str, str]] = lambda _: {}
) -> tuple[dict[str, str], dict[str, str]]:
    """The digest of each entry file, and the reason for each that cannot be read.

    `read_ahead` is told which files must be read. If it reads some for its own ends, it gives their digests.
    """
    known = cache.read("files", dict[str, tuple[int, str]]) or {}
    marks, unreadable = _walk(str(root))
    digests = {
        path: before[1]
        for path, mark in marks.items()
        if (before := known.get(path)) and before[0] == mark
    }
    unknown = [path for path in marks if path not in digests] if len(digests) < len(marks) else []
    digests |= read_ahead(unknown)
    for path in (one for one in unknown if one not in digests):
        try:
            digests[path] = digest_of(read_bytes(f"{root}/{path}", ENTRY_BYTES))
        except UnreadableError as error:
            unreadable[path] = str(error)
    # Hashing a few files again is quicker than writing down them all.
    if sum(1 for path in unknown if marks[path] and path in digests) > len(digests) // 200:
        cache.write(
            "files",
            {path: (marks[path], digest) for path, digest in digests.items() if marks[path]},
        )
    return digests, unreadable


def _walk(root: str) -> tuple[dict[str, int], dict[str, str]]:
    """The signature of each entry file, and the reason for each that cannot be looked at."""
    marks, unreadable, now = dict[str, int](), dict[str, str](), time.time_ns()
    folders, linked, seen = ["notes"], list[str](), set[str]()
    while folders or linked:
        # Linked folders come last, so that a file reached both ways has its plain path.
        folder = (folders or linked).pop()
        real = os.path.realpath(f"{root}/{folder}")
        if real in seen or (folder != "notes" and os.path.commonpath([real, root]) == real):
            continue
        seen.add(real)
        try:
            with os.scandir(real) as listing:
                children = [child for child in listing if child.name[0] not in "._"]
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                unreadable[folder] = f"the folder cannot be read: {error.strerror}"
            continue
        inner = []
        for child in children:
            path = f"{folder}/{child.name}"
            is_entry = path.endswith(".yaml") or is_entry_path(path)
            try:
                status = child.stat()
            except OSError as error:
                if is_entry:
                    unreadable[path] = f"the file cannot be read: {error.strerror}"
                continue
            if is_entry and stat.S_ISREG(status.st_mode):
                marks[path] = signature(status, now)
            elif stat.S_ISDIR(status.st_mode):
                inner.append((path, child.is_symlink()))
            elif is_entry:
                unreadable[path] = "this is not a regular file; remove it"
        for path, is_link in sorted(inner):
            (linked if is_link else folders).append(path)
    return marks, unreadable
