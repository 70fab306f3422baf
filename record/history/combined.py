"""The guard's view of two entries for one work that were made one."""

from record.history.guard import Breach, Edit
from record.history.sameness import Sameness
from record.model import ids
from record.model.entries import Entry, Work
from record.model.items import Correction, Item
from record.model.places import Place
from record.model.traits import GUARDED


def is_combination(old: Entry, new: Entry) -> bool:
    """The old id is now an alias, and a correction with that source dates the event."""
    is_alias = isinstance(new, Work) and old.id in new.aliases
    return is_alias and any(correction.source == old.id for correction in new.corrections)


def combination_edits(old: Entry, new: Entry, same: Sameness) -> list[Edit]:
    """Each notice and correction must have come along. `same` learns their new ids."""
    edits, free = [], list(new.items())
    for item in old.items():
        # Those that came along were added last.
        twin = next((one for one in reversed(free) if _is_twin(item, old, one, new)), None)
        if twin:
            free.remove(twin)
            same.renamed[f"{old.id}.{item.id}"] = f"{new.id}.{twin.id}"
        else:
            edits.append(Edit(Breach.REMOVED, Place(item.id)))
    return edits


def _is_twin(item: Item, old: Entry, other: Item, new: Entry) -> bool:
    if other.KIND is not item.KIND or (item.date or old.date) != (other.date or new.date):
        return False
    if isinstance(item, Correction) and isinstance(other, Correction):
        return other.why.startswith(item.why.strip()[:20]) or ids.entry_of(item.source) == old.id
    return all(
        item.value(spec.name) == other.value(spec.name)
        for spec in item.fields_with(GUARDED)
        if spec.name != "text"
    )
