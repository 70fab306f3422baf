"""The contents of record.yaml."""

from typing import Annotated

from pydantic import AfterValidator

from record.model import ids
from record.model.base import Model
from record.model.fields import one_of, warning_rule
from record.model.identifiers import is_web_address
from record.model.traits import field
from record.model.vocabulary import FORMAT, LEVELS


def _prefix(text: str) -> str:
    prefix = text.strip().upper()
    if not (prefix.isascii() and prefix.isalnum() and prefix[0].isalpha()) or prefix in ids.BUILT_IN:
        raise ValueError("a remote's prefix is letters and digits, such as ANTH, and is not LIT, NOTE or ROW")
    return prefix


def _address(text: str) -> str:
    if not is_web_address(text.strip()):
        raise ValueError("a remote is a web address, such as https://example.org/{id}.html")
    return text.strip()


def _format(number: int) -> int:
    if number < 1:
        raise ValueError(f"there is no format {number}; write {FORMAT}")
    return number


class Settings(Model):
    """The settings of a record. Their file, record.yaml, marks its root."""

    format: Annotated[int, AfterValidator(_format)] = field("The version of the file format.", default=FORMAT)
    title: str = field("The record's name.", default="Literature record")
    remotes: dict[Annotated[str, AfterValidator(_prefix)], Annotated[str, AfterValidator(_address)]] = field(
        "Other records: an id's prefix, and a web address in which {id} stands for the rest of the id.", default={}
    )
    rules: dict[Annotated[str, AfterValidator(warning_rule)], Annotated[str, one_of(LEVELS)]] = field(
        "error, warning or off, for any rule that is a warning by default.", default={}
    )
    macros: str = field("A LaTeX preamble of \\def and \\newcommand lines, for every entry.")

    def remote_url(self, ref: str) -> str:
        prefix, _, local = ids.entry_of(ref).partition("-")
        return self.remotes.get(prefix, "").replace("{id}", local)
