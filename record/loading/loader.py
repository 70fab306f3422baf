"""Loading a record from the working tree, from git's index, or with some files replaced."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from record.loading.cache import Cache
from record.loading.decoding import UnreadableError, read_bytes
from record.loading.entryfile import id_from_name, read_document, read_entry, summarise
from record.loading.files import SETTINGS, digest_of, scan
from record.loading.git import Git, Tree
from record.loading.parallel import in_parallel
from record.loading.record import Record, Source
from record.loading.schema import typed
from record.model.errors import RecordError
from record.model.findings import Finding
from record.model.limits import ENTRY_BYTES
from record.model.outline import Outline
from record.model.settings import Settings
from record.model.vocabulary import FORMAT

Fetch = Callable[[dict[str, str]], Iterable[tuple[str, bytes]]]
_BLOBS_AT_ONCE = 1000
# Outlines kept beyond those in use, so that the index and the working tree do not evict each other.
_SPARE_OUTLINES = 200


def load(root: Path, *, in_memory: bool = False) -> Record:
    """With `in_memory`, every file is read now, and later changes on disk do not matter."""
    cache = Cache(root)
    digests, unreadable = scan(root, cache)
    held: dict[str, bytes] = {}

    def read(path: str, digest: str) -> bytes:
        if digest in held:
            return held[digest]
        try:
            data = read_bytes(f"{root}/{path}", ENTRY_BYTES)
        except UnreadableError:
            data = None
        if data is None or digest_of(data) != digest:
            raise RecordError(f"{path} changed on disk while the command ran, and is left as it is; run it again")
        return data

    if in_memory:
        held.update({digest: read(path, digest) for path, digest in digests.items()})
    sources = _sources(digests, cache, lambda wanted: ((one, read(path, one)) for one, path in wanted.items()))
    for path, reason in unreadable.items():
        name = id_from_name(path)
        finding = Finding("yaml", name or None, "", 1, 1, reason)
        sources.append(Source(path, "", Outline(id=name, damaged=True, findings=(finding,))))
    settings, problems = read_settings(_settings_bytes(root))
    return Record(
        root, settings, sources, lambda one: read(one.path, one.digest) if one.digest else b"", cache, problems
    )


def load_tree(git: Git, tree: Tree) -> Record:
    """The record that git's index or a commit holds."""
    root, cache = git.root, Cache(git.root)
    # Git holds only where a link points, so a linked file is judged as it is on disk.
    linked = {path: read_bytes(root / path, ENTRY_BYTES) for path in git.symlinks if (root / path).is_file()}
    held = {digest_of(data): data for data in linked.values()}
    tree = {path: blob for path, blob in tree.items() if path not in git.symlinks}
    tree |= {path: digest_of(data) for path, data in linked.items()}

    def read(path: str, blob: str) -> bytes:
        if blob in held:
            return held[blob]
        try:
            data = read_bytes(f"{root}/{path}", ENTRY_BYTES)
        except UnreadableError:
            data = b""
        return data if digest_of(data) == blob else git.blobs([blob])[blob]

    def fetch(wanted: dict[str, str]) -> Iterator[tuple[str, bytes]]:
        yield from held.items()
        blobs = [blob for blob in wanted if blob not in held]
        for start in range(0, len(blobs), _BLOBS_AT_ONCE):
            yield from git.blobs(blobs[start : start + _BLOBS_AT_ONCE]).items()

    settings, problems = read_settings(read(SETTINGS, tree.pop(SETTINGS)) if SETTINGS in tree else b"")
    return Record(root, settings, _sources(tree, cache, fetch), lambda one: read(one.path, one.digest), cache, problems)


def with_files(record: Record, files: dict[str, bytes]) -> Record:
    """The record as it would be with these entry files written."""
    digests = {path: digest_of(data) for path, data in files.items()}
    held = {digests[path]: data for path, data in files.items()}
    outlines = _outlines(
        {digest: path for path, digest in digests.items()}, lambda wanted: ((one, held[one]) for one in wanted)
    )
    sources = {source.path: source for source in record.sources}
    sources |= {path: _source(path, digest, outlines[digest]) for path, digest in digests.items()}
    ordered = [sources[path] for path in sorted(sources)]
    return replace(record, sources=ordered, read=lambda one: held.get(one.digest) or record.read(one))


def read_settings(data: bytes) -> tuple[Settings, list[Finding]]:
    document = read_document(data)
    root, settings = document.root, None
    if root and isinstance(root.data, dict):
        given = str(root.data.get("format", "")).strip().partition(".")[0]
        if given.isascii() and given.isdigit() and int(given[:9]) > FORMAT:
            raise RecordError(
                f"{SETTINGS}: this record has format {given}, but this version reads up to format {FORMAT}; "
                "upgrade litrecord"
            )
        settings = typed(document, root, Settings)
    elif root and root.data != "":
        document.report(root, "settings are `key: value` lines, such as `format: 1`", "schema")
    findings = [Finding(one.rule, None, SETTINGS, one.line, one.column, one.message) for one in document.problems]
    return settings or Settings(), findings


def _settings_bytes(root: Path) -> bytes:
    try:
        return read_bytes(root / SETTINGS, ENTRY_BYTES) if (root / SETTINGS).exists() else b""
    except UnreadableError as error:
        raise RecordError(f"{SETTINGS}: {error}") from None


def _source(path: str, digest: str, outline: Outline) -> Source:
    return Source(path, digest, outline if outline.id else msgspec.structs.replace(outline, id=id_from_name(path)))


def _sources(digests: dict[str, str], cache: Cache, fetch: Fetch) -> list[Source]:
    """A few new outlines go to a small file of their own, so that one edit does not rewrite the large one."""
    outlines, recent = (cache.read(name, dict[str, Outline]) or {} for name in ("outlines.json", "recent.json"))
    outlines |= recent
    if missing := {digest: path for path, digest in digests.items() if digest not in outlines}:
        recent |= _outlines(missing, fetch)
        outlines |= recent
        if len(recent) > _SPARE_OUTLINES:
            used = set(digests.values())
            for digest in [digest for digest in outlines if digest not in used][:-_SPARE_OUTLINES]:
                del outlines[digest]
            cache.write("outlines.json", outlines)
            recent = {}
        cache.write("recent.json", recent)
    return [_source(path, digests[path], outlines[digests[path]]) for path in sorted(digests)]


def _outlines(paths: dict[str, str], fetch: Fetch) -> dict[str, Outline]:
    """Both are by digest."""

    def read(share: Sequence[tuple[str, str]]) -> list[tuple[str, Outline]]:
        return [(digest, summarise(read_entry(data))) for digest, data in fetch(dict(share))]

    return dict(in_parallel(read, list(paths.items()), list[tuple[str, Outline]], least=200))
