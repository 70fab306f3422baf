"""A YAML document typed by a model. What is wrong is reported and left out, so that the rest can be checked."""

import copy
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from record.model import ids
from record.model.base import Model
from record.syntax.yamltree import Document, Node, Path, Problem
from record.text.plain import as_list, did_you_mean, nearest, shorten

AnyModel = TypeVar("AnyModel", bound=Model)
# The paths of keys that were misspelt, and so need not be reported as missing too.
Reported = set[tuple[str | int, ...]]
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
_SYNONYMS = {
    "year": "published",
    "journal": "venue",
    "paper": "work",
    "claim": "statement",
    "reason": "why",
}


def typed(
    document: Document, root: Node, model: type[AnyModel], prefixes: ids.Prefixes = ids.BUILT_IN
) -> AnyModel | None:
    """Adds its findings to the document's problems."""
    data = root.data
    reported: Reported = set()
    while True:
        try:
            result = model.model_validate(data, context=prefixes)
            break
        except ValidationError as invalid:
            errors = invalid.errors(include_url=False, include_input=False)
        if data is root.data:
            document.problems += [
                _problem(error, document, root, model, reported) for error in errors
            ]
            data = copy.deepcopy(data)
        if not all([_discard(data, error) for error in reversed(errors)]):  # noqa: C419 - each must run
            return None
    if not getattr(result, "draft", False):
        _report_missing(document, root, model, (), reported)
    return result


def _report_missing(
    document: Document, node: Node, model: type[Model], path: Path, reported: Reported
) -> None:
    for name in model.required():
        value = node.data.get(name, "")
        if (value == [] or (isinstance(value, str) and not value.strip())) and (
            *path,
            name,
        ) not in reported:
            spec = model.fields()[name]
            hint = f"one of {', '.join(spec.choices)}" if spec.choices else spec.description
            message = f"`{name}` is missing; add it ({hint[0].lower()}{hint[1:].rstrip('.')})"
            document.problems.append(
                Problem("schema", document.span(node), message, item_name(node), is_absence=True)
            )
    for name, inner in model.nested().items():
        if name not in node.data:
            continue
        for index, element in enumerate(node.children[name].elements()):
            if isinstance(element.data, dict):
                _report_missing(document, element, inner, (*path, name, index), reported)


def item_name(node: Node) -> str:
    name = node.data.get("id") if isinstance(node.data, dict) else None
    return (ids.item_id(name) if isinstance(name, str) else None) or ""


def _problem(
    error: ErrorDetails, document: Document, root: Node, model: type[Model], reported: Reported
) -> Problem:
    path, kind = error["loc"], error["type"]
    at_key = kind == "extra_forbidden" or path[-1:] == ("[key]",)
    path = path[:-1] if path[-1:] == ("[key]",) else path
    node = root.nearest(path)
    name = shorten(next((step for step in reversed(path) if isinstance(step, str)), "the file"), 60)
    if kind == "extra_forbidden":
        for step in path[:-1]:
            model = model.inner_model(str(step)) or model
        known = list(model.fields())
        meant = _SYNONYMS[name] if _SYNONYMS.get(name) in known else nearest(name, known)
        reported.add((*path[:-1], meant or ""))
        kind = model.__name__.lower().replace("declaration", " declaration")
        message = f"`{name}` is not a key of a {kind}; {did_you_mean(meant or name, known)}"
    elif kind == "missing":
        message = f"`{name}` is missing; add it"
    elif kind in _WANTED:
        message = (
            f"{'each of ' if isinstance(path[-1], int) else ''}`{name}` must be {_WANTED[kind]}"
        )
    else:
        message = f"{name}: {error['msg'].removeprefix('Value error, ')}"
    span = document.span(node.key if at_key and node.key else node)
    return Problem(
        "schema",
        span,
        message,
        item_name(root.nearest(path[:2])) if path[1:] else "",
        kind == "missing",
    )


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
