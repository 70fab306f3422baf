"""An entry as a Markdown page for Obsidian, and back.

A page has four parts:

- The front matter is the entry's own YAML, comments and all.
- The body holds the summary and the sections.
- A list of the entry's items follows. It is only for reading, and its checksum shows an edit.
- A checksum of all that tells whether the page is still as it was written.

Text between %% signs is a comment, which Obsidian hides.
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
from record.syntax.decoding import UnreadableError, with_unix_line_ends
from record.syntax.editor import Editor
from record.syntax.offsets import comments_in, spliced
from record.text.plain import as_list, as_text, collapse

# The file that marks a folder as a vault, and holds the record's settings.
SETTINGS_FILE = "record-settings.yaml"
# Given a mention, gives the id that it names and how many of its characters do so, if any do.
Resolve = Callable[[str], tuple[str, int] | None]

_PAGE = re.compile(
    r"(?s)\A---\n(?P<front_matter>.*?\n)---\n"
    r"(?P<body>.*?)"
    r"(?:%% shown, not read back (?P<items_checksum>\w+) %%\n(?P<items>.*?))?"
    r"(?:%% written (?P<checksum>\w+) %%\n*)?\Z"
)
# The comment tells the heading of a section from a heading within its text.
_PASSAGE_START = re.compile(
    r"(?m)^(?:## (.*)\n%% section|%% summary)( without a final line break)? %%\n\n"
)
_WIKILINK = re.compile(r"\[\[(?P<id>[A-Z]+-[a-z0-9-]+)(?:\\?\|(?P<label>[^\[\]|\n]+))?\]\]")
_MENTION_START = re.compile(r"[A-Z]+-\w|[Rr]ow\s\d")


def as_markdown(entry: Entry, data: bytes, resolve: Resolve) -> str:
    """The page of an entry whose file holds `data`.

    It keeps the file's own layout if that reads back as the same entry. Otherwise the YAML is
    written afresh, with its comments at the top.
    """
    typed = Editor(entry.id, data)
    with contextlib.suppress(RecordError, ValueError):
        page = _page(entry, with_unix_line_ends(typed.text), resolve)
        if _reads_back_as(page, entry):
            return page
    comments = "".join(f"{match[0]}\n" for match in comments_in(typed.text, typed.root))
    values = emit.mapping(typed.root.data, indent=0)
    return _page(entry, f"{comments}{values}\n", resolve)


def is_as_written(text: str) -> bool:
    """Whether nobody has edited a page since it was exported."""
    page = _PAGE.match(text)
    if not page or not page["checksum"]:
        return False
    content, _, _ = text.rpartition("%% written ")
    return page["checksum"] == _checksum(content)


def began_as(text: str, written: str) -> bool:
    """Whether a page, however it has been edited since, was exported as `written`."""
    page = _PAGE.match(with_unix_line_ends(text))
    return bool(page and written.endswith(f"%% written {page['checksum']} %%\n"))


def as_yaml(name: str, text: str, model_of: Callable[[str], type[Entry] | None]) -> bytes:
    """The entry's file for a page. `model_of` gives the model for an id.

    Raises UnreadableError, or RecordError if the front matter is not YAML.
    """
    page = _PAGE.match(text.replace("\r\n", "\n"))
    if not page:
        raise UnreadableError("it has no front matter")
    if page["items_checksum"] and page["items_checksum"] != _checksum(page["items"]):
        raise UnreadableError(
            "its list of items was edited, which is not read back; "
            "make that change in its front matter"
        )
    editor = Editor(name, page["front_matter"].encode())
    model = None
    if isinstance(editor.root.data, dict):
        model = model_of(as_text(editor.root.data.get("id")))
    if not model:
        raise UnreadableError("its front matter has no id of a kind that is known here")
    _respell_links(editor, model, _without_wikilinks)
    _add_prose(editor, _prose_in(page["body"]))
    return bytes(editor)


def _reads_back_as(page: str, entry: Entry) -> bool:
    data = as_yaml(entry.id, page, model_of=lambda _: type(entry))
    return entry.read(Editor(entry.id, data).root.data) == entry


def _page(entry: Entry, yaml_text: str, resolve: Resolve) -> str:
    editor = Editor(entry.id, yaml_text.encode())
    body = _body(entry, resolve)
    if body:
        for key in _prose_of(entry):
            editor.remove([key])
    _respell_links(editor, type(entry), lambda ref: _as_wikilink(ref, resolve))
    front_matter = editor.text.removesuffix("\n")
    items = _list_of_items(entry, resolve)
    content = (
        f"---\n{front_matter}\n---\n{body}%% shown, not read back {_checksum(items)} %%\n{items}"
    )
    return f"{content}%% written {_checksum(content)} %%\n"


def _prose_of(entry: Entry) -> dict[str, Any]:
    return {key: entry.value(key) for key in ("summary", "sections") if entry.value(key)}


def _body(entry: Entry, resolve: Resolve) -> str:
    """It is empty if the prose would not come back exactly, and must stay in the front matter."""
    body = ""
    if entry.summary:
        body += _passage("%% summary", entry.summary, entry, resolve)
    for heading, text in entry.sections.items():
        body += _passage(f"## {heading}\n%% section", text, entry, resolve)
    if _prose_in(body) != _prose_of(entry) or "%% shown," in body or "\r" in body:
        return ""
    return body


def _passage(opening: str, text: str, entry: Entry, resolve: Resolve) -> str:
    if not text.endswith("\n"):
        opening += " without a final line break"
    linked = _with_wikilinks(text, entry, resolve).removesuffix("\n")
    return f"{opening} %%\n\n{linked}\n\n"


def _prose_in(body: str) -> dict[str, Any]:
    """The `summary` and `sections` of a body. Words typed above the first one join the summary."""
    lead, *pieces = _PASSAGE_START.split(body)
    prose: dict[str, Any] = {}
    if lead.strip():
        prose["summary"] = _without_wikilinks(lead.strip()) + "\n"
    for index in range(0, len(pieces), 3):
        heading, lacks_final_break, typed = pieces[index : index + 3]
        text = _without_wikilinks(typed.removesuffix("\n").removesuffix("\n"))
        if not lacks_final_break:
            text += "\n"
        if heading is not None:
            sections = prose.setdefault("sections", {})
            sections[heading] = sections.get(heading, "") + text
        elif prose.get("summary"):
            prose["summary"] += f"\n{text}"
        else:
            prose["summary"] = text
    return prose


def _add_prose(editor: Editor, prose: dict[str, Any]) -> None:
    """Puts the summary and the sections back near the top of the file."""
    opening_keys = (key for key in ("title", "depth", "date") if key in editor.root.data)
    previous = next(opening_keys, "id")
    with editor.exactly():
        for key, value in prose.items():
            if editor.root.data.get(key):
                raise UnreadableError(
                    f"it has `{key}` both in its front matter and in its text; keep one"
                )
            editor.set([key], value, after=previous)
            previous = key


def _with_wikilinks(text: str, entry: Entry, resolve: Resolve) -> str:
    """Prose in which each mention links to the page of the entry that it names."""
    changes = []
    for start, end in mentions.spans(text, entry.PREFIXES):
        resolved = resolve(text[start:end])
        if not resolved:
            continue
        ref, length = resolved
        label = text[start : start + length]
        page_name = ref.partition(".")[0]
        if label == page_name:
            link = f"[[{page_name}]]"
        elif _is_in_a_table(text, start):
            link = f"[[{page_name}\\|{label}]]"
        else:
            link = f"[[{page_name}|{label}]]"
        changes.append((start, start + length, link))
    return spliced(text, changes)


def _is_in_a_table(text: str, offset: int) -> bool:
    """There, a bar that is not escaped would end the cell."""
    start_of_line = text.rfind("\n", 0, offset) + 1
    return text[start_of_line:].lstrip().startswith("|")


def _without_wikilinks(text: str) -> str:
    return _WIKILINK.sub(_as_mention, text)


def _as_mention(wikilink: re.Match[str]) -> str:
    """A link to which a reader gave words of their own keeps its id beside those."""
    label = wikilink["label"] or wikilink["id"]
    if _MENTION_START.match(label):
        return label
    return f"{label} ({wikilink['id']})"


def _as_wikilink(ref: str, resolve: Resolve) -> str:
    """Only the exact id of a whole entry is the name of a page."""
    if resolve(ref) == (ref, len(ref)) and "." not in ref:
        return f"[[{ref}]]"
    return ref


def _respell_links(editor: Editor, model: type[Model], respell: Callable[[str], str]) -> None:
    """Changes the entry's own links, which Obsidian follows in front matter."""
    for name in model.link_fields():
        typed = editor.root.data.get(name, "")
        if not typed or not all(isinstance(ref, str) for ref in as_list(typed)):
            continue
        if isinstance(typed, list):
            editor.set([name], [respell(ref) for ref in typed])
        else:
            editor.set([name], respell(typed))


def _list_of_items(entry: Entry, resolve: Resolve) -> str:
    lines = []
    for key in entry.item_models():
        items = entry.value(key)
        if not items:
            continue
        lines.append(f"## {key.capitalize()}\n\n")
        for item in items:
            lines.append(_with_wikilinks(_item_line(item, entry), entry, resolve))
        lines.append("\n")
    return "".join(lines)


def _item_line(item: Item, entry: Entry) -> str:
    """An item's main text, followed by its fixed words, its links and its date."""
    main_texts = (item.value(spec.name) for spec in item.fields_with(MAIN))
    text = next(main_texts, getattr(item, "why", ""))
    details = []
    for name, spec in item.fields().items():
        if spec.choices and item.value(name):
            details.append(item.value(name))
    for name, refs in item.references():
        label = name.replace("_", " ")
        details.append(f"{label}: {', '.join(refs)}")
    details.append(item.date or entry.date)
    return f"- **{item.id}** {collapse(text)} ({'; '.join(details)})\n"


def _checksum(text: str) -> str:
    """It ignores spaces and line ends, which editors change unasked."""
    data = collapse(text).encode(errors="replace")
    return hashlib.sha256(data).hexdigest()[:10]
