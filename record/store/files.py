"""The entry files on disk, and their digests."""

import hashlib
import os
import stat
import time
from pathlib import Path

from record.model.errors import RecordError
from record.model.limits import ENTRY_BYTES
from record.store.cache import Cache
from record.store.portable import changed_at
from record.syntax.decoding import UnreadableError, read_bytes

SETTINGS = "record.yaml"
# A file changed this recently may change again within one tick of the file system's clock.
_SETTLED_NS = 2_000_000_000
# Hashing up to this share of the files again is quicker than saving the digests of them all.
_MOST_UNSAVED_SHARE = 0.005


def find_root(start: Path) -> Path:
    """The nearest folder at or above `start` that holds record.yaml, or failing that notes/."""
    start = start.resolve()
    if not start.exists():
        raise RecordError(f"there is no folder {start}")
    folders = [start, *start.parents]
    for folder in folders:
        if (folder / SETTINGS).is_file():
            return folder
    for folder in folders:
        if (folder / "notes").is_dir():
            return folder
    raise RecordError(
        f"no record here: neither {start} nor a folder above holds {SETTINGS} or notes/. "
        "Start one with `record init`, or in a browser with `record desk`."
    )


def is_entry_path(path: str) -> bool:
    is_hidden = "/." in path or "/_" in path
    return path.startswith("notes/") and not is_hidden and path.lower().endswith((".yaml", ".yml"))


def is_record_file(path: str) -> bool:
    return is_entry_path(path) or path == SETTINGS


def digest_of(data: bytes) -> str:
    """Git's name for these bytes, so that commits and the working tree share one cache."""
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def signature(status: os.stat_result, now: int) -> int:
    """A number that changes whenever the file does, or zero if no such number can be trusted.

    The change time catches an edit that keeps the size and the modification time.
    """
    changed = changed_at(status)
    if changed is None or now - changed < _SETTLED_NS:
        return 0
    return hash((status.st_size, status.st_mtime_ns, changed, status.st_ino))


def scan(root: Path, cache: Cache) -> tuple[dict[str, str], dict[str, str]]:
    """The digest of each entry file, and the reason for each that cannot be read, by path."""
    listing = _Listing(str(root))
    known = cache.read("files", dict[str, tuple[int, str]]) or {}
    digests = {}
    unsaved = 0
    for path, file_signature in listing.signatures.items():
        before = known.get(path)
        if before and before[0] == file_signature:
            digests[path] = before[1]
            continue
        try:
            digests[path] = digest_of(read_bytes(f"{root}/{path}", ENTRY_BYTES))
        except UnreadableError as error:
            listing.unreadable[path] = str(error)
            continue
        if file_signature:
            unsaved += 1
    if unsaved > len(digests) * _MOST_UNSAVED_SHARE:
        _save_digests(cache, digests, listing.signatures)
    return digests, listing.unreadable


def _save_digests(cache: Cache, digests: dict[str, str], signatures: dict[str, int]) -> None:
    trusted = {}
    for path, digest in digests.items():
        if signatures[path]:
            trusted[path] = (signatures[path], digest)
    cache.write("files", trusted)


class _Listing:
    """The entry files under notes/, with links followed."""

    def __init__(self, root: str) -> None:
        self.signatures: dict[str, int] = {}
        # Why each file or folder cannot be looked at.
        self.unreadable: dict[str, str] = {}
        self._root = root
        self._now = time.time_ns()
        self._plain_folders = ["notes"]
        self._linked_folders: list[str] = []
        self._visited: set[str] = set()
        while self._plain_folders or self._linked_folders:
            # Linked folders come last, so that a file reached both ways has its plain path.
            pending = self._plain_folders or self._linked_folders
            self._visit(pending.pop())

    def _visit(self, folder: str) -> None:
        real = os.path.realpath(f"{self._root}/{folder}")
        leads_above_the_record = Path(self._root).is_relative_to(real)
        if real in self._visited or (folder != "notes" and leads_above_the_record):
            return
        self._visited.add(real)
        try:
            with os.scandir(real) as listing:
                children = [child for child in listing if child.name[0] not in "._"]
        except FileNotFoundError:
            return
        except OSError as error:
            self.unreadable[folder] = f"the folder cannot be read: {error.strerror}"
            return
        for path, is_link in sorted(self._note_files(folder, children)):
            if is_link:
                self._linked_folders.append(path)
            else:
                self._plain_folders.append(path)

    def _note_files(self, folder: str, children: list[os.DirEntry[str]]) -> list[tuple[str, bool]]:
        """Returns the folders among the children, each with whether it is a link."""
        subfolders = []
        for child in children:
            path = f"{folder}/{child.name}"
            # The first test is only a short cut for the usual case.
            is_entry = path.endswith(".yaml") or is_entry_path(path)
            try:
                status = child.stat()
            except OSError as error:
                if is_entry:
                    self.unreadable[path] = f"the file cannot be read: {error.strerror}"
                continue
            if is_entry and stat.S_ISREG(status.st_mode):
                self.signatures[path] = signature(status, self._now)
            elif stat.S_ISDIR(status.st_mode):
                subfolders.append((path, child.is_symlink()))
            elif is_entry:
                self.unreadable[path] = "this is not a regular file; remove it"
        return subfolders
