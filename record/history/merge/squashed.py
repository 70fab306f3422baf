"""Knowing what both sides have from one source, after a squash or a cherry-pick.

Those copy a branch's work without a merge, so git's base lacks it, and each side seems to have
added it. For such a file, the version that was copied is the true base.
"""

from collections import Counter

from record.engine.entryfile import read_entry
from record.engine.loader import with_files
from record.engine.snapshot import Snapshot
from record.history.merge.files import merge_entry
from record.history.merge.numbering import Sides
from record.model.entries import Entry
from record.store.files import SETTINGS
from record.store.gitlog import GitLog

# Of each side's versions of a file, this many of the latest are compared.
_MOST_VERSIONS = 30

# The blobs that each file has had on one side since the base, newest first.
_Blobs = dict[str, list[str]]


def with_what_was_copied(
    git: GitLog, sides: Sides, *, bases: list[str], ours: list[str], theirs: str
) -> Snapshot:
    """The base, with each file as it was when one side's version went into the other side."""
    since_the_base = [f"^{base}" for base in bases if base]
    our_blobs = _blobs_by_path(git, [*ours, *since_the_base])
    their_blobs = _blobs_by_path(git, [theirs, *since_the_base])
    paths = sorted(our_blobs.keys() & their_blobs.keys())
    wanted: list[str] = []
    for path in paths:
        wanted += our_blobs[path] + their_blobs[path]
    contents = git.blobs(wanted)

    copies = {}
    for path in paths:
        our_versions = [contents[blob] for blob in our_blobs[path]]
        their_versions = [contents[blob] for blob in their_blobs[path]]
        if copy := _File(sides, path).latest_copy(our_versions, their_versions):
            copies[path] = copy
    if not copies:
        return sides.base
    base = with_files(sides.base, copies)
    return with_files(base, dict.fromkeys(_left_behind(base, list(copies))))


def _left_behind(base: Snapshot, copies: list[str]) -> list[str]:
    """The files of the entries that the copied work renamed, or combined into another."""
    paths = []
    for path in copies:
        for alias in base.files[path].outline.aliases:
            if source := base.by_id.get(alias):
                paths.append(source.path)
    return paths


def _blobs_by_path(git: GitLog, revisions: list[str]) -> _Blobs:
    blobs: _Blobs = {}
    for change in git.changes(revisions):
        if not change.new_blob or change.path == SETTINGS:
            continue
        versions = blobs.setdefault(change.path, [])
        if change.new_blob not in versions and len(versions) < _MOST_VERSIONS:
            versions.append(change.new_blob)
    return blobs


class _File:
    """One file that both sides have changed."""

    def __init__(self, sides: Sides, path: str) -> None:
        self._sides = sides
        self._path = path
        source = sides.base.files.get(path)
        self._base = sides.base.read(source) if source else b""

    def latest_copy(self, ours: list[bytes], theirs: list[bytes]) -> bytes | None:
        """The latest version of either side that the other took in."""
        copies = []
        for originals, receivers in ((ours, theirs), (theirs, ours)):
            if copy := self._latest_taken_in(originals, receivers):
                copies.append(copy)
        # Where each side took in a version of the other's, the fuller one came last.
        return max(copies, key=len, default=None)

    def _latest_taken_in(self, originals: list[bytes], receivers: list[bytes]) -> bytes | None:
        for original in originals:
            if original == self._base:
                # What lies behind this is older than the base.
                return None
            is_copied = any(self._has_taken_in(receiver, original) for receiver in receivers)
            if is_copied and self._is_on_both_sides(original):
                return original
        return None

    def _has_taken_in(self, receiver: bytes, original: bytes) -> bool:
        """Whether merging the original into the receiver would change nothing."""
        if receiver == original:
            return True
        new_lines = Counter(original.splitlines()) - Counter(self._base.splitlines())
        if not self._base or not new_lines or not new_lines <= Counter(receiver.splitlines()):
            return False
        versions = (self._base, receiver, original)
        entries = [self._entry_in(data) for data in versions]
        if not all(entries) or len({entry.id for entry in entries if entry}) > 1:
            return False
        merged = merge_entry(self._path, versions, self._sides.base.registry)
        return not merged.conflicts and merged.data == receiver

    def _is_on_both_sides(self, data: bytes) -> bool:
        """Two people may each start the same placeholder, and make different things of it."""
        entry = self._entry_in(data)
        if not entry or entry.is_placeholder:
            return False
        in_the_base = self._sides.base.by_id.get(entry.id)
        if in_the_base and in_the_base.path != self._path:
            return False
        return bool(self._sides.ours.resolve(entry.id) and self._sides.theirs.resolve(entry.id))

    def _entry_in(self, data: bytes) -> Entry | None:
        file = read_entry(data, self._sides.base.registry)
        return None if file.is_damaged else file.entry
