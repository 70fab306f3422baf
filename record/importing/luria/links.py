"""Declaring the links of a luria record, and storing each at one of its ends.

luria may store a link at both ends. A record stores it once, with all that either end says.
"""

import graphlib
import re
from collections import defaultdict
from typing import Any, NamedTuple

from record.importing.luria.config import LuriaRecord, Reference, texts_in
from record.importing.luria.fields import free_field_name
from record.importing.pages.fields import KEYS_OF_A_WORK, KEYS_OF_ANY_ENTRY
from record.importing.pages.page import Page
from record.model import ids
from record.model.declarations import READINGS, Kinds, base_model
from record.model.kinds import NOTE, WORK
from record.text.plain import as_list, as_text, listing

# Where the configuration has no `reliance` to say which links are dependencies, these names do.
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

_CODE = re.compile(r"[A-Z]+-(?:\d+|tmp\w+)")

# The ids that each entry links to, by the entry's id.
_Targets = dict[str, list[str]]


class Storage(NamedTuple):
    """Where a record keeps one of luria's links."""

    # Its names here. At the other end, each kind may have its own.
    keys: list[str]
    is_at_other_end: bool = False
    holds_both_ways: bool = False
    # The link that holds its targets in other records, which cannot store their end of it.
    remote_key: str = ""


class Links:
    def __init__(
        self,
        luria: LuriaRecord,
        pages_by_prefix: dict[str, list[Page]],
        already_declared: Kinds,
        guesses: list[str],
    ) -> None:
        """Takes the links out of every page's front matter. What is guessed joins `guesses`."""
        self._luria = luria
        self._pages_by_prefix = pages_by_prefix
        self._already_declared = already_declared
        self._guesses = guesses
        self._dependency_names = _DEPENDENCY_NAMES
        if "reliance" in luria.config:
            relied_on = map(str.lower, texts_in(luria.config["reliance"]))
            self._dependency_names = frozenset(("source", *relied_on))
        # The name here of each link that has been declared, by its scheme and its name in luria.
        self._keys = {(NOTE.prefix, "paper"): "reads"}
        self._prefixes = tuple(dict.fromkeys([*ids.BUILT_IN, *pages_by_prefix]))
        # The targets to store, by the id of the entry that stores them and the link's name.
        self._stored: dict[tuple[str, str], list[str]] = defaultdict(list)
        # What each entry depends on, through the links that have been declared so far.
        self.dependencies: dict[str, set[str]] = {}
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
        declarations: dict[str, Any] = {}
        for name in self._luria.references(prefix):
            # A note's `paper` becomes its built-in `work`.
            is_work_read = prefix == NOTE.prefix and name == "paper"
            if is_work_read:
                continue
            if self._is_stored_at_other_end(prefix, name):
                declarations |= self._declare_remote_targets(prefix, name)
                continue
            targets = {page.given_id: self._stored[page.given_id, name] for page in pages}
            depends = name in self._dependency_names and self._add_dependencies(
                prefix, name, targets
            )

            if self._goes_to_built_in_link(prefix, name, targets, depends=depends):
                key = name
            else:
                key = free_field_name(prefix, name)
                declarations[key] = self._declaration(prefix, name, targets, depends=depends)
            self._keys[prefix, name] = key
            for page in pages:
                if targets[page.given_id]:
                    page.declared[key] = list(dict.fromkeys(targets[page.given_id]))
        return declarations

    def storage(self, prefix: str, name: str) -> Storage | None:
        """None if the scheme has no such link. Call it once every scheme is declared."""
        reference = self._luria.references(prefix).get(name)
        if (prefix, name) in self._keys:
            holds_both_ways = reference is not None and reference.converse == name
            return Storage([self._keys[prefix, name]], holds_both_ways=holds_both_ways)
        if not reference:
            return None
        ends = [(target, reference.converse) for target in reference.targets]
        keys = dict.fromkeys(self._keys[end] for end in ends if end in self._keys)
        remote_key = self._keys.get((prefix, _elsewhere(name)), "")
        return Storage(list(keys), is_at_other_end=True, remote_key=remote_key)

    def _declare_remote_targets(self, prefix: str, name: str) -> dict[str, Any]:
        """A link for the targets in other records, if luria allows any or an entry has any."""
        key = free_field_name(prefix, _elsewhere(name))
        schemes = texts_in(self._luria.specs(prefix, "references").get(name, {}).get("scheme"))
        is_needed = any(scheme.upper() not in self._prefixes for scheme in schemes)
        for page in self._pages_by_prefix[prefix]:
            if targets := self._stored[page.given_id, _elsewhere(name)]:
                page.declared[key] = targets
                is_needed = True
        if not is_needed:
            return {}
        self._keys[prefix, _elsewhere(name)] = key
        return {key: {"depends": False}}

    def _take_link(self, page: Page, name: str, reference: Reference) -> None:
        """Takes one link out of the front matter. What cannot be stored stays, for `extra`."""
        targets = self._read_targets(page, name)
        prefix = ids.prefix_of(page.given_id)
        if prefix == NOTE.prefix and name == "paper":
            return
        if targets is None:
            page.guesses.append(f"`{name}` holds more than ids that are known here, so is no link")
            return
        page.take(name)
        if not self._is_stored_at_other_end(prefix, name):
            others = [target for target in targets if target != page.given_id]
            self._stored[page.given_id, name] += others
            return
        left_over = []
        for target in targets:
            if ids.is_remote(target):
                self._stored[page.given_id, _elsewhere(name)].append(target)
            elif self._can_store(target, reference.converse):
                self._stored[target, reference.converse].append(page.given_id)
            else:
                left_over.append(target)
        if left_over:
            page.text.front[name] = left_over
            page.guesses.append(
                f"`{name}` is no link to {listing(left_over)}, since it is stored at that end, "
                f"and this import has no such entry with `{reference.converse}`"
            )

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
        """Whether it is being imported, and has a link of this name."""
        if entry_id not in self._current_ids:
            return False
        return name in self._luria.references(ids.prefix_of(entry_id))

    def _is_stored_at_other_end(self, prefix: str, name: str) -> bool:
        reference = self._luria.references(prefix)[name]
        if reference.converse == name:
            return False
        other_ends = []
        for target in reference.targets:
            if reference.converse in self._luria.references(target):
                other_ends.append(self._rank(target, reference.converse))
        return bool(other_ends) and min(other_ends) < self._rank(prefix, name)

    def _rank(self, prefix: str, name: str) -> tuple[bool, bool, bool, bool, str]:
        """Of a link's two ends, the one that sorts first is stored.

        That is the one that an earlier import chose, else the one that depends, else the one that
        luria has people write, else the active one, as `extends` is to `extended_by`.
        """
        kind = self._already_declared.get(prefix)
        is_declared = kind is not None and free_field_name(prefix, name) in kind.links
        depends = name in self._dependency_names
        is_derived = self._luria.references(prefix)[name].is_derived
        return not is_declared, not depends, is_derived, name.endswith("_by"), name

    def _add_dependencies(self, prefix: str, name: str, targets: _Targets) -> bool:
        """Takes the link as a dependency, unless that makes a circle. Returns whether it did."""
        dependencies = dict(self.dependencies)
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
        self.dependencies = dependencies
        if "reliance" not in self._luria.config and name != "source":
            self._guesses.append(f"`{name}` is taken as a dependency, since its name says so")
        return True

    def _goes_to_built_in_link(
        self, prefix: str, name: str, targets: _Targets, *, depends: bool
    ) -> bool:
        """A built-in dependency on a work is not reached by an error in its readings."""
        kind = self._already_declared.get(prefix)
        if kind and free_field_name(prefix, name) in kind.links:
            return False
        may_name_a_work = WORK.prefix in self._luria.references(prefix)[name].targets
        # An earlier import's links stay where they are, since moving one is a correction.
        if depends and may_name_a_work and not kind:
            return False
        return _fits_built_in_link(prefix, name, targets, depends=depends)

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
        # A link that is its own converse would make each end depend on the other.
        depends = depends and converse != key
        declaration = {
            "to": [kind for kind in kinds if kind in self._prefixes],
            "required": reference.is_required and is_everywhere and prefix not in ids.BUILT_IN,
            "depends": READINGS if depends and WORK.prefix in kinds else depends,
            "converse": converse,
        }
        return {setting: value for setting, value in declaration.items() if value}


def add_undeclared_references(
    luria: LuriaRecord, prefix: str, pages: list[Page], already_declared: Kinds
) -> None:
    """A key that holds nothing but ids is a link. Older versions of luria declare none."""
    placed = {*KEYS_OF_ANY_ENTRY, *luria.specs(prefix, "fields")}
    if prefix == WORK.prefix:
        placed.update(KEYS_OF_A_WORK)
    kind = already_declared.get(prefix)
    prefixes = tuple(luria.prefixes)
    values_by_name: dict[str, list[Any]] = defaultdict(list)
    for page in pages:
        for name, value in page.text.front.items():
            values_by_name[name] += as_list(value)
    for name, values in values_by_name.items():
        is_a_field = kind is not None and free_field_name(prefix, name) in kind.own_fields
        if name in placed or is_a_field:
            continue
        if all(_is_a_numbered_id(as_text(value), prefixes) for value in values):
            luria.references(prefix).setdefault(name, Reference([], converse=""))


def _is_a_numbered_id(text: str, prefixes: ids.Prefixes) -> bool:
    """Words such as "note-taking" would pass for an id too."""
    return bool(_CODE.fullmatch(text) and ids.entry_id(text, prefixes))


def _elsewhere(name: str) -> str:
    return f"{name}_elsewhere"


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
