"""The id that a user means by what they typed."""

from record.model import ids
from record.model.errors import UsageError
from record.model.kinds import ROW, EntryKind
from record.model.text import nearest, shorten
from record.workspace.snapshot import Snapshot, derived


def find(record: Snapshot, text: str, kind: EntryKind | None = None) -> str:
    ref = (ids.row_id if kind is ROW else ids.reference)(text, record.registry.prefixes)
    found = record.resolve(ref) if ref else None
    if not found:
        when = f" as of {record.as_of}" if record.as_of else ""
        raise UsageError(f"there is no {shorten(ref or text, 60)}{when}; {nearest_id(record, ref or text)}")
    if kind and not kind.names(found):
        raise UsageError(f"{found} is a {record.kind_name(found)}, not a {kind.name}")
    return found


def nearest_id(record: Snapshot, ref: str) -> str:
    """Advice on a reference that names nothing."""
    entry, _, name = ref.partition(".")
    if outline := record.names.get(entry):
        choices = {one.lower(): f"{outline.id}.{one}" for one in (*outline.items, *outline.sections.split())}
    else:
        choices, name = _spellings(record), entry
    best = nearest(name, choices.keys())
    return f"did you mean {choices[best]}?" if best else "check the id, or file it first"


@derived
def _spellings(record: Snapshot) -> dict[str, str]:
    return {outline.id.lower(): outline.id for outline in record.all_entries()}
