"""Saving a snapshot in the cache, so that the next run works out only what its changes touch.

The outlines, the link index and the tables are one value, which is read whole and so is always of
one moment. The log of reads is a table of its own, which that value names.
"""

import contextlib
from collections.abc import Callable, Mapping, Sequence

import msgspec

from record.engine.index import Index, Source
from record.engine.memo import Cells, Memo
from record.engine.readlog import ReadLog
from record.engine.snapshot import Context, Snapshot
from record.store.cache import Cache
from record.store.readers import ReadersTable

# The working tree and git's index are saved separately, since under autocrlf their files differ.
ON_DISK = "disk"
STAGED = "staged"
# Past this share of the files, starting afresh is quicker than following what changed.
_MOST_CHANGED_SHARE = 0.25
# So many changed files are followed however small the record.
_ALWAYS_FOLLOWED = 10
# Saving rewrites the whole snapshot, so it waits until the files and cells that the next run would
# have to do again number more than this share of all the files.
_MOST_UNSAVED_SHARE = 0.015


class _SavedTable(msgspec.Struct, array_like=True):
    due: set[str]
    cells: bytes


class _Saved(msgspec.Struct, array_like=True):
    settings_text: bytes
    sources: list[Source]
    # The rest is empty if only the outlines were saved.
    postings: dict[str, bytes] = {}
    tables: dict[str, _SavedTable] = {}
    readers_table: str = ""
    papers: dict[str, str] = {}


def resume(
    context: Context,
    cache_names: Sequence[str],
    digests: Mapping[str, str],
    parse: Callable[[dict[str, str]], list[Source]],
    *,
    may_be_the_only_run: bool = False,
) -> Snapshot:
    """The record of these files, starting from the first saved snapshot that is near enough.

    `parse` is given the digests, by path, of the files that no saved snapshot has. With
    `may_be_the_only_run`, as for a check in CI, a start from nothing logs no reads, since only a
    later run could use them.
    """
    reusable: dict[str, Source] = {}
    for name in cache_names:
        saved = context.cache.read(name, _Saved)
        if not saved:
            continue
        saved_digests = {source.path: source.digest for source in saved.sources}
        new = {
            path: digest for path, digest in digests.items() if saved_digests.get(path) != digest
        }
        deleted = saved_digests.keys() - digests.keys()
        if len(new) + len(deleted) <= max(_MOST_CHANGED_SHARE * len(digests), _ALWAYS_FOLLOWED):
            changes: dict[str, Source | None] = dict.fromkeys(deleted)
            changes.update({source.path: source for source in parse(new)})
            record = _restore(context, saved).changed(changes)
            record._memo.unsaved = len(changes)
            return record
        for source in saved.sources:
            if digests.get(source.path) == source.digest:
                reusable[source.path] = source
    new = {path: digest for path, digest in digests.items() if path not in reusable}
    sources = [*reusable.values(), *parse(new)]
    memo = Memo() if may_be_the_only_run else Memo.tracking()
    memo.unsaved = len(sources)
    return Snapshot(context, Index.of(sources), memo)


def is_anything_saved(cache: Cache) -> bool:
    return cache.holds(ON_DISK) or cache.holds(STAGED)


def saved_snapshot(record: Snapshot, cache_name: str) -> Snapshot | None:
    """Another snapshot of the same record, as it was saved."""
    saved = record.cache.read(cache_name, _Saved)
    if not saved:
        return None
    return _restore(record._context, saved)


def save(record: Snapshot, cache_name: str | None = None) -> None:
    """Saves a snapshot, unless little of it is new. By default it goes where it was loaded from."""
    if cache_name is None:
        cache_name = record._cache_name
    memo = record._memo
    most_unsaved = _MOST_UNSAVED_SHARE * len(record._index.files)
    if not cache_name or memo.unsaved <= most_unsaved or not record.cache.prepare():
        return
    # A file name or a text that is not valid Unicode cannot be encoded.
    with contextlib.suppress(UnicodeError):
        record.cache.write(cache_name, _to_save(record, cache_name))
    memo.unsaved = 0


def _to_save(record: Snapshot, cache_name: str) -> _Saved:
    """Tables are of no use without the log of what they read, so that is saved first."""
    memo = record._memo
    sources = [source.for_the_cache() for source in record._index.files.values()]
    saved = _Saved(record.settings_text, sources)
    if memo.save_log(record.cache, cache_name, is_last=True):
        assert memo.log and memo.log.saved
        saved.readers_table = memo.log.saved.name
        saved.papers = memo.papers
        saved.postings = record._index.encoded_postings()
        for name, cells in memo.tables.items():
            encoded = cells.encoded or msgspec.msgpack.encode(cells.by_subject or {})
            saved.tables[name] = _SavedTable(cells.due, encoded)
    return saved


def _restore(context: Context, saved: _Saved) -> Snapshot:
    """What was worked out under other settings is dropped."""
    memo = Memo.tracking()
    if saved.tables and saved.settings_text == context.settings_text:
        memo = Memo(ReadLog(ReadersTable(context.cache, saved.readers_table)))
        memo.papers = saved.papers
        for name, table in saved.tables.items():
            memo.tables[name] = Cells(table.due, table.cells, has_readers=True)
    record = Snapshot(context, Index.of(saved.sources, saved.postings), memo)
    return record.with_papers_as_they_are()
