"""One file read as an entry, and where each of its places stands."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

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

_ID_LINE = re.compile(r"""^[\ufeff {]*["']?id["']?:\s*["']?([\w-]+)""", re.I | re.M)
_ALIASES = re.compile(r"^aliases:.*(?:\n[ -].*)*", re.M)


@dataclass
class EntryFile:
    document: Document
    entry: Entry | None = None
    # The path to each item in the document, and its node.
    items: dict[str, tuple[Path, Node]] = field(default_factory=dict)

    @property
    def is_damaged(self) -> bool:
        """Some of it could not be read."""
        return any(problem.rule != "suspicious-text" for problem in self.document.problems)

    def readable_entry(self) -> Entry:
        """For a file that is known to hold one."""
        assert self.entry
        return self.entry

    def path_to(self, place: Place) -> Path:
        if place.is_section and self.entry:
            return "sections", self.entry.headings().get(place.name, "")
        base = self.items[place.name][0] if place.name in self.items else ()
        return (*base, place.field) if place.field else base

    def node(self, place: Place) -> Node | None:
        if place.name in self.items:
            return self.items[place.name][1].at([place.field] if place.field else [])
        return self.document.root.at(self.path_to(place)) if self.document.root else None

    def span(self, place: Place, needle: str = "") -> Span:
        """Of a place, or of the nearest thing around it that is written."""
        root = self.document.root
        if root and place.name in self.items:
            return self.document.span(self.items[place.name][1].nearest([place.field]), needle)
        return self.document.span(root.nearest(self.path_to(place)), needle) if root else Span()


def read_document(data: bytes, *, once: bool = False) -> Document:
    try:
        if len(data) > limits.ENTRY_BYTES:
            raise UnreadableError(limits.too_large(limits.ENTRY_BYTES))
        return read_yaml(decode(data), once=once)
    except UnreadableError as error:
        text = data[: limits.MEGABYTE].decode("ascii", "replace")
        return Document(
            text, None, [Problem("yaml", Span(error.line, 1, error.line, 1), str(error))]
        )


def read_entry(data: bytes, registry: Registry, *, once: bool = False) -> EntryFile:
    return as_entry(read_document(data, once=once), registry)


def as_entry(document: Document, registry: Registry) -> EntryFile:
    file, root = EntryFile(document), document.root
    if root is None or root.data == "":
        if not document.problems:
            message = "the file is empty; write an entry, delete the file, or start its name with _"
            document.problems.append(Problem("schema", Span(), message))
        return file
    if not isinstance(root.data, dict):
        document.report(
            root,
            "the file must hold one entry, as `key: value` lines starting with `id:`",
            "schema",
        )
        return file
    given = root.data.get("id")
    name = ids.entry_id(given, registry.prefixes) if isinstance(given, str) else None
    if not name:
        cause = (
            f"“{shorten(str(given), 60)}” is not an id"
            if given
            else "`id` is missing (keys are in lower case)"
        )
        declare = ", or declare its prefix under `kinds` in record.yaml" * bool(
            re.match(r"[A-Z]+-\w", str(given))
        )
        document.report(
            root.nearest(["id"]),
            f"{cause}; write one such as LIT-7, NOTE-4 or ROW-12{declare}",
            "schema",
        )
        return file
    file.entry = typed(document, root, registry.model_of(name), registry.prefixes)
    _find_items(file, root)
    return file


def glance(text: str, registry: Registry) -> Outline:
    """An entry's id and aliases, found without parsing it."""
    names = (ids.entry_id(typed_id, registry.prefixes) for typed_id in _ID_LINE.findall(text))
    outline = blank_outline(next(filter(None, names), ""))
    outline.aliases = ids_in("".join(_ALIASES.findall(text)), registry)
    return outline


def ids_in(text: str, registry: Registry) -> tuple[str, ...]:
    """The entries that YAML text seems to name, found without parsing it."""
    matches = re.finditer(rf"\b(?:{'|'.join(registry.prefixes)})-[\w-]+|\brow: *(\w+)", text, re.I)
    found = (
        ids.row_id(match[1]) if match[1] else ids.entry_id(match[0], registry.prefixes)
        for match in matches
    )
    return tuple(sorted(set(filter(None, found))))


def id_from_name(path: str, registry: Registry) -> str:
    return ids.entry_id(PurePosixPath(path).stem, registry.prefixes) or ""


def _find_items(file: EntryFile, root: Node) -> None:
    for key, model in file.entry.item_models().items() if file.entry else ():
        for index, node in enumerate(root.children[key].elements() if key in root.children else ()):
            name = item_name(node)
            if name in file.items:
                message = f"{name} is also the id of the item on line {file.items[name][1].position[0]}; renumber one"
                span = file.document.span(node.children["id"])
                file.document.problems.append(Problem("duplicate-id", span, message, name))
            elif name.startswith(model.KIND.letter):
                file.items[name] = (key, index), node
