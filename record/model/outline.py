"""An entry without its prose: all that rules across files need, small enough to cache and load at once."""

import msgspec

from record.model import ids, mentions
from record.model.entries import Entry, Note, Row, Work
from record.model.fields import as_list
from record.model.findings import Finding
from record.model.items import Bearing, Claim, Correction, Item, Notice, Part
from record.model.text import fold, title_key
from record.model.undo import Place, Step


class ItemOutline(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """References are whole ids, with aliases not yet resolved."""

    date: str
    line: int
    column: int
    # Its strength, role, verdict or kind.
    word: str = ""
    rests_on: tuple[str, ...] = ()
    # A claim's disputes, a part's cites, a bearing's row and part, or a correction's source.
    links: tuple[str, ...] = ()
    # A correction's target, where it could be placed.
    place: Place | None = None
    issued: str = ""


class ReviewOutline(msgspec.Struct, array_like=True, gc=False):
    date: str
    target: str
    of: str


class Outline(msgspec.Struct, omit_defaults=True, gc=False):
    id: str = ""
    line: int = 1
    date: str = ""
    # The last date anywhere in the entry.
    latest: str = ""
    draft: bool = False
    # Some of the file could not be read. `touches` then holds the entries that its text names.
    damaged: bool = False
    touches: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    title: str = ""
    # Its status, depth or verdict.
    word: str = ""
    links: dict[str, tuple[str, ...]] = {}
    items: dict[str, ItemOutline] = {}
    sections: str = ""
    reviews: tuple[ReviewOutline, ...] = ()
    # Mentions as typed, and beside each the item or section that holds it.
    mentions: tuple[str, ...] = ()
    mention_places: tuple[str, ...] = ()
    # It holds a correction, a notice or a dispute.
    challenges: bool = False
    quotes: bool = False
    label: str = ""
    first_author: str = ""
    title_key: str = ""
    published: str = ""
    key: str = ""
    doi: str = ""
    arxiv: str = ""
    file: str = ""
    pmid: str = ""
    origin: str = ""

    def has_section(self, name: str) -> bool:
        return f" {name} " in self.sections

    def lettered(self, letter: str) -> list[tuple[str, ItemOutline]]:
        return [pair for pair in self.items.items() if pair[0][0] == letter]


def outline_of(entry: Entry, steps: list[Step], positions: dict[str, tuple[int, int]]) -> Outline:
    targets = {step.correction.id: step.place for step in steps}
    items: dict[str, ItemOutline] = {}
    for item in entry.items():
        items.setdefault(item.id, _item(item, entry, targets.get(item.id), positions.get(item.id, (1, 1))))
    found = [(text[a:b], name) for name, _, text in entry.passages() if text for a, b in mentions.spans(text)]
    found = list(dict.fromkeys(found))
    outline = Outline(
        id=entry.id,
        line=positions.get("", (1, 1))[0],
        date=entry.date,
        latest=max([entry.date, *(one.date for one in items.values()), *(one.date for one in entry.reviews)]),
        draft=entry.draft,
        origin=entry.origin,
        aliases=entry.aliases,
        tags=entry.tags,
        allow=tuple(entry.allow),
        links={field: _whole(refs, entry) for field in entry.link_fields if (refs := getattr(entry, field))},
        items=items,
        sections=f" {' '.join(entry.headings())} " if entry.sections else "",
        reviews=tuple(ReviewOutline(r.date, r.target, ids.whole(r.of, entry.id)) for r in entry.reviews if r.of),
        mentions=tuple(mention for mention, _ in found),
        mention_places=tuple(name for _, name in found),
        challenges=any(name[0] in "KN" or (name[0] == "C" and item.links) for name, item in items.items()),
    )
    if isinstance(entry, Work):
        outline.word, outline.label, outline.title_key = entry.status, entry.label, title_key(entry.title)
        outline.first_author = "".join(fold(name.family or name.surname) for name in entry.authors[:1])
        for field in ("title", "published", "key", "doi", "arxiv", "file", "pmid"):
            setattr(outline, field, getattr(entry, field))
    elif isinstance(entry, Note):
        outline.word, outline.quotes = entry.depth, any(claim.quote for claim in entry.claims)
    elif isinstance(entry, Row):
        outline.word, outline.title = entry.verdict, entry.title
    return outline


def _whole(refs: str | tuple[str, ...], entry: Entry) -> tuple[str, ...]:
    return tuple([ids.whole(ref, entry.id) for ref in as_list(refs) if ref]) if refs else ()


def _item(item: Item, entry: Entry, target: Place | None, position: tuple[int, int]) -> ItemOutline:
    outline = ItemOutline(item.date or entry.date, *position)
    outline.rests_on = _whole(item.__dict__.get("rests_on", ()), entry)
    if isinstance(item, Claim):
        outline.word, outline.links = item.strength, _whole(item.disputes, entry)
    elif isinstance(item, Bearing):
        outline.word = item.role
        outline.links = _whole(f"{item.row}.{item.part}" if item.row and item.part else item.row, entry)
    elif isinstance(item, Part):
        outline.word, outline.links = item.verdict, _whole(item.cites, entry)
    elif isinstance(item, Correction):
        outline.word, outline.links, outline.place = item.kind, _whole(item.source, entry), target
    elif isinstance(item, Notice):
        outline.word, outline.issued = item.kind, item.issued
    return outline
