"""Loading a record from the working tree or from git, and changing files in a snapshot."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from record.model.errors import RecordError
from record.model.findings import Span, finding_at
from record.model.limits import ENTRY_BYTES
from record.model.outline import Outline
from record.syntax.decoding import UnreadableError, read_bytes
from record.workspace.cache import Cache
from record.workspace.entries import EntryStore
from record.workspace.files import SETTINGS, digest_of, scan
from record.workspace.git import Git, Tree
from record.workspace.index import Index, Source
from record.workspace.memo import Memo, TrackingMemo
from record.workspace.outlines import cached_sources, fresh_outlines, source_of
from record.workspace.settingsfile import read_settings, settings_bytes
from record.workspace.snapshot import Setting, Snapshot

_BLOBS_AT_ONCE = 1000


def load(root: Path, *, in_memory: bool = False, long_lived: bool = False) -> Snapshot:
    """With `in_memory`, every file is read now, and later changes on disk do not matter.

    With `long_lived`, each snapshot made from this one by `with_files` keeps what was worked out and is still true.
    """

    def read(path: str, digest: str) -> bytes:
        data = _on_disk(root, path, digest)
        if data is None:
            raise RecordError(f"{path} changed on disk while the command ran, and is left as it is; run it again")
        return data

    setting = setting_of(root, settings_bytes(root), read)
    digests, unreadable = scan(root, setting.cache)
    held = {digest: read(path, digest) for path, digest in digests.items()} if in_memory else {}

    def fetch(wanted: dict[str, str]) -> Iterator[tuple[str, bytes]]:
        return ((digest, held[digest] if held else read(path, digest)) for digest, path in wanted.items())

    sources = cached_sources(digests, fetch, setting.cache, setting.registry)
    for source in sources if held else ():
        source.data = held[source.digest]
    for path, reason in unreadable.items():
        outline = Outline(damaged=True, findings=(finding_at(Span(), "yaml", None, "", reason),))
        sources.append(source_of(path, "", outline, setting.registry, b""))
    return Snapshot(setting, Index.of(sources), TrackingMemo() if long_lived else Memo())


def load_tree(git: Git, tree: Tree) -> Snapshot:
    """The record that git's index or a commit holds."""
    root = git.root
    # Git holds only where a link points, so a linked file is judged as it is on disk.
    linked = {path: read_bytes(root / path, ENTRY_BYTES) for path in git.symlinks if (root / path).is_file()}
    held = {digest_of(data): data for data in linked.values()}
    tree = {path: blob for path, blob in tree.items() if path not in git.symlinks}
    tree |= {path: digest_of(data) for path, data in linked.items()}

    def read(path: str, blob: str) -> bytes:
        data = held[blob] if blob in held else _on_disk(root, path, blob)
        return git.blobs([blob])[blob] if data is None else data

    def fetch(wanted: dict[str, str]) -> Iterator[tuple[str, bytes]]:
        yield from held.items()
        blobs = [blob for blob in wanted if blob not in held]
        for start in range(0, len(blobs), _BLOBS_AT_ONCE):
            yield from git.blobs(blobs[start : start + _BLOBS_AT_ONCE]).items()

    setting = setting_of(root, read(SETTINGS, tree.pop(SETTINGS)) if SETTINGS in tree else b"", read)
    return Snapshot(setting, Index.of(cached_sources(tree, fetch, setting.cache, setting.registry)))


def hold_bytes(git: Git, sources: Iterable[Source]) -> None:
    """Asks git for these files in one call, and not in one each."""
    wanted = [source for source in sources if source.data is None and source.path not in git.symlinks]
    blobs = git.blobs(source.digest for source in wanted)
    for source in wanted:
        source.data = blobs[source.digest]


def with_files(record: Snapshot, files: Mapping[str, bytes | None]) -> Snapshot:
    """The record as it would be with these entry files written, or for None deleted."""
    written = {path: (digest_of(data), data) for path, data in files.items() if data is not None}
    held = dict(written.values())
    outlines = fresh_outlines(
        {digest: path for path, (digest, _) in written.items()},
        lambda wanted: ((digest, held[digest]) for digest in wanted),
        record.registry,
    )
    changes: dict[str, Source | None] = dict.fromkeys(files)
    for path, (digest, data) in written.items():
        changes[path] = source_of(path, digest, outlines[digest], record.registry, data)
    for replaced in filter(None, map(record.files.get, files)):
        record.setting.store.forget(replaced)
    index, different = record.index.changed(changes)
    return Snapshot(record.setting, index, record.memo.successor(different))


def with_settings(record: Snapshot, settings_file: bytes) -> Snapshot:
    """The same files under another record.yaml."""
    if settings_file == record.setting.text:
        return record
    setting = setting_of(record.root, settings_file, lambda path, _: record.read(record.files[path]))
    if setting.registry is record.registry:
        return Snapshot(setting, Index.of(record.files.values()))
    digests = {path: source.digest for path, source in record.files.items()}

    def fetch(wanted: dict[str, str]) -> Iterator[tuple[str, bytes]]:
        return ((digest, record.read(record.files[path])) for digest, path in wanted.items())

    return Snapshot(setting, Index.of(cached_sources(digests, fetch, setting.cache, setting.registry)))


def setting_of(root: Path, settings_file: bytes, read: Callable[[str, str], bytes]) -> Setting:
    """`read` gives the bytes that a path held, which have that digest."""
    settings, registry, problems = read_settings(settings_file)
    store = EntryStore(lambda source: read(source.path, source.digest), registry)
    return Setting(root, settings_file, settings, registry, problems, Cache(root, registry.declarations), store)


def _on_disk(root: Path, path: str, digest: str) -> bytes | None:
    try:
        data = read_bytes(f"{root}/{path}", ENTRY_BYTES)
    except UnreadableError:
        return None
    return data if digest_of(data) == digest else None
