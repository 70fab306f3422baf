"""Finding a snapshot's entries by name or by reference. Each look-up is noted in its memo."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from record.engine.index import Source
from record.engine.memo import Memo
from record.engine.reads import EVERYTHING, MEANING, TEXT
from record.model import ids, mentions
from record.model.outline import Outline
from record.model.registry import Registry
from record.model.settings import Settings

T = TypeVar("T")


class _TrackedMapping(Mapping[str, T]):
    def __init__(self, sources: Mapping[str, Source], memo: Memo) -> None:
        self._sources = sources
        self._memo = memo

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


class Outlines(_TrackedMapping[Outline]):
    def __getitem__(self, name: str) -> Outline:
        self._memo.read(name)
        source = self._sources[name]
        # The field is much quicker than the property.
        return source.decoded or source.outline


class Sources(_TrackedMapping[Source]):
    def __init__(
        self,
        sources: Mapping[str, Source],
        memo: Memo,
        tell_origin: Callable[[str], None] | None,
    ) -> None:
        """`tell_origin` passes a read on to the snapshot of which this one is a part."""
        super().__init__(sources, memo)
        self._tell_origin = tell_origin

    def __getitem__(self, name: str) -> Source:
        self._memo.read(TEXT + name)
        if self._tell_origin:
            self._tell_origin(TEXT + name)
        return self._sources[name]


class Resolver:
    def __init__(self, names: Outlines, settings: Settings, registry: Registry) -> None:
        self._names = names
        self._settings = settings
        self._registry = registry

    def resolve(self, ref: str) -> str | None:
        """The present id of the entry, item or section that a whole reference names."""
        entry, _, name = ref.partition(".")
        if not name:
            return self._names.id_of(entry)
        outline = self._names.get(entry)
        if not outline:
            return None
        if name in outline.items:
            return f"{outline.id}.{name}"
        if outline.has_section(name.lower()):
            return f"{outline.id}.{name.lower()}"
        return None

    def resolve_all(self, refs: Iterable[str]) -> list[str]:
        """The present ids of those that name something, each once and in the order given."""
        targets = filter(None, map(self.resolve, refs))
        return list(dict.fromkeys(targets))

    def resolve_mention(self, mention: str) -> tuple[str, int] | None:
        """What a mention names, here or in another record, and how many characters say so."""
        entry = self._names.id_of(mention)
        if entry:
            return entry, len(mention)
        for ref, length, must_exist in mentions.candidates(mention, self._registry):
            if not ids.is_remote(ref):
                target = self.resolve(ref)
                if target:
                    return target, length
            elif must_exist or (self._settings.remote_url(ref) and "." not in mention):
                return ref, length
        return None
