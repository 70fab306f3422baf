"""Filling in luria's templates, such as LIT-{authors[0]}-{published:.4}-{number:03d}."""

import re
from collections.abc import Mapping
from typing import Any

# Python's own `format` would also follow attributes, and pad to any width that it is asked for.
_PLACE = re.compile(r"\{(?P<name>\w+)(?:\[(?P<index>\d{1,3})\])?(?::(?P<spec>\.?\d{0,2}[ds]?))?\}")


def filled_in(template: str, values: Mapping[str, Any]) -> str:
    """Empty if the template asks for something that the values cannot give."""

    def fill(place: re.Match[str]) -> str:
        value = values[place["name"]]
        if place["index"]:
            value = value[int(place["index"])]
        return format(value, place["spec"] or "")

    if "{" in _PLACE.sub("", template):
        return ""
    try:
        return _PLACE.sub(fill, template)
    except (LookupError, TypeError, ValueError):
        return ""
