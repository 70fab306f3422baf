"""Declaring the fields of a luria scheme, and moving their values out of the front matter."""

import re
from typing import Any

from record.importing.luria.config import LuriaRecord, texts_in
from record.importing.luria.statuses import retiring_statuses
from record.importing.pages.fields import KEYS_OF_A_WORK, KEYS_OF_ANY_ENTRY
from record.importing.pages.page import Page
from record.model import ids
from record.model.declarations import Kinds, base_model
from record.model.kinds import WORK
from record.model.vocabulary import STATUSES
from record.text.plain import as_list, as_text, listing

# A field with a longer value than this is declared as prose.
_LONGEST_PLAIN_TEXT = 80
# The keys of front matter whose values go to a built-in field of another name.
_BUILT_IN_NAMES = {"paper": "work", "formerly": "aliases", "created": "date"}
_BUILT_IN_NAMES_IN_A_WORK = {
    "first_author": "authors",
    "author": "authors",
    "year": "published",
    "journal": "venue",
}
# Every declared kind has this field, with the meaning that luria's records give it.
_STATEMENT = "statement"


def fill_in_defaults(luria: LuriaRecord, prefix: str, pages: list[Page]) -> None:
    for name, spec in luria.specs(prefix, "fields").items():
        if values := texts_in(spec.get("default")):
            for page in pages:
                page.text.front.setdefault(name, values if spec.get("many") else values[0])


def declare_fields(
    luria: LuriaRecord, prefix: str, pages: list[Page], already_declared: Kinds, guesses: list[str]
) -> dict[str, Any]:
    """The declarations of a scheme's fields. Each page's values for them go to its `declared`.

    The fields are those that luria declares, and any other key that holds only text.
    """
    specs = luria.specs(prefix, "fields")
    declarations = {}
    for name in _candidate_names(luria, prefix, pages):
        values = {page.given_id: page.text.front[name] for page in pages if name in page.text.front}
        texts = _flattened(list(values.values()))
        if not all(isinstance(text, str) for text in texts):
            continue

        key = field_key(prefix, name, already_declared)
        if key == _STATEMENT and prefix not in ids.BUILT_IN:
            for page in pages:
                page.declared[key] = as_text(page.take(name))
            continue

        spec = specs.get(name, {})
        declaration = _type_and_values(luria, prefix, name, texts, guesses)
        has_lists = any(isinstance(value, list) for value in values.values())
        if (has_lists or spec.get("many") is True) and not _is_work_status(prefix, name):
            declaration["many"] = True
        # A field is required only if that makes no entry invalid. Otherwise a pattern asks for it.
        is_everywhere = len(values) == len(pages)
        if spec.get("required") is True and is_everywhere and prefix not in ids.BUILT_IN:
            declaration["required"] = True

        declarations[key] = declaration or {"type": "text"}
        for page in pages:
            if page.given_id in values:
                _move_value(page, name, key)
    return declarations


def field_key(prefix: str, name: str, already_declared: Kinds) -> str:
    """The field here that holds what luria keeps under this name."""
    if prefix == WORK.prefix and name in (*KEYS_OF_A_WORK, "status"):
        return _BUILT_IN_NAMES_IN_A_WORK.get(name, name)
    if name in KEYS_OF_ANY_ENTRY:
        return _BUILT_IN_NAMES.get(name, name)
    key = free_field_name(prefix, name)
    if name == _STATEMENT and prefix not in ids.BUILT_IN:
        # An earlier import's statements stay where they are, since moving one is a correction.
        kind = already_declared.get(prefix)
        if not kind or key not in kind.own_fields:
            return name
    return key


def free_field_name(prefix: str, name: str) -> str:
    """luria's name for a field or link, as one that is valid and that no built-in field has."""
    key = re.sub("[^a-z0-9]+", "_", name).strip("_")
    if key in base_model(prefix).fields() or not key[:1].isalpha():
        return f"luria_{key}"
    return key


def _candidate_names(luria: LuriaRecord, prefix: str, pages: list[Page]) -> list[str]:
    """The names that luria declares or the pages use, but for those that already have a place."""
    placed = {*KEYS_OF_ANY_ENTRY, *luria.references(prefix)}
    if prefix == WORK.prefix:
        placed.update(KEYS_OF_A_WORK)
    names = [name for name, spec in luria.specs(prefix, "fields").items() if "derive" not in spec]
    names += texts_in(luria.kinds[prefix].get("requires"))
    for group in luria.specs(prefix, "field_groups").values():
        names += texts_in(group.get("fields"))
    # Patterns may ask for a status before any entry has one.
    if prefix in luria.schemes and luria.vocabulary(prefix, "status"):
        names.append("status")
    for page in pages:
        names.extend(page.text.front)
    return [name for name in dict.fromkeys(map(str.lower, names)) if name not in placed]


def _flattened(values: list[Any]) -> list[Any]:
    elements: list[Any] = []
    for value in values:
        elements.extend(as_list(value))
    return elements


def _type_and_values(
    luria: LuriaRecord, prefix: str, name: str, texts: list[str], guesses: list[str]
) -> dict[str, Any]:
    """The part of a declaration that says what the field holds: words of a list, prose, or text."""
    words = _allowed_words(luria, prefix, name, texts, guesses)
    if not words:
        if any(_is_prose(text) for text in texts):
            return {"type": "prose"}
        return {}

    declaration = {"values": words}
    if _is_work_status(prefix, name):
        declaration["values"] = [word for word in words if word not in STATUSES]
    if name == "status":
        declaration["retired"] = retiring_statuses(luria, prefix, words, guesses)
    return {key: value for key, value in declaration.items() if value}


def _allowed_words(
    luria: LuriaRecord, prefix: str, name: str, texts: list[str], guesses: list[str]
) -> list[str]:
    """None, for a field that may hold any text. A word that is in use is always allowed."""
    vocabulary = [word.strip().lower() for word in luria.vocabulary(prefix, name)]
    is_open = luria.specs(prefix, "fields").get(name, {}).get("closed") is False
    if name != "status" and (is_open or not vocabulary):
        return []
    in_use = dict.fromkeys(text.strip().lower() for text in texts)
    unlisted = [word for word in in_use if word not in vocabulary]
    if vocabulary and unlisted and not is_open:
        guesses.append(f"{prefix}.{name} may be {listing(unlisted, 'or')} too, since it is in use")
    if name == "status" and not vocabulary:
        unlisted += _statuses_named(luria, prefix)
    return list(dict.fromkeys(vocabulary + unlisted))


def _statuses_named(luria: LuriaRecord, prefix: str) -> list[str]:
    """Those that the scheme's own rules speak of, whether or not an entry has them yet."""
    statuses = texts_in(luria.kinds[prefix].get("retires_on"))
    for spec in (luria.specs(prefix, "fields") | luria.specs(prefix, "references")).values():
        for condition in (spec.get("required_when"), spec.get("forbidden_when")):
            if isinstance(condition, dict):
                statuses += texts_in(condition.get("status"))
    return [status.lower() for status in statuses]


def _is_prose(text: str) -> bool:
    has_link = "](" in text
    return has_link or len(text) > _LONGEST_PLAIN_TEXT


def _is_work_status(prefix: str, name: str) -> bool:
    """A work has a built-in `status`, to which luria's statuses are added."""
    return prefix == WORK.prefix and name == "status"


def _move_value(page: Page, name: str, key: str) -> None:
    if name == "status":
        # It also stays in the front matter, where it gives a note's depth and a work's status.
        page.declared[key] = page.text.front[name]
    else:
        page.declared[key] = page.take(name)
