"""Reading files into their outlines."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import msgspec

from record.engine.entryfile import id_from_name, read_entry
from record.engine.filefaults import summarise
from record.engine.index import Source
from record.engine.shelf import Shelf
from record.model.limits import ENTRY_BYTES
from record.model.outline import AnyOutline, Outline, blank_outline
from record.model.registry import Registry
from record.store.files import digest_of
from record.store.parallel import in_parallel
from record.syntax.decoding import UnreadableError, read_bytes

# Given paths by digest, it gives each digest with its bytes.
Fetch = Callable[[dict[str, str]], Iterable[tuple[str, bytes]]]
_FEW, _RUN = 100, 25


def read_sources(
    digests: dict[str, str],
    fetch: Fetch,
    registry: Registry,
    shelf: Shelf | None = None,
    *,
    alone: bool = False,
) -> list[Source]:
    """`digests` is by path. With `alone`, no other process helps."""

    def read(share: Sequence[tuple[str, str]]) -> list[tuple[str, AnyOutline]]:
        return [
            (digest, _outline(digest, data, registry, shelf, len(digests)))
            for digest, data in fetch(dict(share))
        ]

    paths = {digest: path for path, digest in digests.items()}
    outlines = dict(
        in_parallel(
            read,
            list(paths.items()),
            list[tuple[str, AnyOutline]],
            run=len(paths) if alone else _RUN,
        )
    )
    return [source_of(path, digest, outlines[digest], registry) for path, digest in digests.items()]


def read_unhashed(
    root: Path, paths: list[str], registry: Registry, shelf: Shelf | None
) -> list[Source]:
    """For a first run, which must parse every file, and so can hash it then. One that cannot be read is left out."""

    def read(share: Sequence[str]) -> list[tuple[str, str, AnyOutline]]:
        found = []
        for path in share:
            with contextlib.suppress(UnreadableError):
                digest = digest_of(data := read_bytes(f"{root}/{path}", ENTRY_BYTES))
                found.append((path, digest, _outline(digest, data, registry, shelf, len(paths))))
        return found

    return [
        source_of(*one, registry)
        for one in in_parallel(read, paths, list[tuple[str, str, AnyOutline]], _RUN)
    ]


def _outline(
    digest: str, data: bytes, registry: Registry, shelf: Shelf | None, files_to_read: int
) -> Outline:
    file = read_entry(data, registry, once=files_to_read > _FEW)
    if shelf and file.entry:
        shelf.put(digest, file.entry)
    return summarise(file, registry)


def source_of(
    path: str, digest: str, outline: Outline, registry: Registry, data: bytes | None = None
) -> Source:
    """A file whose id cannot be read goes by its name."""
    if not outline.id and (name := id_from_name(path, registry)):
        outline = msgspec.structs.replace(
            blank_outline(name), **msgspec.structs.asdict(outline) | {"id": name}
        )
    return Source.of(path, digest, outline, data)
