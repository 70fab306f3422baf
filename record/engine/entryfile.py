"""One file read as an entry, and where each of its places stands."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from record.engine.conforming import item_name, typed
from record.model import ids, limits
from record.model.entries import Entry
from record.model.findings import Span
from record.model.outline import Outline, blank_outline
from record.model.places import Place
from record.model.registry import Registry
from record.syntax.decoding import UnreadableError, decode
from record.syntax.yamltree import Document, Node, Path, Problem, read_yaml
from record.text.plain import shorten

# The value of an `id` at the start of a line, in block or flow style.
_ID_LINE = re.compile(r"""^[\ufeff {]*["']?id["']?:\s*["']?([\w-]+)""", re.I | re.M)
# The key `aliases`, with the lines of its value.
_ALIASES = re.compile(r"^aliases:.*(?:\n[ -].*)*", re.M)
# What would be an id, if its prefix were declared.
_LIKE_AN_ID = re.compile(r"[A-Z]+-\w")


class WrittenItem(NamedTuple):
    """Where an item stands in the document."""

    path: Path
    node: Node


@dataclass
class EntryFile:
    document: Document
    # None if the file holds nothing that can be read as an entry.
    entry: Entry | None = None
    items: dict[str, WrittenItem] = field(default_factory=dict)

    @property
    def is_damaged(self) -> bool:
        """Some of it could not be read."""
        return any(problem.rule != "suspicious-text" for problem in self.document.problems)

    def readable_entry(self) -> Entry:
        """For a file that is known to hold one."""
        assert self.entry
        return self.entry

    def path_to(self, place: Place) -> Path:
        """The keys and positions that lead to a place from the top of the document."""
        if place.is_section and self.entry:
            return "sections", self.entry.headings().get(place.name, "")
        path: Path = ()
        if place.name in self.items:
            path = self.items[place.name].path
        if place.field:
            return (*path, place.field)
        return path

    def node(self, place: Place) -> Node | None:
        """None if the place is not written."""
        if place.name in self.items:
            item = self.items[place.name].node
            return item.at([place.field]) if place.field else item
        if not self.document.root:
            return None
        return self.document.root.at(self.path_to(place))

    def span(self, place: Place, needle: str = "") -> Span:
        """Of a place, or of the nearest thing around it that is written.

        With a `needle`, of that text within the place, if it is there.
        """
        root = self.document.root
        if not root:
            return Span()
        if place.name in self.items:
            node = self.items[place.name].node.nearest([place.field])
        else:
            node = root.nearest(self.path_to(place))
        return self.document.span(node, needle)


def read_document(data: bytes, *, once: bool = False) -> Document:
    """Bytes that cannot be read give a document with no root. `once` is as for `read_yaml`."""
    try:
        if len(data) > limits.ENTRY_BYTES:
            raise UnreadableError(limits.too_large(limits.ENTRY_BYTES))
        return read_yaml(decode(data), once=once)
    except UnreadableError as error:
        # The file's id may still be found in this, so that links to it are not reported too.
        legible_text = data[: limits.MEGABYTE].decode("ascii", "replace")
        problem = Problem("yaml", Span(error.line, 1, error.line, 1), str(error))
        return Document(legible_text, None, [problem])


def read_entry(data: bytes, registry: Registry, *, once: bool = False) -> EntryFile:
    return as_entry(read_document(data, once=once), registry)


def as_entry(document: Document, registry: Registry) -> EntryFile:
    """The faults are added to the document's problems."""
    file = EntryFile(document)
    root = document.root
    if root is None or root.data == "":
        if not document.problems:
            message = "the file is empty; write an entry, delete the file, or start its name with _"
            document.problems.append(Problem("schema", Span(), message))
        return file
    if not isinstance(root.data, dict):
        message = "the file must hold one entry, as `key: value` lines starting with `id:`"
        document.report(root, message, "schema")
        return file
    typed_id = root.data.get("id")
    entry_id = ids.entry_id(typed_id, registry.prefixes) if isinstance(typed_id, str) else None
    if not entry_id:
        span = document.span(root.nearest(["id"]))
        document.problems.append(Problem("schema", span, _why_no_id(typed_id), field="id"))
        return file
    file.entry = typed(document, root, registry.model_of(entry_id), registry.prefixes)
    if file.entry:
        _find_items(file, file.entry, root)
    return file


def _why_no_id(typed_id: object) -> str:
    advice = "write one such as LIT-7, NOTE-4 or ROW-12"
    if not typed_id:
        return f"`id` is missing (keys are in lower case); {advice}"
    if _LIKE_AN_ID.match(str(typed_id)):
        advice += ", or declare its prefix under `kinds` in record.yaml"
    return f"“{shorten(str(typed_id), 60)}” is not an id; {advice}"


def _find_items(file: EntryFile, entry: Entry, root: Node) -> None:
    for key, model in entry.item_models().items():
        if key not in root.children:
            continue
        for index, node in enumerate(root.children[key].elements()):
            name = item_name(node)
            if name in file.items:
                _report_repeated_id(file, name, node)
            elif name.startswith(model.KIND.letter):
                file.items[name] = WrittenItem((key, index), node)


def _report_repeated_id(file: EntryFile, name: str, node: Node) -> None:
    first_line, _ = file.items[name].node.position
    message = f"{name} is also the id of the item on line {first_line}; renumber one"
    span = file.document.span(node.children["id"])
    file.document.problems.append(Problem("duplicate-id", span, message, name, field="id"))


def outline_without_parsing(text: str, registry: Registry) -> Outline:
    """An outline with just the entry's id and aliases, found without parsing the text."""
    outline = blank_outline(_first_id(text, registry))
    outline.aliases = ids_in("".join(_ALIASES.findall(text)), registry)
    return outline


def _first_id(text: str, registry: Registry) -> str:
    for typed_id in _ID_LINE.findall(text):
        entry_id = ids.entry_id(typed_id, registry.prefixes)
        if entry_id:
            return entry_id
    return ""


def ids_in(text: str, registry: Registry) -> tuple[str, ...]:
    """The entries that YAML text seems to name, found without parsing it."""
    any_prefix = "|".join(registry.prefixes)
    named = set()
    for match in re.finditer(rf"\b(?:{any_prefix})-[\w-]+|\brow: *(?P<row>\w+)", text, re.I):
        if match["row"]:
            entry_id = ids.row_id(match["row"])
        else:
            entry_id = ids.entry_id(match[0], registry.prefixes)
        if entry_id:
            named.add(entry_id)
    return tuple(sorted(named))


def id_from_name(path: str, registry: Registry) -> str:
    """The id that a file's name spells, or nothing."""
    return ids.entry_id(PurePosixPath(path).stem, registry.prefixes) or ""
