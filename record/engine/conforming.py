"""A YAML document typed by a model.

What is wrong is reported and left out, so that the rest of the file can still be checked.
"""

import copy
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from record.model import ids
from record.model.base import FieldSpec, Model
from record.model.synonyms import name_meant
from record.syntax.yamltree import Document, Node, Path, Problem
from record.text.plain import as_list, did_you_mean, shorten

AnyModel = TypeVar("AnyModel", bound=Model)

# What a value must be, for each of pydantic's errors about a type.
_WANTED = {
    "string_type": (
        "text; put quotes around a value that starts with [ or {, or that holds a colon and a space"
    ),
    "dict_type": "a mapping of `key: value` lines",
    "model_type": "a mapping of `key: value` lines",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
}
# Pydantic ends an error's path with this when the fault is in a mapping's key, and not its value.
_IN_THE_KEY = "[key]"


def typed(
    document: Document, root: Node, model: type[AnyModel], prefixes: ids.Prefixes = ids.BUILT_IN
) -> AnyModel | None:
    """What can be read of the document. The faults are added to the document's problems."""
    reporter = _Reporter(document, root, model)
    result, errors = _validated(model, root.data, prefixes)
    data = root.data
    if errors:
        # Only the first errors are the writer's. Later ones come from leaving values out.
        for error in errors:
            reporter.report_error(error)
        data = copy.deepcopy(data)
    while result is None:
        # Last first, so that removing an element does not move those still to be removed.
        for error in reversed(errors):
            path = _path_to_discard(error)
            if not path:
                return None
            _discard(data, path)
        result, errors = _validated(model, data, prefixes)
    if not getattr(result, "draft", False):
        reporter.report_missing(root, model, path=())
    return result


def item_name(node: Node) -> str:
    """The id of the item that a node holds, or nothing if it has no sound one."""
    if not isinstance(node.data, dict):
        return ""
    name = node.data.get("id")
    if not isinstance(name, str):
        return ""
    return ids.item_id(name) or ""


def _validated(
    model: type[AnyModel], data: Any, prefixes: ids.Prefixes
) -> tuple[AnyModel | None, list[ErrorDetails]]:
    try:
        return model.model_validate(data, context=prefixes), []
    except ValidationError as invalid:
        return None, invalid.errors(include_url=False, include_input=False)


class _Reporter:
    """Words the faults of one document."""

    def __init__(self, document: Document, root: Node, model: type[Model]) -> None:
        self._document = document
        self._root = root
        self._model = model
        # The paths of the keys that were misspelt, which need not be reported as missing too.
        self._misspelt: set[tuple[str | int, ...]] = set()

    def report_error(self, error: ErrorDetails) -> None:
        path = error["loc"]
        error_type = error["type"]
        is_in_the_key = error_type == "extra_forbidden"
        if path and path[-1] == _IN_THE_KEY:
            is_in_the_key = True
            path = path[:-1]
        keys = [step for step in path if isinstance(step, str)]
        name = shorten(keys[-1], 60) if keys else "the file"
        if error_type == "extra_forbidden":
            message = self._unknown_key(name, path[:-1])
        elif error_type == "missing":
            message = f"`{name}` is missing; add it"
        elif error_type in _WANTED:
            message = f"`{name}` must be {_WANTED[error_type]}"
            if isinstance(path[-1], int):
                message = f"each of {message}"
        else:
            message = f"{name}: {error['msg'].removeprefix('Value error, ')}"
        node = self._root.nearest(path)
        if is_in_the_key and node.key:
            node = node.key
        item = self._item_at(path)
        # The path to an item's field starts with the list that holds the item, and its position.
        steps_within_holder = path[2:] if item else path
        field = str(steps_within_holder[0]) if steps_within_holder else ""
        self._add(node, message, item, field, is_absence=error_type == "missing")

    def report_missing(self, node: Node, model: type[Model], path: Path) -> None:
        """The fields that only a draft may leave empty, here and in each mapping within."""
        for name in model.required():
            if _is_empty(node.data.get(name, "")) and (*path, name) not in self._misspelt:
                message = f"`{name}` is missing; add it ({_hint(model.fields()[name])})"
                self._add(node, message, item_name(node), name, is_absence=True)
        for name, inner_model in model.nested().items():
            if name not in node.data:
                continue
            for index, element in enumerate(node.children[name].elements()):
                if isinstance(element.data, dict):
                    self.report_missing(element, inner_model, (*path, name, index))

    def _unknown_key(self, name: str, path_to_mapping: Path) -> str:
        model = self._model
        for step in path_to_mapping:
            model = model.inner_model(str(step)) or model
        known = list(model.fields())
        meant = name_meant(name, known)
        if meant:
            self._misspelt.add((*path_to_mapping, meant))
        kind = model.__name__.lower().replace("declaration", " declaration")
        return f"`{name}` is not a key of a {kind}; {did_you_mean(meant or name, known)}"

    def _item_at(self, path: Path) -> str:
        if len(path) < 2:
            return ""
        return item_name(self._root.nearest(path[:2]))

    def _add(self, node: Node, message: str, item: str, field: str, *, is_absence: bool) -> None:
        span = self._document.span(node)
        problem = Problem("schema", span, message, item, is_absence=is_absence, field=field)
        self._document.problems.append(problem)


def _is_empty(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return bool(value == [])


def _hint(spec: FieldSpec) -> str:
    """What the field holds, as words to stand within a sentence."""
    if spec.choices:
        return f"one of {', '.join(spec.choices)}"
    description = spec.description.rstrip(".")
    return description[0].lower() + description[1:]


def _path_to_discard(error: ErrorDetails) -> list[str | int]:
    """Where a key is missing, the mapping that lacks it must go. Empty for the whole document."""
    path = [step for step in error["loc"] if step != _IN_THE_KEY]
    if error["type"] == "missing":
        return path[:-1]
    return path


def _discard(data: Any, path: list[str | int]) -> None:
    """Removes the value at the path, unless it has gone with an earlier one."""
    step, *rest = path
    if isinstance(data, list):
        is_there = isinstance(step, int) and step < len(data)
    else:
        is_there = isinstance(data, dict) and step in data
    if not is_there:
        return
    if not rest:
        del data[step]
        return
    if isinstance(rest[0], int):
        # Pydantic counts in the list as the model reads it: one value is a list, with no blanks.
        data[step] = [element for element in as_list(data[step]) if element != ""]
    _discard(data[step], rest)
