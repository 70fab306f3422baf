"""Adding to record.yaml what an import needs. What is already declared there stays."""

from typing import Any

from record.operations.transaction import Transaction
from record.store.files import SETTINGS
from record.syntax.editor import Editor
from record.text.plain import as_list

# Lists that grow, where any other setting is the owner's to keep.
_GROWING = ("values", "tags", "to")


def declare_settings(work: Transaction, wanted: dict[str, Any]) -> None:
    record = work.record
    text = record.settings_text
    editor = Editor(
        SETTINGS,
        text
        if any(line.strip()[:1] not in b"#" for line in text.splitlines())
        else text + b"\nformat: 1\n",
    )
    if wanted.get("tags") and not record.settings.tags:
        # Listing tags must not make a warning of those that are in use.
        wanted = wanted | {
            "tags": list(
                dict.fromkeys(
                    [*wanted["tags"], *(tag for one in record.all_entries() for tag in one.tags)]
                )
            )
        }
    before = bytes(editor)
    _add(editor, [], {key: value for key, value in wanted.items() if value})
    if bytes(editor) != before:
        work.declare(bytes(editor))


def _add(editor: Editor, path: list[str | int], wanted: dict[str, Any]) -> None:
    for key, value in wanted.items():
        node = editor.root.at([*path, key])
        if node and isinstance(value, dict) and isinstance(node.data, dict) and node.data:
            _add(editor, [*path, key], value)
        elif node and key in _GROWING:
            held = {str(one).lower() for one in as_list(node.data)}
            editor.extend([*path, key], [one for one in value if one.lower() not in held])
        elif not node and (len(path) < 4 or key in _GROWING):
            editor.set([*path, key], value)
