"""A snapshot's entries by name, with each look-up noted in its memo."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from record.engine.index import Source
from record.engine.memo import Memo
from record.engine.reads import EVERYTHING, MEANING, TEXT
from record.model.outline import Outline

T = TypeVar("T")


class _Watched(Mapping[str, T]):
    def __init__(self, sources: Mapping[str, Source], memo: Memo) -> None:
        self._sources, self._memo = sources, memo

    def __contains__(self, name: object) -> bool:
        self._memo.read(f"{MEANING}{name}")
        return name in self._sources

    def __iter__(self) -> Iterator[str]:
        self._memo.read(EVERYTHING)
        return iter(self._sources)

    def __len__(self) -> int:
        self._memo.read(EVERYTHING)
        return len(self._sources)

    def id_of(self, name: str) -> str | None:
        self._memo.read(MEANING + name)
        source = self._sources.get(name)
        return source.id if source else None


class Outlines(_Watched[Outline]):
    def __getitem__(self, name: str) -> Outline:
        self._memo.read(name)
        source = self._sources[name]
        return source.unpacked or source.outline


class Sources(_Watched[Source]):
    def __getitem__(self, name: str) -> Source:
        self._memo.read(TEXT + name)
        return self._sources[name]
