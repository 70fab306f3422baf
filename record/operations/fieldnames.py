"""Fields that have the name of one of `new`'s own arguments, such as `format` or `kind`."""

from collections.abc import Collection, Mapping
from typing import Any

from record.model.base import FieldSpec
from record.model.errors import UsageError, argument

# The arguments that `new` has in any front end, besides those that are keys of every entry.
OWN_ARGUMENTS = ("kind", "target", "ready", "cite", "format", "dry_run", "help")
_PREFIX = "field_"


def unambiguous_name(field: str, fields: Collection[str]) -> str:
    """The name by which `new` is sure to take a value for this one of the fields."""
    if field not in OWN_ARGUMENTS:
        return field
    name = _PREFIX + field
    while name in fields:
        name = _PREFIX + name
    return name


def by_field(given: Mapping[str, Any], fields: Collection[str]) -> dict[str, Any]:
    """The same values, each under the real name of its field."""
    values = dict(given)
    for field in OWN_ARGUMENTS:
        name = unambiguous_name(field, fields)
        if field not in fields or name not in values:
            continue
        if field in values:
            raise UsageError(f"give {argument(field)} or {argument(name)}, not both", field=field)
        values[field] = values.pop(name)
    return values


def refuse_ambiguous(
    own_arguments: Mapping[str, Any], fields: Mapping[str, FieldSpec], values: Mapping[str, Any]
) -> None:
    """A value that may have been meant for a field is not taken as `new`'s own in silence."""
    for field, value in own_arguments.items():
        if field in fields and field not in values and _may_be_for(fields[field], value):
            name = argument(unambiguous_name(field, fields))
            raise UsageError(
                f"`new` has a {argument(field)} of its own, and this kind has a field of that "
                f"name; give the field's value as {name}, or an empty {name} for none",
                field=field,
            )


def _may_be_for(spec: FieldSpec, value: Any) -> bool:
    if value is None or value is False or value == "":
        return False
    if spec.name == "ready" and value is True:
        # A bare switch is no value for a field of text.
        return spec.is_flag
    if spec.name == "format" and spec.choices:
        return value in spec.choices
    return True
