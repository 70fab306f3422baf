"""Loading a record from the working tree or from git, and changing files in a snapshot."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from record.engine.entries import EntryStore
from record.engine.index import Index, Source
from record.engine.kept import ON_DISK, STAGED, is_anything_kept, keep, resumed
from record.engine.memo import TrackingMemo
from record.engine.outlines import read_sources, read_unhashed, source_of
from record.engine.settingsfile import read_settings, settings_bytes
from record.engine.shelf import Shelf
from record.engine.snapshot import Setting, Snapshot
from record.model.errors import RecordError
from record.model.findings import Span, finding_at
from record.model.limits import ENTRY_BYTES
from record.model.outline import Outline
from record.model.registry import Registry
from record.store.cache import Cache
from record.store.files import SETTINGS, digest_of, is_entry_path, scan
from record.store.git import Git, Tree
from record.syntax.decoding import UnreadableError, read_bytes

_BLOBS_AT_ONCE = 1000
# Unless it is now, the caller will `keep` the snapshot when it knows more. No edit follows a check, and perhaps no run.
Keeping = Literal["now", "later", "for a check"]


def load(
    root: Path, *, in_memory: bool = False, keeping: Keeping = "now", shelf: Shelf | None = None
) -> Snapshot:
    """With `in_memory`, every file is read now, and later changes on disk do not matter.

    Entries that are read go on the `shelf`.
    """
    held: dict[str, bytes] = {}
    ahead: dict[str, Source] = {}

    def read(path: str, digest: str) -> bytes:
        data = held[digest] if digest in held else _on_disk(root, path, digest)
        if data is None:
            raise RecordError(
                f"{path} changed on disk while the command ran, and is left as it is; run it again"
            )
        return data

    def read_ahead(paths: list[str]) -> dict[str, str]:
        if not is_anything_kept(setting.cache):
            ahead.update(
                {one.path: one for one in read_unhashed(root, paths, setting.registry, shelf)}
            )
        return {path: source.digest for path, source in ahead.items()}

    def fetch(wanted: dict[str, str]) -> Iterator[tuple[str, bytes]]:
        return ((digest, read(path, digest)) for digest, path in wanted.items())

    def sources(new: dict[str, str]) -> list[Source]:
        unread = {path: digest for path, digest in new.items() if path not in ahead}
        return [
            *(ahead.pop(path) for path in new if path in ahead),
            *read_sources(unread, fetch, setting.registry, shelf),
        ]

    setting = setting_of(root, settings_bytes(root), read)
    digests, unreadable = scan(root, setting.cache, read_ahead)
    held |= {digest: read(path, digest) for path, digest in digests.items()} if in_memory else {}
    record = resumed(
        setting, (ON_DISK, STAGED), digests, sources, may_be_the_only_run=keeping == "for a check"
    )
    setting.store.shelf = shelf
    if keeping == "now":
        keep(record, ON_DISK)
    record = record.changed(
        {path: _unreadable(path, reason, setting) for path, reason in unreadable.items()}
    )
    record.kept_as = ON_DISK
    return record


def _unreadable(path: str, reason: str, setting: Setting) -> Source:
    outline = Outline(damaged=True, findings=(finding_at(Span(), "yaml", None, "", reason),))
    return source_of(path, "", outline, setting.registry, b"")


def load_tree(git: Git, tree: Tree, *, is_staged: bool = False) -> Snapshot:
    """The record that git's index or a commit holds."""
    root = git.root
    # Git holds only where a link points, so a linked file is judged as it is on disk.
    linked = {
        path: read_bytes(root / path, ENTRY_BYTES)
        for path in git.symlinks
        if (root / path).is_file()
    }
    held = {digest_of(data): data for data in linked.values()}
    tree = dict(tree)
    for path in git.symlinks:
        tree.pop(path, None)
    tree |= {path: digest_of(data) for path, data in linked.items()}

    def read(path: str, blob: str) -> bytes:
        data = held[blob] if blob in held else _on_disk(root, path, blob)
        return git.blobs([blob])[blob] if data is None else data

    def fetch(wanted: dict[str, str]) -> Iterator[tuple[str, bytes]]:
        yield from ((blob, held[blob]) for blob in wanted if blob in held)
        blobs = [blob for blob in wanted if blob not in held]
        for start in range(0, len(blobs), _BLOBS_AT_ONCE):
            yield from git.blobs(blobs[start : start + _BLOBS_AT_ONCE]).items()

    setting = setting_of(
        root, read(SETTINGS, tree.pop(SETTINGS)) if SETTINGS in tree else b"", read
    )
    record = resumed(
        setting, (STAGED, ON_DISK), tree, lambda new: read_sources(new, fetch, setting.registry)
    )
    # A commit's files are kept only in want of any others.
    if is_staged:
        record.kept_as = STAGED
    elif not is_anything_kept(setting.cache):
        keep(record, STAGED)
    return record


def hold_bytes(git: Git, sources: Iterable[Source]) -> None:
    """Asks git for these files in one call, and not in one each."""
    wanted = [
        source for source in sources if source.data is None and source.path not in git.symlinks
    ]
    blobs = git.blobs(source.digest for source in wanted)
    for source in wanted:
        source.data = blobs[source.digest]


def with_files(record: Snapshot, files: Mapping[str, bytes | None]) -> Snapshot:
    """The record as it would be with these entry files written, or for None deleted."""
    sources = sources_from(
        {path: data for path, data in files.items() if data is not None}, record.registry
    )
    return record.changed(dict.fromkeys(files) | {source.path: source for source in sources})


def sources_from(files: Mapping[str, bytes], registry: Registry) -> list[Source]:
    """Each holds its bytes. An import is at its largest here, so a helper would cost more memory than it saves time."""
    digests = {path: digest_of(data) for path, data in files.items()}
    sources = read_sources(
        digests,
        lambda new: ((digest, files[path]) for digest, path in new.items()),
        registry,
        alone=True,
    )
    for source in sources:
        source.data = files[source.path]
    return sources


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
    if settings_file == record.setting.text:
        return record
    setting = setting_of(
        record.root, settings_file, lambda path, _: record.read(record.files[path])
    )
    sources = list(record.files.values())
    if setting.registry is not record.registry:
        readable = {source.path: source.digest for source in sources if source.digest}
        sources = [source for source in sources if not source.digest] + read_sources(
            readable,
            lambda new: ((digest, record.read(record.files[path])) for digest, path in new.items()),
            setting.registry,
        )
    return Snapshot(setting, Index.of(sources), TrackingMemo())


def setting_of(root: Path, settings_file: bytes, read: Callable[[str, str], bytes]) -> Setting:
    """`read` gives the bytes that a path held, which have that digest."""
    settings, registry, problems = read_settings(settings_file)
    store = EntryStore(lambda source: read(source.path, source.digest), registry)
    return Setting(
        root, settings_file, settings, registry, problems, Cache(root, registry.declarations), store
    )


def _on_disk(root: Path, path: str, digest: str) -> bytes | None:
    try:
        data = read_bytes(f"{root}/{path}", ENTRY_BYTES)
    except UnreadableError:
        return None
    return data if digest_of(data) == digest else None
