"""A record at one moment. It never changes: an edit gives a new snapshot."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import TypeVar, TypeVarTuple, cast

from record.engine.entries import Entries, EntryStore
from record.engine.entryfile import EntryFile
from record.engine.index import Index, Source
from record.engine.memo import Memo, TrackingMemo
from record.engine.reads import EVERYTHING, PLACES, SHADOWED, listed, members
from record.engine.resolver import Resolver
from record.engine.watched import Outlines, Sources
from record.model import ids
from record.model.entries import Entry
from record.model.findings import Finding, Span
from record.model.items import Item
from record.model.kinds import NOTE, ROW, WORK, EntryKind
from record.model.outline import ItemOutline, NoteOutline, Outline, RowOutline, WorkOutline
from record.model.registry import Registry
from record.model.settings import Settings
from record.model.terms import DRAFT, Terms, holding, prefix
from record.store.cache import Cache
from record.text.plain import shorten

T = TypeVar("T")
Keys = TypeVarTuple("Keys")
AnyEntry = TypeVar("AnyEntry", bound=Entry)
AnyItem = TypeVar("AnyItem", bound=Item)
# Of a record with more files, not all that is worked out can be held at once.
LARGE = 5000
# A step may decode outlines and yet work nothing out.
_MOST_STEPS = 500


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
    # Snapshots serve one thread at a time. Whoever may have several holds this.
    lock: threading.Lock = field(default_factory=threading.Lock)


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
        self.settings_text = setting.text
        self.settings_findings = setting.problems
        self.lock = setting.lock
        self.cache, self.entries = setting.cache, entries or setting.store
        self.outlines = Outlines(index.by_id, self.memo)
        # By every name that an entry answers to.
        self.names = Outlines(index.names, self.memo)
        self.by_id = Sources(index.by_id, self.memo)
        # The name under which it is kept between runs, if it is.
        self.kept_as = ""
        resolver = Resolver(self.names, self.settings, self.registry)
        self.resolve, self.resolve_all = resolver.resolve, resolver.resolve_all
        self.resolve_mention = resolver.resolve_mention

    @property
    def will_be_saved(self) -> bool:
        """Whether tables that are worked out on this snapshot can serve the next run."""
        return bool(self.kept_as) and self.cache.enabled and self.memo.is_tracking

    @property
    def files(self) -> Mapping[str, Source]:
        """In order of path, and with those that repeat an id or have none."""
        self.memo.read(EVERYTHING)
        return self.index.files

    def shadowed(self) -> list[Source]:
        """The files whose id an earlier file has too."""
        self.memo.read(SHADOWED)
        return self.index.shadowed()

    def files_having(self, terms: Terms, term: str) -> list[tuple[str, Outline]]:
        """The path and outline of every file that is listed under a term."""
        self.memo.read(listed(terms, term))
        return [(source.path, source.outline) for source in self.index.having(terms, term)]

    def having(self, terms: Terms, term: str) -> list[Outline]:
        """The entries that are listed under a term, in order of id."""
        self.memo.read(listed(terms, term))
        by_id = self.index.by_id
        return [one.outline for one in self.index.having(terms, term) if by_id.get(one.id) is one]

    def ids_having(self, terms: Terms, term: str) -> list[str]:
        """As `having`, but it neither decodes their outlines nor depends on them."""
        self.memo.read(members(terms, term))
        by_id = self.index.by_id
        return [one.id for one in self.index.having(terms, term) if by_id.get(one.id) is one]

    def is_shared(self, terms: Terms, term: str) -> bool:
        """More than one file is listed under the term."""
        self.memo.read(members(terms, term))
        return len(self.index.paths_having(terms, term)) > 1

    def naming(self, terms: Terms, entry: str) -> list[Outline]:
        """The entries that are listed under an entry's id or any of its aliases, in order of id."""
        aliases = self.outlines[entry].aliases
        if not aliases:
            return self.having(terms, entry)
        found = {one.id: one for name in (entry, *aliases) for one in self.having(terms, name)}
        return [found[name] for name in sorted(found, key=ids.sort_key)]

    def dated_after(self, day: str) -> list[Outline]:
        """The entries in which anything has a later date than this."""
        self.memo.read(EVERYTHING)
        return [source.outline for source in self.index.by_id.values() if source.latest > day]

    def of_kind(self, kind: EntryKind) -> list[Outline]:
        return self.having(prefix, kind.prefix)

    def ids_of(self, *kinds: EntryKind) -> list[str]:
        """With no kind, of all entries."""
        return [
            name
            for kind in kinds or self.registry.kinds
            for name in self.ids_having(prefix, kind.prefix)
        ]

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

    def span_of(self, ref: str) -> Span:
        """Of the first line of its holder. No value may take a position from an outline in any other way."""
        self.memo.read(PLACES + ids.entry_of(ref))
        return self.holder(ref).span

    def date_of(self, ref: str) -> str:
        return self.holder(ref).date

    def path_of(self, ref: str) -> str:
        self.memo.read(ids.entry_of(ref))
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

    def changed(self, changes: Mapping[str, Source | None]) -> "Snapshot":
        """With these files put in or taken out. What is remembered and still true moves to the new snapshot."""
        if not changes:
            return self
        for replaced in filter(None, map(self.index.files.get, changes)):
            self.setting.store.forget(replaced)
        index, difference = self.index.changed(changes)
        return Snapshot(
            self.setting,
            index,
            self.memo.successor(difference),
            as_of=self.as_of,
            entries=self.entries,
        )

    def caught_up_with(self, other: "Snapshot", changes: Mapping[str, Source | None]) -> "Snapshot":
        """Holds what `other.changed(changes)` would, but remembers what this one does."""
        mine, theirs = self.index.files, {**other.index.files, **changes}
        gone = dict.fromkeys(mine.keys() - theirs.keys())
        return self.changed(
            gone | {path: one for path, one in theirs.items() if _differ(mine.get(path), one)}
        )

    def afresh(self) -> "Snapshot":
        """The same files, with nothing remembered."""
        return Snapshot(self.setting, self.index, TrackingMemo())

    def with_eviction(self, steps: Iterable[T]) -> Iterator[T]:
        """For a job that goes through all of a record. In a large one, memory is freed between its steps."""
        memo, is_large = self.memo, len(self.index.files) > LARGE
        for done, step in enumerate(steps, 1):
            # Not all values: a step may itself go sparingly, and what it spared needs no room.
            held = memo.new_values
            yield step
            if is_large and (memo.thin_out(memo.new_values - held) or done % _MOST_STEPS == 0):
                self.index.release()

    def only(self, names: Iterable[str]) -> "Snapshot":
        """A record of just these entries."""
        index = Index.of(self.index.by_id[self.outlines[name].id] for name in names)
        return Snapshot(self.setting, index, as_of=self.as_of, entries=_ReadThrough(self))

    def without_drafts(self) -> "Snapshot":
        drafts = set(self.ids_having(holding, DRAFT))
        return self.only(name for name in self.outlines if name not in drafts) if drafts else self


class _ReadThrough:
    """A part of a record depends on the text of only those entries that are read in full."""

    def __init__(self, whole: Snapshot) -> None:
        self._whole = whole

    def entry(self, source: Source) -> Entry:
        return self._whole.entry(source.id)

    def items(self, source: Source) -> dict[str, Item]:
        return self._whole.entries.items(self._whole.by_id[source.id])


def _differ(mine: Source | None, theirs: Source | None) -> bool:
    if mine is theirs or not mine or not theirs:
        return mine is not theirs
    # Bytes that are held only in memory are not kept between runs.
    mine.data = theirs.data if mine.digest == theirs.digest and mine.data is None else mine.data
    return mine.digest != theirs.digest


def derived(make: Callable[[Snapshot, *Keys], T]) -> Callable[[Snapshot, *Keys], T]:
    """Work a value out once. It may outlive its snapshot, so it must neither hold that nor ever be changed.

    Only the last argument may hold a space.
    """

    name = f"{make.__module__.rpartition('.')[2]}.{make.__name__} "

    @wraps(make)
    def remembered(record: Snapshot, *arguments: *Keys) -> T:
        memo, key = record.memo, name + " ".join(map(str, arguments))
        memo.read(key)
        if key not in memo.values:
            memo.values[key] = memo.watch(key, make, record, *arguments)
        value: T = memo.values[key]
        return value

    return remembered
