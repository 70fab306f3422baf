"""An entry's file with some ids changed, in all that it says about them."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from record.engine.entryfile import EntryFile, as_entry, id_from_name
from record.engine.respelling import respelled_text, respellings
from record.engine.snapshot import Snapshot
from record.history.passages import change_between
from record.model import ids
from record.model.places import Place
from record.model.undo import trace
from record.syntax.editor import Editor


class FileVersion(NamedTuple):
    path: str
    data: bytes


def renumbered(record: Snapshot, entry: str, moves: dict[str, str]) -> FileVersion:
    """An entry's file under the new ids. `moves` gives the new whole id of entries and items."""
    source = record.by_id[entry]
    original = record.read(source)
    if not moves:
        return FileVersion(source.path, original)
    new_id = partial(moved, record, moves)
    file = record.file(source)
    editor = Editor(source.path, original)
    editor.splice([splice for _, splice in respellings(record, file, new_id)])
    _set_own_ids(editor, file, entry, new_id)
    if bytes(editor) != original:
        _refit_passages(record, editor, file, new_id)

    path = source.path
    if new_id(entry) != entry and id_from_name(path, record.registry) == entry:
        path = str(PurePosixPath(path).with_stem(new_id(entry)))
    return FileVersion(path, bytes(editor))


def moved(record: Snapshot, moves: dict[str, str], ref: str) -> str:
    """A reference after the moves. One that need not change keeps its spelling, even an alias."""
    present = record.resolve(ref) or ref
    final = moves.get(present)
    if not final:
        entry = ids.entry_of(present)
        final = ids.within(moves.get(entry, entry), ids.name_of(present))
    if final == present:
        return ref
    return final


def _set_own_ids(editor: Editor, file: EntryFile, entry: str, new_id: Callable[[str], str]) -> None:
    edits: list[Callable[[], None]] = []
    if new_id(entry) != entry:
        edits.append(partial(editor.set, ["id"], new_id(entry)))
    for name in file.items:
        new_name = ids.name_of(new_id(f"{entry}.{name}"))
        if new_name != name:
            edits.append(partial(editor.set, file.path_to(Place(name, "id")), new_name))
    editor.in_a_batch(edits)


def _refit_passages(
    record: Snapshot, editor: Editor, old: EntryFile, new_id: Callable[[str], str]
) -> None:
    """Rewrite each corrected passage that cut an id in two, or that a new number repeats."""
    new = as_entry(editor.document(), record.registry)
    new_names = dict(zip(old.items, new.items, strict=True))
    new_steps = {step.correction.id: step for step in trace(new.readable_entry())}
    for step in trace(old.readable_entry()):
        if not step.changed or not step.correction.has_now:
            continue
        name = new_names[step.correction.id]
        before = respelled_text(record, new_id, step.before)
        after = respelled_text(record, new_id, step.after)
        if new_steps[name].before == before and new_steps[name].after == after:
            continue
        change = change_between(before, after)
        editor.set(new.path_to(Place(name, "was")), change["was"])
        path_to_now = new.path_to(Place(name, "now"))
        if "now" in change:
            editor.set(path_to_now, change["now"])
        else:
            editor.remove(path_to_now)
