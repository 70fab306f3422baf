"""The JSON Schemas of the values that an agent writes.

Some models refuse a tool if any array in its schema has untyped items, or any object has no
properties. A mapping with free keys therefore lists one key, as an example.
"""

from pathlib import Path
from typing import Any

from record.model.base import FieldSpec, Model
from record.model.items import Name
from record.service import agents
from record.service.setup import kinds_to_add

Schema = dict[str, Any]

# By the name of a mapping. Any other has the key `remark`.
_EXAMPLE_KEYS = {"allow": "stale", "where": "mass"}


def any_value() -> Schema:
    """A value of any field. Of the objects that a field may hold, a name is the commonest."""
    scalars = [{"type": name} for name in ("string", "integer", "number", "boolean")]
    any_object = {**_object(Name), "additionalProperties": True}
    any_list = {"type": "array", "items": {"anyOf": [*scalars, any_object]}}
    return {"anyOf": [*scalars, any_list, any_object, {"type": "null"}]}


def arguments_of_new(root: Path, own_arguments: dict[str, Schema]) -> dict[str, Schema]:
    """By name, the tool's own arguments, and each field that an agent may give in this record."""
    specs: dict[str, dict[str, FieldSpec]] = {}
    for kind in kinds_to_add(root):
        for field, spec in kind.fields.items():
            name = kind.unambiguous_name(field) if field in own_arguments else field
            specs.setdefault(name, {})[kind.name] = spec
    specs.pop(agents.FIELD_FOR_PEOPLE_ONLY, None)
    fields = {name: _shared_field(by_kind) for name, by_kind in specs.items()}
    return own_arguments | fields


def item_list(model: type[Model], *field_names: str) -> Schema:
    """A list of new items, with the fields that are commonly given. Any other is taken too."""
    properties = {}
    for name in field_names:
        spec = model.fields()[name]
        properties[name] = {**_shape(spec), "description": spec.description}
        if spec.choices:
            properties[name]["enum"] = list(spec.choices)
    return {"type": "array", "items": {"type": "object", "properties": properties}}


def _shared_field(spec_by_kind: dict[str, FieldSpec]) -> Schema:
    """Several kinds may have a field of one name, each with a type of its own."""
    shapes = []
    for spec in spec_by_kind.values():
        shape = _shape(spec)
        if shape not in shapes:
            shapes.append(shape)
    schema = shapes[0] if len(shapes) == 1 else {"anyOf": shapes}
    return {**schema, "description": _description(spec_by_kind)}


def _shape(spec: FieldSpec) -> Schema:
    if spec.element:
        return {"type": "array", "items": _object(spec.element)}
    if spec.is_list:
        return {"type": "array", "items": {"type": "string"}}
    if spec.is_flag:
        return {"type": "boolean"}
    if spec.is_mapping:
        example = {"type": "string", "description": "An example. Any other key may be given."}
        key = _EXAMPLE_KEYS.get(spec.name, "remark")
        return {"type": "object", "properties": {key: example}, "additionalProperties": True}
    return {"type": "string"}


def _object(model: type[Model]) -> Schema:
    properties = {}
    for name, spec in model.fields().items():
        properties[name] = _shape(spec)
    return {"type": "object", "properties": properties}


def _description(spec_by_kind: dict[str, FieldSpec]) -> str:
    """Each meaning of the field, after the kinds in which it has that meaning."""
    kinds_by_meaning: dict[str, list[str]] = {}
    for kind, spec in spec_by_kind.items():
        meaning = spec.description
        if spec.choices:
            meaning += f" One of: {', '.join(spec.choices)}."
        kinds_by_meaning.setdefault(meaning, []).append(kind)
    return " ".join(
        f"({', '.join(kinds)}) {meaning}" for meaning, kinds in kinds_by_meaning.items()
    )
