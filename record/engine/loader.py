"""Loading a record from the working tree or from git, and changing files in a snapshot."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Literal

from record.engine.entries import EntryStore
from record.engine.index import Index, Source
from record.engine.memo import Memo
from record.engine.outlines import read_sources, source_of, sources_from
from record.engine.saving import ON_DISK, STAGED, is_anything_saved, resume, save
from record.engine.settingsfile import read_patterns, read_settings, settings_bytes
from record.engine.snapshot import Context, Snapshot
from record.model.errors import RecordError
from record.model.findings import Span, finding_at
from record.model.limits import ENTRY_BYTES
from record.model.outline import Outline
from record.model.registry import Registry
from record.store.cache import Cache
from record.store.files import SETTINGS, digest_of, is_entry_path, scan
from record.store.git import Git, Tree
from record.syntax.decoding import UnreadableError, read_bytes

# When a loaded snapshot is saved in the cache. Unless that is now, the caller calls `keep` once it
# has worked out more. No edit follows a check, and perhaps no other run.
Saving = Literal["now", "later", "for a check"]
# Given a path and a digest, it gives the bytes with that digest which the path held.
_Read = Callable[[str, str], bytes]


def load(
    root: Path, *, in_memory: bool = False, saving: Saving = "now", cache_entries: bool = False
) -> Snapshot:
    """The record in the working tree.

    With `in_memory`, every file is read now, and later changes on disk do not matter.
    `cache_entries` is for a job that reads every entry in full, and so should parse each once.
    """
    preloaded: dict[str, bytes] = {}

    def read(path: str, digest: str) -> bytes:
        if digest in preloaded:
            return preloaded[digest]
        data = _read_if_unchanged(root, path, digest)
        if data is None:
            raise RecordError(
                f"{path} changed on disk while the command ran, and is left as it is; run it again"
            )
        return data

    context = _context_of(root, settings_bytes(root), read, cache_entries=cache_entries)
    digests, unreadable = scan(root, context.cache)
    if in_memory:
        for path, digest in digests.items():
            preloaded[digest] = read(path, digest)
    parse = partial(
        read_sources,
        fetch=partial(_fetch_each, read),
        registry=context.registry,
        entry_cache=context.cache if cache_entries else None,
    )
    is_a_check = saving == "for a check"
    record = resume(context, (ON_DISK, STAGED), digests, parse, may_be_the_only_run=is_a_check)
    if saving == "now":
        save(record, ON_DISK)
    stand_ins = {}
    for path, reason in unreadable.items():
        stand_ins[path] = _unreadable_source(path, reason, context.registry)
    record = record.changed(stand_ins)
    record._cache_name = ON_DISK
    return record


def load_tree(git: Git, tree: Tree, *, is_staged: bool = False) -> Snapshot:
    """The record that git's index or a commit holds."""
    tree = dict(tree)
    # Git holds only where a link points, so a linked file is judged as it is on disk.
    linked: dict[str, bytes] = {}
    for path in git.symlinks:
        tree.pop(path, None)
        if (git.root / path).is_file():
            data = read_bytes(git.root / path, ENTRY_BYTES)
            tree[path] = digest_of(data)
            linked[tree[path]] = data

    def read(path: str, blob: str) -> bytes:
        if blob in linked:
            return linked[blob]
        # The working tree is quicker to ask than git.
        data = _read_if_unchanged(git.root, path, blob)
        if data is None:
            return git.blobs([blob])[blob]
        return data

    def fetch(paths: dict[str, str]) -> Iterable[tuple[str, bytes]]:
        contents = git.blobs(paths.keys() - linked.keys())
        for blob in paths.keys() & linked.keys():
            contents[blob] = linked[blob]
        return contents.items()

    settings_text = b""
    if SETTINGS in tree:
        settings_text = read(SETTINGS, tree.pop(SETTINGS))
    context = _context_of(git.root, settings_text, read)
    parse = partial(read_sources, fetch=fetch, registry=context.registry)
    record = resume(context, (STAGED, ON_DISK), tree, parse)
    if is_staged:
        record._cache_name = STAGED
    elif not is_anything_saved(context.cache):
        # A commit's files are worth caching only if there is no cache yet.
        save(record, STAGED)
    return record


def empty_record(root: Path) -> Snapshot:
    """A record with no entries and the default settings, whatever the folder holds."""
    context = _context_of(root, b"", lambda path, digest: b"")
    return Snapshot(context, Index.of([]), Memo())


def hold_bytes(git: Git, sources: Iterable[Source]) -> None:
    """Asks git for these files in one call, so that reading them later takes no call each."""
    unread = [source for source in sources if source.data is None]
    in_git = [source for source in unread if source.path not in git.symlinks]
    blobs = git.blobs(source.digest for source in in_git)
    for source in in_git:
        source.data = blobs[source.digest]


def with_files(record: Snapshot, files: Mapping[str, bytes | None]) -> Snapshot:
    """The record as it would be with these entry files written, or for None deleted."""
    written = {path: data for path, data in files.items() if data is not None}
    changes: dict[str, Source | None] = dict.fromkeys(files)
    for source in sources_from(written, record.registry):
        changes[source.path] = source
    return record.changed(changes)


def with_paths_read_again(record: Snapshot, paths: Iterable[str]) -> Snapshot | None:
    """None unless each is, or was, a plain entry file. The record must then be loaded again."""
    files: dict[str, bytes | None] = {}
    for path in paths:
        file = record.root / path
        if not is_entry_path(path) or file.is_dir() or file.resolve() != file:
            return None
        try:
            files[path] = read_bytes(file, ENTRY_BYTES) if file.exists() else None
        except UnreadableError:
            return None
    return with_files(record, files)


def with_settings(record: Snapshot, settings_file: bytes) -> Snapshot:
    """The same files under another record.yaml."""
    if settings_file == record.settings_text:
        return record

    def read(path: str, digest: str) -> bytes:
        return record.read(record.files[path])

    context = _context_of(record.root, settings_file, read)
    sources = list(record.files.values())
    if context.registry is not record.registry:
        # Other kinds are declared, so each file may mean something else.
        readable = {source.path: source.digest for source in sources if source.digest}
        sources = [source for source in sources if not source.digest]
        sources += read_sources(readable, partial(_fetch_each, read), context.registry)
    return Snapshot(context, Index.of(sources), Memo.tracking())


def _context_of(
    root: Path, settings_text: bytes, read: _Read, *, cache_entries: bool = False
) -> Context:
    settings, registry, findings = read_settings(settings_text)
    cache = Cache(root, registry.declarations)
    entry_cache = cache if cache_entries and cache.prepare() else None
    store = EntryStore(read, registry, entry_cache)
    patterns, wrong_patterns = read_patterns(settings_text, settings, registry, cache)
    findings += wrong_patterns
    return Context(root, settings_text, settings, findings, registry, patterns, cache, store)


def _fetch_each(read: _Read, paths: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    for digest, path in paths.items():
        yield digest, read(path, digest)


def _unreadable_source(path: str, reason: str, registry: Registry) -> Source:
    finding = finding_at(Span(), "yaml", None, "", reason)
    outline = Outline(damaged=True, findings=(finding,))
    return source_of(path, digest="", outline=outline, registry=registry, data=b"")


def _read_if_unchanged(root: Path, path: str, digest: str) -> bytes | None:
    try:
        data = read_bytes(f"{root}/{path}", ENTRY_BYTES)
    except UnreadableError:
        return None
    if digest_of(data) != digest:
        return None
    return data
