"""The parts of an outline that can be read alone, through `Snapshot.facet`.

Whatever reads a whole outline is worked out again after any change to it. A pattern may pass
through one entry on thousands of paths, so it reads only facets, and a new title disturbs none.
"""

from collections.abc import Callable

from record.model.outline import ItemOutline, Outline, References, grade_of

# An entry, or one of its items.
Holder = Outline | ItemOutline


def date(holder: Holder) -> str:
    return holder.date


def grade(holder: Holder) -> dict[str, str]:
    """Its status, depth, verdict, strength, role or kind, under the name of that field."""
    return {holder.GRADE: grade_of(holder)}


def references(holder: Holder) -> References:
    return holder.references


# An item has none of the rest.


def is_draft(holder: Holder) -> bool:
    return isinstance(holder, Outline) and holder.draft


def item_names(holder: Holder) -> list[str]:
    return list(holder.items) if isinstance(holder, Outline) else []


def aliases(holder: Holder) -> tuple[str, ...]:
    return holder.aliases if isinstance(holder, Outline) else ()


def tags(holder: Holder) -> tuple[str, ...]:
    return holder.tags if isinstance(holder, Outline) else ()


def declared(holder: Holder) -> dict[str, tuple[str, ...]]:
    return holder.declared if isinstance(holder, Outline) else {}


# After an edit, each of these is compared with what it was.
ALL: tuple[Callable[[Holder], object], ...] = (
    date,
    grade,
    references,
    is_draft,
    item_names,
    aliases,
    tags,
    declared,
)
