"""Every link that the entries hold, and so every backlink."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from record.model import ids
from record.model.items import Review
from record.model.outline import BearingOutline, Outline, References
from record.model.traits import Link
from record.workspace.snapshot import Snapshot, derived

MENTIONS = "mentions"
REVIEWS = "reviews"
# It sorts after every date.
FOR_GOOD = "~"
_PLAIN_ID = re.compile(r"[A-Z]+-[1-9]\d*")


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


def linked_entries(outline: Outline) -> list[str]:
    """The terms of the index that finds the entries whose fields name an entry."""
    holders = (outline, *outline.items.values())
    return [ref.partition(".")[0] for one in holders for refs in one.references.values() for ref in refs]


def formerly_linked_entries(outline: Outline) -> list[str]:
    if not outline.has_changes:
        return []
    return [ids.entry_of(ref) for _, held, _ in outline.former_holders() for refs in held.values() for ref in refs]


def ever_held(outline: Outline) -> list[tuple[str, References, str]]:
    """The entry or item, what it names or once named, and until which day."""
    return [*((name, held, FOR_GOOD) for name, held in outline.holders()), *outline.former_holders()]


def reviewed_entries(outline: Outline) -> list[str]:
    return [ids.entry_of(review.of) for review in outline.reviews]


def _mentioned_entries(outline: Outline) -> Iterator[str]:
    """All that each mention could name."""
    for mention in outline.mentions:
        if _PLAIN_ID.fullmatch(mention):
            yield mention
        elif "-" not in mention:
            yield ids.row_id(mention) or ""
        else:
            prefix, *words = re.split("[. ]", mention)[0].split("-")
            yield f"{prefix}-{words[0].lstrip('0') or '0'}"
            yield from ("-".join([prefix, *words[:length]]) for length in range(1, len(words) + 1))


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
    indexes = (linked_entries, reviewed_entries, _mentioned_entries)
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
