"""Every link that the entries hold, and so every backlink."""

from collections.abc import Iterator
from typing import NamedTuple

from record.loading.record import Record, per_record
from record.model import ids
from record.model.outline import Outline

ITEM_LINK_FIELDS = {"C": "disputes", "P": "cites", "B": "row", "K": "source"}


class Link(NamedTuple):
    source: str
    relation: str
    target: str


def written_links(outline: Outline) -> Iterator[tuple[str, str, str]]:
    """(item id, field, reference as written), mentions aside."""
    for field, refs in outline.links.items():
        for ref in refs:
            yield "", field, ref
    for name, item in outline.items.items():
        for ref in item.rests_on:
            yield name, "rests_on", ref
        for ref in item.links:
            yield name, ITEM_LINK_FIELDS[name[0]], ref
    for review in outline.reviews:
        yield "", "reviews", review.of


def links_from(record: Record, outline: Outline) -> list[Link]:
    """The links that resolve within this record. A bearing's relation is its role."""
    found = []
    for name, field, ref in written_links(outline):
        if target := record.resolve(ref):
            relation = {"work": "reads", "row": outline.items[name].word if name else ""}.get(field, field)
            found.append(Link(f"{outline.id}.{name}" if name else outline.id, relation or "related", target))
    for mention, name in zip(outline.mentions, outline.mention_places, strict=True):
        resolved = record.resolve_mention(mention)
        if resolved and not ids.is_remote(resolved[0]) and resolved[0] != outline.id:
            found.append(Link(f"{outline.id}.{name}" if name else outline.id, "mentions", resolved[0]))
    return list(dict.fromkeys(found))


@per_record
def all_links(record: Record) -> dict[str, list[Link]]:
    return {one.id: links_from(record, one) for kind in ids.PREFIXES for one in record.of_kind(kind)}


@per_record
def backlinks(record: Record) -> dict[str, list[Link]]:
    """For each entry, the links to it or to anything in it."""
    found: dict[str, list[Link]] = {}
    for links in all_links(record).values():
        for link in links:
            found.setdefault(link.target.partition(".")[0], []).append(link)
    return found


def links_to(record: Record, ref: str) -> list[Link]:
    """The links to one thing; for an entry, also those from outside to anything in it. Cheaper than `backlinks`."""
    entry = ids.entry_of(ref)
    spellings = [name.partition("-")[2] for name in (entry, *record.outlines[entry].aliases)]
    found = []
    for outline in (one for kind in ids.PREFIXES for one in record.of_kind(kind)):
        written = f"{outline.mentions}{[ref for _, _, ref in written_links(outline)]}"
        if any(spelling in written for spelling in spellings) and (outline.id != ref):
            found += [link for link in links_from(record, outline) if ref in (link.target, ids.entry_of(link.target))]
    return found
