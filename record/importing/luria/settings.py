"""Adding settings to record.yaml, while all that is already declared there stays."""

from typing import Any

from record.engine.snapshot import Snapshot
from record.importing.luria.losses import Losses
from record.operations.transaction import Transaction
from record.store.files import SETTINGS
from record.syntax.editor import Editor
from record.text.plain import as_list, as_text, collapse

# The lists that an import may add to. Any other setting that is there is the user's to keep.
_GROWING_LISTS = ("values", "retired", "tags", "to", "unpublished", "mentions_in")
# The length of a path such as kinds.THEORY.links.source, which leads to one field or link.
_DECLARATION_DEPTH = 4
# Where record.yaml has another value for one of these keys, the meaning differs from luria's.
_TELLING_KEYS = ("depends", "match", "remotes")
_BEFORE_A_LOSS = "# From luria, "


def add_settings(transaction: Transaction, settings: dict[str, Any]) -> list[str]:
    """Returns `path: value` for each telling setting for which record.yaml keeps its own."""
    record = transaction.record
    wanted = {name: value for name, value in settings.items() if value}
    if "tags" in wanted and not record.settings.tags:
        # Once tags are listed, any other tag is a warning, so those in use must be listed too.
        wanted["tags"] = list(dict.fromkeys(wanted["tags"] + _tags_in_use(record)))

    editor = Editor(SETTINGS, _as_editable(record.settings_text))
    before = bytes(editor)
    not_taken = _add_missing(editor, [], wanted)
    if bytes(editor) != before:
        transaction.declare(bytes(editor))
    return not_taken


def add_losses(transaction: Transaction, losses: Losses) -> list[str]:
    """Notes in a comment what is left behind and is not yet noted, and returns those lines."""
    editor = Editor(SETTINGS, _as_editable(transaction.record.settings_text))
    noted = [line for line in editor.text.splitlines() if line.startswith(_BEFORE_A_LOSS)]
    lines = losses.lines(already_told="\n".join(noted))
    if not lines:
        return []
    comments = "".join(f"{_BEFORE_A_LOSS}{line}\n" for line in lines)
    if not editor.text.endswith("\n"):
        comments = f"\n{comments}"
    end = len(editor.text)
    editor.splice([(end, end, comments)])
    transaction.declare(bytes(editor))
    return lines


def _tags_in_use(record: Snapshot) -> list[str]:
    tags: list[str] = []
    for entry in record.all_entries():
        tags.extend(entry.tags)
    return tags


def _as_editable(text: bytes) -> bytes:
    """A file with nothing but comments gains a first key, since the editor needs a mapping."""
    for line in text.splitlines():
        content = line.strip()
        if content and not content.startswith(b"#"):
            return text
    return text + b"\nformat: 1\n"


def _add_missing(editor: Editor, parent: list[str | int], wanted: dict[str, Any]) -> list[str]:
    not_taken = []
    for key, value in wanted.items():
        path = [*parent, key]
        node = editor.root.at(path)
        # A field or link that is already declared gains no setting, which could change it.
        if not node and (len(parent) < _DECLARATION_DEPTH or key in _GROWING_LISTS):
            editor.set(path, value)
        elif node and isinstance(value, dict):
            if isinstance(node.data, dict) and node.data:
                not_taken += _add_missing(editor, path, value)
            elif len(path) == 1:
                editor.set(path, value)
        elif node and key in _GROWING_LISTS:
            listed = {str(element).lower() for element in as_list(node.data)}
            editor.extend(path, [element for element in value if element.lower() not in listed])
        elif value and (key in _TELLING_KEYS or path[0] in _TELLING_KEYS):
            typed = "true" if value is True else as_text(value)
            if not node or collapse(as_text(node.data)).lower() != collapse(typed).lower():
                not_taken.append(f"{'.'.join(map(str, path))}: {typed}")
    return not_taken
