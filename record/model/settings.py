"""The contents of record.yaml."""

from functools import cached_property
from typing import Annotated

from pydantic import AfterValidator

from record.model import ids
from record.model.base import Model
from record.model.declarations import KindDeclaration, MayBeEmpty, Prefix
from record.model.fields import Many, one_of, warning_rule
from record.model.traits import field
from record.model.vocabulary import FORMAT, LEVELS
from record.text.plain import is_web_address


def _prefix(text: str) -> str:
    prefix = text.strip().upper()
    if (
        not (prefix.isascii() and prefix.isalnum() and prefix[0].isalpha())
        or prefix in ids.BUILT_IN
    ):
        raise ValueError(
            "a remote's prefix is letters and digits, such as ANTH, and is not LIT, NOTE or ROW"
        )
    return prefix


def _address(text: str) -> str:
    if not is_web_address(text.strip()):
        raise ValueError("a remote is a web address, such as https://example.org/{id}.html")
    return text.strip()


def _format(number: int) -> int:
    if number < 1:
        raise ValueError(f"there is no format {number}; write {FORMAT}")
    return number


class Contributor(Model):
    """A person or an agent who writes in the record."""

    name: str = field("How to show them.")
    email: str = field("Their address in git, by which a command knows who is writing.")
    agent: bool = field(
        "True for an AI agent, whose work is unchecked until a person signs it off.", default=False
    )


def _distinct(contributors: dict[str, Contributor]) -> dict[str, Contributor]:
    if len({name.casefold() for name in contributors}) < len(contributors):
        raise ValueError("two contributors differ only in letter case; rename one")
    return contributors


# A name with nothing after it is a person.
_Listed = Annotated[Contributor, MayBeEmpty]


class Settings(Model):
    """The settings of a record. Their file, record.yaml, marks its root."""

    format: Annotated[int, AfterValidator(_format)] = field(
        "The version of the file format.", default=FORMAT
    )
    title: str = field("The record's name.", default="Literature record")
    remotes: dict[
        Annotated[str, AfterValidator(_prefix)], Annotated[str, AfterValidator(_address)]
    ] = field(
        "Other records: an id's prefix, and a web address in which {id} stands for the rest of the id.",
        default={},
    )
    rules: dict[Annotated[str, AfterValidator(warning_rule)], Annotated[str, one_of(LEVELS)]] = (
        field("error, warning or off, for any rule that is a warning by default.", default={})
    )
    macros: str = field("A LaTeX preamble of \\def and \\newcommand lines, for every entry.")
    tags: Many[str] = field("If given, any other tag is a warning.", default=())
    kinds: dict[Prefix, Annotated[KindDeclaration, MayBeEmpty]] = field(
        "Kinds of entry of your own, by the prefix of their ids; and more fields and links for LIT, NOTE and ROW.",
        default={},
    )
    contributors: Annotated[dict[str, _Listed], AfterValidator(_distinct)] = field(
        "Who writes here, each under the short name that `by` gives.", default={}
    )

    @cached_property
    def _by_folded_name(self) -> dict[str, str]:
        return {name.casefold(): name for name in self.contributors}

    @cached_property
    def has_agents(self) -> bool:
        return any(one.agent for one in self.contributors.values())

    def contributor_named(self, by: str) -> str:
        """As record.yaml spells it, or nothing."""
        return self._by_folded_name.get(by.strip().casefold(), "")

    def is_agent(self, by: str) -> bool:
        return bool(name := self.contributor_named(by)) and self.contributors[name].agent

    def remote_url(self, ref: str) -> str:
        prefix, _, local = ids.entry_of(ref).partition("-")
        return self.remotes.get(prefix, "").replace("{id}", local)
