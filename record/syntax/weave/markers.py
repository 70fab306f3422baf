"""Git's conflict markers, put around each value in conflict and around nothing else."""

from difflib import SequenceMatcher
from typing import Any

from record.syntax.editor import Editor
from record.syntax.weave.sides import Identity, IdPath, normal_text, path_to
from record.syntax.yamltree import Node, Path


def with_markers(
    path: str,
    data: bytes,
    theirs: dict[IdPath, Any],
    labels: dict[IdPath, tuple[str, str]],
    identity: Identity,
) -> bytes:
    """Marks the conflicts in `data`, a merged file that holds our value for each of them.

    `theirs` has their value for each, and `labels` the words for its two markers. The lines to mark
    are found by writing their values into a copy of the file, and comparing the two.
    """
    our_file = Editor(path, normal_text(data).encode())
    their_file = Editor(path, normal_text(data).encode())
    conflict_lines = {}
    for place, value in theirs.items():
        _set_or_remove(their_file, path_to(place, their_file.root, identity), value)
        conflict_lines[place] = _line_of(place, our_file.root, identity)

    our_lines = our_file.text.splitlines(keepends=True)
    their_lines = their_file.text.splitlines(keepends=True)
    matcher = SequenceMatcher(None, our_lines, their_lines, autojunk=False)
    lines = []
    for tag, start, end, their_start, their_end in matcher.get_opcodes():
        if tag == "equal":
            lines += our_lines[start:end]
            continue
        our_label, their_label = labels[_nearest_conflict(conflict_lines, start + 1, end)]
        lines.append(f"<<<<<<< {our_label}\n")
        lines += our_lines[start:end]
        lines.append("=======\n")
        lines += their_lines[their_start:their_end]
        lines.append(f">>>>>>> {their_label}\n")
    return Editor(path, data).encoded_alike("".join(lines))


def _set_or_remove(editor: Editor, path: Path, value: Any) -> None:
    if value in ("", [], {}):
        if editor.root.at(path):
            editor.remove(path)
        return
    parent = editor.root.at(path[:-1])
    if parent and parent.data:
        editor.set(path, value)
    else:
        editor.set(path[:-1], {str(path[-1]): value})


def _line_of(place: IdPath, root: Node, identity: Identity) -> int:
    node = root.nearest(path_to(place, root, identity))
    line, _ = (node.key or node).position
    return line


def _nearest_conflict(conflict_lines: dict[IdPath, int], first: int, last: int) -> IdPath:
    """The conflict that starts nearest to a run of lines. One that starts below them comes last."""

    def remoteness(place: IdPath) -> tuple[bool, int]:
        line = conflict_lines[place]
        return line > last, abs(line - first)

    return min(conflict_lines, key=remoteness)
