"""Translating luria's patterns and chains.

The notation is the same. But a field may have another name here, and a link is stored at one end.
"""

import re
from typing import Any, NamedTuple

from record.importing.luria.config import LuriaRecord, as_mapping, texts_in
from record.importing.luria.fields import field_key
from record.importing.luria.links import Links
from record.model.declarations import Kinds
from record.model.patterns import PatternError
from record.model.rulenames import is_built_in_rule
from record.text.plain import collapse

_QUOTED = r"""'[^']*'|"[^"]*\""""
_NODE = re.compile(
    rf"""(\(\s*(?P<variable>\w*)\s*(?::\s*(?P<label>\w+))?(?:{_QUOTED}|[^()'"])*\))"""
)
_FIELD_OR_VALUE = re.compile(rf"{_QUOTED}|(?P<before>[{{,]\s*)(?P<field>\w+)")
_HOP = re.compile(r"\s*(?P<left><?)-\[\s*:(?P<names>[\w\s|-]+)(?P<length>\*[^\]]*)?\]->?\s*")


class Translated(NamedTuple):
    """A pattern for record.yaml."""

    # Where luria's configuration has it, for the report.
    source: str
    declaration: dict[str, str]
    # Whether a match fails luria's own check.
    is_an_error: bool = False


class Patterns:
    """Gathers the patterns by their names here. `refused` has why each of the others is none."""

    def __init__(
        self, luria: LuriaRecord, links: Links, link_names: set[str], kinds: Kinds
    ) -> None:
        """`link_names` are those of the record's links, which a pattern cannot have."""
        self._luria = luria
        self._links = links
        self._link_names = link_names
        self._kinds = kinds
        self.by_name: dict[str, Translated] = {}
        self.refused: dict[str, str] = {}
        self._names: dict[str, str] = {}
        for name in luria.section("patterns"):
            self._names[name] = self.free_name(name)

    def translate(self) -> None:
        lint = self._luria.section("lint")
        for name, value in self._luria.section("patterns").items():
            spec = as_mapping(value) or {"match": value}
            source = f"patterns.{name}"
            try:
                declaration = {"match": self._match(str(spec.get("match", "")))}
            except PatternError as error:
                self.refused[source] = str(error)
                continue
            if spec.get("report") and name not in texts_in(lint.get("mute")):
                declaration["warn"] = collapse(str(spec.get("blurb") or f"{_in_words(name)}."))
            if spec.get("output"):
                declaration["title"] = str(spec.get("title") or _in_words(name))
            is_an_error = "warn" in declaration and name in texts_in(lint.get("fail_on"))
            self.by_name[self._names[name]] = Translated(source, declaration, is_an_error)
        for name, chain in self._luria.family("chains").items():
            self._add_chain(name, chain)

    def free_name(self, wanted: str) -> str:
        name = re.sub("[^a-z0-9_]+", "-", wanted.lower()).strip("-")
        taken = {*self._link_names, *self._names.values(), *self.by_name}
        while name in taken or is_built_in_rule(name) or not name[:1].isalpha():
            name = f"own-{name}"
        return name

    def field(self, prefix: str, name: str) -> str:
        """Its name here. Raises PatternError if it is never filled, and so would never match."""
        name = name.lower()
        if "derive" in self._luria.specs(prefix, "fields").get(name, {}):
            raise PatternError(f"{prefix}.{name} is worked out from another field")
        return field_key(prefix, name, self._kinds)

    def hop(self, prefix: str, names: list[str], length: str = "", *, is_left: bool = False) -> str:
        """The arrow for following any of these links or patterns from an entry of one scheme."""
        storages = {name: self._links.storage(prefix, name.lower()) for name in names}
        is_turned = all(storage and storage.is_at_other_end for storage in storages.values())
        keys = []
        for name, storage in storages.items():
            if not storage:
                keys.append(self._names.get(name, name))
            elif storage.is_at_other_end and not is_turned:
                keys.append(self._add_converse(prefix, name))
            else:
                keys += storage.keys
        inside = f"[:{'|'.join(dict.fromkeys(keys))}{length}]"
        if is_left != is_turned:
            return f"<-{inside}-"
        return f"-{inside}->"

    def _add_converse(self, prefix: str, name: str) -> str:
        """One arrow cannot point both ways, so a link that runs against it becomes a pattern."""
        key = f"{prefix}-{name}".lower()
        match = f"(a:{prefix}){self.hop(prefix, [name])}()"
        self.by_name[key] = Translated(f"schemes.{prefix}.references.{name}", {"match": match})
        return key

    def _add_chain(self, name: str, chain: dict[str, Any]) -> None:
        prefix = str(chain.get("scheme", "")).upper()
        # luria sets each step beneath what it builds on, and a tree here grows from the first node.
        arrow = self.hop(prefix, texts_in(chain.get("relation")), is_left=True)
        declaration = {
            "match": f"(a:{prefix}){arrow}(b:{prefix})",
            "title": str(chain.get("title") or _in_words(name)),
        }
        self.by_name[self.free_name(name)] = Translated(f"chains.{name}", declaration)

    def _match(self, text: str) -> str:
        """What is neither a node nor a link stays as it is, for the pattern's check to judge."""
        text = collapse(text)
        nodes = list(_NODE.finditer(text))
        labels = {node["variable"]: node["label"] for node in nodes if node["label"]}
        labels.pop("", None)
        pieces = []
        position = 0
        previous = ""
        for node in nodes:
            label = node["label"] or labels.get(node["variable"], "")
            between = text[position : node.start()]
            if hop := _HOP.fullmatch(between):
                names = [name.strip() for name in hop["names"].split("|")]
                tail = label if hop["left"] else previous
                between = self.hop(tail, names, hop["length"] or "", is_left=bool(hop["left"]))
            pieces += [between, self._node(node[0], label)]
            position = node.end()
            previous = label
        return "".join(pieces) + text[position:]

    def _node(self, text: str, label: str) -> str:
        def renamed(piece: re.Match[str]) -> str:
            if not piece["field"]:
                return piece[0]
            return piece["before"] + self.field(label, piece["field"])

        return _FIELD_OR_VALUE.sub(renamed, text)


def _in_words(name: str) -> str:
    return re.sub("[_-]+", " ", name).capitalize()
