"""Making an entry's outline."""

from collections.abc import Mapping

from record.model import ids, mentions
from record.model.base import Model
from record.model.entries import Entry, Note, OwnEntry, Row, Work
from record.model.findings import Span
from record.model.items import Bearing, Claim, Correction, Item, Notice, Part, Review
from record.model.outline import (
    AnyItemOutline,
    BearingOutline,
    ClaimOutline,
    CorrectionOutline,
    ErratumOutline,
    NoteOutline,
    NoticeOutline,
    Outline,
    PartOutline,
    References,
    ReviewOutline,
    RowOutline,
    SignoffOutline,
    WorkOutline,
)
from record.model.places import Place
from record.model.undo import Step
from record.text.plain import fold, title_key

# A correction's place, and what that named before.
Corrected = tuple[Place | None, References]
_NOWHERE = Span()


def outline_of(entry: Entry, steps: list[Step], spans: Mapping[str, Span]) -> Outline:
    """`spans` gives the first line of each item, and under an empty name the line of the entry's id."""
    corrected, items = _corrected(entry, steps), list(entry.items())
    outline, head = _own_facts(entry), spans.get("", _NOWHERE)
    for item in items:
        outline.items.setdefault(
            item.id, _item(item, entry, corrected, spans.get(item.id, _NOWHERE))
        )
    outline.id, outline.line, outline.end_column = entry.id, head.line, head.end_column
    outline.date, outline.draft, outline.origin = entry.date, entry.draft, entry.origin
    outline.aliases, outline.tags, outline.allow = entry.aliases, entry.tags, tuple(entry.allow)
    outline.latest, outline.by = max(entry.dates()), entry.by
    outline.retired = entry.retired_as()
    outline.signoffs = tuple(
        SignoffOutline(one.date, one.by, one.names()) for one in entry.signoffs
    )
    outline.references = _references(entry, entry.id)
    outline.sections = f" {' '.join(entry.headings())} " if entry.sections else ""
    outline.reviews = tuple(review_outline(one, entry.id) for one in entry.reviews if one.of)
    mentioned = dict.fromkeys(
        (text[start:end], name)
        for name, text in entry.passages()
        if text
        for start, end in mentions.spans(text, entry.PREFIXES)
    )
    outline.mentions = tuple(mention for mention, _ in mentioned)
    outline.mention_places = tuple(name for _, name in mentioned)
    outline.has_changes = any(map(_is_change, (entry, *items)))
    return outline


def work_facts(work: Work) -> WorkOutline:
    return WorkOutline(
        title=work.title,
        status=work.status,
        label=work.label,
        first_author="".join(fold(name.family or name.surname) for name in work.authors[:1]),
        title_key=title_key(work.title),
        published=work.published,
        key=work.key,
        other_keys=work.other_keys,
        doi=work.doi,
        arxiv=work.arxiv,
        pmid=work.pmid,
        file=work.file,
    )


def _own_facts(entry: Entry) -> Outline:
    match entry:
        case Work():
            return work_facts(entry)
        case Note():
            return NoteOutline(depth=entry.depth)
        case Row():
            return RowOutline(title=entry.title, verdict=entry.verdict)
    return Outline(title=entry.title if isinstance(entry, OwnEntry) else "")


def _is_change(holder: Model) -> bool:
    # Not isinstance, which is slow on pydantic's classes.
    if type(holder) in (Correction, Notice):
        return True
    return any(link.opposes and holder.value(name) for name, link in holder.link_fields().items())


def _references(holder: Model, owner: str) -> References:
    return {
        field: tuple([ids.whole(ref, owner) for ref in refs]) for field, refs in holder.references()
    }


def review_outline(review: Review, owner: str) -> ReviewOutline:
    accepted_by = review.accepted.by if review.accepted else ""
    return ReviewOutline(
        review.date, review.target, ids.whole(review.of, owner), review.by, accepted_by
    )


def _corrected(entry: Entry, steps: list[Step]) -> dict[str, Corrected]:
    """By correction. The steps come newest first, so each holder is rewound as they go."""
    holders: dict[str, Model] = (
        {"": entry, **{item.id: item for item in entry.items()}} if steps else {}
    )
    found: dict[str, Corrected] = {}
    for step in steps:
        place, former = step.place, References()
        if (
            step.changed
            and place
            and place.field
            and (field := holders[place.name].link_field_of(place.field))
        ):
            holders[place.name] = holders[place.name].replacing({place.field: step.before})
            former[field] = _references(holders[place.name], entry.id).get(field, ())
        found[step.correction.id] = place, former
    return found


def _item(item: Item, entry: Entry, corrected: dict[str, Corrected], span: Span) -> AnyItemOutline:
    common = (
        item.date or entry.date,
        span.line,
        span.column,
        span.end_column,
        _references(item, entry.id),
        item.by,
    )
    match item:
        case Claim():
            return ClaimOutline(*common, item.strength, bool(item.quote))
        case Bearing():
            return BearingOutline(*common, item.role)
        case Part():
            return PartOutline(*common, item.verdict)
        case Notice():
            return NoticeOutline(*common, item.kind, item.issued)
        case Correction():
            return CorrectionOutline(*common, item.kind, *corrected.get(item.id, (None, {})))
    return ErratumOutline(*common)
