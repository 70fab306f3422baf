"""The guard's view of two entries for one work that were made one."""

from record.history.guard import Breach, Edit
from record.history.sameness import Sameness
from record.model import ids
from record.model.entries import Entry, Work
from record.model.items import Correction, Item
from record.model.places import Place
from record.model.traits import GUARDED

# Combining may add to a correction's `why`, so only this many characters of it are compared.
_WHY_COMPARED = 20


def is_combination(old: Entry, new: Entry) -> bool:
    """Whether the old id has become an alias, and a correction with that source dates the event."""
    if not isinstance(new, Work) or old.id not in new.aliases:
        return False
    sources = {correction.source for correction in new.corrections}
    if old.id in sources:
        return True
    # If it was renamed first, the source is its later id, which `combine` lists before the earlier.
    later_ids = set(new.aliases[: new.aliases.index(old.id)]) - set(old.aliases)
    return any(_keeps_what_it_said(old, new, source) for source in later_ids & sources)


def _keeps_what_it_said(old: Entry, new: Work, source: str) -> bool:
    """Whether the old title and date of publication stand in the work, or were set aside."""
    set_aside = new.extra.get(f"from {source}")
    if not isinstance(set_aside, dict):
        set_aside = {}
    for name in ("title", "published"):
        if old.value(name) and old.value(name) not in (new.value(name), set_aside.get(name)):
            return False
    return True


def combination_edits(old: Entry, new: Entry, same: Sameness) -> list[Edit]:
    """A removal for each notice or correction that did not come along.

    `same` is told the new ids of those that did.
    """
    edits = []
    unmatched = list(new.items())
    for item in old.items():
        # Those that came along were added last.
        for candidate in reversed(unmatched):
            if _is_same_item(item, old, candidate, new):
                unmatched.remove(candidate)
                same.renamed[f"{old.id}.{item.id}"] = f"{new.id}.{candidate.id}"
                break
        else:
            edits.append(Edit(Breach.REMOVED, Place(item.id)))
    return edits


def _is_same_item(item: Item, old: Entry, candidate: Item, new: Entry) -> bool:
    """Whether an item of the old entry is this item of the new one."""
    if candidate.KIND is not item.KIND:
        return False
    if (item.date or old.date) != (candidate.date or new.date):
        return False
    if isinstance(item, Correction) and isinstance(candidate, Correction):
        opening = item.why.strip()[:_WHY_COMPARED]
        return candidate.why.startswith(opening) or ids.entry_of(item.source) == old.id
    # The text may mention ids that the combination changed.
    fields = [spec.name for spec in item.fields_with(GUARDED) if spec.name != "text"]
    return all(item.value(name) == candidate.value(name) for name in fields)
