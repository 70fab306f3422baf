"""An entry as a Markdown file for Obsidian, and back.

Its front matter is the entry's own YAML, comments and all. The summary and sections are the body. A list of its items
follows for reading, and is not read back.
"""

import contextlib
import hashlib
import re
from collections.abc import Callable
from typing import Any

from record.model import mentions
from record.model.base import Model
from record.model.entries import Entry
from record.model.errors import RecordError
from record.model.items import Item
from record.model.traits import MAIN
from record.syntax import emit
from record.syntax.decoding import UnreadableError
from record.syntax.editor import Editor
from record.syntax.offsets import comments_in, spliced
from record.text.plain import as_list, as_text, collapse

# The file that marks a vault, and holds the record's settings.
SETTINGS_FILE = "record-settings.yaml"
# The entry that a mention names, and how many of its characters say so.
Resolve = Callable[[str], tuple[str, int] | None]

_WIKILINK = re.compile(r"\[\[([A-Z]+-[a-z0-9-]+)(?:\\?\|([^\[\]|\n]+))?\]\]")
_PARTS = re.compile(
    r"(?s)\A---\n(.*?\n)---\n(.*?)(?:%% shown, not read back (\w+) %%\n(.*?))?(?:%% written (\w+) %%\n*)?\Z"
)
# A comment, which Obsidian hides, tells a section's heading from a heading in its text.
_START = re.compile(r"(?m)^(?:## (.*)\n%% section|%% summary)( without a final line break)? %%\n\n")


def as_markdown(entry: Entry, data: bytes, resolve: Resolve) -> str:
    """In the entry's own layout, or where that would not come back exactly, in a plain one."""
    typed = Editor(entry.id, data)
    with contextlib.suppress(RecordError, ValueError):
        page = _page(entry, re.sub(r"\r\n?", "\n", typed.text), resolve)
        if (
            entry.read(Editor(entry.id, as_yaml(entry.id, page, lambda _: type(entry))).root.data)
            == entry
        ):
            return page
    comments = "".join(f"{match[0]}\n" for match in comments_in(typed.text, typed.root))
    return _page(entry, f"{comments}{emit.mapping(typed.root.data, 0)}\n", resolve)


def _page(entry: Entry, yaml_text: str, resolve: Resolve) -> str:
    """Prose that Markdown would not give back exactly stays in the front matter."""
    editor = Editor(entry.id, yaml_text.encode())
    summary = _passage(None, entry.summary, entry, resolve) if entry.summary else ""
    sections = "".join(
        _passage(heading, text, entry, resolve) for heading, text in entry.sections.items()
    )
    moved = {key: entry.value(key) for key in ("summary", "sections") if entry.value(key)}
    body = summary + sections
    if _prose_in(body) != moved or "%% shown," in body or "\r" in body:
        body = ""
    for key in moved if body else ():
        editor.remove([key])
    _relink(
        editor,
        type(entry),
        lambda ref: f"[[{ref}]]" if resolve(ref) == (ref, len(ref)) and "." not in ref else ref,
    )
    shown = _shown(entry, resolve)
    text = f"---\n{editor.text.removesuffix(chr(10))}\n---\n{body}%% shown, not read back {_digest(shown)} %%\n{shown}"
    return f"{text}%% written {_digest(text)} %%\n"


def is_as_written(text: str) -> bool:
    parts = _PARTS.match(text)
    return bool(parts and parts[5] and parts[5] == _digest(text[: text.rindex("%% written ")]))


def as_yaml(name: str, text: str, model_of: Callable[[str], type[Entry] | None]) -> bytes:
    """Raises UnreadableError, or RecordError for front matter that is no YAML."""
    parts = _PARTS.match(text.replace("\r\n", "\n"))
    if not parts:
        raise UnreadableError("it has no front matter")
    if parts[3] and parts[3] != _digest(parts[4]):
        raise UnreadableError(
            "its list of items was edited, which is not read back; make that change in its front matter"
        )
    editor = Editor(name, parts[1].encode())
    model = (
        model_of(as_text(editor.root.data.get("id")))
        if isinstance(editor.root.data, dict)
        else None
    )
    if not model:
        raise UnreadableError("its front matter has no id of a kind that is known here")
    _relink(editor, model, _unlinked)
    with editor.exactly():
        previous = next(
            (key for key in ("title", "depth", "date") if key in editor.root.data), "id"
        )
        for key, value in _prose_in(parts[2]).items():
            if editor.root.data.get(key):
                raise UnreadableError(
                    f"it has `{key}` both in its front matter and in its text; keep one"
                )
            editor.set([key], value, after=previous)
            previous = key
    return bytes(editor)


def _passage(heading: str | None, text: str, entry: Entry, resolve: Resolve) -> str:
    start = "%% summary" if heading is None else f"## {heading}\n%% section"
    ending = "" if text.endswith("\n") else " without a final line break"
    return f"{start}{ending} %%\n\n{_linked(text, entry, resolve).removesuffix(chr(10))}\n\n"


def _prose_in(body: str) -> dict[str, Any]:
    """Words typed above the first heading join the summary."""
    lead, *pieces = _START.split(body)
    found: dict[str, Any] = {"summary": _unlinked(lead.strip()) + "\n"} if lead.strip() else {}
    for heading, is_cut, typed in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        text = _unlinked(typed.removesuffix("\n").removesuffix("\n")) + "\n" * (not is_cut)
        if heading is None:
            found["summary"] = f"{found['summary']}\n{text}" if found.get("summary") else text
        else:
            sections = found.setdefault("sections", {})
            sections[heading] = sections.get(heading, "") + text
    return found


def _linked(text: str, entry: Entry, resolve: Resolve) -> str:
    changes = []
    for start, end in mentions.spans(text, entry.PREFIXES):
        if found := resolve(text[start:end]):
            typed, target = text[start : start + found[1]], found[0].partition(".")[0]
            bar = "\\|" if text[text.rfind("\n", 0, start) + 1 :].lstrip().startswith("|") else "|"
            changes.append(
                (
                    start,
                    start + len(typed),
                    f"[[{typed}]]" if typed == target else f"[[{target}{bar}{typed}]]",
                )
            )
    return spliced(text, changes)


def _unlinked(text: str) -> str:
    """Words that a reader gave a link in Obsidian keep its id beside them."""

    def plain(match: re.Match[str]) -> str:
        words = match[2] or match[1]
        return words if re.match(r"[A-Z]+-\w|[Rr]ow\s\d", words) else f"{words} ({match[1]})"

    return _WIKILINK.sub(plain, text)


def _relink(editor: Editor, model: type[Model], change: Callable[[str], str]) -> None:
    """The entry's own links, which Obsidian follows in front matter."""
    for name in model.link_fields():
        typed = editor.root.data.get(name, "")
        if typed and all(isinstance(one, str) for one in as_list(typed)):
            editor.set(
                [name], list(map(change, typed)) if isinstance(typed, list) else change(typed)
            )


def _shown(entry: Entry, resolve: Resolve) -> str:
    def line(item: Item) -> str:
        chief = next(
            (item.value(spec.name) for spec in item.fields_with(MAIN)), getattr(item, "why", "")
        )
        words = [
            item.value(name)
            for name, spec in item.fields().items()
            if spec.choices and item.value(name)
        ]
        links = [
            f"{field.replace('_', ' ')}: {', '.join(refs)}" for field, refs in item.references()
        ]
        return _linked(
            f"- **{item.id}** {collapse(chief)} ({'; '.join([*words, *links, item.date or entry.date])})\n",
            entry,
            resolve,
        )

    lists = ((key, entry.value(key)) for key in entry.item_models())
    return "".join(
        f"## {key.capitalize()}\n\n{''.join(map(line, items))}\n" for key, items in lists if items
    )


def _digest(text: str) -> str:
    return hashlib.sha256(collapse(text).encode(errors="replace")).hexdigest()[:10]
