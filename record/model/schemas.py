"""JSON Schemas, for completion and checking in editors.

An editor reads YAML with YAML's own types, and knows nothing of the other forms that the tool
accepts. So pydantic's schema of each field is loosened here until the editor accepts them too.
"""

import hashlib
import json
from typing import Any

from record.model.base import Model
from record.model.registry import Registry
from record.model.settings import Settings

Schema = dict[str, Any]

# The version of JSON Schema that editors support best.
_DIALECT = "http://json-schema.org/draft-07/schema#"
# The tool reads any scalar as text, where an editor would see 2019 as a number.
_ANY_SCALAR = ["string", "number", "boolean", "null"]
# An entry whose `draft` is there, and is neither false nor empty.
_IS_A_DRAFT = {
    "required": ["draft"],
    "properties": {"draft": {"not": {"enum": [False, None]}}},
}
# The second line of a schema's file, with the fingerprint of all its other lines.
_FINGERPRINT_LINE = '  "$comment": "Written by `record schema`, with the fingerprint {}.",\n'
# The fingerprints of the built-in schemas of the releases that wrote no such line.
_FROM_EARLIER_RELEASES = (
    "8d759d9897cb5259", "dbd8cbed3d84f4dd", "13fd892ac2736b1f", "4264e7bee0fb77dd",
    "2843c01697b5f1b5", "9a540c7710b7316c", "f4671ddc4653cbe1", "860e5a4755681483",
)  # fmt: skip


def schema_files(registry: Registry) -> dict[str, str]:
    """The text of the schema of each kind of entry and of record.yaml, by file name."""
    models: dict[str, type[Model]] = {**registry.models, "record": Settings}
    files = {}
    for name, model in models.items():
        text = json.dumps(_schema_of(model), indent=2, ensure_ascii=False)
        files[f"{name}.schema.json"] = _with_fingerprint_line(text + "\n")
    return files


def is_unedited_schema(data: bytes) -> bool:
    """Whether a file is just as some release wrote it, but perhaps for its kind of line end."""
    try:
        text = data.decode().replace("\r\n", "\n")
    except UnicodeDecodeError:
        return False
    if _fingerprint(text) in _FROM_EARLIER_RELEASES:
        return True
    opening, _, rest = text.partition("\n")
    _, _, body = rest.partition("\n")
    return text == _with_fingerprint_line(f"{opening}\n{body}")


def _with_fingerprint_line(text: str) -> str:
    opening, _, body = text.partition("\n")
    line = _FINGERPRINT_LINE.format(_fingerprint(text))
    return f"{opening}\n{line}{body}"


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _schema_of(model: type[Model]) -> Schema:
    schema = model.model_json_schema()
    definitions = schema.get("$defs", {})
    for mapping in (schema, *definitions.values()):
        fields = mapping["properties"]
        mapping["properties"] = {name: _loosen(field) for name, field in fields.items()}
    if "Name" in definitions:
        # A name may also be written on one line.
        definitions["Name"]["type"] = ["object", "string"]
    if model.required():
        schema["if"] = _IS_A_DRAFT
        schema["else"] = _required_of_no_draft(model)
    return {"$schema": _DIALECT, **schema}


def _required_of_no_draft(model: type[Model]) -> Schema:
    """The keys that the entry needs, and those that each element of its lists needs."""
    lists = {}
    for key, element in model.nested().items():
        if element.required():
            lists[key] = {"items": {"required": list(element.required())}}
    return {"required": list(model.required()), "properties": lists}


def _loosen(field: Schema) -> Schema:
    described = {key: field[key] for key in ("description", "$ref") if key in field}
    return described | _accepted_forms(field)


def _accepted_forms(field: Schema) -> Schema:
    """Any field may be left empty, which YAML reads as null."""
    if "anyOf" in field:
        return {"anyOf": field["anyOf"]}
    if "enum" in field:
        # The plain list stays, since an editor completes from it.
        words = "|".join(_in_any_case(word) for word in field["enum"])
        any_case = {"type": ["string", "null"], "pattern": f"^({words})$"}
        return {"anyOf": [{"enum": field["enum"]}, any_case]}

    match field.get("type"):
        case None:
            return {}
        case "string":
            return {"type": _ANY_SCALAR}
        case "array":
            # A single element may stand without brackets.
            element = _loosen(field["items"])
            return {"anyOf": [{"type": "array", "items": element}, element, {"type": "null"}]}
        case "object":
            values = field.get("additionalProperties", True)
            if isinstance(values, dict):
                values = _loosen(values)
            return {"type": ["object", "null"], "additionalProperties": values}
        case flag_or_number:
            return {"type": [flag_or_number, "string", "null"]}


def _in_any_case(word: str) -> str:
    """A pattern such as `[Oo][Ff][Ff]`, since JSON Schema has no flag for ignoring case."""
    pattern = ""
    for character in word:
        if character.isalpha():
            pattern += f"[{character.upper()}{character}]"
        else:
            pattern += character
    return pattern
