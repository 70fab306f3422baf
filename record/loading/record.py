"""A whole record: every outline at hand, and each full entry read when it is first asked for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from record.loading.cache import Cache
from record.loading.entryfile import EntryFile, read_entry
from record.model import ids, mentions
from record.model.entries import MODELS, Entry
from record.model.errors import UsageError
from record.model.findings import Finding
from record.model.items import Item
from record.model.outline import ItemOutline, Outline
from record.model.settings import Settings
from record.model.text import nearest, shorten

T = TypeVar("T")
AnyEntry = TypeVar("AnyEntry", bound=Entry)
AnyItem = TypeVar("AnyItem", bound=Item)
_ENTRIES_AT_HAND = 2500


@dataclass(slots=True)
class Source:
    path: str
    digest: str
    outline: Outline


@dataclass
class Record:
    root: Path
    settings: Settings
    sources: list[Source]
    read: Callable[[Source], bytes]
    cache: Cache
    # Findings that belong to no entry, such as those of record.yaml.
    problems: list[Finding] = field(default_factory=list)
    as_of: str | None = None
    # Where set, entries come from here and not from their files.
    provide: Callable[[str], Entry] | None = None

    def __post_init__(self) -> None:
        self.by_id = {source.outline.id: source for source in reversed(self.sources) if source.outline.id}
        self.outlines = {name: source.outline for name, source in self.by_id.items()}
        aliases = {alias: outline for outline in self.outlines.values() for alias in outline.aliases}
        # Every name that an entry answers to.
        self.names = aliases | self.outlines
        self.memo: dict[object, Any] = {}
        self._entries: dict[str, Entry] = {}
        self._packed: dict[str, bytes] = {}
        self._items: dict[str, dict[str, Item]] = {}
        self._file: tuple[Source, EntryFile] | None = None

    def of_kind(self, kind: str) -> list[Outline]:
        """In the order of their ids."""
        return self._by_prefix[ids.PREFIXES[kind]]

    @cached_property
    def _by_prefix(self) -> dict[str, list[Outline]]:
        groups: dict[str, list[Outline]] = {prefix: [] for prefix in ids.KINDS}
        for name in sorted(self.outlines, key=ids.sort_key):
            groups[name.partition("-")[0]].append(self.outlines[name])
        return groups

    def resolve(self, ref: str) -> str | None:
        """The present id of what a whole reference names."""
        outline = self.names.get(ref)
        if outline:
            return outline.id
        entry, _, name = ref.partition(".")
        outline = self.names.get(entry)
        if outline and name in outline.items:
            return ref if outline.id == entry else f"{outline.id}.{name}"
        return f"{outline.id}.{name.lower()}" if outline and outline.has_section(name.lower()) else None

    def resolve_all(self, refs: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.resolve, refs))))

    def resolve_mention(self, mention: str) -> tuple[str, int] | None:
        """What a mention names, here or in another record, and how many of its characters say so."""
        if mention in self.outlines:
            return mention, len(mention)
        for ref, length, must_exist in mentions.readings(mention):
            if ids.is_remote(ref):
                if must_exist or (self.settings.remote_url(ref) and not mention.partition(".")[1]):
                    return ref, length
            elif target := self.resolve(ref):
                return target, length
        return None

    def lookup(self, text: str, kind: str = "") -> str:
        """The id that a user means by an argument."""
        ref = ids.row_id(text) if kind == "row" else ids.reference(text)
        found = self.resolve(ref) if ref else None
        if not found:
            when = f" as of {self.as_of}" if self.as_of else ""
            raise UsageError(f"there is no {shorten(ref or text, 60)}{when}; {self.suggest(ref or text)}")
        if kind and ids.kind_of(found) != kind:
            raise UsageError(f"{found} is a {ids.kind_of(found)}, not a {kind}")
        return found

    def suggest(self, ref: str) -> str:
        entry, _, name = ref.partition(".")
        if outline := self.names.get(entry):
            choices = {one.lower(): f"{outline.id}.{one}" for one in (*outline.items, *outline.sections.split())}
        else:
            choices, name = self._spellings, entry
        best = nearest(name, choices.keys())
        return f"did you mean {choices[best]}?" if best else "check the id, or file it first"

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {outline.id.lower(): outline.id for group in self._by_prefix.values() for outline in group}

    def item(self, ref: str) -> ItemOutline | None:
        entry, _, name = ref.partition(".")
        return self.outlines[entry].items.get(name)

    def date_of(self, ref: str) -> str:
        return (self.item(ref) or self.outlines[ids.entry_of(ref)]).date

    def work_of(self, ref: str) -> str | None:
        """The work that a note, or an item in it, is about."""
        work = self.outlines[ids.entry_of(ref)].links.get("work")
        found = self.resolve(work[0]) if work else None
        return found if found and ids.kind_of(found) == "work" else None

    def label(self, ref: str) -> str:
        """A few words that say which entry this is."""
        outline = self.names.get(ids.entry_of(ref))
        if outline and (work := self.work_of(outline.id)):
            outline = self.outlines[work]
        return (outline.label or shorten(outline.title, 60)) if outline else ""

    def file(self, source: Source) -> EntryFile:
        if not self._file or self._file[0] is not source:
            self._file = source, read_entry(self.read(source))
        return self._file[1]

    def entry(self, name: str) -> Entry:
        if name not in self._entries:
            if len(self._entries) >= _ENTRIES_AT_HAND:
                self._pack(next(iter(self._entries)))
            model = MODELS[ids.kind_of(name)]
            if name in self._packed:
                self._entries[name] = model.model_validate(msgspec.json.decode(self._packed[name]))
            else:
                entry = self.provide(name) if self.provide else self.file(self.by_id[name]).entry
                self._entries[name] = entry or model(id=name)
        return self._entries[name]

    def _pack(self, name: str) -> None:
        """As JSON an entry takes a third of the memory, and comes back far quicker than from YAML."""
        entry = self._entries.pop(name)
        self._items.pop(name, None)
        if not self.provide and name not in self._packed:
            self._packed[name] = entry.model_dump_json(exclude_unset=True).encode()

    def get(self, model: type[AnyEntry], name: str) -> AnyEntry:
        entry = self.entry(name)
        assert isinstance(entry, model)
        return entry

    def full_item(self, model: type[AnyItem], ref: str) -> AnyItem:
        entry, _, name = ref.partition(".")
        if entry not in self._items:
            self._items[entry] = {item.id: item for item in self.entry(entry).items()}
        item = self._items[entry][name]
        assert isinstance(item, model)
        return item

    def only(self, names: Iterable[str]) -> "Record":
        """A record of just these entries."""
        sources = [self.by_id[name] for name in sorted(names)]
        return Record(self.root, self.settings, sources, self.read, self.cache, [], self.as_of, self.entry)

    def without_drafts(self) -> "Record":
        if not any(outline.draft for outline in self.outlines.values()):
            return self
        return self.only(name for name, outline in self.outlines.items() if not outline.draft)


def per_record(derive: Callable[[Record], T]) -> Callable[[Record], T]:
    """Work a value out once for each record."""

    @wraps(derive, updated=())
    def remembered(record: Record) -> T:
        if derive not in record.memo:
            record.memo[derive] = derive(record)
        result: T = record.memo[derive]
        return result

    return remembered
