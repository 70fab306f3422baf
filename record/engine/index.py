"""A record's files, by path, by id, and by what they hold."""

from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

import msgspec

from record.engine.reads import MEANING, PLACES, SHADOWED, TEXT, listed, members
from record.engine.sets import Packed, Sets
from record.model import ids
from record.model.outline import AnyOutline, Outline
from record.model.terms import ALL, Terms

_OUTLINE = msgspec.msgpack.Decoder(AnyOutline)


class Source(msgspec.Struct, array_like=True, omit_defaults=True, eq=False, gc=False):
    """A file. Its outline is decoded when it is first asked for, since most commands need few."""

    path: str
    digest: str
    # These three are the outline's.
    id: str
    aliases: tuple[str, ...]
    latest: str
    # A view of the cache's own bytes, so that loading copies none.
    packed: memoryview | None = None
    unpacked: AnyOutline | None = None
    # The bytes, where they are held here and may not be on disk.
    data: bytes | None = None

    @classmethod
    def of(cls, path: str, digest: str, outline: Outline, data: bytes | None = None) -> "Source":
        return cls(path, digest, outline.id, outline.aliases, outline.latest, None, outline, data)

    @property
    def outline(self) -> Outline:
        if self.unpacked is None:
            self.unpacked = _OUTLINE.decode(self.packed or b"")
        return self.unpacked

    def to_keep(self) -> "Source":
        self.packed = self.packed or memoryview(msgspec.msgpack.encode(self.unpacked))
        return Source(self.path, self.digest, self.id, self.aliases, self.latest, self.packed)


class Difference(NamedTuple):
    # All that can be read of an index and is now otherwise.
    readings: set[str]
    # Those that have come or gone, or have another outline.
    entries: set[str]


class Index:
    def __init__(
        self, files: dict[str, Source], by_id: dict[str, Source], names: dict[str, Source]
    ) -> None:
        # In order of path.
        self.files = files
        # Of two files with one id, the first.
        self.by_id = by_id
        # By every name that an entry answers to.
        self.names = names
        # Paths by term. Those of each index are listed when it is first asked.
        self._postings, self._built = Sets(), frozenset[Terms]()
        self._in_order: dict[str, list[Source]] = {}

    @classmethod
    def of(cls, sources: Iterable[Source], postings: Packed | None = None) -> "Index":
        """`postings` are those that `pack_postings` gave for the same files."""
        files = {source.path: source for source in sorted(sources, key=lambda source: source.path)}
        by_id = {source.id: source for source in reversed(files.values()) if source.id}
        aliases = {
            alias: source for source in by_id.values() if source.aliases for alias in source.aliases
        }
        index = cls(files, by_id, aliases | by_id if aliases else by_id)
        if postings is not None:
            index._postings, index._built = Sets(postings), frozenset(ALL)
        return index

    def having(self, terms: Terms, term: str) -> list[Source]:
        """In order of id, and with files that repeat an id or have none."""
        key = listed(terms, term)
        if key not in self._in_order:
            if not (paths := self.paths_having(terms, term)):
                return []
            self._in_order[key] = sorted(map(self.files.__getitem__, paths), key=_id_order)
        return self._in_order[key]

    def paths_having(self, terms: Terms, term: str) -> Set[str]:
        if terms not in self._built:
            self._build(terms)
        return self._postings[listed(terms, term)]

    def shadowed(self) -> list[Source]:
        """The files whose id an earlier file has too."""
        if len(self.files) == len(self.by_id):
            return []
        return [one for one in self.files.values() if self.by_id.get(one.id, one) is not one]

    def digests(self) -> dict[str, str]:
        return {path: source.digest for path, source in self.files.items()}

    def pack_postings(self) -> Packed:
        for terms in set(ALL) - self._built:
            self._build(terms)
        return self._postings.pack()

    def release(self) -> None:
        """Frees what can be decoded again."""
        self._in_order = {}
        self._postings.release()
        for source in self.files.values():
            if source.packed:
                source.unpacked = None

    def changed(self, changes: Mapping[str, Source | None]) -> tuple["Index", Difference]:
        """The index with these files put in or taken out."""
        gone = [self.files[path] for path in changes if path in self.files]
        come = [source for source in changes.values() if source]
        keeps_its_names = _names_by_path(gone) == _names_by_path(come)
        after = (
            self._with_same_names(come) if keeps_its_names else self._with_other_names(gone, come)
        )
        entries = {source.id for source in (*gone, *come)} - {""}
        readings = {TEXT + name for name in entries}
        before = {source.path: source.outline for source in gone}
        has_moved = not keeps_its_names or any(before[one.path] != one.outline for one in come)
        readings |= {PLACES + name for name in entries if has_moved}
        alike = {
            one.path
            for one in come
            if keeps_its_names and before[one.path].unplaced() == one.outline.unplaced()
        }
        gone, come = ([one for one in side if one.path not in alike] for side in (gone, come))
        entries = {source.id for source in (*gone, *come)} - {""}
        holders = {
            index.by_id[name] for name in entries for index in (self, after) if name in index.by_id
        }
        names = {name for source in holders for name in (source.id, *source.aliases)}
        readings |= names | {
            MEANING + name for name in names if self._meaning(name) != after._meaning(name)
        }
        after._postings, after._built = self._postings.copy(), self._built
        for terms in self._built:
            readings |= after._relist(terms, gone, come)
            others = {term for one in holders.difference(gone, come) for term in terms(one.outline)}
            readings |= {reading(terms, term) for term in others for reading in (listed, members)}
        if entries and (self.shadowed() or after.shadowed()):
            readings.add(SHADOWED)
        return after, Difference(readings, entries)

    def _meaning(self, name: str) -> str | None:
        return self.names[name].id if name in self.names else None

    def _with_same_names(self, come: list[Source]) -> "Index":
        """As after most edits. Unlike `of`, it neither sorts nor walks the files."""
        after = Index(
            self.files | {one.path: one for one in come}, dict(self.by_id), dict(self.names)
        )
        for source in come:
            old = self.files[source.path]
            for held in (after.by_id, after.names):
                held.update(
                    {name: source for name in (source.id, *source.aliases) if held.get(name) is old}
                )
        return after

    def _with_other_names(self, gone: list[Source], come: list[Source]) -> "Index":
        files = dict(self.files)
        for source in gone:
            del files[source.path]
        return Index.of([*files.values(), *come])

    def _build(self, terms: Terms) -> None:
        assert terms in ALL
        found: dict[str, set[str]] = {}
        for path, source in self.files.items():
            for term in terms(source.unpacked or source.outline):
                found.setdefault(term, set()).add(path)
        self._postings.changed.update({listed(terms, term): paths for term, paths in found.items()})
        self._built |= {terms}

    def _relist(self, terms: Terms, gone: list[Source], come: list[Source]) -> set[str]:
        """Returns the readings that this changes."""
        left, joined = (_by_term(terms, side) for side in (gone, come))
        readings = set()
        for term in left.keys() | joined.keys():
            key, old, new = listed(terms, term), left.get(term, {}), joined.get(term, {})
            readings.add(key)
            if old != new:
                readings.add(members(terms, term))
                self._postings[key] = set(self._postings[key]).difference(old).union(new)
        return readings


def _by_term(terms: Terms, sources: list[Source]) -> dict[str, dict[str, str]]:
    """Under each term, ids by path."""
    found: dict[str, dict[str, str]] = {}
    for source in sources:
        for term in terms(source.outline):
            found.setdefault(term, {})[source.path] = source.id
    return found


def _id_order(source: Source) -> tuple[object, ...]:
    return ids.sort_key(source.id), source.path


def _names_by_path(sources: list[Source]) -> dict[str, tuple[str, tuple[str, ...]]]:
    return {source.path: (source.id, source.aliases) for source in sources}
