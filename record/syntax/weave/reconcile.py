"""Editing the draft of a merged file until it says what the merge decided."""

from collections.abc import Iterator
from typing import Any

from record.model.errors import RecordError
from record.syntax import emit
from record.syntax.editor import Editor, says_the_same
from record.syntax.weave.comments import with_comments_of_both
from record.syntax.weave.sides import Identity, Versions, normal_text
from record.syntax.yamltree import Node, Path


def reconciled(
    path: str, draft: str, intended: dict[str, Any], versions: Versions, identity: Identity
) -> bytes:
    """The merged file, with the encoding and line ends of our version."""
    _, ours, _ = versions
    for text in _starting_points(draft, ours, intended):
        try:
            editor = Editor(path, text.encode())
            _reconcile(editor, [], intended, identity)
        except RecordError:
            continue
        break
    text = with_comments_of_both(editor.text, editor.root, versions, identity)
    return Editor(path, ours).encoded_alike(text)


def _starting_points(draft: str, ours: bytes, intended: dict[str, Any]) -> Iterator[str]:
    """Texts to edit, best first. The next is tried if one is not YAML or the editor refuses it."""
    yield draft
    yield normal_text(ours)
    yield emit.document(intended)


def _reconcile(editor: Editor, path: Path, wanted: Any, identity: Identity) -> None:
    """Edits the value at a path, going as deep as it can so that the rest keeps its layout."""
    node = editor.root.at(path)
    if not node:
        editor.set(path, wanted)
    elif node.data == wanted:
        return
    elif _is_filled_mapping(node.data) and _is_filled_mapping(wanted):
        _reconcile_keys(editor, path, node, wanted, identity)
    elif node.elements() and _is_list_of_mappings(wanted):
        _reconcile_elements(editor, path, wanted, identity)
    elif not says_the_same(node.data, wanted):
        editor.set(path, wanted)


def _is_filled_mapping(value: Any) -> bool:
    return isinstance(value, dict) and bool(value)


def _is_list_of_mappings(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(element, dict) for element in value)


def _reconcile_keys(
    editor: Editor, path: Path, mapping: Node, wanted: dict[str, Any], identity: Identity
) -> None:
    previous = ""
    for key, value in wanted.items():
        if key in mapping.data:
            _reconcile(editor, [*path, key], value, identity)
        else:
            editor.set([*path, key], value, after=previous)
        previous = key
    for key in mapping.data.keys() - wanted.keys():
        editor.remove([*path, key])


def _reconcile_elements(editor: Editor, path: Path, wanted: list[Any], identity: Identity) -> None:
    by_name = {identity(element): element for element in wanted}
    present = _names_at(editor, path, identity)
    editor.extend(path, [element for name, element in by_name.items() if name not in present])
    names = _names_at(editor, path, identity)
    # The last goes first, so that a removal shifts no index that is still to come.
    for index, name in reversed(list(enumerate(names))):
        if name in by_name:
            _reconcile(editor, [*path, index], by_name.pop(name), identity)
        else:
            editor.remove([*path, index])


def _names_at(editor: Editor, path: Path, identity: Identity) -> list[str]:
    node = editor.root.at(path)
    if not node:
        return []
    return [identity(element.data) for element in node.elements()]
