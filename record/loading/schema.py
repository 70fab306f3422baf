"""A YAML document typed by a model. What is wrong is reported and left out, so that the rest can be checked."""

import copy
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from record.loading.yamltree import Document, Node, Path, Problem
from record.model import ids
from record.model.fields import Model, as_list
from record.model.text import did_you_mean, nearest, shorten

AnyModel = TypeVar("AnyModel", bound=Model)
_WANTED = {
    "string_type": "text; put quotes around a value that starts with [ or {, or that holds a colon and a space",
    "dict_type": "a mapping of `key: value` lines",
    "model_type": "a mapping of `key: value` lines",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
}
# Keys that other tools use for the same thing.
_SYNONYMS = {"year": "published", "journal": "venue", "paper": "work", "claim": "statement", "reason": "why"}


def typed(document: Document, root: Node, model: type[AnyModel]) -> AnyModel | None:
    """Adds its findings to the document's problems."""
    data = root.data
    reported: set[tuple[str | int, ...]] = set()
    while True:
        try:
            result = model.model_validate(data)
            break
        except ValidationError as invalid:
            errors = invalid.errors(include_url=False, include_input=False)
        if data is root.data:
            document.problems += [_problem(error, root, model, reported) for error in errors]
            data = copy.deepcopy(data)
        if not all([_discard(data, error) for error in reversed(errors)]):  # noqa: C419 - each must run
            return None
    if not getattr(result, "draft", False):
        _report_missing(document, root, model, (), reported)
    return result


def _element_model(model: type[Model], key: str | int) -> type[Model] | None:
    field = model.model_fields.get(str(key))
    inner = next(iter(get_args(field.annotation)), None) if field else None
    return inner if isinstance(inner, type) and issubclass(inner, Model) else None


def _report_missing(
    document: Document, node: Node, model: type[Model], path: Path, reported: set[tuple[str | int, ...]]
) -> None:
    for name in model.needs:
        value = node.data.get(name, "")
        if isinstance(value, str) and not value.strip() and (*path, name) not in reported:
            field = model.model_fields[name]
            choices = field.json_schema_extra.get("enum") if isinstance(field.json_schema_extra, dict) else None
            hint = f"one of {', '.join(map(str, choices))}" if isinstance(choices, list) else field.description
            message = f"`{name}` is missing; add it ({str(hint)[0].lower()}{str(hint)[1:].rstrip('.')})"
            document.problems.append(Problem("schema", *node.position, message, _item_name(node)))
    for name in _LISTS.intersection(node.data):
        if inner := _element_model(model, name):
            for index, element in enumerate(node.children[name].elements()):
                if isinstance(element.data, dict):
                    _report_missing(document, element, inner, (*path, name, index), reported)


_LISTS = frozenset((*ids.ITEM_LISTS.values(), "reviews", "checks"))


def _item_name(node: Node) -> str:
    name = node.data.get("id") if isinstance(node.data, dict) else None
    return (ids.item_id(name) if isinstance(name, str) else None) or ""


def _problem(error: ErrorDetails, root: Node, model: type[Model], reported: set[tuple[str | int, ...]]) -> Problem:
    path, kind = error["loc"], error["type"]
    at_key = kind == "extra_forbidden" or path[-1:] == ("[key]",)
    path = path[:-1] if path[-1:] == ("[key]",) else path
    node = root.nearest(path)
    name = shorten(next((step for step in reversed(path) if isinstance(step, str)), "the file"), 60)
    if kind == "extra_forbidden":
        for step in path[:-1]:
            model = _element_model(model, step) or model
        known = list(model.model_fields)
        meant = _SYNONYMS[name] if _SYNONYMS.get(name) in known else nearest(name, known)
        reported.add((*path[:-1], meant or ""))
        message = f"`{name}` is not a key of a {model.__name__.lower()}; {did_you_mean(meant or name, known)}"
    elif kind == "missing":
        message = f"`{name}` is missing; add it"
    elif kind in _WANTED:
        message = f"{'each of ' if isinstance(path[-1], int) else ''}`{name}` must be {_WANTED[kind]}"
    else:
        message = f"{name}: {error['msg'].removeprefix('Value error, ')}"
    position = (node.key if at_key and node.key else node).position
    return Problem("schema", *position, message, _item_name(root.nearest(path[:2])) if path[1:] else "")


def _discard(data: Any, error: ErrorDetails) -> bool:
    """Blank or remove the value at fault. False if the fault is in the whole document."""
    path = [step for step in error["loc"] if step != "[key]"]
    if error["type"] == "missing":
        path.pop()
    if not path:
        return False
    for step, following in zip(path, [*path[1:], None], strict=True):
        if isinstance(data, list) and isinstance(step, int) and step < len(data):
            if following is None:
                del data[step]
                break
        elif not isinstance(data, dict) or step not in data:
            break
        elif following is None:
            del data[step]
            break
        if isinstance(following, int):
            data[step] = [element for element in as_list(data[step]) if element != ""]
        data = data[step]
    return True
