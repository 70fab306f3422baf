"""The JSON Schemas of the values that an agent writes.

Some models refuse a tool if any array in its schema has untyped items, or any object has no
properties. A mapping with free keys is therefore offered as text. An object is taken all the same.
"""

from pathlib import Path
from typing import Any

from record.model.base import FieldSpec, Model
from record.service import agents
from record.service.setup import kinds_to_add

Schema = dict[str, Any]

_MAPPING_AS_TEXT = "Write a mapping as text: {key: value}."
# A value of any field.
ANY_VALUE: Schema = {
    "anyOf": [
        {"type": "string"},
        {"type": "number"},
        {"type": "boolean"},
        {"type": "array", "items": {"anyOf": [{"type": "string"}, {"type": "number"}]}},
        {"type": "null"},
    ],
    "description": f"Text is stored as it is sent. {_MAPPING_AS_TEXT}",
}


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
        return {"type": "array", "items": {"anyOf": [{"type": "string"}, _object(spec.element)]}}
    if spec.is_list:
        return {"type": "array", "items": {"type": "string"}}
    if spec.is_flag:
        return {"type": "boolean"}
    return {"type": "string"}


def _object(model: type[Model]) -> Schema:
    """A mapping inside it cannot be sent as text, so only the description names that."""
    properties = {}
    remarks = []
    for name, spec in model.fields().items():
        if spec.is_mapping:
            remarks.append(f"It may also have the object `{name}`. {spec.description}")
        else:
            properties[name] = {**_shape(spec), "description": spec.description}
    schema: Schema = {"type": "object", "properties": properties}
    if remarks:
        schema["description"] = " ".join(remarks)
    return schema


def _description(spec_by_kind: dict[str, FieldSpec]) -> str:
    """Each meaning of the field, after the kinds in which it has that meaning."""
    kinds_by_meaning: dict[str, list[str]] = {}
    for kind, spec in spec_by_kind.items():
        meaning = spec.description
        if spec.choices:
            meaning += f" One of: {', '.join(spec.choices)}."
        if spec.is_mapping:
            meaning += f" {_MAPPING_AS_TEXT}"
        kinds_by_meaning.setdefault(meaning, []).append(kind)
    return " ".join(
        f"({', '.join(kinds)}) {meaning}" for meaning, kinds in kinds_by_meaning.items()
    )
