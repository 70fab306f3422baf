"""Writing corrections down."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from record.engine.arguments import find
from record.engine.entryfile import EntryFile
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.dates import today
from record.model.entries import Entry
from record.model.errors import RecordError, UsageError, argument
from record.model.findings import with_command
from record.model.items import Correction
from record.model.kinds import CORRECTION
from record.model.places import Place, Places
from record.model.traits import JUDGEMENT
from record.syntax.editor import Editor

# A correction's `was` and `now`, as far as it has them.
Change = dict[str, Any]


@dataclass(frozen=True)
class Reason:
    date: str
    kind: str
    why: str
    source: str = ""
    by: str = ""


class Planned(NamedTuple):
    place: Place
    change: Change
    reason: Reason


def source_named(record: Snapshot, typed: str) -> str:
    ref = ids.reference(typed, record.registry.prefixes) or ""
    return ref if ids.is_remote(ref) or not typed else find(record, typed)


def record_corrections(editor: Editor, entry: Entry, planned: Iterable[Planned]) -> list[str]:
    """Returns their ids. `entry` is what the editor holds."""
    places, written = Places(entry), []
    last = {
        places.found(one.target): one
        for one in sorted(entry.corrections, key=lambda one: one.order)
    }
    first_number = ids.item_number(
        ids.next_item_id(CORRECTION, (one.id for one in entry.corrections))
    )
    for number, (place, change, reason) in enumerate(planned, first_number):
        _refuse_wording_for_a_judgement(places, place, change, reason)
        _refuse_withdrawing_a_field(places, place, change, reason)
        _refuse_backdating(entry, place, last.get(place), reason)
        head = {
            "id": f"{CORRECTION.letter}{number}",
            "date": reason.date,
            "by": reason.by,
            "target": str(place),
            "kind": reason.kind,
        }
        head |= {"source": reason.source}
        written.append(
            {key: value for key, value in head.items() if value} | change | {"why": reason.why}
        )
    editor.extend([CORRECTION.key], written)
    return [f"{entry.id}.{one['id']}" for one in written]


def whole_value(file: EntryFile, place: Place) -> Any:
    """As typed, for a correction's `was`. None where there is no value."""
    node = file.node(place)
    value = node.data if node else None
    return (value.strip() or None) if isinstance(value, str) else value


def _refuse_wording_for_a_judgement(
    places: Places, place: Place, change: Change, reason: Reason
) -> None:
    if (
        reason.kind == "wording"
        and change
        and (places.spec(place).is_list or places.spec(place).has(JUDGEMENT))
    ):
        raise RecordError(
            f"a change to {places.entry.id}.{place} is more than wording; call it an error or an update"
        )


def _refuse_withdrawing_a_field(
    places: Places, place: Place, change: Change, reason: Reason
) -> None:
    """A withdrawal takes the whole item or section, which is more than such a call means."""
    is_all_of_it = not change and place in (Place(place.name), places.main_field(Place(place.name)))
    if reason.kind == "withdrawal" and place.name and not is_all_of_it:
        whole = f"{places.entry.id}.{place.name}"
        raise UsageError(
            f"a withdrawal would take all of {whole}. To change only this, use {argument('kind')} update or error; "
            f'to withdraw all of it, run: record correct {whole} --kind withdrawal --why "…"'
        )


def _refuse_backdating(entry: Entry, place: Place, last: Correction | None, reason: Reason) -> None:
    if last and reason.date < last.date:
        message = f"{entry.id}.{place} was last corrected on {last.date} ({last.id}); {reason.date} is before that"
        cure = f"record set {entry.id}.{last.id}.date DATE"
        raise RecordError(
            with_command(f"{message}. If its date is mistyped", cure)
            if last.date > today()
            else message
        )
