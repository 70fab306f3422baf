"""What a field says of itself. Links, undoing, past dates, the guard, renaming, views and privacy follow from it."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import Field


class Trait(enum.Flag):
    NONE = 0
    # An entry that is no draft must have it.
    REQUIRED = enum.auto()
    # It is Markdown, and is searched for mentions.
    PROSE = enum.auto()
    # A correction of its item that names no field means this one.
    MAIN = enum.auto()
    # Once committed, it changes only with a correction.
    GUARDED = enum.auto()
    # A fact that was always so: giving it for the first time needs no correction.
    FACT = enum.auto()
    # No correction may target it.
    FIXED = enum.auto()
    # A word, date or identifier: it is replaced whole, and never by the passage.
    ATOMIC = enum.auto()
    # A change to it is never mere wording.
    JUDGEMENT = enum.auto()
    # It names a place in its own file.
    PLACE = enum.auto()
    # It names a place in a paper, so “row 3” in it is no row of the map.
    IN_WORK = enum.auto()
    # Once committed, it never changes.
    KEPT = enum.auto()
    # It came after the first release, so a section of the same name keeps that name.
    YIELDS = enum.auto()
    # record.yaml declares it. A correction of it then challenges nothing, unless it has CHALLENGES too.
    DECLARED = enum.auto()
    CHALLENGES = enum.auto()
    # It is kept as typed, and given to readers as a number.
    NUMBER = enum.auto()
    # It is shown to every reader. With neither this nor PRIVATE, no view holds the field.
    PUBLIC = enum.auto()
    # It is shown by commands, and is kept off the site.
    PRIVATE = enum.auto()

    # Each value is one object. The usual hash is written in Python, and traits key the hottest caches.
    __hash__ = object.__hash__


REQUIRED, PROSE, MAIN, GUARDED, FIXED = (
    Trait.REQUIRED,
    Trait.PROSE,
    Trait.MAIN,
    Trait.GUARDED,
    Trait.FIXED,
)
FACT, ATOMIC, JUDGEMENT, PLACE = Trait.FACT, Trait.ATOMIC, Trait.JUDGEMENT, Trait.PLACE
IN_WORK, PUBLIC, PRIVATE = Trait.IN_WORK, Trait.PUBLIC, Trait.PRIVATE
KEPT, YIELDS = Trait.KEPT, Trait.YIELDS


@dataclass(frozen=True)
class Link:
    """Makes a field a reference, or a list of them."""

    # The names of the kinds that it may name. With none, any.
    to: tuple[str, ...] = ()
    # It may also name something in an entry of those kinds.
    or_within: bool = False
    # The name of its backlink.
    converse: str = ""
    # Its holder goes stale when what it names is challenged.
    depends: bool = False
    # It challenges what it names, and so may not name its own holder.
    opposes: bool = False
    # It cannot name something in another record.
    local: bool = False
    # What it names is kept on a past date, though filed later.
    keeps_target: bool = False
    # Its name in the citation graph, where that is not the field's.
    relation: str = ""
    # The field that narrows it to an item of the entry named.
    narrowed_by: str = ""


@dataclass(frozen=True)
class Declaration:
    traits: Trait
    link: Link | None
    choices: tuple[str, ...]
    retired: tuple[str, ...]


def field(
    description: str,
    traits: Trait = Trait.NONE,
    *,
    default: Any = "",
    link: Link | None = None,
    choices: tuple[str, ...] = (),
    retired: tuple[str, ...] = (),
    key: str | None = None,
) -> Any:
    """With `default=...` even a draft needs it. `key` is its name in a file, where that is not the attribute's."""
    factory: Callable[[], Any] | None = dict if default == {} else None
    described: dict[str, Any] = {"description": description, "alias": key}
    if choices and default != ():
        described["json_schema_extra"] = {"enum": list(choices)}
    info = Field(default_factory=factory, **described) if factory else Field(default, **described)
    info.metadata.append(
        Declaration(traits | (ATOMIC if choices or link else Trait.NONE), link, choices, retired)
    )
    return info
