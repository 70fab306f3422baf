"""Making an entry's outline. It runs for every file that has changed, so it is kept lean."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from record.model import ids, mentions
from record.model.base import Model
from record.model.entries import Entry, Note, OwnEntry, Row, Work
from record.model.findings import Span
from record.model.fingerprints import Fingerprint, fingerprint_of
from record.model.items import Bearing, Claim, Correction, Item, Notice, Part, Review, Signoff
from record.model.kinds import CORRECTION, NOTICE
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
from record.model.places import DRAFT, Place, Places
from record.model.traits import Trait
from record.model.undo import Step
from record.text.plain import as_list, fold, title_key

# The position of something whose line is not known.
_START_OF_FILE = Span()


class _Target(NamedTuple):
    """The place that a correction changed, and what that named before if it is a link field."""

    place: Place | None
    former: References


def outline_of(entry: Entry, steps: list[Step], spans: Mapping[str, Span]) -> Outline:
    """`steps` is the trace of the entry's corrections.

    `spans` gives the first line of each item, and under an empty name the line of the entry's id.
    """
    outline = _facts_of_its_kind(entry)
    _add_common_facts(outline, entry, spans.get("", _START_OF_FILE))

    items = list(entry.items())
    targets = _targets_of_corrections(entry, steps)
    for item in items:
        # Of two items with one id, the first counts. The second is reported as a duplicate.
        if item.id not in outline.items:
            span = spans.get(item.id, _START_OF_FILE)
            outline.items[item.id] = _item_outline(item, entry, targets, span)

    _add_mentions(outline, entry)
    outline.has_changes = entry.raises_a_challenge() or any(map(_is_a_change, items))
    if outline.has_changes:
        outline.challenged_entries = _challenged_entries(outline, entry, items)
        outline.finished_on = _first_finished_on(steps)
    return outline


def _first_finished_on(steps: list[Step]) -> str:
    """Empty if the entry was ready when it was filed, though it may be a draft by now."""
    for step in reversed(steps):
        if step.place == DRAFT and step.changed:
            was_a_draft = bool(step.before)
            return step.correction.date if was_a_draft else ""
    return ""


def work_facts(work: Work) -> WorkOutline:
    """The part of a work's outline that identifies it as a publication."""
    first_author = ""
    if work.authors:
        name = work.authors[0]
        first_author = fold(name.family or name.surname)
    return WorkOutline(
        title=work.title,
        status=work.status,
        label=work.label,
        first_author=first_author,
        title_key=title_key(work.title),
        published=work.published,
        key=work.key,
        other_keys=work.other_keys,
        doi=work.doi,
        arxiv=work.arxiv,
        pmid=work.pmid,
        file=work.file,
    )


def review_outline(review: Review, owner: str) -> ReviewOutline:
    """`owner` is the id of the entry that holds the review."""
    return ReviewOutline(
        date=review.date,
        target=review.target,
        of=ids.whole(review.of, owner),
        by=review.by,
        accepted_by=review.accepted.by if review.accepted else "",
    )


def _facts_of_its_kind(entry: Entry) -> Outline:
    match entry:
        case Work():
            return work_facts(entry)
        case Note():
            return NoteOutline(depth=entry.depth)
        case Row():
            return RowOutline(title=entry.title, verdict=entry.verdict)
        case OwnEntry():
            return Outline(title=entry.title)
    return Outline()


def _add_common_facts(outline: Outline, entry: Entry, id_span: Span) -> None:
    outline.id = entry.id
    outline.place_at(id_span)
    outline.date = entry.date
    outline.latest = max(entry.dates())
    outline.draft = entry.draft
    outline.origin = entry.origin
    outline.aliases = entry.aliases
    outline.tags = entry.tags
    outline.allow = tuple(entry.allow)
    outline.by = entry.by
    outline.retired = entry.retired_as()
    outline.declared = _declared_values(entry)
    outline.references = _whole_references(entry, entry.id)
    if entry.sections:
        names = " ".join(entry.headings())
        outline.sections = f" {names} "
    outline.reviews = tuple(
        review_outline(review, entry.id) for review in entry.reviews if review.of
    )
    if entry.signoffs:
        places = Places(entry)
        outline.signoffs = tuple(_signoff_outline(signoff, places) for signoff in entry.signoffs)


def _declared_values(entry: Entry) -> dict[str, tuple[str, ...]]:
    declared = {}
    for spec in entry.fields_with(Trait.DECLARED):
        if spec.link:
            continue
        texts = [str(value) for value in as_list(entry.value(spec.name)) if value]
        if any(text.strip() for text in texts):
            declared[spec.name] = tuple(texts) if spec.has(Trait.ATOMIC) else ()
    return declared


def _signoff_outline(signoff: Signoff, places: Places) -> SignoffOutline:
    reworded = []
    respelled = {}
    for name, stored in signoff.seen_by_name().items():
        if name and name not in places.items:
            continue
        seen = Fingerprint.read(stored)
        present = fingerprint_of(places, name, like=seen)
        if present.checksum != seen.checksum:
            reworded.append(name)
        elif present.named != seen.named:
            respelled[name] = (seen.named, present.named)
    return SignoffOutline(
        date=signoff.date,
        by=signoff.by,
        of=signoff.names(),
        has_fingerprints=bool(signoff.seen),
        reworded=tuple(reworded),
        respelled=respelled,
    )


def _add_mentions(outline: Outline, entry: Entry) -> None:
    # A dict drops a mention that is repeated in one place, and keeps the order of the rest.
    mentioned: dict[tuple[str, str], None] = {}
    for place, text in entry.passages():
        if not text:
            continue
        for start, end in mentions.spans(text, entry.PREFIXES):
            mentioned[text[start:end], place] = None
    outline.mentions = tuple(mention for mention, _ in mentioned)
    outline.mention_places = tuple(place for _, place in mentioned)


def _is_a_change(item: Item) -> bool:
    # Comparing kinds avoids isinstance, which is slow on pydantic's classes.
    return item.KIND is CORRECTION or item.KIND is NOTICE or item.raises_a_challenge()


def _challenged_entries(outline: Outline, entry: Entry, items: list[Item]) -> tuple[str, ...]:
    holders: dict[str, Model] = {item.id: item for item in items}
    holders[""] = entry
    refs: list[str] = []
    for item, references, _ in outline.ever_held():
        for field in holders[item].challenging_links():
            refs += references.get(field, ())
    return tuple(dict.fromkeys(map(ids.entry_of, refs)))


def _whole_references(holder: Model, owner: str) -> References:
    references = {}
    for field, refs in holder.references():
        references[field] = tuple([ids.whole(ref, owner) for ref in refs])
    return references


def _targets_of_corrections(entry: Entry, steps: list[Step]) -> dict[str, _Target]:
    """The target of each correction, by the correction's id."""
    if not steps:
        return {}
    holders: dict[str, Model] = {item.id: item for item in entry.items()}
    holders[""] = entry

    # The steps come newest first, so each holder can be rewound one step at a time. It has to be,
    # since a bearing's link is made of two fields that may have been corrected on different days.
    targets = {}
    for step in steps:
        place = step.place
        former: References = {}
        if step.changed and place and place.field:
            holder = holders[place.name]
            link_field = holder.link_field_of(place.field)
            if link_field:
                rewound = holder.replacing({place.field: step.before})
                holders[place.name] = rewound
                former[link_field] = _whole_references(rewound, entry.id).get(link_field, ())
        targets[step.correction.id] = _Target(place, former)
    return targets


def _checksum(quote: str) -> str:
    if not quote:
        return ""
    return hashlib.sha256(quote.encode(errors="surrogatepass")).hexdigest()[:16]


def _item_outline(
    item: Item, entry: Entry, targets: dict[str, _Target], span: Span
) -> AnyItemOutline:
    date = item.date or entry.date
    references = _whole_references(item, entry.id)
    common = (date, span.line, span.column, span.end_column, references, item.by)
    match item:
        case Claim():
            return ClaimOutline(
                *common, strength=item.strength, quote_checksum=_checksum(item.quote)
            )
        case Bearing():
            return BearingOutline(*common, role=item.role)
        case Part():
            return PartOutline(*common, verdict=item.verdict)
        case Notice():
            return NoticeOutline(*common, kind=item.kind, issued=item.issued)
        case Correction():
            place, former = targets.get(item.id, _Target(None, {}))
            return CorrectionOutline(*common, kind=item.kind, place=place, former=former)
    return ErratumOutline(*common)
