"""The log: dated changes and sign-offs, and on request all that was added."""

from collections.abc import Iterator

from record.analysis.dependencies import all_beneath, contents
from record.analysis.evidence import bearings_on
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.items import Item
from record.model.kinds import CORRECTION, NOTICE
from record.model.outline import Outline
from record.model.traits import MAIN
from record.text.plain import listing
from record.views.changes import history, remark_view
from record.views.contract import ChangeView


def log(
    record: Snapshot, row: str | None, *, wording: bool, since: str, new: bool, by: str
) -> list[ChangeView]:
    """Oldest first. `by` keeps only one contributor's lines."""
    scope = _concerning(record, row) if row else None
    outlines = (
        [record.outlines[name] for name in set(map(ids.entry_of, scope))]
        if scope
        else record.all_entries()
    )
    lines = [line for outline in outlines for line in _signoffs(record, outline, scope)]
    lines += [
        line for outline in outlines if new for line in _additions(record, outline, scope, since)
    ]
    lines += history(record, row, wording=wording, since=since)
    wanted = (
        one
        for one in lines
        if one["date"] >= since and (not by or (one["by"] or "").casefold() == by.casefold())
    )
    return sorted(
        wanted, key=lambda one: (one["date"], one["kind"] == "signoff", ids.sort_key(one["id"]))
    )


def _concerning(record: Snapshot, row: str) -> set[str]:
    bearings = [bearing.id for bearing in bearings_on(record, row)]
    return set(all_beneath(record, row)).union(
        contents(record, row), bearings, map(ids.entry_of, bearings)
    )


def _signoffs(record: Snapshot, outline: Outline, scope: set[str] | None) -> Iterator[ChangeView]:
    def line(date: str, by: str, why: str) -> ChangeView:
        view = remark_view(record, outline.id)
        return {
            **view,
            "date": date,
            "kind": "signoff",
            "by": by,
            "credit": f"by {by}",
            "marks": [],
            "why": why,
        }

    for signoff in outline.signoffs:
        refs = [ids.within(outline.id, name) for name in signoff.of]
        if refs := [ref for ref in refs if scope is None or ref in scope]:
            yield line(signoff.date, signoff.by, f"Checked {listing(refs, most=100)}.")
    for review in (
        record.entry(outline.id).reviews if any(one.accepted_by for one in outline.reviews) else ()
    ):
        target = ids.within(outline.id, review.target)
        if review.accepted and (scope is None or target in scope):
            yield line(
                review.accepted.date,
                review.accepted.by,
                f"Accepted the review of {target} against {review.of}.",
            )


def _additions(
    record: Snapshot, outline: Outline, scope: set[str] | None, since: str
) -> Iterator[ChangeView]:
    for ref in (outline.id, *(f"{outline.id}.{name}" for name in outline.items)):
        is_a_change = CORRECTION.names(ref) or NOTICE.names(ref)
        if (
            not is_a_change
            and record.date_of(ref) >= (since or "0")
            and (scope is None or ref in scope)
        ):
            yield {
                **remark_view(record, ref),
                "kind": "new",
                "target": ref,
                "place": ref,
                "why": gist(record, ref),
            }


def gist(record: Snapshot, ref: str) -> str:
    """An item's chief text, or an entry's title."""
    if not record.item(ref):
        return record.outlines[ids.entry_of(ref)].title or record.label(ref)
    item = record.full_item(Item, ref)
    return str(
        next((item.value(spec.name) for spec in item.fields_with(MAIN)), getattr(item, "why", ""))
    )
