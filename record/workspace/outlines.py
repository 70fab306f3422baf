"""Files' outlines: read from the cache by git's name for their bytes, or else made."""

from collections.abc import Callable, Iterable, Sequence

import msgspec

from record.model.outline import AnyOutline, Outline, blank_outline
from record.model.registry import Registry
from record.workspace.cache import Cache
from record.workspace.entryfile import id_from_name, read_entry
from record.workspace.filefaults import summarise
from record.workspace.index import Source
from record.workspace.parallel import in_parallel

# Given paths by digest, it gives each digest with its bytes.
Fetch = Callable[[dict[str, str]], Iterable[tuple[str, bytes]]]
# Outlines kept beyond those in use, so that the index and the working tree do not evict each other.
_SPARE_OUTLINES = 200


def cached_sources(digests: dict[str, str], fetch: Fetch, cache: Cache, registry: Registry) -> list[Source]:
    """A few new outlines go to a small file of their own, so that one edit does not rewrite the large one."""
    outlines, recent = (cache.read(name, dict[str, AnyOutline]) or {} for name in ("outlines.json", "recent.json"))
    outlines |= recent
    if missing := {digest: path for path, digest in digests.items() if digest not in outlines}:
        recent |= fresh_outlines(missing, fetch, registry)
        outlines |= recent
        if len(recent) > _SPARE_OUTLINES:
            used = set(digests.values())
            for digest in [digest for digest in outlines if digest not in used][:-_SPARE_OUTLINES]:
                del outlines[digest]
            cache.write("outlines.json", outlines)
            recent = {}
        cache.write("recent.json", recent)
    return [source_of(path, digest, outlines[digest], registry) for path, digest in digests.items()]


def fresh_outlines(paths: dict[str, str], fetch: Fetch, registry: Registry) -> dict[str, AnyOutline]:
    """Both are by digest."""

    def read(share: Sequence[tuple[str, str]]) -> list[tuple[str, AnyOutline]]:
        return [(digest, summarise(read_entry(data, registry), registry)) for digest, data in fetch(dict(share))]

    return dict(in_parallel(read, list(paths.items()), list[tuple[str, AnyOutline]], least=200))


def source_of(path: str, digest: str, outline: Outline, registry: Registry, data: bytes | None = None) -> Source:
    """A file whose id cannot be read goes by its name."""
    if not outline.id and (name := id_from_name(path, registry)):
        outline = msgspec.structs.replace(blank_outline(name), **msgspec.structs.asdict(outline) | {"id": name})
    return Source(path, digest, outline, data)
