"""A record at one moment. It never changes: an edit gives a new snapshot."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TypeVar, TypeVarTuple, cast

from record.model import ids
from record.model.entries import Entry
from record.model.findings import Finding
from record.model.items import Item
from record.model.kinds import NOTE, ROW, WORK, EntryKind
from record.model.outline import ItemOutline, NoteOutline, Outline, RowOutline, WorkOutline
from record.model.registry import Registry
from record.model.settings import Settings
from record.model.text import shorten
from record.workspace.cache import Cache
from record.workspace.entries import Entries, EntryStore
from record.workspace.entryfile import EntryFile
from record.workspace.index import OUTLINE, TEXT, Index, Source, Terms
from record.workspace.memo import EVERYTHING, Memo
from record.workspace.resolver import Resolver

T = TypeVar("T")
Keys = TypeVarTuple("Keys")
AnyEntry = TypeVar("AnyEntry", bound=Entry)
AnyItem = TypeVar("AnyItem", bound=Item)


@dataclass(frozen=True)
class Setting:
    """What all the snapshots of a record share, until record.yaml changes."""

    root: Path
    # The bytes of record.yaml.
    text: bytes
    settings: Settings
    registry: Registry
    # The findings of record.yaml.
    problems: tuple[Finding, ...]
    cache: Cache
    store: EntryStore


class Snapshot:
    def __init__(
        self,
        setting: Setting,
        index: Index,
        memo: Memo | None = None,
        *,
        as_of: str | None = None,
        entries: Entries | None = None,
    ) -> None:
        """`entries` stands in for the files, as on a past date."""
        self.setting, self.index, self.memo, self.as_of = setting, index, memo or Memo(), as_of
        self.root, self.settings, self.registry = setting.root, setting.settings, setting.registry
        self.cache, self.entries = setting.cache, entries or setting.store
        self.outlines = self.memo.watching(index.outlines, OUTLINE)
        # By every name that an entry answers to.
        self.names = self.memo.watching(index.names, OUTLINE)
        self.by_id = self.memo.watching(index.by_id, TEXT)
        resolver = Resolver(self.names, self.settings, self.registry)
        self.resolve, self.resolve_all = resolver.resolve, resolver.resolve_all
        self.resolve_mention = resolver.resolve_mention

    @property
    def files(self) -> Mapping[str, Source]:
        """In order of path, and with those that repeat an id or have none."""
        self.memo.read(EVERYTHING)
        return self.index.files

    def everything(self) -> Iterable[tuple[str, Outline]]:
        """Each entry's id and outline, in no order."""
        self.memo.read(EVERYTHING)
        return self.index.outlines.items()

    def files_having(self, terms: Terms, term: str) -> list[tuple[str, Outline]]:
        """The path and outline of every file that is listed under a term."""
        self.memo.read((terms, term))
        return [(source.path, source.outline) for source in self.index.having(terms, term)]

    def having(self, terms: Terms, term: str) -> list[Outline]:
        """The entries that are listed under a term, in order of id."""
        self.memo.read((terms, term))
        by_id = self.index.by_id
        return [one.outline for one in self.index.having(terms, term) if by_id.get(one.outline.id) is one]

    def naming(self, terms: Terms, entry: str) -> list[Outline]:
        """The entries that are listed under an entry's id or any of its aliases, in order of id."""
        aliases = self.outlines[entry].aliases
        if not aliases:
            return self.having(terms, entry)
        found = {one.id: one for name in (entry, *aliases) for one in self.having(terms, name)}
        return [found[name] for name in sorted(found, key=ids.sort_key)]

    def of_kind(self, kind: EntryKind) -> list[Outline]:
        return self.having(_prefix, kind.prefix)

    def all_entries(self) -> list[Outline]:
        return [outline for kind in self.registry.kinds for outline in self.of_kind(kind)]

    def works(self) -> list[WorkOutline]:
        return cast("list[WorkOutline]", self.of_kind(WORK))

    def notes(self) -> list[NoteOutline]:
        return cast("list[NoteOutline]", self.of_kind(NOTE))

    def rows(self) -> list[RowOutline]:
        return cast("list[RowOutline]", self.of_kind(ROW))

    def work(self, name: str) -> WorkOutline:
        outline = self.outlines[name]
        assert isinstance(outline, WorkOutline)
        return outline

    def item(self, ref: str) -> ItemOutline | None:
        entry, _, name = ref.partition(".")
        return self.outlines[entry].items.get(name)

    def holder(self, ref: str) -> ItemOutline | Outline:
        """The item; for a section or an entry, the entry."""
        entry, _, name = ref.partition(".")
        outline = self.outlines[entry]
        return outline.items.get(name) or outline

    def date_of(self, ref: str) -> str:
        return self.holder(ref).date

    def path_of(self, ref: str) -> str:
        self.memo.read((OUTLINE, ids.entry_of(ref)))
        return self.index.by_id[ids.entry_of(ref)].path

    def kind_name(self, ref: str) -> str:
        return self.registry.kind_name(ref)

    def work_of(self, ref: str) -> str | None:
        """The work that a note, or an item in it, is about."""
        note = self.outlines[ids.entry_of(ref)]
        found = self.resolve(note.work) if isinstance(note, NoteOutline) else None
        return found if found and WORK.names(found) else None

    def label(self, ref: str) -> str:
        """A few words that say which entry this is."""
        outline = self.names.get(ids.entry_of(ref))
        if outline and (work := self.work_of(outline.id)):
            outline = self.outlines[work]
        if isinstance(outline, WorkOutline) and outline.label:
            return outline.label
        return shorten(outline.title, 60) if outline else ""

    def read(self, source: Source) -> bytes:
        return self.setting.store.read(source)

    def file(self, source: Source) -> EntryFile:
        return self.setting.store.file(source)

    def entry(self, name: str) -> Entry:
        return self.entries.entry(self.by_id[name])

    def get(self, model: type[AnyEntry], name: str) -> AnyEntry:
        entry = self.entry(name)
        assert isinstance(entry, model)
        return entry

    def full_item(self, model: type[AnyItem], ref: str) -> AnyItem:
        item = self.entries.items(self.by_id[ids.entry_of(ref)])[ids.name_of(ref)]
        assert isinstance(item, model)
        return item

    def only(self, names: Iterable[str]) -> "Snapshot":
        """A record of just these entries."""
        index = Index.of(self.by_id[name] for name in names)
        return Snapshot(self.setting, index, as_of=self.as_of, entries=self.entries)

    def without_drafts(self) -> "Snapshot":
        if not any(outline.draft for outline in self.outlines.values()):
            return self
        return self.only(name for name, outline in self.outlines.items() if not outline.draft)


def _prefix(outline: Outline) -> tuple[str]:
    return (outline.id.partition("-")[0],)


def derived(make: Callable[[Snapshot, *Keys], T]) -> Callable[[Snapshot, *Keys], T]:
    """Work a value out once. It may outlive its snapshot, so it must neither hold that nor ever be changed."""

    @wraps(make)
    def remembered(record: Snapshot, *arguments: *Keys) -> T:
        memo = record.memo
        key: Hashable = make, *arguments
        memo.read(key)
        try:
            value: T = memo.values[key]
        except KeyError:
            pass
        else:
            return value
        return memo.work_out(key, lambda: make(record, *arguments))

    return remembered
