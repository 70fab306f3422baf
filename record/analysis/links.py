"""Every link that the entries hold, whether or not it is a dependency, and so every backlink."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.items import Review
from record.model.outline import BearingOutline, Outline
from record.model.terms import linked_entries, mentioned_entries, possible_names, reviewed_entries
from record.model.traits import Link

# The relation of an id that stands in prose.
MENTIONS = "mentions"
# The key that lists an entry's reviews, which stands as the field of their links.
REVIEWS = "reviews"


class ResolvedLink(NamedTuple):
    """A link that resolves, between two whole ids."""

    source: str
    relation: str
    target: str


class WrittenLink(NamedTuple):
    """One reference in a link field."""

    # The item that holds it. Empty for the entry itself.
    item: str
    field: str
    link: Link
    # A whole id, but otherwise as it is written: it may be an alias, or name nothing.
    ref: str


class _Mention(NamedTuple):
    # As it is typed.
    text: str
    # The item or section that holds it. Empty for the entry's own fields.
    place: str


_Unresolved = WrittenLink | _Mention


def written_links(record: Snapshot, outline: Outline) -> Iterator[WrittenLink]:
    """The references in an entry's link fields and reviews. Mentions are not among them."""
    for item, references in outline.holders():
        links = record.registry.links_of(outline.id, item)
        for field, refs in references.items():
            for ref in refs:
                yield WrittenLink(item, field, links[field], ref)
    for review in outline.reviews:
        yield WrittenLink("", REVIEWS, Review.link_fields()["of"], review.of)


@derived
def links_from(record: Snapshot, entry: str) -> list[ResolvedLink]:
    """An entry's links and mentions that resolve within this record."""
    outline = record.outlines[entry]
    return _resolve_all(record, outline, _unresolved(record, outline))


def links_to(record: Snapshot, ref: str) -> list[ResolvedLink]:
    """The links to an item or section. For an entry, those from outside to anything in it."""
    edges = backlinks(record, ids.entry_of(ref))
    if ids.name_of(ref):
        return [edge for edge in edges if edge.target == ref]
    return [edge for edge in edges if ids.entry_of(edge.source) != ref]


@derived
def backlinks(record: Snapshot, entry: str) -> list[ResolvedLink]:
    """The links to an entry or to anything in it, including those from the entry itself."""
    sources = set()
    for index in (linked_entries, reviewed_entries, mentioned_entries):
        for outline in record.naming(index, entry):
            sources.add(outline.id)
    edges = []
    for source in sorted(sources, key=ids.sort_key):
        edges += _links_between(record, source, entry)
    return edges


def _links_between(record: Snapshot, source: str, target: str) -> list[ResolvedLink]:
    """The source's other links are left unresolved, so the answer does not depend on them."""
    by_name = _unresolved_by_name(record, source)
    by_position: dict[int, _Unresolved] = {}
    for name in (target, *record.outlines[target].aliases):
        by_position.update(by_name.get(name, {}))
    in_order = [by_position[position] for position in sorted(by_position)]
    edges = _resolve_all(record, record.outlines[source], in_order)
    return [edge for edge in edges if ids.entry_of(edge.target) == target]


@derived
def _unresolved_by_name(record: Snapshot, entry: str) -> dict[str, dict[int, _Unresolved]]:
    """An entry's links by each entry that they may name, and then by their position among all."""
    by_name: dict[str, dict[int, _Unresolved]] = {}
    for position, link in enumerate(_unresolved(record, record.outlines[entry])):
        if isinstance(link, WrittenLink):
            names = [ids.entry_of(link.ref)]
        else:
            names = possible_names(link.text)
        for name in names:
            by_name.setdefault(name, {})[position] = link
    return by_name


def _unresolved(record: Snapshot, outline: Outline) -> list[_Unresolved]:
    mentions = map(_Mention, outline.mentions, outline.mention_places)
    return [*written_links(record, outline), *mentions]


def _resolve_all(
    record: Snapshot, outline: Outline, links: Iterable[_Unresolved]
) -> list[ResolvedLink]:
    edges = []
    for link in links:
        if isinstance(link, WrittenLink):
            edge = _resolve_link(record, outline, link)
        else:
            edge = _resolve_mention(record, outline.id, link)
        if edge:
            edges.append(edge)
    return list(dict.fromkeys(edges))


def _resolve_link(record: Snapshot, outline: Outline, written: WrittenLink) -> ResolvedLink | None:
    target = record.resolve(written.ref)
    if not target:
        return None
    return ResolvedLink(ids.within(outline.id, written.item), _relation(outline, written), target)


def _resolve_mention(record: Snapshot, entry: str, mention: _Mention) -> ResolvedLink | None:
    """An entry that mentions its own id makes no link."""
    resolved = record.resolve_mention(mention.text)
    if not resolved:
        return None
    target, _ = resolved
    if target == entry or ids.is_remote(target):
        return None
    return ResolvedLink(ids.within(entry, mention.place), MENTIONS, target)


def _relation(outline: Outline, written: WrittenLink) -> str:
    """The name of a link in the citation graph. A bearing's link to its row takes its role."""
    item = outline.items.get(written.item)
    if isinstance(item, BearingOutline) and written.link.narrowed_by:
        return item.role or "related"
    return written.link.relation or written.field
