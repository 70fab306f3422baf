"""Declaring the fields of a luria scheme, and moving their values out of the front matter."""

import re
from typing import Any

from record.importing.luria.config import LuriaRecord
from record.importing.pages.fields import KEYS_OF_A_WORK, KEYS_OF_ANY_ENTRY
from record.importing.pages.page import Page
from record.model import ids
from record.model.declarations import base_model
from record.model.kinds import WORK
from record.model.vocabulary import STATUSES
from record.text.plain import as_list

# The statuses that retire an entry of a declared kind.
_RETIRING_STATUSES = ("rejected", "superseded", "withdrawn", "retracted", "refuted")
# A field with a longer value than this is declared as prose.
_LONGEST_PLAIN_TEXT = 80


def declare_fields(luria: LuriaRecord, prefix: str, pages: list[Page]) -> dict[str, Any]:
    """The declarations of a scheme's fields. Each page's values for them go to its `declared`.

    The fields are those that luria declares, and any other key that holds only text.
    """
    specs = {name.lower(): spec for name, spec in luria.field_specs(prefix).items()}
    declarations = {}
    for name in _candidate_names(luria, prefix, list(specs), pages):
        values = {page.given_id: page.text.front[name] for page in pages if name in page.text.front}
        texts = _flattened(list(values.values()))
        if not all(isinstance(text, str) for text in texts):
            continue

        spec = specs.get(name, {})
        declaration = _type_and_values(luria, prefix, name, texts)
        has_lists = any(isinstance(value, list) for value in values.values())
        if (has_lists or spec.get("many") is True) and not _is_work_status(prefix, name):
            declaration["many"] = True
        # A field is required only if that makes no entry invalid.
        is_everywhere = len(values) == len(pages)
        if spec.get("required") is True and is_everywhere and prefix not in ids.BUILT_IN:
            declaration["required"] = True

        key = name if _is_work_status(prefix, name) else free_field_name(prefix, name)
        declarations[key] = declaration or {"type": "text"}
        for page in pages:
            if page.given_id in values:
                _move_value(page, name, key)
    return declarations


def free_field_name(prefix: str, name: str) -> str:
    """luria's name for a field or link, as one that is valid and that no built-in field has."""
    key = re.sub("[^a-z0-9]+", "_", name).strip("_")
    if key in base_model(prefix).fields() or not key[:1].isalpha():
        return f"luria_{key}"
    return key


def _candidate_names(
    luria: LuriaRecord, prefix: str, declared: list[str], pages: list[Page]
) -> list[str]:
    """The names that luria declares or the pages use, but for those that already have a place."""
    placed = {*KEYS_OF_ANY_ENTRY, *luria.references(prefix)}
    if prefix == WORK.prefix:
        placed.update(KEYS_OF_A_WORK)
    names = list(declared)
    for page in pages:
        names.extend(page.text.front)
    return [name for name in dict.fromkeys(names) if name not in placed]


def _flattened(values: list[Any]) -> list[Any]:
    elements: list[Any] = []
    for value in values:
        elements.extend(as_list(value))
    return elements


def _type_and_values(
    luria: LuriaRecord, prefix: str, name: str, texts: list[str]
) -> dict[str, Any]:
    """The part of a declaration that says what the field holds: words of a list, prose, or text."""
    vocabulary = luria.vocabulary(prefix, name)
    words = []
    if vocabulary or name == "status":
        # A word that is in use is allowed, even if luria's vocabulary lacks it.
        words = list(dict.fromkeys(word.strip().lower() for word in vocabulary + texts))
    if not words:
        if any(_is_prose(text) for text in texts):
            return {"type": "prose"}
        return {}

    declaration = {"values": words}
    if _is_work_status(prefix, name):
        declaration["values"] = [word for word in words if word not in STATUSES]
    if name == "status":
        retiring = _retiring_statuses(luria, prefix)
        declaration["retired"] = [word for word in words if word in retiring]
    return {key: value for key, value in declaration.items() if value}


def _is_prose(text: str) -> bool:
    has_link = "](" in text
    return has_link or len(text) > _LONGEST_PLAIN_TEXT


def _is_work_status(prefix: str, name: str) -> bool:
    """A work has a built-in `status`, to which luria's statuses are added."""
    return prefix == WORK.prefix and name == "status"


def _retiring_statuses(luria: LuriaRecord, prefix: str) -> tuple[str, ...]:
    if prefix in ids.BUILT_IN:
        return ("rejected",)
    configured = str(luria.schemes[prefix].get("retires_on", "")).lower()
    return (configured, *_RETIRING_STATUSES)


def _move_value(page: Page, name: str, key: str) -> None:
    if name == "status":
        # It also stays in the front matter, where it gives a note's depth and a work's status.
        page.declared[key] = page.text.front[name]
    else:
        page.declared[key] = page.take(name)
