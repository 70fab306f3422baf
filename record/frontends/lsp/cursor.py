"""What stands at the cursor. It is read from the text alone, since a half-written file has no tree."""

import contextlib
import re
from typing import NamedTuple

from record.engine.arguments import work_called
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.errors import UsageError
from record.model.kinds import ROW

_KEY = re.compile(r"(?:^[\s-]*|[{,]\s*)([\w-]+):(?:\s+|$)")
_TOKEN = re.compile(r"[\w][\w.:/+-]*(?<![.:])")
_ID = re.compile(r"(?i)\brow \d+\b|[\w-]+(?:\.[\w-]+)?")


class Cursor(NamedTuple):
    path: str
    lines: list[str]
    # Both count from 0.
    line: int
    column: int

    @property
    def before(self) -> str:
        return self.lines[self.line][: self.column]

    def token(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.finditer(self.lines[self.line])
        return next((one for one in found if one.start() <= self.column <= one.end()), None)


class Slot(NamedTuple):
    """The mapping that the cursor is in, and the field whose value it is in. With no field, a key is being typed."""

    model: type[Model] | None
    spec: FieldSpec | None
    is_a_value: bool


def entry_at(record: Snapshot, cursor: Cursor) -> str:
    source = record.files.get(cursor.path)
    return source.id if source else ""


def slot_at(record: Snapshot, cursor: Cursor) -> Slot:
    entry = entry_at(record, cursor)
    model: type[Model] | None = record.registry.model_of(entry) if entry else None
    for key in _keys_around(cursor):
        if not model or not (inner := model.inner_model(key)) or key not in model.nested():
            return Slot(model, model.fields().get(key) if model else None, True)
        model = inner
    return Slot(model, None, False)


def _keys_around(cursor: Cursor) -> list[str]:
    """From the outermost in."""
    own = (
        []
        if re.search(r"\{(?:.*,)?\s*[\w-]*$", cursor.before) and not _in_a_list(cursor)
        else _own_keys(cursor)
    )
    depth, keys = _indent(cursor.before), list[str]()
    for line in reversed(cursor.lines[: cursor.line]):
        if depth and line.strip() and not line.lstrip().startswith("#") and _indent(line) < depth:
            depth = _indent(line)
            keys[:0] = [match[1]] if (match := _KEY.match(line)) else []
    return [*keys, *own]


def _own_keys(cursor: Cursor) -> list[str]:
    keys = _KEY.findall(cursor.before)
    return (
        keys[-1:]
        if re.match(r"[\s-]*\{", cursor.before)
        else keys[:1] * bool(_KEY.match(cursor.before))
    )


def _in_a_list(cursor: Cursor) -> bool:
    return cursor.before.count("[") > cursor.before.count("]")


def _indent(line: str) -> int:
    """A list's dash counts as indentation."""
    return len(line) - len(line.lstrip(" -"))


def row_beside(record: Snapshot, cursor: Cursor) -> str | None:
    """The row of the bearing that the cursor is in."""
    start = next(
        (at for at in range(cursor.line, -1, -1) if re.match(r"\s*- ", cursor.lines[at])), 0
    )
    item = re.split(
        r"\n(?:\s*- |\S)", "\n".join(cursor.lines[start : cursor.line + 20]), maxsplit=1
    )[0]
    typed = re.search(r"\brow: *([\w-]+)", item)
    return record.resolve(ids.row_id(typed[1], record.registry.prefixes) or "") if typed else None


def ref_at(record: Snapshot, cursor: Cursor) -> str | None:
    """What the id under the cursor names, in an entry's file."""
    if not (token := cursor.token(_ID)):
        return None
    typed, spec, prefixes = token[0], slot_at(record, cursor).spec, record.registry.prefixes
    if typed.lower().startswith("row ") or (spec and spec.link and spec.link.to == (ROW.name,)):
        return record.resolve(ids.row_id(typed.split()[-1], prefixes) or "")
    owner = (
        row_beside(record, cursor) if spec and spec.name == "part" else entry_at(record, cursor)
    ) or ""
    # `NOTE-4.C1`, `C1` or `key-insight`; and then the same with a field after it.
    for text in (typed, typed.partition(".")[0]):
        ref = ids.reference(text, prefixes) or (f"{owner}.{text}" if spec and spec.link else None)
        if ref and (found := record.resolve(ids.whole(ref, owner))):
            return found
    return None


def cited_at(record: Snapshot, cursor: Cursor) -> str | None:
    """The work whose key is under the cursor, in a manuscript."""
    with contextlib.suppress(UsageError):
        if token := cursor.token(_TOKEN):
            return work_called(record, token[0]) or record.resolve(token[0])
    return None
