"""Any entry, item or section, with its standing and the corrections made to it."""

from collections.abc import Iterable
from typing import Any, cast

from record.analysis.authorship import is_proposed_review
from record.analysis.caveats import caveats, caveats_in
from record.analysis.challenges import against
from record.analysis.edges import inside
from record.analysis.links import ResolvedLink
from record.analysis.marks import is_unchallenged, marks
from record.analysis.quotations import has_failed
from record.analysis.rowhistory import chronological, corrections_and_notices
from record.analysis.staleness import stale_since
from record.analysis.standing import is_live, superseded_by
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.entries import Entry
from record.model.items import Review
from record.model.kinds import BEARING, CLAIM, CORRECTION, ERRATUM, item_kind
from record.model.outlining import review_outline
from record.rules.fault import Fault
from record.rules.run import faults_of_entry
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
from record.views.fields import converse_of, declared_views, item_fields, present_id, shown_fields

# A change to an item of these kinds is shown beside it, as a change to a section is.
_SHOWN_WITH_CHANGES = (CLAIM, BEARING, ERRATUM)

# An entry's changes, by the id of the entry, item or section that each is about.
_ChangesByPlace = dict[str, list[ChangeView]]


def entry_view(record: Snapshot, name: str, *, wording: bool = False) -> EntryView:
    """An entry's own fields, with ids made whole.

    `history` holds all of its corrections and notices, and each `changes` those of one place.
    """
    entry = record.entry(name)
    refs = chronological(record, corrections_and_notices(record.outlines[name]))
    history = [change_view(record, ref) for ref in shown_changes(record, refs, wording)]
    changes: _ChangesByPlace = {}
    for change in history:
        changes.setdefault(change["place"], []).append(change)

    fields = shown_fields(record, entry, name) | _item_views(record, entry, changes)
    return {
        **cast(EntryView, fields),
        **_placed_view(record, name, changes),
        "kind": entry.KIND.name,
        "label": record.label(name),
        "declared": declared_views(record, entry),
        "sections": _section_views(record, entry, changes),
        "other_changes": [change for change in history if not _is_shown_beside_its_place(change)],
        "history": history,
        "reviews": review_views(record, entry),
        "findings": open_findings(record, name),
    }


def note_view(record: Snapshot, name: str, *, wording: bool = False) -> NoteView:
    return cast(NoteView, entry_view(record, name, wording=wording))


def _placed_view(record: Snapshot, ref: str, changes: _ChangesByPlace) -> PlacedView:
    return {
        "id": ref,
        "name": ids.name_of(ref),
        **standing_view(record, ref),
        "changes": changes.get(ref, []),
    }


def _section_views(record: Snapshot, entry: Entry, changes: _ChangesByPlace) -> list[SectionView]:
    views: list[SectionView] = []
    for name, heading in entry.headings().items():
        placed = _placed_view(record, f"{entry.id}.{name}", changes)
        views.append({**placed, "heading": heading, "text": entry.sections[heading]})
    return views


def _item_views(record: Snapshot, entry: Entry, changes: _ChangesByPlace) -> dict[str, Any]:
    """Each list of items, by its key. Corrections are shown as the history instead."""
    lists = {}
    for key in entry.item_models():
        if key == CORRECTION.key:
            continue
        views = []
        for item in entry.value(key):
            placed = _placed_view(record, f"{entry.id}.{item.id}", changes)
            views.append({**item_fields(record, item, entry.id), **placed})
        lists[key] = views
    return lists


def _is_shown_beside_its_place(change: ChangeView) -> bool:
    name = ids.name_of(change["place"])
    if not name:
        return False
    kind = item_kind(name)
    is_section = kind is None
    return is_section or kind in _SHOWN_WITH_CHANGES


def review_views(record: Snapshot, entry: Entry) -> list[ReviewView]:
    return [_review_view(record, entry, review) for review in entry.reviews]


def _review_view(record: Snapshot, entry: Entry, review: Review) -> ReviewView:
    writer = review.by or entry.by
    phrases = []
    checks = []
    if writer:
        phrases.append(f"written by {writer}")
    if review.accepted:
        phrases.append(f"accepted by {review.accepted.by}")
        checks.append(CheckView(by=review.accepted.by, date=review.accepted.date))
    is_proposed = is_proposed_review(record, entry.id, review_outline(review, entry.id))
    return ReviewView(
        date=review.date,
        target=ids.within(entry.id, review.target),
        of=present_id(record, review.of, entry.id),
        why=review.why,
        by=writer or None,
        checked=checks,
        credit=", ".join(phrases),
        marks=["proposed"] if is_proposed else [],
    )


def standing_view(record: Snapshot, ref: str) -> StandingView:
    """Who wrote a thing, whether it is live, and what stands against it."""
    if _is_unremarkable(record, ids.entry_of(ref)) and not stale_since(record, ref):
        return {
            "by": None,
            "checked": [],
            "credit": "",
            "live": True,
            "marks": [],
            "caveats": [],
            "stale_since": [],
            "challenged_by": [],
        }
    return StandingView(
        **credit_view(record, ref),
        live=is_live(record, ref),
        marks=marks(record, ref),
        caveats=caveats(record, ref),
        stale_since=stale_since(record, ref),
        challenged_by=_challengers(record, ref),
    )


def _challengers(record: Snapshot, ref: str) -> list[str]:
    """The ids of the challenges against a thing, and then of the entry that replaces it."""
    challengers = [challenge.id for challenge in against(record, ref)]
    if not ids.name_of(ref) and record.registry.can_be_replaced(ref):
        successor = superseded_by(record, ref)
        if successor and successor not in challengers:
            challengers.append(successor)
    return challengers


@derived
def _is_unremarkable(record: Snapshot, entry: str) -> bool:
    """Whether there is nothing to say of anything in an entry, unless that thing is stale.

    This is the usual case, and knowing it spares several look-ups for each item.
    """
    if not is_unchallenged(record, entry) or names_a_contributor(record, entry):
        return False
    if caveats_in(record, entry):
        return False
    return not any(has_failed(record, ref) for ref in inside(record, entry))


def backlink_views(record: Snapshot, links: Iterable[ResolvedLink]) -> list[BacklinkView]:
    views = []
    for link in links:
        relation = converse_of(record, link) or link.relation
        views.append(BacklinkView(id=link.source, relation=relation, target=link.target))
    return views


def open_findings(record: Snapshot, name: str) -> list[FindingView]:
    """What `validate` reports of an entry's standing, such as that it is stale."""
    return [finding_view(fault) for fault in faults_of_entry(record, name)]


def finding_view(fault: Fault) -> FindingView:
    return FindingView(
        rule=fault.rule,
        id=fault.id,
        message=fault.message,
        problem=fault.problem,
        cause=fault.cause,
    )
