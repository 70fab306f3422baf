"""What a reference names."""

from collections.abc import Iterable

from record.engine.watched import Outlines
from record.model import ids, mentions
from record.model.registry import Registry
from record.model.settings import Settings


class Resolver:
    def __init__(self, names: Outlines, settings: Settings, registry: Registry) -> None:
        self._names, self._settings, self._registry = names, settings, registry

    def resolve(self, ref: str) -> str | None:
        """The present id of what a whole reference names."""
        entry, _, name = ref.partition(".")
        if not name:
            return self._names.id_of(entry)
        if not (outline := self._names.get(entry)):
            return None
        if name in outline.items:
            return ref if outline.id == entry else f"{outline.id}.{name}"
        return f"{outline.id}.{name.lower()}" if outline.has_section(name.lower()) else None

    def resolve_all(self, refs: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.resolve, refs))))

    def resolve_mention(self, mention: str) -> tuple[str, int] | None:
        """What a mention names, here or in another record, and how many of its characters say so."""
        if entry := self._names.id_of(mention):
            return entry, len(mention)
        for ref, length, must_exist in mentions.readings(mention, self._registry):
            if ids.is_remote(ref):
                if must_exist or (self._settings.remote_url(ref) and not mention.partition(".")[1]):
                    return ref, length
            elif target := self.resolve(ref):
                return target, length
        return None
