"""The lines of a history: corrections, notices, and the challenges that links raise."""

from collections.abc import Iterable
from typing import Any, cast

from record.analysis.authorship import is_unsigned
from record.analysis.caveats import caveats_of_a_change
from record.analysis.challenges import challenge_named, challenges_ever_in
from record.analysis.proposals import is_proposed
from record.analysis.rowhistory import all_changes, change_date, row_changes
from record.analysis.standing import is_withdrawn
from record.engine.snapshot import Snapshot, derived
from record.model import ids
from record.model.items import Correction, Item, Notice
from record.model.kinds import CORRECTION, NOTICE
from record.model.outline import CorrectionOutline
from record.model.places import Place
from record.model.undo import Step, trace
from record.text.plain import collapse
from record.views.contract import ChangeView
from record.views.credit import credit_view
from record.views.fields import main_text, present_id, shown_value
from record.views.links import other_link_fields


def history(
    record: Snapshot, row: str | None = None, *, wording: bool = False, since: str = ""
) -> list[ChangeView]:
    """One row's dated changes, or all of the record's, oldest first."""
    refs = row_changes(record, row) if row else all_changes(record)
    lines = []
    for ref in shown_changes(record, refs, wording):
        if change_date(record, ref) >= since:
            lines.append(change_view(record, ref))
    return lines


def shown_changes(record: Snapshot, refs: Iterable[str], wording: bool = False) -> list[str]:
    """Corrections of mere wording are left out unless they are asked for."""
    if wording:
        return list(refs)
    return [ref for ref in refs if not _is_mere_wording(record, ref)]


def _is_mere_wording(record: Snapshot, ref: str) -> bool:
    item = record.item(ref)
    return isinstance(item, CorrectionOutline) and item.kind == "wording"


def blank_line(record: Snapshot, ref: str) -> ChangeView:
    """A line about an entry or item, whose kind and reason the caller fills in."""
    entry = ids.entry_of(ref)
    marks = []
    if is_unsigned(record, ref):
        marks.append("unchecked")
    if is_proposed(record, ref):
        marks.append("proposed")
    return ChangeView(
        **credit_view(record, ref),
        marks=marks,
        caveats=[],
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
    """The line for a correction, a notice, or the holder of a challenging link."""
    line = blank_line(record, ref)
    line["date"] = change_date(record, ref)
    if CORRECTION.names(ref):
        _describe_correction(record, line)
    elif NOTICE.names(ref):
        _describe_notice(record, line)
    else:
        _describe_challenging_link(record, line)
    # The line of a link repeats the words of its holder, and not those of its target.
    repeated = ref if line["source"] == ref else line["place"]
    line["caveats"] = caveats_of_a_change(record, ref, repeated)
    return line


def _describe_correction(record: Snapshot, line: ChangeView) -> None:
    entry = ids.entry_of(line["id"])
    step = steps_by_correction(record, entry)[ids.name_of(line["id"])]
    correction = step.correction
    line["kind"] = correction.kind
    line["why"] = correction.why
    if step.place is None:
        line["target"] = ids.within(entry, correction.target)
    else:
        line["target"] = ids.within(entry, str(step.place))
        line["place"] = ids.within(entry, step.place.name)
    if correction.source:
        line["source"] = present_id(record, correction.source, entry)

    if _only_inserts_its_reason(correction):
        return
    if correction.has_now:
        line["form"] = "passage" if step.changed else "unplaced"
        line["was"] = correction.was
        line["now"] = correction.now
    elif step.changed and step.place:
        line["form"] = "value"
        if correction.was is not None:
            line["was"] = _whole_value(record, entry, step.place, step.before)
        line["now"] = _whole_value(record, entry, step.place, step.after)
    _add_other_links(record, line, correction)


def _only_inserts_its_reason(correction: Correction) -> bool:
    """An imported paragraph of correction replaces no words, and is told once, as a remark."""
    if not correction.has_now:
        return False
    was = collapse(correction.was)
    now = collapse(correction.now)
    keeps_every_word = now.startswith(was) or now.endswith(was)
    return keeps_every_word and collapse(correction.why) in now.replace(was, "", 1)


@derived
def steps_by_correction(record: Snapshot, entry: str) -> dict[str, Step]:
    return {step.correction.id: step for step in trace(record.entry(entry))}


def _whole_value(record: Snapshot, entry: str, place: Place, value: Any) -> Any:
    """What a place held before or after a correction, as JSON holds it."""
    if value == "":
        return None
    if not isinstance(value, tuple):
        return value
    if place.field in record.registry.links_of(entry, place.name):
        refs = [present_id(record, ref, entry) for ref in value]
        return list(dict.fromkeys(refs))
    return [str(element) for element in value]


def _describe_notice(record: Snapshot, line: ChangeView) -> None:
    notice = record.full_item(Notice, line["id"])
    sentences = ["Issued by the publisher."]
    if notice.issued:
        sentences = [f"Issued by the publisher {notice.issued}."]
    if notice.text:
        sentences.append(notice.text)
    if notice.doi:
        sentences.append(f"Notice: {notice.doi}")
    line["kind"] = notice.kind
    line["why"] = " ".join(sentences)
    _add_other_links(record, line, notice)


def _describe_challenging_link(record: Snapshot, line: ChangeView) -> None:
    """The reason is the holder's own text, or else a sentence in the link's declared words."""
    holder = line["id"]
    challenge = challenges_ever_in(record, ids.entry_of(holder))[holder]
    own_text = ""
    if ids.name_of(holder):
        own_text = main_text(record.full_item(Item, holder))
    line["kind"] = challenge.kind
    line["target"] = challenge.targets[0]
    line["place"] = challenge.targets[0]
    line["source"] = holder
    line["why"] = own_text or challenge.sentence()
    line["live"] = challenge_named(record, holder) is not None


def _add_other_links(record: Snapshot, line: ChangeView, item: Item) -> None:
    """A correction or notice is shown only as its line, so the line carries its links."""
    entry = ids.entry_of(line["id"])
    for spec in other_link_fields(type(item)):
        value = shown_value(record, spec, item.value(spec.name), entry)
        cast(dict[str, Any], line)[spec.name] = value
