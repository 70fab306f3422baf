"""Turning what a scheme demands of its entries into patterns that match those that fall short."""

from itertools import combinations
from typing import Any

from record.importing.luria.config import LuriaRecord, as_mapping, texts_in
from record.importing.luria.links import Links
from record.importing.luria.patterns import Patterns, Translated
from record.model.kinds import NOTE
from record.model.patterns import PatternError
from record.text.plain import listing


class Requirements:
    """Those of one scheme. Each fails luria's check, and so is an error here."""

    def __init__(self, luria: LuriaRecord, prefix: str, links: Links, patterns: Patterns) -> None:
        self._luria = luria
        self._prefix = prefix
        self._links = links
        self._patterns = patterns
        # The key of luria's configuration that is being translated.
        self._source = ""

    def add(self, kind: dict[str, Any]) -> None:
        """`kind` is the scheme's declaration here, whose `required` needs no pattern."""
        declared = kind.get("fields", {}) | kind.get("links", {})
        required = {key for key, declaration in declared.items() if declaration.get("required")}
        if self._prefix == NOTE.prefix:
            required.add("paper")
        for group, name, spec in self._specs():
            self._source = f"schemes.{self._prefix}.{group}.{name}"
            try:
                if group == "field_groups":
                    self._add_group(name, spec)
                    continue
                is_required = spec.get("required", group == "references") is True
                if is_required and name not in required and not spec.get("derived"):
                    self._add_missing(f"needs-{name}", [name])
                self._add_conditions(name, spec)
            except PatternError as error:
                self._patterns.refused[self._source] = str(error)

    def _specs(self) -> list[tuple[str, str, dict[str, Any]]]:
        specs: list[tuple[str, str, dict[str, Any]]] = []
        for name in texts_in(self._luria.schemes[self._prefix].get("requires")):
            specs.append(("requires", name.lower(), {"required": True}))
        for group in ("fields", "references", "field_groups"):
            for name, spec in self._luria.specs(self._prefix, group).items():
                specs.append((group, name, spec))
        return specs

    def _add_conditions(self, name: str, spec: dict[str, Any]) -> None:
        """A pattern has no OR, so each value of a condition gets its own."""
        for field, values in as_mapping(spec.get("required_when")).items():
            for value in texts_in(values):
                self._add_missing(f"{value}-needs-{name}", [name], when=(field, value))
        for field, values in as_mapping(spec.get("forbidden_when")).items():
            for value in texts_in(values):
                self._add_present(f"{value}-has-{name}", [name], when=(field, value))

    def _add_group(self, name: str, spec: dict[str, Any]) -> None:
        fields = [field.lower() for field in texts_in(spec.get("fields"))]
        rule = spec.get("require", "at-least-one")
        if rule != "at-most-one":
            self._add_missing(f"needs-{name}", fields)
        if rule != "at-least-one":
            for first, second in combinations(fields, 2):
                self._add_present(f"has-{first}-and-{second}", [first, second])

    def _add_missing(
        self, rule: str, names: list[str], when: tuple[str, str] | None = None
    ) -> None:
        """Matches an entry that has none of these."""
        conditions = []
        for name in names:
            storage = self._links.storage(self._prefix, name)
            if storage and (storage.is_at_other_end or storage.holds_both_ways):
                conditions.append(f"NOT (a){self._patterns.hop(self._prefix, [name])}()")
            else:
                conditions.append(f"a.{self._key(name)} IS NULL")
            if storage and storage.remote_key:
                conditions.append(f"a.{storage.remote_key} IS NULL")
        problem = f"needs {_listed(names, 'or')}"
        self._add(rule, problem, when, path="", conditions=conditions)

    def _add_present(
        self, rule: str, names: list[str], when: tuple[str, str] | None = None
    ) -> None:
        """Matches an entry that has all of these."""
        path = ""
        conditions = []
        for name in names:
            storage = self._links.storage(self._prefix, name)
            if not storage or not (storage.is_at_other_end or storage.holds_both_ways):
                conditions.append(f"a.{self._key(name)} IS NOT NULL")
            elif path:
                raise PatternError("two of its links are stored at their other ends")
            else:
                path = f"{self._patterns.hop(self._prefix, [name])}()"
        problem = f"may not have {_listed(names, 'with')}"
        self._add(rule, problem, when, path=path, conditions=conditions)

    def _key(self, name: str) -> str:
        storage = self._links.storage(self._prefix, name)
        if storage and name != "paper":
            return storage.keys[0]
        return self._patterns.field(self._prefix, name)

    def _add(
        self,
        rule: str,
        problem: str,
        when: tuple[str, str] | None,
        *,
        path: str,
        conditions: list[str],
    ) -> None:
        node = f"(a:{self._prefix})"
        warning = f"An entry of this kind {problem}."
        if when:
            field, value = when
            quoted = f'"{value}"' if "'" in value else f"'{value}'"
            node = f"(a:{self._prefix} {{{self._key(field.lower())}: {quoted}}})"
            warning = f"An entry whose {field} is {value.lower()} {problem}."
        match = node + path
        if conditions:
            match += f" WHERE {' AND '.join(conditions)}"
        name = self._patterns.free_name(f"{self._prefix}-{rule}".replace("_", "-"))
        declaration = {"match": match, "warn": warning}
        self._patterns.by_name[name] = Translated(self._source, declaration, is_an_error=True)


def _listed(names: list[str], last: str) -> str:
    return listing([f"`{name}`" for name in names], last)
