"""A record at one moment. It never changes: an edit gives a new snapshot.

Every public method notes what it reads, so that a remembered value is dropped when that changes.
The index, the memo and the context would let a caller read around those notes, so only the engine
may touch them. The snapshots of a record serve one thread at a time.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from pathlib import Path
from typing import NamedTuple, TypeVar, TypeVarTuple, cast

from record.engine.entries import Entries, EntryStore
from record.engine.entryfile import EntryFile
from record.engine.index import Difference, Index, Source
from record.engine.lookups import Outlines, Resolver, Sources
from record.engine.memo import Memo
from record.engine.reads import EVERYTHING, PAPER, POSITIONS, SHADOWED, TEXT, facet, listed, members
from record.model import ids
from record.model.entries import Entry
from record.model.facets import Holder
from record.model.findings import Finding, Span
from record.model.items import Item
from record.model.kinds import NOTE, ROW, WORK, EntryKind
from record.model.outline import ItemOutline, NoteOutline, Outline, RowOutline, WorkOutline
from record.model.patterns import Pattern
from record.model.registry import Registry
from record.model.settings import Settings
from record.model.terms import DRAFT, Terms, holding, prefix
from record.papers.paths import path_of_paper, version_of_paper
from record.store.cache import Cache
from record.text.plain import shorten

T = TypeVar("T")
Keys = TypeVarTuple("Keys")
AnyEntry = TypeVar("AnyEntry", bound=Entry)
AnyItem = TypeVar("AnyItem", bound=Item)

# Of a record with more files than this, not all that is worked out can be held at once.
LARGE = 5000
# In such a record, a long job frees memory after this many steps. Counting values instead would
# have each row of a long chain evict the chain, which the next row needs again.
_STEPS_BETWEEN_EVICTIONS = 250


class Context(NamedTuple):
    """What all the snapshots of a record share, until record.yaml changes."""

    root: Path
    settings_text: bytes
    settings: Settings
    settings_findings: tuple[Finding, ...]
    registry: Registry
    patterns: Mapping[str, Pattern]
    cache: Cache
    store: EntryStore


class Snapshot:
    def __init__(
        self,
        context: Context,
        index: Index,
        memo: Memo,
        *,
        as_of: str | None = None,
        entries: Entries | None = None,
        origin: "Snapshot | None" = None,
    ) -> None:
        self._context = context
        self._index = index
        self._memo = memo
        self._entries = entries or context.store
        # The snapshot of which this is a part or a past day.
        self._origin = origin
        # The name under which the cache holds it between runs. Empty if it is not to be saved.
        self._cache_name = ""
        # By all the jobs that have gone through `with_eviction`.
        self._steps_taken = 0

        self.as_of = as_of
        self.root = context.root
        self.settings = context.settings
        # The bytes of record.yaml, and what is wrong with them.
        self.settings_text = context.settings_text
        self.settings_findings = context.settings_findings
        self.registry = context.registry
        # The sound patterns of record.yaml, by name.
        self.patterns = context.patterns
        self.cache = context.cache

        self.outlines = Outlines(index.by_id, memo)
        # Outlines by every name that an entry answers to.
        self.names = Outlines(index.names, memo)
        self.by_id = Sources(index.by_id, memo, origin._record_read if origin else None)
        resolver = Resolver(self.names, self.settings, self.registry)
        self.resolve = resolver.resolve
        self.resolve_all = resolver.resolve_all
        self.resolve_mention = resolver.resolve_mention

    # Finding files and entries.

    @property
    def files(self) -> Mapping[str, Source]:
        """All files by path, in order, even those that repeat an id or have none."""
        self._memo.read(EVERYTHING)
        return self._index.files

    def depend_on_everything(self) -> None:
        """Has the value that is being worked out dropped at any change, whatever else it reads."""
        self._memo.read(EVERYTHING)

    def shadowed(self) -> list[Source]:
        """The files whose id an earlier file has too."""
        self._memo.read(SHADOWED)
        sources = self._index.shadowed()
        for source in sources:
            self._record_text_read(source)
        return sources

    def files_having(self, terms: Terms, term: str) -> list[tuple[str, Outline]]:
        """The path and outline of every file that is listed under a term."""
        self._memo.read(listed(terms, term))
        return [(source.path, source.outline) for source in self._index.having(terms, term)]

    def having(self, terms: Terms, term: str) -> list[Outline]:
        """The entries that are listed under a term, in order of id."""
        self._memo.read(listed(terms, term))
        by_id = self._index.by_id
        sources = self._index.having(terms, term)
        return [source.outline for source in sources if by_id.get(source.id) is source]

    def ids_having(self, terms: Terms, term: str) -> list[str]:
        """As `having`, but it neither decodes their outlines nor depends on them."""
        self._memo.read(members(terms, term))
        by_id = self._index.by_id
        sources = self._index.having(terms, term)
        return [source.id for source in sources if by_id.get(source.id) is source]

    def is_shared(self, terms: Terms, term: str) -> bool:
        """Whether more than one file is listed under a term."""
        self._memo.read(members(terms, term))
        return len(self._index.paths_having(terms, term)) > 1

    def naming(self, terms: Terms, entry: str) -> list[Outline]:
        """The entries that are listed under an entry's id or any of its aliases, in order of id."""
        aliases = self.outlines[entry].aliases
        if not aliases:
            return self.having(terms, entry)
        by_id = {}
        for name in (entry, *aliases):
            for outline in self.having(terms, name):
                by_id[outline.id] = outline
        return [by_id[name] for name in sorted(by_id, key=ids.sort_key)]

    def dated_after(self, day: str) -> list[Outline]:
        """The entries in which anything has a later date than this."""
        self._memo.read(EVERYTHING)
        return [source.outline for source in self._index.by_id.values() if source.latest > day]

    def of_kind(self, kind: EntryKind) -> list[Outline]:
        return self.having(prefix, kind.prefix)

    def ids_of(self, *kinds: EntryKind) -> list[str]:
        """With no kind given, the ids of all entries."""
        names = []
        for kind in kinds or self.registry.kinds:
            names += self.ids_having(prefix, kind.prefix)
        return names

    def all_entries(self) -> list[Outline]:
        outlines = []
        for kind in self.registry.kinds:
            outlines += self.of_kind(kind)
        return outlines

    def works(self) -> list[WorkOutline]:
        return cast("list[WorkOutline]", self.of_kind(WORK))

    def notes(self) -> list[NoteOutline]:
        return cast("list[NoteOutline]", self.of_kind(NOTE))

    def rows(self) -> list[RowOutline]:
        return cast("list[RowOutline]", self.of_kind(ROW))

    # What the outlines say of one thing.

    def work(self, name: str) -> WorkOutline:
        outline = self.outlines[name]
        assert isinstance(outline, WorkOutline)
        return outline

    def item(self, ref: str) -> ItemOutline | None:
        entry, _, name = ref.partition(".")
        return self.outlines[entry].items.get(name)

    def holder(self, ref: str) -> ItemOutline | Outline:
        """The item that a reference names. For a section or an entry, it is the entry."""
        entry, _, name = ref.partition(".")
        outline = self.outlines[entry]
        return outline.items.get(name) or outline

    def facet(self, read: Callable[[Holder], T], ref: str) -> T:
        """One of `model.facets`, of an entry or an item that exists. No more counts as read."""
        self._memo.read(facet(read.__name__, ref))
        entry, _, name = ref.partition(".")
        outline = self._index.by_id[entry].outline
        return read(outline.items[name] if name else outline)

    def span_of(self, ref: str) -> Span:
        """The first line of its holder.

        Positions are a read of their own, since an outline whose lines have only moved does not
        count as changed.
        """
        self._record_read(POSITIONS + ids.entry_of(ref))
        return self.holder(ref)._span

    def spans_in(self, source: Source) -> dict[str, Span]:
        """The first line of each item in a file, and under an empty name the line of its id."""
        self._record_text_read(source)
        spans = {name: item._span for name, item in source.outline.items.items()}
        spans[""] = source.outline._span
        return spans

    def date_of(self, ref: str) -> str:
        return self.holder(ref).date

    def path_of(self, ref: str) -> str:
        entry = ids.entry_of(ref)
        self._memo.read(entry)
        return self._index.by_id[entry].path

    def kind_name(self, ref: str) -> str:
        return self.registry.kind_name(ref)

    def work_of(self, ref: str) -> str | None:
        """The work that a note, or an item in it, is about."""
        note = self.outlines[ids.entry_of(ref)]
        if not isinstance(note, NoteOutline):
            return None
        work = self.resolve(note.work)
        if work and WORK.names(work):
            return work
        return None

    def label(self, ref: str) -> str:
        """A few words that say which entry this is. A note goes by its work."""
        outline = self.names.get(ids.entry_of(ref))
        if not outline:
            return ""
        work = self.work_of(outline.id)
        if work:
            outline = self.outlines[work]
        if isinstance(outline, WorkOutline) and outline.label:
            return outline.label
        return shorten(outline.title, 60)

    # Files and entries in full.

    def read(self, source: Source) -> bytes:
        self._record_text_read(source)
        return self._context.store.read(source)

    def file(self, source: Source) -> EntryFile:
        self._record_text_read(source)
        return self._context.store.file(source)

    def entry(self, name: str) -> Entry:
        return self._entries.entry(self.by_id[name])

    def entry_as_written(self, name: str) -> Entry:
        """With any words that the site takes out. It is for checking, and never for showing."""
        source = self.by_id[name]
        if source.is_redacted:
            return self.file(source).readable_entry()
        return self.entry(name)

    def get(self, model: type[AnyEntry], name: str) -> AnyEntry:
        entry = self.entry(name)
        assert isinstance(entry, model)
        return entry

    def full_item(self, model: type[AnyItem], ref: str) -> AnyItem:
        source = self.by_id[ids.entry_of(ref)]
        item = self._entries.items(source)[ids.name_of(ref)]
        assert isinstance(item, model)
        return item

    def _record_text_read(self, source: Source) -> None:
        self._record_read(TEXT + source.id if source.id else EVERYTHING)

    def _record_read(self, key: str) -> None:
        """A value that reads a part or a past day depends on the snapshot that it came from."""
        self._memo.read(key)
        if self._origin:
            self._origin._record_read(key)

    def paper_version(self, file: str) -> str:
        """Which bytes a work's `file` held when it was first asked about.

        A paper lies outside the record, so whatever is remembered of one must call this first.
        """
        self._memo.read(PAPER + file)
        if self._origin:
            return self._origin.paper_version(file)
        if file not in self._memo.papers:
            self._memo.papers[file] = version_of_paper(path_of_paper(self.root, file))
        return self._memo.papers[file]

    # Other snapshots.

    def changed(self, changes: Mapping[str, Source | None]) -> "Snapshot":
        """With these files put in, or for None taken out.

        What is remembered and still true moves to the new snapshot.
        """
        if not changes:
            return self
        for path in changes:
            if path in self._index.files:
                self._context.store.forget(self._index.files[path])
        return self._successor(*self._index.changed(changes))

    def with_papers_as_they_are(self) -> "Snapshot":
        """Without what was remembered of any paper that has since changed, appeared or gone."""
        changed = []
        for file, version in self._memo.papers.items():
            if version_of_paper(path_of_paper(self.root, file)) != version:
                changed.append(file)
        if not changed:
            return self
        for file in changed:
            del self._memo.papers[file]
        keys = {PAPER + file for file in changed}
        return self._successor(self._index, Difference(keys, entries=set()))

    def _successor(self, index: Index, difference: Difference) -> "Snapshot":
        return Snapshot(
            self._context,
            index,
            self._memo.successor(difference),
            as_of=self.as_of,
            entries=self._entries,
            origin=self._origin,
        )

    def caught_up_with(self, other: "Snapshot", changes: Mapping[str, Source | None]) -> "Snapshot":
        """Holds the files that `other.changed(changes)` would, but remembers what this one does.

        Where both have a file, this one's takes any bytes that the other holds in memory.
        """
        own_files = self._index.files
        wanted = {**other.files, **changes}
        differing: dict[str, Source | None] = dict.fromkeys(own_files.keys() - wanted.keys())
        for path, source in wanted.items():
            own = own_files.get(path)
            if own and source and _are_alike(own, source):
                # The cache does not save what is held only in memory.
                own.redacted_entry = source.redacted_entry
                if own.data is None:
                    own.data = source.data
            elif own or source:
                differing[path] = source
        return self.changed(differing).with_papers_as_they_are()

    def afresh(self) -> "Snapshot":
        """The same files, with nothing remembered."""
        self._memo.read(EVERYTHING)
        return Snapshot(self._context, self._index, Memo.tracking())

    def only(self, names: Iterable[str]) -> "Snapshot":
        """A record of just these entries."""
        sources = [self._index.by_id[self.outlines[name].id] for name in names]
        return self.made_from(sources, _EntriesOfTheWhole(self), as_of=self.as_of)

    def without_drafts(self) -> "Snapshot":
        drafts = set(self.ids_having(holding, DRAFT))
        if not drafts:
            return self
        return self.only(name for name in self.outlines if name not in drafts)

    def made_from(
        self, sources: Iterable[Source], entries: Entries | None, *, as_of: str | None
    ) -> "Snapshot":
        """A record of files that the caller made from this one's, such as those of a past day.

        `entries` gives their full entries in place of the files.
        """
        index = Index.of(sources)
        return Snapshot(self._context, index, Memo(), as_of=as_of, entries=entries, origin=self)

    # Memory and the cache.

    @property
    def will_be_saved(self) -> bool:
        """Whether tables that are worked out on this snapshot can serve the next run."""
        return bool(self._cache_name) and self.cache.enabled and self._memo.log is not None

    def with_eviction(self, steps: Iterable[T]) -> Iterator[T]:
        """For a job that goes through all of a record. A large one frees memory between steps."""
        if len(self._index.files) <= LARGE:
            yield from steps
            return
        for step in steps:
            yield step
            self._steps_taken += 1
            if self._steps_taken % _STEPS_BETWEEN_EVICTIONS == 0:
                self._memo.evict()
                self._index.evict()


def _are_alike(first: Source, second: Source) -> bool:
    if first.digest != second.digest:
        return False
    return first.is_redacted == second.is_redacted and first.respellings == second.respellings


class _EntriesOfTheWhole:
    """Lets a part of a record depend on the text of only those entries that it reads in full."""

    def __init__(self, whole: Snapshot) -> None:
        self._whole = whole

    def entry(self, source: Source) -> Entry:
        return self._whole.entry(source.id)

    def items(self, source: Source) -> dict[str, Item]:
        return self._whole._entries.items(self._whole.by_id[source.id])


def derived(make: Callable[[Snapshot, *Keys], T]) -> Callable[[Snapshot, *Keys], T]:
    """Remembers a function's value for as long as all that it read of the snapshot stays the same.

    The value may outlive its snapshot, so it must not hold that, and nobody may change it. The
    arguments are joined by spaces into a key, so only the last may hold a space.
    """
    module = make.__module__.removeprefix("record.")
    key_start = f"{module}.{make.__name__} "

    @wraps(make)
    def remembered(record: Snapshot, *arguments: *Keys) -> T:
        memo = record._memo
        key = key_start + " ".join(map(str, arguments))
        memo.read(key)
        if key not in memo.values:
            memo.values[key] = memo.run_recording_reads(key, make, record, *arguments)
        value: T = memo.values[key]
        return value

    return remembered
