"""JSON Schemas for editors, which read YAML with their own types and so must be told what else the tool accepts."""

import json
from typing import Any

from record.model.base import Model
from record.model.registry import Registry
from record.model.settings import Settings

_SCALAR = ["string", "number", "boolean", "null"]


def schema_files(registry: Registry) -> dict[str, str]:
    """The text of each schema, by file name."""
    models: dict[str, type[Model]] = {**registry.models, "record": Settings}
    return {
        f"{name}.schema.json": json.dumps(_schema(model), indent=2, ensure_ascii=False) + "\n"
        for name, model in models.items()
    }


def _schema(model: type[Model]) -> dict[str, Any]:
    schema = model.model_json_schema()
    definitions = schema.get("$defs", {})
    for shape in (schema, *definitions.values()):
        shape["properties"] = {
            name: _as_typed(field) for name, field in shape["properties"].items()
        }
    if "Name" in definitions:
        definitions["Name"]["type"] = ["object", "string"]
    if model.required():
        schema["if"] = {
            "required": ["draft"],
            "properties": {"draft": {"not": {"enum": [False, None]}}},
        }
        schema["else"] = {"required": list(model.required()), "properties": _needs_of_lists(model)}
    return {"$schema": "http://json-schema.org/draft-07/schema#", **schema}


def _needs_of_lists(model: type[Model]) -> dict[str, Any]:
    elements = {name: element.required() for name, element in model.nested().items()}
    return {
        name: {"items": {"required": list(required)}}
        for name, required in elements.items()
        if required
    }


def _as_typed(field: dict[str, Any]) -> dict[str, Any]:
    described = {key: field[key] for key in ("description", "$ref") if key in field}
    kind = field.get("type")
    if "anyOf" in field:
        return described | {"anyOf": field["anyOf"]}
    if "enum" in field:
        any_case = "|".join(
            "".join(f"[{c.upper()}{c}]" if c.isalpha() else c for c in w) for w in field["enum"]
        )
        other = {"type": ["string", "null"], "pattern": f"^({any_case})$"}
        return described | {"anyOf": [{"enum": field["enum"]}, other]}
    if kind == "array":
        element = _as_typed(field["items"])
        return described | {
            "anyOf": [{"type": "array", "items": element}, element, {"type": "null"}]
        }
    if kind == "object":
        values = field.get("additionalProperties", True)
        values = _as_typed(values) if isinstance(values, dict) else values
        return described | {"type": ["object", "null"], "additionalProperties": values}
    if kind == "string":
        return described | {"type": _SCALAR}
    return described | ({"type": [kind, "string", "null"]} if kind else {})
