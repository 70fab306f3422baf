"""One entry, item or section as a card shows it. All that a sign-off would cover is here."""

from typing import Any

import msgspec

from record.analysis.authorship import (
    all_signoffs_of,
    author,
    has_changed_since_signed,
    is_unsigned,
    unsigned_corrections,
)
from record.analysis.dependencies import rests_on
from record.analysis.evidence import bearings_in
from record.analysis.marks import marks
from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import Model
from record.model.items import Check, Review
from record.model.kinds import BEARING, CLAIM, CORRECTION, NOTICE, PART
from record.model.places import Place, Places
from record.model.traits import PROSE
from record.service.desk import prose
from record.service.desk.check.tasks import proposals_in
from record.service.desk.prose import Prose
from record.service.desk.readings import statement_of_part
from record.service.desk.wording import as_sentence, in_plain_words, name_of, plain_marks
from record.text.plain import as_text
from record.views.changes import change_view

# By kind, the fields that a card shows first, and that can be edited there.
MAIN_FIELDS = {
    "claim": ("statement", "quote", "strength", "support"),
    "bearing": ("role", "text"),
    "part": ("statement", "verdict"),
    "row": ("title", "statement", "verdict"),
    "note": ("summary", "depth"),
    "work": ("title",),
    "erratum": ("where", "text"),
    "notice": ("text",),
    "correction": (),
    "section": (),
}
_OF_A_DECLARED_KIND = ("title", "statement")
# These say who wrote it and when, or are shown in another way.
_UNLISTED_FIELDS = (
    *("id", "date", "by", "aliases", "unaware_of", "origin", "extra", "allow", "macros"),
    *("reviews", "signoffs", "row", "part", "work"),
)
_LABELS = {"own": "The reader’s own inference", "basis": "Basis", "doi": "DOI", "url": "Address"}
_WHAT_HAPPENED = {
    "error": "was found wrong",
    "update": "was updated",
    "clarification": "was clarified",
    "wording": "was reworded",
    "withdrawal": "was withdrawn",
    "retraction": "was retracted",
    "concern": "is under an expression of concern",
    "dispute": "is disputed",
    "supersession": "was superseded",
}


class ChangeShown(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    # What happened to what, as a sentence.
    headline: str
    by: str
    date: str
    # Empty if the change is to no field.
    field: str
    # Both are None if it replaced no words.
    was: str | None
    now: str | None
    why: Prose


class Proposal(msgspec.Struct, frozen=True, kw_only=True):
    """An agent's word that a stale thing still holds."""

    by: str
    why: str
    despite: ChangeShown | None


class Thing(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    kind: str
    # What to call it within a sentence.
    name: str
    by: str
    # Who had checked it, before it was changed.
    changed_since: str
    marks: list[str]
    # The parts that a bearing judges, or the idea that a part is of.
    about: list[Prose]
    # Its main fields as they were typed, and those of them that are prose as they read.
    values: dict[str, str]
    texts: dict[str, Prose]
    # Each other field that is filled in, with its label.
    details: list[tuple[str, Prose]]
    # What agents did to it that nobody has checked.
    changes: list[ChangeShown]
    proposals: list[Proposal]
    # Whether to reject it is only to take back those changes.
    is_only_changed: bool


def kind_of(record: Snapshot, ref: str) -> str:
    if ids.name_of(ref) and not record.item(ref):
        return "section"
    return record.kind_name(ref)


def editable_fields(record: Snapshot, ref: str) -> tuple[str, ...]:
    return MAIN_FIELDS.get(kind_of(record, ref), _OF_A_DECLARED_KIND)


def thing_at(record: Snapshot, ref: str) -> Thing:
    entry = ids.entry_of(ref)
    kind = kind_of(record, ref)
    places = Places(record.entry(entry))
    values = {}
    texts = {}
    details = []
    if kind == "section":
        heading = places.headings[ids.name_of(ref)]
        details = [(heading, prose.paragraphs(record, places.entry.sections[heading], entry))]
    elif kind != "correction":
        holder = places.holder(Place(ids.name_of(ref)))
        values = {
            name: as_text(holder.value(name)).strip() for name in editable_fields(record, ref)
        }
        for spec in holder.fields_with(PROSE):
            if values.get(spec.name) and kind != "work":
                texts[spec.name] = prose.paragraphs(record, values[spec.name], entry)
        left_out = {*values, *_UNLISTED_FIELDS, *places.entry.item_models()}
        if BEARING.names(ref) and _rests_on_claims_alone(record, ref):
            left_out.add("rests_on")
        details = _details(record, ref, holder, left_out)

    changed_since = ""
    if has_changed_since_signed(record, ref):
        changed_since = _name_of_contributor(record, all_signoffs_of(record, ref)[-1].by)
    return Thing(
        id=ref,
        kind=kind,
        name=name_of(record, ref),
        by=_name_of_contributor(record, author(record, ref)),
        changed_since=changed_since,
        marks=plain_marks([mark for mark in marks(record, ref) if mark != "unchecked"]),
        about=[statement_of_part(record, subject) for subject in _subjects_of(record, ref)],
        values=values,
        texts=texts,
        details=details,
        changes=[change_shown(record, change) for change in changes_to(record, ref)],
        proposals=[_proposal(record, entry, review) for review in proposals_for(record, ref)],
        is_only_changed=is_only_changed(record, ref),
    )


def _rests_on_claims_alone(record: Snapshot, bearing: str) -> bool:
    """Its card shows those in full, and so need not name them as well."""
    grounds = rests_on(record, bearing)
    return all(CLAIM.names(ground) and is_live(record, ground) for ground in grounds)


def is_only_changed(record: Snapshot, ref: str) -> bool:
    """Whether an agent changed words that were a person's, or that a person had checked."""
    if CORRECTION.names(ref):
        return True
    return bool(unsigned_corrections(record, ref)) and not is_unsigned(record, ref)


def changes_to(record: Snapshot, ref: str) -> list[str]:
    """The unsigned corrections that are answered along with it."""
    return [ref] if CORRECTION.names(ref) else unsigned_corrections(record, ref)


def proposals_for(record: Snapshot, ref: str) -> list[Review]:
    entry = ids.entry_of(ref)
    proposed = proposals_in(record, entry)
    if not proposed:
        return []
    reviews = zip(record.outlines[entry].reviews, record.entry(entry).reviews, strict=True)
    return [
        review
        for outline, review in reviews
        if outline in proposed and outline.target == ids.name_of(ref)
    ]


def _proposal(record: Snapshot, entry: str, review: Review) -> Proposal:
    cause = record.resolve(ids.whole(review.of, entry))
    is_a_change = cause and (CORRECTION.names(cause) or NOTICE.names(cause))
    return Proposal(
        by=_name_of_contributor(record, review.by or author(record, entry)),
        why=review.why,
        despite=change_shown(record, cause) if cause and is_a_change else None,
    )


def _subjects_of(record: Snapshot, ref: str) -> list[str]:
    if PART.names(ref):
        return [ids.entry_of(ref)]
    if not BEARING.names(ref):
        return []
    for bearings in bearings_in(record, ids.entry_of(ref)).values():
        for bearing in bearings:
            if bearing.id == ref:
                return list(bearing.on)
    return []


def _details(
    record: Snapshot, ref: str, holder: Model, left_out: set[str]
) -> list[tuple[str, Prose]]:
    entry = ids.entry_of(ref)
    prose_fields = {spec.name for spec in holder.fields_with(PROSE)}
    details = []
    for name in holder.fields():
        value = holder.value(name)
        if name in left_out or not value:
            continue
        if name == "sections":
            details += [(head, prose.paragraphs(record, value[head], entry)) for head in value]
        elif name in prose_fields and isinstance(value, str):
            details.append((_label_of(name), prose.paragraphs(record, value, entry)))
        else:
            details.append((_label_of(name), [_in_words(record, ref, name, value)]))
    return details


def _label_of(field: str) -> str:
    return _LABELS.get(field, field.replace("_", " ").capitalize())


def _in_words(record: Snapshot, ref: str, field: str, value: Any) -> str:
    """Links are given by the names of what they lead to."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return "; ".join(_in_words(record, ref, field, member) for member in value)
    if isinstance(value, Check):
        return value.that
    entry = ids.entry_of(ref)
    is_a_link = kind_of(record, ref) != "section" and field in record.registry.links_of(
        entry, ids.name_of(ref)
    )
    return name_of(record, ids.whole(str(value), entry)) if is_a_link else str(value)


def change_shown(record: Snapshot, ref: str) -> ChangeShown:
    """A correction, a notice, or the holder of a challenging link."""
    change = change_view(record, ref)
    place = record.resolve(change["place"]) or ids.entry_of(ref)
    field = change["target"].removeprefix(change["place"]).removeprefix(".")
    happened = _WHAT_HAPPENED.get(change["kind"], "was called into question")
    was = None
    now = None
    if change["form"] != "remark":
        was = _in_words(record, place, field, change["was"])
        now = _in_words(record, place, field, change["now"])
        # The thing is named by its present words, which are not those that were wrong.
        if change["kind"] == "error":
            happened = "was corrected"
    why = change["why"]
    # A link that has no words of its own is told by a sentence that holds ids.
    if change["source"] == ref and not ids.name_of(ref):
        why = in_plain_words(record, why)
    subject = name_of(record, place)
    if subject.startswith("the notes"):
        happened = happened.replace("was ", "were ", 1).replace("is ", "are ", 1)
    return ChangeShown(
        id=ref,
        headline=as_sentence(f"{subject} {happened}"),
        by=_name_of_contributor(record, author(record, ref)),
        date=change["date"],
        field=field,
        was=was,
        now=now,
        why=prose.paragraphs(record, why, ids.entry_of(ref)),
    )


def _name_of_contributor(record: Snapshot, by: str) -> str:
    contributor = record.settings.contributors.get(by)
    return contributor.name if contributor and contributor.name else by
