"""One part of the link index: the files that are listed under each term."""

import zlib
from collections.abc import Iterable, Mapping

import msgspec


class Postings:
    """It never changes. One that comes from the cache is decoded when it is first asked."""

    def __init__(self, joined: dict[str, str] | None = None, encoded: bytes = b"") -> None:
        # Each term's paths are joined by NUL, since one string is far quicker to load than a list.
        self._joined = joined
        self._encoded = encoded

    def paths(self, term: str) -> list[str]:
        joined = self._decoded().get(term)
        if not joined:
            return []
        return joined.split("\0")

    def replacing(self, paths_by_term: Mapping[str, Iterable[str]]) -> "Postings":
        joined = dict(self._decoded())
        for term, paths in paths_by_term.items():
            joined[term] = "\0".join(paths)
            if not joined[term]:
                del joined[term]
        return Postings(joined)

    def encoded(self) -> bytes:
        if not self._encoded:
            # Paths repeat a great deal, and every command loads all the postings.
            self._encoded = zlib.compress(msgspec.msgpack.encode(self._joined), level=1)
        return self._encoded

    def _decoded(self) -> dict[str, str]:
        if self._joined is None:
            uncompressed = zlib.decompress(self._encoded)
            self._joined = msgspec.msgpack.decode(uncompressed, type=dict[str, str])
        return self._joined
