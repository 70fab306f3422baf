"""The few words that say what an id names, for a list or for a shell that completes ids."""

from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.outline import Outline
from record.search.hits import marks_shown
from record.service.core import Service
from record.text.plain import shorten
from record.views.log import gist

# The most characters of a thing's own words that a list gives.
_LONGEST_GIST = 300
# The most entries that a shell is offered.
_MOST_COMPLETIONS = 500
# The most characters beside each of them.
_LONGEST_LABEL = 50


def described(record: Snapshot, ref: str) -> dict[str, object]:
    """An id with its marks and its words, so that an agent need not look it up."""
    return {
        "id": ref,
        "marks": marks_shown(record, ref),
        "text": shorten(gist(record, ref), _LONGEST_GIST),
    }


def complete_id(service: Service, typed: str) -> dict[str, str]:
    """The ids that start with what was typed, each with a label if it is an entry's.

    After a dot come an entry's items, sections and fields, and after a second an item's fields.
    """
    record = service.current()
    entry, dot, rest = typed.partition(".")
    entry_id = ids.entry_id(entry, record.registry.prefixes) or ""
    if dot and entry_id in record.names:
        places = _places_in(record, record.names[entry_id], rest)
        refs = [f"{entry}.{place}" for place in places]
        return {ref: "" for ref in refs if ref.startswith(typed)}
    refs = [outline.id for outline in record.all_entries() if outline.id.startswith(typed)]
    return {ref: shorten(record.label(ref), _LONGEST_LABEL) for ref in refs[:_MOST_COMPLETIONS]}


def _places_in(record: Snapshot, outline: Outline, typed: str) -> list[str]:
    model = record.registry.model_of(outline.id)
    item, dot, _ = typed.partition(".")
    if not dot:
        return [*outline.items, *outline.sections.split(), *model.fields()]
    for item_model in model.item_models().values():
        if item_model.KIND.letter == item[:1].upper():
            return [f"{item}.{field}" for field in item_model.fields()]
    return []
