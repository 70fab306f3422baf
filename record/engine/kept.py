"""A snapshot's index and tables, kept between runs. The next run starts from them, and from the files that differ."""

from collections.abc import Callable, Mapping, Sequence

import msgspec

from record.engine.index import Index, Source
from record.engine.memo import Cells, Memo, TrackingMemo
from record.engine.sets import Packed
from record.engine.snapshot import Setting, Snapshot
from record.store.cache import Cache

# The working tree and git's index are kept apart, since under autocrlf they share no file's bytes.
ON_DISK, STAGED = "disk", "staged"
# Rough weights: reading a file counts as 30 values, and keeping is worth it after one value to 8 files.
_VALUES_A_FILE, _FILES_A_VALUE = 30, 8
# Past this share of the files, starting afresh is quicker than following what changed.
_MOST_CHANGED = 0.25


class _Kept(msgspec.Struct, array_like=True):
    settings: bytes
    sources: list[Source]
    # None after a run that may have been the only one.
    postings: Packed | None
    readers: Packed
    # The subjects that are due, and the cells.
    tables: dict[str, tuple[set[str], bytes]]


def resumed(
    setting: Setting,
    names: Sequence[str],
    digests: Mapping[str, str],
    read: Callable[[dict[str, str]], list[Source]],
    *,
    may_be_the_only_run: bool = False,
) -> Snapshot:
    """The record of these files. It starts from the first of `names` that is near enough.

    `read` is given the digests, by path, of the files that no kept snapshot has. With `may_be_the_only_run`, as for a
    check in CI, a start from nothing keeps only the outlines, since only a later run could use the rest.
    """
    known: dict[str, Source] = {}
    for kept in filter(None, (setting.cache.read(name, _Kept) for name in names)):
        held = {source.path: source.digest for source in kept.sources}
        differing = {path for path, digest in digests.items() if held.get(path) != digest} | (
            held.keys() - digests.keys()
        )
        if len(differing) <= max(_MOST_CHANGED * len(digests), 10):
            changes: dict[str, Source | None] = dict.fromkeys(differing)
            changes |= {
                one.path: one
                for one in read({path: digests[path] for path in differing if path in digests})
            }
            record = _restored(setting, kept).changed(changes)
            record.memo.effort = _VALUES_A_FILE * len(changes)
            return record
        known |= {
            source.path: source
            for source in kept.sources
            if digests.get(source.path) == source.digest
        }
    sources = [
        *known.values(),
        *read({path: digest for path, digest in digests.items() if path not in known}),
    ]
    record = Snapshot(setting, Index.of(sources), Memo() if may_be_the_only_run else TrackingMemo())
    record.memo.effort = _VALUES_A_FILE * len(sources)
    return record


def is_anything_kept(cache: Cache) -> bool:
    return any(map(cache.holds, (ON_DISK, STAGED)))


def as_kept(record: Snapshot, name: str) -> Snapshot | None:
    """Another snapshot of this record, as it was kept."""
    kept = record.cache.read(name, _Kept)
    return _restored(record.setting, kept) if kept else None


def keep(record: Snapshot, name: str | None = None) -> None:
    """Only when that saves the next run more than it costs."""
    memo, name = record.memo, record.kept_as if name is None else name
    is_worth_it = memo.effort * _FILES_A_VALUE > len(record.index.files)
    if name and is_worth_it and record.cache.prepare():
        record.cache.write(name, lambda: _packed(record, memo))
        memo.effort = 0


def _restored(setting: Setting, kept: _Kept) -> Snapshot:
    """What was worked out under other settings is dropped."""
    memo = TrackingMemo()
    if kept.settings == setting.text:
        memo = TrackingMemo(kept.readers)
        memo.tables = {
            name: Cells(due, packed, may_have_been_read=True)
            for name, (due, packed) in kept.tables.items()
        }
    return Snapshot(setting, Index.of(kept.sources, kept.postings), memo)


def _packed(record: Snapshot, memo: Memo) -> _Kept:
    tables = {
        name: (cells.due, cells.packed or msgspec.msgpack.encode(cells.by_subject or {}))
        for name, cells in memo.tables.items()
        if memo.is_tracking
    }
    sources = [source.to_keep() for source in record.index.files.values()]
    postings = record.index.pack_postings() if memo.is_tracking else None
    return _Kept(record.setting.text, sources, postings, memo.pack_readers(), tables)
