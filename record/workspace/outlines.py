"""Reading files into their outlines."""

from collections.abc import Callable, Iterable, Sequence

import msgspec

from record.model.outline import AnyOutline, Outline, blank_outline
from record.model.registry import Registry
from record.workspace.entryfile import id_from_name, read_entry
from record.workspace.filefaults import summarise
from record.workspace.index import Source
from record.workspace.parallel import in_parallel
from record.workspace.shelf import Shelf

# Given paths by digest, it gives each digest with its bytes.
Fetch = Callable[[dict[str, str]], Iterable[tuple[str, bytes]]]
_FEW = 100


def read_sources(
    digests: dict[str, str], fetch: Fetch, registry: Registry, shelf: Shelf | None = None, *, alone: bool = False
) -> list[Source]:
    """`digests` is by path. With `alone`, no other process helps."""

    def read(share: Sequence[tuple[str, str]]) -> list[tuple[str, AnyOutline]]:
        outlines = []
        for digest, data in fetch(dict(share)):
            file = read_entry(data, registry, once=len(digests) > _FEW)
            outlines.append((digest, summarise(file, registry)))
            if shelf and file.entry:
                shelf.put(digest, file.entry)
        return outlines

    paths = {digest: path for path, digest in digests.items()}
    outlines = dict(
        in_parallel(read, list(paths.items()), list[tuple[str, AnyOutline]], run=len(paths) if alone else 50)
    )
    return [source_of(path, digest, outlines[digest], registry) for path, digest in digests.items()]


def source_of(path: str, digest: str, outline: Outline, registry: Registry, data: bytes | None = None) -> Source:
    """A file whose id cannot be read goes by its name."""
    if not outline.id and (name := id_from_name(path, registry)):
        outline = msgspec.structs.replace(blank_outline(name), **msgspec.structs.asdict(outline) | {"id": name})
    return Source.of(path, digest, outline, data)
