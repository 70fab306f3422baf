"""One file read as an entry, with every finding that needs no other file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from record.loading.decoding import UnreadableError, decode
from record.loading.schema import typed
from record.loading.yamltree import Document, Node, Path, Problem, read_yaml
from record.model import ids, limits
from record.model.entries import MODELS, Entry
from record.model.findings import Finding
from record.model.items import Claim, Erratum
from record.model.outline import Outline, outline_of
from record.model.text import shorten
from record.model.undo import Place, Step, trace

_ID_LINE = re.compile(r"""^[\ufeff {]*["']?id["']?:\s*["']?([\w-]+)""", re.I | re.M)
_ALIASES = re.compile(r"^aliases:.*(?:\n[ -].*)*", re.M)
_ANY_ID = re.compile(r"\b(?:LIT|NOTE|ROW)-[\w-]+|\brow: *(\w+)", re.I)


@dataclass
class EntryFile:
    document: Document
    entry: Entry | None = None
    # The path to each item in the document, and its node.
    items: dict[str, tuple[Path, Node]] = field(default_factory=dict)

    def path_to(self, place: Place) -> Path:
        if place.is_section and self.entry:
            return "sections", self.entry.headings().get(place.name, "")
        base = self.items[place.name][0] if place.name in self.items else ()
        return (*base, place.field) if place.field else base

    def position(self, place: Place, needle: str = "") -> tuple[int, int]:
        root = self.document.root
        if root and place.name in self.items:
            return self.document.position(self.items[place.name][1].nearest([place.field]), needle)
        return self.document.position(root.nearest(self.path_to(place)), needle) if root else (1, 1)


def read_document(data: bytes) -> Document:
    try:
        if len(data) > limits.ENTRY_BYTES:
            raise UnreadableError(limits.too_large(limits.ENTRY_BYTES))
        return read_yaml(decode(data))
    except UnreadableError as error:
        text = data[: limits.MEGABYTE].decode("ascii", "replace")
        return Document(text, None, [Problem("yaml", error.line, 1, str(error))])


def read_entry(data: bytes) -> EntryFile:
    document = read_document(data)
    file, root = EntryFile(document), document.root
    if root is None or root.data == "":
        if not document.problems:
            message = "the file is empty; write an entry, delete the file, or start its name with _"
            document.problems.append(Problem("schema", 1, 1, message))
        return file
    if not isinstance(root.data, dict):
        document.report(root, "the file must hold one entry, as `key: value` lines starting with `id:`", "schema")
        return file
    given = root.data.get("id")
    name = ids.entry_id(given) if isinstance(given, str) else None
    if not name:
        cause = f"“{shorten(str(given), 60)}” is not an id" if given else "`id` is missing (keys are in lower case)"
        document.report(root.nearest(["id"]), f"{cause}; write one such as LIT-7, NOTE-4 or ROW-12", "schema")
        return file
    file.entry = typed(document, root, MODELS[ids.kind_of(name)])
    _find_items(file, root)
    return file


def summarise(file: EntryFile) -> Outline:
    """The outline to cache. Its findings have no path yet, since the same bytes may stand anywhere."""
    document, entry = file.document, file.entry
    problems = list(document.problems)
    damaged = any(problem.rule != "suspicious-text" for problem in problems)
    if any(problem.rule == "yaml" for problem in problems):
        # A value that YAML misread would only be reported again, as missing or wrong.
        spoilt = {problem.line for problem in problems if problem.rule == "yaml"}
        problems = [one for one in problems if one.rule != "schema" or not _follows_from(one, spoilt)]
    if entry and document.root:
        steps = trace(entry)
        positions = {name: node.position for name, (_, node) in file.items.items()}
        outline = outline_of(entry, steps, positions | {"": document.root.nearest(["id"]).position})
        problems += [*_section_clashes(entry, document.root), *_failed_checks(entry, file), *_tags(entry, file)]
        problems += [
            problem for problem in _bad_corrections(entry, file, steps) if not damaged or _is_sure(problem, problems)
        ]
    else:
        outline = glance(document.text)
    if damaged:
        outline.damaged, outline.touches = True, _ids_in(document.text)
    outline.findings = tuple(
        Finding(one.rule, ".".join(filter(None, (outline.id, one.item))) or None, "", one.line, one.column, one.message)
        for one in problems
    )
    return outline


def glance(text: str) -> Outline:
    """An entry's id and aliases, found without parsing it."""
    name = next(filter(None, map(ids.entry_id, _ID_LINE.findall(text))), "")
    return Outline(id=name, aliases=_ids_in("".join(_ALIASES.findall(text))))


def id_from_name(path: str) -> str:
    return ids.entry_id(PurePosixPath(path).stem) or ""


def _follows_from(problem: Problem, spoilt_lines: set[int]) -> bool:
    return problem.line in spoilt_lines or " is missing" in problem.message


def _is_sure(problem: Problem, earlier: list[Problem]) -> bool:
    """In a damaged file, a correction may fail only because what it names was left out."""
    return all(
        other.item and other.item != problem.item and other.item not in problem.message for other in earlier[:50]
    )


def _ids_in(text: str) -> tuple[str, ...]:
    found = (ids.row_id(match[1]) if match[1] else ids.entry_id(match[0]) for match in _ANY_ID.finditer(text))
    return tuple(sorted(set(filter(None, found))))


def _find_items(file: EntryFile, root: Node) -> None:
    for key in file.entry.item_lists if file.entry else ():
        for index, node in enumerate(root.children[key].elements() if key in root.children else ()):
            given = node.data.get("id") if isinstance(node.data, dict) else None
            name = ids.item_id(given) if isinstance(given, str) else None
            if name in file.items and name:
                line, column = node.children["id"].position
                message = f"{name} is also the id of the item on line {file.items[name][1].position[0]}; renumber one"
                file.document.problems.append(Problem("duplicate-id", line, column, message, name))
            elif name and ids.ITEM_LISTS[name[0]] == key:
                file.items[name] = (key, index), node


def _section_clashes(entry: Entry, root: Node) -> Iterator[Problem]:
    if len(entry.sections) > 1:
        first: dict[str, str] = {}
        taken = entry.reserved_names()
        for heading in entry.sections:
            name = ids.section_name(heading, taken)
            if first.setdefault(name, heading) != heading:
                node = root.nearest(["sections", heading])
                message = f"the sections “{first[name]}” and “{heading}” are both named {name}; reword a heading"
                yield Problem("duplicate-id", *(node.key or node).position, message)


def _tags(entry: Entry, file: EntryFile) -> Iterator[Problem]:
    node = file.document.root.child("tags") if file.document.root else None
    if node and node.children is None and not node.event.style and re.search("[,;]", node.data):
        message = f"this is read as one tag; write [{', '.join(re.split('[,;] *', entry.tags[0]))}], or quote it"
        yield Problem("suspicious-text", *node.position, message)


def _bad_corrections(entry: Entry, file: EntryFile, steps: list[Step]) -> Iterator[Problem]:
    for step in steps:
        if step.problem:
            name = step.correction.id
            rule = "unplaced-correction" if step.unplaced else "bad-correction"
            at = Place(name, "target" if step.place is None else "now" if step.correction.has_now else "")
            yield Problem(rule, *file.position(at), f"{name}: {step.problem}", name)
    dates = {item.id: item.date or entry.date for item in entry.items()} | {"": entry.date} if entry.reviews else {}
    for index, review in enumerate(entry.reviews):
        if review.target not in dates:
            message = f"the review's target {review.target} is not in this file; name an item here, or leave it out"
        elif review.date and review.date < dates[review.target]:
            message = f"the review is dated {review.date}, before its target ({dates[review.target]}); mend the date"
        else:
            continue
        if file.document.root:
            yield Problem("bad-correction", *file.document.root.nearest(["reviews", index]).position, message)


def _failed_checks(entry: Entry, file: EntryFile) -> Iterator[Problem]:
    budget = limits.FILE_EVALUATIONS
    for item in entry.items():
        for index, check in enumerate(item.checks if isinstance(item, Claim | Erratum) else ()):
            from record.model import arithmetic

            position = file.items[item.id][1].nearest(["checks", index, "that"]).position
            budget -= arithmetic.cost(check)
            if budget < 0:
                message = f"the file's checks need over {limits.FILE_EVALUATIONS:,} evaluations; try fewer values"
                yield Problem("yaml", *position, message, item.id)
                return
            if check.that and (failure := arithmetic.failure(check)):
                yield Problem("failed-check", *position, f"“{shorten(check.that, 80)}” fails: {failure}", item.id)
