"""How text read from YAML becomes a typed value.

The context of each validation is the prefixes that the record's ids may have.
"""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, ValidationInfo

from record.model import dates, identifiers, ids
from record.model.kinds import ItemKind
from record.model.rulenames import warning_rule
from record.model.traits import Trait, field
from record.text.plain import as_list, did_you_mean, shorten

T = TypeVar("T")
# Gives an id's standard spelling, or None if the text is no such id.
_IdReader = Callable[[str, ids.Prefixes], str | None]
# BibTeX or LaTeX would take any of these as the end of a key, or as a command.
_NOT_IN_A_KEY = ',{}%#\\"~'


def one_of(choices: tuple[str, ...]) -> AfterValidator:
    """Accepts any of these words, in any case."""

    def check(text: str) -> str:
        word = text.strip().lower()
        if word not in choices:
            advice = did_you_mean(word, choices)
            raise ValueError(f"“{shorten(text, 60)}” is not allowed here; {advice}")
        return word

    return AfterValidator(check)


def choice(description: str, choices: tuple[str, ...], traits: Trait, *, default: str = "") -> Any:
    """A field that holds one of some fixed words."""
    info = field(description, traits, default=default, choices=choices)
    info.metadata.append(one_of(choices))
    return info


def lettered(kind: ItemKind) -> AfterValidator:
    """Accepts the id of an item of this kind."""

    def read_id(text: str, _: ids.Prefixes) -> str | None:
        name = ids.item_id(text)
        if name and name.startswith(kind.letter):
            return name
        return None

    return _id_validator(read_id, f"the id of a {kind.name}, such as {kind.letter}1")


def _id_validator(read_id: _IdReader, wanted: str) -> AfterValidator:
    """`wanted` describes the id, for the message about text that is not one."""

    def check(text: str, info: ValidationInfo) -> str:
        standard = read_id(text, info.context or ids.BUILT_IN)
        if standard is not None:
            return standard
        message = f"“{shorten(text, 60)}” is not {wanted}"
        if "," in text or ";" in text:
            message += "; write several as a list, in [brackets] with commas"
        raise ValueError(message)

    return AfterValidator(check)


def _item_id(text: str, _: ids.Prefixes) -> str | None:
    return ids.item_id(text)


def _item_or_entry_id(text: str, prefixes: ids.Prefixes) -> str | None:
    return ids.item_id(text) or ids.entry_id(text, prefixes)


def _list_without_blanks(value: Any) -> Any:
    return [element for element in as_list(value) if element != ""]


def _allowance(key: str, info: ValidationInfo) -> str:
    """A key of `allow`: a rule's name, and perhaps one id."""
    rule, _, subject = key.strip().partition(" ")
    if not subject:
        return warning_rule(rule)
    ref = ids.reference(subject, info.context or ids.BUILT_IN)
    if not ref:
        raise ValueError(
            f"“{shorten(subject, 60)}” is not an id; write the rule alone, or with one id after it"
        )
    return f"{warning_rule(rule)} {ref}"


def _reason(text: str) -> str:
    if not text.strip():
        raise ValueError("a reason is missing; say why the warning is accepted")
    return text


def _citation_key(text: str) -> str:
    key = text.strip()
    if any(character.isspace() or character in _NOT_IN_A_KEY for character in key):
        raise ValueError(f"a citation key holds no space and none of {' '.join(_NOT_IN_A_KEY)}")
    return key


# A list, which may also be typed as a single value.
Many = Annotated[tuple[T, ...], BeforeValidator(_list_without_blanks)]
Date = Annotated[str, AfterValidator(dates.full_date)]
# A day, a month or a year.
PartialDate = Annotated[str, AfterValidator(dates.partial_date)]
EntryId = Annotated[
    str, _id_validator(ids.entry_id, "an id such as LIT-7, NOTE-4, ROW-12 or LIT-vale19")
]
ItemId = Annotated[str, _id_validator(_item_id, "an item of this file, such as B1")]
RowId = Annotated[str, _id_validator(ids.row_id, "a row, such as 12 or ROW-12")]
Reference = Annotated[
    str, _id_validator(ids.reference, "a reference such as LIT-7, NOTE-4.C1 or C1")
]
# Something in the same file: an item, or the entry itself.
OwnName = Annotated[
    str,
    _id_validator(_item_or_entry_id, "an item of this file, such as C1, nor the entry's own id"),
]
ContributorName = Annotated[str, AfterValidator(str.strip)]
Doi = Annotated[str, AfterValidator(identifiers.doi)]
Arxiv = Annotated[str, AfterValidator(identifiers.arxiv)]
Pmid = Annotated[str, AfterValidator(identifiers.pmid)]
CitationKey = Annotated[str, AfterValidator(_citation_key)]
# A key of `allow`, and its value.
Allowance = Annotated[str, AfterValidator(_allowance)]
Reason = Annotated[str, AfterValidator(_reason)]
