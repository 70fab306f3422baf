"""A record's files by path, by id and by what they hold, and how an edit changes each of those."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from record.engine.postings import Postings
from record.engine.reads import MEANING, POSITIONS, SHADOWED, TEXT, facet, listed, members
from record.model import facets, ids
from record.model.entries import Entry
from record.model.outline import AnyOutline, Outline
from record.model.terms import ALL, Terms

_OUTLINE_DECODER = msgspec.msgpack.Decoder(AnyOutline)


class Source(msgspec.Struct, array_like=True, omit_defaults=True, eq=False, gc=False):
    """A file. Its outline is decoded when it is first asked for, since most commands need few.

    A snapshot gives one out only after noting that all of the file was read.
    """

    path: str
    digest: str
    # These three repeat the outline's, so that they can be had without decoding it.
    id: str
    aliases: tuple[str, ...]
    latest: str
    # The outline, as a view of the cache's own bytes, so that loading copies nothing.
    encoded: memoryview | None = None
    decoded: AnyOutline | None = None
    # The file's bytes, where they are held in memory and may not be on disk.
    data: bytes | None = None
    # It stands for its file with some words taken out, and its outline lacks those too.
    is_redacted: bool = False
    # The entry without those words. The cache does not save it.
    redacted_entry: Any = None
    # What that entry took from other files, so that the digest alone does not tell it.
    respellings: str = ""

    @classmethod
    def of(cls, path: str, digest: str, outline: Outline, data: bytes | None = None) -> "Source":
        return cls(
            path, digest, outline.id, outline.aliases, outline.latest, decoded=outline, data=data
        )

    @property
    def outline(self) -> Outline:
        if self.decoded is None:
            self.decoded = _OUTLINE_DECODER.decode(self.encoded or b"")
        return self.decoded

    def redacted_as(self, entry: Entry, outline: Outline, respellings: str) -> "Source":
        """The same file, whose readers are given this entry in place of the one written in it."""
        source = Source.of(self.path, self.digest, outline, self.data)
        source.is_redacted = True
        source.redacted_entry = entry
        source.respellings = respellings
        return source

    def for_the_cache(self) -> "Source":
        if not self.encoded:
            self.encoded = memoryview(msgspec.msgpack.encode(self.decoded))
        return msgspec.structs.replace(self, decoded=None, data=None, redacted_entry=None)


class Difference(NamedTuple):
    # The key of everything that can be read of an index and has changed.
    keys: set[str]
    # The entries that have come or gone, or whose outline says something else.
    entries: set[str]


class Index:
    def __init__(
        self, files: dict[str, Source], by_id: dict[str, Source], names: dict[str, Source]
    ) -> None:
        # By path, in order.
        self.files = files
        # Of two files with one id, this holds the first.
        self.by_id = by_id
        # By every name that an entry answers to.
        self.names = names
        # Each is built when it is first asked.
        self._postings: dict[Terms, Postings] = {}
        self._sorted_listings: dict[str, list[Source]] = {}

    @classmethod
    def of(cls, sources: Iterable[Source], postings: Mapping[str, bytes] | None = None) -> "Index":
        """`postings` are what `encoded_postings` gave for the same files."""
        files = {source.path: source for source in sorted(sources, key=attrgetter("path"))}
        by_id = {source.id: source for source in reversed(files.values()) if source.id}
        by_alias = {}
        for source in by_id.values():
            for alias in source.aliases:
                by_alias[alias] = source
        index = cls(files, by_id, names=by_alias | by_id)
        if postings:
            index._postings = {terms: Postings(encoded=postings[terms.__name__]) for terms in ALL}
        return index

    def having(self, terms: Terms, term: str) -> list[Source]:
        """The files listed under a term, in order of id, even if they repeat an id or have none."""
        key = listed(terms, term)
        if key not in self._sorted_listings:
            sources = [self.files[path] for path in self.paths_having(terms, term)]
            if not sources:
                return []
            self._sorted_listings[key] = sorted(sources, key=_id_order)
        return self._sorted_listings[key]

    def paths_having(self, terms: Terms, term: str) -> list[str]:
        return self._postings_of(terms).paths(term)

    def shadowed(self) -> list[Source]:
        """The files whose id an earlier file has too."""
        if len(self.files) == len(self.by_id):
            return []
        identified = [source for source in self.files.values() if source.id]
        return [source for source in identified if self.by_id[source.id] is not source]

    def encoded_postings(self) -> dict[str, bytes]:
        """All of them, so that no later command has to decode every outline to build one."""
        return {terms.__name__: self._postings_of(terms).encoded() for terms in ALL}

    def evict(self) -> None:
        """Frees what can be decoded again."""
        self._sorted_listings = {}
        for source in self.files.values():
            if source.encoded:
                source.decoded = None

    def changed(self, changes: Mapping[str, Source | None]) -> tuple["Index", Difference]:
        """The index with these files put in, or for None taken out, and how it differs."""
        removed = [self.files[path] for path in changes if path in self.files]
        added = [source for source in changes.values() if source]
        touched = _ids_of(removed + added)
        keys = {TEXT + name for name in touched}
        if _names_by_path(removed) == _names_by_path(added):
            after = self._with_same_names(added)
            has_moved = any(self.files[new.path].outline != new.outline for new in added)
            # An edit of prose alone leaves the outline as it was, except for its positions.
            added = [new for new in added if _differs_beyond_positions(self.files[new.path], new)]
            removed = [self.files[new.path] for new in added]
        else:
            unchanged = [source for path, source in self.files.items() if path not in changes]
            after = Index.of(unchanged + added)
            has_moved = True
        if has_moved:
            keys.update(POSITIONS + name for name in touched)
        keys |= self._update_postings_of(after, removed, added)
        keys |= self._keys_of_changed_entries(after, removed + added)
        entries = _ids_of(removed + added)
        for name in entries:
            if name in self.by_id:
                keys |= _changed_facets(self.by_id[name], after.by_id.get(name))
        return after, Difference(keys, entries)

    def _with_same_names(self, added: list[Source]) -> "Index":
        """A short cut for most edits, which neither sorts the files nor walks them."""
        after = Index(dict(self.files), dict(self.by_id), dict(self.names))
        for new in added:
            old = self.files[new.path]
            after.files[new.path] = new
            if after.by_id.get(new.id) is old:
                after.by_id[new.id] = new
            for name in (new.id, *new.aliases):
                if after.names.get(name) is old:
                    after.names[name] = new
        return after

    def _update_postings_of(
        self, after: "Index", removed: list[Source], added: list[Source]
    ) -> set[str]:
        """Gives `after` its postings, and returns the keys of the listings that have changed."""
        keys: set[str] = set()
        for terms, postings in self._postings.items():
            after._postings[terms], relisted = _relisted(postings, terms, removed, added)
            keys |= relisted
        return keys

    def _keys_of_changed_entries(self, after: "Index", changed: list[Source]) -> set[str]:
        """The keys of the names that these files answer to, and of what shares their ids."""
        entries = _ids_of(changed)
        # The files that stood for those entries before, and those that do afterwards.
        holders: set[Source] = set()
        for index in (self, after):
            holders.update(index.by_id[name] for name in entries if name in index.by_id)
        keys = set()
        for source in holders:
            for name in (source.id, *source.aliases):
                keys.add(name)
                if self._id_called(name) != after._id_called(name):
                    keys.add(MEANING + name)
        # These did not change, but another file with their id has hidden or uncovered them.
        bystanders = holders.difference(changed)
        for terms in self._postings:
            for term in _ids_by_term(terms, bystanders):
                keys.add(listed(terms, term))
                keys.add(members(terms, term))
        if entries and (self.shadowed() or after.shadowed()):
            keys.add(SHADOWED)
        return keys

    def _id_called(self, name: str) -> str | None:
        source = self.names.get(name)
        return source.id if source else None

    def _postings_of(self, terms: Terms) -> Postings:
        if terms not in self._postings:
            assert terms in ALL
            listings = _ids_by_term(terms, self.files.values())
            self._postings[terms] = Postings({}).replacing(listings)
        return self._postings[terms]


def _relisted(
    postings: Postings, terms: Terms, removed: list[Source], added: list[Source]
) -> tuple[Postings, set[str]]:
    """The postings after a change, and the keys of the listings that it touches."""
    leaving = _ids_by_term(terms, removed)
    joining = _ids_by_term(terms, added)
    keys = set()
    new_paths = {}
    for term in leaving.keys() | joining.keys():
        keys.add(listed(terms, term))
        old = leaving.get(term, {})
        new = joining.get(term, {})
        if old != new:
            keys.add(members(terms, term))
            new_paths[term] = set(postings.paths(term)).difference(old).union(new)
    if new_paths:
        postings = postings.replacing(new_paths)
    return postings, keys


def _ids_by_term(terms: Terms, sources: Iterable[Source]) -> dict[str, dict[str, str]]:
    """Under each term, the ids of the files that it lists, by path."""
    listings: dict[str, dict[str, str]] = {}
    for source in sources:
        for term in terms(source.decoded or source.outline):
            listings.setdefault(term, {})[source.path] = source.id
    return listings


def _changed_facets(old: Source, new: Source | None) -> set[str]:
    """Their keys. An item that is new has none, since nothing can have read of it."""
    new_holders = _holders_by_ref(new) if new else {}
    keys = set()
    for ref, old_holder in _holders_by_ref(old).items():
        new_holder = new_holders.get(ref)
        for read in facets.ALL:
            if new_holder is None or read(new_holder) != read(old_holder):
                keys.add(facet(read.__name__, ref))
    return keys


def _holders_by_ref(source: Source) -> dict[str, facets.Holder]:
    holders: dict[str, facets.Holder] = {source.id: source.outline}
    for name, item in source.outline.items.items():
        holders[f"{source.id}.{name}"] = item
    return holders


def _differs_beyond_positions(old: Source, new: Source) -> bool:
    return old.outline.without_positions() != new.outline.without_positions()


def _ids_of(sources: list[Source]) -> set[str]:
    return {source.id for source in sources if source.id}


def _id_order(source: Source) -> tuple[object, ...]:
    return ids.sort_key(source.id), source.path


def _names_by_path(sources: list[Source]) -> dict[str, tuple[str, tuple[str, ...]]]:
    return {source.path: (source.id, source.aliases) for source in sources}
