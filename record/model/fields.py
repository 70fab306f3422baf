"""How text read from YAML becomes a typed value. The context of validation is the record's prefixes."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, ValidationInfo

from record.model import dates, identifiers, ids
from record.model.kinds import ItemKind
from record.model.traits import Trait, field
from record.model.vocabulary import ERROR_RULES, WARNING_RULES
from record.text.plain import as_list, did_you_mean, shorten

T = TypeVar("T")


def one_of(choices: tuple[str, ...]) -> AfterValidator:
    def check(text: str) -> str:
        word = text.strip().lower()
        if word not in choices:
            raise ValueError(
                f"“{shorten(text, 60)}” is not allowed here; {did_you_mean(word, choices)}"
            )
        return word

    return AfterValidator(check)


def choice(description: str, choices: tuple[str, ...], traits: Trait, *, default: str = "") -> Any:
    """A field that holds one of some fixed words."""
    info = field(description, traits, default=default, choices=choices)
    info.metadata.append(one_of(choices))
    return info


def _spelled(standardise: Callable[[str, ids.Prefixes], str | None], wanted: str) -> AfterValidator:
    def check(text: str, info: ValidationInfo) -> str:
        standard = standardise(text, info.context or ids.BUILT_IN)
        if standard is None:
            cure = (
                "write several as a list, in [brackets] with commas"
                if "," in text or ";" in text
                else ""
            )
            raise ValueError(
                f"“{shorten(text, 60)}” is not {wanted}" + (f"; {cure}" if cure else "")
            )
        return standard

    return AfterValidator(check)


def lettered(kind: ItemKind) -> AfterValidator:
    def standardise(text: str, _: ids.Prefixes) -> str | None:
        name = ids.item_id(text)
        return name if name and name.startswith(kind.letter) else None

    return _spelled(standardise, f"the id of a {kind.name}, such as {kind.letter}1")


def _own_name(text: str, prefixes: ids.Prefixes) -> str | None:
    return ids.item_id(text) or ids.entry_id(text, prefixes)


def _filled_list(value: Any) -> Any:
    return [element for element in as_list(value) if element != ""]


def warning_rule(name: str) -> str:
    name = name.strip().lower()
    if name in ERROR_RULES:
        raise ValueError(f"{name} is always an error; only a warning can be changed or allowed")
    if name not in WARNING_RULES:
        raise ValueError(
            f"“{shorten(name, 60)}” is not a rule; {did_you_mean(name, WARNING_RULES)}"
        )
    return name


def _allowance(key: str, info: ValidationInfo) -> str:
    rule, _, subject = key.strip().partition(" ")
    ref = ids.reference(subject, info.context or ids.BUILT_IN)
    if subject and not ref:
        raise ValueError(
            f"“{shorten(subject, 60)}” is not an id; write the rule alone, or with one id after it"
        )
    return f"{warning_rule(rule)} {ref or ''}".strip()


def _reason(text: str) -> str:
    if not text.strip():
        raise ValueError("a reason is missing; say why the warning is accepted")
    return text


def _citation_key(text: str) -> str:
    key = text.strip()
    if any(character.isspace() or character in ',{}%#\\"~' for character in key):
        raise ValueError('a citation key holds no space and none of , { } % # \\ " ~')
    return key


Many = Annotated[tuple[T, ...], BeforeValidator(_filled_list)]
Date = Annotated[str, AfterValidator(dates.full_date)]
PartialDate = Annotated[str, AfterValidator(dates.partial_date)]
EntryId = Annotated[
    str, _spelled(ids.entry_id, "an id such as LIT-7, NOTE-4, ROW-12 or LIT-vale19")
]
ItemId = Annotated[
    str, _spelled(lambda text, _: ids.item_id(text), "an item of this file, such as B1")
]
RowId = Annotated[str, _spelled(ids.row_id, "a row, such as 12 or ROW-12")]
Reference = Annotated[str, _spelled(ids.reference, "a reference such as LIT-7, NOTE-4.C1 or C1")]
OwnName = Annotated[
    str, _spelled(_own_name, "an item of this file, such as C1, nor the entry's own id")
]
ContributorName = Annotated[str, AfterValidator(str.strip)]
Doi = Annotated[str, AfterValidator(identifiers.doi)]
Arxiv = Annotated[str, AfterValidator(identifiers.arxiv)]
Pmid = Annotated[str, AfterValidator(identifiers.pmid)]
CitationKey = Annotated[str, AfterValidator(_citation_key)]
Allowance = Annotated[str, AfterValidator(_allowance)]
Reason = Annotated[str, AfterValidator(_reason)]
