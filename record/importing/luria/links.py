"""Declaring the links of a luria record, and storing each at one of its ends.

luria may store a link at both ends. A record stores it once, with all that either end says.
"""

import graphlib
import re
from collections import defaultdict
from typing import Any

from record.importing.luria.config import LuriaRecord, Reference
from record.importing.luria.fields import free_field_name
from record.importing.pages.page import Page
from record.model import ids
from record.model.declarations import base_model
from record.model.kinds import NOTE
from record.text.plain import as_list, as_text

# luria does not say which links are dependencies, but these names do.
_DEPENDENCY_NAMES = frozenset(
    (
        "rests_on",
        "source",
        "sources",
        "grounds",
        "depends_on",
        "premises",
        "based_on",
        "evidence",
        "requires",
        "assumes",
        "derived_from",
        "supported_by",
        "integrates",
    )
)

# The ids that each entry links to, by the entry's id.
_Targets = dict[str, list[str]]


class Links:
    def __init__(
        self, luria: LuriaRecord, pages_by_prefix: dict[str, list[Page]], guesses: list[str]
    ) -> None:
        """Takes the links out of every page's front matter. What is guessed joins `guesses`."""
        self._luria = luria
        self._pages_by_prefix = pages_by_prefix
        self._guesses = guesses
        self._prefixes = tuple(dict.fromkeys([*ids.BUILT_IN, *pages_by_prefix]))
        # The targets to store, by the id of the entry that stores them and the link's name.
        self._stored: dict[tuple[str, str], list[str]] = defaultdict(list)
        # What each entry depends on, through the links that have been declared so far.
        self._dependencies: dict[str, set[str]] = {}
        # The id of each imported entry, by that id and by each that it had before.
        self._current_ids: dict[str, str] = {}
        for pages in pages_by_prefix.values():
            for page in pages:
                for entry_id in page.all_ids(self._prefixes):
                    self._current_ids[entry_id] = page.given_id

        for prefix, pages in pages_by_prefix.items():
            for name, reference in luria.references(prefix).items():
                for page in pages:
                    self._take_link(page, name, reference)

    def declare(self, prefix: str) -> dict[str, Any]:
        """The declarations of a scheme's links. Each page's targets go to its `declared`."""
        pages = self._pages_by_prefix[prefix]
        declarations = {}
        for name, reference in self._luria.references(prefix).items():
            # A note's `paper` becomes its built-in `work`.
            is_work_read = prefix == NOTE.prefix and name == "paper"
            if is_work_read or self._is_stored_at_other_end(name, reference):
                continue
            targets = {page.given_id: self._stored[page.given_id, name] for page in pages}
            depends = name in _DEPENDENCY_NAMES and self._add_dependencies(prefix, name, targets)

            if _fits_built_in_link(prefix, name, targets, depends=depends):
                key = name
            else:
                key = free_field_name(prefix, name)
                declarations[key] = self._declaration(prefix, name, targets, depends=depends)
            for page in pages:
                if targets[page.given_id]:
                    page.declared[key] = list(dict.fromkeys(targets[page.given_id]))
        return declarations

    def _take_link(self, page: Page, name: str, reference: Reference) -> None:
        """Takes one link out of the front matter. One that cannot be stored stays, for `extra`."""
        targets = self._read_targets(page, name)
        if targets is None or name == "paper":
            return
        if not self._is_stored_at_other_end(name, reference):
            others = [target for target in targets if target != page.given_id]
            self._stored[page.given_id, name] += others
        elif all(self._can_store(target, reference.converse) for target in targets):
            for target in targets:
                self._stored[target, reference.converse].append(page.given_id)
        else:
            return
        page.take(name)

    def _read_targets(self, page: Page, name: str) -> list[str] | None:
        """The ids under a key of the front matter, or None if it holds anything but ids."""
        targets = []
        for value in as_list(page.text.front.get(name, [])):
            typed = as_text(value).strip("[] ")
            entry_id = ids.entry_id(typed, self._prefixes, remote=True)
            if not entry_id:
                return None
            targets.append(self._current_ids.get(entry_id, entry_id))
        return targets

    def _can_store(self, entry_id: str, name: str) -> bool:
        """Whether this entry is being imported, and its scheme has a link of this name."""
        if entry_id not in self._current_ids:
            return False
        return name in self._luria.references(ids.prefix_of(entry_id))

    def _is_stored_at_other_end(self, name: str, reference: Reference) -> bool:
        if reference.converse == name:
            return False
        converses = []
        for prefix in reference.targets:
            if converse := self._luria.references(prefix).get(reference.converse):
                converses.append(converse)
        if not converses or any(converse.is_derived for converse in converses):
            return False
        if reference.is_derived:
            return True
        return name != _end_to_store(name, reference.converse)

    def _add_dependencies(self, prefix: str, name: str, targets: _Targets) -> bool:
        """Takes the link as a dependency, unless that makes a circle. Returns whether it did."""
        dependencies = dict(self._dependencies)
        for entry_id, linked in targets.items():
            dependencies[entry_id] = dependencies.get(entry_id, set()).union(linked)
        try:
            graphlib.TopologicalSorter(dependencies).prepare()
        except graphlib.CycleError as error:
            circle = " → ".join(error.args[1])
            self._guesses.append(
                f"{prefix}.{name} is not taken as a dependency, since it goes in a circle: {circle}"
            )
            return False
        self._dependencies = dependencies
        self._guesses.append(f"{prefix}.{name} is taken as a dependency, since its name says so")
        return True

    def _declaration(
        self, prefix: str, name: str, targets: _Targets, *, depends: bool
    ) -> dict[str, Any]:
        reference = self._luria.references(prefix)[name]
        key = free_field_name(prefix, name)
        converse = re.sub(r"\W", "_", reference.converse)
        if reference.converse == name:
            converse = key
        # A kind that entries do link to is allowed, even if luria does not declare it.
        linked_kinds = [ids.prefix_of(target) for target in _all_targets(targets)]
        kinds = dict.fromkeys(reference.targets + linked_kinds)
        is_everywhere = all(targets.values())
        declaration = {
            "to": [kind for kind in kinds if kind in self._prefixes],
            "required": reference.is_required and is_everywhere and prefix not in ids.BUILT_IN,
            # A link that is its own converse would make each end depend on the other.
            "depends": depends and converse != key,
            "converse": converse,
        }
        return {setting: value for setting, value in declaration.items() if value}


def _end_to_store(first: str, second: str) -> str:
    """Of a link's two names, the active one, as `extends` is to `extended_by`, else the first."""
    return min(first, second, key=lambda name: (name.endswith("_by"), name))


def _fits_built_in_link(prefix: str, name: str, targets: _Targets, *, depends: bool) -> bool:
    """Whether the kind has a link of this name that means the same and can hold the targets."""
    model = base_model(prefix)
    link = model.link_fields().get(name)
    if not link or link.depends != depends:
        return False
    return not link.to or all(model.KIND.names(target) for target in _all_targets(targets))


def _all_targets(targets: _Targets) -> list[str]:
    linked: set[str] = set()
    for entry_ids in targets.values():
        linked.update(entry_ids)
    return sorted(linked)
