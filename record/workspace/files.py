"""The entry files on disk, and their digests."""

import hashlib
import operator
import os
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.syntax.decoding import UnreadableError, read_bytes
from record.workspace.cache import Cache

SETTINGS = "record.yaml"
# A file changed this recently may change again within one tick of the file system's clock.
_SETTLED_NS = 2_000_000_000


def find_root(start: Path) -> Path:
    start = start.resolve()
    if not start.exists():
        raise RecordError(f"there is no folder {start}")
    folders = [start, *start.parents]
    for marks_root in (lambda folder: (folder / SETTINGS).is_file(), lambda folder: (folder / "notes").is_dir()):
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


def signature(status: os.stat_result) -> str:
    """Empty where it cannot be trusted yet. The change time catches an edit that keeps size and modification time."""
    if os.name == "nt" or time.time_ns() - status.st_ctime_ns < _SETTLED_NS:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def scan(root: Path, cache: Cache) -> tuple[dict[str, str], dict[str, str]]:
    """The digest of each entry file, and the reason for each that cannot be read."""
    known = cache.read("files", dict[str, tuple[str, str]]) or {}
    settled, digests, unreadable, hashed = {}, {}, {}, 0
    for path, status in _walk(str(root), "notes", set()):
        if isinstance(status, str):
            unreadable[path] = status
            continue
        mark, before = signature(status), known.get(path)
        if before and before[0] == mark:
            settled[path], digests[path] = before, before[1]
            continue
        try:
            digests[path] = digest_of(read_bytes(f"{root}/{path}", ENTRY_BYTES))
        except UnreadableError as error:
            unreadable[path] = str(error)
        if mark and path in digests:
            settled[path], hashed = (mark, digests[path]), hashed + 1
    # Hashing a few files again is quicker than writing down them all.
    if hashed > len(settled) // 200:
        cache.write("files", settled)
    return digests, unreadable


def _walk(root: str, start: str, seen: set[str]) -> Iterator[tuple[str, os.stat_result | str]]:
    folders, linked = [start], list[str]()
    while folders or linked:
        # Linked folders come last, so that a file reached both ways has its plain path.
        folder = (folders or linked).pop()
        real = os.path.realpath(f"{root}/{folder}")
        if real in seen or (folder != start and os.path.commonpath([real, root]) == real):
            continue
        seen.add(real)
        try:
            with os.scandir(real) as listing:
                children = sorted(listing, key=operator.attrgetter("name"))
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                yield folder, f"the folder cannot be read: {error.strerror}"
            continue
        for child in children:
            if (name := child.name)[0] in "._":
                continue
            path, is_entry = f"{folder}/{name}", name.lower().endswith((".yaml", ".yml"))
            try:
                status = child.stat()
            except OSError as error:
                if is_entry:
                    yield path, f"the file cannot be read: {error.strerror}"
                continue
            if stat.S_ISDIR(status.st_mode):
                (linked if child.is_symlink() else folders).append(path)
            elif is_entry:
                yield path, status if stat.S_ISREG(status.st_mode) else "this is not a regular file; remove it"
