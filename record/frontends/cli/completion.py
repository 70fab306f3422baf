"""The ids that a shell offers."""

from pathlib import Path

import typer

from record.model.errors import RecordError
from record.text.plain import printable, shorten

_MOST = 500


def complete_id(ctx: typer.Context, incomplete: str) -> list[tuple[str, str]]:
    """Entries, and after a dot what is in one. Each comes with a few words on it."""
    from record.engine.loader import load
    from record.model import ids
    from record.store.files import find_root

    try:
        record = load(find_root(Path(ctx.find_root().params.get("folder") or ".")))
    except (RecordError, OSError):
        return []
    entry, *inner = incomplete.split(".")
    outline = (
        record.names.get(ids.entry_id(entry, record.registry.prefixes) or "") if inner else None
    )
    if not outline:
        names = [one.id for one in record.all_entries() if one.id.startswith(incomplete)][:_MOST]
        return [(name, printable(shorten(record.label(name), 50))) for name in names]
    model = record.registry.model_of(outline.id)
    if inner[1:]:
        items = (
            one for one in model.item_models().values() if one.KIND.letter == inner[0][:1].upper()
        )
        places = [f"{inner[0]}.{name}" for one in items for name in one.fields()]
    else:
        places = [*outline.items, *outline.sections.split(), *model.fields()]
    return [(f"{entry}.{one}", "") for one in places if f"{entry}.{one}".startswith(incomplete)]
