"""The contents of record.yaml."""

import re
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Annotated

from pydantic import AfterValidator

from record.model import ids
from record.model.base import Model
from record.model.declarations import KindDeclaration, MayBeEmpty, Prefix
from record.model.fields import Many, one_of
from record.model.patterns import PATTERN_NAME, PatternDeclaration
from record.model.rulenames import is_built_in_rule, warning_rule
from record.model.traits import field
from record.model.vocabulary import FORMAT, LEVELS
from record.text.plain import is_web_address


class Contributor(Model):
    """A person or an agent who writes in the record."""

    name: str = field("How to show them.")
    email: str = field("Their address in git, by which a command knows who is writing.")
    agent: bool = field(
        "True for an AI agent, whose work is unchecked until a person signs it off.", default=False
    )


# A remote's prefix, perhaps with that of one of its kinds: ANTH, or ANTH-THEORY.
_REMOTE_KEY = re.compile(r"(?P<remote>[A-Z][A-Z0-9]*)(?:-[A-Z]+)?")
# In a remote's address, {number}, or {number:03} for one with leading zeros.
_NUMBER_IN_AN_ADDRESS = re.compile(r"\{number(?::0(?P<digits>\d)d?)?\}")


def _remote_prefix(text: str) -> str:
    prefix = text.strip().upper()
    match = _REMOTE_KEY.fullmatch(prefix)
    if not match or match["remote"] in ids.BUILT_IN:
        raise ValueError(
            "a remote's prefix is letters and digits, such as ANTH, and is not LIT, NOTE or ROW"
        )
    return prefix


def _remote_address(text: str) -> str:
    address = text.strip()
    if not is_web_address(address):
        raise ValueError("a remote is a web address, such as https://example.org/{id}.html")
    return address


def _format_number(number: int) -> int:
    if number < 1:
        raise ValueError(f"there is no format {number}; write {FORMAT}")
    return number


def _distinct_names(contributors: dict[str, Contributor]) -> dict[str, Contributor]:
    """A `by` is matched without regard to case."""
    folded_names = {name.casefold() for name in contributors}
    if len(folded_names) < len(contributors):
        raise ValueError("two contributors differ only in letter case; rename one")
    return contributors


def _pattern_name(name: str) -> str:
    if not PATTERN_NAME.fullmatch(name):
        raise ValueError(
            "a pattern's name is lower-case letters, digits, hyphens and underscores, "
            "such as firm-on-loose"
        )
    if is_built_in_rule(name):
        raise ValueError(f"that is the name of a built-in rule; choose another, such as own-{name}")
    return name


def _glob_in_the_record(text: str) -> str:
    # This kind of path knows both separators, and drives.
    path = PureWindowsPath(text.strip())
    if path.anchor or ".." in path.parts or not path.parts:
        raise ValueError("write a path inside the record, from its root, such as docs/**/*.md")
    return path.as_posix()


_PatternName = Annotated[str, AfterValidator(_pattern_name)]
_Glob = Annotated[str, AfterValidator(_glob_in_the_record)]
_FormatNumber = Annotated[int, AfterValidator(_format_number)]
_RemotePrefix = Annotated[str, AfterValidator(_remote_prefix)]
_RemoteAddress = Annotated[str, AfterValidator(_remote_address)]
_RuleName = Annotated[str, AfterValidator(warning_rule)]
_Level = Annotated[str, one_of(LEVELS)]
# A prefix with nothing after it is a kind with no fields of its own.
_Kind = Annotated[KindDeclaration, MayBeEmpty]
# A name with nothing after it is a person.
_Contributor = Annotated[Contributor, MayBeEmpty]
_Contributors = Annotated[dict[str, _Contributor], AfterValidator(_distinct_names)]


class Settings(Model):
    """The settings of a record. Their file, record.yaml, marks its root."""

    format: _FormatNumber = field("The version of the file format.", default=FORMAT)
    title: str = field("The record's name.", default="Literature record")
    remotes: dict[_RemotePrefix, _RemoteAddress] = field(
        "Other records: an id's prefix, and a web address in which {id} stands for the rest of "
        "the id, or {prefix} and {number:03} for its two halves. A key such as ANTH-THEORY gives "
        "one kind an address of its own.",
        default={},
    )
    rules: dict[_RuleName, _Level] = field(
        "error, warning or off, for any rule that is a warning by default, or pattern that warns.",
        default={},
    )
    macros: str = field("A LaTeX preamble of \\def and \\newcommand lines, for every entry.")
    tags: Many[str] = field("If given, any other tag is a warning.", default=())
    kinds: dict[Prefix, _Kind] = field(
        "Kinds of entry of your own, by the prefix of their ids; and more fields and links for "
        "LIT, NOTE and ROW.",
        default={},
    )
    patterns: dict[_PatternName, PatternDeclaration] = field(
        "Rules, pages and queries of your own, by name.", default={}
    )
    mentions_in: Many[_Glob] = field(
        "Other files whose ids are checked too, such as docs/**/*.md.", default=()
    )
    unpublished: Many[str] = field(
        "What the site leaves out: entries by their ids, and whole kinds by their prefixes.",
        default=(),
    )
    contributors: _Contributors = field(
        "Who writes here, each under the short name that `by` gives.", default={}
    )

    @cached_property
    def _by_folded_name(self) -> dict[str, str]:
        return {name.casefold(): name for name in self.contributors}

    @cached_property
    def has_agents(self) -> bool:
        return any(contributor.agent for contributor in self.contributors.values())

    @property
    def pattern_texts(self) -> dict[str, str]:
        return {name: pattern.match for name, pattern in self.patterns.items()}

    @cached_property
    def own_rules(self) -> list[str]:
        """The names of the patterns that warn."""
        return [name for name, pattern in self.patterns.items() if pattern.warn]

    def contributor_named(self, by: str) -> str:
        """The name as record.yaml spells it, or nothing if it is not there."""
        return self._by_folded_name.get(by.strip().casefold(), "")

    def is_agent(self, by: str) -> bool:
        name = self.contributor_named(by)
        if not name:
            return False
        return self.contributors[name].agent

    def remote_url(self, ref: str) -> str:
        """The address of an entry in another record, or nothing if that record is not declared."""
        remote, _, local_id = ids.entry_of(ref).partition("-")
        prefix, _, number = local_id.partition("-")
        address = self.remotes.get(f"{remote}-{prefix}") or self.remotes.get(remote, "")
        address = address.replace("{id}", local_id).replace("{prefix}", prefix)
        return _NUMBER_IN_AN_ADDRESS.sub(lambda at: number.zfill(int(at["digits"] or 0)), address)
