"""Writing corrections down."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from record.engine.entryfile import EntryFile
from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.entries import Entry
from record.model.errors import RecordError, UsageError, argument
from record.model.fixes import DATE, REASON, Fix, shell_command, with_fix
from record.model.items import Correction
from record.model.kinds import CORRECTION
from record.model.places import Place, Places
from record.model.traits import JUDGEMENT
from record.operations.transaction import Transaction
from record.syntax.editor import Editor

# A correction's `was` and `now`, as far as it has them. A remark has neither.
Change = dict[str, Any]


@dataclass(frozen=True)
class Reason:
    """What a correction says besides its target and its change."""

    date: str
    kind: str
    why: str
    source: str = ""
    by: str = ""


class Planned(NamedTuple):
    """A correction that has no id yet."""

    place: Place
    change: Change
    reason: Reason


def reason_given(transaction: Transaction, *, kind: str, why: str, source: str) -> Reason:
    """The reason that a request gives, with the transaction's date and contributor."""
    return Reason(
        date=transaction.date,
        kind=kind,
        why=why.strip(),
        source=_source_named(transaction.record, source),
        by=transaction.by,
    )


def finishing(date: str, by: str) -> Reason:
    """The reason for the correction that dates the end of a draft."""
    return Reason(date, "clarification", "Finished on this day.", by=by)


def record_corrections(
    editor: Editor, entry: Entry, planned: Iterable[Planned], *, today: str
) -> list[str]:
    """Add corrections to the editor's file, which holds `entry`. Return their ids."""
    places = Places(entry)
    latest = _latest_corrections(places)
    first_id = ids.next_item_id(CORRECTION, (correction.id for correction in entry.corrections))
    written = []
    for number, plan in enumerate(planned, ids.item_number(first_id)):
        _refuse_wording_for_a_judgement(places, plan)
        _refuse_withdrawing_a_field(places, plan)
        _refuse_backdating(entry, plan, latest.get(plan.place), today)
        written.append(_fields_of(plan, f"{CORRECTION.letter}{number}"))
    editor.extend([CORRECTION.key], written)
    return [f"{entry.id}.{fields['id']}" for fields in written]


def whole_value(file: EntryFile, place: Place) -> Any:
    """A value as it is typed, for a correction's `was`. None where there is no value."""
    node = file.node(place)
    if not node:
        return None
    if isinstance(node.data, str):
        return node.data.strip() or None
    return node.data


def _source_named(record: Snapshot, typed: str) -> str:
    if not typed:
        return ""
    ref = ids.reference(typed, record.registry.prefixes)
    if ref and ids.is_remote(ref):
        return ref
    return find(record, typed, field="source")


def _latest_corrections(places: Places) -> dict[Place | None, Correction]:
    oldest_first = sorted(places.entry.corrections, key=lambda correction: correction.order)
    return {places.find_or_none(correction.target): correction for correction in oldest_first}


def _fields_of(plan: Planned, correction_id: str) -> dict[str, Any]:
    """The correction as it is written in the file."""
    head = {
        "id": correction_id,
        "date": plan.reason.date,
        "by": plan.reason.by,
        "target": str(plan.place),
        "kind": plan.reason.kind,
        "source": plan.reason.source,
    }
    filled_in = {key: value for key, value in head.items() if value}
    return {**filled_in, **plan.change, "why": plan.reason.why}


def _refuse_wording_for_a_judgement(places: Places, plan: Planned) -> None:
    """A list or a judgement has no wording: any change to it changes what it means."""
    if plan.reason.kind != "wording" or not plan.change:
        return
    spec = places.spec(plan.place)
    if spec.is_list or spec.has(JUDGEMENT):
        raise RecordError(
            f"a change to {places.entry.id}.{plan.place} is more than wording; "
            "call it an error or an update",
            field="kind",
        )


def _refuse_withdrawing_a_field(places: Places, plan: Planned) -> None:
    """A withdrawal takes a whole item or section, which is more than such a request means."""
    if plan.reason.kind != "withdrawal" or not plan.place.name:
        return
    whole = Place(plan.place.name)
    if not plan.change and plan.place in (whole, places.main_field(whole)):
        return
    ref = f"{places.entry.id}.{whole}"
    fix = Fix(
        "Correct",
        f"Withdraw all of {ref}",
        arguments={"target": ref, "kind": "withdrawal"},
        needs={"why": REASON},
    )
    raise UsageError(
        f"a withdrawal would take all of {ref}. "
        f"To change only this, use {argument('kind')} update or error; "
        f"to withdraw all of it, run: {shell_command(fix)}",
        field="kind",
        fix=fix,
    )


def _refuse_backdating(entry: Entry, plan: Planned, latest: Correction | None, today: str) -> None:
    """Corrections are undone in order of date, so a new one cannot come before the latest."""
    if not latest or plan.reason.date >= latest.date:
        return
    message = (
        f"{entry.id}.{plan.place} was last corrected on {latest.date} ({latest.id}); "
        f"{plan.reason.date} is before that"
    )
    if latest.date <= today:
        raise RecordError(message, field="date")
    fix = Fix(
        "Set",
        f"Mend the date of {entry.id}.{latest.id}",
        arguments={"target": f"{entry.id}.{latest.id}.date"},
        needs={"value": DATE},
    )
    raise RecordError(with_fix(f"{message}. If its date is mistyped", fix), field="date", fix=fix)
