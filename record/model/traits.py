"""The words in which a field is declared.

Validation, backlinks, staleness, undoing, past days, the guard, renaming and views all read these
declarations, so a new field needs no code but its own line in `entries.py` or `items.py`.
"""

import enum
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import Field


class Trait(enum.Flag):
    NONE = 0
    # Every entry but a draft must have the field.
    REQUIRED = enum.auto()
    # It holds Markdown, which is searched for mentions.
    PROSE = enum.auto()
    # It is its item's chief text. A correction of the item that names no field means this one.
    MAIN = enum.auto()
    # Once committed, it changes only with a correction.
    GUARDED = enum.auto()
    # It states a fact that was always so, and filling it in for the first time needs no correction.
    FACT = enum.auto()
    # No correction may target it.
    FIXED = enum.auto()
    # It holds a word, date or identifier, which a correction replaces whole and never in part.
    ATOMIC = enum.auto()
    # A change to it is never mere wording.
    JUDGEMENT = enum.auto()
    # It names a place in its own file.
    PLACE = enum.auto()
    # It names a place in a paper, so “row 3” in it is not a row of the map.
    IN_WORK = enum.auto()
    # Once committed, it never changes.
    IMMUTABLE = enum.auto()
    # The first release had no such field, so a section of the same name takes precedence over it.
    YIELDS = enum.auto()
    # record.yaml declares it. A correction of it challenges nothing, unless it also has CHALLENGES.
    DECLARED = enum.auto()
    # A correction of this declared field is a challenge.
    CHALLENGES = enum.auto()
    # It is stored as it was typed, and given to readers as a number.
    NUMBER = enum.auto()
    # It is shown to every reader. With neither this nor PRIVATE, no view holds the field.
    PUBLIC = enum.auto()
    # Commands show it, but the site does not.
    PRIVATE = enum.auto()

    # Traits are keys of the hottest caches, and Enum's own hash is written in Python. Each value is
    # a single object, so its identity serves as well.
    __hash__ = object.__hash__


# Short names, so that a declaration fits on a line.
REQUIRED = Trait.REQUIRED
PROSE = Trait.PROSE
MAIN = Trait.MAIN
GUARDED = Trait.GUARDED
FACT = Trait.FACT
FIXED = Trait.FIXED
ATOMIC = Trait.ATOMIC
JUDGEMENT = Trait.JUDGEMENT
PLACE = Trait.PLACE
IN_WORK = Trait.IN_WORK
IMMUTABLE = Trait.IMMUTABLE
YIELDS = Trait.YIELDS
PUBLIC = Trait.PUBLIC
PRIVATE = Trait.PRIVATE


class ChallengeKind(NamedTuple):
    """A kind of reason to doubt something, with the words in which readers are told of it."""

    # Its name in a history, such as "dispute".
    name: str
    # What has happened to the target, such as "is disputed".
    outcome: str
    # The word shown beside the target, such as "disputed". With none, the target is not marked.
    mark: str = ""
    # What the holder of a link does to the target, such as "disputes".
    verb: str = "challenges"
    # The target is superseded, and so is evidence no longer. Only an entry replaces an entry.
    replaces: bool = False
    # The target's text was changed, so whoever builds on it afterwards has seen the new text.
    rewrites: bool = False


@dataclass(frozen=True)
class Link:
    """Makes a field a reference, or a list of references."""

    # The names of the kinds that it may name. With none, it may name anything.
    to: tuple[str, ...] = ()
    # It may also name an item or section within an entry of those kinds.
    or_within: bool = False
    # It may also name any kind of entry or item that is declared with a challenging link.
    or_challengers: bool = False
    # What readers see before its references, where the field's name will not do.
    label: str = ""
    # The name of its backlink.
    converse: str = ""
    # Its holder goes stale when what it names is challenged.
    depends: bool = False
    # Where it names a work, an error in a claim that had been read there reaches its holder too.
    through_readings: bool = False
    # The challenge that it raises against what it names. The challenge is known by the id of the
    # holder, which therefore cannot be a correction or a notice, and may not name itself.
    challenge: ChallengeKind | None = None
    # It speaks against what it names, though it raises no challenge.
    contests: bool = False
    # It cannot name something in another record.
    local: bool = False
    # What it names is still shown on a past day, even if that was filed later.
    keeps_target: bool = False
    # Its name in the citation graph, where that is not the field's name.
    relation: str = ""
    # The field that narrows it to one item of the entry named, as `part` narrows `row`.
    narrowed_by: str = ""

    @property
    def opposes(self) -> bool:
        return self.contests or self.challenge is not None


@dataclass(frozen=True)
class Declaration:
    """What `field` attaches to a pydantic field, for `Model.fields` to read back."""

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
    """Declare a field of a model.

    With `default=...` even a draft needs the field. `key` is its name in a file, where that is not
    the name of the attribute.
    """
    options: dict[str, Any] = {"description": description, "alias": key}
    is_list = default == ()
    if choices and not is_list:
        options["json_schema_extra"] = {"enum": list(choices)}
    if default == {}:
        options["default_factory"] = dict
    else:
        options["default"] = default
    if choices or link:
        traits |= ATOMIC

    info = Field(**options)
    info.metadata.append(Declaration(traits, link, choices, retired))
    return info
