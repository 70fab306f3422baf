"""The log: dated changes and sign-offs, and on request all that was added."""

from collections.abc import Iterator

from record.analysis.caveats import caveats_of_a_change
from record.analysis.dependencies import all_beneath
from record.analysis.edges import contents
from record.analysis.evidence import bearings_on
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.items import Correction, Item
from record.model.kinds import CORRECTION, NOTICE
from record.model.outline import Outline
from record.text.plain import listing
from record.views.changes import blank_line, history
from record.views.contract import ChangeView
from record.views.fields import main_text

# The ids that the log is about, or None for the whole record.
_Scope = set[str] | None


def log(
    record: Snapshot, row: str | None, *, wording: bool, since: str, new: bool, by: str
) -> list[ChangeView]:
    """Oldest first. `new` adds all that was filed, and `by` keeps one contributor's lines."""
    scope = _ids_concerning(record, row) if row else None
    lines: list[ChangeView] = []
    for outline in _entries_in(record, scope):
        lines.extend(_signoffs(record, outline, scope))
        lines.extend(_accepted_reviews(record, outline, scope))
        if new:
            lines.extend(_additions(record, outline, scope, since))
    lines.extend(history(record, row, wording=wording, since=since))

    lines = [line for line in lines if line["date"] >= since]
    if by:
        lines = [line for line in lines if (line["by"] or "").casefold() == by.casefold()]
    return sorted(lines, key=_order)


def gist(record: Snapshot, ref: str) -> str:
    """An item's chief text, or an entry's title."""
    if not record.item(ref):
        return record.outlines[ids.entry_of(ref)].title or record.label(ref)
    item = record.full_item(Item, ref)
    if isinstance(item, Correction):
        return item.why
    return main_text(item)


def _order(line: ChangeView) -> tuple[object, ...]:
    """A day's sign-offs come after the things that they may sign."""
    return line["date"], line["kind"] == "signoff", ids.sort_key(line["id"])


def _ids_concerning(record: Snapshot, row: str) -> set[str]:
    """The row, its parts, all that it depends on, and its bearings with their notes."""
    concerning = set(all_beneath(record, row))
    concerning.update(contents(record, row))
    for bearing in bearings_on(record, row):
        concerning.add(bearing.id)
        concerning.add(ids.entry_of(bearing.id))
    return concerning


def _entries_in(record: Snapshot, scope: _Scope) -> list[Outline]:
    if not scope:
        return list(record.all_entries())
    names = {ids.entry_of(ref) for ref in scope}
    return [record.outlines[name] for name in names]


def _is_in(scope: _Scope, ref: str) -> bool:
    return scope is None or ref in scope


def _signoffs(record: Snapshot, outline: Outline, scope: _Scope) -> Iterator[ChangeView]:
    for signoff in outline.signoffs:
        signed = [ids.within(outline.id, name) for name in signoff.of]
        signed = [ref for ref in signed if _is_in(scope, ref)]
        if signed:
            why = f"Checked {listing(signed, most=100)}."
            yield _signoff_line(record, outline.id, date=signoff.date, by=signoff.by, why=why)


def _accepted_reviews(record: Snapshot, outline: Outline, scope: _Scope) -> Iterator[ChangeView]:
    # The outline tells whether the file needs to be read at all.
    if not any(review.accepted_by for review in outline.reviews):
        return
    for review in record.entry(outline.id).reviews:
        target = ids.within(outline.id, review.target)
        accepted = review.accepted
        if accepted and _is_in(scope, target):
            why = f"Accepted the review of {target} against {review.of}."
            yield _signoff_line(record, outline.id, date=accepted.date, by=accepted.by, why=why)


def _signoff_line(record: Snapshot, entry: str, *, date: str, by: str, why: str) -> ChangeView:
    return {
        **blank_line(record, entry),
        "date": date,
        "kind": "signoff",
        "by": by,
        "credit": f"by {by}",
        "marks": [],
        "why": why,
    }


def _additions(
    record: Snapshot, outline: Outline, scope: _Scope, since: str
) -> Iterator[ChangeView]:
    """A line for the entry and each item, but for those that the history holds already."""
    items = [f"{outline.id}.{name}" for name in outline.items]
    for ref in (outline.id, *items):
        if CORRECTION.names(ref) or NOTICE.names(ref):
            continue
        date = record.date_of(ref)
        if date and date >= since and _is_in(scope, ref):
            line = blank_line(record, ref)
            line["caveats"] = caveats_of_a_change(record, ref, place=ref)
            yield line | {"kind": "new", "target": ref, "place": ref, "why": gist(record, ref)}
