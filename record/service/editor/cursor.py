"""What stands at the cursor. It is read from the text, since a half-written file has no tree."""

import re
from typing import NamedTuple

from record.engine.naming import work_called
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.errors import UsageError
from record.model.kinds import ROW

# A key, at the start of a line or within braces.
_KEY = re.compile(r"(?:^[\s-]*|[{,]\s*)([\w-]+):(?:\s+|$)")
# Text that ends where a key would be typed within braces.
_ENDS_AT_A_FLOW_KEY = re.compile(r"\{(?:.*,)?\s*[\w-]*$")
# A line that holds a whole item in braces.
_FLOW_ITEM = re.compile(r"[\s-]*\{")
# The first line of an element of a list.
_ELEMENT_START = re.compile(r"\s*- ")
# The line break before the next element of a list, or before the next key of the entry.
_ITEM_END = re.compile(r"\n(?:\s*- |\S)")
# How far below the cursor a bearing's `row` is looked for.
_LINES_AHEAD = 20
# What may be a citation key, a DOI or an id, in a manuscript.
_CITED = re.compile(r"[\w][\w.:/+-]*(?<![.:])")
# What may be an id, in an entry.
_ID = re.compile(r"(?i)\brow \d+\b|[\w-]+(?:\.[\w-]+)?")


class Cursor(NamedTuple):
    path: str
    # All the lines of the file.
    lines: list[str]
    # Both count from 0.
    line: int
    column: int

    @property
    def before(self) -> str:
        """The text to its left."""
        return self.lines[self.line][: self.column]

    def token(self, pattern: re.Pattern[str]) -> str | None:
        """The match of the pattern that the cursor is in or beside."""
        for match in pattern.finditer(self.lines[self.line]):
            if match.start() <= self.column <= match.end():
                return match[0]
        return None


class Slot(NamedTuple):
    """Where in an entry's schema the cursor is."""

    # The mapping that it is in. None if the file is no entry.
    model: type[Model] | None
    # The field whose value it is in. None in a key, or in the value of an unknown key.
    spec: FieldSpec | None
    is_in_a_value: bool


def lines_of(text: str) -> list[str]:
    """As editors count them. `splitlines` would also break at a form feed and the like."""
    return re.split(r"\r\n|\r|\n", text)


def entry_in(record: Snapshot, path: str) -> str:
    """The id that a file gives, or nothing."""
    source = record.files.get(path)
    return source.id if source else ""


def slot_at(record: Snapshot, cursor: Cursor) -> Slot:
    entry = entry_in(record, cursor.path)
    keys = [*_keys_above(cursor), *_key_on_own_line(cursor)]
    if not entry:
        return Slot(None, None, is_in_a_value=bool(keys))
    model: type[Model] = record.registry.model_of(entry)
    for key in keys:
        if key not in model.nested():
            return Slot(model, model.fields().get(key), is_in_a_value=True)
        model = model.nested()[key]
    return Slot(model, None, is_in_a_value=False)


def _keys_above(cursor: Cursor) -> list[str]:
    """The keys under which the cursor's line is indented, from the outermost in."""
    keys: list[str] = []
    depth = _indent(cursor.before)
    for line in reversed(cursor.lines[: cursor.line]):
        is_blank = not line.strip() or line.lstrip().startswith("#")
        if is_blank or _indent(line) >= depth:
            continue
        depth = _indent(line)
        key = _KEY.match(line)
        if key:
            keys.insert(0, key[1])
    return keys


def _key_on_own_line(cursor: Cursor) -> list[str]:
    """The key to the cursor's left, if the cursor is in that key's value."""
    before = cursor.before
    is_in_a_list = before.count("[") > before.count("]")
    if _ENDS_AT_A_FLOW_KEY.search(before) and not is_in_a_list:
        return []
    if _FLOW_ITEM.match(before):
        return _KEY.findall(before)[-1:]
    key = _KEY.match(before)
    return [key[1]] if key else []


def _indent(line: str) -> int:
    """A list's dash counts as indentation."""
    return len(line) - len(line.lstrip(" -"))


def row_beside(record: Snapshot, cursor: Cursor) -> str | None:
    """The row of the bearing that the cursor is in."""
    start = cursor.line
    while start > 0 and not _ELEMENT_START.match(cursor.lines[start]):
        start -= 1
    text = "\n".join(cursor.lines[start : cursor.line + _LINES_AHEAD])
    bearing = _ITEM_END.split(text, maxsplit=1)[0]
    typed = re.search(r"\brow: *([\w-]+)", bearing)
    if not typed:
        return None
    return _row_called(record, typed[1])


def ref_at(record: Snapshot, cursor: Cursor) -> str | None:
    """What the id under the cursor names, in an entry's file."""
    typed = cursor.token(_ID)
    if not typed:
        return None
    spec = slot_at(record, cursor).spec
    link = spec.link if spec else None
    if typed.lower().startswith("row ") or (link and link.to == (ROW.name,)):
        return _row_called(record, typed.split()[-1])
    if spec and spec.name == "part":
        holder = row_beside(record, cursor) or ""
    else:
        holder = entry_in(record, cursor.path)
    # What follows a dot may be an item, as in `NOTE-4.C1`, or else a field, as in `C1.statement`.
    for text in (typed, typed.partition(".")[0]):
        spelled = ids.reference(text, record.registry.prefixes)
        if not spelled and link:
            # In a link, a bare word such as `key-insight` names a section.
            spelled = f"{holder}.{text}"
        if spelled and (ref := record.resolve(ids.whole(spelled, holder))):
            return ref
    return None


def cited_at(record: Snapshot, cursor: Cursor) -> str | None:
    """The work whose key is under the cursor, in a manuscript."""
    typed = cursor.token(_CITED)
    if not typed:
        return None
    try:
        return work_called(record, typed) or record.resolve(typed)
    except UsageError:
        # Two works have that key.
        return None


def _row_called(record: Snapshot, typed: str) -> str | None:
    return record.resolve(ids.row_id(typed, record.registry.prefixes) or "")
