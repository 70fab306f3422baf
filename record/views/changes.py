"""Corrections, notices, disputes and supersessions as the lines of a history."""

from collections.abc import Iterable
from typing import Any

from record.analysis.history import all_changes, row_changes
from record.analysis.standing import standing_of
from record.loading.record import Record, per_record
from record.model import ids
from record.model.items import Claim, Notice
from record.model.undo import Step, trace

View = dict[str, Any]


def history(record: Record, row: str | None = None, *, wording: bool = False, since: str = "") -> list[View]:
    """One row's dated changes, or all of them, oldest first."""
    refs = row_changes(record, row) if row else all_changes(record)
    return [change_view(record, ref) for ref in shown_changes(record, refs, wording) if record.date_of(ref) >= since]


def shown_changes(record: Record, refs: Iterable[str], wording: bool = False) -> list[str]:
    return [ref for ref in refs if wording or not (item := record.item(ref)) or item.word != "wording"]


def change_view(record: Record, ref: str) -> View:
    entry, kind, standing = ids.entry_of(ref), ids.kind_of(ref), standing_of(record)
    # `place` is the entry, item or section that holds the target.
    view: View = {"id": ref, "date": record.date_of(ref), "kind": "", "target": entry, "place": entry, "source": None}
    view |= {"was": None, "now": None, "why": "", "form": "remark", "live": ref not in standing.withdrawn}
    if kind == "correction":
        return view | _correction(record, entry, _steps(record, entry)[ids.name_of(ref)])
    if kind == "notice":
        notice = record.full_item(Notice, ref)
        issued = f"Issued by the publisher{f' {notice.issued}' if notice.issued else ''}."
        why = " ".join(filter(None, (issued, notice.text, notice.doi and f"Notice: {notice.doi}")))
        return view | {"kind": notice.kind, "why": why}
    challenge = standing.challenges[ref]
    replaces = f"{entry} replaces {', '.join(challenge.targets)}."
    why = record.full_item(Claim, ref).statement if kind == "claim" else replaces
    return view | {
        "kind": challenge.kind,
        "target": challenge.targets[0],
        "place": challenge.targets[0],
        "source": ref,
        "why": why,
    }


def local(record: Record, ref: str, owner: str) -> str:
    """A reference as written in `owner`'s file, as the present whole id."""
    whole = ids.whole(ref, owner)
    return record.resolve(whole) or whole


@per_record
def _traced(_: Record) -> dict[str, dict[str, Step]]:
    return {}


def _steps(record: Record, entry: str) -> dict[str, Step]:
    known = _traced(record)
    if entry not in known:
        known[entry] = {step.correction.id: step for step in trace(record.entry(entry))}
    return known[entry]


def _correction(record: Record, entry: str, step: Step) -> View:
    correction = step.correction
    view: View = {
        "kind": correction.kind,
        "target": f"{entry}.{correction.target if step.place is None else step.place}".rstrip("."),
        "place": f"{entry}.{step.place.name if step.place else ''}".rstrip("."),
        "source": local(record, correction.source, entry) if correction.source else None,
        "why": correction.why,
    }
    if correction.has_now:
        return view | {"was": correction.was, "now": correction.now, "form": "passage" if step.changed else "unplaced"}
    if step.changed:
        is_links = step.place and step.place.field in ("cites", "rests_on", "disputes", "supersedes")
        was, now = (
            [local(record, ref, entry) for ref in value] if is_links else _plain(value)
            for value in (step.before, step.after)
        )
        return view | {"was": None if correction.was is None else was, "now": now, "form": "value"}
    return view


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [element if isinstance(element, str) else str(element) for element in value]
    return None if value == "" else value
