"""An entry's file with some ids changed, in all that it says about them."""

from functools import partial
from pathlib import PurePosixPath
from typing import Any

from record.engine.entryfile import EntryFile, as_entry, id_from_name
from record.engine.respelling import respelled_text, respellings
from record.engine.snapshot import Snapshot
from record.history.passages import change_between
from record.model import ids
from record.model.places import Place
from record.model.undo import trace
from record.syntax.editor import Editor


def renumbered(record: Snapshot, entry: str, moves: dict[str, str]) -> tuple[str, bytes]:
    """Its path and bytes. `moves` gives the new whole id of entries and items."""
    source = record.by_id[entry]
    if not moves:
        return source.path, record.read(source)
    new_id, file = partial(moved, record, moves), record.file(source)
    editor = Editor(source.path, record.read(source))
    editor.splice([splice for _, splice in respellings(record, file, new_id)])
    names = {
        (): new_id(entry),
        **{
            tuple(path): ids.name_of(new_id(f"{entry}.{name}"))
            for name, (path, _) in file.items.items()
        },
    }
    old_names = [entry, *file.items]
    editor.at_once(
        [
            partial(editor.set, [*path, "id"], new)
            for (path, new), old in zip(names.items(), old_names, strict=True)
            if new != old
        ]
    )
    if bytes(editor) != record.read(source):
        _refit_passages(record, editor, file, moves)
    is_named_by_id = id_from_name(source.path, record.registry) == entry != new_id(entry)
    return str(
        PurePosixPath(source.path).with_stem(new_id(entry))
    ) if is_named_by_id else source.path, bytes(editor)


def moved(record: Snapshot, moves: dict[str, str], ref: str) -> str:
    """A reference that need not change keeps its spelling, alias and all."""
    present = record.resolve(ref) or ref
    entry = ids.entry_of(present)
    final = moves.get(present) or ids.within(moves.get(entry, entry), ids.name_of(present))
    return ref if final == present else final


def _refit_passages(
    record: Snapshot, editor: Editor, old: EntryFile, moves: dict[str, str]
) -> None:
    """A corrected passage that cut an id in two, or that a new number repeats, is made to fit again."""
    new = as_entry(editor.document(), record.registry)
    entry, respelled = (
        new.readable_entry(),
        partial(respelled_text, record, partial(moved, record, moves)),
    )
    renamed = dict(zip(old.items, new.items, strict=True))
    steps = {step.correction.id: step for step in trace(entry)}
    for step in (
        one for one in trace(old.readable_entry()) if one.changed and one.correction.has_now
    ):
        name, before, after = (
            renamed[step.correction.id],
            respelled(step.before),
            respelled(step.after),
        )
        if (steps[name].before, steps[name].after) != (before, after):
            change: dict[str, Any] = change_between(before, after)
            editor.set(new.path_to(Place(name, "was")), change["was"])
            path = new.path_to(Place(name, "now"))
            if "now" in change:
                editor.set(path, change["now"])
            else:
                editor.remove(path)
