"""What names an entry, an item or a section, and so would break if it were gone."""

from record.analysis.links import links_to
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.outline import Outline
from record.model.terms import DAMAGE, formerly_linked_entries, holding


def namers_of(record: Snapshot, ref: str) -> list[str]:
    """The things outside it that link to it, mention it, correct it, review it or once linked it.

    A review has no id, and stands here as its entry.
    """
    namers = [link.source for link in links_to(record, ref) if link.source != ref]
    namers += _within_its_entry(record.outlines[ids.entry_of(ref)], ids.name_of(ref))
    namers += _corrections_of_links_to(record, ref)
    namers += _damaged_files_naming(record, ids.entry_of(ref))
    return list(dict.fromkeys(namers))


def _within_its_entry(outline: Outline, name: str) -> list[str]:
    if not name:
        return []
    namers = []
    for correction_id, correction in outline.corrections():
        if correction.place and correction.place.name == name:
            namers.append(f"{outline.id}.{correction_id}")
    if any(review.target == name for review in outline.reviews):
        namers.append(outline.id)
    return namers


def _corrections_of_links_to(record: Snapshot, ref: str) -> list[str]:
    """A past day follows the link that such a correction keeps in its `was`."""
    entry_id = ids.entry_of(ref)
    namers = []
    for outline in record.naming(formerly_linked_entries, entry_id):
        if outline.id == ref:
            continue
        for correction_id, correction in outline.corrections():
            targets = []
            for refs in correction.former.values():
                targets += record.resolve_all(refs)
            if any(ref in (target, ids.entry_of(target)) for target in targets):
                namers.append(f"{outline.id}.{correction_id}")
    return namers


def _damaged_files_naming(record: Snapshot, entry_id: str) -> list[str]:
    """It cannot be told which of an entry's items a file with errors names."""
    names = {entry_id, *record.outlines[entry_id].aliases}
    paths = []
    for path, outline in record.files_having(holding, DAMAGE):
        if outline.id != entry_id and not names.isdisjoint(outline.touches):
            paths.append(path)
    return paths
