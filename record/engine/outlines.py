"""Parsing files into their outlines."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import msgspec

from record.engine.entries import cache_entries
from record.engine.entryfile import id_from_name, read_entry
from record.engine.filechecks import outline_with_findings
from record.engine.index import Source
from record.model.outline import AnyOutline, Outline, blank_outline
from record.model.registry import Registry
from record.store.cache import Cache
from record.store.files import digest_of
from record.store.parallel import in_parallel

# Given paths by digest, it gives each digest with its bytes.
Fetch = Callable[[dict[str, str]], Iterable[tuple[str, bytes]]]

# Of more files than this, the parsed YAML is not worth holding on to.
_FEW = 100
_FILES_A_BATCH = 25


def read_sources(
    digests: Mapping[str, str], fetch: Fetch, registry: Registry, entry_cache: Cache | None = None
) -> list[Source]:
    """Parses files, given as digests by path. Their full entries go into `entry_cache`."""
    is_many = len(digests) > _FEW

    def parse(batch: Sequence[tuple[str, str]]) -> list[tuple[str, AnyOutline]]:
        outlines: list[tuple[str, AnyOutline]] = []
        entries = {}
        for digest, data in fetch(dict(batch)):
            file = read_entry(data, registry, once=is_many)
            outlines.append((digest, outline_with_findings(file, registry)))
            if entry_cache and file.entry:
                entries[digest] = file.entry
        if entry_cache:
            cache_entries(entry_cache, entries)
        return outlines

    # Files with the same bytes are parsed once.
    paths = {digest: path for path, digest in digests.items()}
    parsed = in_parallel(parse, list(paths.items()), list[tuple[str, AnyOutline]], _FILES_A_BATCH)
    outlines = dict(parsed)
    return [source_of(path, digest, outlines[digest], registry) for path, digest in digests.items()]


def sources_from(files: Mapping[str, bytes], registry: Registry) -> list[Source]:
    """Parses files that may not be on disk, so each source holds its bytes.

    An import is at its largest here, so a helper process would cost too much memory.
    """
    sources = []
    for path, data in files.items():
        file = read_entry(data, registry, once=len(files) > _FEW)
        sources.append(
            source_of(path, digest_of(data), outline_with_findings(file, registry), registry, data)
        )
    return sources


def source_of(
    path: str, digest: str, outline: Outline, registry: Registry, data: bytes | None = None
) -> Source:
    """A file whose id cannot be read takes the id that its name suggests."""
    if not outline.id:
        name = id_from_name(path, registry)
        if name:
            fields = msgspec.structs.asdict(outline) | {"id": name}
            outline = msgspec.structs.replace(blank_outline(name), **fields)
    return Source.of(path, digest, outline, data)
