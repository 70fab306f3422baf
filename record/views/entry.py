"""Any entry, item or section, with its standing and the corrections made to it."""

from collections.abc import Iterable
from typing import cast

from record.analysis.authorship import is_proposed_review
from record.analysis.challenges import against
from record.analysis.links import Edge
from record.analysis.marks import is_unchallenged, marks
from record.analysis.rowhistory import chronological, corrections_and_notices
from record.analysis.staleness import stale_since
from record.analysis.standing import is_live, superseded_by
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.entries import Entry
from record.model.items import Review
from record.model.kinds import BEARING, CLAIM, CORRECTION, ERRATUM, NOTE, ROW, item_kind
from record.model.outlining import review_outline
from record.rules.allowances import is_reported
from record.rules.audit import audit_row
from record.rules.contributors import unchecked_evidence
from record.rules.ownkinds import retired_sources_of
from record.rules.stale import stale_in
from record.views.changes import change_view, shown_changes
from record.views.contract import (
    BacklinkView,
    ChangeView,
    CheckView,
    EntryView,
    FindingView,
    NoteView,
    PlacedView,
    ReviewView,
    SectionView,
    StandingView,
)
from record.views.credit import credit_view, names_a_contributor
from record.views.declared import converse_of, declared_views
from record.views.fields import item_fields, present_id, shown_fields

# A change to one of these is shown beside it, as one to a section is.
_SHOWN_WITH_CHANGES = (CLAIM, BEARING, ERRATUM)


def entry_view(record: Snapshot, name: str, *, wording: bool = False) -> EntryView:
    """An entry's own fields, with ids made whole. `history` holds its corrections, and `changes` those of one place."""
    entry = record.entry(name)
    changes = chronological(record, corrections_and_notices(record.outlines[name]))
    history = [change_view(record, ref) for ref in shown_changes(record, changes, wording)]
    beside: dict[str, list[ChangeView]] = {}
    for change in history:
        beside.setdefault(change["place"], []).append(change)

    def placed(ref: str) -> PlacedView:
        return {
            "id": ref,
            "name": ids.name_of(ref),
            **standing_view(record, ref),
            "changes": beside.get(ref, []),
        }

    sections: list[SectionView] = [
        {**placed(f"{name}.{section}"), "heading": heading, "text": entry.sections[heading]}
        for section, heading in entry.headings().items()
    ]
    items = {
        key: [
            {**item_fields(record, item, name), **placed(f"{name}.{item.id}")}
            for item in entry.value(key)
        ]
        for key in entry.item_models()
        if key != CORRECTION.key
    }
    view: EntryView = {
        **cast(EntryView, shown_fields(record, entry, name) | items),
        **placed(name),
        "kind": entry.KIND.name,
        "label": record.label(name),
        "declared": declared_views(record, entry),
        "sections": sections,
        "other_changes": [change for change in history if not _is_shown_beside_its_place(change)],
        "history": history,
        "reviews": review_views(record, entry),
        "findings": open_findings(record, name),
    }
    return view


def note_view(record: Snapshot, name: str, *, wording: bool = False) -> NoteView:
    return cast(NoteView, entry_view(record, name, wording=wording))


def _is_shown_beside_its_place(change: ChangeView) -> bool:
    name = ids.name_of(change["place"])
    return bool(name) and item_kind(name) in (None, *_SHOWN_WITH_CHANGES)


def review_views(record: Snapshot, entry: Entry) -> list[ReviewView]:
    return [_review_view(record, entry, review) for review in entry.reviews]


def _review_view(record: Snapshot, entry: Entry, review: Review) -> ReviewView:
    by, accepted = review.by or entry.by, review.accepted
    phrases = [by and f"written by {by}", accepted and f"accepted by {accepted.by}"]
    return ReviewView(
        date=review.date,
        target=ids.within(entry.id, review.target),
        of=present_id(record, review.of, entry.id),
        why=review.why,
        by=by or None,
        checked=[CheckView(by=accepted.by, date=accepted.date)] if accepted else [],
        credit=", ".join(str(one) for one in phrases if one),
        marks=["proposed"] * is_proposed_review(record, entry.id, review_outline(review, entry.id)),
    )


def standing_view(record: Snapshot, ref: str) -> StandingView:
    if _is_unremarkable(record, ids.entry_of(ref)) and not stale_since(record, ref):
        return {
            "by": None,
            "checked": [],
            "credit": "",
            "live": True,
            "marks": [],
            "stale_since": [],
            "challenged_by": [],
        }
    replacement = superseded_by(record, ref) if NOTE.names(ref) else None
    return StandingView(
        **credit_view(record, ref),
        live=is_live(record, ref),
        marks=marks(record, ref),
        stale_since=stale_since(record, ref),
        challenged_by=[
            *(challenge.id for challenge in against(record, ref)),
            *filter(None, [replacement]),
        ],
    )


@derived
def _is_unremarkable(record: Snapshot, entry: str) -> bool:
    """Of anything in it there is nothing to say, unless that is stale."""
    return is_unchallenged(record, entry) and not names_a_contributor(record, entry)


def backlink_views(record: Snapshot, links: Iterable[Edge]) -> list[BacklinkView]:
    return [
        BacklinkView(
            id=link.source, relation=converse_of(record, link) or link.relation, target=link.target
        )
        for link in links
    ]


def open_findings(record: Snapshot, name: str) -> list[FindingView]:
    faults = [*stale_in(record, name), *(audit_row(record, name) if ROW.names(name) else ())]
    faults += retired_sources_of(record, name)
    faults += unchecked_evidence(record, name) if ROW.names(name) else ()
    return [
        FindingView(rule=fault.rule, id=fault.id, message=fault.message, cause=fault.cause)
        for fault in faults
        if is_reported(record, fault)
    ]
