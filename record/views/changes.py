"""Corrections, notices, disputes and supersessions as the lines of a history."""

from collections.abc import Iterable
from typing import Any

from record.analysis.authorship import is_unsigned
from record.analysis.challenges import challenge_named, challenges_ever_in
from record.analysis.proposals import is_proposed
from record.analysis.rowhistory import all_changes, change_date, row_changes
from record.analysis.standing import is_withdrawn
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.items import Claim, Notice
from record.model.kinds import CLAIM, CORRECTION, NOTICE
from record.model.outline import CorrectionOutline
from record.model.places import Place
from record.model.undo import Step, trace
from record.views.contract import ChangeView
from record.views.credit import credit_view
from record.views.fields import present_id


def history(
    record: Snapshot, row: str | None = None, *, wording: bool = False, since: str = ""
) -> list[ChangeView]:
    """One row's dated changes, or all of them, oldest first."""
    refs = row_changes(record, row) if row else all_changes(record)
    return [
        change_view(record, ref)
        for ref in shown_changes(record, refs, wording)
        if change_date(record, ref) >= since
    ]


def shown_changes(record: Snapshot, refs: Iterable[str], wording: bool = False) -> list[str]:
    def is_wording(ref: str) -> bool:
        item = record.item(ref)
        return isinstance(item, CorrectionOutline) and item.kind == "wording"

    return [ref for ref in refs if wording or not is_wording(ref)]


def remark_view(record: Snapshot, ref: str) -> ChangeView:
    """A line about an entry or item, which says nothing yet."""
    entry, flags = (
        ids.entry_of(ref),
        {"unchecked": is_unsigned(record, ref), "proposed": is_proposed(record, ref)},
    )
    return ChangeView(
        **credit_view(record, ref),
        marks=[word for word, holds in flags.items() if holds],
        id=ref,
        date=record.date_of(ref),
        kind="",
        target=entry,
        place=entry,
        source=None,
        was=None,
        now=None,
        why="",
        form="remark",
        live=not is_withdrawn(record, ref),
    )


def change_view(record: Snapshot, ref: str) -> ChangeView:
    entry, view = ids.entry_of(ref), remark_view(record, ref)
    view["date"] = change_date(record, ref)
    if CORRECTION.names(ref):
        return _correction(record, view, _steps(record, entry)[ids.name_of(ref)])
    if NOTICE.names(ref):
        notice = record.full_item(Notice, ref)
        issued = f"Issued by the publisher{f' {notice.issued}' if notice.issued else ''}."
        why = " ".join(filter(None, (issued, notice.text, notice.doi and f"Notice: {notice.doi}")))
        return view | {"kind": notice.kind, "why": why}
    challenge, stands = (
        challenges_ever_in(record, entry)[ref],
        challenge_named(record, ref) is not None,
    )
    replaces, target = f"{entry} replaces {', '.join(challenge.targets)}.", challenge.targets[0]
    why = record.full_item(Claim, ref).statement if CLAIM.names(ref) else replaces
    return view | {
        "kind": challenge.kind,
        "target": target,
        "place": target,
        "source": ref,
        "why": why,
        "live": stands,
    }


@derived
def _steps(record: Snapshot, entry: str) -> dict[str, Step]:
    return {step.correction.id: step for step in trace(record.entry(entry))}


def _correction(record: Snapshot, view: ChangeView, step: Step) -> ChangeView:
    correction, entry = step.correction, view["place"]
    view |= {
        "kind": correction.kind,
        "target": ids.within(entry, correction.target if step.place is None else str(step.place)),
        "place": ids.within(entry, step.place.name if step.place else ""),
        "source": present_id(record, correction.source, entry) if correction.source else None,
        "why": correction.why,
    }
    if correction.has_now:
        form = "passage" if step.changed else "unplaced"
        return {**view, "was": correction.was, "now": correction.now, "form": form}
    if step.changed and step.place:
        was, now = (
            _whole_value(record, entry, step.place, value) for value in (step.before, step.after)
        )
        return {**view, "was": None if correction.was is None else was, "now": now, "form": "value"}
    return view


def _whole_value(record: Snapshot, entry: str, place: Place, value: Any) -> Any:
    if not isinstance(value, tuple):
        return None if value == "" else value
    if place.field in record.registry.links_of(entry, place.name):
        return list(dict.fromkeys(present_id(record, ref, entry) for ref in value))
    return list(map(str, value))
