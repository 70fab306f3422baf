"""Naming each key of luria's configuration that the import does not honour.

The keys are those of luria 1.2, with the few that later records use. In a path, `*` stands for a
name of the owner's choosing.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from record.importing.luria.config import LuriaRecord, as_mapping
from record.text.plain import collapse, listing, printable

_Keys = tuple[str, ...]

_CONDITIONS = "required required_when forbidden_when"
_ADDRESSES = "dir url uris.read"
# The keys that are honoured, under the path that leads to them.
_HONOURED = {
    "": "reliance issue_url",
    "site": "exclude publish source_url",
    "code": "globs",
    "lint": "fail_on mute",
    "vocabularies.*": "terms.*",
    "journals.*": "dir title",
    "patterns.*": "match report title output blurb",
    "chains.*": "scheme relation title output",
    "remotes.*": f"{_ADDRESSES} repo ref uid delim",
    "remotes.*.schemes.*": f"{_ADDRESSES} document anchor",
    "schemes.*": "dir title active retires_on successor alias requires",
    "schemes.*.fields.*": f"{_CONDITIONS} vocabulary many closed default",
    "schemes.*.references.*": f"{_CONDITIONS} scheme converse derived many",
    "schemes.*.field_groups.*": "fields require",
}
_PINS = "pin pin_url uris.*"
# The other keys, under what the report says of them.
_NOT_HONOURED = {
    "these checks have no counterpart here": {
        "": "stale_days load_bearing",
        "lint": "baseline narrow_terms",
        "code": "historical",
        "chains.*": "invariant",
        "remotes.*": f"{_PINS} title_re",
        "remotes.*.schemes.*": _PINS,
        "schemes.*": "titles_generalize uniform_ok uniform_share",
        "schemes.*.fields.*": "unique groups",
        "schemes.*.references.*": "invariant explain group",
        "schemes.*.field_groups.*": "unique",
        "vocabularies.*.terms.*": "primary_for",
    },
    "no field is worked out from another here": {"schemes.*.fields.*": "derive from"},
    "the files that these name are not imported": {"": "views.* fragments.* include_records"},
    "these descriptions have no place here": {
        "vocabularies.*": "label blurb alert",
        "vocabularies.*.terms.*": "label blurb",
        "journals.*": "blurb",
        "chains.*": "blurb",
        "remotes.*": "name",
        "schemes.*": "blurb",
        "schemes.*.fields.*": "label blurb",
        "schemes.*.references.*": "label blurb",
        "schemes.*.field_groups.*": "label blurb",
    },
    "these set up luria's own pages and commands": {
        "": "paths user_agent repair",
        "site": "title base_url icon logo logo_dark theme",
        "lint": "network",
        "journals.*": "output granularity",
        "patterns.*": "facet_by",
        "chains.*": "facet_by sibling",
        "remotes.*": "issue_url",
        "schemes.*": "output render cite allocate axis influence",
    },
}
_UNKNOWN = "these keys are not known"


class Losses:
    """What is left behind, by the reason for it."""

    def __init__(self) -> None:
        self._names_by_reason: dict[str, list[str]] = defaultdict(list)

    def add(self, name: str, reason: str) -> None:
        quoted = f"`{name}`"
        if quoted not in self._names_by_reason[reason]:
            self._names_by_reason[reason].append(quoted)

    def lines(self, already_told: str) -> list[str]:
        """One for each reason, without the names that an earlier import's lines have."""
        lines = []
        for reason, all_names in self._names_by_reason.items():
            names = [name for name in all_names if _on_one_line(name) not in already_told]
            if names:
                line = f"left behind, since {reason}: {listing(names, most=len(names))}"
                lines.append(_on_one_line(line))
        return lines


def add_keys_left_behind(luria: LuriaRecord, losses: Losses) -> None:
    """A key that stands in several places is named once, with `*` for what differs."""
    reasons = dict.fromkeys(_paths(_HONOURED), "")
    for reason, table in _NOT_HONOURED.items():
        reasons |= dict.fromkeys(_paths(table), reason)
    config = {**luria.config, "vocabularies": _with_terms(luria.family("vocabularies"))}

    places = defaultdict(list)
    for general, keys in _keys_in(config, (), (), reasons):
        places[general].append(keys)
    for general, found in places.items():
        reason = reasons.get(general, _UNKNOWN)
        if not reason:
            continue
        if len(found) > 1 and general[-1] != "*":
            found = [general]
        for keys in found:
            losses.add(".".join(keys), reason)


def _on_one_line(text: str) -> str:
    return printable(collapse(text))


def _paths(table: dict[str, str]) -> Iterator[_Keys]:
    for parent, names in table.items():
        for name in names.split():
            yield tuple(f"{parent}.{name}".lstrip(".").split("."))


def _with_terms(vocabularies: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A vocabulary may list its terms directly, and not under `terms`."""
    return {
        name: table if "terms" in table else {"terms": table}
        for name, table in vocabularies.items()
    }


def _keys_in(
    mapping: dict[str, Any], parent: _Keys, typed_parent: _Keys, known: dict[_Keys, str]
) -> Iterator[tuple[_Keys, _Keys]]:
    """Each key beneath which nothing is known: its path with `*` for names, and as it is typed."""
    depth = len(parent)
    below = [path for path in known if len(path) > depth and path[:depth] == parent]
    children = {path[depth] for path in below}
    branches = {path[depth] for path in below if len(path) > depth + 1}
    for key, value in mapping.items():
        step = "*" if key not in children and "*" in children else key
        general = (*parent, step)
        typed = (*typed_parent, key)
        if step in branches:
            yield from _keys_in(as_mapping(value), general, typed, known)
        else:
            yield general, typed
