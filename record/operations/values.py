"""What a caller gives for a field, as the value to write."""

import datetime
import re
from typing import Any

from pydantic import ValidationError

from record.engine.arguments import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.errors import UsageError, argument
from record.model.items import Name
from record.model.kinds import ROW
from record.model.traits import ATOMIC
from record.syntax.yamltree import read_yaml
from record.text.plain import as_list, listing, shorten


def to_write(record: Snapshot, model: type[Model], spec: FieldSpec, given: Any, owner: str) -> Any:
    """Text stays as given. References, words and dates get their standard spelling. None is no value."""
    values = _elements(spec, given) if spec.is_list else [_single(spec, given)]
    values = [one for one in values if one != ""]
    if spec.link:
        values = list(dict.fromkeys(_reference(record, spec, str(one), owner) for one in values))
    if not values:
        return None
    typed = _typed(record, model, spec, values if spec.is_list else values[0])
    if spec.is_flag:
        return typed or None
    if spec.has(ATOMIC) and not spec.link:
        return list(typed) if spec.is_list else typed
    return values if spec.is_list else values[0]


def parsed(text: str) -> Any:
    document = read_yaml(text)
    if not document.root or any(problem.rule == "yaml" for problem in document.problems):
        raise UsageError(
            f"“{shorten(text, 60)}” cannot be read; write a list as [a, b] and a mapping as {{key: value}}"
        )
    return document.root.data


def _single(spec: FieldSpec, given: Any) -> Any:
    if isinstance(given, list | tuple):
        if len(given) != 1:
            raise UsageError(f"{argument(spec.name)} takes one value")
        given = given[0]
    return (
        parsed(given)
        if spec.is_mapping and isinstance(given, str) and given
        else as_yaml_gives(given)
    )


def as_yaml_gives(given: Any) -> Any:
    if isinstance(given, dict):
        return {str(key): as_yaml_gives(value) for key, value in given.items()}
    if isinstance(given, list | tuple):
        return list(map(as_yaml_gives, given))
    if isinstance(given, bool):
        return str(given).lower()
    if not isinstance(given, str | int | float | datetime.date | None):
        raise UsageError(
            f"a value is text, a number, a date or a list, and not a {type(given).__name__}"
        )
    text = "" if given is None else str(given)
    if re.search("[\ud800-\udfff]", text):
        raise UsageError(
            f"“{shorten(text, 60)}” is not valid Unicode; check the terminal's encoding"
        )
    return text


def _elements(spec: FieldSpec, given: Any) -> list[Any]:
    """Ids and words may also be joined by commas, and names by semicolons."""
    found: list[Any] = []
    for one in map(as_yaml_gives, as_list(given)):
        is_free_text = not (spec.has(ATOMIC) or spec.element or spec.name in ("tags", "aliases"))
        if (
            not isinstance(one, str)
            or is_free_text
            or (spec.name == "tags" and not isinstance(given, str))
        ):
            found.append(one)
        elif one.lstrip().startswith(("[", "{")):
            found += as_list(parsed(one))
        else:
            found += [piece.strip() for piece in one.split(";" if spec.element is Name else ",")]
    return found


def _reference(record: Snapshot, spec: FieldSpec, text: str, owner: str) -> str | int:
    assert spec.link
    prefixes = record.registry.prefixes
    if ids.is_remote(ref := ids.reference(text, prefixes) or "") and not spec.link.local:
        return ref
    typed = f"{owner}.{text}" if ids.item_id(text) and owner in record.outlines else text
    found = find(record, typed, ROW if spec.link.narrowed_by else None)
    if not record.registry.fits(spec.link, found):
        wanted = listing(spec.link.to, "or")
        raise UsageError(
            f"{found} is a {record.kind_name(found)}, but {argument(spec.name)} takes a {wanted}"
        )
    if spec.link.narrowed_by and (number := found.partition("-")[2]).isdigit():
        return int(number)
    return (
        ids.name_of(found)
        if ids.entry_of(found) == owner and ids.item_id(ids.name_of(found))
        else found
    )


def _typed(record: Snapshot, model: type[Model], spec: FieldSpec, value: Any) -> Any:
    try:
        return model.typed_value(spec.name, as_yaml_gives(value), record.registry.prefixes)
    except ValidationError as error:
        raise UsageError(
            f"{argument(spec.name)}: {error.errors()[0]['msg'].removeprefix('Value error, ')}"
        ) from None
