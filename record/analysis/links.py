"""Every link that the entries hold, and so every backlink."""

from collections.abc import Iterator
from typing import NamedTuple

from record.model import ids
from record.model.items import Review
from record.model.outline import BearingOutline, Outline
from record.model.terms import linked_entries, mentioned_entries, reviewed_entries
from record.model.traits import Link
from record.workspace.snapshot import Snapshot, derived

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
    outline, found = record.outlines[entry], []
    for written in written_links(record, outline):
        if target := record.resolve(written.ref):
            found.append(Edge(ids.within(entry, written.item), _relation(outline, written), target))
    for mention, name in zip(outline.mentions, outline.mention_places, strict=True):
        resolved = record.resolve_mention(mention)
        if resolved and not ids.is_remote(resolved[0]) and resolved[0] != entry:
            found.append(Edge(ids.within(entry, name), MENTIONS, resolved[0]))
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
    return [edge for source in sorted(sources, key=ids.sort_key) for edge in _by_target(record, source).get(entry, ())]


@derived
def _by_target(record: Snapshot, entry: str) -> dict[str, list[Edge]]:
    found: dict[str, list[Edge]] = {}
    for edge in links_from(record, entry):
        found.setdefault(ids.entry_of(edge.target), []).append(edge)
    return found


def links_to(record: Snapshot, ref: str) -> list[Edge]:
    """The links to one item or section; for an entry, those from outside to it or to anything in it."""
    edges = backlinks(record, ids.entry_of(ref))
    if ids.name_of(ref):
        return [edge for edge in edges if edge.target == ref]
    return [edge for edge in edges if ids.entry_of(edge.source) != ref]
