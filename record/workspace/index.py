"""A record's files, by path, by id, and by what they hold."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from record.model import ids
from record.model.outline import Outline

# The terms under which an index lists an outline.
Terms = Callable[[Outline], Iterable[str]]
# What can be read of an entry, and so be found changed.
OUTLINE, TEXT = "outline", "text"


@dataclass(slots=True, eq=False)
class Source:
    path: str
    digest: str
    outline: Outline
    # The bytes, where they are held here and may not be on disk.
    data: bytes | None = None


def names_of(outline: Outline) -> tuple[str, ...]:
    return (outline.id, *outline.aliases) if outline.id else ()


@dataclass
class Index:
    # In order of path.
    files: dict[str, Source]
    # Of two files with one id, the first.
    by_id: dict[str, Source]
    outlines: dict[str, Outline]
    # By every name that an entry answers to.
    names: dict[str, Outline]
    # Each is built when it is first asked for.
    _postings: dict[Terms, dict[str, list[Source]]] = field(default_factory=dict)
    # Few lists are ever read, so each is sorted only then.
    _in_order: set[tuple[Terms, str]] = field(default_factory=set)

    @classmethod
    def of(cls, sources: Iterable[Source]) -> "Index":
        files = {source.path: source for source in sorted(sources, key=lambda source: source.path)}
        by_id = {source.outline.id: source for source in reversed(files.values()) if source.outline.id}
        outlines = {name: source.outline for name, source in by_id.items()}
        aliases = {alias: outline for outline in outlines.values() for alias in outline.aliases}
        return cls(files, by_id, outlines, aliases | outlines)

    def having(self, terms: Terms, term: str) -> list[Source]:
        """In order of id, and with files that repeat an id or have none."""
        if terms not in self._postings:
            postings = self._postings[terms] = {}
            for source in self.files.values():
                if found := terms(source.outline):
                    for one in set(found):
                        postings.setdefault(one, []).append(source)
        listed = self._postings[terms].get(term, [])
        if len(listed) > 1 and (terms, term) not in self._in_order:
            listed.sort(key=_id_order)
            self._in_order.add((terms, term))
        return listed

    def changed(self, changes: Mapping[str, Source | None]) -> tuple["Index", set[Hashable]]:
        """The index with these files put in or taken out, and all that can be read of it which is now different."""
        gone = [self.files[path] for path in changes if path in self.files]
        come = [source for source in changes.values() if source]
        after = self._with_files(changes, gone, come)
        entries = {source.outline.id for source in (*gone, *come)} - {""}
        for name in entries:
            after._settle_id(name)
        holders = {index.by_id[name] for name in entries for index in (self, after) if name in index.by_id}
        names = {name for source in holders for name in names_of(source.outline)}
        for name in names:
            after._settle_name(name)
        different: set[Hashable] = {(TEXT, name) for name in entries}
        if _outlines_by_path(gone) != _outlines_by_path(come):
            different |= {(OUTLINE, name) for name in names}
            touched = [source.outline for source in {*gone, *come, *holders}]
            different |= {(terms, term) for terms in after._postings for one in touched for term in terms(one)}
        return after, different

    def _with_files(self, changes: Mapping[str, Source | None], gone: list[Source], come: list[Source]) -> "Index":
        """The postings move to the new index. This one would build them again."""
        files = self.files | {source.path: source for source in come}
        if len(files) > len(self.files):
            files = {path: files[path] for path in sorted(files)}
        for path in changes.keys() - {source.path for source in come}:
            files.pop(path, None)
        postings, self._postings, self._in_order = self._postings, {}, set()
        for terms, listed in postings.items():
            for source in gone:
                for term in set(terms(source.outline)):
                    listed[term].remove(source)
                    if not listed[term]:
                        del listed[term]
            for source in come:
                for term in set(terms(source.outline)):
                    listed.setdefault(term, []).append(source)
        return Index(files, dict(self.by_id), dict(self.outlines), dict(self.names), postings)

    def _settle_id(self, name: str) -> None:
        if holder := next((one for one in self.having(names_of, name) if one.outline.id == name), None):
            self.by_id[name], self.outlines[name] = holder, holder.outline
        elif name in self.by_id:
            del self.by_id[name], self.outlines[name]

    def _settle_name(self, name: str) -> None:
        claimants = [one for one in self.having(names_of, name) if self.by_id[one.outline.id] is one]
        if claimants:
            self.names[name] = min(claimants, key=lambda one: (one.outline.id != name, one.path)).outline
        else:
            self.names.pop(name, None)


def _id_order(source: Source) -> tuple[object, ...]:
    return ids.sort_key(source.outline.id), source.path


def _outlines_by_path(sources: list[Source]) -> dict[str, Outline]:
    return {source.path: source.outline for source in sources}
