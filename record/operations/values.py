"""What a caller gives for a field, as the value to write."""

import contextlib
import datetime
import json
import re
from typing import Any

from pydantic import ValidationError

from record.engine.naming import find
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.errors import UsageError, argument
from record.model.items import Name
from record.model.kinds import ROW, EntryKind
from record.model.traits import ATOMIC
from record.operations.arguments import errors_about
from record.syntax.yamltree import read_yaml
from record.text.plain import as_list, listing, shorten

# Python decodes an argument's invalid bytes as these, which no file can hold.
_SURROGATE = re.compile("[\ud800-\udfff]")


class TextOrJsonList(str):
    """Text from a client that may send a list as its JSON. Only a list field reads it as one."""

    def as_elements(self) -> list[Any] | str:
        """The list, or the plain text if it is not the JSON of one."""
        if self.lstrip().startswith("["):
            with contextlib.suppress(ValueError, RecursionError):
                return list(json.loads(self))
        return str(self)


def to_write(record: Snapshot, model: type[Model], spec: FieldSpec, given: Any, owner: str) -> Any:
    """The value to write in the entry `owner`, or None for no value.

    Text stays as given. References, words and dates get their standard spelling. An error names
    the field.
    """
    with errors_about(spec.name):
        values = _values_given(record, spec, given, owner)
        if not values:
            return None
        value = values if spec.is_list else values[0]
        typed = _typed(record, model, spec, value)
    if spec.is_flag:
        return typed or None
    if spec.link or not spec.has(ATOMIC):
        return value
    if spec.is_list:
        return list(typed)
    return typed


def entry_id_given(text: str, kind: EntryKind, prefixes: ids.Prefixes) -> str | None:
    """An id of this kind, typed with or without its prefix. None if the text is not one."""
    entry_id = ids.entry_id(text, prefixes) or ids.entry_id(f"{kind.prefix}-{text}", prefixes)
    if entry_id and kind.names(entry_id):
        return entry_id
    return None


def as_yaml_gives(given: Any) -> Any:
    """A Python value as reading it from a file would give it: text, in lists and mappings."""
    if isinstance(given, dict):
        return {str(key): as_yaml_gives(value) for key, value in given.items()}
    if isinstance(given, list | tuple):
        return [as_yaml_gives(element) for element in given]
    if isinstance(given, bool):
        return str(given).lower()
    if given is None:
        return ""
    if not isinstance(given, str | int | float | datetime.date):
        raise UsageError(
            f"a value is text, a number, a date or a list, and not a {type(given).__name__}"
        )
    text = str(given)
    if _SURROGATE.search(text):
        raise UsageError(
            f"“{shorten(text, 60)}” is not valid Unicode; check the terminal's encoding"
        )
    return text


def _values_given(record: Snapshot, spec: FieldSpec, given: Any, owner: str) -> list[Any]:
    """The elements of a list, or the one value of any other field. Empty ones are left out."""
    if isinstance(given, TextOrJsonList):
        given = given.as_elements() if spec.is_list else str(given)
    values = _elements(spec, given) if spec.is_list else [_single_value(spec, given)]
    values = [value for value in values if value != ""]
    if not spec.link:
        return values
    references = [_reference(record, spec, str(value), owner) for value in values]
    return list(dict.fromkeys(references))


def _single_value(spec: FieldSpec, given: Any) -> Any:
    if isinstance(given, list | tuple):
        if len(given) != 1:
            raise UsageError(f"{argument(spec.name)} takes one value")
        given = given[0]
    if spec.is_mapping and isinstance(given, str) and given:
        return _parsed(given)
    return as_yaml_gives(given)


def _elements(spec: FieldSpec, given: Any) -> list[Any]:
    """Ids and words may also be joined by commas, and names by semicolons."""
    may_be_joined = _may_be_joined(spec, given)
    separator = ";" if spec.element is Name else ","
    elements = []
    for value in as_list(given):
        element = as_yaml_gives(value)
        if not may_be_joined or not isinstance(element, str):
            elements.append(element)
        elif element.lstrip().startswith(("[", "{")):
            elements += as_list(_parsed(element))
        else:
            elements += [piece.strip() for piece in element.split(separator)]
    return elements


def _may_be_joined(spec: FieldSpec, given: Any) -> bool:
    """Whether one text can stand for several elements. In free text a comma is only a comma."""
    if spec.name == "tags":
        # A tag in a list may hold a comma of its own.
        return isinstance(given, str)
    return spec.has(ATOMIC) or spec.element is not None or spec.name == "aliases"


def _parsed(text: str) -> Any:
    document = read_yaml(text)
    if not document.root or any(problem.rule == "yaml" for problem in document.problems):
        raise UsageError(
            f"“{shorten(text, 60)}” cannot be read; "
            "write a list as [a, b] and a mapping as {key: value}"
        )
    return document.root.data


def _reference(record: Snapshot, spec: FieldSpec, text: str, owner: str) -> str | int:
    """What the text names, in the shortest form that the entry `owner` can write."""
    link = spec.link
    assert link
    spelled = ids.reference(text, record.registry.prefixes)
    if spelled and ids.is_remote(spelled) and not link.local:
        return spelled
    if ids.item_id(text) and owner in record.outlines:
        text = f"{owner}.{text}"
    ref = find(record, text, ROW if link.narrowed_by else None)
    if not record.registry.fits(link, ref):
        wanted = listing(record.registry.kinds_named_by(link), "or")
        raise UsageError(
            f"{ref} is a {record.kind_name(ref)}, but {argument(spec.name)} takes a {wanted}"
        )
    # A bearing names its row by the number alone.
    number = ref.partition("-")[2]
    if link.narrowed_by and number.isdigit():
        return int(number)
    name = ids.name_of(ref)
    if ids.entry_of(ref) == owner and ids.item_id(name):
        return name
    return ref


def _typed(record: Snapshot, model: type[Model], spec: FieldSpec, value: Any) -> Any:
    try:
        return model.typed_value(spec.name, as_yaml_gives(value), record.registry.prefixes)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise UsageError(f"{argument(spec.name)}: {cause}") from None
