"""Merging a side that combined two works with a side that still has both.

What the second side wrote in the work that is gone, or about it, goes to the work that took it in.
"""

from typing import NamedTuple

from record.engine.entryfile import as_entry
from record.history.combined import combination_edits
from record.history.merge.numbering import BASE, OURS, THEIRS, Numbering, Thing, next_free
from record.history.sameness import Sameness
from record.model import ids
from record.model.kinds import WORK
from record.model.places import WHOLE_ENTRY, Place
from record.model.registry import Registry
from record.model.undo import trace
from record.syntax.editor import Editor


class Absorption(NamedTuple):
    """One work that went into another."""

    absorbed: Thing
    keeper: Thing
    # The side that combined them, and the one that still has the absorbed work.
    combined_on: int
    kept_on: int


def absorb(numbering: Numbering) -> list[Absorption]:
    """Give each absorbed work, and each item in one, the final id of what it has become."""
    absorptions = _absorptions(numbering)
    for absorption in absorptions:
        redirects = _new_ids_of_items(numbering, absorption)
        redirects[absorption.absorbed.final] = absorption.keeper.final
        for thing in (*numbering.entries, *numbering.items):
            thing.final = redirects.get(thing.final, thing.final)
    return absorptions


def fit_for_the_keeper(data: bytes, own_id: str, registry: Registry) -> bytes:
    """The absorbed work's file as one side has it, without what holds only of a work of its own."""
    editor = Editor("", data)
    file = as_entry(editor.document(), registry)
    entry = file.readable_entry()
    for step in trace(entry):
        if step.place == WHOLE_ENTRY:
            # Withdrawing a duplicate says nothing against the work, so `combine` does this too.
            path = file.path_to(Place(step.correction.id))
            editor.set([*path, "kind"], "clarification")
            editor.set([*path, "target"], "title", after="date")

    aliases = [name for name in dict.fromkeys([*entry.aliases, own_id]) if name != entry.id]
    if aliases:
        editor.set(["aliases"], aliases, after="id")
    return bytes(editor)


def _absorptions(numbering: Numbering) -> list[Absorption]:
    absorptions: list[Absorption] = []
    for thing in numbering.entries:
        if not WORK.names(thing.any_id) or not thing.ids[BASE] or all(thing.ids):
            continue
        combined_on, kept_on = (THEIRS, OURS) if thing.ids[OURS] else (OURS, THEIRS)
        keeper_id = numbering.sides[combined_on].resolve(thing.ids[BASE])
        keepers = [entry for entry in numbering.entries if entry.ids[combined_on] == keeper_id]
        if not thing.survives or not keepers:
            continue
        # Where the sides combined in opposite directions, only one work can go.
        if not _leads_to(absorptions, keepers[0], thing):
            absorptions.append(Absorption(thing, keepers[0], combined_on, kept_on))
    return absorptions


def _leads_to(absorptions: list[Absorption], start: Thing, goal: Thing) -> bool:
    keepers = {absorption.absorbed: absorption.keeper for absorption in absorptions}
    while start in keepers:
        start = keepers[start]
    return start is goal


def _new_ids_of_items(numbering: Numbering, absorption: Absorption) -> dict[str, str]:
    """An item that came along has the id that it got then. Any other gets the next free one."""
    side = absorption.combined_on
    same = Sameness(numbering.sides[side])
    old = numbering.sides.base.entry(absorption.absorbed.ids[BASE])
    combination_edits(old, same.record.entry(absorption.keeper.ids[side]), same)
    finals = {thing.ids[side]: thing.final for thing in numbering.items}

    keeper = absorption.keeper.final
    taken = [thing.final for thing in numbering.items]
    used = [ids.name_of(ref) for ref in taken if ids.entry_of(ref) == keeper]
    new_ids: dict[str, str] = {}
    for thing in sorted(numbering.items, key=lambda thing: ids.sort_key(thing.final)):
        if ids.entry_of(thing.final) != absorption.absorbed.final or thing.final in new_ids:
            continue
        if came_along_as := same.renamed.get(thing.ids[BASE]):
            new_ids[thing.final] = finals[came_along_as]
        else:
            used.append(next_free(ids.name_of(thing.final), used))
            new_ids[thing.final] = ids.within(keeper, used[-1])
    return new_ids
