"""Every link that the entries hold, and so every backlink."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.items import Review
from record.model.outline import BearingOutline, Outline
from record.model.terms import linked_entries, mentioned_entries, possible_names, reviewed_entries
from record.model.traits import Link

MENTIONS = "mentions"
REVIEWS = "reviews"


class Edge(NamedTuple):
    source: str
    relation: str
    target: str


class WrittenLink(NamedTuple):
    # The item that holds it, if any.
    item: str
    field: str
    link: Link
    # As written, but whole.
    ref: str


def written_links(record: Snapshot, outline: Outline) -> Iterator[WrittenLink]:
    """Mentions aside."""
    for item, references in outline.holders():
        links = record.registry.links_of(outline.id, item)
        for field, refs in references.items():
            for ref in refs:
                yield WrittenLink(item, field, links[field], ref)
    for review in outline.reviews:
        yield WrittenLink("", REVIEWS, Review.link_fields()["of"], review.of)


@derived
def links_from(record: Snapshot, entry: str) -> list[Edge]:
    """The links that resolve within this record."""
    outline = record.outlines[entry]
    return _resolved(record, outline, _unresolved(record, outline))


# A link, or a mention with the item or section that holds it.
_Unresolved = WrittenLink | tuple[str, str]


def _unresolved(record: Snapshot, outline: Outline) -> list[_Unresolved]:
    return [
        *written_links(record, outline),
        *zip(outline.mentions, outline.mention_places, strict=True),
    ]


def _resolved(record: Snapshot, outline: Outline, links: Iterable[_Unresolved]) -> list[Edge]:
    entry, found = outline.id, []
    for link in links:
        if isinstance(link, WrittenLink):
            if target := record.resolve(link.ref):
                found.append(Edge(ids.within(entry, link.item), _relation(outline, link), target))
        elif (
            (named := record.resolve_mention(link[0]))
            and not ids.is_remote(named[0])
            and named[0] != entry
        ):
            found.append(Edge(ids.within(entry, link[1]), MENTIONS, named[0]))
    return list(dict.fromkeys(found))


def _relation(outline: Outline, written: WrittenLink) -> str:
    """A bearing's link to its row is named by its role."""
    item = outline.items.get(written.item)
    if isinstance(item, BearingOutline) and written.link.narrowed_by:
        return item.role or "related"
    return written.link.relation or written.field


@derived
def backlinks(record: Snapshot, entry: str) -> list[Edge]:
    """The links to an entry or to anything in it, its own among them."""
    indexes = (linked_entries, reviewed_entries, mentioned_entries)
    sources = {outline.id for terms in indexes for outline in record.naming(terms, entry)}
    return [
        edge
        for source in sorted(sources, key=ids.sort_key)
        for edge in _between(record, source, entry)
    ]


def _between(record: Snapshot, source: str, entry: str) -> list[Edge]:
    """The source's other links are not resolved, so nothing comes to depend on what those name."""
    by_name, names = _by_name(record, source), (entry, *record.outlines[entry].aliases)
    links = {position: link for name in names for position, link in by_name.get(name, ())}
    edges = _resolved(record, record.outlines[source], map(links.__getitem__, sorted(links)))
    return [edge for edge in edges if ids.entry_of(edge.target) == entry]


@derived
def _by_name(record: Snapshot, entry: str) -> dict[str, list[tuple[int, _Unresolved]]]:
    """Its links with their positions, under each entry that they may name."""
    found: dict[str, list[tuple[int, _Unresolved]]] = {}
    for position, link in enumerate(_unresolved(record, record.outlines[entry])):
        for name in (
            [ids.entry_of(link.ref)] if isinstance(link, WrittenLink) else possible_names(link[0])
        ):
            found.setdefault(name, []).append((position, link))
    return found


def links_to(record: Snapshot, ref: str) -> list[Edge]:
    """The links to one item or section; for an entry, those from outside to it or to anything in it."""
    edges = backlinks(record, ids.entry_of(ref))
    if ids.name_of(ref):
        return [edge for edge in edges if edge.target == ref]
    return [edge for edge in edges if ids.entry_of(edge.source) != ref]
