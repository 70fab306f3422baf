"""The kinds of entry that record.yaml adds, and what readers call them."""

from record.engine.snapshot import Snapshot
from record.model.kinds import ENTRY_KINDS, EntryKind
from record.text.plain import collapse
from record.text.private import public


def own_kinds(record: Snapshot) -> list[EntryKind]:
    return [kind for kind in record.registry.kinds if kind not in ENTRY_KINDS]


def title_of_kind(record: Snapshot, kind: EntryKind, otherwise: str = "") -> str:
    """What all its entries are called together, such as “Accounts”."""
    declaration = record.settings.kinds.get(kind.prefix)
    title = collapse(public(declaration.title)) if declaration else ""
    return title or otherwise or kind.name.capitalize()
