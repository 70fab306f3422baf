"""How text read from YAML becomes a typed value."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from record.model import dates, identifiers, ids
from record.model.text import did_you_mean, shorten
from record.model.vocabulary import ERROR_RULES, WARNING_RULES

T = TypeVar("T")


class Model(BaseModel):
    """Every field has a default, since a draft may lack any. `needs` names those that other entries must have."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    needs: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _empty_is_absent(cls, data: Any) -> Any:
        if isinstance(data, dict) and "" in data.values():
            known = cls.model_fields.keys() - {"was", "now"}
            return {key: value for key, value in data.items() if value != "" or key not in known}
        return data


def described(description: str, default: Any = "") -> Any:
    if default == {}:
        return Field(default_factory=dict, description=description)
    return Field(default, description=description)


def one_of(choices: tuple[str, ...]) -> AfterValidator:
    def check(text: str) -> str:
        word = text.strip().lower()
        if word not in choices:
            raise ValueError(f"“{shorten(text, 60)}” is not allowed here; {did_you_mean(word, choices)}")
        return word

    return AfterValidator(check)


def choice(description: str, choices: tuple[str, ...], default: str = "") -> Any:
    return Field(default, description=description, json_schema_extra={"enum": list(choices)})


def _spelled(standardise: Callable[[str], str | None], wanted: str) -> AfterValidator:
    def check(text: str) -> str:
        standard = standardise(text)
        if standard is None:
            cure = "write several as a list, in [brackets] with commas" if "," in text or ";" in text else ""
            raise ValueError(f"“{shorten(text, 60)}” is not {wanted}" + (f"; {cure}" if cure else ""))
        return standard

    return AfterValidator(check)


def lettered(letter: str) -> AfterValidator:
    def standardise(text: str) -> str | None:
        name = ids.item_id(text)
        return name if name and name[0] == letter else None

    return _spelled(standardise, f"the id of a {ids.ITEM_KINDS[letter]}, such as {letter}1")


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _filled_list(value: Any) -> Any:
    return [element for element in as_list(value) if element != ""]


def warning_rule(name: str) -> str:
    name = name.strip().lower()
    if name in ERROR_RULES:
        raise ValueError(f"{name} is always an error; only a warning can be changed or allowed")
    if name not in WARNING_RULES:
        raise ValueError(f"“{shorten(name, 60)}” is not a rule; {did_you_mean(name, WARNING_RULES)}")
    return name


def _allowance(key: str) -> str:
    rule, _, subject = key.strip().partition(" ")
    if subject and not ids.reference(subject):
        raise ValueError(f"“{shorten(subject, 60)}” is not an id; write the rule alone, or with one id after it")
    return f"{warning_rule(rule)} {ids.reference(subject) or ''}".strip()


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
EntryId = Annotated[str, _spelled(ids.entry_id, "an id such as LIT-7, NOTE-4, ROW-12 or LIT-vale19")]
ItemId = Annotated[str, _spelled(ids.item_id, "an item of this file, such as B1")]
RowId = Annotated[str, _spelled(ids.row_id, "a row, such as 12 or ROW-12")]
Reference = Annotated[str, _spelled(ids.reference, "a reference such as LIT-7, NOTE-4.C1 or C1")]
Doi = Annotated[str, AfterValidator(identifiers.doi)]
Arxiv = Annotated[str, AfterValidator(identifiers.arxiv)]
Pmid = Annotated[str, AfterValidator(identifiers.pmid)]
CitationKey = Annotated[str, AfterValidator(_citation_key)]
Allowance = Annotated[str, AfterValidator(_allowance)]
Reason = Annotated[str, AfterValidator(_reason)]
